"""The three parts of a method: an optimiser, a matchmaking rule and an answer.

A part keeps nothing on itself. What it must remember is a *state* that it returns and is given back, so one piece of
code checkpoints them all. `states.py` says what a state may hold.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar, cast

import numpy as np
from pydantic import Field

from evolution.core.arena import Arena, Wanted
from evolution.core.arrays import Array
from evolution.core.errors import InputError
from evolution.core.findings import Picture
from evolution.core.players import Mixture, Opposition, Player, join_genomes
from evolution.core.seeds import Seed
from evolution.core.settings import MAX_POPULATION, Defaults, Games, Rate, Settings
from evolution.core.spaces import Space
from evolution.play.runner import GameRunner
from evolution.play.scoring import Challenge, among, challenge
from evolution.search.handing_in import by_role

State = TypeVar("State")
Responder = Callable[[Opposition, int, Seed], Array]
"""From some rivals, a role and a seed to the genes that the role learns against them."""


class Sizes(Settings):
    """The settings that all parts share."""

    population: int = Field(default=200, strict=True, ge=2, le=MAX_POPULATION)
    parent_rate: Rate = Field(default=0.2, gt=0)
    tournaments: Games = 100  # games behind each genome's fitness
    playoff: Games = 100_000  # games in all, to choose the champion
    correct_luck: bool = Field(default=False, strict=True)  # selection sees results with their luck subtracted

    @property
    def parents(self) -> int:
        return max(round(self.population * self.parent_rate), 1)


@dataclass(frozen=True, kw_only=True)
class Problem:
    """What the parts of one run work on."""

    runner: GameRunner
    sizes: Sizes
    role_sizes: Sequence[Sizes]  # where roles differ in population, `sizes` has the largest
    opponents: Sequence[Opposition] = ()
    respond: Responder | None = None  # if the run learns from credit
    paired_roles: Collection[int] = ()  # their optimisers compare genomes 0 and 1, 2 and 3, and so on, and no others
    role: int = 0  # for an optimiser, the role that it serves

    @property
    def in_pairs(self) -> bool:
        return bool(self.paired_roles)


@dataclass(frozen=True)
class Scores:
    """Some genomes' results: what `score` returns, and what a matchmaking rule does if it has more to say than a fitness.

    Attributes:
        fitness: (genomes,): what selection sees. Higher is better.
        payoffs: The mean payoffs that the run's history shows, if the fitness is in other units.
        winners: Indices of the genomes that must become parents, if the rule chooses them itself.
        objectives: (genomes, objectives), if there are several.
        totals: The totals that the rule asked the game for, which `remember` gets back.
        behaviour: Each of the game's behaviours by name, as (genomes,), with NaN for a genome that had no chance to
            show it. A rule need not give it: the run counts it in the rule's games.

    Example:
        >>> Scores(np.array([2.0, 0.5]), payoffs=np.array([0.12, 0.09])).fitness.argmax().item()
        0
    """

    fitness: Array
    payoffs: Array | None = None
    winners: Array | None = None
    objectives: Array | None = None
    totals: Mapping[str, Array] = field(default_factory=dict)
    behaviour: Mapping[str, Array] = field(default_factory=dict)


@dataclass(frozen=True)
class Scored:
    """One role's population after it has played.

    Attributes:
        genomes: (genomes, genes): what was asked for, clipped and rounded into the space.
        fitness: (genomes,). Higher is better.
        parents: (parents, genes): those that selection chose, the best first.
        totals: Those of the rule's `Scores`.
        behaviour: As in `Scores`, if a part sets `uses_behaviour` or a measure takes it.
        done: How much of the run lay before this generation, from 0 to 1. Under `nash-memory`, of the search.
        chances: For each behaviour that the run counted, (genomes,): the count that its rate is over.

    Example:
        >>> genomes = np.array([[0.1], [0.9]])
        >>> Scored(genomes, np.array([-1.0, 1.0]), genomes[1:]).parents.tolist()
        [[0.9]]
    """

    genomes: Array
    fitness: Array
    parents: Array
    totals: Mapping[str, Array] = field(default_factory=dict)
    behaviour: Mapping[str, Array] = field(default_factory=dict)
    done: float = 0.0
    chances: Mapping[str, Array] = field(default_factory=dict)


def best_first(fitness: Array) -> Array:
    """Indices. Of equals, the earlier comes first."""
    return np.argsort(-fitness, kind="stable")


class Part:
    part_kind: ClassVar[str]
    name: ClassVar[str]
    settings_model: ClassVar[type[Settings]] = Settings  # its keys in [evolution]
    uses_behaviour: ClassVar[bool] = False  # the game then counts it, for `Scored.behaviour`
    _is_running = False

    def __init__(self, problem: Problem, settings: Any) -> None:
        self.problem, self.settings = problem, settings
        self.runner, self.arena, self.sizes = problem.runner, problem.runner.arena, problem.sizes

    def check(self) -> None:
        """Raise an `InputError`, with the reason, if this part cannot work with the game, the settings or the other parts."""

    def idle_settings(self) -> Collection[str]:
        """The keys of this part's settings that have no effect in this run."""
        return ()

    def freeze(self) -> None:
        self._is_running = True

    def __setattr__(self, name: str, value: object) -> None:
        if self._is_running:
            raise InputError(
                f"The {self.part_kind} {self.name} sets self.{name}, which a checkpoint would lose. "
                "Put it in the state that its methods return."
            )
        super().__setattr__(name, value)


