"""A quick model of a showdown of four or more, which follows the ranges as they change.

It is Luce's rule: against several rivals, the odds against a hand are the sum of its odds against each. That is good
to a few points of equity. A *view* is one such ending, as one of its contenders, the *hero*, sees it.
"""

from collections.abc import Callable

import numpy as np

from poker.arrays import Floats, Ints
from poker.holdem.cards.deck import HANDS
from poker.holdem.cards.equity import DEALS, EQUITIES
from poker.holdem.engine.structure import MAX_SEATS
from poker.holdem.solving.card_removal import with_slips
from poker.holdem.solving.hand_tree import LISTED_FINISHES, NO_DECISION, HandTree
from poker.jit import kernel, lowest_bit, scratch

Worths = Callable[[Ints, Floats], Floats]
"""From the arguments of `HandTree.stacks_after` to what each showdown is worth to each player."""

_LOSES_AND_WINS = np.hstack([(DEALS * (1 - EQUITIES)).T, (DEALS * EQUITIES).T]).astype(np.float32)
_LEAST_SWING = 1e-4  # of `Gains.unit`
_MOST_CHAINS, _RUNGS = 2 ** (MAX_SEATS - 1), MAX_SEATS + 1
_ALL_RUNGS = MAX_SEATS * _RUNGS


def strengths_of(leads: np.ndarray, ties: np.ndarray | bool = False) -> Floats:
    """(showdowns, players): strengths, from whether each contender beats or ties the best before it in `by_stake`."""
    return np.asarray(leads.cumsum(axis=1) * (leads | ties))


class CrowdModel:
    """Ties aside, a showdown is a *chain*: a bit for each contender after the first in `HandTree.by_stake`, which says
    whether it beats all those before it. Under Luce's rule those bits are independent.
    """

    def __init__(self, tree: HandTree, worths: Worths) -> None:
        self.tree, self.contenders, places = tree, tree.stays.sum(axis=1), np.arange(tree.players)
        self.is_crowd = self.contenders > max(LISTED_FINISHES)
        self.endings, self.heroes = np.nonzero(places < (self.contenders * self.is_crowd)[:, None])
        self.turns = tree.by_stake[self.endings, self.heroes]
        self.met = np.take_along_axis(tree.met, tree.by_stake, axis=1)

        chains = 2 ** (self.contenders - 1) * self.is_crowd
        ending_of_chain, starts = np.arange(len(chains)).repeat(chains), chains.cumsum() - chains
        bits = (2 * (np.arange(chains.sum()) - starts[ending_of_chain]) + 1)[:, None] >> places & 1
        self._chain_worths = worths(ending_of_chain, strengths_of(bits == 1))
        most, least = (end.reduceat(self._chain_worths, starts[self.is_crowd]) for end in (np.maximum, np.minimum))
        nth_crowd = self.is_crowd.cumsum()[self.endings] - 1
        self.swings = np.maximum((most - least)[nth_crowd, self.turns], _LEAST_SWING)
        """(views,): how much is at stake for the hero."""

        self._followed = np.full((len(tree.decisions), HANDS), np.nan, np.float32)
        self._odds = np.empty((len(tree.decisions) + 1, HANDS), np.float32)  # against each hand, from each range
        self._strengths = np.ones(len(self._odds))  # each range's odds on beating a random hand
        self._ladders = np.empty((len(self.endings), _RUNGS), np.float32)
        self.expected = np.zeros(tree.met.shape, np.float32)
        """(endings, players): what each crowd is worth to each player, whatever its hand."""

    def follow(self, ranges: Floats) -> None:
        changed = np.flatnonzero((ranges != self._followed).any(axis=1))  # most ranges soon stop changing
        rows = np.append(changed, NO_DECISION)
        loses, wins = np.hsplit(with_slips(ranges[changed]) @ _LOSES_AND_WINS, 2)
        self._odds[rows], self._strengths[rows] = loses / wins, loses.sum(axis=1) / wins.sum(axis=1)
        self._followed[changed] = ranges[changed]
        sizes = self.contenders * self.is_crowd
        _ladders(sizes, self.tree.by_stake, self._strengths[self.met], self._chain_worths, self._ladders, self.expected)

    def fill(self, corrections: Floats, values: Floats) -> None:
        """Write the contenders' part of the (endings, players, 169) `values`. `corrections` is (views, 169)."""
        views = self.endings, self.heroes, self.turns
        _fill(*views, self.contenders, self.met, self._ladders, self._odds, corrections, values)


@kernel
def _ladders(sizes: Ints, by_stake: Ints, strengths: Floats, worths: Floats, ladders: Floats, expected: Floats) -> None:
    """A view's ladder has the hero's worth if it beats none of the contenders before it, or those up to each place.

    So rung 0 is a loss of every pot, and rung `n` is a loss to the contender at place `n`, or for the last, to nobody.
    """
    chances = scratch(_MOST_CHAINS, np.float64)
    sums, totals = scratch(_ALL_RUNGS, np.float64), scratch(_ALL_RUNGS, np.float64)
    view = first = 0
    for ending in range(len(sizes)):
        size, so_far = sizes[ending], strengths[ending, 0]
        if not size:
            continue
        chances[0] = 1
        for place in range(1, size):
            so_far += strengths[ending, place]
            leads, half = strengths[ending, place] / so_far, 1 << place - 1
            for chain in range(half):
                chances[half + chain], chances[chain] = chances[chain] * leads, chances[chain] * (1 - leads)
        for cell in range(size * _RUNGS):
            sums[cell] = totals[cell] = 0
        for turn in range(expected.shape[1]):
            expected[ending, turn] = 0
        for chain in range(1 << size - 1):
            leaders, worth = 2 * chain + 1 | 1 << size, worths[first + chain]
            for turn in range(expected.shape[1]):
                expected[ending, turn] += chances[chain] * worth[turn]
            for hero in range(size):
                cell = hero * _RUNGS + lowest_bit(leaders >> hero + 1 << hero + 1) * (leaders >> hero & 1)
                sums[cell] += chances[chain] * worth[by_stake[ending, hero]]
                totals[cell] += chances[chain]
        for hero in range(size):
            for rung in range(size + 1):
                cell = hero * _RUNGS + rung
                ladders[view + hero, rung] = sums[cell] / totals[cell] if totals[cell] else 0
        view, first = view + size, first + (1 << size - 1)


@kernel
def _fill(
    endings: Ints,
    heroes: Ints,
    turns: Ints,
    contenders: Ints,
    met: Ints,
    ladders: Floats,
    odds: Floats,
    corrections: Floats,
    values: Floats,
) -> None:
    one_in = scratch(HANDS, np.float32)  # the hero beats all the contenders so far once in so many showdowns
    for view in range(len(endings)):
        worth, hero, below = values[endings[view], turns[view]], heroes[view], ladders[view, 0]
        for hand in range(HANDS):
            one_in[hand], worth[hand] = 1, below + corrections[view, hand]
        for place in range(contenders[endings[view]]):
            if place != hero:
                rival = odds[met[endings[view], place]]
                for hand in range(HANDS):
                    one_in[hand] += rival[hand]
            if place >= hero:
                step, below = ladders[view, place + 1] - below, ladders[view, place + 1]
                for hand in range(HANDS):
                    worth[hand] += step / one_in[hand]
