"""The protocol between evolution and a game."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Protocol, runtime_checkable

import numpy as np
from pydantic import BaseModel

from evolution.arrays import Array
from evolution.content import Section, Table
from evolution.errors import InputError
from evolution.intervals import Estimate
from evolution.players import Entrant, Mixture, Opposition, Player, Script
from evolution.seeds import Seed
from evolution.settings import Settings
from evolution.spaces import Role


@dataclass(frozen=True, kw_only=True)
class Batch:
    """`games` games at each table. Game `i` at table `t` takes its randomness from `seeds[t] + i` alone."""

    entrants: Sequence[Entrant]
    tables: Array  # (tables, seats): indices into `entrants`
    seeds: Array  # (tables,)
    games: int
    wanted: str = ""  # the name of an optional total, such as "uses"


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """Sums over each table's games."""

    payoffs: Array  # (tables, seats)
    squares: Array  # (tables, seats): the payoffs' squares, for intervals
    counts: dict[str, Array] = field(default_factory=dict)  # (tables,) or (tables, seats), such as hands
    totals: dict[str, Array] = field(default_factory=dict)  # over the whole batch, for seat 0

    @classmethod
    def of_exact_duels(cls, values: Array, games: int) -> "Outcome":
        """For a zero-sum game of two seats, from seat 0's expected payoff at each table."""
        payoffs = np.column_stack([values, -values])
        return cls(payoffs=games * payoffs, squares=games * payoffs**2)


@dataclass(frozen=True, kw_only=True)
class Score:
    """One player's mean payoff against an opposition."""

    payoff: Estimate
    games: int
    counts: dict[str, int]  # the outcome's counts, for the player's own seat
    seconds: float = 0.0


