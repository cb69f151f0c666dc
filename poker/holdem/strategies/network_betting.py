"""The fast path for a table of networks, where no stack is short and everyone is asked."""

from typing import NamedTuple

import numpy as np

from poker.chance import Word
from poker.holdem.engine.structure import MAX_SEATS
from poker.holdem.engine.table import Action, Betting, Table, hand_at, orbit_cost
from poker.holdem.strategies.lineup import Lineup
from poker.holdem.strategies.network_inputs import SHORT_ORBITS, OtherStacks, network_inputs
from poker.holdem.strategies.network_lookup import MOST_VALUES, is_in_range, network_range
from poker.jit import inline, scratch
from poker.vectors import store

_EVERY_TURNS_VALUES = MAX_SEATS * MOST_VALUES


class StackSurvey(NamedTuple):
    chips: int
    shortest: int
    next_shortest: int


@inline
def survey_stacks(table: Table) -> StackSurvey:
    chips, shortest, next_shortest = 0, 1 << 62, 1 << 62
    for turn in range(table.players):
        stack = table.stacks[turn]
        chips, shortest, next_shortest = chips + stack, min(shortest, stack), min(next_shortest, max(shortest, stack))
    return StackSurvey(chips, shortest, next_shortest)


@inline
def play_networks(lineup: Lineup, table: Table, survey: StackSurvey) -> Action:
    big_blind = table.players - 1
    turn = _next_pusher(lineup, table, survey, Betting(0, 0, 0, 0), 0, big_blind)
    if turn == big_blind:
        return Action(0, 1 << big_blind)
    pushed = all_ins = 0
    while turn < table.players:
        pushed, all_ins = pushed | 1 << turn, all_ins + 1
        turn = _next_pusher(lineup, table, survey, Betting(pushed, pushed, all_ins, 0), turn + 1, table.players)
    return Action(pushed, pushed)


@inline
def _next_pusher(lineup: Lineup, table: Table, survey: StackSurvey, betting: Betting, first: int, stop: int) -> int:
    """The first turn from `first` on whose player goes all-in, or `stop` if there is none before `stop`.

    Everyone's inputs are worked out before anyone is asked, so that no network waits for its own.
    """
    values = scratch(_EVERY_TURNS_VALUES, np.float32)
    largest_behind, short_behind, short = 0, 0, SHORT_ORBITS * orbit_cost(table)
    for turn in range(table.players - 1, first - 1, -1):
        stack, larger_behind = table.stacks[Word(turn)], 0
        for step in range(1, MAX_SEATS):  # a fixed bound, so that the loop unrolls
            if turn + step >= table.players:
                break
            larger_behind += table.stacks[Word(turn + step)] > stack
        shortest = survey.next_shortest if stack == survey.shortest else survey.shortest
        others = OtherStacks(survey.chips, shortest, largest_behind, short_behind, larger_behind)
        store(values, turn * MOST_VALUES, network_inputs(table, betting, turn, others))
        largest_behind, short_behind = max(largest_behind, stack), short_behind + (stack <= short)
    for turn in range(first, stop):
        member = lineup.slots[table.seats[Word(turn)]]
        played = network_range(lineup.field.networks, member, betting, values[Word(turn * MOST_VALUES) :])  # type: ignore[arg-type]
        if is_in_range(played, hand_at(table, turn)):
            return turn
    return stop
