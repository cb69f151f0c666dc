"""The genomes that a role can have."""

from contextlib import suppress
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from evolution.core.arrays import Array
from evolution.core.errors import InputError, shorten


@dataclass(frozen=True, kw_only=True, eq=False)
class Space:
    """The genomes that a role can have. A genome is a float array of shape (size,).

    Attributes:
        size: How many genes. It may be left out if `low` or `high` is a list.
        low: The least that a gene can be: one number for all genes, or a list with one for each, which becomes an array.
        high: The most that a gene can be, given in the same way.
        whole: Whether genes are whole numbers.
        labels: A name for each gene, for tables and pictures. Optional.

    Example:
        >>> Space(size=3, high=13, whole=True).nearest(np.array([-1, 6.6, 20])).tolist()
        [0.0, 7.0, 13.0]
        >>> Space(low=[0, 100], high=[1, 500]).span.tolist()
        [1.0, 400.0]
    """

    size: int = 0
    low: Any = 0
    high: Any = 1
    whole: bool = False
    labels: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for name in ("low", "high"):
            if not isinstance(given := getattr(self, name), Real):
                object.__setattr__(self, name, bounds := _listed_bounds(name, given))
                object.__setattr__(self, "size", self.size or len(bounds))
                if len(bounds) != self.size:
                    raise InputError(
                        f"A Space has {self.size} genes and {len(bounds)} {name}s. Give one for each gene."
                    )
        if self.size < 1 or len(self.labels) not in (0, self.size):
            raise InputError(
                f"A Space has {self.size} genes and {len(self.labels)} labels. "
                "Give at least one gene, and a label for every gene or for none."
            )
        for gene in np.flatnonzero(~(self.lows <= self.highs))[:1]:
            raise InputError(
                f"Gene {gene + 1} of a Space goes from {self.lows[gene]:g} to {self.highs[gene]:g}. "
                "Give each gene a low up to its high."
            )

    @property
    def lows(self) -> Array:
        """(size,): each gene's low, however the bounds were given."""
        return np.full(self.size, self.low)

    @property
    def highs(self) -> Array:
        """(size,): each gene's high, however the bounds were given."""
        return np.full(self.size, self.high)

    @property
    def span(self) -> Any:
        """`high - low`: one number, or (size,) if the genes have bounds of their own."""
        return self.high - self.low

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Space) and self._terms() == other._terms()

    def __hash__(self) -> int:
        return hash(self._terms())

    def _terms(self) -> tuple[Any, ...]:
        return *self.lows.tolist(), *self.highs.tolist(), self.whole, tuple(self.labels)

    def first(self, count: int) -> "Space":
        """The space of the first `count` genes."""
        low, high = (bound[:count] if np.ndim(bound) else bound for bound in (self.low, self.high))
        return Space(size=count, low=low, high=high, whole=self.whole)

    def sample(self, count: int, generator: np.random.Generator) -> Array:
        """(count, size): uniformly drawn genomes."""
        if self.whole:
            return generator.integers(np.int64(self.low), np.int64(self.high) + 1, (count, self.size)).astype(float)
        return generator.uniform(self.low, self.high, (count, self.size))

    def nearest(self, genomes: Array) -> Array:
        """The closest genomes in the space, in the same shape."""
        # Adding zero turns -0.0 into 0.0, so that equal genomes have equal bytes.
        return np.asarray(np.clip(np.rint(genomes) if self.whole else genomes, self.low, self.high) + 0.0)

    def check(self, genome: Array, place: str, *, first: int = 1) -> None:
        """Raise an `InputError` that names `place` if a gene, counted from `first`, is outside the space."""
        for gene in np.flatnonzero(self.nearest(genome) != genome)[:1]:
            kind = "a whole number" if self.whole else "a number"
            raise InputError(
                f"{place}: gene {first + gene} is {genome[gene]:g}. "
                f"It must be {kind} from {self.lows[gene]:g} to {self.highs[gene]:g}."
            )


def _listed_bounds(name: str, given: Any) -> Array:
    with suppress(TypeError, ValueError):
        if (bounds := np.array(given, float)).ndim == 1 and np.isfinite(bounds).all():
            return bounds
    raise InputError(f"A Space's {name} is {shorten(repr(given))}. Give a number, or a list of finite numbers.")


@dataclass(frozen=True)
class Role:
    """A kind of player with a population of its own, such as the bettor or the caller.

    Attributes:
        name: What tables call it.
        space: Its genomes.

    Example:
        >>> Role("bettor", Space(size=4)).space.size
        4
    """

    name: str
    space: Space
