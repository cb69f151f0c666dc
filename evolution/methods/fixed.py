"""Evolution against given opponents. Everyone is scored afresh each generation, on the same deals."""

from typing import Literal

from pydantic import Field

from evolution.arrays import Array
from evolution.breeding import select_best, select_by_tournament
from evolution.challenge import challenge
from evolution.method import Method, MethodSettings, Record, State
from evolution.players import Mixture, Opposition
from evolution.seeds import Seed
from evolution.settings import Count


class FixedSettings(MethodSettings):
    selection: Literal["truncation", "tournament"] = "truncation"
    selection_size: Count = Field(default=3, le=100)


class Fixed(Method[FixedSettings]):
    name = "fixed"
    settings_model = FixedSettings
    uses_opponents = True

    def step(self, state: State, generation: int) -> tuple[State, Record]:
        seed, opposition = self.seed / generation, Opposition.joined(self.opponents)
        parents, fitness = [], []
        for role in self.roles:
            population = state[f"population{role}"]
            games, deals = self.settings.tournaments, seed / "deals" / role
            result = challenge(self.dealer, Mixture.each(population), opposition, role=role, games=games, seed=deals)
            fitness.append(result.fitness)
            parents.append(population[self._select(result.fitness, seed / "selection" / role)])
        return self.next_generation(parents, fitness, seed)

    def _select(self, fitness: Array, seed: Seed) -> Array:
        if self.settings.selection == "truncation":
            return select_best(fitness, self.settings.parents)
        return select_by_tournament(fitness, self.settings.parents, size=self.settings.selection_size, seed=seed)


METHOD = Fixed
