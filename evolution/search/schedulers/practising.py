"""Learning from credit: in each generation the learners practise, and the matchmaking then scores and remembers them."""

from dataclasses import replace
from typing import Any

import numpy as np

from evolution.core.abilities import Solvable
from evolution.core.arrays import Array
from evolution.core.players import Mixture, Opposition, Player
from evolution.core.seeds import Seed
from evolution.play.forecast import announce_practice
from evolution.play.python_games import on_this_machine
from evolution.play.runner import GameRunner
from evolution.play.workers import is_on_cluster, spread, worker_count
from evolution.search.answers import Champion
from evolution.search.optimisers.credit import CreditOptimiser
from evolution.search.parts import Responder, Scored, Scores, best_first
from evolution.search.practice import Learner
from evolution.search.schedulers.populations import PopulationScheduler
from evolution.search.schedulers.responses import ResponseScheduler
from evolution.search.schedulers.scheduler import Generation, Scheduler, SearchState

_MOST_RIVALS = 12  # members of a mixture that one generation meets, in a game that cannot merge them into one table


class _Practising(Scheduler):
    @property
    def credit(self) -> CreditOptimiser:
        assert isinstance(self.optimisers[0], CreditOptimiser)
        return self.optimisers[0]

    def announce(self, what: str, runner: GameRunner, opposition: Opposition | None, games: int, runs: int = 1) -> None:
        settings = self.credit.settings
        parts = runs * (settings.learners if settings.learners > 1 else settings.step_parts)
        announce_practice(what, runner, games * runs, games_a_part=settings.games_a_part, parts=parts)

    def _responder(self) -> Responder:
        return self.learned_response

    def learned_response(self, rivals: Opposition, role: int, seed: Seed) -> Array:
        """(genes,): what one role learns against the rivals in a generation, starting afresh."""
        learner = self.credit.practice().new_learner(self.credit.genome.blank_genes())
        (learner,) = self._practise([learner], rivals, seed, role=role, is_response=True)
        return self.arena.split(self.credit.ask((learner,), seed)[0])[role]

    def _practise(self, learners: list[Learner], rivals: Opposition | None, seed: Seed, **terms: Any) -> list[Learner]:
        """Several learners practise side by side. A lone one has the parts of each step played side by side."""
        games = len(learners) * self.credit.settings.games_a_generation
        self.runner.count(games)
        if rivals is not None:
            terms["rivals"] = self.credit.genome.prepared_rivals(self._few_of(rivals, seed / "rivals"))
        tasks = [(learner, seed / number) for number, learner in enumerate(learners)]
        if is_on_cluster():
            return list(spread(self.credit.practice(**terms), tasks, jobs=self.runner.jobs or -1))
        workers = worker_count(self.runner.jobs, "processes" if self.arena.python_code else "threads")
        if len(tasks) > 1:
            practice = self.credit.practice(**terms)
            return list(on_this_machine(self.arena, practice, tasks, count=len(tasks), games=games, workers=workers))
        workers = min(workers, self.credit.settings.step_parts)
        return [self.credit.practice(**terms, workers=workers)(tasks[0])]

    def _few_of(self, rivals: Opposition, seed: Seed) -> Opposition:
        mixture = rivals.players[0].strategy
        is_large = len(rivals.players) == 1 and isinstance(mixture, Mixture) and len(mixture.weights) > _MOST_RIVALS
        if not is_large or isinstance(self.arena, Solvable):
            return rivals
        assert isinstance(mixture, Mixture)
        drawn = seed.generator().choice(mixture.genomes, _MOST_RIVALS, p=mixture.weights)
        return Opposition.of(Player(rivals.name, Mixture.even(drawn, mixture.kind)))


class PracticeScheduler(_Practising, PopulationScheduler):
    """The learners last for the whole run. The first role's optimiser holds them, for all the roles."""

    def games_for(self, generations: int) -> int:
        settings = self.credit.settings
        scoring = max(settings.learners, 2) * len(self.roles) * self.runner.games(self.sizes.tournaments)
        practices = settings.learners + len(self.roles) * self.matchmaking.learns_responses
        return generations * (practices * settings.games_a_generation + scoring)

    def _start(self) -> tuple[tuple[Any, ...], Any]:
        genomes = self.credit.genome.blank_genes()[None] if self.origin is None else self.origin
        return (self.credit.start(genomes), *[None] * (len(self.roles) - 1)), self.matchmaking.start()

    def _play(self, state: SearchState, number: int, done: float) -> tuple[SearchState, Generation]:
        seed, rule = self.seed / number, self.matchmaking
        rivals, rivals_share = rule.practice_rivals(state.matchmaking)
        # An archive is itself a mean over time, so each of its members is the mean of one generation.
        keeps_mean = self.answer.name == Champion.name
        terms = {"done": done, "rivals_share": rivals_share, "keeps_mean": keeps_mean}
        learners = tuple(self._practise(list(state.optimisers[0]), rivals, seed / "practice", **terms))
        players = self.credit.ask(learners, seed)
        populations = self.arena.split(np.resize(players, (max(len(players), 2), self.arena.size)))  # a table needs two
        with self._tallying():
            scores = self._score(state.matchmaking, populations, seed)
            scored = [self._select(role, populations[role], scores[role], seed, done) for role in self.roles]
        fitness = np.mean([of_role.fitness for of_role in scored], axis=0)[: len(players)]
        best = players[best_first(fitness)[:1]]
        scored = [
            replace(of_role, parents=genes) for of_role, genes in zip(scored, self.arena.split(best), strict=True)
        ]
        learners = self.credit.tell(learners, Scored(players, fitness, best), seed / "breeding")
        generation = Generation(scored=scored, payoffs=[each.fitness for each in scored], parents=Mixture.even(best))
        matchmaking = rule.remember(state.matchmaking, scored, number)
        return replace(state, optimisers=(learners, *state.optimisers[1:]), matchmaking=matchmaking), generation


class LearnedResponseScheduler(_Practising, ResponseScheduler):
    """Each response to the archives is learned from credit, which makes a Nash memory PSRO."""

    def games_for(self, generations: int) -> int:
        responses = generations * self.matchmaking.searches * len(self.roles)
        return responses * self.credit.settings.games_a_generation + self.matchmaking.games_among_archives(generations)

    def _search(self, archives: Any, role: int, seed: Seed) -> Scored:
        genomes = self.learned_response(self.matchmaking.responded_to(archives), role, seed)[None]
        with self._tallying():
            fitness = self.matchmaking.fitness_against(archives, role)(genomes, seed / "deals")
            return self._select(role, genomes, Scores(fitness), seed, 1.0)
