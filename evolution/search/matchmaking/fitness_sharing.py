"""Competitive fitness sharing, with shared sampling (Rosin and Belew, 1997).

Beating an opponent is worth one over the number who beat it, so a genome that does what few can is kept. The next
opponents are chosen one by one, each for beating those whom the ones already chosen do not.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from pydantic import Field

from evolution.core.arrays import Array
from evolution.core.seeds import Seed
from evolution.core.settings import Count, Settings
from evolution.search.parts import Matchmaking, Scored, Scores

_ROUNDING = 1e-12  # payoffs that differ by less than this share of their size are equal


class FitnessSharingSettings(Settings):
    sample_size: Count = Field(default=10, le=1000)  # the opponents of each generation
    shared_fitness: bool = Field(default=True, strict=True)  # if not, every win is worth the same
    shared_sampling: bool = Field(default=True, strict=True)  # if not, the opponents are drawn at random


class Sample(NamedTuple):
    opponents: Array | None = None  # (opponents, joined genes), from the previous generation


class FitnessSharing(Matchmaking[Sample]):
    name = "fitness-sharing"
    settings_model = FitnessSharingSettings
    settings: FitnessSharingSettings

    @classmethod
    def default_answer(cls) -> str:
        return "mixture"

    @classmethod
    def may_keep_genomes(cls) -> bool:
        return False  # the sample is only there to be played against

    def start(self) -> Sample:
        return Sample()

    @property
    def games_a_generation(self) -> int:
        opponents = min(self.settings.sample_size, self.sizes.population)
        genomes = sum(sizes.population for sizes in self.problem.role_sizes)
        return genomes * opponents * self.runner.games(math.ceil(self.sizes.tournaments / opponents))

    def score(self, state: Sample, populations: Sequence[Array], seed: Seed) -> list[Scores]:
        """`remember` gets the indices of each role's next opponents, as totals."""
        size, generator, opponents = self.settings.sample_size, (seed / "sample").generator(), state.opponents
        if opponents is None:
            opponents = generator.permutation(self.joined(populations))[:size]
        scores = []
        for role, genomes in enumerate(populations):
            payoffs = self.payoffs(genomes, opponents, role=role, seed=seed)
            wins, shuffled = as_wins(payoffs), generator.permutation(len(genomes))
            fitness = shared_fitness(wins) if self.settings.shared_fitness else wins.sum(axis=1)
            sample = shuffled[shared_sample(wins[shuffled], size)] if self.settings.shared_sampling else shuffled[:size]
            scores.append(Scores(fitness, payoffs=payoffs.mean(axis=1), totals={"sample": sample}))
        return scores

    def remember(self, state: Sample, scored: Sequence[Scored], generation: int) -> Sample:
        return Sample(self.joined([of_role.genomes[of_role.totals["sample"]] for of_role in scored]))


def as_wins(payoffs: Array) -> Array:
    """(genomes, opponents) of payoffs, scaled so that the worst against each opponent is 0 and the best is 1.

    That needs no par, so it serves any seats and sums. An opponent that tells no genomes apart gives 0 to all.
    """
    spans = np.ptp(payoffs, axis=0)
    tells_apart = spans > _ROUNDING * np.abs(payoffs).max()
    return np.asarray((payoffs - payoffs.min(axis=0)) / np.where(tells_apart, spans, np.inf))


def shared_fitness(wins: Array) -> Array:
    """(genomes,): each opponent is worth 1, which the genomes divide in proportion to their wins against it."""
    return np.asarray((wins / np.maximum(wins.sum(axis=0), 1)).sum(axis=1))


def shared_sample(wins: Array, size: int) -> list[int]:
    """The indices of up to `size` genomes. To each choice, a win is worth 1 / (1 + the wins there of those chosen)."""
    chosen: list[int] = []
    for _ in range(min(size, len(wins))):
        worth = (wins / (1 + wins[chosen].sum(axis=0))).sum(axis=1)
        worth[chosen] = -np.inf
        chosen.append(int(worth.argmax()))
    return chosen
