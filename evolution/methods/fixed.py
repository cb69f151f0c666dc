"""Evolution against given opponents. Everyone is scored afresh each generation, on the same deals."""

from dataclasses import replace
from typing import Literal

import numpy as np
from pydantic import Field

from evolution import learning
from evolution.arrays import Array
from evolution.breeding import select_best, select_by_tournament
from evolution.challenge import Challenge, challenge
from evolution.method import LearningSettings, Method, Record, State
from evolution.players import Mixture, Opposition, Player
from evolution.seeds import Seed
from evolution.settings import Count

_TIE_BREAK = 0.25  # of the mean; the worst table alone says nothing while it is always lost


class FixedSettings(LearningSettings):
    objective: Literal["mean", "worst"] = "mean"  # over the tables, where one cannot seat every opponent
    selection: Literal["truncation", "tournament"] = "truncation"
    selection_size: Count = Field(default=3, le=100)


class Fixed(Method[FixedSettings]):
    name = "fixed"
    settings_model = FixedSettings
    uses_opponents = True

    def check(self) -> None:
        learning.check(self.dealer.arena, self.settings)

    def step(self, state: State, generation: int) -> tuple[State, Record]:
        seed, opposition = self.seed / generation, Opposition.joined(self.opponents)
        wanted, parents, fitness = "own credit" if self.settings.improve_rate else "", [], []
        for role in self.roles:
            population = state[f"population{role}"]
            entrants, games, deals = Mixture.each(population), self.settings.tournaments, seed / "deals" / role
            result = challenge(self.dealer, entrants, opposition, role=role, games=games, seed=deals, wanted=wanted)
            fitness.append(self.judge(result))
            parents.append(population[self._select(fitness[-1], seed / "selection" / role)])
        following, record = self.next_generation(parents, fitness, seed)
        return following | learning.step(
            self.dealer.arena, self.settings, state, following, result.totals, generation
        ), record

    def judge(self, result: Challenge) -> Array:
        if self.settings.objective == "mean":
            return result.fitness
        return np.asarray(result.means.min(axis=1) + _TIE_BREAK * (result.fitness - result.means.min(axis=1)))

    def conclude(self, state: State) -> Player:
        return replace(super().conclude(state), visits=state.get("visits"))

    def _select(self, fitness: Array, seed: Seed) -> Array:
        if self.settings.selection == "truncation":
            return select_best(fitness, self.settings.parents)
        return select_by_tournament(fitness, self.settings.parents, size=self.settings.selection_size, seed=seed)


METHOD = Fixed
