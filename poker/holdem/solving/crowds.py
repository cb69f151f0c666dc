"""What a showdown of four or more players is worth to each of them with each hand.

No table holds that. Deals from a real deck measure what the quick model misses, and go to the views whose error would
cost most.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from poker.arrays import Floats, Ints
from poker.chance import Word
from poker.holdem.cards.deck import HANDS, PRIOR
from poker.holdem.solving.card_removal import with_slips
from poker.holdem.solving.crowd_dealing import (
    DEALS_A_RUN,
    LEADS,
    TIES,
    TRIED_A_DEAL,
    Dealt,
    Showdowns,
    add_worths,
    deal_runs,
)
from poker.holdem.solving.crowd_model import CrowdModel, Worths, strengths_of
from poker.holdem.solving.hand_tree import NO_DECISION, HandTree

_RUNS_AT_ONCE = 8192
_ANY_ACTION = 0.02  # is added to each action's chance in sharing out the deals, since ranges go on changing
_TRUST_BY_HAND = 30_000  # holdings: at this count, a hand's noise is as large as what the curves leave out
_TRUST_AS_BYSTANDER = 10  # holdings with which a contender stays in
CROWD_TABLES = Path(__file__).parent / "data" / "crowds.npz"


class Evidence(NamedTuple):
    """The model's errors that some deals found. The evidence of several samples adds up, field by field."""

    errors: Floats  # (views, 169): the sum of what each holding was worth beyond the model
    counts: Floats  # (views, 169)
    bystanders: Floats  # (endings, players): the same for the players who folded, as a weighted sum
    weights: Floats  # (endings, 1)


