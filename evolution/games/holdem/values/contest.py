"""Whose play is valued, and the tables from which they play."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from evolution.core.arrays import Array
from poker.holdem.engine.structure import Structure
from poker.holdem.strategies.forms import Compilable, Form
from poker.holdem.values.features import NO_HERO
from poker.holdem.values.outcomes import Seating
from poker.holdem.values.tables import Clock, Tables

_DEALS, _DEALS_WITH_PYTHON = 1024, 16
_HEADS_UP_WEIGHT = 0.2  # of a start with two players, against any other number: every tournament ends with two anyway
_EVENNESS = 0.6, 5.0  # of scattered stacks. At 1, every way to spread the chips is as likely
_MOST_TINY, _LARGEST_TINY = 0.5, 3.0  # a table's chance for each stack to be tiny, and that stack's big blinds


@dataclass(frozen=True, eq=False)
class Contest:
    structure: Structure
    players: Sequence[Compilable]  # the run's own, and then any field that it was trained against
    lineups: Array  # (lineups, seats): indices into the players, with the run's own first
    chances: Array  # (lineups,)
    calls_python: bool = False  # at some player's every decision

    @classmethod
    def among_copies(cls, structure: Structure, player: Compilable) -> "Contest":
        return cls(structure, [player], np.zeros((1, structure.seats), int), np.ones(1))

    @property
    def hero(self) -> int:
        """The seat of the run's own player, where the others differ from it."""
        return 0 if self.lineups.any() else NO_HERO

    @property
    def deals(self) -> int:
        """How many times each hand is dealt, to estimate its expected result."""
        return _DEALS_WITH_PYTHON if self.calls_python else _DEALS

    @property
    def is_settled(self) -> bool:
        """Whether every place pays the same."""
        return bool(np.ptp(self.structure.prize_shares) == 0)

    @cached_property
    def forms(self) -> list[Form]:
        return [player.compiled(self.structure) for player in self.players]

    def has(self, kind: type[Form]) -> bool:
        return any(isinstance(form, kind) for form in self.forms)


class Starts(NamedTuple):
    tables: Tables
    seating: Seating

    def take(self, rows: Array) -> "Starts":
        return Starts(self.tables.take(rows), self.seating.take(rows))


def first_hands(contest: Contest, count: int, generator: np.random.Generator) -> Starts:
    """Draw tournaments' first hands. The stacks keep their order round the table; who has which and who posts vary."""
    structure, seats = contest.structure, contest.structure.seats
    heros_stacks = np.full(count, structure.seat - 1) if structure.seat else generator.integers(seats, size=count)
    stacks = np.array(structure.first_stacks)[(heros_stacks[:, None] + np.arange(seats)) % seats]
    tables = Tables(stacks, generator.integers(seats, size=count), np.zeros(count, np.int64))
    return Starts(tables, drawn_seating(contest, count, generator))


def scattered_hands(contest: Contest, count: int, generator: np.random.Generator) -> Starts:
    """Draw hands at any time and with any number of players, whose stacks are less even than play leaves them."""
    structure, clock, seats = contest.structure, Clock.of(contest.structure), contest.structure.seats
    weights = np.array([_HEADS_UP_WEIGHT, *[1.0] * (seats - 2)])
    players = generator.choice(np.arange(2, seats + 1), count, p=weights / weights.sum())
    is_in = np.ones((count, seats), bool)  # the first seat always is
    is_in[:, 1:] = generator.permuted(np.arange(1, seats) < players[:, None], axis=1)
    levels, begins = generator.integers(len(clock.ends), size=count), np.append(0, clock.ends[:-1])
    played = generator.integers(begins[levels], np.append(clock.ends[:-1], begins[-1] + 1)[levels])
    stacks = _scattered_stacks(structure, is_in, clock.blinds[levels, 1], generator)
    return Starts(
        Tables(stacks, generator.integers(seats, size=count), played), drawn_seating(contest, count, generator)
    )


def _scattered_stacks(structure: Structure, is_in: Array, big_blinds: Array, generator: np.random.Generator) -> Array:
    """Half of the tables keep to the smallest chip that the structure needs, as play does, and so have equal stacks."""
    count, chips = len(is_in), structure.all_chips
    least, most = np.log(_EVENNESS)
    evenness = np.exp(generator.uniform(least, most, (count, 1)))
    shares = generator.gamma(evenness, size=is_in.shape) * is_in + 1e-12 * is_in
    stacks = chips * shares / shares.sum(axis=1, keepdims=True)
    tiny = generator.uniform(0, _LARGEST_TINY, is_in.shape) * big_blinds[:, None]
    is_tiny = generator.random(is_in.shape) < generator.uniform(0, _MOST_TINY, (count, 1))
    stacks = np.where(is_tiny, np.minimum(tiny, stacks), stacks)
    smallest_chip = math.gcd(*structure.first_stacks, *np.ravel(structure.levels))
    units = np.where(generator.random((count, 1)) < 0.5, smallest_chip, 1)
    spare = chips // units - is_in.sum(axis=1, keepdims=True)  # after everyone has one
    whole = is_in + (spare * (stacks / stacks.sum(axis=1, keepdims=True))).astype(np.int64)
    whole[np.arange(count), whole.argmax(axis=1)] += chips // units[:, 0] - whole.sum(axis=1)
    return np.asarray(whole * units)


def drawn_seating(contest: Contest, count: int, generator: np.random.Generator) -> Seating:
    """The run's own player is in the first seat, and the others are in any order."""
    players = contest.lineups[generator.choice(len(contest.lineups), count, p=contest.chances)].astype(np.int64)
    players[:, 1:] = generator.permuted(players[:, 1:], axis=1)
    return Seating(players, generator.bit_generator.random_raw(count))
