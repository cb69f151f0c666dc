"""Which of a robot's decisions an opponent can profit from."""

from typing import NamedTuple

import numpy as np

from poker.arrays import Floats
from poker.kuhn.equilibrium import nearest_optimum
from poker.kuhn.game import Game
from poker.kuhn.responses import exploitability

_ORDERS = 2000


class Leak(NamedTuple):
    gene: int
    now: float
    better: float  # in the nearest optimal DNA
    cost: float  # chips a hand


def leaks(game: Game, dna: Floats) -> list[Leak]:
    """A robot's leaks, the costliest first. Their costs add up to its exploitability.

    What one mend saves depends on those made before it, so a cost is its mean over many orders of mending.
    """
    optimum = nearest_optimum(game, dna)
    turns = np.random.default_rng(0).permuted(np.tile(np.arange(len(dna)), (_ORDERS, 1)), axis=1)
    left = np.array([exploitability(game, np.where(turns < mended, optimum, dna)) for mended in range(len(dna) + 1)])
    costs = np.take_along_axis(-np.diff(left.T), turns, axis=1).mean(axis=0).tolist()
    found = [Leak(gene, float(dna[gene]), float(optimum[gene]), cost) for gene, cost in enumerate(costs)]
    return sorted((leak for leak in found if abs(leak.cost) > 1e-8), key=lambda leak: -leak.cost)
