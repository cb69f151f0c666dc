"""All randomness, as a pure function of (run seed, generation, purpose). No state needs saving."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random.bit_generator import ISpawnableSeedSequence

from evolution.core.arrays import Array

GENERATOR_WORDS = 4  # the first of a game's words, which start its generator
_GOLDEN, _MIX_1, _MIX_2 = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)


@dataclass(frozen=True)
class Seed:
    """A node in a tree of independent streams: `Seed(7) / generation / "deals"`.

    Attributes:
        value: A whole number from 0 up.

    Example:
        >>> (Seed(7) / "deals").generator().random() == (Seed(7) / "deals").generator().random()
        True
    """

    value: int

    def __truediv__(self, branch: int | str) -> "Seed":
        digest = hashlib.blake2b(f"{self.value}/{branch}".encode(), digest_size=16).digest()
        return Seed(int.from_bytes(digest))

    def generator(self) -> np.random.Generator:
        """A NumPy generator that starts afresh at each call."""
        return np.random.default_rng(self.value)

    def tables(self, count: int) -> Array:
        """One seed for each of `count` tables."""
        return np.random.PCG64(self.value).random_raw(count)


def random_words(seeds: Array, places: range) -> Array:
    """(seeds, places) of 64 random bits from each game's stream, by SplitMix64. Neighbouring seeds share nothing."""
    return _mixed(_mixed(seeds * _GOLDEN)[:, None] + (np.array(places, np.uint64) + np.uint64(1)) * _GOLDEN)


def _mixed(bits: Array) -> Array:
    bits = (bits ^ bits >> np.uint64(30)) * _MIX_1
    bits = (bits ^ bits >> np.uint64(27)) * _MIX_2
    return np.asarray(bits ^ bits >> np.uint64(31))


def generators(seeds: Array) -> Iterator[np.random.Generator]:
    """Yield a generator for each game's seed, in a twentieth of the time that `default_rng` takes."""
    starts: Any = map(_Start, random_words(seeds, range(GENERATOR_WORDS)))
    return map(np.random.Generator, map(np.random.PCG64, starts))


class _Start(ISpawnableSeedSequence):
    """Hands PCG64 words that are mixed already. NumPy's own `SeedSequence` would spend most of a short game on that."""

    def __init__(self, words: Array) -> None:
        self.words = words

    def generate_state(self, n_words: int, dtype: Any = np.uint32) -> Any:
        return (
            self.words
            if n_words == GENERATOR_WORDS and dtype is np.uint64
            else self._sequence.generate_state(n_words, dtype)
        )

    def spawn(self, n_children: int) -> Any:
        return self._sequence.spawn(n_children)

    @cached_property
    def _sequence(self) -> np.random.SeedSequence:
        return np.random.SeedSequence(self.words.tolist())
