"""For noisy games of many seats: random tables, credit for every seat, and an answer averaged over time.

docs/coevolution.md measures what each part adds.
"""

import math
from dataclasses import replace
from typing import Literal

import numpy as np
from pydantic import Field

from evolution import learning
from evolution.arena import Batch
from evolution.arrays import Array
from evolution.breeding import select_best
from evolution.method import LearningSettings, Method, Record, State
from evolution.players import Mixture, Player, join_genomes
from evolution.seeds import Seed
from evolution.settings import Count

_TURNS_IN_A_SEAT = 100  # beyond this, tables play several games each


class LeagueSettings(LearningSettings):
    memory: Count = Field(default=20, le=200)  # generations of parents behind the answer
    answer: Literal["centre", "mixture", "champion"] = "centre"


class League(Method[LeagueSettings]):
    name = "league"
    settings_model = LeagueSettings

    def check(self) -> None:
        learning.check(self.dealer.arena, self.settings)

    def start(self) -> State:
        return super().start() | {"memory": np.zeros((0, self.dealer.arena.size))}

    @property
    def trial(self) -> tuple[int, bool]:
        return self.settings.tournaments, False

    def step(self, state: State, generation: int) -> tuple[State, Record]:
        seed, settings, arena = self.seed / generation, self.settings, self.dealer.arena
        populations = [state[f"population{role}"] for role in self.roles]
        batch = self._random_tables(populations, seed)
        outcome, seated = self.dealer.play(batch), batch.tables.ravel()
        means = np.bincount(seated, outcome.payoffs.ravel()) / np.bincount(seated) / batch.games
        fitness = means.reshape(len(populations), -1)

        parents = [own[select_best(values, settings.parents)] for own, values in zip(populations, fitness, strict=True)]
        following, record = self.next_generation(parents, list(fitness), seed)
        remembered = min(settings.memory, math.ceil(generation / 3))  # early parents are not worth keeping
        following["memory"] = np.vstack([state["memory"], join_genomes(parents)])[-remembered * settings.parents :]
        following |= learning.step(arena, settings, state, following, outcome.totals, generation)
        return following, replace(record, answer=None if settings.answer == "champion" else self.conclude(following))

    def _random_tables(self, populations: list[Array], seed: Seed) -> Batch:
        """Every genome takes every seat of its role equally often, about `tournaments` times in all."""
        settings, seats, generator = self.settings, self.dealer.arena.seats, seed.generator()
        each = settings.tournaments * len(self.roles) / len(seats)
        games = self.dealer.games(math.ceil(each / _TURNS_IN_A_SEAT))
        turns = np.tile(np.arange(settings.population), min(math.ceil(each / games), _TURNS_IN_A_SEAT))
        return Batch(
            entrants=[entrant for own in populations for entrant in Mixture.each(own)],
            tables=np.column_stack([role * settings.population + generator.permutation(turns) for role in seats]),
            seeds=(seed / "deals").tables(len(turns)),
            games=games,
            wanted="credit" if settings.improve_rate else "",
        )

    def conclude(self, state: State) -> Player:
        if self.settings.answer == "champion":
            return replace(super().conclude(state), visits=state.get("visits"))
        memory = Mixture.even(state["memory"])
        centre = self.dealer.arena.nearest(memory.centre)
        strategy = memory if self.settings.answer == "mixture" else Mixture.even(centre[None])
        return Player("league", strategy, centre, state.get("visits"))


METHOD = League
