"""Banded charts fitted to evidence: the best reply to credit, and the chart most like another player."""

from functools import cache

import numpy as np

from poker.arrays import Floats
from poker.holdem.cards.deck import HANDS, HOLDINGS_PER_HAND
from poker.holdem.cards.orders import CURVES, ORDERS, PLACES
from poker.holdem.engine.structure import Structure
from poker.holdem.strategies.banded_chart import Layout
from poker.holdem.strategies.chart_situations import BAND_CENTRES, BANDS, NO_BET, SEVERAL, SHORT_ALL_IN, ChartSpot
from poker.holdem.strategies.forms import Compilable
from poker.holdem.strategies.spot import Spot, push_chances_at

_BORROWED = 400  # decisions' worth of its neighbours' evidence that every situation starts with
_TAKEN = (PLACES[:, None] < np.arange(HANDS + 1)[:, None]) * HOLDINGS_PER_HAND  # (orders, cuts, hands)
_BLOCK = 256  # situations whose every range is valued at once


def best_reply(layout: Layout, credit: Floats) -> Floats:
    """The chart that takes the most of the credit that `banded_credit.py` sums."""
    decisions, gains = credit[:, :1], credit[:, 1:]
    trust = 1 / (decisions + _BORROWED)
    around = _spread(layout, np.hstack([decisions, gains]) * trust)
    borrowed = around[:, 1:] / np.maximum(around[:, :1], 1e-300)
    return _best_ranges(layout, (gains + _BORROWED * borrowed) * trust, _TAKEN @ CURVES)


def _best_ranges(layout: Layout, worth: Floats, ranges: Floats) -> Floats:
    """For each situation, the range whose features (orders, cuts, features) give the most `worth`."""
    best, opening = np.zeros(layout.situations, np.int64), layout.is_opening
    for opens, candidates in enumerate(ranges.reshape(2, ORDERS * (HANDS + 1), -1)):
        rows = np.flatnonzero(opening == opens)
        for block in np.split(rows, range(_BLOCK, len(rows), _BLOCK)):
            best[block] = (worth[block] @ candidates.T).argmax(axis=1)
    return layout.genome(*np.divmod(best, HANDS + 1))


def _spread(layout: Layout, values: Floats) -> Floats:
    """For each situation, a sum of `values` over all situations, with weights that fall fast with distance."""
    bands, covers = (np.abs(np.subtract.outer(range(size), range(size))) for size in (BANDS, layout.covers))
    nearness = spot_nearness(tuple(layout.spots)), np.exp(-3.0 * covers), np.exp(-1.5 * bands)
    table = values.reshape(*layout.shape, -1)
    for axis, weights in enumerate(nearness):
        table = np.moveaxis(np.tensordot(weights, table, (1, axis)), 0, axis)
    return table.reshape(values.shape)


@cache
def spot_nearness(spots: tuple[ChartSpot, ...]) -> Floats:
    players, turn, pusher, facing = np.transpose(spots)

    def apart(values: Floats) -> Floats:
        return np.asarray(np.abs(np.subtract.outer(values, values)))

    distance = 1.5 * apart(players - turn) + 0.5 * apart(players) + apart((players - pusher) * (facing != NO_BET))
    is_alike = np.equal.outer(facing == NO_BET, facing == NO_BET)
    return np.where(is_alike, np.exp(-distance - 12 * (apart(facing) > 0)), 0.0)


def example(structure: Structure, spot: ChartSpot, big_blinds: float, level: int | None = None) -> Spot:
    """An example table for a spot and a depth, by default at the level where that depth is the average stack."""
    units = np.array([blinds.big + 2 * blinds.antes(spot.players) / 3 for blinds in structure.all_blinds])
    average = structure.all_chips / spot.players
    level = level or 1 + int(np.abs(np.log(units * big_blinds / average)).argmin())
    stacks = [round(units[level - 1] * big_blinds)] * spot.players
    if spot.facing == SHORT_ALL_IN:
        stacks[spot.pusher] = max(stacks[0] // 3, 1)
    pushers = () if spot.facing == NO_BET else (spot.pusher, spot.pusher + (spot.facing == SEVERAL))
    return Spot(level, stacks, [turn in pushers for turn in range(spot.turn)])


def likeness(player: Compilable, structure: Structure) -> Floats:
    """The chart that differs from a player in the fewest holdings, at one example of each situation."""
    layout = Layout.of(structure)
    spots = [example(structure, spot, centre) for spot in layout.spots for centre in BAND_CENTRES]
    chances = push_chances_at(player, structure, spots)[0].reshape(len(layout.spots), 1, BANDS, HANDS)
    return _best_ranges(
        layout, np.repeat(chances, layout.covers, axis=1).reshape(-1, HANDS) - 0.5, _TAKEN.astype(float)
    )