class Matchmaking(Part, ABC, Generic[State]):
    """Who plays whom, what is remembered, and how results become fitness.

    A subclass needs a `name` and `score`. If it remembers anything, it also has `start` and `remember`.
    If what it remembers is its result, it also has `archive`.

    Attributes:
        arena: The game, with its `roles`, `seats` and `par`.
        sizes: The run's `population`, `parents`, `tournaments` and `playoff`. Where roles differ in population, it
            has the largest, and `problem.role_sizes` has each role's.
        settings: An instance of its `settings_model`, whose fields are keys of `[evolution]`.
        uses_opponents: Set it for a rule that plays `problem.opponents`, the players given as `against`.

    Example:
        >>> class Neighbours(Matchmaking):
        ...     name = "neighbours"
        ...
        ...     def score(self, state, populations, seed):
        ...         rivals = self.joined(populations)[:3]
        ...         return [
        ...             self.payoffs(genomes, rivals, role=role, seed=seed).mean(axis=1)
        ...             for role, genomes in enumerate(populations)
        ...         ]
        >>> _ = register(Neighbours)
        >>> evolve("kuhn", method="neighbours", generations=2, plots=None).result.generations
        2
    """

    part_kind = "matchmaking"
    uses_opponents: ClassVar[bool] = False
    chooses_parents: ClassVar[bool] = False  # its scores have `winners`
    chooses_couples: ClassVar[bool] = False  # its totals have `couples`: the indices of each next genome's two parents
    copies_parents: ClassVar[bool] = False  # each winner has one child, by mutation alone
    counts_raw: ClassVar[bool] = False  # whatever `correct_luck` says
    draws_tables: ClassVar[bool] = False  # as many as `tournaments` says, so that counts even in an exact game
    serves_practice: ClassVar[bool] = False  # learners can practise against its `practice_rivals`
    has_objectives: ClassVar[bool] = False  # its scores have `objectives`

    def check_optimiser(self, optimiser: "Optimiser[Any]") -> None:
        """Raise an `InputError`, with the reason, if the optimiser cannot work with this rule."""
        if self.has_objectives and not optimiser.takes_objectives:
            raise InputError(
                f"{self.name} gives each genome several objectives, and the optimiser {optimiser.name} follows one. "
                "Choose --optimiser ga, or --method fixed to follow their mean."
            )

    def start(self) -> State:
        """The state before the first generation."""
        return cast(State, None)

    def adjusted(self, state: State, populations: Sequence[Array]) -> Sequence[Array]:
        """The genomes that play, given those that the optimisers asked for."""
        return populations

    @abstractmethod
    def score(self, state: State, populations: Sequence[Array], seed: Seed) -> Sequence[Array | Scores]:
        """For each role's (genomes, genes), a fitness of shape (genomes,). All randomness must come from `seed`."""

    def remember(self, state: State, scored: Sequence[Scored], generation: int) -> State:
        """The state after a generation, given each role's scored population."""
        return state

    def archive(self, state: State) -> Sequence[Mixture] | Mixture:
        """What it has kept: a mixture for each role, or one of joined genomes. A rule that has this hands it in."""
        raise NotImplementedError

    @classmethod
    def has_archive(cls) -> bool:
        return cls.archive is not Matchmaking.archive

    @classmethod
    def may_keep_genomes(cls) -> bool:
        """Whether its latest parents may not be all that it has to show."""
        return cls.has_archive() or cls.remember is not Matchmaking.remember

    @classmethod
    def default_answer(cls) -> str:
        return "archive" if cls.has_archive() else "champion"

    def annotated(self, state: State, player: Player) -> Player:
        """The run's result, with whatever the rule has to add about it."""
        return player

    def joined(self, by_role: Sequence[Array]) -> Array:
        """(players, all roles' genes): whole players, from each role's genomes row by row."""
        return join_genomes(by_role)

    def challenge(
        self, genomes: Array, opposition: Opposition, *, role: int, seed: Seed, wanted: Wanted = Wanted.NOTHING
    ) -> Challenge:
        """Each genome's `tournaments` games, on the same deals as every genome that the optimiser compares it with."""
        sharing, games = 2 if role in self.problem.paired_roles else len(genomes), self.sizes.tournaments
        entrants = Mixture.each(genomes)
        return challenge(
            self.runner, entrants, opposition, role=role, games=games, seed=seed, sharing_deals=sharing, wanted=wanted
        )

    def payoffs(self, genomes: Array, rivals: Array, *, role: int, seed: Seed) -> Array:
        """(genomes, rivals): each genome's mean payoff at a table of each joined rival.

        A genome's `tournaments` games are shared among the rivals, and all genomes get the same deals.
        """
        players = [Player.of_genes("rival", genes) for genes in rivals]
        seated = Opposition("rivals", tuple(player for player in players for _ in self.arena.seats[1:]))
        entrants, games = Mixture.each(genomes), self.sizes.tournaments
        return challenge(self.runner, entrants, seated, role=role, games=games, seed=seed / role).means

    def practice_rivals(self, state: State) -> tuple[Opposition | None, float]:
        """Whom a learner meets in practice, and in what share of its games. In the others it plays itself."""
        return (Opposition.joined(self.problem.opponents), 1.0) if self.problem.opponents else (None, 0.0)

    @property
    def learns_responses(self) -> bool:
        """Whether `score` calls `problem.respond` for each role."""
        return False

    def playoff_rivals(self, state: State, parents: Array) -> Opposition:
        """Whom the finalists of a play-off meet, given the last joined parents."""
        return Opposition.joined(self.problem.opponents) if self.problem.opponents else among(parents)

    def fitness_of(self, result: Challenge) -> Array:
        """Each candidate's fitness, from its results at each table of the opposition."""
        return result.fitness

    @property
    def games_a_generation(self) -> int:
        """About how many, for saying how long a run will take."""
        genomes = sum(sizes.population for sizes in self.problem.role_sizes)
        return genomes * self.runner.games(self.sizes.tournaments)

    @property
    def fitness_sample(self) -> "FitnessSample":
        return FitnessSample(self.sizes.tournaments, same_deals=True)


