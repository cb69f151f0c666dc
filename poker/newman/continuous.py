"""The game on uniform hands from 0 to 1, Newman's solution, and numerical checks of it.

Both ante 1. A bets any amount; B folds or calls. Newman writes a bet `b` as `k = 2 / (b + 2)`.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from poker.arrays import Floats

Threshold = Callable[[Floats], Floats]  # B calls each bet with the hands above this
POINTS = 1400  # of each integral


def _k(bets: ArrayLike) -> Floats:
    return np.asarray(2 / (np.asarray(bets, float) + 2))


def honest_hand(bets: ArrayLike) -> Floats:
    return 1 - 3 / 7 * _k(bets) ** 2


def bluffing_hand(bets: ArrayLike) -> Floats:
    return (1 - 3 * _k(bets) ** 2 + 2 * _k(bets) ** 3) / 7


def threshold(bets: ArrayLike) -> Floats:
    return 1 - 6 / 7 * _k(bets)


def bet(hands: Floats) -> Floats:
    """A's bet with each hand, by inverting the honest and bluffing curves. The bluffs' cubic has a trigonometric root."""
    bluffing = 0.5 + np.sin(np.arcsin(np.clip(1 - 14 * hands, -1, 1)) / 3)
    k = np.where(hands < 1 / 7, bluffing, np.minimum(np.sqrt(7 / 3 * (1 - hands)), 1))
    return np.asarray(np.maximum(2 / np.maximum(k, 1e-12) - 2, 0))


def earnings(hands: ArrayLike, bets: ArrayLike, thresholds: Floats) -> Floats:
    """What A expects with a hand and a bet."""
    return np.asarray(thresholds + (1 + np.asarray(bets)) * (2 * np.maximum(hands, thresholds) - 1 - thresholds))


def midpoints(count: int = POINTS) -> Floats:
    return (np.arange(count) + 0.5) / count


def value(calls: Threshold = threshold) -> float:
    """What Newman's A wins. Each part is integrated over k, in which it is smooth."""
    k, checks = midpoints(), (1 + 3 * midpoints()) / 7
    bets = 2 / k - 2
    honest = earnings(honest_hand(bets), bets, calls(bets)) * 6 / 7 * k
    bluffs = earnings(bluffing_hand(bets), bets, calls(bets)) * 6 / 7 * k * (1 - k)
    return float((honest + bluffs + 3 / 7 * earnings(checks, 0, calls(0 * checks))).mean())


def ceiling(calls: Threshold = threshold) -> float:
    """The most that any A can win against these calls."""
    bets = 2 / np.append(midpoints(), 1) - 2
    return float(earnings(midpoints()[:, None], bets, calls(bets)).max(axis=1).mean())


def floor() -> float:
    """The least that Newman's A wins, when B picks the best of a fine grid of thresholds for each bet."""
    k, cuts, checks = midpoints()[:, None], np.linspace(0, 1, POINTS + 1), (1 + 3 * midpoints()[:, None]) / 7
    bets = 2 / k - 2
    betting = (
        (earnings(honest_hand(bets), bets, cuts) + (1 - k) * earnings(bluffing_hand(bets), bets, cuts)) * 6 / 7 * k
    )
    return float(betting.min(axis=1).mean() + 3 / 7 * earnings(checks, 0, cuts).mean(axis=0).min())


def sample_match(hands: int, generator: np.random.Generator) -> Floats:
    """A's result in each hand, when both follow Newman."""
    a_hands, b_hands = generator.random((2, hands))
    bets = bet(a_hands)
    return np.where(b_hands > threshold(bets), (1 + bets) * np.sign(a_hands - b_hands), 1)


def nearest_bets(bets: Floats, menu: ArrayLike) -> Floats:
    """For each bet, the index of the nearest bet on the menu, with distance measured in k."""
    return np.asarray(np.abs(_k(bets)[:, None] - _k(menu)).argmin(axis=1))
