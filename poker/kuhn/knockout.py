"""Knock-out titles under a uniformly random bracket, with byes in the first round only and never two together.

`beats[i, j]` is the chance that `i` puts out `j`.
"""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from poker.arrays import Floats, Ints

MOST_EXACT = 16


def _with_byes(beats: Floats) -> Floats:
    """Pad the field to a power of two with entrants who always lose."""
    robots, size = len(beats), 1 << (len(beats) - 1).bit_length()
    padded = np.zeros((size, size))
    padded[:robots] = 1
    padded[:robots, :robots] = beats
    return padded


def exact_titles(beats: Floats) -> Floats:
    """Each robot's exact chance of the title, summed over the brackets of every set of entrants, from pairs up."""
    padded = _with_byes(beats)
    size = len(padded)
    winners = np.zeros((1 << size, size))
    winners[1 << np.arange(size), np.arange(size)] = 1
    for half in (1 << power for power in range(size.bit_length() - 1)):
        members = 1 << np.array(list(combinations(range(size), 2 * half)))
        whole = members.sum(axis=1)
        for partners in combinations(range(1, 2 * half), half - 1):
            left = members[:, [0, *partners]].sum(axis=1)
            one, other = winners[left], winners[whole - left]
            winners[whole] += one * (other @ padded.T) + other * (one @ padded.T)
    return np.asarray(winners[-1, : len(beats)] / winners[-1].sum())


def draw_brackets(robots: int, count: int, generator: np.random.Generator) -> Ints:
    """(count, slots): random brackets, in which neighbours meet. The number `robots` stands for a bye."""
    matches = 1 << (robots - 1).bit_length() - 1
    order = generator.permuted(np.tile(np.arange(robots, dtype=np.int16), (count, 1)), axis=1)
    opponents = np.pad(order[:, matches:], ((0, 0), (0, 2 * matches - robots)), constant_values=robots)
    return np.stack([order[:, :matches], generator.permuted(opponents, axis=1)], axis=-1).reshape(count, -1)


def _rounds(beats: Floats, slots: Ints, generator: np.random.Generator) -> Iterator[Ints]:
    padded = _with_byes(beats)
    while slots.shape[1] > 1:
        first, second = slots[:, ::2], slots[:, 1::2]
        slots = np.where(generator.random(first.shape) < padded[first, second], first, second)
        yield slots


def sampled_titles(beats: Floats, brackets: int, generator: np.random.Generator) -> Ints:
    """How many of the brackets each robot won."""
    titles, block = np.zeros(len(beats), np.int64), 2000
    for start in range(0, brackets, block):
        *_, champions = _rounds(beats, draw_brackets(len(beats), min(block, brackets - start), generator), generator)
        titles += np.bincount(champions[:, 0], minlength=len(beats))
    return titles