class Arena(ABC):
    """A game, as evolution sees it. Only `name`, `roles`, `seats` and `play` are required."""

    name: ClassVar[str]
    rules_version: ClassVar[int] = 1
    settings_model: ClassVar[type[BaseModel]] = Settings  # validates the [game] table
    presets: ClassVar[Mapping[str, Mapping[str, Mapping[str, Any]]]] = {}

    roles: Sequence[Role]
    seats: Sequence[int]  # the role of each seat
    genome = "genes"
    situations = 0  # how many a player's `visits` count
    par = 0.0  # the payoff of one among equals
    payoff_name = "payoff"
    game_name = "game"
    is_share = False  # payoffs lie in [0, 1] and are shown as percentages
    is_zero_sum = True  # or constant-sum: every table pays `par` a seat
    is_exact = False  # one game gives the expected payoff
    games_per_task = 4096  # fixed, so that sums do not depend on the workers
    games_to_score = 20_000
    games_to_compare = 50_000
    games_to_exploit = 500_000
    games_to_score_invader = 100_000

    def __init__(self, settings: Any = None) -> None:
        self.settings: Any = self.settings_model() if settings is None else settings

    @abstractmethod
    def play(self, batch: Batch) -> Outcome: ...

    def genome_kinds(self) -> Mapping[str, type["Arena"]]:
        """The arenas of this game, by the name of the genome that each evolves."""
        return {self.genome: type(self)}

    def defaults(self, method: str | None) -> dict[str, Any]:
        """Settings that suit this game. With no method, `method` and the `awareness` table."""
        return {}

    def built_in(self) -> Mapping[str, str]:
        """Each built-in player's name and description."""
        return {}

    def aliases(self) -> Mapping[str, str]:
        """Other names for built-in players."""
        return {}

    def read_class(self, made: type, name: str) -> Player:
        raise InputError(f"{name} is code, and {self.name} has no players of that kind.")

    def built_in_players(self, name: str) -> Sequence[Player]:
        raise KeyError(name)

    def read_script(self, document: dict[str, Any], place: str) -> Player:
        raise InputError(f"{place}: {self.name} has no rule files. Name a built-in player, a run or an export.")

    def receive(self, player: Player, home: "Arena") -> Player:
        """A player that was stored under other settings of this game, made fit to play here."""
        if isinstance(player.strategy, Mixture) and home.roles != self.roles:
            raise InputError(f"{player.name} was made for {home}, and does not fit {self}. Use its own settings.")
        return player

    def adopt(self, player: Player) -> Array | None:
        """A genome of this arena that plays like `player`, if there is one."""
        genes = player.genes
        return genes if genes is not None and len(genes) == self.size else None

    def own_score(self, player: Player, opposition: Opposition, *, games: int, seed: Seed) -> Score | None:
        """For players that cannot be seated one role at a time."""
        return None

    def widened(self, payoff: Estimate, counts: Mapping[str, int]) -> Estimate:
        """A score's interval, for a game in which one result bears on the next."""
        return payoff

    def figures(self, score: Score) -> dict[str, float]:
        """A score's keys in JSON."""
        return {**score.payoff.as_json(), "games": score.games}

    def remarks(self, score: Score) -> list[str]:
        """What else a reader should know about a score."""
        return []

    def portrait(self, player: Player) -> Section:
        """A player in words and pictures."""
        genes = player.genes
        assert genes is not None
        rows = [[label, f"{gene:.4g}"] for label, gene in zip(self.labels, genes, strict=True)]
        return Section(tables=[Table(columns=["Gene", "Value"], rows=rows)])

    def explorer(self, player: Player) -> list[Section]:
        """Sections too large to store with a run, which only its report shows."""
        return []

    def export_extras(self, player: Player) -> dict[str, Any]:
        return {}

    def export_ranges(self, player: Player) -> str:
        raise InputError(f"A {self.name} player has no ranges. Export it as json or csv.")

    @property
    def size(self) -> int:
        return sum(role.space.size for role in self.roles)

    @property
    def labels(self) -> list[str]:
        return [
            label
            for role in self.roles
            for label in role.space.labels or (f"{role.name} {gene + 1}" for gene in range(role.space.size))
        ]

    def split(self, genomes: Array) -> list[Array]:
        """Joined genomes, by role."""
        return np.split(genomes, np.cumsum([role.space.size for role in self.roles])[:-1], axis=-1)

    def nearest(self, genomes: Array) -> Array:
        """The closest joined genomes that the roles' spaces allow."""
        return np.hstack([role.space.nearest(part) for role, part in zip(self.roles, self.split(genomes), strict=True)])

    def entrant(self, player: Player, role: int) -> Entrant:
        if isinstance(player.strategy, Script) or len(self.roles) == 1:
            return player.strategy
        return Mixture(self.split(player.strategy.genomes)[role], player.strategy.weights)

    def show(self, payoff: float) -> str:
        return f"{payoff:z.2%}" if self.is_share else f"{payoff:+z.4f}"

    def show_estimate(self, estimate: Estimate) -> str:
        if estimate.low == estimate.high:
            return self.show(estimate.mean)
        return f"{self.show(estimate.mean)} ({self.show(estimate.low)} to {self.show(estimate.high)})"

    def __str__(self) -> str:
        return ", ".join(f"{name} {value}" for name, value in self.settings) or "no settings"


@runtime_checkable
class Solvable(Protocol):
    """An arena that can judge a player exactly."""

    def exploitability(self, player: Player) -> float: ...


@runtime_checkable
class Mergeable(Protocol):
    """An arena in which one genome can play exactly as a mixture of joined genomes does."""

    def merge(self, mixture: Mixture) -> Array: ...


@runtime_checkable
class Improvable(Protocol):
    """An arena of one role that can credit single decisions.

    A batch that wants "credit" (for every seat) or "own credit" (for seat 0) gets the totals `credit` and `visits`.
    """

    def improve(self, genomes: Array, credit: Array, rate: float) -> Array:
        """The genomes, moved that share of the way to what the credit favours."""
