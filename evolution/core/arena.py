"""A game, as evolution sees it: `Arena`, what it is asked to play, and what it answers."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, ClassVar, Self

import numpy as np
from pydantic import BaseModel

from evolution.core.arrays import Array
from evolution.core.behaviour import Behaviour
from evolution.core.errors import InputError, shorten, suggestion
from evolution.core.findings import Section, TextTable
from evolution.core.genomes import Genome
from evolution.core.intervals import FEW_GAMES, Estimate
from evolution.core.players import Entrant, GenomeKind, Mixture, Opposition, Player, Script
from evolution.core.presets import BLENDING, GENTLE_STEPS, WHOLE_HALL
from evolution.core.seeds import Seed
from evolution.core.settings import Defaults, Settings
from evolution.core.spaces import Role


class Wanted(StrEnum):
    """Totals that a batch may ask for, of a game that has them."""

    NOTHING = ""
    USES = "uses"  # how often each gene of seat 0 decides
    CREDIT = "credit"  # `credit` and `visits`, for every seat
    CANDIDATE_CREDIT = "candidate's credit"  # the same, for `Batch.candidate_seat` alone

    @property
    def is_for_first_seat(self) -> bool:
        """Whether the totals are for one seat, so that the players must stay in the seats that the batch gives them."""
        return self in (Wanted.USES, Wanted.CANDIDATE_CREDIT)


class Counting(StrEnum):
    """How a batch's results may be counted, by a game that can subtract their luck."""

    RAW = "raw"  # every game is played out, and counts as it fell
    FIRST_SEAT = "first seat"  # no other seat's result is read, so a game may also stop early
    EVERY_SEAT = "every seat"


@dataclass(frozen=True, kw_only=True)
class Batch:
    """Tables for `Arena.play`. Game `i` at table `t` must take its randomness from `seeds[t] + i` alone.

    Attributes:
        entrants: Who can be seated: each a `Mixture` of one role's genomes, or one of the game's own scripts.
        tables: (tables, seats) of indices into `entrants`.
        seeds: (tables,) of unsigned 64-bit numbers.
        games: How many to play at each table.
        wanted: The name of an optional total, such as "uses". A game may ignore it.
        counting: Whose payoffs may have their luck subtracted. A game may ignore it.
        counted_seats: The counts behind the game's `behaviours` are wanted for the first so many seats. It may give more.
        candidate_seat: Where the genome that is being scored sits, if the others are only its opponents.

    Example:
        >>> entrants = Mixture.each(np.array([[0.2], [0.7]]))
        >>> Batch(entrants=entrants, tables=np.array([[0, 1]]), seeds=Seed(0).tables(1), games=10).tables.shape
        (1, 2)
    """

    entrants: Sequence[Entrant]
    tables: Array
    seeds: Array
    games: int
    wanted: Wanted = Wanted.NOTHING
    counting: Counting = Counting.RAW
    counted_seats: int = 0
    candidate_seat: int = 0


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """What `Arena.play` returns: sums over each table's games.

    Attributes:
        payoffs: (tables, seats). A wrong shape, or a number that is not finite, stops the run with an `InputError`.
        squares: (tables, seats): the sums of the payoffs' squares, for intervals.
        counts: Whatever else the game counts, such as hands. Each is (tables,) or (tables, seats).
        totals: What the batch wanted, summed over all its tables.

    Example:
        >>> Outcome.of_exact_duels(np.array([0.25]), games=2).payoffs.tolist()
        [[0.5, -0.5]]
    """

    payoffs: Array
    squares: Array
    counts: dict[str, Array] = field(default_factory=dict)
    totals: dict[str, Array] = field(default_factory=dict)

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
    counts: dict[str, int]  # the outcome's counts, for the player's seat
    seconds: float = 0.0
    is_corrected: bool = False  # the payoff has had its luck subtracted. The counts never have
    roles: Sequence["Score"] = ()  # each role's part, if there are several and the player took them one at a time


