"""Credit for a valued chart: each hand is replayed with the other choice, and the chart values both endings.

Each spot sums the normal equations of a least-squares fit of that gain to its features.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from poker.arrays import Floats, Ints
from poker.holdem.engine.betting import act, betting_after, is_asked, open_betting
from poker.holdem.engine.settlement import settle
from poker.holdem.engine.structure import Structure
from poker.holdem.engine.table import Action, Table, hand_at
from poker.holdem.engine.tournament import finish_hand
from poker.holdem.engine.worth import CELLS, ENDINGS, ExactIcm, value_endings
from poker.holdem.strategies.lineup import Lineup
from poker.holdem.strategies.replay import REPLAYED, both_lines, settle_lines
from poker.holdem.strategies.spot import Spot
from poker.holdem.strategies.valuation import Valuation, winners_chances
from poker.holdem.strategies.valued_chart import WEIGHT_SCALE, View, valuations_of
from poker.holdem.strategies.valued_features import (
    AT_KNOTS,
    BY_DEPTH,
    KNOTS,
    MOST_FEATURES,
    NARROW,
    UPPER_KNOT,
    WeightPlace,
    fill_features,
    rivals_of,
)
from poker.holdem.strategies.valued_lookup import (
    CURVE_COUNT,
    HAND_CURVES,
    ValuedField,
    gain_with,
    row_of,
    weighted_features,
)
from poker.jit import implements, inline, kernel, scratch
from poker.vectors import filled, load, store

_CLOSE, _LEAST_PULL = 0.06, 0.1  # the gain, as a share of what is at stake, within which a choice is close
_ONLY_KNOTS = 1.0 * (np.arange(8) < BY_DEPTH)


class ValuedCredit(NamedTuple):
    sums: Floats  # (spots, rows, rows + curves): features by features, then features by gains along each curve
    visits: Floats  # (spots, knots)
    seats: int  # the seats credited, from 0

    @classmethod
    def blank(cls, view: View, seats: int) -> "ValuedCredit":
        spots = len(view.spots)
        return cls(np.zeros((spots, view.rows, view.rows + CURVE_COUNT)), np.zeros((spots, KNOTS)), seats)


@implements(finish_hand, ValuedCredit)
def _finish_and_credit(credit: ValuedCredit, lineup: Lineup, table: Table, action: Action) -> int:
    betting, features = open_betting(table), scratch(MOST_FEATURES, np.float64)
    for turn in range(table.players):
        pushed, seat = action.pushed >> turn & 1 == 1, table.seats[turn]
        if seat < credit.seats and is_asked(table, betting, turn):
            charts: ValuedField = lineup.field.valued  # type: ignore[assignment]
            rivals = rivals_of(table, betting, turn)
            member, rows = lineup.slots[seat], credit.sums.shape[1]
            terms, lines = charts.terms[member, table.blinds.level], both_lines(lineup, table, betting, turn, action)
            gain = _gain_of_pushing(terms, charts.icm, rivals.chips, rows, table, lines, turn)
            position = fill_features(terms, charts.icm, rows, table, betting, turn, rivals, features)
            hand = hand_at(table, turn)
            target = min(max(gain / position.scale, -3.0), 3.0)
            if credit.seats > 1:  # only among copies: against a field, it would cost three points of win rate
                curves = weighted_features(charts, member, rows, position, features)
                target = _towards(target, gain_with(curves, hand) / WEIGHT_SCALE)
            _add_evidence(credit, position, features, target, hand, position.scale * table.players / 2)
        betting = act(table, betting, turn, pushed)
    return settle(table, action)


@inline
def _towards(found: float, expected: float) -> float:
    """The target of the fit. Only a gain's sign is played, so a hand far from the edge of its range pulls less."""
    pull = _LEAST_PULL + (1 - _LEAST_PULL) / (1 + (expected / _CLOSE) ** 2)
    return expected + pull * (found - expected)


@inline
def _gain_of_pushing(
    terms: Floats, icm: ExactIcm | None, chips: float, rows: int, table: Table, lines: tuple[Action, Action], turn: int
) -> float:
    endings, values, chances = scratch(CELLS, np.float64), scratch(CELLS, np.float64), scratch(REPLAYED, np.float64)
    is_wide = icm is not None and rows != NARROW
    for other in range(table.players if is_wide else 0):  # a valuation reads every lane
        store(endings, other * ENDINGS, filled(1.0, ENDINGS))
    settle_lines(table, lines, turn, True, is_wide, endings, chances)
    first = turn * ENDINGS
    if icm is None or not is_wide:
        stacks = load(endings, first, REPLAYED)
        store(values, first, winners_chances(terms, table.players, stacks, table.blinds.big, chips))
    else:
        value_endings(Valuation(terms, icm, chips), table, turn, endings, REPLAYED, values)
    gain = 0.0
    for ending in range(REPLAYED):
        gain += chances[ending] * values[first + ending] * (1 if ending >> 1 else -1)
    return gain


@inline
def _add_evidence(
    credit: ValuedCredit, position: WeightPlace, features: Floats, gain: float, hand: int, stake: float
) -> None:
    """Add one decision to the normal equations, weighted by `stake`. `fitted` mirrors the products that are left out."""
    sums, rows = credit.sums, credit.sums.shape[1]
    credit.visits[position.spot, position.knot + int(features[UPPER_KNOT] > 0.5)] += 1
    gains = load(HAND_CURVES, hand * CURVE_COUNT, CURVE_COUNT) * gain
    at_knots = load(features, 0, 8) * load(_ONLY_KNOTS, 0, 8)
    for feature in range(BY_DEPTH + rows - AT_KNOTS):
        first = (position.spot * rows + row_of(position.knot, feature)) * sums.shape[2]
        weight = features[feature] * stake
        if feature < BY_DEPTH:
            store(sums, first + 3 * position.knot, load(sums, first + 3 * position.knot, 8) + at_knots * weight)
        for row in range(AT_KNOTS, rows, 4):
            store(sums, first + row, load(sums, first + row, 4) + load(features, row - AT_KNOTS + BY_DEPTH, 4) * weight)
        store(sums, first + rows, load(sums, first + rows, CURVE_COUNT) + gains * weight)


def features_at(
    view: View, valuation_genes: Floats, structure: Structure, spots: Sequence[Spot]
) -> tuple[Ints, Ints, Floats]:
    """For each spot: its number, its nearest knot and its features, which are (spots, rows) in all."""
    valuations, icm = valuations_of(valuation_genes[None], structure)[0], ExactIcm.of(structure)
    numbers, knots, features = np.zeros(len(spots), int), np.zeros(len(spots), int), np.zeros((len(spots), view.rows))
    for place, spot in enumerate(spots):
        table, after = spot.table(structure), np.array(spot.after, np.uint8)
        numbers[place], knots[place] = _features_at(valuations[spot.level - 1], icm, table, after, features[place])
    return numbers, knots, features


@kernel
def _features_at(terms: Floats, icm: ExactIcm, table: Table, actions: Ints, by_row: Floats) -> tuple[int, int]:
    betting, turn, features = betting_after(table, actions), len(actions), scratch(MOST_FEATURES, np.float64)
    position = fill_features(terms, icm, len(by_row), table, betting, turn, rivals_of(table, betting, turn), features)
    for feature in range(BY_DEPTH + len(by_row) - AT_KNOTS):
        by_row[row_of(position.knot, feature)] = features[feature]
    return position.spot, position.knot + int(features[UPPER_KNOT] > 0.5)
