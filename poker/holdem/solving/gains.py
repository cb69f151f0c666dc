"""What each hand gains by pushing at each decision of a hand, given everyone's ranges.

A player's own cards bear on what each other player holds, and at a showdown the contenders' cards bear on one
another. Players fold low cards, so each fold leaves better hands for the rest, and fewer low cards for the board.
Showdowns of two or three come from tables. Larger ones are in `crowds.py`.
"""

from typing import NamedTuple

import numpy as np

from poker.arrays import Floats, Ints
from poker.holdem.cards.deck import HANDS, PRIOR
from poker.holdem.cards.equity import DEALS, DUEL_FINISHES
from poker.holdem.cards.trios import trios
from poker.holdem.solving.card_removal import Flow, with_slips
from poker.holdem.solving.crowds import Crowds
from poker.holdem.solving.hand_tree import LISTED_FINISHES, HandTree
from poker.holdem.solving.worth import Worth
from poker.jit import kernel

_PRIOR = PRIOR.astype(np.float32)
_DUELS = np.hstack([(DEALS * chances).T for chances in DUEL_FINISHES]).astype(np.float32)
_BOARD_EFFECT = 0.1  # the equity that a hand gains when its ranks are so rich in the deck that it is twice as likely
_MOST_PLAYERS_IN_FINE = 6
_FINE_RANK, _COARSE_RANK = 32, 24


class _Showdowns(NamedTuple):
    """The endings with two contenders, or those with three, as each contender in turn sees them."""

    endings: Ints  # (endings,)
    turns: Ints  # (endings, contenders)
    rows: Ints  # (endings, contenders): of the ranges
    others: Ints  # (contenders, contenders - 1)
    worths: Floats  # (endings, finishes, players)
    seen_worths: Floats  # (endings, contenders, finishes): as that contender sees the finishes, with itself first


class Assessment(NamedTuple):
    """The gains and values that follow from everyone's ranges, in units of `Gains.unit`."""

    ranges: Floats  # (decisions, 169)
    gains: Floats  # (decisions, 169): pushing less folding
    reach: Floats  # (decisions, 169): the chance of coming there with each hand
    values: Floats  # (players,): expected after the hand


