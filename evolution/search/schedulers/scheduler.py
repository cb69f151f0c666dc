"""What both schedulers do: build and check the parts, ask an optimiser for genomes, and hand in the answer."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from evolution.core.abilities import Mergeable
from evolution.core.arrays import Array
from evolution.core.errors import InputError
from evolution.core.players import Mixture, Opposition, Player, distinct
from evolution.core.seeds import Seed
from evolution.play.behaviour import BehaviourTally
from evolution.play.forecast import announce_games
from evolution.play.runner import GameRunner
from evolution.search.answers import Centre, Champion
from evolution.search.handing_in import as_player
from evolution.search.method import Recipe
from evolution.search.optimisers.genetic import variants
from evolution.search.parts import Part, Problem, Remembered, Responder, Scored, Scores
from evolution.search.playoff import best_member


@dataclass(frozen=True, kw_only=True)
class SearchState:
    """Each part's state, and the latest parents."""

    optimisers: tuple[Any, ...]  # by role
    matchmaking: Any
    answer: Any
    parents: tuple[Array | None, ...]  # by role. None before the first generation

    @property
    def remembered(self) -> Remembered:
        return Remembered(
            [parents for parents in self.parents if parents is not None], self.matchmaking, self.optimisers
        )


@dataclass(frozen=True, kw_only=True)
class Generation:
    """What was played in one step."""

    scored: Sequence[Scored]  # by role
    payoffs: Sequence[Array]  # by role: what the history shows as local fitness
    parents: Mixture  # of joined genomes, the best first
    idle: int = 0  # generations since the search last found anything


