"""Against the present population and the champions of the past (Rosin and Belew, 1997)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from pydantic import Field

from evolution.core.arrays import Array
from evolution.core.players import Mixture, Opposition, Player
from evolution.core.seeds import Seed
from evolution.core.settings import Count, Rate, Settings
from evolution.search.parts import Matchmaking, Scored


class HallOfFameSettings(Settings):
    hall_rate: Rate = 0.5  # the share of opponents drawn from the hall
    memory: Count = Field(default=1000, le=10_000)  # champions in the hall
    recency: float = Field(default=0, ge=0, le=10)  # a champion's weight is its generation's number to this power


class Hall(NamedTuple):
    hall: Array  # (members, joined genes)
    terms: Array  # (members,): the summed weights of the generations that each stands for

    @property
    def mixture(self) -> Mixture:
        return Mixture(self.hall, self.terms / self.terms.sum())


class HallOfFame(Matchmaking[Hall]):
    name = "hall-of-fame"
    settings_model = HallOfFameSettings
    serves_practice = True
    settings: HallOfFameSettings

    def start(self) -> Hall:
        return Hall(np.zeros((0, self.arena.size)), np.zeros(0))

    def score(self, state: Hall, populations: Sequence[Array], seed: Seed) -> list[Array]:
        rivals = self.playoff_rivals(state, self.joined(populations))
        return [
            self.challenge(genomes, rivals, role=role, seed=seed / "deals" / role).fitness
            for role, genomes in enumerate(populations)
        ]

    def remember(self, state: Hall, scored: Sequence[Scored], generation: int) -> Hall:
        """A full hall thins out evenly, because one that forgot its oldest members would begin to cycle."""
        champion = np.concatenate([of_role.parents[0] for of_role in scored])
        hall, terms = np.vstack([state.hall, champion]), np.append(state.terms, generation**self.settings.recency)
        if len(hall) > self.settings.memory:
            leaving = np.argmin(terms[:-1] + terms[1:])
            terms[leaving + 1] += terms[leaving]
            hall, terms = np.delete(hall, leaving, axis=0), np.delete(terms, leaving)
        return Hall(hall, terms)

    def archive(self, state: Hall) -> Mixture:
        return state.mixture

    @classmethod
    def default_answer(cls) -> str:
        return "champion"  # the hall is there to be played against

    def practice_rivals(self, state: Hall) -> tuple[Opposition | None, float]:
        return Opposition.of(Player("the hall", state.mixture)) if len(state.hall) else None, self.settings.hall_rate

    def playoff_rivals(self, state: Hall, parents: Array) -> Opposition:
        mixture = Mixture.even(parents)
        if len(state.hall):
            mixture = mixture.blended(state.mixture, self.settings.hall_rate)
        return Opposition.of(Player("their peers and the hall", mixture))
