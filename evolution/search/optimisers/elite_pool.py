"""The genomes that MAP-Elites keeps, all that it has seen of each, and which of them hold the cells.

No result is final. A member's fitness and behaviour are means over all its plays, so it changes cell as they change.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from evolution.core.arrays import Array
from evolution.core.style_maps import Axis, cells_of, indices_of

_DEPTH = 4  # the members that a cell keeps: its elite, and those that may yet prove better
_PLAYS_TO_CONFIRM = 3
_CAUTION = 1.5  # standard errors taken off a member's fitness
_POOLED_PLAYS = 2  # the whole pool's noise counts as so many plays, in the estimate of a member's
_LEAST_ERROR = 1e-12


class Pool(NamedTuple):
    """Each array but the first is (members, 1 + behaviours): a column for the fitness, and then one for each behaviour."""

    genomes: Array  # (members, genes)
    plays: Array  # the generations in which it was seen
    weights: Array  # for a behaviour, its chances in all
    means: Array
    squares: Array  # the weighted sums of the plays' squared deviations from the mean

    @classmethod
    def empty(cls, genes: int, behaviours: int) -> "Pool":
        return cls(np.zeros((0, genes)), *np.zeros((4, 0, 1 + behaviours)))

    def only(self, members: Array) -> "Pool":
        return Pool(*(values[members] for values in self))

    def showing(self, behaviours: Array) -> "Pool":
        """The same members, with only the behaviours that this mask picks."""
        columns = np.insert(behaviours, 0, True)
        return Pool(self.genomes, *(values[:, columns] for values in self[1:]))

    def updated(self, genomes: Array, results: Array, weights: Array) -> "Pool":
        """With one more play of each of some distinct genomes, of which the new ones join. Welford's update."""
        member_of = {genes.tobytes(): member for member, genes in enumerate(self.genomes)}
        members = np.array([member_of.setdefault(genes.tobytes(), len(member_of)) for genes in genomes])
        newcomers = genomes[members >= len(self.genomes)]
        sums = (np.pad(values, [(0, len(newcomers)), (0, 0)]) for values in self[1:])
        pool = Pool(np.vstack([self.genomes, newcomers]), *sums)

        was_seen = weights > 0
        deviations = np.where(was_seen, results - pool.means[members], 0)
        pool.plays[members] += was_seen
        pool.weights[members] += weights
        shares = weights / np.where(was_seen, pool.weights[members], 1)
        pool.means[members] += shares * deviations
        pool.squares[members] += weights * (1 - shares) * deviations**2
        return pool

    @property
    def fitness(self) -> Array:
        return self.means[:, 0]

    @property
    def rates(self) -> Array:
        """(members, behaviours), with NaN for one that has had no chance."""
        return np.where(self.weights > 0, self.means, np.nan)[:, 1:]

    @property
    def errors(self) -> Array:
        """The means' standard errors. A member with few plays is taken to be at least about as noisy as the others."""
        freedom = np.maximum(self.plays - 1, 0)
        pooled = self.squares.sum(axis=0) / np.maximum(freedom.sum(axis=0), 1)
        blended = (self.squares + _POOLED_PLAYS * pooled) / (freedom + _POOLED_PLAYS)
        variances = np.maximum(blended, self.squares / np.maximum(freedom, 1))  # so one jackpot counts for nothing
        return np.asarray(np.sqrt(variances / np.where(self.weights > 0, self.weights, 1)))


@dataclass(frozen=True)
class Ranking:
    """A pool whose members all lie on the grid, judged with allowance for luck."""

    pool: Pool
    axes: Sequence[Axis]
    extremes: Array  # (2, behaviours): the lowest and the highest rate that any genome has shown
    is_exact: bool

    @cached_property
    def cells(self) -> Array:
        return cells_of(self.axes, self.pool.rates)

    @cached_property
    def chance_in_cell(self) -> Array:
        """The chance that a member's true behaviour lies in the cell where its means put it."""
        from scipy.special import ndtr  # slow to import

        rates, errors = self.pool.rates, self.pool.errors[:, 1:]
        indices, chance = indices_of(self.axes, rates), np.ones(len(rates))
        for column, (axis, (lowest, highest)) in enumerate(zip(self.axes, self.extremes.T, strict=True)):
            borders = axis.borders
            if lowest >= axis.low:  # nobody has crossed that end, so it may be as far as the behaviour goes
                borders[0] = -np.inf
            if highest <= axis.high:
                borders[-1] = np.inf
            rate, error, index = rates[:, column], np.maximum(errors[:, column], _LEAST_ERROR), indices[:, column]
            inside = ndtr((borders[index + 1] - rate) / error) - ndtr((borders[index] - rate) / error)
            chance *= np.where(error > _LEAST_ERROR, inside, 1)
        return chance

    @cached_property
    def worth(self) -> Array:
        """What a member can be trusted to give its cell. If it belongs in another, it gives no more than the worst."""
        cautious = self.pool.fitness - _CAUTION * self.pool.errors[:, 0]
        return np.asarray(cautious - (1 - self.chance_in_cell) * (cautious - cautious.min(initial=np.inf)))

    @cached_property
    def is_confirmed(self) -> Array:
        return np.asarray(self.is_exact | (self.pool.plays[:, 0] >= _PLAYS_TO_CONFIRM))

    @cached_property
    def elites(self) -> Array:
        """The member that holds each cell, the best first. One that is not confirmed never displaces one that is."""
        order = np.lexsort((-self.worth, ~self.is_confirmed))
        return np.asarray(order[_ranks_within(self.cells[order]) == 0])

    @cached_property
    def promise(self) -> Array:
        """What a cell would gain if this member's means proved true, less the more often it has played."""
        held = np.zeros(self.cells.max(initial=0) + 1)
        held[self.cells[self.elites]] = self.worth[self.elites]
        return np.asarray((self.pool.fitness - held[self.cells]) / np.sqrt(self.pool.plays[:, 0]))

    @property
    def kept(self) -> Array:
        """Each cell's elite, and its most promising other members."""
        is_elite = np.isin(np.arange(len(self.cells)), self.elites)
        order = np.lexsort((-self.promise, ~is_elite))
        return np.sort(order[_ranks_within(self.cells[order]) < (1 if self.is_exact else _DEPTH)])

    def replays(self, most: int) -> Array:
        """The members to play again, by promise. Half the room is the elites', or lucky newcomers would crowd them out."""
        order = np.argsort(-self.promise, kind="stable")
        in_doubt = order[np.where(self.is_confirmed, self.promise > 0, self.promise >= 0)[order]]
        elites = in_doubt[np.isin(in_doubt, self.elites)][: most // 2]
        return np.concatenate([elites, in_doubt[~np.isin(in_doubt, elites)]])[:most]


def _ranks_within(cells: Array) -> Array:
    """For each entry, how many before it have the same cell."""
    by_cell = np.argsort(cells, kind="stable")
    ranks = np.empty_like(by_cell)
    ranks[by_cell] = np.arange(len(cells)) - np.searchsorted(cells[by_cell], cells[by_cell])
    return ranks
