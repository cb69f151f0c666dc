"""Counting what players choose, before and after a bet. A flag turns it on, so that it needs no kernel of its own."""

from typing import NamedTuple

from poker.arrays import Ints
from poker.chance import Word
from poker.holdem.engine.table import Action, Table
from poker.jit import inline, lowest_bit

_PLAYERS, _TURNS = range(2)


class ChoiceCounter(NamedTuple):
    seats: int  # the first so many are counted
    counts: Ints  # (seats, 2, 2): by whether someone has gone all-in earlier in the hand, and whether this player does
    order: Ints  # how many played the last hand, and the counted seats' turns in the next, a bit each


@inline
def forget_order(counter: ChoiceCounter) -> None:
    counter.order[_PLAYERS] = 0


@inline
def count_choices(counter: ChoiceCounter, table: Table, action: Action) -> None:
    """Count one hand's choices. Call this for every hand: it follows the turns as the blinds move, until a bust."""
    turns = counter.order[_TURNS]
    if counter.order[_PLAYERS] != table.players:
        counter.order[_PLAYERS], turns = table.players, 0
        for turn in range(table.players):
            turns |= int(table.seats[turn] < counter.seats) << turn
    counter.order[_TURNS] = turns >> 1 | (turns & 1) << table.players - 1
    asked = action.pushed | ~action.staying
    while turns:
        turn = lowest_bit(turns)
        faces_bet, pushes = int(action.pushed & (1 << turn) - 1 != 0), action.pushed >> turn & 1
        counter.counts[table.seats[Word(turn)], Word(faces_bet), Word(pushes)] += asked >> turn & 1
        turns &= turns - 1
