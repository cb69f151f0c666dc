"""One hand as the kernels see it. Players go by turn: 0 acts first, and the big blind last.

A `holding` is two cards, and `hand_at` is its class among the 169.
"""

from typing import NamedTuple

import numpy as np

from poker.arrays import Ints
from poker.chance import Word
from poker.holdem.cards.deck import BOARD, HAND_OF_CARDS
from poker.holdem.engine.dealing import LANES
from poker.holdem.engine.structure import MAX_SEATS, Blinds
from poker.jit import inline, signed
from poker.kernel_parts import passed_whole

PADDED_HAND_OF_CARDS = np.pad(HAND_OF_CARDS, ((0, 0), (0, 12)))  # rows of 64 are found with a shift


@passed_whole
class Table(NamedTuple):
    players: int
    blinds: Blinds
    stacks: Ints  # by turn, before posting; settling changes them
    seats: Ints  # by turn: the player's column in the batch's tables and results
    staked: Ints  # by turn; filled in at a showdown with side pots
    cards: Ints  # a deal, from this hand's lane on
    coins: Word  # this hand's stream for mixed decisions


class Betting(NamedTuple):
    """The hand so far, when a turn comes."""

    pushed: int  # a bit a turn
    staying: int
    all_ins: int
    highest: int  # the most that anyone has put in, ante included


class Action(NamedTuple):
    """How a hand was played, with one bit a turn."""

    pushed: int  # chose to go all-in
    staying: int  # pushed, or was not asked


@inline
def holding(table: Table, turn: int) -> tuple[int, int]:
    return table.cards[Word(LANES * (BOARD + 2 * turn))], table.cards[Word(LANES * (BOARD + 1 + 2 * turn))]


@inline
def hand_at(table: Table, turn: int) -> int:
    return signed(PADDED_HAND_OF_CARDS[holding(table, turn)])


@inline
def antes(table: Table) -> int:
    return table.blinds.ante * table.players + table.blinds.big_ante


@inline
def orbit_cost(table: Table) -> int:
    """What one round of the table costs a player: the blinds and all antes."""
    return table.blinds.small + table.blinds.big + antes(table)


@inline
def big_ante_from(blinds: Blinds, stack: int) -> int:
    """`Blinds.big_ante_from`, for the kernels."""
    return int(min(stack if blinds.ante_first else max(stack - blinds.big, 0), blinds.big_ante))


@inline
def dead_ante(table: Table) -> int:
    """How much of a big-blind ante is really paid. Any player can win all of it, and it counts towards no bet."""
    return big_ante_from(table.blinds, table.stacks[Word(table.players - 1)])


@inline
def placing_chips(table: Table, chips: Ints, turn: int) -> int:
    """The chips that rank players who bust together: a player's `chips`, less a big-blind ante unless it is posted first."""
    is_after_ante = turn == table.players - 1 and not table.blinds.ante_first
    return int(chips[Word(turn)] - (big_ante_from(table.blinds, chips[Word(turn)]) if is_after_ante else 0))


@inline
def live_stack(table: Table, turn: int) -> int:
    """The chips that this player can bet."""
    return int(table.stacks[Word(turn)] - (dead_ante(table) if turn == table.players - 1 else 0))


@inline
def posted(table: Table, turn: int) -> int:
    """The ante and blind that this player really bets."""
    blinds, to_act = table.blinds, table.players - 1 - turn
    blind = blinds.big if to_act == 0 else blinds.small if to_act == 1 else 0
    return int(min(live_stack(table, turn), blinds.ante + blind))


@inline
def after_folding(table: Table, turn: int) -> int:
    return live_stack(table, turn) - posted(table, turn)


@inline
def stake(table: Table, action: Action, turn: int) -> int:
    return live_stack(table, turn) if action.pushed >> turn & 1 else posted(table, turn)


@inline
def is_contested(action: Action) -> bool:
    return action.staying & (action.staying - 1) != 0


@inline
def shortest_stack(table: Table) -> int:
    shortest = table.stacks[0]
    for turn in range(MAX_SEATS):  # a fixed bound, so that the loop unrolls
        if turn >= table.players:
            break
        shortest = min(shortest, table.stacks[turn])
    return signed(shortest)


@inline
def covers_blinds(table: Table, stack: int) -> bool:
    """Whether a stack has chips behind, whatever it must post."""
    return stack > table.blinds.ante + table.blinds.big + table.blinds.big_ante


@inline
def all_must_choose(table: Table, shortest: int) -> bool:
    """Whether every player has a choice, as the fast paths assume. A blind all-in or equal blinds take a choice away."""
    return covers_blinds(table, shortest) and table.blinds.small < table.blinds.big
