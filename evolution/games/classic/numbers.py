"""The numbers games of Watson and Pollack, "Coevolutionary dynamics in a minimal substrate" (2001).

A genome is a string of bits for each dimension, and its number there is how many are set. The higher number wins, in
the one dimension that the game picks. A draw pays nothing, as in the paper, unless `draw` says otherwise.
"""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

import numpy as np
from pydantic import Field, model_validator

from evolution.core.arrays import Array
from evolution.core.players import Mixture, Player
from evolution.core.settings import Defaults, Settings
from evolution.core.spaces import Role, Space
from evolution.games.classic.pairwise import PairwiseArena, bit_string_defaults, subjective

_MOST_POINTS = 20_000  # that the judge tries as responses


class NumbersSettings(Settings):
    bits: int = Field(default=100, strict=True, ge=1, le=1000)  # in each dimension
    draw: float = Field(default=0, strict=True, ge=0, le=0.5)  # what it pays each. A half makes the game constant-sum


class FocusingSettings(NumbersSettings):
    dimensions: int = Field(default=10, strict=True, ge=2, le=20)
    bits: int = Field(default=10, strict=True, ge=1, le=200)


class IntransitiveSettings(NumbersSettings):
    dimensions: int = Field(default=2, strict=True, ge=2, le=20)
    bits: int = Field(default=50, strict=True, ge=1, le=200)

    @model_validator(mode="after")
    def _can_be_judged(self) -> "IntransitiveSettings":
        if (points := (self.bits + 1) ** self.dimensions) > _MOST_POINTS:
            raise ValueError(
                f"the game has {points:,} different players, and the limit is {_MOST_POINTS:,}. Use fewer bits or dimensions"
            )
        return self


class Numbers(PairwiseArena):
    """The numbers game in one dimension. Once one population beats all of the other, selection guides neither."""

    name = "numbers"
    settings_model: ClassVar[type[Settings]] = NumbersSettings
    seats = (0, 1)
    payoff_name = "share of wins"
    is_share = True

    def __init__(self, settings: Any = None) -> None:
        super().__init__(settings)
        self.dimensions, self.bits = getattr(self.settings, "dimensions", 1), self.settings.bits
        space = Space(size=self.dimensions * self.bits, whole=True)
        self.roles = (Role("first", space), Role("second", space))
        self.is_zero_sum = self.settings.draw == 0.5
        self.par = 0.5 if self.is_zero_sum else 0.0

    def traits(self, genomes: Array) -> Array:
        return np.asarray(genomes.reshape(len(genomes), self.dimensions, self.bits).sum(axis=2))

    def deciding_dimension(self, gaps: Array) -> Array:
        """The dimension that decides each pairing, given the gaps, with dimensions on the last axis. The first wins a tie."""
        return np.asarray(gaps.argmax(axis=-1))

    def wins(self, numbers: Array, rivals: Array) -> Array:
        leads = numbers - rivals
        lead = np.take_along_axis(leads, self.deciding_dimension(np.abs(leads))[..., None], axis=-1)[..., 0]
        return np.where(lead == 0, self.settings.draw, lead > 0)

    def payoffs(self, first: Array, second: Array) -> Array:
        return np.column_stack([self.wins(first, second), self.wins(second, first)])

    def responses(self) -> Array:
        """(responses, dimensions): numbers that include a best response to anything. The highest beats all others."""
        return np.full((1, self.dimensions), self.bits)

    def exploitability(self, player: Player) -> float:
        return max(float(np.mean(self.role_gains(player))), 0)

    def role_gains(self, player: Player) -> list[float]:
        assert isinstance(player.strategy, Mixture)
        first, second = (
            self._by_numbers(part, player.strategy.weights) for part in self.split(player.strategy.genomes)
        )
        return [
            self._earnings(self.responses(), rivals).max()
            - (seated.weights * self._earnings(seated.genomes, rivals)).sum()
            for seated, rivals in ((first, second), (second, first))
        ]

    def _by_numbers(self, genomes: Array, weights: Array) -> Mixture:
        """The mixture of the genomes' distinct numbers, which are far fewer than the genomes."""
        numbers, places = np.unique(self.traits(genomes), axis=0, return_inverse=True)
        return Mixture(numbers, np.bincount(places.ravel(), weights))

    def _earnings(self, numbers: Array, rivals: Mixture) -> Array:
        members = zip(rivals.genomes, rivals.weights, strict=True)
        return np.asarray(sum(weight * self.wins(numbers, rival) for rival, weight in members))

    def measures(self) -> Mapping[str, Callable[..., float]]:
        return {"objective": _bits_set, "subjective": subjective}

    def first_genome(self) -> Array:
        return np.zeros(self.size)

    def defaults(self) -> Defaults:
        bits = self.dimensions * self.bits
        return bit_string_defaults(bits, gene_rate=0.5 / bits)


class FocusingNumbers(Numbers):
    """The dimension in which two players differ most decides, so selection neglects the others."""

    name = "numbers-focusing"
    settings_model = FocusingSettings


class IntransitiveNumbers(Numbers):
    """The dimension in which they differ least decides, so a player can win by getting worse in another."""

    name = "numbers-intransitive"
    settings_model = IntransitiveSettings

    def deciding_dimension(self, gaps: Array) -> Array:
        return np.asarray(gaps.argmin(axis=-1))

    def responses(self) -> Array:
        return np.indices((self.bits + 1,) * self.dimensions).reshape(self.dimensions, -1).T


def _bits_set(genomes: Array) -> float:
    return float(genomes.sum(axis=1).mean())
