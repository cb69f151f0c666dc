"""A Nash memory: keep an archive, solve the game within it, and breed a response to its mixture.

After Ficici and Pollack (2003). Responses are bred by a small genetic algorithm; no exact best response plays.
"""

import numpy as np
from pydantic import Field

from evolution.arena import Batch
from evolution.arrays import Array
from evolution.breeding import select_best
from evolution.challenge import challenge
from evolution.errors import InputError
from evolution.matrix_games import solve_matrix
from evolution.method import Method, MethodSettings, Record, State
from evolution.players import Mixture, Opposition, Player, distinct, join_mixtures
from evolution.seeds import Seed
from evolution.settings import Count

_PROGRESS = 1e-9


class NashMemorySettings(MethodSettings):
    response_generations: Count = Field(default=25, le=10_000)
    responses: Count = Field(default=1, le=100)  # the most that each role adds to the archive in a generation
    memory: Count = Field(default=200, le=2000)  # beyond this many, the longest unused are forgotten


class NashMemory(Method[NashMemorySettings]):
    """Seat 0's archive gives the matrix's rows and seat 1's its columns; with one role they are the same."""

    name = "nash-memory"
    settings_model = NashMemorySettings

    def check(self) -> None:
        arena = self.dealer.arena
        if len(arena.seats) != 2 or not arena.is_zero_sum:
            raise InputError(
                f"nash-memory solves zero-sum games of two seats, and {arena.name} here is not one: "
                f"it has {len(arena.seats)} seats. Choose --method league or hall-of-fame."
            )

    def start(self) -> State:
        state = {f"archive{role}": self.first_population(role)[:1] for role in self.roles}
        state |= {f"used{role}": np.zeros(1) for role in self.roles}
        return state | {"matrix": np.full((1, 1), np.nan), "idle": np.array(0)}

    def step(self, state: State, generation: int) -> tuple[State, Record]:
        seed = self.seed / generation
        state = self._solve(state, generation, seed / "first") if generation == 1 else dict(state)
        mixtures = [self._mixture(state, role) for role in self.roles]
        memory = Opposition.of(self.conclude(state))
        bests, means, found = [], [], False
        for role in self.roles:
            population, fitness = self._respond(role, mixtures[role], memory, seed / "response" / role)
            value = state["value"] if role == self.dealer.arena.seats[0] else 2 * self.dealer.arena.par - state["value"]
            better = population[fitness > value + _PROGRESS]
            if len(better):
                found = True
                state |= self._admit(state, role, distinct(better)[: self.settings.responses], generation)
            bests.append(fitness.max())
            means.append(fitness.mean())
        state = self._solve(state, generation, seed / "matrix") | {"idle": np.array(0 if found else state["idle"] + 1)}
        answer = self.conclude(state)
        assert isinstance(answer.strategy, Mixture)
        order = np.argsort(-answer.strategy.weights, kind="stable")
        parents, weights = answer.strategy.genomes[order], answer.strategy.weights[order]
        best, mean = float(np.mean(bests)), float(np.mean(means))
        return state, Record(
            parents=parents, weights=weights, best=best, mean=mean, answer=answer, idle=int(state["idle"])
        )

    def conclude(self, state: State) -> Player:
        return Player("memory", join_mixtures([self._mixture(state, role) for role in self.roles]))

    def _mixture(self, state: State, role: int) -> Mixture:
        played = state[f"weights{role}"] > 0
        return Mixture(state[f"archive{role}"][played], state[f"weights{role}"][played])

    def _respond(self, role: int, own: Mixture, memory: Opposition, seed: Seed) -> tuple[Array, Array]:
        """The last population of a short evolution, best first, and its fitness. Parents survive."""
        settings, space = self.settings, self.dealer.arena.roles[role].space
        # From random genomes alone, the search stalls once good responses have become rare.
        known = (seed / "known").generator().permutation(own.genomes)[: settings.population * 3 // 4]
        population = np.vstack([known, space.sample(settings.population - len(known), (seed / "new").generator())])
        for number in range(settings.response_generations + 1):
            if number:
                parents = population[: min(settings.parents, settings.population - 1)]
                children = self.offspring(parents, role, seed / number, settings.population - len(parents))
                population = np.vstack([children, parents])  # of equals a child wins, which lets the search drift
            entrants, deals = Mixture.each(population), seed / number / "deals"
            fitness = challenge(
                self.dealer, entrants, memory, role=role, games=settings.tournaments, seed=deals
            ).fitness
            order = select_best(fitness, len(fitness))
            population, fitness = population[order], fitness[order]
        return population, fitness

    def _admit(self, state: State, role: int, newcomers: Array, generation: int) -> State:
        """Add to one archive, forgetting to make room, and leave the new payoffs blank."""
        used = state[f"used{role}"]
        room = max(self.settings.memory - len(newcomers), np.count_nonzero(state[f"weights{role}"]))
        kept = np.sort(np.argsort(-used, kind="stable")[:room])
        matrix = state["matrix"]
        for axis in np.flatnonzero(np.equal(self.dealer.arena.seats, role)):
            blanks = [(0, len(newcomers) * (side == axis)) for side in range(2)]
            matrix = np.pad(matrix.take(kept, axis), blanks, constant_values=np.nan)
        return {
            f"archive{role}": np.vstack([state[f"archive{role}"][kept], newcomers]),
            f"used{role}": np.append(used[kept], [generation] * len(newcomers)),
            "matrix": matrix,
        }

    def _solve(self, state: State, generation: int, seed: Seed) -> State:
        """Play the blank cells, and find the equilibrium of the archives."""
        arena, matrix = self.dealer.arena, state["matrix"].copy()
        first, second = (state[f"archive{role}"] for role in arena.seats)
        blank = np.argwhere(np.isnan(matrix))
        if len(blank):
            games = self.dealer.games(self.settings.tournaments)
            entrants, tables = Mixture.each(first) + Mixture.each(second), blank + np.array([0, len(first)])
            outcome = self.dealer.play(
                Batch(entrants=entrants, tables=tables, seeds=seed.tables(len(blank)), games=games)
            )
            matrix[tuple(blank.T)] = outcome.payoffs[:, 0] / games
        if len(self.roles) == 1:
            matrix = arena.par + (matrix - matrix.T) / 2  # both cells of a pair measure one thing
        value, *weights = solve_matrix(matrix)
        solved = state | {"matrix": matrix, "value": np.array(value)}
        for role, own in zip(arena.seats, weights, strict=True):
            solved |= {f"weights{role}": own, f"used{role}": np.where(own > 0, generation + 0.5, state[f"used{role}"])}
        return solved


METHOD = NashMemory
