"""Spatial co-evolution (Hillis, 1990; Pagie and Hogeweg, 1997).

Each cell of a torus holds one genome of each role. A genome plays only those of the three by three cells around it,
and the child that takes its cell has both parents from there.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from pydantic import Field

from evolution.core.arena import Batch, Counting
from evolution.core.arrays import Array
from evolution.core.errors import InputError
from evolution.core.players import Mixture
from evolution.core.seeds import Seed
from evolution.core.settings import Settings
from evolution.search.parts import Matchmaking, Optimiser, Scores, best_first

_NEIGHBOURHOOD = 9  # cells, of which the first is the middle one


class SpatialSettings(Settings):
    well_mixed: bool = Field(default=False, strict=True)  # a control: all genomes get new cells in every generation


class Spatial(Matchmaking[None]):
    name = "spatial"
    settings_model = SpatialSettings
    chooses_parents = chooses_couples = True
    settings: SpatialSettings

    def check(self) -> None:
        populations = [sizes.population for sizes in self.problem.role_sizes]
        if len(set(populations)) > 1:
            raise InputError(
                f"spatial puts one genome of each role in every cell, and the roles' populations are {populations}. "
                "Give them all the same population."
            )
        if self.sizes.population < _NEIGHBOURHOOD:
            raise InputError(
                f"spatial gives each genome a neighbourhood of {_NEIGHBOURHOOD} cells, and population is "
                f"{self.sizes.population}. Set it to {_NEIGHBOURHOOD} or more."
            )

    def check_optimiser(self, optimiser: Optimiser[Any]) -> None:
        if not optimiser.takes_couples:
            raise InputError(
                f"spatial breeds each genome from its neighbours, which the optimiser {optimiser.name} cannot do. "
                "Choose --optimiser ga."
            )

    @classmethod
    def default_answer(cls) -> str:
        return "mixture"

    @property
    def _games_a_table(self) -> int:
        return self.runner.games(math.ceil(self.sizes.tournaments / _NEIGHBOURHOOD))

    @property
    def games_a_generation(self) -> int:
        return len(self.arena.roles) * self.sizes.population * _NEIGHBOURHOOD * self._games_a_table

    def score(self, state: None, populations: Sequence[Array], seed: Seed) -> list[Scores]:
        if self.settings.well_mixed:
            generator = (seed / "mixing").generator()
            placed = [generator.permutation(len(genomes)) for genomes in populations]
        else:
            placed = [np.arange(len(genomes)) for genomes in populations]
        around = [by_cell[neighbourhoods(len(by_cell))] for by_cell in placed]
        scores = []
        for role, by_cell in enumerate(placed):
            fitness = np.empty(len(by_cell))
            fitness[by_cell] = self._local_payoffs(populations, around, role, seed / "deals" / role)
            couples = local_couples(fitness, around[role], seed / "couples" / role)
            winners = couples[best_first(fitness[couples[:, 0]]), 0]
            scores.append(Scores(fitness, winners=winners, totals={"couples": couples}))
        return scores

    def _local_payoffs(self, populations: Sequence[Array], around: Sequence[Array], role: int, seed: Seed) -> Array:
        """(cells,): the mean payoff of each cell's genome at nine tables, all on the same deals.

        `around` has each role's (cells, 9) genomes. Each of the nine takes each other seat of its role once.
        """
        cells, own_seat = len(around[role]), self.arena.seats.index(role)
        seated = [other * cells + np.roll(around[other], seat, axis=1) for seat, other in enumerate(self.arena.seats)]
        seated[own_seat] = role * cells + np.repeat(around[role][:, :1], _NEIGHBOURHOOD, axis=1)
        batch = Batch(
            entrants=[entrant for genomes in populations for entrant in Mixture.each(genomes)],
            tables=np.column_stack([genomes.ravel() for genomes in seated]),
            seeds=np.tile(seed.tables(_NEIGHBOURHOOD), cells),
            games=self._games_a_table,
            candidate_seat=own_seat,
            counting=self.runner.counting(Counting.FIRST_SEAT),
            counted_seats=own_seat + 1 if self.runner.counts_behaviour else 0,
        )
        payoffs = self.runner.play(batch).payoffs[:, own_seat] / batch.games
        return np.asarray(payoffs.reshape(cells, _NEIGHBOURHOOD).mean(axis=1))


def neighbourhoods(cells: int) -> Array:
    """(cells, 9): each cell, and then the eight around it.

    Each row of the torus runs on into the next, and the last into the first, so any number of cells fills it.
    """
    width, steps = math.isqrt(cells), (0, -1, 1)
    return np.add.outer(np.arange(cells), [down * width + across for down in steps for across in steps]) % cells


def local_couples(fitness: Array, around: Array, seed: Seed) -> Array:
    """(cells, 2): two parents from each row of `around`. The fittest has the chance 1/2, the next 1/4, and so on."""
    generator = seed.generator()
    shuffled = generator.permuted(around, axis=1)  # or ties would make genomes drift in one direction
    ranked = np.take_along_axis(shuffled, best_first(fitness[shuffled]), axis=1)
    ranks = np.minimum(generator.geometric(0.5, size=(len(around), 2)), _NEIGHBOURHOOD) - 1
    return np.take_along_axis(ranked, ranks, axis=1)
