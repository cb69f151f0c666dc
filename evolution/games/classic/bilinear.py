"""Bilinear, from Lehre, "Runtime analysis of competitive co-evolutionary algorithms for maximin optimisation of a
bilinear function" (2022).

With x and y the shares of their bits that are set, the prey pays the predator y (x - beta) - alpha x. That is the
paper's function over the square of the length. Each side's best reply is an extreme, so populations circle the saddle.
"""

from collections.abc import Callable, Mapping

import numpy as np
from pydantic import Field

from evolution.core.arrays import Array
from evolution.core.players import Mixture, Player
from evolution.core.settings import Defaults, Rate, Settings
from evolution.core.spaces import Role, Space
from evolution.games.classic.pairwise import PairwiseArena, bit_string_defaults, subjective


class BilinearSettings(Settings):
    bits: int = Field(default=100, strict=True, ge=1, le=1000)
    alpha: Rate = 0.3  # the prey's share at the saddle
    beta: Rate = 0.7  # the predator's


class Bilinear(PairwiseArena):
    name = "bilinear"
    settings_model = BilinearSettings
    seats = (0, 1)
    settings: BilinearSettings

    def __init__(self, settings: BilinearSettings | None = None) -> None:
        super().__init__(settings)
        space = Space(size=self.settings.bits, whole=True)
        self.roles = (Role("predator", space), Role("prey", space))

    def traits(self, genomes: Array) -> Array:
        return np.asarray(genomes.mean(axis=1, keepdims=True))

    def value(self, predator: Array, prey: Array) -> Array:
        return np.asarray(prey * (predator - self.settings.beta) - self.settings.alpha * predator)

    def payoffs(self, first: Array, second: Array) -> Array:
        value = self.value(first, second)
        return np.hstack([value, -value])

    def exploitability(self, player: Player) -> float:
        """The value is linear in each share, so a mixture plays as its mean, and an extreme is a best response."""
        assert isinstance(player.strategy, Mixture)
        predator, prey = (genes.mean() for genes in self.split(player.strategy.centre))
        extremes = np.array([0.0, 1.0])
        return max(float(self.value(extremes, prey).max() - self.value(predator, extremes).min()) / 2, 0)

    def role_gains(self, player: Player) -> tuple[float, float]:
        assert isinstance(player.strategy, Mixture)
        predator, prey = (genes.mean() for genes in self.split(player.strategy.centre))
        extremes, value = np.array([0.0, 1.0]), float(self.value(predator, prey))
        return self.value(extremes, prey).max() - value, value - self.value(predator, extremes).min()

    def distance(self, genomes: Array, role: int) -> float:
        """The mean number of bits by which a role's genomes miss the saddle."""
        saddle = (self.settings.beta, self.settings.alpha)[role] * self.settings.bits
        return float(np.abs(genomes.sum(axis=1) - saddle).mean())

    def measures(self) -> Mapping[str, Callable[..., float]]:
        return {"distance": self.distance, "subjective": subjective}

    def defaults(self) -> Defaults:
        return bit_string_defaults(self.settings.bits)
