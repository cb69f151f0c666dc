"""What a network sees of a view. Stored networks depend on these features, so they must never change."""

from functools import cache

import numpy as np

from poker.arrays import Floats, Ints
from poker.flop.flops import Flops
from poker.holdem.cards.deck import HOLDINGS
from poker.jit import inline, kernel

_RANGES = np.array([1, 0.55, 0.25, 0.1])  # the shares of the best hands before the flop that equity is measured against
_EQUITY_STEPS = np.array([16, 24, 16, 8])
_LOG_ODDS = -3.0, 6.0  # the span of the steps. Equal steps in log-odds grow finer towards the best holdings
# Parts of a range, by equity on the flop: (the range, from, to). Holding a card of one makes that part less likely.
_BANDS = (
    (0, 0, 0.2),
    (0, 0.2, 0.45),
    (1, 0, 0.45),
    (1, 0.45, 0.7),
    (1, 0.7, 0.85),
    (1, 0.85, 0.94),
    (1, 0.94, 0.98),
    (1, 0.98, 1),
    (2, 0, 0.7),
    (2, 0.7, 0.85),
    (2, 0.85, 0.94),
    (2, 0.94, 1),
)
_UNIT = 1 << 13  # the tables hold whole numbers, of which so many make 1
_RANK_STEPS = 12
FEATURES = 1 + int(_EQUITY_STEPS.sum()) + 2 * len(_BANDS) + 5 * _RANK_STEPS + 22


def features_of(flops: Flops, views: Ints) -> Floats:
    """(views, FEATURES)"""
    features, (by_view, by_flop) = np.empty((len(views), FEATURES), np.float32), _measures(flops)
    numbers = views // flops.width
    _fill(flops.cards[numbers], HOLDINGS[flops.holdings.ravel()[views]], by_view[views], by_flop[numbers], features)
    return features


@cache
def _measures(flops: Flops) -> tuple[Ints, Floats]:
    """Each view's equity against each range and how much it blocks of each band, and each flop's size of each band."""
    by_view = np.empty((flops.holdings.size, len(_RANGES) + len(_BANDS)), np.int16)
    by_flop = np.empty((len(flops.cards), len(_BANDS)), np.float32)
    in_ranges = (flops.hand_percentiles[:, None] >= 1 - _RANGES).astype(np.float32)
    parents, lows, highs = np.array(_BANDS, np.float32).T
    parents = parents.astype(int)
    for flop in range(len(flops.cards)):
        views = flops.views_on(flop)
        ranges, equities = in_ranges[flops.hands[views]], flops.equities[views, None]
        bands = ranges[:, parents] * ((lows <= equities) & (equities <= highs))
        leads, met = (each[0] for each in flops.meet(views[None], np.hstack([ranges, bands])[None]))
        lead, whole = leads[:, : len(_RANGES)], met[:, : len(_RANGES)]
        log_odds = np.log((whole + lead + 1) / (whole - lead + 1))
        sizes = bands.sum(axis=0)
        blocked = (sizes - met[:, len(_RANGES) :]) / (sizes + 10)
        measures = np.hstack([(log_odds - _LOG_ODDS[0]) / (_LOG_ODDS[1] - _LOG_ODDS[0]), 5 * (blocked - 0.07)])
        by_view[views] = np.rint(_UNIT * np.clip(measures, -3, 3))
        by_flop[flop] = np.sqrt(sizes / ranges.sum(axis=0)[parents]) * 3 - 1
    return by_view, by_flop


@inline
def _put_steps(row: Floats, place: int, height: float, steps: int) -> int:
    """Write features that rise in turn from -1/2 to 1/2, as the height goes from 0 to `steps`. Return the next place."""
    part = row[place : place + steps]
    for step in range(steps):
        part[step] = min(max(np.float32(height) - np.float32(step), np.float32(0)), np.float32(1)) - np.float32(0.5)
    return place + steps


@inline
def _put(row: Floats, place: int, feature: float) -> int:
    row[place] = feature
    return place + 1


@kernel
def _fill(boards: Ints, holdings: Ints, by_view: Ints, by_flop: Floats, features: Floats) -> None:
    for view in range(len(features)):
        row, board, holding = features[view], boards[view], holdings[view]
        place = _put(row, 0, 1.0)
        for column in range(len(_RANGES)):
            steps = _EQUITY_STEPS[column]
            place = _put_steps(row, place, by_view[view, column] * steps / _UNIT, steps)
        for band in range(len(_BANDS)):
            place = _put(row, place, by_view[view, len(_RANGES) + band] / _UNIT)
            place = _put(row, place, by_flop[view, band])
        for card in board:
            place = _put_steps(row, place, card // 4, _RANK_STEPS)
        for card in holding:
            place = _put_steps(row, place, card // 4, _RANK_STEPS)
            for other in board:
                place = _put(row, place, card // 4 == other // 4)
                place = _put(row, place, (card // 4 > other // 4) - 0.5)
        suit = board[0] % 4
        is_one_suit = board[1] % 4 == suit and board[2] % 4 == suit
        place = _put(row, place, is_one_suit)
        # Only three of a suit allow a flush. The cards of a pair come in the order of their suits, so they count alike.
        low_fits, high_fits = is_one_suit and holding[0] % 4 == suit, is_one_suit and holding[1] % 4 == suit
        is_pair = holding[0] // 4 == holding[1] // 4
        place = _put(row, place, low_fits or (is_pair and high_fits))
        place = _put(row, place, high_fits or (is_pair and low_fits))
        place = _put(row, place, is_pair)
        place = _put(row, place, holding[0] % 4 == holding[1] % 4)
        is_low_paired, is_high_paired = board[0] // 4 == board[1] // 4, board[1] // 4 == board[2] // 4
        place = _put(row, place, is_low_paired)
        place = _put(row, place, is_high_paired)
        is_unpaired = not (is_low_paired or is_high_paired)
        for span in (2, 3, 4):  # the closer the ranks, the more straights
            place = _put(row, place, is_unpaired and board[2] // 4 <= board[0] // 4 + span)
