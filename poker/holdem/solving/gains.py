"""What each hand gains by pushing at each decision of a hand, given everyone's ranges.

A player's own cards bear on what each other player holds, and at a showdown the contenders' cards bear on one
another. Each fold makes the later players' hands a little better. Folded cards have no bearing on the board.
"""

from typing import NamedTuple

import numpy as np

from poker.arrays import Floats, Ints
from poker.holdem.cards.deck import HAND_NAMES, HANDS, PRIOR
from poker.holdem.cards.equity import DEALS, EQUITIES, TIES
from poker.holdem.cards.groups import HAND_ORDER
from poker.holdem.cards.trios import trios
from poker.holdem.solving.hand_tree import HandTree, contenders, finishes_of
from poker.holdem.solving.icm import icm_values

_FACING = (DEALS / PRIOR[:, None]).T.astype(np.float32)  # ranges @ this: how often they push, given one's own hand
_DUELS = np.hstack([_FACING * own.T for own in (EQUITIES - TIES / 2, TIES, 1 - EQUITIES - TIES / 2)]).astype(np.float32)
# A range that is empty is taken for a slip, made with good hands, so that the decisions after it have an answer.
_SLIP = (1e-5 * np.exp(-np.array([HAND_ORDER.index(name) for name in HAND_NAMES]) / 8)).astype(np.float32)
_MOST_PLAYERS_IN_FINE = 6
_FINE_RANK, _COARSE_RANK = 32, 24


class _Showdowns(NamedTuple):
    """The endings with some number of contenders, each seen by each of them in turn."""

    endings: Ints  # (endings,)
    turns: Ints  # (endings, contenders)
    rivals: Ints  # (endings, contenders, contenders - 1): rows of the ranges
    own: Ints  # (endings,): the first contender's row
    worths: Floats  # (endings, finishes, players)
    own_worths: Floats  # (endings, contenders, finishes): as that contender sees the finishes, with itself first


