"""How a Nash memory learns the payoffs within its archives. Each kind of game has its cheapest way."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import partial
from itertools import chain, combinations_with_replacement, product
from typing import NamedTuple

import numpy as np
from scipy.special import factorial

from evolution.core.abilities import HasPlans
from evolution.core.arena import Arena, Batch
from evolution.core.arrays import Array
from evolution.core.errors import InputError
from evolution.core.players import Mixture
from evolution.core.seeds import Seed
from evolution.play.runner import GameRunner
from evolution.search.meta_solvers.meta_game import ImplicitPayoffs

MAX_TABLES = 40_000  # among the archives, where they must all be played
MOST_ORDERED = 3  # seats of one role. With more, the order in which their members sit is drawn
_ROUNDING = 1e-6  # of a payoff, which a game may work out in single precision


class Known(NamedTuple):
    """The results so far."""

    matrix: Array
    tables: Array | None = None


def is_zero_sum_duel(arena: Arena) -> bool:
    return len(arena.seats) == 2 and arena.is_zero_sum


class ArchivePayoffs(ABC):
    """`archives` has each role's (members, genes)."""

    def __init__(self, runner: GameRunner, tournaments: int) -> None:
        self.runner, self.arena, self.tournaments = runner, runner.arena, tournaments

    @property
    def most_members(self) -> float:
        """That an archive can have, whatever their weights."""
        return math.inf

    def tables_among(self, members: int) -> int:
        """How many are played, if each archive has so many members."""
        return int(members ** len(self.arena.seats))

    def start(self) -> Known:
        return Known(np.zeros((1, 1)))

    def after_admitting(self, known: Known, role: int, kept: Array, newcomers: int) -> Known:
        """When the role's archive becomes the members at `kept`, and so many more."""
        return known

    def completed(self, known: Known, archives: Sequence[Array], seed: Seed) -> Known:
        """With whatever is missing played."""
        return known

    @abstractmethod
    def payoffs(self, known: Known, archives: Sequence[Array]) -> Sequence[Array] | ImplicitPayoffs:
        """As a `MetaGame` has them."""

    def _play(self, archives: Sequence[Array], tables: Array, seed: Seed) -> Array:
        """(tables, seats) of mean payoffs, from the member in each seat."""
        by_seat = [archives[role] for role in self.arena.seats]
        entrants = [entrant for members in by_seat for entrant in Mixture.each(members)]
        starts, games = np.cumsum([0, *map(len, by_seat[:-1])]), self.runner.games(self.tournaments)
        batch = Batch(entrants=entrants, tables=tables + starts, seeds=seed.tables(len(tables)), games=games)
        return self.runner.play(batch).payoffs / games


class DuelMatrix(ArchivePayoffs):
    """Two seats and a zero sum. The matrix has seat 0's payoffs, with NaN for those not yet played."""

    def start(self) -> Known:
        return Known(np.full((1, 1), np.nan))

    def after_admitting(self, known: Known, role: int, kept: Array, newcomers: int) -> Known:
        matrix = known.matrix
        for axis in np.flatnonzero(np.equal(self.arena.seats, role)):
            blanks = [(0, newcomers * (side == axis)) for side in range(2)]
            matrix = np.pad(matrix.take(kept, axis), blanks, constant_values=np.nan)
        return Known(matrix)

    def completed(self, known: Known, archives: Sequence[Array], seed: Seed) -> Known:
        matrix, blank = known.matrix.copy(), np.argwhere(np.isnan(known.matrix))
        if len(blank):
            payoffs = self._play(archives, blank, seed)
            self._check_zero_sum(payoffs)
            matrix[tuple(blank.T)] = payoffs[:, 0]
        if len(archives) == 1:
            matrix = self.arena.par + (matrix - matrix.T) / 2  # both cells of a pair measure one thing
        return Known(matrix)

    def payoffs(self, known: Known, archives: Sequence[Array]) -> Sequence[Array]:
        return known.matrix, 2 * self.arena.par - known.matrix

    def _check_zero_sum(self, payoffs: Array) -> None:
        """A game is zero-sum unless it says otherwise, so its word is checked at every table: (tables, seats)."""
        arena, gaps = self.arena, np.abs(payoffs.mean(axis=1) - self.arena.par)
        gaps /= np.maximum(np.abs(payoffs).max(axis=1), 1)
        if gaps.max() > _ROUNDING:
            first, second = payoffs[gaps.argmax()]
            raise InputError(
                f"nash-memory takes {arena.name} to be zero-sum, and it is not: a table paid {first:g} and {second:g}, "
                f"which do not average its par of {arena.par:g}. If every table pays one total, set par to half of it. "
                "If not, set is_zero_sum = False."
            )


class PlanPayoffs(ArchivePayoffs):
    """An exact game with plans plays no table: a mixture is its members' mean plan.

    A budget must mean the same in every game, so the tables that this saves still count, up to the most that any
    solution plays. `tables` is (1, seats): how many of each archive's first members have been counted.
    """

    def start(self) -> Known:
        return Known(np.zeros((1, 1)), np.zeros((1, len(self.arena.seats)), int))

    def tables_among(self, members: int) -> int:
        return min(super().tables_among(members), members * MAX_TABLES)

    def after_admitting(self, known: Known, role: int, kept: Array, newcomers: int) -> Known:
        assert known.tables is not None
        counted = known.tables.copy()
        counted[0, role] = np.count_nonzero(kept < counted[0, role])
        return Known(known.matrix, counted)

    def completed(self, known: Known, archives: Sequence[Array], seed: Seed) -> Known:
        assert known.tables is not None
        sizes = [len(members) for members in archives]
        self.runner.count(min(math.prod(sizes) - math.prod(known.tables[0].tolist()), MAX_TABLES))
        return Known(known.matrix, np.array([sizes]))

    def payoffs(self, known: Known, archives: Sequence[Array]) -> ImplicitPayoffs:
        arena = self.arena
        assert isinstance(arena, HasPlans)
        plans = [np.ascontiguousarray(arena.plans(role, archives[role])) for role in arena.seats]

        def earnings(seat: int, weights: Sequence[Array]) -> Array:
            means = [np.einsum("m,mp->p", *pair) for pair in zip(weights, plans, strict=True)]
            return np.asarray(np.einsum("mp,p->m", plans[seat], arena.plan_earnings(seat, means)))

        return ImplicitPayoffs(earnings, [len(members) for members in plans], arena.payoff_spread)


