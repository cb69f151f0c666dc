"""What the test problems share: two seats, and a formula for the payoffs of two genomes."""

from abc import abstractmethod
from typing import Any

import numpy as np

from evolution.core.arena import Arena, Batch, Outcome
from evolution.core.arrays import Array
from evolution.core.players import Mixture
from evolution.core.settings import Defaults

_PAIRS_AT_ONCE = 2**15


class PairwiseArena(Arena):
    """A game whose payoffs are a formula. Mixtures play exactly: every member of one meets every member of the other."""

    game_name = "pairing"
    is_exact = True

    @abstractmethod
    def traits(self, genomes: Array) -> Array:
        """(genomes, traits): all that the payoffs depend on."""

    @abstractmethod
    def payoffs(self, first: Array, second: Array) -> Array:
        """(pairs, 2): each seat's payoff, from each seat's (pairs, traits)."""

    def play(self, batch: Batch) -> Outcome:
        mixtures = [entrant for entrant in batch.entrants if isinstance(entrant, Mixture)]
        traits = self.traits(np.concatenate([mixture.genomes for mixture in mixtures]))
        weights = np.concatenate([mixture.weights for mixture in mixtures])
        members = np.array([len(mixture.weights) for mixture in mixtures])
        starts, sizes = (members.cumsum() - members)[batch.tables], members[batch.tables]  # (tables, seats)
        edges = np.append(0, sizes.prod(axis=1).cumsum())  # the tables' pairs of members are numbered in one row
        means = np.zeros(batch.tables.shape)
        for start in range(0, edges[-1], _PAIRS_AT_ONCE):
            pairs = np.arange(start, min(start + _PAIRS_AT_ONCE, edges[-1]))
            tables = np.searchsorted(edges, pairs, side="right") - 1
            first, second = starts[tables].T + np.divmod(pairs - edges[tables], sizes[tables, 1])
            chances = weights[first] * weights[second]
            np.add.at(means, tables, chances[:, None] * self.payoffs(traits[first], traits[second]))
        return Outcome(payoffs=batch.games * means, squares=batch.games * means**2)


def subjective(genomes: Array, fitness: Array) -> float:
    """The mean fitness that selection saw. As a measure, it is drawn beside the true one."""
    return float(fitness.mean())


def bit_string_defaults(bits: int, **league: Any) -> Defaults:
    """Two plain populations under mutation alone and mild selection, in which the troubles show."""
    mild = {"population": 25, "tournaments": 15, "selection": "tournament", "selection_size": 2, "parent_rate": 1.0}
    return Defaults(
        method="league",
        evolution={
            "population": 25,
            "crossover": 0.0,
            "mutation": 1.0,
            "mutation_operator": "flip",
            "gene_rate": 1 / bits,
        },
        by_method={
            "league": mild | {"generations": 600, "answer": "mixture", "memory": 1} | league,
            "hall-of-fame": {"generations": 300, "answer": "hall", "memory": 100},
            "nash-memory": {"patience": 5},
            "pdcoea": {"population": 100, "generations": 600, "memory": 5},
        },
    )
