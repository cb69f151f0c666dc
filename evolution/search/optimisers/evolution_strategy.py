"""An evolution strategy with mirrored pairs (Salimans and others, 2017), which climbs by Adam (Kingma and Ba, 2015).

It keeps one genome, the centre. A pair is the centre plus and minus the same noise, and both play the same deals, so
the difference in their fitness is the slope along that noise. Time and memory are linear in the genes.
"""

from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from evolution.core.arrays import Array
from evolution.core.errors import InputError
from evolution.core.seeds import Seed
from evolution.core.settings import Rate, Settings
from evolution.search.parts import Optimiser, Scored

_USUAL_SHARE = 0.1  # of a gene's span: the noise, and the learning rate
_WHOLE_NOISE, _LEAST_WHOLE_NOISE = 0.5, 0.25  # with less, rounding would make both halves of a pair the same
_SLOPE_MEMORY, _SQUARE_MEMORY, _EPSILON = 0.9, 0.999, 1e-8  # Adam's

InGeneUnits = Annotated[float, Field(strict=True, gt=0, le=1e12)]
Share = Annotated[Rate, Field(gt=0)]


class StrategySettings(Settings):
    noise: InGeneUnits | None = None  # the standard deviation around the centre, which the paper calls sigma
    learning_rate: InGeneUnits | None = None  # about the most that a gene moves in a generation
    noise_share: Share | None = None  # the same two as shares of each gene's span, if they are not given in its units
    learning_rate_share: Share | None = None
    learning_rate_decay: Rate = 1.0  # the share of the learning rate that is gone by the end, in a straight line


class Climb(NamedTuple):
    centre: Array  # (genes,), not rounded
    mean_slope: Array  # (genes,): Adam's running means
    mean_square: Array
    updates: int


class EvolutionStrategy(Optimiser[Climb]):
    name = "es"
    settings_model = StrategySettings
    needs_unchanged_genomes = asks_in_pairs = True
    settings: StrategySettings

    def check(self) -> None:
        if self.sizes.population % 2:
            raise InputError(
                f"es plays mirrored pairs, so it needs an even population, and not {self.sizes.population}. "
                f"Set it to {self.sizes.population + 1}."
            )
        if self.space.whole and np.min(self._noise) < _LEAST_WHOLE_NOISE:
            raise InputError(
                f"The genome {self.arena.genome} has whole numbers, so a noise of {np.min(self._noise):g} would be rounded away. "
                f"It is in the genes' own units: set it to {_LEAST_WHOLE_NOISE} or more."
            )

    def idle_settings(self) -> list[str]:
        rule = self.matchmaking  # which may have a use of its own for that many parents
        return [] if rule.chooses_parents or rule.may_keep_genomes() else ["parent_rate"]

    @property
    def _noise(self) -> float | Array:
        by_span = (self.settings.noise_share or _USUAL_SHARE) * self.space.span
        return self.settings.noise or np.maximum(by_span, _WHOLE_NOISE if self.space.whole else 0)

    def _learning_rate(self, done: float) -> float | Array:
        first = self.settings.learning_rate or (self.settings.learning_rate_share or _USUAL_SHARE) * self.space.span
        return first * (1 - self.settings.learning_rate_decay * done)

    def start(self, genomes: Array) -> Climb:
        return Climb(genomes[0].copy(), np.zeros(self.space.size), np.zeros(self.space.size), 0)

    def centre(self, state: Climb) -> Array:
        return state.centre

    def ask(self, state: Climb, seed: Seed) -> Array:
        noise = seed.generator().normal(0, self._noise, (self.sizes.population // 2, self.space.size))
        genomes = np.empty((self.sizes.population, self.space.size))
        np.add(state.centre, noise, out=genomes[::2])
        np.subtract(state.centre, noise, out=genomes[1::2])
        return genomes

    def tell(self, state: Climb, scored: Scored, seed: Seed) -> Climb:
        slope = scaled_slope(scored.genomes, scored.fitness) / np.where(self._noise, self._noise, 1)
        updates = state.updates + 1
        mean_slope = _SLOPE_MEMORY * state.mean_slope + (1 - _SLOPE_MEMORY) * slope
        mean_square = _SQUARE_MEMORY * state.mean_square + (1 - _SQUARE_MEMORY) * slope**2
        spread = np.sqrt(mean_square / (1 - _SQUARE_MEMORY**updates)) + _EPSILON
        step = self._learning_rate(scored.done) * mean_slope / (1 - _SLOPE_MEMORY**updates) / spread
        return Climb(np.clip(state.centre + step, self.space.low, self.space.high), mean_slope, mean_square, updates)


def scaled_slope(pairs: Array, fitness: Array) -> Array:
    """(genes,): the gradient, times a positive factor that takes the payoffs' unit out of it.

    Only differences within a pair count, since other pairs had other deals. They are not ranked: a tie says nothing,
    and two wins more count twice as much as one. The genomes are those that played, after clipping and rounding.
    """
    gains = fitness[::2] - fitness[1::2]
    weights = gains / (len(gains) * np.sqrt(np.mean(gains**2)) or 1)
    return np.asarray(np.einsum("p,pg->g", weights, pairs[::2] - pairs[1::2]))  # BLAS's last digits would vary
