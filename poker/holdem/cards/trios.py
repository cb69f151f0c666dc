"""How three ranges finish at a showdown."""

from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from poker.arrays import Floats, Ints
from poker.holdem.cards.deck import PRIOR

TRIO_TABLES = Path(__file__).parent / "data" / "trios.npz"
_PRIOR = PRIOR.astype(np.float32)
FINISHES = [places for places in product(range(3), repeat=3) if set(places) == set(range(max(places) + 1))]
"""The 13 ways: each player's place, from 0, where equals tie."""


class Trios(NamedTuple):
    basis: Floats  # (169, rank)
    core: Floats  # (rank, rank * 13 * rank): the second player, by the third, the finish and the first

    def finishes(self, ranges: Floats, second: Ints, third: Ints) -> Floats:
        """(pairs, 13, rank): times `basis.T`, each hand's weight for each finish against each pair of rows of `ranges`."""
        rank, (rows, row_of_pair) = len(self.core), np.unique(second, return_inverse=True)
        seconds, thirds = ((ranges[some] * _PRIOR) @ self.basis for some in (rows, third))
        weights = np.empty((len(third), len(FINISHES) * rank), np.float32)
        for row, against_second in enumerate(seconds @ self.core):  # many pairs share their second range
            pairs = row_of_pair == row
            weights[pairs] = thirds[pairs] @ against_second.reshape(rank, -1)
        return weights.reshape(len(third), len(FINISHES), rank)


@cache
def trios(rank: int) -> Trios:
    """Load the table of three-way finishes, compressed to `rank`. A lower rank is quicker and rougher."""
    with np.load(TRIO_TABLES) as tables:
        basis, kinds = tables["basis"][:, :rank], tables["core"][:, :rank, :rank, :rank]
    by_finish = []
    for places in FINISHES:
        best_first = np.argsort(places, kind="stable")
        a, b, c = sorted(places)
        by_finish.append(kinds[(a == b) + 2 * (b == c)].transpose(np.argsort(best_first)))
    return Trios(np.ascontiguousarray(basis), np.transpose(by_finish, (2, 3, 0, 1)).reshape(rank, -1))
