"""The games, and exact payoffs for whole populations.

A seat's genes become a *plan*: a leading 1, then the probability of reaching each choice and saying yes to it.
Payoffs are linear in each plan, so a population plays in one matrix product, and a mixture is a mean of plans.
"""

from functools import lru_cache
from typing import Literal, NamedTuple, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

from poker.arrays import Floats

ANN, BETH = 0, 1
_CARDS = "123456789TJQK"


class Choice(NamedTuple):
    """One block of the DNA: a yes-or-no decision for each card."""

    key: str
    yes: str  # its letters in a pure strategy's name
    no: str
    words: str


_ANN_RAISE = Choice("ann_raise", "R", "C", "as Ann, raise")
_BETH_CALL = Choice("beth_call", "C", "F", "as Beth, call a raise")
_CHOICES = {
    "kuhn": (
        (_ANN_RAISE, Choice("ann_call", "C", "F", "as Ann, call a raise after checking")),
        (_BETH_CALL, Choice("beth_raise", "R", "C", "as Beth, raise after a check")),
    ),
    "vnm": ((_ANN_RAISE,), (_BETH_CALL,)),
    "simultaneous": (
        (Choice("ann_high", "H", "L", "as Ann, bet high"),),
        (Choice("beth_high", "H", "L", "as Beth, bet high"),),
    ),
}

# Each way a hand can end: Ann's and Beth's probabilities of playing it, as sums over (1, first block,
# second block) of their plans, and what happens.
_ENDINGS = {
    "kuhn": (
        ((0, 1, 0), (0, 1, 0), "high showdown"),
        ((0, 1, 0), (1, -1, 0), "Beth folds"),
        ((1, -1, 0), (1, 0, -1), "low showdown"),
        ((0, 0, 1), (0, 0, 1), "high showdown"),
        ((1, -1, -1), (0, 0, 1), "Ann folds"),
    ),
    "vnm": (((0, 1), (0, 1), "high showdown"), ((0, 1), (1, -1), "Beth folds"), ((1, -1), (1, 0), "low showdown")),
    "simultaneous": (
        ((0, 1), (0, 1), "high showdown"),
        ((0, 1), (1, -1), "Beth folds"),
        ((1, -1), (0, 1), "Ann folds"),
        ((1, -1), (1, -1), "low showdown"),
    ),
}