class Scheduler(ABC):
    def __init__(
        self,
        recipe: Recipe,
        runner: GameRunner,
        *,
        seed: Seed,
        opponents: Sequence[Opposition] = (),
        origin: Array | None = None,
    ) -> None:
        """Build the parts, and refuse any that cannot work. `origin` is (genomes, joined genes) to start from."""
        self.runner, self.arena, self.seed, self.origin = runner, runner.arena, seed, origin
        self.roles, searches = range(len(self.arena.roles)), recipe.by_role(self.arena)
        self.role_sizes = [search.sizes for search in searches]
        self.sizes = max(self.role_sizes, key=lambda sizes: sizes.population)
        problem = Problem(
            runner=runner,
            sizes=self.sizes,
            role_sizes=self.role_sizes,
            opponents=opponents,
            respond=self._responder(),
            paired_roles=[role for role in self.roles if searches[role].optimiser.asks_in_pairs],
        )
        self.matchmaking = recipe.parts.matchmaking(problem, recipe.for_matchmaking)
        self.optimisers = [
            kind(replace(problem, sizes=sizes, role=role), settings, self.arena.roles[role].space, self.matchmaking)
            for role, (kind, settings, sizes) in enumerate(searches)
        ]
        self.answer = recipe.parts.answer(problem, recipe.for_answer, self.matchmaking)
        runner.raw = self.matchmaking.counts_raw or not recipe.sizes.correct_luck
        runner.keeps_ties = self.arena.is_exact
        self._check_opponents(opponents)
        for part in self._parts:
            if part.uses_behaviour:
                self.count_behaviour(f"The {part.part_kind} {part.name}")
            part.check()
            part.freeze()
        for role, optimiser in zip(self.arena.roles, self.optimisers, strict=True):
            self.matchmaking.check_optimiser(optimiser)
            if problem.in_pairs and optimiser.sizes.population % 2 and not optimiser.asks_in_pairs:
                raise InputError(
                    f"Another role's optimiser plays its genomes in pairs, so {role.name} needs an even population too. "
                    f"Set it to {optimiser.sizes.population + 1}."
                )

    def _responder(self) -> Responder | None:
        """How a rule can have a response learned, if this scheduler has a way."""
        return None

    @property
    def _parts(self) -> list[Part]:
        return [self.matchmaking, *self.optimisers, self.answer]

    @property
    def has_only_centres(self) -> bool:
        """Whether every role's optimiser keeps a single genome, so that no genome is ever chosen over another."""
        return all(optimiser.has_centre() for optimiser in self.optimisers)

    def count_behaviour(self, user: str) -> None:
        """Have the game count behaviour from now on. `user` names the part or measure that needs it."""
        if not self.arena.behaviours:
            raise InputError(
                f"{user} uses behaviour, and {self.arena.name} counts none. Choose another, or give the game `behaviours`."
            )
        self.runner.counts_behaviour = True

    @contextmanager
    def _tallying(self) -> Iterator[None]:
        """Count each genome's behaviour in the games of this block, for `_select` to read."""
        self.runner.tally = BehaviourTally(self.arena) if self.runner.counts_behaviour else None
        try:
            yield
        finally:
            self.runner.tally = None

    def _check_opponents(self, opponents: Sequence[Opposition]) -> None:
        rule = self.matchmaking
        if rule.uses_opponents and not opponents:
            raise InputError(f"The method {rule.name} evolves against given opponents. Name them with --against.")
        if opponents and not rule.uses_opponents:
            raise InputError(
                f"The method {rule.name} plays only its own kind, so it cannot use --against or --table. Choose "
                "--method fixed, or list the opponents under [awareness] to be tested against them."
            )

    def idle_settings(self) -> set[str]:
        """The keys of [evolution] that have no effect in this run."""
        idle = set.intersection(*(set(optimiser.idle_settings()) for optimiser in self.optimisers))
        idle |= {*self.matchmaking.idle_settings(), *self.answer.idle_settings()}
        if not self.playoff_games:
            idle.add("playoff")
        if self.matchmaking.counts_raw or not self.arena.corrects_luck:
            idle.add("correct_luck")
        if self.arena.is_exact and not self.matchmaking.draws_tables:
            idle.add("tournaments")
        return idle

    def start(self) -> SearchState:
        """The state before the first generation."""
        optimisers, matchmaking = self._start()
        no_parents = (None,) * len(self.roles)
        return SearchState(
            optimisers=optimisers, matchmaking=matchmaking, answer=self.answer.start(), parents=no_parents
        )

    def step(self, state: SearchState, number: int, done: float = 0.0) -> tuple[SearchState, Generation]:
        """Play the generation of that number, from 1. `done` is the share of the run that lies before it."""
        state, generation = self._play(state, number, done)
        state = replace(state, parents=tuple(scored.parents for scored in generation.scored))
        return replace(state, answer=self.answer.remember(state.answer, state.remembered, number)), generation

    @abstractmethod
    def _start(self) -> tuple[tuple[Any, ...], Any]:
        """The first states of the optimisers and of the matchmaking."""

    @abstractmethod
    def _play(self, state: SearchState, number: int, done: float) -> tuple[SearchState, Generation]:
        """Play a generation, and advance the optimisers and the matchmaking."""

    def announce(self, what: str, runner: GameRunner, opposition: Opposition | None, games: int, runs: int = 1) -> None:
        """Say how long so many runs of so many games each will take on the runner's workers, if that is long."""
        announce_games(what, runner, opposition, games * runs)

    def current_answer(self, state: SearchState, generation: Generation) -> Player:
        """What the run would hand in now or, if that takes a play-off, its best parent."""
        if self.answer.plays_games:
            return Player.of_genes("best", generation.parents.genomes[0])
        games, player = self.runner.games_played, self.conclude(state)
        self.runner.games_played = games  # any that it played only drew the curve
        return player

    def conclude(self, state: SearchState) -> Player:
        with self.runner.counted(raw=False):  # a play-off is no part of selection
            returned = self.answer.conclude(state.answer, state.remembered, self.seed)
        player = as_player(returned, self.arena, self.answer.name, f"The answer {self.answer.name}")
        return self.matchmaking.annotated(state.matchmaking, player)

    def final_answer(self, state: SearchState) -> Player:
        """What the run hands in. A mixture whose answer named no champion gets one."""
        player = self.conclude(state)
        assert isinstance(player.strategy, Mixture)
        if isinstance(self.arena, Mergeable):
            return replace(player, champion=self.arena.merge(player.strategy))
        if player.champion is not None or len(player.strategy.weights) == 1:
            return player
        with self.runner.counted(raw=False):
            opponents, seed = self.answer.problem.opponents, self.seed / "champion"
            return replace(player, champion=best_member(self.runner, player, opponents, self.sizes.playoff, seed))

    def games_for(self, generations: int) -> int:
        """About how many games so many generations play."""
        return generations * self.matchmaking.games_a_generation

    @property
    def playoff_games(self) -> int:
        """About how many games `final_answer` may play."""
        hands_in_mixture = not (isinstance(self.arena, Mergeable) or self.answer.name == Centre.name)
        if self.answer.name == Champion.name and self.has_only_centres:
            return 0
        if self.answer.plays_games and self.arena.is_exact:  # one game for each finalist settles it
            return min(sum(sizes.parents for sizes in self.role_sizes) * self.runner.fewest_games, self.sizes.playoff)
        return self.sizes.playoff if self.answer.plays_games or hands_in_mixture else 0

    def first_genomes(self, role: int) -> Array:
        """(population, genes): the genomes to start from, filled up with their variants. With none, random genomes."""
        space, seed = self.arena.roles[role].space, self.seed / "start" / role
        count = 1 if self.optimisers[role].has_centre() else self.role_sizes[role].population
        origin = self.origin
        if origin is None and (first_genome := self.arena.first_genome()) is not None:
            origin = first_genome[None]
        if origin is None:
            return space.sample(count, seed.generator())
        return variants(self.arena, distinct(self.arena.split(origin)[role])[:count], role=role, count=count, seed=seed)

    def _ask(self, role: int, state: Any, seed: Seed) -> Array:
        optimiser = self.optimisers[role]
        genomes, size = np.asarray(optimiser.ask(state, seed), float), optimiser.space.size
        if genomes.ndim != 2 or genomes.shape[1] != size or not len(genomes):
            raise InputError(
                f"The optimiser {optimiser.name} asked for an array of shape {genomes.shape}. "
                f"Return one row of {size} genes for each genome."
            )
        if not np.isfinite(genomes).all():
            raise InputError(
                f"The optimiser {optimiser.name} asked for a gene that is NaN or infinite. Mend its ask or tell."
            )
        return optimiser.space.nearest(genomes)

    def _select(self, role: int, genomes: Array, scores: Scores, seed: Seed, done: float) -> Scored:
        chances = {}
        if tally := self.runner.tally:
            scores = replace(scores, behaviour=tally.of(genomes, role) | dict(scores.behaviour))
            chances = tally.chances(genomes, role)
        chosen = self.optimisers[role].select(genomes, scores, seed / "selection" / role)
        return Scored(genomes, scores.fitness, genomes[chosen], scores.totals, scores.behaviour, done, chances)

    def _centre(self, role: int, state: Any) -> Array | None:
        """(1, genes), if the role's optimiser has one."""
        optimiser = self.optimisers[role]
        centre = optimiser.centre(state)
        return None if centre is None else optimiser.space.nearest(np.asarray(centre, float)[None])