class PlayedTables(ArchivePayoffs):
    """Any game: every way to fill the seats is played once. The matrix is (tables, seats), as are the tables."""

    @property
    def groups(self) -> list[list[int]]:
        """Seats whose members are listed in one order only. Most seats are alone."""
        seats, groups = self.arena.seats, list[list[int]]()
        for role in range(len(self.arena.roles)):
            held = [seat for seat in range(len(seats)) if seats[seat] == role]
            groups += [held] if len(held) > MOST_ORDERED else [[seat] for seat in held]
        return sorted(groups)

    @property
    def most_members(self) -> int:
        members = 1
        while self.tables_among(members + 1) <= MAX_TABLES:
            members += 1
        return members

    def tables_among(self, members: int) -> int:
        return math.prod(math.comb(members + len(group) - 1, len(group)) for group in self.groups)

    def start(self) -> Known:
        seats = len(self.arena.seats)
        return Known(np.zeros((0, seats)), np.zeros((0, seats), int))

    def after_admitting(self, known: Known, role: int, kept: Array, newcomers: int) -> Known:
        assert known.tables is not None
        is_held = np.equal(self.arena.seats, role)
        stays = np.isin(known.tables[:, is_held], kept).all(axis=1)
        tables = known.tables[stays]
        tables[:, is_held] = np.searchsorted(kept, tables[:, is_held])
        return Known(known.matrix[stays], tables)

    def completed(self, known: Known, archives: Sequence[Array], seed: Seed) -> Known:
        assert known.tables is not None
        tables = self._all_tables(archives)
        rows = {tuple(table): row for row, table in enumerate(known.tables.tolist())}
        earlier = np.array([rows.get(tuple(table), -1) for table in tables.tolist()])
        is_new, payoffs = earlier < 0, np.empty(tables.shape)
        payoffs[~is_new] = known.matrix[earlier[~is_new]]
        if is_new.any():
            payoffs[is_new] = self._play_shuffled(archives, tables[is_new], seed)
        return Known(payoffs, tables)

    def _all_tables(self, archives: Sequence[Array]) -> Array:
        groups = self.groups
        choices = [
            combinations_with_replacement(range(len(archives[self.arena.seats[group[0]]])), len(group))
            for group in groups
        ]
        by_group = np.array([list(chain(*choice)) for choice in product(*choices)])
        return by_group[:, np.argsort(list(chain(*groups)))]

    def _play_shuffled(self, archives: Sequence[Array], tables: Array, seed: Seed) -> Array:
        order, generator = np.tile(np.arange(tables.shape[1]), (len(tables), 1)), (seed / "order").generator()
        for group in self.groups:
            order[:, group] = generator.permuted(order[:, group], axis=1)
        payoffs = self._play(archives, np.take_along_axis(tables, order, axis=1), seed)
        return np.take_along_axis(payoffs, order.argsort(axis=1), axis=1)

    def payoffs(self, known: Known, archives: Sequence[Array]) -> Sequence[Array] | ImplicitPayoffs:
        assert known.tables is not None
        sizes, groups = [len(archives[role]) for role in self.arena.seats], self.groups
        if len(groups) == len(sizes):
            return [np.ascontiguousarray(payoffs).reshape(sizes) for payoffs in known.matrix.T]
        orders = np.ones(len(known.tables))  # in which each table's members could sit
        for group in groups:
            copies = (known.tables[:, group, None] == np.arange(sizes[group[0]])).sum(axis=1)
            orders *= factorial(len(group)) / factorial(copies).prod(axis=1)
        earnings = partial(self._earnings, known.tables, known.matrix * orders[:, None])
        return ImplicitPayoffs(earnings, sizes, float(np.ptp(known.matrix)), tells_seats_apart=False)

    def _earnings(self, tables: Array, totals: Array, seat: int, weights: Sequence[Array]) -> Array:
        """`totals` is (tables, seats): each payoff, summed over the orders that the table stands for."""
        group = next(group for group in self.groups if seat in group)
        chances = np.array([weights[other][members] for other, members in enumerate(tables.T)])
        earned = np.zeros(len(weights[seat]))
        for place in group:
            others = chances[:place].prod(axis=0) * chances[place + 1 :].prod(axis=0)
            earned += np.bincount(tables[:, place], totals[:, place] * others, len(earned))
        return earned / len(group)


def has_exact_plans(arena: Arena) -> bool:
    return isinstance(arena, HasPlans) and arena.is_exact and list(arena.seats) == list(range(len(arena.roles)))


def archive_payoffs(runner: GameRunner, tournaments: int) -> ArchivePayoffs:
    arena = runner.arena
    if is_zero_sum_duel(arena):
        return DuelMatrix(runner, tournaments)
    if len(arena.seats) > 2 and has_exact_plans(arena):
        return PlanPayoffs(runner, tournaments)
    return PlayedTables(runner, tournaments)
