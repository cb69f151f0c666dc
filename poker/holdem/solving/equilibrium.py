"""The equilibrium of one hand, by predictive regret matching (Farina, Kroer and Sandholm, 2021)."""

import itertools
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from poker.arrays import Floats
from poker.holdem.cards.deck import HANDS, PRIOR
from poker.holdem.cards.groups import GROUP_OF_HAND
from poker.holdem.solving.crowds import Crowds, Evidence
from poker.holdem.solving.gains import Assessment, Gains, regrets
from poker.holdem.solving.hand_tree import NO_DECISION, HandTree
from poker.holdem.solving.worth import Worth
from poker.jit import kernel

GOAL = 4e-6  # like every gain here, of the prizes, or of what the table is worth if that is less
_MOST_ITERATIONS, _MOST_IN_A_ROUND, _CHECK_EVERY = 1000, 60, 10
_RECENCY = 8  # an iteration weighs in the average as this power of its number
_UNREACHED, _UNREACHED_CROWD = 0.05, 0.002  # the least weight of a decision, when judging whether to stop
_CLEAR_GAIN = 1e-4  # a hand that gains or loses this much should not be left mixing
_LEFTOVER = 0.25  # a hand that errs more often than this stays mixed, since the other ranges have adjusted to it
_ROUNDING = 0.01  # a chance this near 0 or 1 is what averaging left over

# Crowded pots are sampled in rounds, until fresh deals find the ranges this good.
_SAMPLED_GOAL, _SAMPLED_GOAL_AT_THE_TABLE = 3e-5, 1e-4  # of the prizes, and of what one table of many is worth
_ROUNDS = (*[(120_000, 20_000)] * 2, *[(400_000, 300_000)] * 2, *[(1_500_000, 2_000_000)] * 2)
"""A round's deals for each unit of importance, and the most in all."""
_FEWEST_TO_JUDGE = 5000  # for each unit of importance: fewer leave the quick model to judge itself


class Solution(NamedTuple):
    tree: HandTree
    ranges: Floats  # (decisions, 169)
    gains: Floats  # (decisions, 169): pushing less folding, as a share of the prizes
    reach: Floats  # (decisions, 169): the chance of coming there with each hand
    values_before: Floats  # (players,)
    values: Floats  # (players,): expected after the hand
    gap: float


def solve_hand(
    tree: HandTree,
    worth: Worth,
    locked: Mapping[int, Floats] = {},
    *,
    asked: int | None = None,
    goal: float = GOAL,
) -> Solution:
    """Solve one hand. The `locked` decisions keep the ranges given, and are left out of the gap.

    The decision that is `asked` about is solved as finely as if it came up in every hand.
    """
    model = Gains(tree, worth)
    solver = _Solver(model, locked, asked, goal)
    if model.crowds:
        solved, gap = solver.solve_in_rounds(model.crowds)
    else:
        solved = solver.converge(_MOST_ITERATIONS)
        gap = solver.gap(solved)
    gains, values = solved.gains.astype(float) * model.unit, solved.values * model.unit
    return Solution(tree, solved.ranges, gains, solved.reach, model.values_before, values, gap * model.unit)