class FitnessSample(NamedTuple):
    """What lies behind one genome's fitness."""

    games: int
    same_deals: bool  # as its rivals for selection get


class Optimiser(Part, ABC, Generic[State]):
    """Proposes one role's genomes, and learns from their fitness. A run makes one for each role.

    A subclass needs a `name`, `start`, `ask` and `tell`. Its state is an array, a number, or a dataclass, named tuple
    or tuple of those. Anything else, and setting an attribute during a run, is an `InputError`.

    Attributes:
        space: The role's genomes. What `ask` returns is clipped and rounded into it.
        sizes: The role's `population` and `parents`.
        uses_behaviour: Set it to be told what each genome did, in `scored.behaviour`.
        asks_in_pairs: Set it if it compares only genomes 0 and 1, 2 and 3, and so on. Where the rule can, it then gives
            both halves of a pair the same deals, and each pair its own.
        settings: An instance of its `settings_model`, whose fields are keys of `[evolution]`.

    Example:
        >>> class Climber(Optimiser):
        ...     name = "climber"
        ...
        ...     def start(self, genomes):
        ...         return genomes[0]
        ...
        ...     def ask(self, best, seed):
        ...         return best + seed.generator().normal(0, 0.2, (self.sizes.population, self.space.size))
        ...
        ...     def tell(self, best, scored, seed):
        ...         return scored.genomes[scored.fitness.argmax()]
        >>> _ = register(Climber)
        >>> run = evolve("kuhn", optimiser="climber", against="Max", generations=20, plots=None)
        >>> evaluate(run, against="Max").figures["mean"] > 0.1
        True
    """

    part_kind = "optimiser"
    takes_objectives: ClassVar[bool] = False
    takes_couples: ClassVar[bool] = False  # it breeds the `couples` of a rule that chooses them, in their order
    needs_unchanged_genomes: ClassVar[bool] = False  # it learns from what it drew, and not from `scored.genomes`
    asks_in_pairs: ClassVar[bool] = False

    def __init__(self, problem: Problem, settings: Any, space: Space, matchmaking: Matchmaking[Any]) -> None:
        super().__init__(problem, settings)
        self.space, self.matchmaking = space, matchmaking

    @classmethod
    def run_defaults(cls, arena: Arena) -> Defaults:
        """The `evolution` and `awareness` settings that suit it, in place of the game's."""
        return Defaults()

    @abstractmethod
    def start(self, genomes: Array) -> State:
        """The first state, from (population, genes): random genomes, or the player to start from and its variants."""

    @abstractmethod
    def ask(self, state: State, seed: Seed) -> Array:
        """(genomes, genes) to be played, usually `sizes.population` of them. All randomness must come from `seed`."""

    @abstractmethod
    def tell(self, state: State, scored: Scored, seed: Seed) -> State:
        """The next state, given what `ask` returned and its fitness."""

    def centre(self, state: State) -> Array | None:
        """(genes,), if what it asks for are only probes around one genome. That is then the generation's one parent.

        An optimiser that has this starts from one genome too.
        """
        return None

    @classmethod
    def has_centre(cls) -> bool:
        return cls.centre is not Optimiser.centre

    def kept_parents(self, state: State) -> Array | None:
        """(parents, genes), the best first, if its state knows better parents than `select` can find in one generation."""
        centre = self.centre(state)
        return None if centre is None else np.asarray(centre, float)[None]

    def select(self, genomes: Array, scores: Scores, seed: Seed) -> Array:
        """The indices of the generation's parents, which are stored, tested and handed to the answer."""
        return best_first(scores.fitness)[: self.sizes.parents] if scores.winners is None else scores.winners


