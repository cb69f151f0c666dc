"""Random tables of the population, at which every seat's result counts. It suits noisy games of many seats."""

import math
from collections.abc import Sequence

import numpy as np

from evolution.core.arena import Batch, Counting, Wanted
from evolution.core.arrays import Array
from evolution.core.errors import InputError
from evolution.core.players import Mixture
from evolution.core.seeds import Seed
from evolution.search.matchmaking.credit import CreditSettings
from evolution.search.parts import Matchmaking, Scores, Trial

_TURNS_IN_A_SEAT = 100  # beyond this, tables play several games each


class League(Matchmaking[None]):
    name = "league"
    settings_model = CreditSettings
    settings: CreditSettings

    def check(self) -> None:
        self.settings.check_game(self.arena)

    @property
    def games_a_generation(self) -> int:
        return self.sizes.population * self.sizes.tournaments * len(self.arena.roles) // len(self.arena.seats)

    @property
    def trial(self) -> Trial:
        return Trial(self.sizes.tournaments, same_deals=False)

    def score(self, state: None, populations: Sequence[Array], seed: Seed) -> list[Scores]:
        if len(populations) == len(populations[0]) == 1:
            raise InputError(
                "league scores genomes against one another, so one alone learns nothing. Ask for more, or choose --method fixed."
            )
        batch = self._random_tables(populations, seed)
        outcome, seated = self.runner.play(batch), batch.tables.ravel()
        means = np.bincount(seated, outcome.payoffs.ravel()) / np.bincount(seated) / batch.games
        ends = np.cumsum([len(own) for own in populations])
        return [Scores(own, totals=outcome.totals) for own in np.split(means, ends[:-1])]

    def _random_tables(self, populations: Sequence[Array], seed: Seed) -> Batch:
        """Every genome takes every seat of its role equally often, about `tournaments` times in all."""
        seats, generator, sizes = self.arena.seats, seed.generator(), [len(own) for own in populations]
        each = self.sizes.tournaments * len(populations) / len(seats)
        games = self.runner.games(math.ceil(each / _TURNS_IN_A_SEAT))
        tables = max(sizes) * min(math.ceil(each / games), _TURNS_IN_A_SEAT)
        turns = [sum(sizes[:role]) + np.arange(tables) % size for role, size in enumerate(sizes)]
        return Batch(
            entrants=[entrant for own in populations for entrant in Mixture.each(own)],
            tables=np.column_stack([generator.permutation(turns[role]) for role in seats]),
            seeds=(seed / "deals").tables(tables),
            games=games,
            counting=self.runner.counting(Counting.EVERY_SEAT),
            wanted=Wanted.CREDIT if self.settings.improve_rate else Wanted.NOTHING,
        )
