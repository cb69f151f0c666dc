"""Playing a map's elites on fresh deals: first to find their cells, and then, on others again, their scores."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from evolution.core.arrays import Array
from evolution.core.behaviour import rate_of
from evolution.core.intervals import Estimate, mean_of
from evolution.core.players import Mixture, Opposition
from evolution.core.seeds import Seed
from evolution.core.style_maps import NO_CELL, Axis, Cell, Figure, StyleMap, cells_of, indices_of
from evolution.play.behaviour import estimate_rate
from evolution.play.runner import GameRunner
from evolution.play.scoring import Challenge, block_count, challenge, counting_for, estimate

_MOST_BLOCKS = 50


@dataclass(frozen=True, kw_only=True)
class Survey:
    """Makes the maps of one role."""

    runner: GameRunner
    opposition: Opposition
    role: int
    role_name: str  # empty, if the game has only one
    games: int  # to place an elite, and as many again to score it

    def map_of(self, elites: Array, axes: Sequence[Axis], seed: Seed) -> tuple[StyleMap, Array]:
        """The map, and the genes of each of its cells. Of elites that meet in a cell, the earlier keeps it."""
        fractions = self._fractions(elites, axes, seed / "cells")
        numbers, first_in_cell = np.unique(cells_of(axes, rate_of(fractions.sum(axis=2))), return_index=True)
        holders = np.sort(first_in_cell[numbers != NO_CELL])
        scores = self._scores(elites[holders], seed / "scores")
        summed = Estimate(*(len(scores) * value for value in mean_of(scores))) if scores else Estimate.exact(0)
        found = StyleMap(
            role=self.role_name,
            against=self.opposition.name,
            axes=list(axes),
            games=self.games,
            coverage=len(holders) / math.prod(axis.cells for axis in axes),
            summed_fitness=_figure(summed),
            cells=[self._cell(axes, fractions[holder], score) for holder, score in zip(holders, scores, strict=True)],
        )
        return found, elites[holders]

    def _fractions(self, elites: Array, axes: Sequence[Axis], seed: Seed) -> Array:
        """(elites, axes, blocks, 2): each behaviour's count and chances."""
        if not len(elites):
            return np.zeros((0, len(axes), 1, 2))
        behaviours, by_table = [self.runner.arena.behaviours[axis.behaviour] for axis in axes], []
        results = self._play(replace(self.runner, counts_behaviour=True), elites, seed)
        played = np.array([result.games * result.payoffs.shape[1] for result in results])
        for result, weight in zip(results, self._shares * played.sum() / played, strict=True):
            by_table.append(weight * np.stack([kind.fraction(result.counts, result.games) for kind in behaviours], 1))
        return np.concatenate(by_table, axis=2)

    def _scores(self, elites: Array, seed: Seed) -> list[Estimate]:
        if not len(elites):
            return []
        with counting_for(self.runner, math.ceil(self.games * self._shares.min())):
            results = self._play(self.runner, elites, seed)
        return [
            mean_of([estimate(self.runner.arena, result, elite) for result in results], self._shares.tolist())
            for elite in range(len(elites))
        ]

    @property
    def _shares(self) -> Array:
        return np.array([share for _, share in self.opposition.parts])

    def _play(self, runner: GameRunner, elites: Array, seed: Seed) -> list[Challenge]:
        """Play each elite at each table, for that table's share of the games, and on deals of the elite's own."""
        entrants, results = Mixture.each(elites), []
        for number, (table, share) in enumerate(self.opposition.parts):
            games, deals = math.ceil(self.games * share), seed / number
            blocks = min(block_count(runner, table, games), _MOST_BLOCKS)
            results.append(
                challenge(
                    runner, entrants, table, role=self.role, games=games, seed=deals, sharing_deals=1, blocks=blocks
                )
            )
        return results

    def _cell(self, axes: Sequence[Axis], fractions: Array, score: Estimate) -> Cell:
        rates = rate_of(fractions.sum(axis=1))
        index = indices_of(axes, rates[None])[0].tolist()
        behaviour = {
            axis.behaviour: _figure(
                Estimate.exact(rate) if self.runner.arena.is_exact else estimate_rate(blocks, is_share=axis.is_share)
            )
            for axis, rate, blocks in zip(axes, rates, fractions, strict=True)
        }
        centre = ",".join(axis.centre(place) for axis, place in zip(axes, index, strict=True))
        name = f"{self.role_name}:{centre}" if self.role_name else centre
        return Cell(name=name, index=index, fitness=_figure(score), behaviour=behaviour)


def _figure(found: Estimate) -> Figure:
    is_bounded = math.isfinite(found.high - found.low)
    return Figure(mean=found.mean, low=found.low if is_bounded else None, high=found.high if is_bounded else None)