class Gains:
    def __init__(self, tree: HandTree, worth: Worth) -> None:
        self.tree, self._worth = tree, worth
        self._trios = trios(_FINE_RANK if tree.players <= _MOST_PLAYERS_IN_FINE else _COARSE_RANK)
        self.values_before = worth.of_stacks(np.array(tree.hand.stacks))
        self.unit = min(float(self.values_before.sum()), 1)
        """The share of the prizes in which gains are counted, so that one table of many is solved as finely as a last."""
        contenders = tree.stays.sum(axis=1)
        self._showdowns = [self._listed(count) for count in (2, 3) if count in contenders]
        self.crowds = Crowds(tree, self._worths) if contenders.max() > max(LISTED_FINISHES) else None
        self._uncontested = self._worths(np.arange(len(contenders)), np.zeros(tree.met.shape))
        self._values = np.empty((*tree.met.shape, HANDS), np.float32)

    def _worths(self, endings: Ints, strengths: Floats) -> Floats:
        """(showdowns, players): what each player gains in the hand."""
        changes = self._worth.of_showdowns(self.tree, endings, strengths) - self.values_before
        return (changes / self.unit).astype(np.float32)

    def _listed(self, count: int) -> _Showdowns:
        tree, finishes = self.tree, list(LISTED_FINISHES[count])
        endings = np.flatnonzero(tree.stays.sum(axis=1) == count)
        turns = np.nonzero(tree.stays[endings])[1].reshape(-1, count)
        rows = tree.met[endings[:, None], turns]
        worths = self._worths(*tree.listed_finishes(endings)).reshape(len(endings), len(finishes), -1)
        others = [[other for other in range(count) if other != hero] for hero in range(count)]
        seen = [
            [finishes.index((*places[1 : hero + 1], places[0], *places[hero + 1 :])) for places in finishes]
            for hero in range(count)
        ]
        seen_worths = worths[np.arange(len(endings))[:, None, None], np.array(seen), turns[:, :, None]]
        return _Showdowns(endings, turns, rows, np.array(others), worths, seen_worths)

    def _value_endings(self, flow: Flow) -> tuple[Floats, Floats]:
        """What each ending is worth to each player: (endings, players, 169) by hand, and (endings, players) over all hands."""
        worths, in_the_pot = self._uncontested.copy(), []
        shown, richness = with_slips(flow.ranges), flow.after_folds / (flow.after_folds @ _PRIOR)[:, None]
        for showdowns in self._showdowns:
            by_hand, chances = self._show_down(showdowns, shown, richness)
            chances /= chances.sum(axis=1, keepdims=True)
            worths[showdowns.endings] = (chances[:, None] @ showdowns.worths)[:, 0]
            in_the_pot.append((showdowns.endings[:, None], showdowns.turns, by_hand))
        if self.crowds:
            self.crowds.follow(flow.ranges)
            worths[self.crowds.is_crowd] = (self.crowds.expected + self.crowds.bystanders)[self.crowds.is_crowd]
        self._values[:] = worths[:, :, None]
        for endings, turns, by_hand in in_the_pot:
            self._values[endings, turns] = by_hand
        if self.crowds:
            self.crowds.fill(self.crowds.by_hand, self._values)
        return self._values, worths

    def _show_down(self, showdowns: _Showdowns, shown: Floats, richness: Floats) -> tuple[Floats, Floats]:
        """Each contender's worth with each hand, and the weight of each finish. `richness` is (all endings, 169)."""
        in_deck = richness[showdowns.endings, None]
        held = shown[showdowns.rows] * in_deck
        if held.shape[1] == 2:
            by_hand, chances = self._duels(showdowns, held)
        else:  # to be quick, a range has one weighting in all of these: that of the ending which its push leads to
            by_hand, chances = self._three_ways(showdowns, shown * np.vstack([richness[1:], shown[-1:]]))
        of_ranges = (held * in_deck) @ _PRIOR / (held @ _PRIOR)
        lead = in_deck - of_ranges[:, showdowns.others].mean(axis=2, keepdims=True)
        least, most = showdowns.seen_worths.min(axis=2, keepdims=True), showdowns.seen_worths.max(axis=2, keepdims=True)
        return np.clip(by_hand + _BOARD_EFFECT * (most - least) * lead, least, most), chances

    @staticmethod
    def _duels(showdowns: _Showdowns, held: Floats) -> tuple[Floats, Floats]:
        weights = (held[:, ::-1].reshape(-1, HANDS) @ _DUELS).reshape(*showdowns.seen_worths.shape, HANDS)
        by_hand = (showdowns.seen_worths[:, :, None] @ weights)[:, :, 0] / weights.sum(axis=2)
        return by_hand, (weights[:, 0] @ held[:, 0, :, None])[..., 0]

    def _three_ways(self, showdowns: _Showdowns, shown: Floats) -> tuple[Floats, Floats]:
        basis, worths = self._trios.basis, showdowns.seen_worths
        weights = self._trios.finishes(shown, *showdowns.rows[:, showdowns.others].reshape(-1, 2).T)
        total, dealt = (worths.reshape(len(weights), 1, -1) @ weights)[:, 0], weights.sum(axis=1)
        by_hand = ((total @ basis.T) / np.maximum(dealt @ basis.T, 1e-9)).reshape(*showdowns.rows.shape, HANDS)
        chances = (weights[::3] @ ((shown[showdowns.rows[:, 0]] * _PRIOR) @ basis)[:, :, None])[..., 0]
        return by_hand, np.maximum(chances, 1e-30)

    def of(self, ranges: Floats) -> Floats:
        """(decisions, 169): what each hand gains by pushing over folding. This is the quick part of `assess`."""
        flow = Flow(self.tree, ranges)
        return self._work_back(flow, self._value_endings(flow)[0], every_player=False)

    def assess(self, ranges: Floats) -> Assessment:
        flow = Flow(self.tree, ranges)
        (by_hand, worths), (reach, ending_chances) = self._value_endings(flow), flow.chances()
        gains = self._work_back(flow, by_hand, every_player=True)
        # Each player's view leaves out a little, which is spread over them all. Other tables may gain what this loses.
        changes, before = by_hand[0] @ PRIOR, self.values_before / self.unit
        left_out = ending_chances @ worths.sum(axis=1, dtype=float) - changes.sum()
        return Assessment(ranges, gains, reach, before + changes + left_out * before / before.sum())

    def _work_back(self, flow: Flow, values: Floats, *, every_player: bool) -> Floats:
        """Work the gains back from the endings' values. With `every_player`, `values[0]` ends as the whole hand's values."""
        gains = np.empty_like(flow.ranges)
        _back_up(self.tree.turns, self.tree.folding, flow.ranges, flow.pushes, every_player, values, gains)
        return gains


def regrets(gains: Floats, ranges: Floats) -> Floats:
    """What each hand loses by its chance of pushing, against the better choice."""
    return np.asarray(np.maximum(gains, 0) - ranges * gains)


@kernel
def _back_up(
    turns: Ints, folding: Ints, ranges: Floats, pushes: Floats, every_player: bool, values: Floats, gains: Floats
) -> None:
    """From the last turn to the first, each decision's value replaces that of the ending where its player folds."""
    for decision in range(len(turns) - 1, -1, -1):
        turn, if_pushed, if_folded = turns[decision], values[decision + 1], values[folding[decision]]
        for hand in range(HANDS):
            gains[decision, hand] = if_pushed[turn, hand] - if_folded[turn, hand]
        for player in range(values.shape[1] if every_player else turn):
            chances = ranges[decision] if player == turn else pushes[decision]
            pushed, folded = if_pushed[player], if_folded[player]
            for hand in range(HANDS):
                folded[hand] += chances[hand] * (pushed[hand] - folded[hand])
