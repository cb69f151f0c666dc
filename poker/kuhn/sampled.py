"""Hands drawn one by one, for evolution under noise."""

import numpy as np

from poker.arrays import Floats, Seeds
from poker.chance import Word, stream, uniform, word
from poker.jit import kernel


@kernel
def _play(cumulative: Floats, results: Floats, seeds: Seeds, matches: int, hands: int, sums: Floats) -> None:
    for table in range(len(seeds)):
        for match in range(matches):
            source, chips = stream(seeds[table] + Word(match), 0), 0.0
            for hand in range(hands):
                draw, result = uniform(word(source, hand)), 0
                for edge in range(len(results) - 1):
                    result += draw >= cumulative[table, edge]
                chips += results[result]
            sums[0, table] += chips / hands
            sums[1, table] += (chips / hands) ** 2


def sample_matches(chances: Floats, results: Floats, seeds: Seeds, *, matches: int, hands: int) -> Floats:
    """(2, tables): sums of Ann's chips a hand and of their squares, from (tables, 5) chances of each result."""
    sums = np.zeros((2, len(seeds)))
    _play(np.ascontiguousarray(chances.cumsum(axis=1)), results, np.array(seeds), matches, hands, sums)
    return sums
