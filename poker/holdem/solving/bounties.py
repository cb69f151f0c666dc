"""What an ending is worth when each player has a price on its head."""

from dataclasses import dataclass

import numpy as np

from poker.arrays import Floats, Ints
from poker.holdem.solving.hand_tree import HandTree
from poker.holdem.solving.worth import Worth


@dataclass(frozen=True, eq=False)
class WithBounties(Worth):
    """The worth of the places, plus the cash won, plus a share by chips of all the bounty money still on heads.

    That last term is a convention. Money is in shares of the prizes, so a table can be worth more than 1.
    """

    places: Worth
    bounties: Floats  # (players,)
    is_progressive: bool = False  # half of a bounty is paid, and half goes on the winner's head
    other_bounties: float = 0  # the sums over the other tables
    other_chips: float = 0

    def of_stacks(self, stacks: Floats | Ints, before: Ints | None = None) -> Floats:
        """What the stacks are worth, as if no bounty had been paid."""
        on_heads = self.bounties.sum() + self.other_bounties
        return np.asarray(self.places.of_stacks(stacks, before) + self._chip_shares(stacks) * on_heads)

    def of_showdowns(self, tree: HandTree, endings: Ints, strengths: Floats) -> Floats:
        stacks = tree.stacks_after(endings, strengths)
        cash = _claimed(tree, endings, strengths, self.bounties * (stacks == 0))
        if self.is_progressive:
            cash /= 2
        off_heads = self._chip_shares(stacks) * cash.sum(axis=1, keepdims=True)
        return np.asarray(self.of_stacks(stacks, tree.hand.placing_chips) + cash - off_heads)

    def _chip_shares(self, stacks: Floats | Ints) -> Floats:
        return np.asarray(stacks / (stacks.sum(axis=-1, keepdims=True) + self.other_chips))


def _claimed(tree: HandTree, endings: Ints, strengths: Floats, lost: Floats) -> Floats:
    """(showdowns, players): the cash won. A `lost` bounty is shared by the winners of its player's last chips."""
    stakes = np.where(tree.stays, tree.stakes, -1)[endings]
    by_turn = np.empty(strengths.shape)
    np.put_along_axis(by_turn, tree.by_stake[endings], strengths, axis=1)
    claimed = np.zeros(lost.shape)
    for victim in range(tree.players):
        rows = np.flatnonzero(lost[:, victim])
        in_the_pot = np.where(stakes[rows] >= stakes[rows, victim, None], by_turn[rows], -np.inf)
        wins = in_the_pot == in_the_pot.max(axis=1, keepdims=True)
        claimed[rows] += wins * (lost[rows, victim] / wins.sum(axis=1))[:, None]
    return claimed
