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
    memory: Count = Field(default=1000, le=10_000)  # champions in the hall
    answer: Literal["champion", "hall"] = "champion"  # "hall" hands in the hall as a mixture


class HallOfFame(Method[HallOfFameSettings]):
    name = "hall-of-fame"
    settings_model = HallOfFameSettings

    def start(self) -> State:
        return super().start() | {"hall": np.zeros((0, self.dealer.arena.size)), "terms": np.zeros(0)}

    def step(self, state: State, generation: int) -> tuple[State, Record]:
        seed, populations = self.seed / generation, [state[f"population{role}"] for role in self.roles]
        rivals = self._rivals(join_genomes(populations), state)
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
        following |= self._admit(state, record.parents[0])
        return following, replace(record, answer=self.conclude(following) if self.settings.answer == "hall" else None)

    def _admit(self, state: State, champion: Array) -> State:
        """A member's term is the generations that it stands for.

        A full hall thins out evenly, because one that forgot its oldest members would begin to cycle.
        """
        hall, terms = np.vstack([state["hall"], champion]), np.append(state["terms"], 1)
        if len(hall) > self.settings.memory:
            leaving = np.argmin(terms[:-1] + terms[1:])
            terms[leaving + 1] += terms[leaving]
            hall, terms = np.delete(hall, leaving, axis=0), np.delete(terms, leaving)
        return {"hall": hall, "terms": terms}

    def _rivals(self, present: Array, state: State) -> Opposition:
        mixture = Mixture.even(present)
        if len(state["hall"]):
            mixture = mixture.blended(_past(state), self.settings.hall_rate)
        return Opposition.of(Player("rivals", mixture))

    def playoff_rivals(self, state: State, parents: Array) -> Opposition:
        return self._rivals(parents, state)

    def conclude(self, state: State) -> Player:
        if self.settings.answer == "hall":
            return Player("hall", _past(state))
        return super().conclude(state)


def _past(state: State) -> Mixture:
    return Mixture(state["hall"], state["terms"] / state["terms"].sum())


METHOD = HallOfFame
