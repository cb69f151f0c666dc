"""Every holding on a flop against whole ranges at once, with card removal, in time linear in the holdings."""

import numpy as np

from poker.arrays import Floats, Ints
from poker.jit import inline, kernel

_ANY_CARD = 52  # the row of a tally that counts every holding, after a row for those with each card


def meet_ranges(cards: Ints, strengths: Ints, ranges: Floats) -> tuple[Floats, Floats]:
    """How each holding fares against each range, among the holdings of that range that share no card with it.

    Args:
        cards: (flops, holdings, 2). A flop's holdings are distinct, and in order from the weakest up.
        strengths: (flops, holdings).
        ranges: (flops, holdings, ranges): each holding's weight in each range, in single precision.

    Returns:
        In the shape of `ranges`: the weight that a holding beats less the weight that beats it, and all that it meets.
    """
    leads, met = np.empty_like(ranges), np.empty_like(ranges)
    _sweep(cards, strengths, ranges, np.empty((_ANY_CARD + 1, ranges.shape[2])), leads, met)
    return leads, met


@kernel
def _sweep(cards: Ints, strengths: Ints, ranges: Floats, tally: Floats, leads: Floats, met: Floats) -> None:
    for flop in range(len(cards)):
        _sweep_flop(cards[flop], strengths[flop], ranges[flop], tally, leads[flop], met[flop])


@inline
def _sweep_flop(cards: Ints, strengths: Ints, ranges: Floats, tally: Floats, leads: Floats, met: Floats) -> None:
    """A holding's lead is the weaker weight, plus the weight that is no stronger, less all the weight."""
    tally[:] = 0
    everyone, columns, start = tally[_ANY_CARD], ranges.shape[1], 0
    while start < len(cards):
        end = start + 1
        while end < len(cards) and strengths[end] == strengths[start]:
            end += 1
        for holding in range(start, end):
            first, second, lead = tally[cards[holding, 0]], tally[cards[holding, 1]], leads[holding]
            for column in range(columns):
                lead[column] = everyone[column] - first[column] - second[column]
        for holding in range(start, end):
            for row in (np.int64(cards[holding, 0]), np.int64(cards[holding, 1]), _ANY_CARD):
                sums, own = tally[row], ranges[holding]
                for column in range(columns):
                    sums[column] += own[column]
        for holding in range(start, end):
            first, second, lead = tally[cards[holding, 0]], tally[cards[holding, 1]], leads[holding]
            for column in range(columns):
                lead[column] += everyone[column] - first[column] - second[column]
        start = end
    for holding in range(len(cards)):
        first, second, own = tally[cards[holding, 0]], tally[cards[holding, 1]], ranges[holding]
        lead, whole = leads[holding], met[holding]
        for column in range(columns):
            others = everyone[column] - first[column] - second[column]
            lead[column] -= others
            whole[column] = others + own[column]  # both of its cards took the holding itself away
