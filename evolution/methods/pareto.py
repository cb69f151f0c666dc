"""NSGA-II, with one objective for each table of opponents. The result is the best all-rounder."""

from itertools import combinations, islice

import numpy as np

from evolution.arrays import Array
from evolution.breeding import first_front, select_best, select_fronts
from evolution.challenge import challenge_in_every_role
from evolution.content import Chart, Figure, Series
from evolution.errors import InputError
from evolution.method import Method, MethodSettings, Record, State
from evolution.players import Player, distinct
from evolution.seeds import Seed

_MOST_PANELS = 6


class ParetoSettings(MethodSettings):
    goals: tuple[float, ...] = ()  # a payoff for each table; by default, the best that the front has there


class Pareto(Method[ParetoSettings]):
    name = "pareto"
    settings_model = ParetoSettings
    uses_opponents = True

    def check(self) -> None:
        arena, goals = self.dealer.arena, self.settings.goals
        if len(self.roles) > 1:
            raise InputError(f"pareto ranks one population, and {arena.name} has one a seat. Choose --method fixed.")
        if len(self.opponents) < 2:
            raise InputError("pareto trades one table of opponents against another. Give --against at least twice.")
        if goals and (
            len(goals) != len(self.opponents) or min(goals) <= arena.par or (arena.is_share and max(goals) > 1)
        ):
            raise InputError(
                f"goals needs a payoff above par ({arena.par:g}) for each of the {len(self.opponents)} tables. Write a rate as a fraction, such as 0.24."
            )

    def step(self, state: State, generation: int) -> tuple[State, Record]:
        seed = self.seed / generation
        # Survivors play again, or a lucky score would stay on the front for ever.
        genomes = distinct(np.vstack([state["population0"], *([state["parents0"]] if "parents0" in state else [])]))
        objectives = self._objectives(genomes, self.settings.tournaments, seed / "deals")
        kept = select_fronts(objectives, self.settings.population)
        kept = kept[select_best(self._roundness(objectives)[kept], len(kept))]
        following, record = self.next_generation([genomes[kept]], [objectives.mean(axis=1)], seed)
        return following | {"objectives": objectives[kept]}, record

    def _objectives(self, genomes: Array, games: int, seed: Seed) -> Array:
        players = [Player.of_genes("candidate", genes) for genes in genomes]
        return np.column_stack(
            [
                challenge_in_every_role(self.dealer, players, table, games=games, seed=seed / number).fitness
                for number, table in enumerate(self.opponents)
            ]
        )

    def _roundness(self, objectives: Array) -> Array:
        """The worst of a genome's gains, each as a share of its goal's."""
        par, best = self.dealer.arena.par, objectives.max(axis=0)
        floor = np.where(best > par, par, objectives.min(axis=0) - 1e-9) if not self.settings.goals else par
        return np.asarray(((objectives - floor) / (np.array(self.settings.goals or best) - floor)).min(axis=1))

    def conclude(self, state: State) -> Player:
        finalists = state["parents0"]
        games = self.settings.playoff // len(finalists) // len(self.opponents)
        objectives = self._objectives(finalists, games, self.seed / "play-off")
        return Player.of_genes("all-rounder", finalists[self._roundness(objectives).argmax()])

    def figures(self, state: State) -> list[Figure]:
        arena, survivors = self.dealer.arena, state["parents0"]
        objectives = self._objectives(survivors, 2 * self.settings.tournaments, self.seed / "front")
        groups = {"survivors": objectives, "not dominated": objectives[first_front(objectives)]}
        groups["all-rounder"] = objectives[(survivors == self.conclude(state).genes).all(axis=1)]
        panels = [
            Chart(
                x_label=f"against {self.opponents[x].name}",
                y_label=f"against {self.opponents[y].name}",
                series=[
                    Series(
                        label=label,
                        x=points[:, x],
                        y=points[:, y],
                        style="dots",
                        colour=colour,
                        weights=[area] * len(points),
                    )
                    for (label, points), colour, area in zip(groups.items(), (5, 0, 1), (0.4, 0.6, 2), strict=True)
                ],
                percent="xy" if arena.is_share else "",
            )
            for x, y in islice(combinations(range(len(self.opponents)), 2), _MOST_PANELS)
        ]
        caption = f"The last survivors' {arena.payoff_name} at each pair of tables, on fresh deals."
        return [Figure(name="front", caption=caption, panels=list(panels), columns=min(len(panels), 3))]


METHOD = Pareto
