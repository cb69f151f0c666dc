"""Random tables of the population, at which every seat's result counts. It suits noisy games of many seats."""

import math
from collections.abc import Sequence

import numpy as np

from evolution.core.arena import Batch, Counting, Wanted
from evolution.core.arrays import Array
from evolution.core.errors import InputError
from evolution.core.players import Mixture
from evolution.core.seeds import Seed
from evolution.search.credit import Credit, Crediting
from evolution.search.parts import FitnessSample, Scores

_TURNS_IN_A_SEAT = 100  # beyond this, tables play several games each


class League(Crediting):
    name = "league"
    draws_tables = True

    @property
    def games_a_generation(self) -> int:
        return self.sizes.population * self.sizes.tournaments * len(self.arena.roles) // len(self.arena.seats)

    @property
    def fitness_sample(self) -> FitnessSample:
        return FitnessSample(self.sizes.tournaments, same_deals=False)

    def score(self, state: Credit, populations: Sequence[Array], seed: Seed) -> list[Scores]:
        if len(populations) == len(populations[0]) == 1:
            raise InputError(
                "league scores genomes against one another, so one alone learns nothing. Ask for more, or choose --method fixed."
            )
        batch = self._random_tables(populations, seed)
        outcome, seated = self.runner.play(batch), batch.tables.ravel()
        means = np.bincount(seated, outcome.payoffs.ravel()) / np.bincount(seated) / batch.games
        ends = np.cumsum([len(genomes) for genomes in populations])
        first, *others = np.split(means, ends[:-1])
        return [Scores(first, totals=outcome.totals), *map(Scores, others)]  # the roles' totals are summed

    def _random_tables(self, populations: Sequence[Array], seed: Seed) -> Batch:
        """Every genome takes every seat of its role equally often, about `tournaments` times in all."""
        seats, generator, sizes = self.arena.seats, seed.generator(), [len(genomes) for genomes in populations]
        games_in_a_seat = self.sizes.tournaments * len(populations) / len(seats)
        games = self.runner.games(math.ceil(games_in_a_seat / _TURNS_IN_A_SEAT))
        count = max(sizes) * min(math.ceil(games_in_a_seat / games), _TURNS_IN_A_SEAT)
        stride = 2 if self.problem.in_pairs else 1
        turns = [sum(sizes[:role]) + np.arange(0, count, stride) % size for role, size in enumerate(sizes)]
        tables = np.column_stack([generator.permutation(turns[role]) for role in seats])
        seeds = (seed / "deals").tables(len(tables))
        if self.problem.in_pairs:  # each table is played again on its deals, with the other half of every pair
            halves = generator.integers(2, size=tables.shape)
            tables, seeds = np.vstack([tables + halves, tables + 1 - halves]), np.tile(seeds, 2)
        return Batch(
            entrants=[entrant for genomes in populations for entrant in Mixture.each(genomes)],
            tables=tables,
            seeds=seeds,
            games=games,
            counting=self.runner.counting(Counting.EVERY_SEAT),
            wanted=Wanted.CREDIT if self.wants_credit else Wanted.NOTHING,
        )
