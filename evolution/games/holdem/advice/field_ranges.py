"""What the field that a run was trained against does in one hand."""

import numpy as np

from evolution.core.arrays import Array
from evolution.games.holdem.values.contest import Contest
from poker.holdem.solving.hand_tree import HandTree, ranges_in


def field_ranges(contest: Contest, tree: HandTree, level: int, hero: int, scale: int = 1) -> dict[int, Array]:
    """The range at each decision but those of the `hero`'s turn, by its number in the tree.

    Any of the field's players may be in a seat, so a range is their mean, by how often each is met.
    """
    others, ranges = contest.lineups[:, 1:], np.zeros(())
    for player in np.unique(others):
        chance = contest.chances @ (others == player).mean(axis=1)
        ranges = ranges + chance * ranges_in(tree, contest.forms[player], contest.structure, level, scale)
    return {number: np.minimum(ranges[number], 1) for number in np.flatnonzero(tree.turns != hero).tolist()}
