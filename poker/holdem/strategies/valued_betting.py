"""The fast path for a table of valued charts with narrow views."""

from typing import NamedTuple

import numpy as np

from poker.arrays import Ints
from poker.chance import Word
from poker.holdem.engine.betting import act, open_betting
from poker.holdem.engine.structure import MAX_SEATS
from poker.holdem.engine.table import Action, Betting, Table, all_must_choose, hand_at
from poker.holdem.strategies.lineup import Lineup, play_from
from poker.holdem.strategies.valued_features import AT_KNOTS, BY_DEPTH, NARROW, Rivals, WeightPlace, fill_features
from poker.holdem.strategies.valued_lookup import ValuedField, pushes_hand, weighted_features
from poker.jit import inline, scratch

_FEATURES = NARROW - AT_KNOTS + BY_DEPTH
_EVERY_TURNS_FEATURES = MAX_SEATS * _FEATURES


class _Stacks(NamedTuple):
    largest_behind: Ints  # by turn
    chips: float


@inline
def play_narrow_views(lineup: Lineup, table: Table) -> Action:
    """Until two are all-in, one pass over the stacks gives every player's rivals."""
    behind, largest, shortest, chips = scratch(MAX_SEATS, np.int64), 0, table.stacks[0], 0
    for turn in range(table.players - 1, -1, -1):
        stack = table.stacks[Word(turn)]
        behind[Word(turn)], largest, shortest, chips = largest, max(largest, stack), min(shortest, stack), chips + stack
    betting, turn, big_blind, stacks = open_betting(table), 0, table.players - 1, _Stacks(behind, float(chips))
    if all_must_choose(table, shortest):
        opener = _next_pusher(lineup, table, stacks, Betting(0, 0, 0, 0), 0, big_blind)
        if opener == big_blind:
            return Action(0, 1 << big_blind)
        betting = Betting(1 << opener, 1 << opener, 1, table.stacks[Word(opener)])
        turn = _next_pusher(lineup, table, stacks, betting, opener + 1, table.players)
        if turn == table.players:
            return Action(betting.pushed, betting.staying)
        betting, turn = act(table, betting, turn, True), turn + 1
    return play_from(lineup, table, betting, turn)


@inline
def _next_pusher(lineup: Lineup, table: Table, stacks: _Stacks, betting: Betting, first: int, stop: int) -> int:
    """The first turn from `first` on whose player goes all-in, or `stop`. Only the turn before `first` may be all-in.

    Everyone's features are worked out before anyone is asked, so that no chart waits for its own divisions.
    """
    charts: ValuedField = lineup.field.valued  # type: ignore[assignment]
    big_blind, features = table.players - 1, scratch(_EVERY_TURNS_FEATURES, np.float64)
    spots, knots = scratch(MAX_SEATS, np.int64), scratch(MAX_SEATS, np.int64)
    main_rival, next_rival = (first - 1, big_blind) if betting.all_ins else (big_blind, big_blind - 1)
    for turn in range(first, stop):
        largest = max(stacks.largest_behind[Word(turn)], betting.highest)
        rivals = Rivals(main_rival, next_rival if turn < next_rival else -1, -1, largest, stacks.chips)
        terms = charts.terms[Word(lineup.slots[table.seats[Word(turn)]]), Word(table.blinds.level)]
        own = features[Word(turn * _FEATURES) :]
        spots[Word(turn)], knots[Word(turn)], _ = fill_features(terms, None, NARROW, table, betting, turn, rivals, own)
    for turn in range(first, stop):
        member, place = lineup.slots[table.seats[Word(turn)]], WeightPlace(spots[Word(turn)], knots[Word(turn)], 1.0)
        curves = weighted_features(charts, member, NARROW, place, features[Word(turn * _FEATURES) :])
        if pushes_hand(curves, hand_at(table, turn)):
            return turn
    return stop
