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
from evolution.settings import Count, Rate

_TABLES_PER_GENOME = 400  # beyond this, tables play several games each


class LeagueSettings(LearningSettings):
    memory: Count = Field(default=20, le=200)  # generations of parents remembered
    memory_rate: Rate = Field(default=0.0, le=0.9)  # the share of seats that they get
    duplicates: Count = Field(default=20, le=1000)  # tables dealt the same cards
    doubt_rate: Rate = Field(default=0.0, le=0.9)  # the share of games kept for genomes near the cut
    answer: Literal["centre", "mixture", "champion"] = "centre"


class League(Method[LeagueSettings]):
    name = "league"
    settings_model = LeagueSettings

    def check(self) -> None:
        learning.check(self.dealer.arena, self.settings)

    def start(self) -> State:
        return super().start() | {"memory": np.zeros((0, self.dealer.arena.size))}

    def step(self, state: State, generation: int) -> tuple[State, Record]:
        seed, settings, arena = self.seed / generation, self.settings, self.dealer.arena
        size, populations = settings.population, [state[f"population{role}"] for role in self.roles]
        entrants = [entrant for own in (*populations, *arena.split(state["memory"])) for entrant in Mixture.each(own)]
        playing = [role * size + np.arange(size) for role in self.roles]
        gains, seats = np.zeros(len(entrants)), np.zeros(len(entrants))
        totals: dict[str, Array] = {}
        for heat, share in enumerate(filter(None, (1 - settings.doubt_rate, settings.doubt_rate))):
            batch = self._batch(entrants, playing, len(state["memory"]), share, seed / "heat" / heat)
            outcome = self.dealer.play(batch)
            gains += np.bincount(
                batch.tables.ravel(), self._without_luck(outcome.payoffs / batch.games).ravel(), len(gains)
            )
            seats += np.bincount(batch.tables.ravel(), minlength=len(seats))
            totals = {name: totals.get(name, 0) + values for name, values in outcome.totals.items()}
            fitness = arena.par + (gains / np.maximum(seats, 1))[: size * len(self.roles)].reshape(-1, size)
            playing = [role * size + self._in_doubt(own) for role, own in enumerate(fitness)]

        parents = [own[select_best(values, settings.parents)] for own, values in zip(populations, fitness, strict=True)]
        following, record = self.next_generation(parents, list(fitness), seed)
        remembered = min(settings.memory, math.ceil(generation / 3))  # early parents are not worth keeping
        following["memory"] = np.vstack([state["memory"], join_genomes(parents)])[-remembered * settings.parents :]
        following |= learning.step(arena, settings, state, following, totals, generation)
        return following, replace(record, answer=None if settings.answer == "champion" else self.conclude(following))

    def _batch(self, entrants: list[Mixture], playing: list[Array], remembered: int, share: float, seed: Seed) -> Batch:
        settings, seats, generator = self.settings, self.dealer.arena.seats, seed.generator()
        games = self.dealer.games(math.ceil(settings.tournaments / _TABLES_PER_GENOME))
        wanted = share * settings.tournaments / games * settings.population * len(self.roles) / len(seats)
        deals = math.ceil(min(wanted, _TABLES_PER_GENOME * settings.population) / settings.duplicates)
        count, columns = deals * settings.duplicates, []
        for role in seats:
            column = generator.permutation(np.resize(generator.permutation(playing[role]), count))
            if remembered:
                past = (
                    settings.population * len(self.roles)
                    + role * remembered
                    + generator.integers(remembered, size=count)
                )
                column = np.where(generator.random(count) < settings.memory_rate, past, column)
            columns.append(column)
        return Batch(
            entrants=entrants,
            tables=np.column_stack(columns),
            seeds=np.repeat((seed / "deals").tables(deals), settings.duplicates),
            games=games,
            wanted="credit" if settings.improve_rate else "",
        )

    def _without_luck(self, payoffs: Array) -> Array:
        """Each result, less what the others made of the same seat and cards, as in duplicate bridge."""
        copies = self.settings.duplicates
        if copies == 1:
            return payoffs - self.dealer.arena.par
        by_deal = payoffs.reshape(-1, copies, payoffs.shape[1])
        return np.asarray((by_deal - by_deal.mean(axis=1, keepdims=True)) * copies / (copies - 1))

    def _in_doubt(self, fitness: Array) -> Array:
        cut = np.sort(fitness)[-self.settings.parents]
        return np.argsort(np.abs(fitness - cut), kind="stable")[: math.ceil(len(fitness) / 2)]

    def conclude(self, state: State) -> Player:
        if self.settings.answer == "champion":
            return replace(super().conclude(state), visits=state.get("visits"))
        memory = Mixture.even(state["memory"])
        centre = self.dealer.arena.nearest(memory.centre)
        strategy = memory if self.settings.answer == "mixture" else Mixture.even(centre[None])
        return Player("league", strategy, centre, state.get("visits"))


METHOD = League