class Gains:
    def __init__(self, tree: HandTree, prizes: Floats) -> None:
        self.tree, before = tree, np.array(tree.hand.stacks)
        self.trios = trios(_FINE_RANK if tree.players <= _MOST_PLAYERS_IN_FINE else _COARSE_RANK)
        stacks = [tree.hand.stacks_after(ending, places) for ending in tree.endings for places in finishes_of(ending)]
        self.at_first = icm_values(before, prizes)
        worths = (icm_values(np.array(stacks), prizes, before) - self.at_first).astype(np.float32)
        by_ending = np.split(worths, np.cumsum([len(finishes_of(ending)) for ending in tree.endings])[:-1])
        self.uncontested = np.array([own[0] for own in by_ending])
        self.showdowns = [own for count in (2, 3) if (own := self._showdowns(count, by_ending))]
        self.turn_of = np.array([len(decision.after) for decision in tree.decisions], int)
        self.pushing, self.folding = (np.array([own[side] for own in tree.decisions], int) for side in (1, 2))
        ends = np.searchsorted(self.turn_of, range(tree.players + 1))
        self.by_turn = [(turn, slice(*ends[turn : turn + 2])) for turn in range(tree.players) if turn in self.turn_of]

    def _showdowns(self, count: int, by_ending: list[Floats]) -> _Showdowns | None:
        numbers = [number for number, ending in enumerate(self.tree.endings) if len(contenders(ending)) == count]
        if not numbers:
            return None
        endings = [self.tree.endings[number] for number in numbers]
        turns, rows = np.array(list(map(contenders, endings))), np.array(list(map(self.tree.range_rows, endings)))
        worths, finishes = np.array([by_ending[number] for number in numbers]), list(finishes_of(endings[0]))
        others = [[other for other in range(count) if other != own] for own in range(count)]
        seen = [[finishes.index((*own[1 : me + 1], own[0], *own[me + 1 :])) for own in finishes] for me in range(count)]
        own_worths = worths[np.arange(len(numbers))[:, None, None], np.array(seen), turns[:, :, None]]
        return _Showdowns(np.array(numbers), turns, rows[:, others], rows[:, 0], worths, own_worths)

    def _endings(self, ranges: Floats, bunching: Floats) -> Floats:
        """(endings, players, 169): what each ending is worth to each player with each hand."""
        ranges = np.vstack([(ranges + _SLIP) * bunching, np.ones(HANDS, np.float32)])
        ranges /= ranges.max(axis=1, keepdims=True)
        worths, in_the_pot = self.uncontested.copy(), []
        for endings, turns, rivals, own, by_finish, own_worths in self.showdowns:
            weights: Floats
            if turns.shape[1] == 2:
                weights = (ranges[rivals.ravel()] @ _DUELS).reshape(*own_worths.shape, HANDS)
                by_hand = (own_worths[:, :, None] @ weights)[:, :, 0] / weights.sum(axis=2)
                chances = (weights[:, 0] @ (ranges[own] * PRIOR)[:, :, None])[..., 0]
            else:
                basis, (second, third) = self.trios.basis, ranges[rivals.reshape(-1, 2).T]
                weights = self.trios.finishes(second, third)
                total, dealt = (own_worths.reshape(len(weights), 1, -1) @ weights)[:, 0], weights.sum(axis=1)
                by_hand = ((total @ basis.T) / np.maximum(dealt @ basis.T, 1e-9)).reshape(*turns.shape, HANDS)
                by_hand = by_hand.clip(own_worths.min(axis=2, keepdims=True), own_worths.max(axis=2, keepdims=True))
                chances = np.maximum((weights[::3] @ ((ranges[own] * PRIOR) @ basis)[:, :, None])[..., 0], 1e-30)
            worths[endings] = ((chances / chances.sum(axis=1, keepdims=True))[:, None] @ by_finish)[:, 0]
            in_the_pot.append((endings[:, None], turns, by_hand))
        values = np.repeat(worths[:, :, None], HANDS, axis=2)
        for rows, columns, own_values in in_the_pot:
            values[rows, columns] = own_values
        return values

    def _after_folds(self, ranges: Floats) -> tuple[Floats, Floats]:
        """For each decision: how the folds before it weigh each hand, and its chance of a push as each other hand sees it."""
        folds = (1 + 1e-5 - ranges) @ _FACING
        folds /= folds.mean(axis=1, keepdims=True)
        by_ending, bunching = np.ones((len(self.tree.endings), HANDS), np.float32), np.empty_like(ranges)
        for _, own in self.by_turn:
            bunching[own] = by_ending[self.pushing[own]] = by_ending[self.folding[own]]
            by_ending[self.folding[own]] *= folds[own]
        return bunching, (ranges * bunching) @ _FACING / (bunching @ _FACING)

    def of(self, ranges: Floats) -> Floats:
        """(decisions, 169): pushing less folding, as a share of the prizes."""
        return self._work_back(ranges, every_player=False)[0]

    def values(self, ranges: Floats) -> Floats:
        """(players,): shares of the prizes. Each player's view leaves out a little, which is spread over them all."""
        changes = self._work_back(ranges, every_player=True)[1] @ PRIOR
        return np.asarray(self.at_first + changes - changes.sum() * self.at_first / self.at_first.sum())

    def _work_back(self, ranges: Floats, *, every_player: bool) -> tuple[Floats, Floats]:
        """From the last turn to the first, each decision's value replaces that of the ending where its player folds."""
        ranges = ranges.astype(np.float32)
        bunching, pushes = self._after_folds(ranges)
        values, gains = self._endings(ranges, bunching), np.empty_like(ranges)
        for turn, own in reversed(self.by_turn):
            players = self.tree.players if every_player else turn + 1
            change = values[self.pushing[own], :players] - values[self.folding[own], :players]
            gains[own] = change[:, turn]
            change *= pushes[own, None]
            change[:, turn] = gains[own] * ranges[own]
            values[self.folding[own], :players] += change
        return gains, values[0]

    def reach(self, ranges: Floats) -> Floats:
        """(decisions, 169): the chance of coming to each decision and holding each hand."""
        pushes, chances = self._after_folds(ranges.astype(np.float32))[1], np.empty((len(self.tree.endings), HANDS))
        chances[0], reach = PRIOR, np.empty(ranges.shape)
        for _, own in self.by_turn:
            reach[own] = chances[self.folding[own]]
            chances[self.pushing[own]], chances[self.folding[own]] = (
                reach[own] * pushes[own],
                reach[own] * (1 - pushes[own]),
            )
        return reach


def regrets(gains: Floats, ranges: Floats) -> Floats:
    """What each hand loses by its chance of pushing, against the better choice."""
    return np.asarray(np.maximum(gains, 0) - ranges * gains)
