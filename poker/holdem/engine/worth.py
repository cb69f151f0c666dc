"""What the endings of a hand are worth in prizes. Kernels ask `value_endings`, of a model of their choice.

An ending is the stacks after a hand. Several are valued at once, one in each vector lane: `endings[turn * ENDINGS + n]`
is a player's stack in ending `n`, and `values` are laid out in the same way.
"""

import math
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from poker.arrays import Floats, Ints
from poker.holdem.engine.settlement import prize_for_bust
from poker.holdem.engine.structure import MAX_SEATS, Structure
from poker.holdem.engine.table import Table
from poker.jit import implements, inline, lowest_bit, scratch
from poker.vectors import Vector, filled, larger, load, store

ENDINGS = 16  # the most at once
CELLS = MAX_SEATS * ENDINGS
SMALL_TABLE = 4  # up to which `QuickIcm` is exact
_SET_CELLS = (1 << MAX_SEATS) * ENDINGS


def value_endings(model: Any, table: Table, turn: int, endings: Floats, count: int, values: Floats) -> None:
    """Fill in one player's share of the prizes in the first `count` endings. A model may change `endings`.

    `table` has the stacks before the hand. The model's type picks the body at compile time.
    """
    raise TypeError("only kernels can call value_endings")


class ExactIcm(NamedTuple):
    """The independent chip model: places are drawn from the first down, in proportion to chips (Malmuth and Harville)."""

    prizes: Floats  # shares of the pool by place, padded with zeros
    paid: int
    chips: int  # in all
    sets: Ints  # by the number of players: every set of them as bits, the smallest sets first
    set_counts: Ints  # by the number of players: how many of those sets can finish above a paid place

    @classmethod
    def of(cls, structure: Structure) -> "ExactIcm":
        paid, prizes = structure.paid_places, np.pad(structure.prize_shares, (0, MAX_SEATS))
        counts = [
            sum(math.comb(players, size) for size in range(min(paid, players))) for players in range(MAX_SEATS + 1)
        ]
        return cls(prizes, paid, structure.all_chips, _sets_by_size(), np.array(counts))


@cache
def _sets_by_size() -> Ints:
    ranked = [sorted(range(1 << players), key=int.bit_count) for players in range(MAX_SEATS + 1)]
    return np.array([sets + [0] * ((1 << MAX_SEATS) - len(sets)) for sets in ranked], np.int16)


@implements(value_endings, ExactIcm)
def _value_by_icm(icm: ExactIcm, table: Table, turn: int, endings: Floats, count: int, values: Floats) -> None:
    first = turn * ENDINGS
    if icm.paid == 1:
        for cell in range(first, first + count):
            values[cell] = endings[cell] / icm.chips
        return
    for ending in range(0, count, 4):
        value_survivors(icm, table.players, filled(0.0, 4), endings[ending:], values[ending:])
    for ending in range(count):
        if not endings[first + ending]:
            survivors = busted = 0
            for other in range(table.players):
                survivors += endings[other * ENDINGS + ending] > 0
                busted |= int(endings[other * ENDINGS + ending] == 0) << other
            values[first + ending] = prize_for_bust(table, table.stacks, busted, turn, icm.prizes[survivors:])


@inline
def value_survivors(icm: ExactIcm, players: int, zeros: Vector, endings: Floats, values: Floats) -> None:
    """Fill in the ICM share of every player who has chips, in as many endings as `zeros` has lanes."""
    sets = icm.sets[players, : icm.set_counts[players]]
    reach = scratch(_SET_CELLS, np.float64)  # the chance that a set of players takes the places above the rest
    for turn in range(players):
        store(values, turn * ENDINGS, zeros)
    for placed in sets:
        store(reach, placed * ENDINGS, zeros + int(placed == 0))
    for placed in sets:
        left, place = zeros, 0
        for turn in range(players):
            left += load(endings, turn * ENDINGS, zeros) * (~placed >> turn & 1)
            place += placed >> turn & 1
        per_chip, waiting = load(reach, placed * ENDINGS, zeros) / larger(left, 1e-300), ~placed & (1 << players) - 1
        while waiting:
            turn = lowest_bit(waiting)
            waiting &= waiting - 1
            takes, following = per_chip * load(endings, turn * ENDINGS, zeros), (placed | 1 << turn) * ENDINGS
            store(values, turn * ENDINGS, load(values, turn * ENDINGS, zeros) + takes * icm.prizes[place])
            if place + 1 < min(icm.paid, players):
                store(reach, following, load(reach, following, zeros) + takes)


class QuickIcm(NamedTuple):
    """A rough independent chip model that takes few steps. At a large table, the other stacks count as equal."""

    prizes: Floats  # as in `ExactIcm`
    paid: int

    @classmethod
    def of(cls, structure: Structure) -> "QuickIcm":
        return cls(np.pad(structure.prize_shares, (0, MAX_SEATS)), structure.paid_places)


@implements(value_endings, QuickIcm)
def _value_quickly(icm: QuickIcm, table: Table, turn: int, endings: Floats, count: int, values: Floats) -> None:
    for ending in range(count):
        others, rivals, chips, alive = scratch(MAX_SEATS, np.float64), 0, 0.0, 0
        others[1] = others[2] = 0.0
        for other in range(table.players):
            if other != turn:
                others[rivals] = endings[other * ENDINGS + ending]
                chips, alive, rivals = chips + others[rivals], alive + (others[rivals] > 0), rivals + 1
        stack = endings[turn * ENDINGS + ending] + 1e-3  # with a trace of chips, so that nothing divides by zero
        if icm.paid == 1:
            value = stack / (stack + chips)
        elif table.players > SMALL_TABLE:
            value = _among_equals(icm, stack, chips, alive)
        else:
            value = _among_four(icm.prizes, stack, others[0] + 1e-6, others[1] + 1e-6, others[2] + 1e-6)
        values[turn * ENDINGS + ending] = value


@inline
def _among_equals(icm: QuickIcm, stack: float, their_chips: float, rivals: int) -> float:
    value, unplaced = 0.0, 1.0
    for place in range(min(icm.paid, rivals + 1)):
        chance = stack / (stack + their_chips * (rivals - place) / max(rivals, 1))
        value, unplaced = value + unplaced * chance * icm.prizes[place], unplaced * (1 - chance)
    return value


@inline
def _among_four(prizes: Floats, stack: float, a: float, b: float, c: float) -> float:
    after_a, after_b, after_c = 1 / (stack + b + c), 1 / (stack + a + c), 1 / (stack + a + b)
    first = stack / (stack + a + b + c)
    second = first * (a * after_a + b * after_b + c * after_c)
    third = first * (
        a * b * (after_a + after_b) / (stack + c)
        + a * c * (after_a + after_c) / (stack + b)
        + b * c * (after_b + after_c) / (stack + a)
    )
    return float(first * prizes[0] + second * prizes[1] + third * prizes[2] + (1 - first - second - third) * prizes[3])
