"""How three ranges finish at a showdown."""

from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from poker.arrays import Floats
from poker.holdem.cards.deck import PRIOR

TRIO_TABLES = Path(__file__).parent / "data" / "trios.npz"
FINISHES = [places for places in product(range(3), repeat=3) if set(places) == set(range(max(places) + 1))]
"""The 13 ways: each player's place, from 0, where equals tie."""


class Trios(NamedTuple):
    basis: Floats  # (169, rank)
    core: Floats  # (rank * rank, 13 * rank): the second and third player, by the finish and the first

    def finishes(self, second: Floats, third: Floats) -> Floats:
        """(pairs of ranges, 13, rank). Times `basis.T`, each hand's weight for each finish against the two ranges."""
        one, other = ((own * PRIOR).astype(np.float32) @ self.basis for own in (second, third))
        pairs = (one[:, :, None] * other[:, None, :]).reshape(len(one), -1)
        return (pairs @ self.core).reshape(len(one), len(FINISHES), -1)


@cache
def trios(rank: int) -> Trios:
    """A lower rank is quicker and rougher."""
    with np.load(TRIO_TABLES) as tables:
        basis, kinds = tables["basis"][:, :rank], tables["core"][:, :rank, :rank, :rank]
    by_finish = []
    for places in FINISHES:
        best_first = np.argsort(places, kind="stable")
        a, b, c = sorted(places)
        by_finish.append(kinds[(a == b) + 2 * (b == c)].transpose(np.argsort(best_first)))
    return Trios(np.ascontiguousarray(basis), np.transpose(by_finish, (2, 3, 0, 1)).reshape(rank * rank, -1))
