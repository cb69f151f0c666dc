"""Who can sit at a table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from evolution.arrays import Array


@dataclass(frozen=True, eq=False)
class Mixture:
    """Genomes of which one is drawn anew for each seat in each game. A lone genome is a mixture of one."""

    genomes: Array  # (members, genes)
    weights: Array  # (members,), summing to 1

    @classmethod
    def even(cls, genomes: Array) -> "Mixture":
        return cls(genomes, np.full(len(genomes), 1 / len(genomes)))

    @classmethod
    def each(cls, genomes: Array) -> list["Mixture"]:
        certain = np.ones(1)
        return [cls(genome, certain) for genome in genomes[:, None]]

    @property
    def centre(self) -> Array:
        return np.asarray(self.weights @ self.genomes)

    def blended(self, other: "Mixture", share: float) -> "Mixture":
        """Drawn from `other` with probability `share`."""
        weights = np.concatenate([self.weights * (1 - share), other.weights * share])
        return Mixture(np.vstack([self.genomes, other.genomes]), weights)


@dataclass(frozen=True, eq=False)
class Script:
    """A fixed opponent, whose `body` only its arena understands."""

    body: Any
    document: dict[str, Any] | None = None  # what the arena read it from; a built-in has none
    is_code: bool = False  # a user's own class, which plays in this process and is never stored


Entrant = Mixture | Script


@dataclass(frozen=True, eq=False)
class Player:
    """A strategy for every role. Genomes join the roles' genes in order."""

    name: str
    strategy: Entrant
    champion: Array | None = None  # the one genome that stands for a mixture
    visits: Array | None = None  # how often training met each situation, where the arena counts them

    @classmethod
    def of_genes(cls, name: str, genes: Sequence[float] | Array) -> "Player":
        return cls(name, Mixture.even(np.array([genes], float)))

    @property
    def genes(self) -> Array | None:
        if self.champion is not None or isinstance(self.strategy, Script):
            return self.champion
        return np.asarray(self.strategy.genomes[self.strategy.weights.argmax()])


@dataclass(frozen=True)
class Opposition:
    """Players who fill the other seats in rotation."""

    name: str
    players: tuple[Player, ...]

    @classmethod
    def of(cls, player: Player) -> "Opposition":
        return cls(player.name, (player,))

    @classmethod
    def joined(cls, parts: Sequence["Opposition"]) -> "Opposition":
        return cls(" + ".join(part.name for part in parts), sum((part.players for part in parts), ()))


def join_genomes(by_role: Sequence[Array]) -> Array:
    """Pair the roles' genomes row by row. A role with fewer starts again."""
    rows = np.arange(max(map(len, by_role)))
    return np.hstack([genomes[rows % len(genomes)] for genomes in by_role])


def join_mixtures(by_role: Sequence[Mixture]) -> Mixture:
    """One mixture of joined genomes, in which each role keeps its own weights."""
    if len(by_role) == 1:
        return by_role[0]
    edges = [np.round(mixture.weights.cumsum() / mixture.weights.sum(), 14) for mixture in by_role]
    ends = np.unique(np.concatenate([[0.0], *edges]))
    parts = [mixture.genomes[np.searchsorted(own, ends[1:])] for mixture, own in zip(by_role, edges, strict=True)]
    return Mixture(np.hstack(parts), np.diff(ends))


def distinct(genomes: Array) -> Array:
    """The rows without repeats, in their order."""
    return np.array(list({genome.tobytes(): genome for genome in genomes}.values()))


def mean_forms(entrants: Sequence[Entrant], seated: Array, form: Callable[[Array], Array]) -> Array:
    """For each index in `seated`, the weighted mean of `form(genomes)` over that mixture's members.

    This is how an arena plays mixtures exactly, where payoffs are linear in the form.
    """
    used, places = np.unique(seated, return_inverse=True)
    mixtures = [entrant for index in used if isinstance(entrant := entrants[index], Mixture)]
    assert len(mixtures) == len(used)
    forms = form(np.concatenate([mixture.genomes for mixture in mixtures]))
    if len(forms) > len(mixtures):
        weights = np.concatenate([mixture.weights for mixture in mixtures])
        starts = np.cumsum([0, *(len(mixture.weights) for mixture in mixtures[:-1])])
        forms = np.add.reduceat(forms * weights[:, None], starts)
    return np.asarray(forms[places])
