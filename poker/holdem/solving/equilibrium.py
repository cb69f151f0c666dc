"""The equilibrium of one hand, by predictive regret matching (Farina, Kroer and Sandholm, 2021)."""

import itertools
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from poker.arrays import Floats
from poker.holdem.cards.deck import HANDS, PRIOR
from poker.holdem.cards.groups import GROUP_OF_HAND
from poker.holdem.solving.gains import Gains, regrets
from poker.holdem.solving.hand_tree import HandTree

GOAL = 4e-6  # of the prizes
_MOST_ITERATIONS = 1000
_CHECK_EVERY = 10
_RECENCY = 8  # an iteration weighs in the average as this power of its number
_UNREACHED = 0.05  # the least weight of a decision, when judging whether to stop
_CLEAR_GAIN = 1e-4  # of the prizes: a hand that gains or loses this much should not be left mixing
_ROUNDING = 0.01  # a chance this near 0 or 1 is what averaging left over


class Solution(NamedTuple):
    tree: HandTree
    ranges: Floats  # (decisions, 169)
    gains: Floats  # (decisions, 169): pushing less folding, as a share of the prizes
    reach: Floats  # (decisions, 169): the chance of coming there with each hand
    values: Floats  # (players,)
    gap: float
    iterations: int


def solve_hand(tree: HandTree, prizes: Floats, locked: Mapping[int, Floats] = {}, goal: float = GOAL) -> Solution:
    """`prizes` are shares. The gap leaves out the `locked` decisions, whose ranges are given."""
    model, is_free = Gains(tree, prizes), np.array([[own not in locked] for own in range(len(tree.decisions))], bool)
    is_free = is_free.reshape(-1, 1)
    given = np.array([locked.get(own, np.zeros(HANDS)) for own in range(len(is_free))], np.float32).reshape(-1, HANDS)

    def judged(ranges: Floats, iterations: int) -> tuple[float, int, Floats]:
        ranges = np.where(is_free & (np.abs(ranges - 0.5) > 0.5 - _ROUNDING), ranges.round(), ranges)
        losses = regrets(model.of(ranges), ranges) * is_free
        by_player = np.bincount(model.turn_of, (losses * model.reach(ranges)).sum(axis=1), tree.players)
        return max(float(by_player.max()), float((losses @ PRIOR).max(initial=0)) * _UNREACHED), iterations, ranges

    best = (np.inf, 0, given)
    for number, ranges in enumerate(_averages(model, is_free, given), 1):
        if number % _CHECK_EVERY == 0:
            best = min(best, judged(ranges, number), key=lambda own: own[0])
            if best[0] < goal or number >= _MOST_ITERATIONS:
                break
    gains = model.of(best[2])
    clean = judged(np.where(is_free & (np.abs(gains) > _CLEAR_GAIN), gains > 0, best[2]), number)
    ranges = (clean if clean[0] < max(2 * goal, best[0]) else best)[2].astype(float).round(4)
    ranges[list(locked)] = np.reshape(list(locked.values()), (-1, HANDS))
    gains, reach = model.of(ranges).astype(float), model.reach(ranges)
    gap = np.bincount(model.turn_of, (regrets(gains, ranges) * is_free * reach).sum(axis=1), tree.players).max()
    return Solution(tree, ranges, gains, reach, model.values(ranges), float(gap), number)


def _averages(model: Gains, is_free: np.ndarray, given: Floats) -> Iterator[Floats]:
    """Each decision learns as if it were reached, so that those which never are get a sound range too."""
    ranges = np.where(is_free, GROUP_OF_HAND <= 2, given).astype(np.float32)
    to_push, to_fold, average = np.zeros_like(ranges), np.zeros_like(ranges), ranges.copy()
    for number in itertools.count(1):
        gains = model.of(ranges)
        for_pushing, for_folding = gains * (1 - ranges), -gains * ranges
        kept = np.float32(number / (number + 1))
        to_push, to_fold = np.maximum(kept * to_push + for_pushing, 0), np.maximum(kept * to_fold + for_folding, 0)
        push, fold = np.maximum(to_push + for_pushing, 0), np.maximum(to_fold + for_folding, 0)
        ranges = np.where(is_free & (push + fold > 0), push / np.maximum(push + fold, 1e-30), ranges)
        average += (ranges - average) * np.float32((_RECENCY + 1) / (number + _RECENCY))
        yield average
