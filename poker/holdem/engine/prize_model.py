"""What stacks are worth in prizes, under the independent chip model."""

from typing import NamedTuple

import numpy as np

from poker.arrays import Floats, Ints
from poker.holdem.engine.settlement import prize_for_bust
from poker.holdem.engine.structure import MAX_SEATS, Structure
from poker.jit import inline


class PrizeModel(NamedTuple):
    prizes: Floats  # by place
    paid: int
    chips: int
    reach: Floats  # working space, a cell for each set of players; left all zero
    queue: Ints

    @classmethod
    def of(cls, structure: Structure) -> "PrizeModel":
        sets, chips = 1 << MAX_SEATS, structure.all_chips
        return cls(structure.prize_shares, structure.paid_places, chips, np.zeros(sets), np.zeros(sets, np.int64))


@inline
def prize_value(model: PrizeModel, before: Ints, stacks: Ints, players: int, own: int) -> float:
    """Places are drawn from the first down, in proportion to chips (Malmuth and Harville).

    Those with no chips left are placed by their stacks `before` the hand.
    """
    if model.paid == 1:
        return float(stacks[own] / model.chips)
    if not stacks[own]:
        survivors, busted = 0, 0
        for turn in range(players):
            survivors += stacks[turn] > 0
            busted |= int(stacks[turn] == 0) << turn
        return prize_for_bust(before, busted, own, model.prizes[survivors:])
    value, head, tail = 0.0, 0, 1
    model.queue[0], model.reach[0] = 0, 1.0
    while head < tail:  # over the sets of players who may finish ahead
        ahead, place, chips = model.queue[head], 0, model.chips
        for turn in range(players):
            place += ahead >> turn & 1
            chips -= stacks[turn] * (ahead >> turn & 1)
        per_chip, model.reach[ahead] = model.reach[ahead] / chips, 0.0
        value += per_chip * stacks[own] * model.prizes[place]
        for turn in range(players if place + 1 < model.paid else 0):
            if turn != own and stacks[turn] and not ahead >> turn & 1:
                model.queue[tail] = ahead | 1 << turn
                tail += model.reach[ahead | 1 << turn] == 0
                model.reach[ahead | 1 << turn] += per_chip * stacks[turn]
        head += 1
    return value
