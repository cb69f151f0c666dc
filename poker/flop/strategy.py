"""What the judge and the dealer need of a player."""

from abc import ABC, abstractmethod

import numpy as np

from poker.arrays import Floats, Ints, Seeds
from poker.chance import uniform, word
from poker.flop.betting import CALL, DECISIONS, FOLD, OWN_MOVES, RAISE
from poker.flop.flops import Flops
from poker.flop.plans import plans_of
from poker.jit import kernel

_UNREACHED = 1e-100  # where no member reaches a decision, each counts by its weight alone


class Strategy(ABC):
    """A mixture of members of one kind, of whom one is drawn for each hand. Most have a single member."""

    def __init__(self, flops: Flops, weights: Floats) -> None:
        self.flops, self.weights = flops, weights

    @abstractmethod
    def member_chances(self, member: int, views: Ints) -> Floats:
        """(views, DECISIONS, 3). Before the flop they depend on the view's hand alone."""

    def plans(self, views: Ints) -> Floats:
        """(views, MOVES)"""
        members = np.flatnonzero(self.weights).tolist()
        if len(members) == 1:
            return plans_of(self.member_chances(members[0], views))
        weighted = (self.weights[member] * plans_of(self.member_chances(member, views)) for member in members)
        return np.asarray(sum(weighted), np.float32)

    def chances(self, views: Ints) -> Floats:
        """(views, DECISIONS, 3): one way of playing that equals the mixture. A member counts as often as it gets there."""
        totals = np.zeros((len(views), DECISIONS, 3))
        for member in np.flatnonzero(self.weights).tolist():
            chances = self.member_chances(member, views)
            reaches = plans_of(chances)[:, OWN_MOVES[:DECISIONS], None].astype(float) + _UNREACHED
            totals += self.weights[member] * reaches * chances
        return np.asarray(totals / totals.sum(axis=2, keepdims=True))

    def choices(self, members: Ints, views: Ints, streams: Seeds) -> Ints:
        """(hands, DECISIONS): what would be done at each decision, given each hand's member, view and random stream."""
        choices = np.empty((len(views), DECISIONS), np.uint8)
        for member in np.unique(members).tolist():
            rows = np.flatnonzero(members == member)
            _draw_choices(self.member_chances(member, views[rows]), rows, streams, choices)
        return choices


@kernel
def _draw_choices(chances: Floats, rows: Ints, streams: Seeds, choices: Ints) -> None:
    for place in range(len(rows)):
        row = rows[place]
        for decision in range(DECISIONS):
            draw, own = uniform(word(streams[row], decision)), chances[place, decision]
            choices[row, decision] = FOLD if draw < own[FOLD] else RAISE if 1 - draw <= own[RAISE] else CALL
