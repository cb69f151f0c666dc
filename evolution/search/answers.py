"""What a run hands in."""

import math
from itertools import combinations, islice
from typing import NamedTuple

import numpy as np
from pydantic import Field

from evolution.core.arrays import Array
from evolution.core.errors import InputError
from evolution.core.findings import LinePlot, Picture, Series
from evolution.core.players import Mixture, Player, distinct, join_genomes
from evolution.core.seeds import Seed
from evolution.core.settings import Count, Settings
from evolution.play.scoring import race
from evolution.search.handing_in import as_player
from evolution.search.matchmaking.hall_of_fame import HallOfFame
from evolution.search.matchmaking.nash_memory import NashMemory
from evolution.search.matchmaking.pareto import Pareto
from evolution.search.operators import first_front
from evolution.search.parts import Answer, Remembered

_MOST_PANELS = 6


class Champion(Answer[None]):
    """The winner of a play-off among the last parents, in each role."""

    name = "champion"
    plays_games = reads_only_parents = True

    def conclude(self, state: None, remembered: Remembered, seed: Seed) -> Player:
        rule, winners, games = self.matchmaking, [], self.sizes.playoff // len(remembered.parents)
        rivals = rule.playoff_rivals(remembered.matchmaking, join_genomes(remembered.parents))
        for role, finalists in enumerate(map(distinct, remembered.parents)):
            entrants, deals = Mixture.each(finalists), seed / "play-off" / role
            winner = race(self.runner, entrants, rivals, role=role, games=games, seed=deals, judge=rule.fitness_of)
            winners.append(finalists[winner])
        return Player.of_genes("champion", np.concatenate(winners))


class CentreSettings(Settings):
    memory: Count = Field(default=20, le=10_000)  # generations of parents behind the answer


class RecentParents(NamedTuple):
    memory: Array  # (parents, joined genes), the oldest first


class Centre(Answer[RecentParents]):
    """The gene-by-gene mean of recent parents, which averages away the luck of selection."""

    name = "centre"
    settings_model = CentreSettings
    reads_only_parents = True

    def start(self) -> RecentParents:
        return RecentParents(np.zeros((0, self.arena.size)))

    def remember(self, state: RecentParents, remembered: Remembered, generation: int) -> RecentParents:
        parents = join_genomes(remembered.parents)
        generations = min(self.settings.memory, math.ceil(generation / 3))  # early parents are not worth keeping
        return RecentParents(np.vstack([state.memory, parents])[-generations * len(parents) :])

    def conclude(self, state: RecentParents, remembered: Remembered, seed: Seed) -> Player:
        return Player.of_genes("centre", self.arena.nearest(Mixture.even(state.memory).centre))


class ParentMixture(Centre):
    """Recent parents as a mixture."""

    name = "mixture"

    def conclude(self, state: RecentParents, remembered: Remembered, seed: Seed) -> Player:
        return Player("mixture", Mixture.even(state.memory))


class Archive(Answer[None]):
    """What the matchmaking has kept, with the weights that it gives."""

    name = "archive"

    def check(self) -> None:
        if not self.matchmaking.has_archive():
            raise InputError(
                f"The answer 'archive' hands in what the matchmaking keeps, and {self.matchmaking.name} has no method "
                "archive(state). Add that, or choose another answer."
            )

    def conclude(self, state: None, remembered: Remembered, seed: Seed) -> Player:
        rule = self.matchmaking
        return as_player(rule.archive(remembered.matchmaking), self.arena, self.name, f"The archive of {rule.name}")


class WholeHall(Archive):
    """The hall of fame as a mixture."""

    name = "hall"

    def check(self) -> None:
        self.require(HallOfFame, "is a hall of past champions")


class ArchiveEquilibrium(Archive):
    """A Nash memory's archives, as its meta-solver weighs them."""

    name = "equilibrium"

    def check(self) -> None:
        self.require(NashMemory, "is the solution of an archive")


class _Dots(NamedTuple):
    label: str
    objectives: Array  # (genomes, tables)
    colour: int
    area: float

    def series(self, x: int, y: int) -> Series:
        across, up = self.objectives[:, x], self.objectives[:, y]
        return Series(label=self.label, x=across, y=up, style="dots", colour=self.colour, weights=[self.area] * len(up))


class AllRounder(Answer[None]):
    """The survivor whose worst objective is best, on fresh deals."""

    name = "all-rounder"
    plays_games = True
    matchmaking: Pareto

    def check(self) -> None:
        self.require(Pareto, "is chosen from a front of several objectives")

    def conclude(self, state: None, remembered: Remembered, seed: Seed) -> Player:
        finalists, rule = remembered.parents[0], self.matchmaking
        games = self.sizes.playoff // len(finalists) // len(self.problem.opponents)
        objectives = rule.objectives(finalists, games, seed / "play-off")
        return Player.of_genes("all-rounder", finalists[rule.worst_gain(objectives).argmax()])

    def pictures(self, remembered: Remembered, player: Player, seed: Seed) -> list[Picture]:
        survivors, tables = remembered.parents[0], self.problem.opponents
        objectives = self.matchmaking.objectives(survivors, 2 * self.sizes.tournaments, seed / "front")
        is_chosen = (survivors == player.genes).all(axis=1)
        groups = [
            _Dots("survivors", objectives, colour=5, area=0.4),
            _Dots("not dominated", objectives[first_front(objectives)], colour=0, area=0.6),
            _Dots("all-rounder", objectives[is_chosen], colour=1, area=2),
        ]

        def panel(x: int, y: int) -> LinePlot:
            series = [group.series(x, y) for group in groups]
            x_label, y_label = f"against {tables[x].name}", f"against {tables[y].name}"
            return LinePlot(
                x_label=x_label, y_label=y_label, series=series, percent="xy" if self.arena.is_share else ""
            )

        panels = [panel(x, y) for x, y in islice(combinations(range(len(tables)), 2), _MOST_PANELS)]
        caption = f"The last survivors' {self.arena.payoff_name} at each pair of tables, on fresh deals."
        return [Picture(name="front", caption=caption, panels=list(panels), columns=min(len(panels), 3))]
