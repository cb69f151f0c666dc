"""Self-play against the present population and the champions of the past (Rosin and Belew, 1997)."""

from dataclasses import replace
from typing import Literal

import numpy as np
from pydantic import Field

from evolution.arrays import Array
from evolution.breeding import select_best
from evolution.challenge import challenge
from evolution.method import Method, MethodSettings, Record, State
from evolution.players import Mixture, Opposition, Player, join_genomes
from evolution.settings import Count, Rate


class HallOfFameSettings(MethodSettings):
    hall_rate: Rate = 0.5  # the share of opponents drawn from the hall
    memory: Count = Field(default=1000, le=10_000)  # the hall keeps the latest champions
    answer: Literal["champion", "hall"] = "champion"  # "hall" hands in an even mixture of the hall


class HallOfFame(Method[HallOfFameSettings]):
    name = "hall-of-fame"
    settings_model = HallOfFameSettings

    def start(self) -> State:
        return super().start() | {"hall": np.zeros((0, self.dealer.arena.size))}

    def step(self, state: State, generation: int) -> tuple[State, Record]:
        seed, populations = self.seed / generation, [state[f"population{role}"] for role in self.roles]
        rivals = self._rivals(join_genomes(populations), state["hall"])
        games = self.settings.tournaments
        fitness = [
            challenge(
                self.dealer, Mixture.each(own), rivals, role=role, games=games, seed=seed / "deals" / role
            ).fitness
            for role, own in enumerate(populations)
        ]
        parents = [
            own[select_best(values, self.settings.parents)] for own, values in zip(populations, fitness, strict=True)
        ]
        following, record = self.next_generation(parents, fitness, seed)
        following["hall"] = np.vstack([state["hall"], record.parents[:1]])[-self.settings.memory :]
        return following, replace(record, answer=self.conclude(following) if self.settings.answer == "hall" else None)

    def _rivals(self, present: Array, hall: Array) -> Opposition:
        mixture = Mixture.even(present)
        if len(hall):
            mixture = mixture.blended(Mixture.even(hall), self.settings.hall_rate)
        return Opposition.of(Player("rivals", mixture))

    def playoff_rivals(self, state: State, parents: Array) -> Opposition:
        return self._rivals(parents, state["hall"])

    def conclude(self, state: State) -> Player:
        if self.settings.answer == "hall":
            return Player("hall", Mixture.even(state["hall"]))
        return super().conclude(state)


METHOD = HallOfFame
