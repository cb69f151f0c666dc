"""Asking a valued chart."""

from typing import NamedTuple

import numpy as np

from poker.arrays import Floats, Ints
from poker.chance import Word
from poker.holdem.cards.deck import HANDS
from poker.holdem.cards.orders import CURVES, NEVER_BEHIND
from poker.holdem.engine.table import Betting, Table
from poker.holdem.engine.worth import ExactIcm
from poker.holdem.strategies.valued_features import (
    AT_KNOTS,
    BY_DEPTH,
    MOST_FEATURES,
    WeightPlace,
    fill_features,
    rivals_of,
)
from poker.jit import inline, scratch, signed
from poker.kernel_parts import passed_whole
from poker.vectors import Vector, filled, load, sum_of_lanes

CURVE_COUNT = 8
HAND_CURVES = np.ascontiguousarray(CURVES.reshape(HANDS, CURVE_COUNT))
_LESSER_COUNTS = NEVER_BEHIND.sum(axis=1) - 1
# Each hand's row lists the hands that it is never behind, and then itself.
_LESSER = np.argsort(np.eye(HANDS) - 2 * NEVER_BEHIND, axis=1, kind="stable").astype(np.uint8)


@passed_whole
class ValuedField(NamedTuple):
    """Every valued chart of a field."""

    icm: ExactIcm | None  # none if every view is narrow, which leaves the code of wider ones out of the kernel
    terms: Floats  # (members, levels, terms): their valuations
    rows: Ints  # (members,): the width of each one's view
    starts: Ints  # (members,): its first weight
    weights: Floats  # for each member: (spots, rows, curves)


@inline
def weighted_features(charts: ValuedField, member: int, rows: int, position: WeightPlace, features: Floats) -> Vector:
    """The gain of pushing in this spot, as a coefficient for each of the hands' curves."""
    first = charts.starts[Word(member)] + position.spot * rows * CURVE_COUNT
    by_depth = by_stacks = filled(0.0, CURVE_COUNT)  # two sums, so that neither waits for the other
    for feature in range(BY_DEPTH):
        by_depth += (
            load(charts.weights, first + row_of(position.knot, feature) * CURVE_COUNT, CURVE_COUNT) * features[feature]
        )
    for row in range(AT_KNOTS, rows):
        by_stacks += (
            load(charts.weights, first + row * CURVE_COUNT, CURVE_COUNT) * features[Word(row - AT_KNOTS + BY_DEPTH)]
        )
    return by_depth + by_stacks


@inline
def row_of(knot: int, feature: int) -> int:
    return feature + (3 * knot if feature < BY_DEPTH else AT_KNOTS - BY_DEPTH)


@inline
def pushes_hand(curves: Vector, hand: int) -> bool:
    """Whether a hand gains by pushing, or any hand does that it is never behind. Most have at most one such hand."""
    best = max(gain_with(curves, hand), gain_with(curves, signed(_LESSER[Word(hand), 0])))
    for place in range(1, _LESSER_COUNTS[Word(hand)]):
        if best > 0:
            break
        best = gain_with(curves, signed(_LESSER[Word(hand), place]))
    return best > 0


@inline
def gain_with(curves: Vector, hand: int) -> float:
    return sum_of_lanes(curves * load(HAND_CURVES, hand * CURVE_COUNT, CURVE_COUNT))


@inline
def ask_valued(
    charts: ValuedField | None, member: int, table: Table, betting: Betting, turn: int, hands: Ints, chances: Floats
) -> None:
    """Fill in whether a valued chart pushes each of `hands`. With no such charts in the field, this compiles to nothing."""
    if charts is not None:
        rows, rivals = charts.rows[Word(member)], rivals_of(table, betting, turn)
        features, terms = scratch(MOST_FEATURES, np.float64), charts.terms[Word(member), Word(table.blinds.level)]
        position = fill_features(terms, charts.icm, rows, table, betting, turn, rivals, features)
        curves = weighted_features(charts, member, rows, position, features)
        for number in range(len(hands)):
            chances[number] = pushes_hand(curves, hands[number])
