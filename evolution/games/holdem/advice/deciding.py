"""Solving a hand under a run's values, and making sure that they are good enough to decide it."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from evolution.core.arrays import Array
from evolution.core.progress import OnProgress
from evolution.core.seeds import Seed
from evolution.games.holdem.spots import TINY_STACK
from evolution.games.holdem.values.contest import Contest
from evolution.games.holdem.values.playing_on import ever_better
from evolution.games.holdem.values.worth import FittedWorth
from poker.holdem.cards.deck import PRIOR
from poker.holdem.solving.card_removal import Flow
from poker.holdem.solving.equilibrium import Solution, solve_hand
from poker.holdem.solving.hand_tree import NO_DECISION, HandTree

# These are shares of the prizes.
GOOD_ENOUGH = 0.003  # the standard error of a gain or a value, under which no more is played
MOST_RISK = 0.001  # what following the advice may be expected to lose through that error
_WORSE_IF_TINY = 5  # times its usual error, that the fit can be off beside a tiny stack
_SHOWDOWNS, _STRENGTHS = 1000, 25  # that are drawn to find the stacks that matter. So few strengths give some ties
_PLAIN = 20  # standard errors: a gain so large needs no finer measurement
_MOST_MEASURED = 60  # sets of stacks


class Question(NamedTuple):
    tree: HandTree
    locked: Mapping[int, Array]
    asked: int | None  # a decision's number
    hands: list[int] | None  # that are asked about there


class Decided(NamedTuple):
    solution: Solution
    error: float  # the standard error of a gain
    risk: float  # what following the solution is expected to lose through that error
    is_corrected: bool


def decide(
    question: Question, contest: Contest, fitted: FittedWorth, fit_error: float, seed: Seed, progress: OnProgress
) -> Decided:
    """Solve under the fit. If its error could change the answer, correct it by play until that is no longer so."""
    tree, locked, asked, hands = question
    fit_error = error_at(np.array(tree.hand.stacks) / tree.hand.blinds.big, fit_error)
    solution, error = solve_hand(tree, fitted, locked, asked=asked), np.sqrt(2) * fit_error
    decided = Decided(solution, error, _risk(question, solution, error), is_corrected=False)
    if _is_settled(decided) or len(locked) == len(tree.decisions):
        return decided
    progress("Playing on from the ways that this hand can end", None)
    stacks, weights, in_gain = _stacks_that_matter(question, solution, seed.generator())
    for worth in ever_better(contest, fitted, stacks, weights, tree.hand.placing_chips, fit_error, seed):
        solution, error = solve_hand(tree, worth, locked, asked=asked), float(np.linalg.norm(in_gain * worth.errors))
        decided = Decided(solution, error, _risk(question, solution, error), is_corrected=True)
        if _is_settled(decided) or (hands and np.abs(solution.gains[asked, hands]).min() > _PLAIN * error):
            break
    return decided


def error_at(big_blinds: Array, usual_error: float) -> float:
    """How far off a fit may be at these stacks."""
    return usual_error * (_WORSE_IF_TINY if big_blinds.min() <= TINY_STACK else 1)


def _is_settled(decided: Decided) -> bool:
    return decided.error <= GOOD_ENOUGH and decided.risk <= MOST_RISK / 2


def _risk(question: Question, solution: Solution, error: float) -> float:
    """The expected loss from choosing by gains that have a normal error: for the worst hand asked, or else the range."""
    sureness = np.abs(solution.gains) / max(error, 1e-12)
    from scipy.special import ndtr  # slow to import

    by_hand = error * (np.exp(-(sureness**2) / 2) / np.sqrt(2 * np.pi) - sureness * ndtr(-sureness))
    by_hand[list(question.locked)] = 0
    if question.asked is None:
        return float(np.bincount(question.tree.turns, (by_hand * solution.reach).sum(axis=1)).max(initial=0))
    asked = by_hand[question.asked]
    return float(asked[question.hands].max() if question.hands else asked @ PRIOR)


def _stacks_that_matter(question: Question, solution: Solution, generator: np.random.Generator) -> tuple[Array, ...]:
    """The likeliest stacks after the hand, each one's share of the play, and its weight in the error of a gain."""
    tree, locked, asked, _ = question
    is_free = np.array([number not in locked for number in range(len(tree.decisions))])
    tried = np.where(is_free[:, None], np.clip(solution.ranges, 0.1, 0.9), solution.ranges)
    lines = [tried]
    if asked is not None:
        earlier = [number for number in tree.met[asked + 1, : tree.turns[asked]] if number != NO_DECISION]
        as_asked = solution.ranges.copy()
        as_asked[earlier], as_asked[asked] = tree.stays[asked + 1, tree.turns[earlier], None], 0.5
        others_adjust = (is_free & (tree.turns != tree.turns[asked])).any()
        lines = [as_asked, tried] if others_adjust else [as_asked]
    chances = [Flow(tree, ranges).chances()[1] for ranges in lines]
    endings = np.concatenate([generator.choice(len(each), _SHOWDOWNS, p=each / each.sum()) for each in chances])
    strengths = generator.integers(_STRENGTHS, size=(len(endings), tree.players)).astype(float)
    reached = tree.stacks_after(endings, strengths)
    stacks, rows, counts = np.unique(reached, axis=0, return_inverse=True, return_counts=True)
    likeliest = np.argsort(-counts, kind="stable")[:_MOST_MEASURED]
    on_first_line = np.bincount(rows.ravel()[:_SHOWDOWNS], minlength=len(stacks))[likeliest] / _SHOWDOWNS
    # A gain is a push's worth less a fold's, and each is half of the line. With no decision asked, it may be any two.
    in_gain = np.sqrt(2 * on_first_line) if asked is None else 2 * on_first_line
    return stacks[likeliest], counts[likeliest] / counts[likeliest].sum(), in_gain
