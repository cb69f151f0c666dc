"""Card removal: how the cards that some players hold change the chances of what the others do."""

from itertools import pairwise

import numpy as np

from poker.arrays import Floats, Ints
from poker.holdem.cards.deck import HANDS, HOLDINGS_PER_HAND, PRIOR, RANKS
from poker.holdem.cards.groups import PLACE_OF_HAND
from poker.holdem.solving.hand_tree import HandTree
from poker.jit import inline, kernel, scratch

# A range that is empty is taken for a slip, made with good hands, so that the decisions after it have an answer.
_SLIP = (1e-5 * np.exp(-PLACE_OF_HAND / 8)).astype(np.float32)
_HOLDINGS = HOLDINGS_PER_HAND.astype(np.float32)
_RANKS, _TINY = len(RANKS), np.float32(1e-6)


def with_slips(ranges: Floats) -> Floats:
    """(decisions + 1, 169): the ranges, none empty, scaled so that the commonest hand is 1. The last row is any hand."""
    shown = np.ones((len(ranges) + 1, HANDS), np.float32)
    shown[:-1] = ranges + _SLIP
    return np.asarray(shown / shown.max(axis=1, keepdims=True))


class Flow:
    """How the play goes through a hand's tree under some ranges."""

    def __init__(self, tree: HandTree, ranges: Floats) -> None:
        self.tree, self.ranges = tree, np.ascontiguousarray(ranges, np.float32)
        self.after_folds, after_calls = np.empty((2, len(tree.endings), HANDS), np.float32)
        """(endings, 169): how the folds on the way weigh each hand."""
        self.pushes = np.empty_like(self.ranges)
        """(decisions, 169): the chance of a push, as an earlier player sees it with each hand."""
        _follow_actions(tree.folding, tree.all_ins, self.ranges, self.after_folds, after_calls, self.pushes)

    def chances(self) -> tuple[Floats, Floats]:
        """The (decisions, 169) chances of reaching each decision with each hand, and the (endings,) chances of each ending."""
        reach, endings = np.empty(self.ranges.shape), np.empty((len(self.tree.endings), HANDS))
        endings[0] = PRIOR
        for first, end in pairwise(np.searchsorted(self.tree.turns, range(self.tree.players + 1))):
            folding, pushes = self.tree.folding[first:end], self.pushes[first:end]
            reach[first:end] = endings[folding]
            endings[first + 1 : end + 1] = reach[first:end] * pushes
            endings[folding] = reach[first:end] * (1 - pushes)
        return reach, endings.sum(axis=1)


@kernel
def _follow_actions(
    folding: Ints, all_ins: Ints, ranges: Floats, after_folds: Floats, after_calls: Floats, pushes: Floats
) -> None:
    """Fill in the arrays of a `Flow`.

    `after_folds` and `after_calls` are (endings, 169): how much likelier all the folds on the way, and all the pushes
    but the first, make each hand. One push is left out since that earlier player's own is among them.
    """
    weights, taken, dealt = scratch(HANDS, np.float32), scratch(HANDS, np.float32), scratch(HANDS, np.float32)
    for hand in range(HANDS):
        after_folds[0, hand] = after_calls[0, hand] = 1
    for decision in range(len(folding)):
        folded, pushed, chances = folding[decision], decision + 1, ranges[decision]
        for hand in range(HANDS):
            after_folds[pushed, hand], after_calls[pushed, hand] = after_folds[folded, hand], after_calls[folded, hand]
            weights[hand] = after_folds[folded, hand] * after_calls[folded, hand]
        _holdings_beside(weights, dealt)
        for hand in range(HANDS):
            weights[hand] *= chances[hand] + _TINY
        all_taken = _holdings_beside(weights, taken)
        all_left = _TINY
        for hand in range(HANDS):
            pushes[decision, hand] = min(taken[hand] / dealt[hand], np.float32(1))
            dealt[hand] = max(dealt[hand] - taken[hand], np.float32(0)) + _TINY * dealt[hand]
        for hand in range(0, HANDS, _RANKS + 1):
            all_left += dealt[hand]
        for hand in range(HANDS):
            after_folds[folded, hand] *= dealt[hand] / all_left * np.float32(_RANKS)
        for hand in range(HANDS if all_ins[decision] else 0):
            after_calls[pushed, hand] *= max(taken[hand] / all_taken, _TINY)


@inline
def _holdings_beside(weights: Floats, beside: Floats) -> np.float32:
    """Fill in `beside`: for each hand, the weight of the holdings that share no card with it. Return the total weight."""
    with_card = scratch(_RANKS, np.float32)
    for rank in range(_RANKS):
        with_card[rank] = 0
    for other in range(_RANKS):
        for rank in range(_RANKS):
            row, column = _RANKS * other + rank, _RANKS * rank + other
            with_card[rank] += (weights[row] * _HOLDINGS[row] + weights[column] * _HOLDINGS[column]) * np.float32(0.25)
    total = np.float32(0)
    for rank in range(_RANKS):
        total += np.float32(2) * with_card[rank]
    for one in range(_RANKS):
        for other in range(_RANKS):
            beside[_RANKS * one + other] = total - with_card[one] - with_card[other] + weights[_RANKS * one + other]
    return total
