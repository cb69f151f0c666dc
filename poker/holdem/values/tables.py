"""Many tables between two hands. Players keep their seats, so a seat's values can be followed through a tournament."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from poker.arrays import Ints
from poker.chance import Word
from poker.holdem.engine.structure import Structure
from poker.jit import inline


class Tables(NamedTuple):
    stacks: Ints  # (tables, seats), clockwise, with 0 for a player who is out
    first: Ints  # (tables,): the first player with chips, from this seat on, acts first
    played: Ints  # (tables,): hands so far

    @classmethod
    def empty(cls, tables: int, seats: int) -> "Tables":
        return cls(np.empty((tables, seats), np.int64), np.empty(tables, np.int64), np.empty(tables, np.int64))

    @classmethod
    def joined(cls, parts: Sequence["Tables"]) -> "Tables":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def take(self, rows: Ints | slice) -> "Tables":
        return Tables(self.stacks[rows], self.first[rows], self.played[rows])


class Clock(NamedTuple):
    blinds: Ints  # (levels, 5): the fields of `Blinds` after its level
    ends: Ints  # (levels,): the hands played when each level is over. After the last, the places are drawn

    @classmethod
    def of(cls, structure: Structure) -> "Clock":
        blinds = np.array([blinds[1:] for blinds in structure.all_blinds], np.int64)
        return cls(blinds, structure.schedule().levels[:, -1].cumsum())


@inline
def level_after(clock: Clock, played: int) -> int:
    level = 0
    while level < len(clock.ends) - 1 and played >= clock.ends[level]:
        level += 1
    return level


@inline
def in_order_of_action(by_seat: Ints, first: int, seats: Ints, stacks: Ints) -> int:
    """Fill in the `seats` and `stacks` of those with chips, by turn, and return how many they are."""
    players = 0
    for step in range(len(by_seat)):
        seat = first + step if first + step < len(by_seat) else first + step - len(by_seat)
        if by_seat[Word(seat)]:
            seats[Word(players)], stacks[Word(players)] = seat, by_seat[Word(seat)]
            players += 1
    return players


@inline
def next_first(by_seat: Ints, first: int) -> int:
    """The seat from which the next hand's action starts. As in the engine, the first survivor posts the big blind."""
    while not by_seat[Word(first)]:
        first = (first + 1) % len(by_seat)
    return (first + 1) % len(by_seat)
