"""A tournament's seats, chips, blinds and prizes."""

from itertools import pairwise
from typing import Annotated, NamedTuple, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from poker.arrays import Floats, Ints

MAX_SEATS = 10
HANDS_BEFORE_STALL = 400  # at the last level; then the remaining places are drawn

Chips = Annotated[int, Field(strict=True, ge=0, le=10**9)]
Prize = Annotated[float, Field(strict=True, ge=0, le=1e12)]

_PAPER_SMALL_BLINDS = (10, 15, 25, 50, 100, 150, 200, 250, 300, 400, 500)


class Schedule(NamedTuple):
    """A structure as the kernels read it."""

    seats: int
    chips: int
    levels: Ints  # (levels, 4): small blind, big blind, ante, hands
    prizes: Floats  # (seats,): the share of the prize pool for each place


class Structure(BaseModel):
    """The defaults are the paper's tournament."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    seats: int = Field(default=10, strict=True, ge=2, le=MAX_SEATS)
    chips: int = Field(default=1000, strict=True, ge=1, le=10**9)
    hands_per_level: int = Field(default=10, strict=True, ge=1, le=1000)
    payouts: tuple[Prize, ...] = Field(default=(100.0,), min_length=1, max_length=1000)
    levels: tuple[tuple[Chips, ...], ...] = Field(
        default=tuple((small, 2 * small, 0) for small in _PAPER_SMALL_BLINDS), min_length=1, max_length=100
    )

    @field_validator("levels")
    @classmethod
    def _blinds_rise(cls, levels: tuple[tuple[int, ...], ...]) -> tuple[tuple[int, ...], ...]:
        for number, level in enumerate(levels, 1):
            if len(level) not in (2, 3) or not 0 < level[0] <= level[1]:
                raise ValueError(
                    f"level {number} is {list(level)}. Write [small blind, big blind] or [small blind, "
                    "big blind, ante], with a small blind from 1 up to the big blind"
                )
        for number, (before, after) in enumerate(pairwise(levels), 2):
            if after[0] < before[0] or after[1] < before[1]:
                raise ValueError(
                    f"the blinds fall from {before[0]}/{before[1]} to {after[0]}/{after[1]} at level "
                    f"{number}. List the levels in rising order"
                )
        return tuple((*level, 0)[:3] for level in levels)

    @field_validator("payouts")
    @classmethod
    def _prizes_fall(cls, payouts: tuple[float, ...]) -> tuple[float, ...]:
        if not payouts[0] or any(lower > higher for higher, lower in pairwise(payouts)):
            raise ValueError("list the prizes from first place down, none larger than the one before")
        return payouts

    @model_validator(mode="after")
    def _prizes_fit(self) -> Self:
        if len(self.payouts) > self.seats:
            raise ValueError(
                f"payouts has prizes for {len(self.payouts)} places, but there are {self.seats} seats. "
                "Pay fewer places or add seats"
            )
        return self

    @property
    def paid_places(self) -> int:
        return sum(prize > 0 for prize in self.payouts)

    def schedule(self) -> Schedule:
        levels = np.array([(*level, self.hands_per_level) for level in self.levels], np.int64)
        levels[-1, 3] = HANDS_BEFORE_STALL
        prizes = np.pad(np.array(self.payouts) / sum(self.payouts), (0, self.seats - len(self.payouts)))
        return Schedule(self.seats, self.chips, levels, prizes)

    def __str__(self) -> str:
        prizes = "prizes " + "/".join(f"{prize:g}" for prize in self.payouts)
        return (
            f"{self.seats} seats, {self.chips:,} chips, {len(self.levels)} levels of {self.hands_per_level} "
            f"hands from {self.levels[0][0]}/{self.levels[0][1]}, "
            f"{prizes if self.paid_places > 1 else 'winner takes all'}"
        )
