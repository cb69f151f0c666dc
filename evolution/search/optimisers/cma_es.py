"""CMA-ES (Hansen and Ostermeier, 2001), updated by DEAP. It works on genes scaled to the span from 0 to 1."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from deap import cma
from pydantic import Field

from evolution.core.arrays import Array
from evolution.core.errors import InputError
from evolution.core.seeds import Seed
from evolution.core.settings import Rate, Settings
from evolution.search.parts import Optimiser, Scored

MAX_GENES = 2000  # in a role: each generation factorises a matrix of this size
_MARGIN = 0.1  # of the span, beyond each bound, where a gene stays on it: the best often lies there
_LEAST_SPREAD = 1e-4
_LEAST_WHOLE_SPREAD = 0.25  # of one step: any less, and rounding would freeze a whole-number gene for good


class CmaSettings(Settings):
    sigma: Rate = Field(default=0.3, gt=0)  # the first standard deviation, as a share of a gene's span


class Distribution(NamedTuple):
    mean: Array  # (genes,)
    sigma: float
    covariance: Array  # (genes, genes)
    sigma_path: Array
    covariance_path: Array
    updates: int
    samples: Array  # (population, genes): the next to be played, before mirroring and rounding


class _Sample(list[float]):
    """What DEAP's update needs of an individual."""

    def __init__(self, genes: Iterable[float], fitness: float) -> None:
        super().__init__(genes)
        self.fitness = fitness


class CmaEs(Optimiser[Distribution]):
    name = "cma-es"
    settings_model = CmaSettings
    needs_unchanged_genomes = True

    def check(self) -> None:
        if self.space.size > MAX_GENES:
            raise InputError(
                f"cma-es keeps a covariance for every pair of genes, and takes at most {MAX_GENES:,}. "
                f"The genome {self.arena.genome} has {self.space.size:,}. Choose --optimiser ga."
            )

    @property
    def _span(self) -> Array:
        return np.where(self.space.span, self.space.span, 1)

    def start(self, genomes: Array) -> Distribution:
        size, scaled = self.space.size, (genomes - self.space.low) / self._span
        mean, sigma = np.median(scaled, axis=0), self.settings.sigma
        seed = Seed(0) / genomes.tobytes().hex()  # the genomes come from the run's seed
        samples = mean + sigma * seed.generator().standard_normal((self.sizes.population, size))
        samples[0] = scaled[0]  # the player to start from, if there is one
        return Distribution(mean, sigma, np.eye(size), np.zeros(size), np.zeros(size), 0, samples)

    def ask(self, state: Distribution, seed: Seed) -> Array:
        """Samples are mirrored at the bounds. Clipping alone would leave endless flat ground, on which steps only grow."""
        margin = 0.5 / self._span if self.space.whole else _MARGIN
        width = 1 + 2 * margin
        mirrored = width - np.abs((state.samples + margin) % (2 * width) - width) - margin
        return np.asarray(self.space.low + self._span * mirrored)

    def tell(self, state: Distribution, scored: Scored, seed: Seed) -> Distribution:
        strategy = cma.Strategy(state.mean, state.sigma, cmatrix=state.covariance, lambda_=len(state.samples))
        strategy.ps, strategy.pc, strategy.update_count = state.sigma_path, state.covariance_path, state.updates
        with np.errstate(invalid="ignore"):  # the root of an eigenvalue just below 0, which is not used here
            strategy.update(list(map(_Sample, state.samples, scored.fitness)))
        mean = strategy.centroid
        sigma, covariance = self._bounded(float(strategy.sigma), strategy.C)
        # DEAP would draw from NumPy's global generator.
        steps = seed.generator().standard_normal(state.samples.shape) @ np.linalg.cholesky(covariance).T
        return Distribution(mean, sigma, covariance, strategy.ps, strategy.pc, state.updates + 1, mean + sigma * steps)

    def _bounded(self, sigma: float, covariance: Array) -> tuple[float, Array]:
        """Keep each gene's spread between the least that is useful and its whole span, however long the run."""
        least = _LEAST_WHOLE_SPREAD / self._span if self.space.whole else _LEAST_SPREAD
        sigma = float(np.clip(sigma, np.min(least), 1))
        spread = sigma * np.sqrt(covariance.diagonal())
        scale = np.clip(spread, least, 1) / spread
        covariance = covariance * np.outer(scale, scale)
        return sigma, (covariance + covariance.T) / 2 + 1e-10 * np.diag(covariance.diagonal())
