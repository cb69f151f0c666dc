"""Who can sit at a table."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from evolution.core.arrays import Array
from evolution.core.errors import InputError, shorten

_ROUNDING = 1e-9  # of a sum of weights


@dataclass(frozen=True)
class GenomeKind:
    """What some genes were made for."""

    game: str
    genome: str
    settings: Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Mixture:
    """Genomes of which one is drawn anew for each seat in each game. A lone genome is a mixture of one.

    Whatever takes a player takes a mixture, and raises `InputError` if it does not fit the game.

    Attributes:
        genomes: (members, genes).
        weights: (members,), summing to 1.
        kind: The game and genome that they belong to. With none, those of the game in which they are used.

    Example:
        >>> Mixture.even(np.array([[0.0, 2.0], [1.0, 4.0]])).centre.tolist()
        [0.5, 3.0]
    """

    genomes: Array
    weights: Array
    kind: GenomeKind | None = None

    @classmethod
    def even(cls, genomes: Array, kind: GenomeKind | None = None) -> "Mixture":
        """The rows of `genomes`, with equal weights."""
        return cls(genomes, np.full(len(genomes), 1 / max(len(genomes), 1)), kind)

    @classmethod
    def each(cls, genomes: Array) -> list["Mixture"]:
        """A mixture of one for each row of `genomes`."""
        certain = np.ones(1)
        return [cls(genome, certain) for genome in genomes[:, None]]

    @property
    def centre(self) -> Array:
        """(genes,): the weighted mean."""
        return np.asarray(self.weights @ self.genomes)

    def blended(self, other: "Mixture", share: float) -> "Mixture":
        """Drawn from `other` with probability `share`."""
        weights = np.concatenate([self.weights * (1 - share), other.weights * share])
        return Mixture(np.vstack([self.genomes, other.genomes]), weights, self.kind)


@dataclass(frozen=True, eq=False)
class Script:
    """A fixed opponent, whose `body` only its arena understands."""

    body: Any
    document: dict[str, Any] | None = None  # what the arena read it from; a built-in has none
    is_code: bool = False  # a user's own class, which plays in this process and is never stored
    is_python: bool = False  # it calls Python at each decision, so threads would only slow it


Entrant = Mixture | Script


@dataclass(frozen=True, eq=False)
class Player:
    """A strategy for every role. Its genomes join the roles' genes in order.

    Whatever takes a player takes one of these, and raises `InputError` if it does not fit the game.

    Attributes:
        name: What findings call it.
        strategy: A `Mixture`, or a script that only its game understands.
        champion: (genes,): the one genome that stands for a mixture. By default, its heaviest member.
        visits: (situations,): how often training met each situation, where the game counts them.
        trained_for: The settings that it was trained in, if it has been moved to others that its training does not cover.

    Example:
        >>> tight = Player.of_genes("tight", [1] * 16)
        >>> evaluate(tight, against="settled", tournaments=2000).figures["win_rate"] < 0.1
        True
    """

    name: str
    strategy: Entrant
    champion: Array | None = None
    visits: Array | None = None
    trained_for: Mapping[str, Any] | None = None

    @classmethod
    def of_genes(cls, name: str, genes: Sequence[float] | Array, kind: GenomeKind | None = None) -> "Player":
        """A player of one genome."""
        return cls(name, Mixture.even(np.array([genes], float), kind))

    @property
    def genes(self) -> Array | None:
        """(genes,): its champion. A script has none."""
        if self.champion is not None or isinstance(self.strategy, Script):
            return self.champion
        return np.asarray(self.strategy.genomes[self.strategy.weights.argmax()])

    @property
    def kind(self) -> GenomeKind | None:
        """What its genes were made for, if that is known."""
        return self.strategy.kind if isinstance(self.strategy, Mixture) else None

    def reordered(self, places: Sequence[int], kind: GenomeKind) -> "Player":
        """A player of that kind, whose gene `i` is this player's gene `places[i]`."""
        assert isinstance(self.strategy, Mixture)
        mixture = Mixture(self.strategy.genomes.take(places, axis=1), self.strategy.weights, kind)
        return replace(self, strategy=mixture, champion=None if self.champion is None else self.champion.take(places))


class DrawnTable(NamedTuple):
    opposition: "Opposition"
    share: float  # of the games


@dataclass(frozen=True)
class Opposition:
    """Players who fill the other seats, by default in rotation."""

    name: str
    players: tuple[Player, ...]
    is_group: bool = False  # each player fills a table with its copies, and the tables count alike
    tables: tuple[DrawnTable, ...] = ()  # if there are any, one is drawn for each game. `players` has theirs, in order

    @classmethod
    def of(cls, player: Player) -> "Opposition":
        return cls(player.name, (player,))

    @classmethod
    def joined(cls, parts: Sequence["Opposition"]) -> "Opposition":
        if len(parts) == 1:
            return parts[0]
        return cls(" + ".join(part.name for part in parts), sum((part.players for part in parts), ()))

    @classmethod
    def drawn(cls, parts: Sequence["Opposition"], weights: Sequence[float]) -> "Opposition":
        tables = tuple(DrawnTable(part, weight / sum(weights)) for part, weight in zip(parts, weights, strict=True))
        name = parts[0].name if len(parts) == 1 else f"the {len(parts)} drawn tables"
        return cls(name, sum((part.players for part in parts), ()), tables=tables)

    @property
    def parts(self) -> tuple[DrawnTable, ...]:
        """What to score apart: its drawn tables, or else itself."""
        return self.tables or (DrawnTable(self, 1.0),)


def as_weights(given: Any, members: int, place: str) -> Array:
    """Weights that a user's code gave, scaled to add up to 1. What a solver leaves just below 0 counts as 0."""
    try:
        weights = np.asarray(given, float)
    except (TypeError, ValueError):
        weights = np.zeros(0)
    total = weights.sum()
    if weights.shape != (members,) or not 0 < total < np.inf or weights.min() < -_ROUNDING * total:
        raise InputError(
            f"{place} gave the weights {shorten(repr(given))}. Give a number for each of the {members} members, "
            "with none below 0 and some above."
        )
    weights = np.maximum(weights, 0)
    return np.asarray(weights if abs(total - 1) < 1e-14 else weights / weights.sum())


def join_genomes(by_role: Sequence[Array]) -> Array:
    """Pair the roles' genomes row by row. A role with fewer starts again."""
    rows = np.arange(max(map(len, by_role)))
    return np.hstack([genomes[rows % len(genomes)] for genomes in by_role])


def join_mixtures(by_role: Sequence[Mixture]) -> Mixture:
    """One mixture of joined genomes, in which each role keeps its own weights."""
    if len(by_role) == 1:
        return by_role[0]
    running = [mixture.weights.cumsum() for mixture in by_role]
    edges = [np.round(sums / sums[-1], 14) for sums in running]  # a plain sum can differ from the last running one
    ends = np.unique(np.concatenate([[0.0], *edges]))
    parts = [
        mixture.genomes[np.searchsorted(role_edges, ends[1:])]
        for mixture, role_edges in zip(by_role, edges, strict=True)
    ]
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


def heaviest_first(mixture: Mixture) -> Array:
    """(members, genes). Of members with equal weights the later comes first, since archives go from old to new."""
    return np.asarray(mixture.genomes[np.argsort(mixture.weights, kind="stable")[::-1]])