class _Solver:
    def __init__(self, model: Gains, locked: Mapping[int, Floats], asked: int | None, goal: float) -> None:
        self.model, self.tree, self.goal, decisions = model, model.tree, goal, range(len(model.tree.decisions))
        self.is_free = np.array([number not in locked for number in decisions], bool).reshape(-1, 1)
        self.given = np.array([locked.get(number, np.zeros(HANDS)) for number in decisions]).reshape(-1, HANDS)
        joins_crowd = model.crowds.is_crowd[1:] if model.crowds else np.zeros(len(decisions), bool)
        self.asked = asked if asked is not None and joins_crowd[asked] else None
        self.least_weights = np.where(joins_crowd, _UNREACHED_CROWD, _UNREACHED)
        if self.asked is not None:
            self.least_weights[self._line()] = _UNREACHED
        self.averages = self._averages()

    def _line(self) -> list[int]:
        """The decisions up to the one that is asked about."""
        assert self.asked is not None
        met = self.tree.met[self.asked + 1, : self.tree.turns[self.asked] + 1]
        return [number for number in met.tolist() if number != NO_DECISION]

    def _averages(self) -> Iterator[Floats]:
        """Yield the average ranges after each iteration. Every decision learns as if reached, so that all get sound ranges."""
        ranges = np.where(self.is_free, GROUP_OF_HAND <= 2, self.given).astype(np.float32)
        to_push, to_fold, average = np.zeros_like(ranges), np.zeros_like(ranges), ranges.copy()
        for number in itertools.count(1):
            _match_regrets(self.model.of(ranges), self.is_free[:, 0], number, to_push, to_fold, ranges, average)
            yield average

    def converge(self, most_iterations: int) -> Assessment:
        """Iterate until the ranges come within the goal, and then tidy the hands that have a clear choice."""
        least = np.inf
        for average in itertools.islice(self.averages, _CHECK_EVERY - 1, most_iterations, _CHECK_EVERY):
            latest = self.model.assess(self._rounded(average))
            if (shortfall := self._shortfall(latest)) < least:
                least, best = shortfall, latest
            if least < self.goal:
                break
        should_push = best.gains > 0
        is_leftover = (np.abs(best.gains) > _CLEAR_GAIN) & (np.abs(best.ranges - should_push) < _LEFTOVER)
        tidy = self.model.assess(np.where(self.is_free & is_leftover, should_push, best.ranges))
        return tidy if self._shortfall(tidy) < max(2 * self.goal, least) else best

    def _rounded(self, ranges: Floats) -> Floats:
        rounded = np.where(np.abs(ranges - 0.5) > 0.5 - _ROUNDING, ranges.round(), ranges.astype(float).round(4))
        return np.where(self.is_free, rounded, self.given)

    def _losses(self, assessed: Assessment) -> Floats:
        return np.asarray(regrets(assessed.gains, assessed.ranges) * self.is_free)

    def _shortfall(self, assessed: Assessment) -> float:
        return max(self.gap(assessed), float((self._losses(assessed) @ PRIOR * self.least_weights).max(initial=0)))

    def gap(self, assessed: Assessment) -> float:
        by_decision = (self._losses(assessed) * assessed.reach).sum(axis=1)
        return float(np.bincount(self.tree.turns, by_decision, self.tree.players).max())

    def _gap_by(self, crowds: Crowds, evidence: Evidence, ranges: Floats) -> float:
        with crowds.corrected_by(evidence):
            return self.gap(self.model.assess(ranges))

    def solve_in_rounds(self, crowds: Crowds) -> tuple[Assessment, float]:
        """Return the ranges and their gap. Each round's deals judge the ranges so far and, if those fail, correct the model.

        The last round's are about half of all. That half differs from the whole by as much as the whole does from the
        truth, so it still shows what the noise costs.
        """
        solved = self.model.assess(next(itertools.islice(self.averages, _CHECK_EVERY - 1, None)))
        samples = list[Evidence]()
        goal = max(self.goal, min(_SAMPLED_GOAL / self.model.unit, _SAMPLED_GOAL_AT_THE_TABLE))
        for number, (for_importance, most) in enumerate(_ROUNDS):
            importance = self._importance(crowds, solved.ranges)
            density = min(for_importance, most / max(importance.sum(), 1e-9))
            fresh = crowds.sample(solved.ranges, importance * density, seed=number)
            if number > (0 if self.asked is None else 2) and density >= _FEWEST_TO_JUDGE:
                gap = self._gap_by(crowds, fresh, solved.ranges)
                if gap < goal:
                    return solved, gap
            samples = [fresh] if number <= 1 else [*samples, fresh]  # the first saw ranges that were far off
            crowds.correct(Evidence(*(np.sum(parts, axis=0) for parts in zip(*samples, strict=True))))
            solved = self.converge(_MOST_IN_A_ROUND)
        return solved, self._gap_by(crowds, fresh, solved.ranges)

    def _importance(self, crowds: Crowds, ranges: Floats) -> Floats:
        if self.asked is None:
            return crowds.importance(ranges)
        as_asked = ranges.copy()
        as_asked[self._line()] = self.tree.stays[self.asked + 1, self.tree.turns[self._line()], None]
        return np.maximum(crowds.importance(ranges), crowds.importance(as_asked))


@kernel
def _match_regrets(
    gains: Floats, is_free: np.ndarray, number: int, to_push: Floats, to_fold: Floats, ranges: Floats, average: Floats
) -> None:
    """Run one iteration of regret matching in place. The next regrets are predicted to be like the last."""
    zero, kept = np.float32(0), np.float32(number / (number + 1))
    weight = np.float32((_RECENCY + 1) / (number + _RECENCY))
    for decision in range(len(gains)):
        for hand in range(HANDS if is_free[decision] else 0):
            gain, chance = gains[decision, hand], ranges[decision, hand]
            for_pushing, for_folding = gain - gain * chance, -gain * chance
            to_push[decision, hand] = max(kept * to_push[decision, hand] + for_pushing, zero)
            to_fold[decision, hand] = max(kept * to_fold[decision, hand] + for_folding, zero)
            push = max(to_push[decision, hand] + for_pushing, zero)
            fold = max(to_fold[decision, hand] + for_folding, zero)
            ranges[decision, hand] = push / (push + fold) if push + fold > zero else chance
            average[decision, hand] += (ranges[decision, hand] - average[decision, hand]) * weight
