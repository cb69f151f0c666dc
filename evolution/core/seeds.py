"""All randomness, as a pure function of (run seed, generation, purpose). No state needs saving."""

import hashlib
from dataclasses import dataclass

import numpy as np

from evolution.core.arrays import Array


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
