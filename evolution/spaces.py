"""The genomes that a role can have."""

from dataclasses import dataclass

import numpy as np

from evolution.arrays import Array
from evolution.errors import InputError


@dataclass(frozen=True, kw_only=True)
class Space:
    """`size` genes from `low` to `high`, both included. `labels` name them, if a reader can use that."""

    size: int
    low: float = 0
    high: float = 1
    whole: bool = False
    labels: tuple[str, ...] = ()

    def sample(self, count: int, generator: np.random.Generator) -> Array:
        if self.whole:
            return generator.integers(int(self.low), int(self.high) + 1, (count, self.size)).astype(float)
        return generator.uniform(self.low, self.high, (count, self.size))

    def nearest(self, genomes: Array) -> Array:
        # Adding zero turns -0.0 into 0.0, so that equal genomes have equal bytes.
        return np.asarray(np.clip(np.rint(genomes) if self.whole else genomes, self.low, self.high) + 0.0)

    def check(self, genome: Array, place: str, *, first: int = 1) -> None:
        for gene in np.flatnonzero(self.nearest(genome) != genome)[:1]:
            kind = "a whole number" if self.whole else "a number"
            raise InputError(
                f"{place}: gene {first + gene} is {genome[gene]:g}. "
                f"It must be {kind} from {self.low:g} to {self.high:g}."
            )


@dataclass(frozen=True)
class Role:
    name: str
    space: Space
