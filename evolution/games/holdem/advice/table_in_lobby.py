"""Finding one table's players in a lobby's list of stacks, which may be a few hands old."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from evolution.core.arrays import Array
from evolution.core.errors import InputError

_CANDIDATES = 18  # rows, of which every choice is tried
_WEIGHT_OF_TOTAL = 10  # hands move chips within a table, so its total is far better evidence than any one stack
_MOST_MISPLACED = 0.1  # of the other tables' chips


def rows_of_table(lobby: Array, stacks: Sequence[int]) -> Array:
    """The rows of `lobby` that are most like the table's `stacks`, in their total above all."""
    if len(lobby) < len(stacks):
        raise InputError(
            f"--others has {len(lobby)} stacks, so it cannot include this table's {len(stacks)}. Leave out --includes-table."
        )
    candidates = sorted(_nearest_rows(lobby, stacks), key=lambda row: lobby[row])
    choices = np.array(list(combinations(candidates, len(stacks))))
    changes = lobby[choices] - np.sort(stacks)
    misplaced = np.abs(changes.sum(axis=1))
    best = (np.abs(changes).sum(axis=1) + _WEIGHT_OF_TOTAL * misplaced).argmin()
    if misplaced[best] > _MOST_MISPLACED * (lobby.sum() - lobby[choices[best]].sum()):
        raise InputError(
            f"No {len(stacks)} stacks in --others add up to about this table's chips, so this table cannot be found there. "
            "Take its players out of the list and give --excludes-table, or use newer counts."
        )
    return np.asarray(choices[best])


def _nearest_rows(lobby: Array, stacks: Sequence[int]) -> list[int]:
    """Each stack in turn takes the nearest row that is still free."""
    distances, rows = np.abs(lobby - np.array(stacks)[:, None]), list[int]()
    for pick in range(min(_CANDIDATES, len(lobby))):
        rows.append(int(distances[pick % len(stacks)].argmin()))
        distances[:, rows[-1]] = np.inf
    return rows