@dataclass(frozen=True)
class Remembered:
    """What an answer has to go on, after a generation.

    Attributes:
        parents: For each role, (parents, genes): the latest, the best first.
        matchmaking: The matchmaking rule's state.
        optimisers: For each role, its optimiser's state. Under `nash-memory`, whose optimisers do not last, None.

    Example:
        >>> Remembered([np.array([[0.9], [0.1]])], matchmaking=None, optimisers=[None]).parents[0][0].tolist()
        [0.9]
    """

    parents: Sequence[Array]
    matchmaking: Any
    optimisers: Sequence[Any]


class Answer(Part, ABC, Generic[State]):
    """What a run hands in, and so what is judged, exported and compared.

    A subclass needs a `name` and `conclude`. If it remembers anything itself, it also has `start` and `remember`.

    Attributes:
        arena: The game.
        matchmaking: The run's rule.
        settings: An instance of its `settings_model`, whose fields are keys of `[evolution]`.
        plays_games: Set it if `conclude` is slow. It is then asked only at the end, and the best parent stands for it
            until then.

    Example:
        >>> class Latest(Answer):
        ...     name = "latest"
        ...
        ...     def conclude(self, state, remembered, seed):
        ...         return [Mixture.even(parents) for parents in remembered.parents]
        >>> _ = register(Latest)
        >>> run = evolve("kuhn", method="league", config={"evolution": {"answer": "latest"}}, generations=2, plots=None)
        >>> len(run.result.player["mixture"])
        8
    """

    part_kind = "answer"
    plays_games: ClassVar[bool] = False
    reads_only_parents: ClassVar[bool] = False  # so it would pass over a rule's archive

    def __init__(self, problem: Problem, settings: Any, matchmaking: Matchmaking[Any]) -> None:
        super().__init__(problem, settings)
        self.matchmaking = matchmaking

    def start(self) -> State:
        """The state before the first generation."""
        return cast(State, None)

    def remember(self, state: State, remembered: Remembered, generation: int) -> State:
        """The state after a generation."""
        return state

    def archives(self, remembered: Remembered) -> list[Mixture]:
        """For each role, the members of the rule's archive that have weight, each once."""
        rule = self.matchmaking
        if not rule.has_archive():
            raise InputError(
                f"The answer {self.name} reads an archive, and {rule.name} keeps none. Choose another method."
            )
        return by_role(rule.archive(remembered.matchmaking), self.arena, f"The archive of {rule.name}")

    @abstractmethod
    def conclude(self, state: State, remembered: Remembered, seed: Seed) -> Player | Mixture | Sequence[Mixture]:
        """The run's result: a mixture for each role, or one mixture or player of joined genomes.

        Weights are scaled to add up to 1, and genes are clipped and rounded into their space.
        """

    def pictures(self, remembered: Remembered, player: Player, seed: Seed) -> list[Picture]:
        """Pictures of the result that only this answer can draw."""
        return []

    def require(self, kind: type[Matchmaking[Any]], reason: str) -> None:
        if not isinstance(self.matchmaking, kind):
            raise InputError(
                f"The answer {self.name!r} {reason}, which the matchmaking {self.matchmaking.name} does not keep. "
                f"Choose the matchmaking {kind.name}, or another answer."
            )