class Arena(ABC):
    """The base of every game. It plays many tables at once; `SimpleArena` is the shorter way, for one game at a time.

    A subclass needs `name`, `roles`, `seats` and `play`. All else has a default. docs/own-game.md lists what to override.

    Args:
        settings: An instance of its `settings_model`. By default, that model's defaults.

    Example:
        >>> class Higher(Arena):
        ...     name, seats, is_exact = "higher", (0, 0), True
        ...     roles = (Role("player", Space(size=1)),)
        ...
        ...     def play(self, batch):
        ...         genes = np.array([entrant.centre[0] for entrant in batch.entrants])[batch.tables]
        ...         return Outcome.of_exact_duels(genes[:, 0] - genes[:, 1], batch.games)
        >>> _ = register(Higher)
        >>> evaluate([0.75], against=[0.25], game="higher").figures["mean"]
        0.5
    """

    part_kind: ClassVar[str] = "game"
    name: ClassVar[str]
    rules_version: ClassVar[int] = 1
    settings_model: ClassVar[type[BaseModel]] = Settings  # validates the [game] table
    presets: ClassVar[Mapping[str, Mapping[str, Mapping[str, Any]]]] = {}

    roles: Sequence[Role]
    seats: Sequence[int]  # the role of each seat
    evolved = Genome()  # the genome that runs evolve here
    genome = evolved.name
    invader_genome: str | None = None  # the exploiter's, if the game has one that sees more than its players do
    behaviours: Mapping[str, Behaviour] = {}  # what it counts of each seat's play, by name
    par = 0.0  # the payoff of one among equals
    payoff_scale = 1.0  # exact payoffs that differ by far less are taken to differ only by rounding
    payoff_name = "payoff"
    game_name = "game"
    is_share = False  # payoffs lie in [0, 1] and are shown as percentages
    is_zero_sum = True  # or constant-sum: every table pays `par` a seat
    is_exact = False  # one game gives the expected payoff
    corrects_luck = False  # it follows `Batch.counting`
    draws_seats = False  # it shuffles the seats of a role itself, or they are all alike
    lacked_abilities: Sequence[type] = ()  # those whose methods it has, and which its settings or its genome rule out
    python_code: object = None  # what plays it, if that is so slow in Python that it is worth a process for each core
    exact_judgements: int | None = None  # about how many generations of a run a slow exact judge sees. By default, all
    games_per_match = 1  # players remember through so many games, so a sample is cut only between matches
    games_per_task = 4096  # fixed, so that sums do not depend on the workers
    games_to_score = 20_000
    games_to_compare = 50_000
    games_to_exploit = 500_000
    games_to_score_invader = 100_000

    def __init__(self, settings: Any = None) -> None:
        self.settings: Any = self.settings_model() if settings is None else settings

    @abstractmethod
    def play(self, batch: Batch) -> Outcome:
        """Play every table of the batch, and change nothing in it."""

    @property
    def has_par(self) -> bool:
        """Where a table's total varies, equals get no fixed payoff, so the default `par` of 0 is no baseline."""
        return self.is_zero_sum or bool(self.par)

    def games_in(self, batch: Batch) -> int:
        """How many games playing the batch takes, which is what a budget counts."""
        return len(batch.tables) * batch.games

    def in_training(self) -> Self:
        """The game as a run trains in it, which may have more variety than the one that scores it."""
        return self

    def drawing_members(self) -> "Arena":
        """The game with one member of each mixture drawn for each game, if an exact payoff would have to play them all."""
        return self

    def defaults(self) -> Defaults:
        """The settings that suit this game."""
        if for_genome := self.evolved.defaults():
            return for_genome
        nash_memory = GENTLE_STEPS | {"gene_rate": 0.3, "step_size": 0.25}
        if self.is_exact:
            nash_memory |= {"population": 40, "response_generations": 8, "generations": 60, "patience": 10}
        else:  # few genomes with many games each, or the archives' equilibrium would rest on luck
            nash_memory |= {"population": 20, "response_generations": 3, "tournaments": 100}
            nash_memory["generations"] = 20 if len(self.seats) == 2 else 14
        hall_of_fame = BLENDING | WHOLE_HALL | {"generations": 100}
        return Defaults(by_method={"nash-memory": nash_memory, "hall-of-fame": hall_of_fame})

    def measures(self) -> Mapping[str, Callable[..., float]]:
        """Numbers about one role's population that every run records, by name. Each is called as a registered measure is."""
        return {}

    # Genomes

    @property
    def genome_kind(self) -> GenomeKind:
        """The game, genome and settings that this arena's genes are made for."""
        return GenomeKind(self.name, self.genome, self.settings.model_dump(mode="json"))

    @property
    def size(self) -> int:
        """The genes of a joined genome, which has each role's in turn."""
        return sum(role.space.size for role in self.roles)

    @property
    def labels(self) -> list[str]:
        """A name for each gene of a joined genome."""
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

    def places_of_labels(self, labels: Sequence[str]) -> list[int] | None:
        """For each of this game's genes, its index among these labels. None unless every role has the same labels."""
        if list(labels) == self.labels:
            return list(range(self.size))
        if len(labels) != self.size:
            return None
        places: list[int] = []
        for genes in self.split(np.arange(self.size)):
            found, wanted = {labels[gene]: int(gene) for gene in genes}, self.labels[genes[0] : genes[-1] + 1]
            if sorted(found) != sorted(wanted):
                return None
            places += [found[label] for label in wanted]
        return places

    def first_genome(self) -> Array | None:
        """Joined genes whose variants make a first population, where random genes would be useless."""
        return self.evolved.first_genome()

    def genomes(self) -> Mapping[str, Callable[[], Genome]]:
        """The genomes that this game offers, each by its name with a function that makes it. Most games have only one."""
        return {}

    def make_genome(self, name: str) -> Genome:
        """The genome of this name. A game whose genomes' names can hold sizes overrides this."""
        if name not in (offered := self.genomes()):
            choices = suggestion(name, offered) if offered else f"It has only {self.genome!r}."
            raise InputError(f"There is no {self.name} genome {shorten(name)!r}. {choices}")
        return offered[name]()

    def set_genome(self, genome: Genome) -> None:
        """Make this the genome that runs evolve here."""
        self.evolved, self.genome, self.roles = genome, genome.name, genome.roles

    def with_genome(self, genome: str) -> Self:
        """The same game and settings, evolving the genome of this name."""
        if genome == self.genome:
            return self
        arena = copy.copy(self)
        arena.set_genome(self.make_genome(genome))
        return arena

    def for_player(self, player: Player) -> Self:
        """The same game and settings, evolving the player's kind of genome."""
        return self.with_genome(player.kind.genome) if player.kind else self

    # Players

    def built_in(self) -> Mapping[str, str]:
        """Each built-in player's name and description."""
        return {}

    def is_built_in(self, name: str) -> bool:
        """Whether `built_in_players` takes this name. A game whose players' names can hold a number overrides this."""
        return name in self.built_in()

    def built_in_players(self, name: str) -> Sequence[Player]:
        """For a name that `built_in` lists: one player, or several who fill the seats in rotation."""
        raise InputError(
            f"The game {self.name} lists the player {name!r}, but has no built_in_players. Add that method."
        )

    def aliases(self) -> Mapping[str, str]:
        """Other names for built-in players."""
        return {}

    def read_script(self, document: dict[str, Any], place: str) -> Player:
        """A player from a rule file, or from the `document` of a stored script."""
        raise InputError(f"{place}: {self.name} has no rule files. Name a built-in player, a run or an export.")

    def entrant(self, player: Player, role: int) -> Entrant:
        """What a batch seats, when the player has this role."""
        if isinstance(player.strategy, Script) or len(self.roles) == 1:
            return player.strategy
        return Mixture(self.split(player.strategy.genomes)[role], player.strategy.weights)

    def receive(self, player: Player, home: "Arena") -> Player:
        """A player that was stored for the arena `home`, made fit to play here.

        Under other settings, only its label says what a gene means: as many genes are not the same genes.
        """
        if isinstance(player.strategy, Script) or home.genome_kind == self.genome_kind:
            return player
        refusal = f"{player.name} was made for {home}, and does not fit {self}."
        if _unlabelled(home.roles) != _unlabelled(self.roles):
            raise InputError(f"{refusal} Use its own settings.")
        if not all(role.space.labels for role in (*home.roles, *self.roles)):
            raise InputError(
                f"{refusal} Its genes have no labels, so they may mean something else there. Use its own settings, or give "
                "the game's Space labels: a gene then goes to the one with its label."
            )
        places = self.places_of_labels(home.labels)
        if places is None:
            raise InputError(f"{refusal} Their genes have different labels. Use its own settings.")
        return player.reordered(places, self.genome_kind)

    def adopt(self, player: Player) -> Array | None:
        """A genome of this arena that plays like the player, if there is one."""
        genes = player.genes
        return genes if genes is not None and len(genes) == self.size else None

    # Scores

    def whole_score(self, player: Player, opposition: Opposition, *, games: int, seed: Seed) -> Score | None:
        """The score of players that cannot be seated one role at a time, or None to have them scored by batches."""
        return None

    def figures(self, score: Score) -> dict[str, float]:
        """A score's keys in JSON."""
        return {**score.payoff.as_json(), "games": score.games}

    def remarks(self, score: Score) -> list[str]:
        """What else a reader should know about a score."""
        if self.is_exact or score.games >= FEW_GAMES:
            return []
        games = self.game_name if score.games == 1 else f"{self.game_name}s"
        return [f"With only {score.games} {games}, the interval is wide and rough. Play more."]

    def show(self, payoff: float) -> str:
        """A payoff, as text."""
        return f"{payoff:z.2%}" if self.is_share else f"{payoff:+z.4f}"

    def show_estimate(self, estimate: Estimate) -> str:
        """A payoff and its interval, as text."""
        if estimate.low == estimate.high:
            return self.show(estimate.mean)
        return f"{self.show(estimate.mean)} ({self.show(estimate.low)} to {self.show(estimate.high)})"

    # Reports and exports

    def portrait(self, player: Player) -> Section:
        """A player in words and pictures."""
        assert player.genes is not None
        rows = [[label, f"{gene:.4g}"] for label, gene in zip(self.labels, player.genes, strict=True)]
        return Section(tables=[TextTable(columns=["Gene", "Value"], rows=rows)])

    def export_extras(self, player: Player) -> dict[str, Any]:
        """More keys for a JSON export."""
        return {}

    def check_export(self, document: Mapping[str, Any], place: str) -> None:  # noqa: B027 - most games need no check
        """Raise an `InputError` if its genes would not mean here what they meant when it was written."""

    def __str__(self) -> str:
        """The game's settings, in words."""
        return ", ".join(f"{name} {value}" for name, value in self.settings) or "no settings"


def _unlabelled(roles: Sequence[Role]) -> list[Role]:
    return [replace(role, space=replace(role.space, labels=())) for role in roles]
