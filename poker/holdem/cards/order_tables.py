"""Builds the orders of hands that charts choose among, and the few curves that credit is fitted with."""

import numpy as np

from poker.arrays import Floats
from poker.holdem.cards.deck import HAND_NAMES, HANDS, PRIOR, RANKS
from poker.holdem.cards.equity import DEALS, EQUITIES
from poker.holdem.cards.groups import TOP_SHARE

# The opponent's share of holdings, tightest first, and a stack in big blinds at which callers are that tight.
_OPPONENTS = (
    (0.025, 50),
    (0.045, 40),
    (0.07, 32),
    (0.11, 25),
    (0.17, 20),
    (0.26, 15),
    (0.37, 10),
    (0.5, 7),
    (0.7, 4),
    (1, 2),
)
_CURVES = 8


def build_order_tables() -> dict[str, np.ndarray]:
    """Build `places`, (20, 169): ten orders for calling, then ten for pushing; and orthonormal `curves`, (169, 8)."""
    stronger = TOP_SHARE - PRIOR
    calling, pushing = [], []
    for share, stack in _OPPONENTS:
        meetings = DEALS * np.clip((share - stronger) / PRIOR, 0, 1)
        equity, called = (meetings * EQUITIES).sum(axis=1) / meetings.sum(axis=1), meetings.sum(axis=1) / PRIOR
        calling.append(equity)
        pushing.append(1 - called + called * stack * (2 * equity - 1))  # good cards in hand also block callers
    scores = np.array(calling + pushing)
    return {"places": np.array([_places(score) for score in scores], np.uint8), "curves": _principal_curves(scores)}


def dominates() -> np.ndarray:
    """(169, 169): whether the row is the column's hand with a better kicker or suited, or a pair at least as high."""
    high, low = (np.array([RANKS.index(name[place]) for name in HAND_NAMES]) for place in (0, 1))
    suited, pair = np.char.endswith(HAND_NAMES, "s"), high == low
    unpaired = np.outer(~pair, ~pair) & np.equal.outer(high, high) & np.greater_equal.outer(suited, suited)
    return np.asarray((unpaired | np.outer(pair, pair)) & np.greater_equal.outer(low, low))


def _places(scores: Floats) -> np.ndarray:
    """Each hand's place by score, but never behind a hand that it dominates, so that no range has a hole."""
    better = dominates()
    evened = np.where(better, scores, -np.inf).max(axis=1) + np.where(better.T, scores, np.inf).min(axis=1)
    return np.argsort(np.lexsort((-better.sum(axis=1), -evened.round(9))))


def _principal_curves(scores: Floats) -> Floats:
    centred = (scores - (scores @ PRIOR)[:, None]) * np.sqrt(PRIOR)
    curves = np.linalg.svd(centred / np.linalg.norm(centred, axis=1, keepdims=True))[2][: _CURVES - 1] / np.sqrt(PRIOR)
    return np.round(np.vstack([np.ones(HANDS), curves * np.sign(curves[:, :1])]).T, 6)