class Game(BaseModel):
    """KUHNPOKER(ranks, copies, ante, stake), VNMPOKER or its simultaneous form. A raise goes *to* the stake."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    ranks: int = Field(default=3, strict=True, ge=2, le=13)
    copies: int = Field(default=4, strict=True, ge=1, le=1000)
    ante: int = Field(default=2, strict=True, ge=1, le=1000)
    stake: int = Field(default=3, strict=True, ge=2, le=1000)
    variant: Literal["kuhn", "vnm", "simultaneous"] = "kuhn"

    @model_validator(mode="after")
    def _a_raise_raises(self) -> Self:
        if self.stake <= self.ante:
            raise ValueError(f"a raise goes to the stake, so stake ({self.stake}) must be above ante ({self.ante})")
        return self

    def __str__(self) -> str:
        title = {"kuhn": "KUHNPOKER", "vnm": "VNMPOKER", "simultaneous": "simultaneous VNMPOKER"}[self.variant]
        return f"{title}({self.ranks},{self.copies},{self.ante},{self.stake})"

    @property
    def cards(self) -> str:
        return _CARDS[-self.ranks :]

    @property
    def choices(self) -> tuple[tuple[Choice, ...], ...]:
        """The choices that each seat has."""
        return _CHOICES[self.variant]

    @property
    def seat_size(self) -> int:
        return self.ranks * len(self.choices[ANN])

    @property
    def gene_names(self) -> list[str]:
        return [f"{choice.key}_{card}" for seat in self.choices for choice in seat for card in self.cards]

    @property
    def gene_words(self) -> list[str]:
        return [f"{choice.words} with {card}" for seat in self.choices for choice in seat for card in self.cards]

    @property
    def results(self) -> Floats:
        """The five amounts that a hand can pay, from the lowest up."""
        return np.array([-self.stake, -self.ante, 0, self.ante, self.stake], float)

    @property
    def deals(self) -> Floats:
        """(Ann's card, Beth's card): the probability of each deal."""
        pairs = self.copies * (self.copies - np.eye(self.ranks))
        return np.asarray(pairs / pairs.sum())

    @property
    def result_matrices(self) -> Floats:
        """(5, plan, plan): the probability that Ann gets each of `results`."""
        return _result_matrices(self)

    @property
    def matrix(self) -> Floats:
        """(plan, plan): Ann's expected payoff is `ann_plan @ matrix @ beth_plan`."""
        return _payoff_matrix(self)

    def moves_twice(self, seat: int) -> bool:
        return self.variant == "kuhn" and seat == ANN

    def plans(self, genes: Floats, seat: int) -> Floats:
        """Turn a seat's (..., seat_size) genes into (..., 1 + seat_size) plans."""
        plans = np.concatenate([np.ones((*genes.shape[:-1], 1)), genes], axis=-1)
        if self.moves_twice(seat):
            plans[..., 1 + self.ranks :] *= 1 - genes[..., : self.ranks]
        return plans

    def genes(self, plan: Floats, seat: int) -> Floats:
        """Turn a plan back into a seat's genes. A call that is never reached gets 1."""
        genes = np.array(plan[1:] / plan[0])
        if self.moves_twice(seat):
            checks = 1 - genes[: self.ranks]
            genes[self.ranks :] = np.divide(genes[self.ranks :], checks, np.ones(self.ranks), where=checks > 1e-12)
        return np.asarray(np.clip(genes, 0, 1) + 0.0)

    def both_plans(self, dna: Floats) -> tuple[Floats, Floats]:
        return self.plans(dna[..., : self.seat_size], ANN), self.plans(dna[..., self.seat_size :], BETH)

    def dna(self, ann_plan: Floats, beth_plan: Floats) -> Floats:
        return np.concatenate([self.genes(ann_plan, ANN), self.genes(beth_plan, BETH)])

    def merge(self, dnas: Floats, weights: Floats) -> Floats:
        """The one DNA that plays as this mixture does. Averaging the genes would not."""
        ann, beth = self.both_plans(dnas)
        return self.dna(weights @ ann, weights @ beth)

    def as_ann(self, anns: Floats, beths: Floats) -> Floats:
        """(anns, beths): what each DNA wins a hand as Ann against each as Beth."""
        return self.both_plans(anns)[ANN] @ self.matrix @ self.both_plans(beths)[BETH].T

    def cross_table(self, dnas: Floats, hands: int) -> Floats:
        """(robots, robots): the row's expected chips from a match, which it starts as Ann."""
        as_ann = self.as_ann(dnas, dnas)
        return (hands + 1) // 2 * as_ann - hands // 2 * as_ann.T


@lru_cache(maxsize=32)
def _result_matrices(game: Game) -> Floats:
    def spread(terms: tuple[int, ...]) -> Floats:
        """(cards, plan): the matrix that turns a plan into its chance of playing an ending with each card."""
        return np.hstack([np.full((game.ranks, 1), terms[0]), *(term * np.eye(game.ranks) for term in terms[1:])])

    lead = np.sign(np.subtract.outer(range(game.ranks), range(game.ranks)))
    steps = {"high showdown": 2 * lead, "low showdown": lead, "Beth folds": 1, "Ann folds": -1}
    matrices = np.zeros((5, 1 + game.seat_size, 1 + game.seat_size))
    for ann, beth, ending in _ENDINGS[game.variant]:
        for result in range(5):
            matrices[result] += spread(ann).T @ (game.deals * (steps[ending] == result - 2)) @ spread(beth)
    return matrices


@lru_cache(maxsize=32)
def _payoff_matrix(game: Game) -> Floats:
    return np.tensordot(game.results, game.result_matrices, 1)


def distances(dnas: Floats) -> Floats:
    """(robots, robots): the sum of the squared differences between two DNAs."""
    return np.asarray(((dnas[:, None] - dnas) ** 2).sum(axis=-1))
