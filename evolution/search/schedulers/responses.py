"""Breeding responses to archives: search for one, remember it, and solve the archives again."""

from dataclasses import replace
from typing import Any

from evolution.core.players import Mixture, distinct
from evolution.core.seeds import Seed
from evolution.search.matchmaking.responding import Responding
from evolution.search.parts import Scored, Scores, best_first
from evolution.search.schedulers.scheduler import Generation, Scheduler, SearchState


class ResponseScheduler(Scheduler):
    """Every search for a response starts its optimiser afresh, so only the archives last."""

    matchmaking: Responding[Any]

    def games_for(self, generations: int) -> int:
        return super().games_for(generations) + self.matchmaking.games_among_archives(generations)

    def _start(self) -> tuple[tuple[Any, ...], Any]:
        first_members = [self.first_genomes(role)[:1] for role in self.roles]
        if self.origin is not None:
            first_members = list(map(distinct, self.arena.split(self.origin)))
        return (None,) * len(self.roles), self.matchmaking.start_with(first_members)

    def _play(self, state: SearchState, number: int, done: float) -> tuple[SearchState, Generation]:
        rule, archives = self.matchmaking, state.matchmaking
        if number == 1:
            archives = rule.solve(archives, number, self.seed / number / "first")
        for search in range(rule.searches):
            seed = self.seed / number / search if search else self.seed / number
            scored = [self._search(archives, role, seed / "response" / role) for role in self.roles]
            archives = rule.solve(rule.remember(archives, scored, number), number, seed / "matrix")
        mixture = rule.archive(archives)
        heaviest_first = best_first(mixture.weights)
        generation = Generation(
            scored=scored,
            payoffs=[of_role.fitness for of_role in scored],
            parents=Mixture(mixture.genomes[heaviest_first], mixture.weights[heaviest_first]),
            idle=rule.idle_generations(archives),
        )
        return replace(state, matchmaking=archives), generation

    def _search(self, archives: Any, role: int, seed: Seed) -> Scored:
        """Breed responses for a few rounds, and give the last population, or the centre of an optimiser that has one."""
        rule, optimiser = self.matchmaking, self.optimisers[role]
        fitness_of = rule.fitness_against(archives, role)
        state = optimiser.start(rule.first_genomes(archives, role, seed))
        for number in range(rule.rounds):
            is_last = number + 1 == rule.rounds
            centre = self._centre(role, state) if is_last else None
            genomes = self._ask(role, state, seed / number / "asking") if centre is None else centre
            with self._tallying():
                fitness = fitness_of(genomes, seed / number / "deals")
                scored = self._select(role, genomes, Scores(fitness), seed / number, number / rule.rounds)
            if not is_last:
                state = optimiser.tell(state, scored, seed / (number + 1) / "breeding" / role)
        return scored
