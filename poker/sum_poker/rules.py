"""The stakes, and which reading of the paper the players follow."""

from typing import Annotated, Literal, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

READINGS = ("printed", "corrected", "inferring")
PRINTED, CORRECTED, INFERRING = range(3)
MOST_BETS = 4  # in a round: the opening bet and three raises

Dollars = Annotated[int, Field(strict=True, ge=1, le=10**6)]


class Stakes(NamedTuple):
    """The rules as the kernels read them."""

    bankroll: int
    ante: int
    min_bet: int
    max_bet: int
    max_hands: int
    reading: int


class Rules(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    bankroll: Dollars = 500
    ante: Dollars = 5
    min_bet: Dollars = 5
    max_bet: Dollars = 10
    match: int = Field(default=100, strict=True, ge=1, le=1000)  # games through which players remember
    max_hands: int = Field(default=100_000, strict=True, ge=1, le=10**6)  # then the winner is drawn by money
    reading: Literal["printed", "corrected", "inferring"] = "corrected"

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        if self.min_bet > self.max_bet:
            raise ValueError(
                f"min_bet ({self.min_bet}) is above max_bet ({self.max_bet}). Lower the one or raise the other"
            )
        if self.bankroll < self.ante:
            raise ValueError(
                f"bankroll ({self.bankroll}) is below the ante ({self.ante}), so nobody can play. Raise it"
            )
        return self

    def stakes(self) -> Stakes:
        return Stakes(
            self.bankroll, self.ante, self.min_bet, self.max_bet, self.max_hands, READINGS.index(self.reading)
        )

    def __str__(self) -> str:
        return f"${self.bankroll:,} each, ante ${self.ante}, bets of ${self.min_bet} to ${self.max_bet}, the {self.reading} reading"
