"""One hand as the kernels see it. Players go by turn: 0 acts first, and the big blind last."""

from typing import NamedTuple

from poker.arrays import Ints
from poker.chance import Word
from poker.holdem.engine.dealing import BOARD, LANES
from poker.jit import inline


class Blinds(NamedTuple):
    level: int  # from 0
    small: int
    big: int
    ante: int


class Table(NamedTuple):
    players: int
    blinds: Blinds
    stacks: Ints  # by turn, before posting; settling changes them
    seats: Ints  # by turn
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
def posted(table: Table, turn: int) -> int:
    """The ante and blind that this player really puts in."""
    blinds, to_act = table.blinds, table.players - 1 - turn
    blind = blinds.big if to_act == 0 else blinds.small if to_act == 1 else 0
    return int(min(table.stacks[Word(turn)], blinds.ante + blind))


@inline
def is_contested(action: Action) -> bool:
    return action.staying & (action.staying - 1) != 0