class Crowds(CrowdModel):
    def __init__(self, tree: HandTree, worths: Worths) -> None:
        super().__init__(tree, worths)
        self._worths = worths
        self.by_hand, self.bystanders = np.zeros((len(self.endings), HANDS), np.float32), np.zeros(tree.met.shape)
        """The corrections, for `fill` and for `expected`."""
        self._first_outcomes = np.concatenate([[0], np.cumsum(3 ** (self.contenders - 1) * self.is_crowd)])
        self._outcome_worths = np.zeros((tree.players, self._first_outcomes[-1]), np.float32)
        self._is_valued = np.zeros(self._first_outcomes[-1], bool)

    def correct(self, evidence: Evidence) -> None:
        """Fit corrections to the evidence: by size, then by hero, then by view, since most views have few deals or none."""
        seen = np.flatnonzero(evidence.counts.any(axis=1))
        errors, counts = evidence.errors[seen] / self.swings[seen, None], evidence.counts[seen]
        sizes, found = self.contenders[self.endings], np.zeros_like(self.by_hand)
        for groups in (sizes, sizes * self.tree.players + self.turns):
            is_member = np.equal.outer(np.arange(groups.max() + 1), groups[seen]).astype(np.float32)
            by_group = _smoothed(is_member @ (errors - counts * found[seen]), is_member @ counts)
            found += by_group.astype(np.float32)[groups]
        found[seen] += _smoothed(errors - counts * found[seen], counts)
        self.by_hand = found * self.swings[:, None]
        self.bystanders = evidence.bystanders / (evidence.weights + _TRUST_AS_BYSTANDER)

    @contextmanager
    def corrected_by(self, evidence: Evidence) -> Iterator[None]:
        before = self.by_hand, self.bystanders
        self.correct(evidence)
        yield
        self.by_hand, self.bystanders = before

    def importance(self, ranges: Floats) -> Floats:
        """(views,): the proportions in which to share out deals so that their noise loses least.

        That loss is about the chance of the hero's decision, times what is at stake, times the variance of its gain.
        """
        pushes = np.append(ranges @ PRIOR, 1)[self.tree.met]
        chances = np.minimum(np.where(self.tree.stays, pushes, 1 - pushes) + _ANY_ACTION, 1)[self.endings]
        turns = np.arange(self.tree.players) - self.turns[:, None]
        before, after = (np.where(side, chances, 1).prod(axis=1) for side in (turns < 0, turns > 0))
        has_choice = self.met[self.endings, self.heroes] != NO_DECISION
        importance = np.sqrt(before * self.swings) * after * np.where(has_choice, 1, 0.25)
        by_player = np.bincount(self.turns, importance)  # the gap is the worst player's, so that one needs the most
        return np.asarray(importance * np.maximum(by_player / max(by_player.max(), 1e-300), 0.25)[self.turns])

    def sample(self, ranges: Floats, deals: Floats, seed: int) -> Evidence:
        """Measure the model's errors with about `deals[view]` deals for each view."""
        runs = np.arange(len(deals)).repeat(_whole(deals / DEALS_A_RUN, seed))
        errors, counts, weights = self._deal(with_slips(ranges), runs, seed)
        views, modelled = np.unique(runs), np.empty((*self.tree.met.shape, HANDS), np.float32)
        self.follow(ranges)
        self.fill(np.zeros_like(self.by_hand), modelled)
        errors[views] -= counts[views] * modelled[self.endings[views], self.turns[views]]
        evidence = Evidence(errors, counts, np.zeros(self.tree.met.shape), np.zeros((len(self.tree.met), 1)))
        for ending in np.unique(self.endings[views]):
            outcomes = slice(*self._first_outcomes[ending : ending + 2])
            evidence.bystanders[ending] = (
                self._outcome_worths[:, outcomes] - self.expected[ending, :, None]
            ) @ weights[outcomes]
            evidence.weights[ending] = weights[outcomes].sum()
        return evidence

    def _deal(self, ranges: Floats, runs: Ints, seed: int) -> tuple[Floats, Floats, Floats]:
        """Deal the views that `runs` lists. Return their sums of worths and counts by hand, and each outcome's weight."""
        chances = np.vstack([ranges, np.maximum(1 - ranges, ranges.min())]).astype(float)
        cumulative = (chances * PRIOR).cumsum(axis=1)
        has_folded = np.arange(self.tree.players) >= self.contenders[:, None]
        actions = self.met % len(ranges) + len(ranges) * has_folded
        showdowns = Showdowns(chances, cumulative / cumulative[:, -1:], actions, self.contenders, self._first_outcomes)
        sums, counts = np.zeros((2, len(self.endings), HANDS), np.float32)
        weights, shape = np.zeros(len(self._is_valued)), (min(len(runs), _RUNS_AT_ONCE), DEALS_A_RUN * TRIED_A_DEAL)
        dealt = Dealt(np.empty(shape, np.uint8), np.empty(shape, np.int32))
        for first in range(0, len(runs), _RUNS_AT_ONCE):
            views = runs[first : first + _RUNS_AT_ONCE]
            deal_runs(showdowns, self.endings[views], self.heroes[views], Word(seed << 32 | first), dealt, weights)
            self._value(np.flatnonzero((weights > 0) & ~self._is_valued))
            add_worths(dealt, self._outcome_worths, self.turns[views], views, sums, counts)
        return sums, counts, weights

    def _value(self, outcomes: Ints) -> None:
        endings = np.searchsorted(self._first_outcomes, outcomes, "right") - 1
        numbers = (outcomes - self._first_outcomes[endings]) * 3 + LEADS
        digits = numbers[:, None] // 3 ** np.arange(self.tree.players) % 3
        strengths = strengths_of(digits == LEADS, digits == TIES)
        self._outcome_worths[:, outcomes], self._is_valued[outcomes] = self._worths(endings, strengths).T, True


def _whole(numbers: Floats, seed: int) -> Ints:
    """Round each number up or down by chance, so that small ones keep their share."""
    return np.asarray(numbers + np.random.default_rng(seed).random(len(numbers)), int)


def fit_curves(sums: Floats, counts: Floats, curves: Floats, trust: Floats) -> Floats:
    """(views, curves): a ridge fit of (169, curves) to each hand's mean. Each curve's `trust` is in holdings."""
    products = counts @ (curves[:, :, None] * curves[:, None, :]).reshape(HANDS, -1)
    normal = products.reshape(len(sums), len(trust), len(trust)) + np.diag(trust)
    return np.asarray(np.linalg.solve(normal, (sums @ curves)[:, :, None])[:, :, 0])


def _smoothed(sums: Floats, counts: Floats) -> Floats:
    """(views, 169): each hand's mean, drawn towards the usual shapes of the model's error as far as its count is small."""
    curves, trust = _error_curves()
    smooth = fit_curves(sums, counts, curves, trust) @ curves.T
    return np.asarray(smooth + (sums - counts * smooth) / (counts + _TRUST_BY_HAND))


@cache
def _error_curves() -> tuple[Floats, Floats]:
    with np.load(CROWD_TABLES) as tables:
        return tables["curves"], tables["trust"]
