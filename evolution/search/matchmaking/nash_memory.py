"""A Nash memory: keep an archive, solve the game within it, and breed a response to its mixture.

After Ficici and Pollack (2003). The run's optimiser breeds the responses; no exact best response plays.
With another meta-solver it is another of the PSRO family (Lanctot and others, 2017).
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Literal

import numpy as np
from pydantic import Field

from evolution.core.abilities import HasPlans, Mergeable, RatesQuickly
from evolution.core.arrays import Array
from evolution.core.errors import InputError
from evolution.core.players import Mixture, Opposition, Player, distinct, join_mixtures
from evolution.core.registry import find_part, is_users_part, takes
from evolution.core.seeds import Seed
from evolution.core.settings import Count, Games, Settings
from evolution.play.scoring import challenge
from evolution.search.matchmaking.archive_payoffs import (
    MAX_TABLES,
    MOST_ORDERED,
    ArchivePayoffs,
    Known,
    archive_payoffs,
    has_exact_plans,
    is_zero_sum_duel,
)
from evolution.search.matchmaking.responding import Responding
from evolution.search.meta_solvers import solve
from evolution.search.meta_solvers.meta_game import MetaGame
from evolution.search.parts import Scored, best_first

MOST_MEMBERS = 2000  # in an archive
_PROGRESS = 1e-9  # of the payoffs at stake: any less may be the solver's rounding
_EQUILIBRIUM_SOLVERS = ("nash", "rectified-nash")  # the others may give every member weight


class NashMemorySettings(Settings):
    meta_solver: str = "nash"
    response_generations: Count = Field(default=25, le=10_000)
    responses: Count = Field(default=1, le=100)  # the most that each role adds to the archive in a generation
    searches: Count = Field(default=1, le=1000)  # for responses, in each generation
    solver_steps: Count | None = Field(default=None, le=100_000)  # of a meta-solver that iterates
    first_responses: Literal["archive", "pure"] = "archive"  # what a search starts from
    memory: Count = Field(default=200, le=MOST_MEMBERS)  # members of each archive
    archive_tournaments: Games | None = None  # at each table of the archives' members. By default, `tournaments`


@dataclass(frozen=True)
class Archives:
    """Each tuple goes by role."""

    archive: tuple[Array, ...]  # (members, genes)
    used: tuple[Array, ...]  # (members,): the generation in which each last joined or was played
    weights: tuple[Array, ...]  # (members,): the meta-solver's
    matrix: Array  # the results within the archives, which `ArchivePayoffs` keeps
    value: float  # to seat 0 of a zero-sum duel, when all play by the weights
    idle: int
    opponents: tuple[Array | None, ...]  # (members,): the weights that responses meet, if those are others
    to_beat: Array | None = None  # (roles,): what a response must get to join, if `value` does not say
    tables: Array | None = None  # who played for each row of the matrix, where it needs that

    @property
    def known(self) -> Known:
        return Known(self.matrix, self.tables)

    def played(self, role: int) -> Mixture:
        return self._mixture(role, self.weights[role])

    def opposed(self, role: int) -> Mixture:
        """How the role plays against responses."""
        weights = self.opponents[role]
        return self.played(role) if weights is None else self._mixture(role, weights)

    def _mixture(self, role: int, weights: Array) -> Mixture:
        return Mixture(self.archive[role][weights > 0], weights[weights > 0])


def _replaced(by_role: tuple[Array, ...], role: int, values: Array) -> tuple[Array, ...]:
    return (*by_role[:role], values, *by_role[role + 1 :])


class NashMemory(Responding[Archives]):
    name = "nash-memory"
    settings_model = NashMemorySettings
    serves_practice = True
    settings: NashMemorySettings

    @cached_property
    def _payoffs(self) -> ArchivePayoffs:
        return archive_payoffs(self.runner, self._archive_games)

    @property
    def _archive_games(self) -> int:
        return self.settings.archive_tournaments or self.sizes.tournaments

    def check(self) -> None:
        arena, solver = self.arena, self.settings.meta_solver
        find_part("meta-solver", solver)
        if self._payoffs.most_members < 2:
            raise InputError(
                f"With two members in each archive, the {len(arena.seats)} seats of {arena.name} make over "
                f"{MAX_TABLES:,} tables for nash-memory to play. Choose --method league or hall-of-fame."
            )
        if is_users_part("meta-solver", solver):
            return
        if solver == "rectified-nash" and not is_zero_sum_duel(arena):
            raise InputError(
                f"rectified-nash needs a zero-sum game of two seats, and {arena.name} here is not one. "
                "Choose the meta_solver nash."
            )
        if solver == "alpha-rank" and (np.bincount(arena.seats).max() > MOST_ORDERED or len(arena.seats) > 10):
            raise InputError(
                f"alpha-rank serves up to 10 seats, and {MOST_ORDERED} of one role, and {arena.name} here has more. "
                "Choose the meta_solver nash, regret-matching or replicator."
            )

    def idle_settings(self) -> list[str]:
        idle = [] if takes(find_part("meta-solver", self.settings.meta_solver), "settings") else ["solver_steps"]
        return [*idle, "archive_tournaments"] if self.arena.is_exact else idle

    @classmethod
    def default_answer(cls) -> str:
        return "equilibrium"

    @property
    def rounds(self) -> int:
        return self.settings.response_generations + 1

    @property
    def searches(self) -> int:
        return int(self.settings.searches)

    def games_among_archives(self, generations: int) -> int:
        members = 1 + generations * self.searches * self.settings.responses
        kept = int(min(members, self.settings.memory, self._payoffs.most_members))
        tables_among = self._payoffs.tables_among
        for_each_later_member = tables_among(kept) - tables_among(kept - 1)
        return (tables_among(kept) + (members - kept) * for_each_later_member) * self.runner.games(self._archive_games)

    def start_with(self, genomes: Sequence[Array]) -> Archives:
        archive, roles = tuple(members[:1] for members in genomes), len(genomes)
        known = self._payoffs.start()
        state = Archives(
            archive=archive,
            used=(np.zeros(1),) * roles,
            weights=(np.ones(1),) * roles,
            matrix=known.matrix,
            tables=known.tables,
            value=0.0,
            idle=0,
            opponents=(None,) * roles,
        )
        room = int(min(self.settings.memory, self._payoffs.most_members))
        for role, members in enumerate(genomes):
            if len(others := members[1:room]):
                state = self._admit(state, role, others, generation=0)
        return state

    def archive(self, state: Archives) -> Mixture:
        return join_mixtures([state.played(role) for role in range(len(state.archive))])

    def idle_generations(self, state: Archives) -> int:
        return state.idle // self.searches

    def first_genomes(self, state: Archives, role: int, seed: Seed) -> Array:
        size, space = self.problem.role_sizes[role].population, self.arena.roles[role].space
        if self.settings.first_responses == "pure":
            # Pure strategies that the equilibrium might play: crossing them finds the choices that it gets wrong.
            genes = self._merged(state)[role]
            return np.where(space.sample(size, seed.generator()) < genes, space.highs, space.lows)
        # From random genomes alone, the search stalls once good responses have become rare.
        known = (seed / "known").generator().permutation(state.played(role).genomes)[: size * 3 // 4]
        return np.vstack([known, space.sample(size - len(known), (seed / "new").generator())])

    def _merged(self, state: Archives) -> list[Array]:
        """By role."""
        if isinstance(self.arena, Mergeable):
            return self.arena.split(self.arena.merge(self.archive(state)))
        return [state.played(role).centre for role in range(len(state.archive))]

    def responded_to(self, state: Archives) -> Opposition:
        return Opposition.of(Player("memory", join_mixtures(list(map(state.opposed, range(len(state.archive)))))))

    def fitness_against(self, state: Archives, role: int) -> Callable[[Array, Seed], Array]:
        opponents = [state.opposed(other) for other in range(len(state.archive))]
        if not self.runner.counts_behaviour and (rater := self._rater(role, opponents)):
            return partial(self.runner.rate, rater)
        memory = self.responded_to(state)

        def fitness(genomes: Array, seed: Seed) -> Array:
            # A search's last centre plays alone, and whether it joins the archive rests on these games.
            games = self._archive_games if len(genomes) == 1 else self.sizes.tournaments
            entrants, sharing = Mixture.each(genomes), 2 if role in self.problem.paired_roles else None
            return challenge(
                self.runner, entrants, memory, role=role, games=games, seed=seed, sharing_deals=sharing
            ).fitness

        return fitness

    def _rater(self, role: int, opponents: Sequence[Mixture]) -> Callable[[Array], Array] | None:
        """Exact payoffs without batches, where the game has a way."""
        arena = self.arena
        if isinstance(arena, RatesQuickly) and arena.is_exact and len(arena.seats) == 2:
            return arena.rater(role, opponents[1 - role] if len(opponents) == 2 else opponents[0])
        if not has_exact_plans(self.arena) or not isinstance(arena, HasPlans):
            return None
        means = [
            np.einsum("m,mp->p", mixture.weights, arena.plans(other, mixture.genomes))
            for other, mixture in enumerate(opponents)
        ]
        earnings = arena.plan_earnings(role, means)
        return lambda genomes: np.einsum("gp,p->g", arena.plans(role, genomes), earnings)

    def remember(self, state: Archives, scored: Sequence[Scored], generation: int) -> Archives:
        state = replace(state, idle=state.idle + 1)
        rounding = _PROGRESS * self._stakes(state)
        for role, responses in enumerate(scored):
            value, order = self._to_beat(state, role), best_first(responses.fitness)
            better = responses.genomes[order[responses.fitness[order] > value + rounding]]
            if len(better):
                count = int(min(self.settings.responses, self._payoffs.most_members - 1))
                state = self._admit(state, role, distinct(better)[:count], generation)
        return state

    def _stakes(self, state: Archives) -> float:
        """The mean size of a payoff when a zero-sum duel's archives play by their weights, which sets their rounding."""
        if state.to_beat is not None:
            return 0  # those targets allow for their own
        first, second = (state.weights[role] for role in self.arena.seats)
        return float(np.einsum("i,ij,j", first, np.abs(state.matrix), second))

    def _to_beat(self, state: Archives, role: int) -> float:
        if state.to_beat is not None:
            return float(state.to_beat[role])
        return state.value if role == self.arena.seats[0] else 2 * self.arena.par - state.value

    def _admit(self, state: Archives, role: int, newcomers: Array, generation: int) -> Archives:
        """Add to one archive, forgetting to make room, and leave the new payoffs blank."""
        kept = self._kept(state, role, len(newcomers), generation)
        used, weights = state.used[role][kept], state.weights[role][kept]
        known = self._payoffs.after_admitting(state.known, role, kept, len(newcomers))
        return replace(
            state,
            archive=_replaced(state.archive, role, np.vstack([state.archive[role][kept], newcomers])),
            used=_replaced(state.used, role, np.append(used, [generation] * len(newcomers))),
            weights=_replaced(state.weights, role, np.pad(weights / weights.sum(), (0, len(newcomers)))),
            matrix=known.matrix,
            tables=known.tables,
            idle=0,
        )

    def _kept(self, state: Archives, role: int, newcomers: int, generation: int) -> Array:
        """The places of the members that stay: the heaviest, and then the most recently used."""
        weights, room = state.weights[role], max(self.settings.memory - newcomers, 1)
        if self.settings.meta_solver in _EQUILIBRIUM_SOLVERS:  # to forget part of an equilibrium would start a cycle
            room = max(room, int(np.count_nonzero(weights)))
        room = int(min(room, self._payoffs.most_members - newcomers))
        # Lots choose among equals, because an even mixture of only the newest would cycle.
        lots = (Seed(generation) / role).generator().random(len(weights))
        return np.sort(np.lexsort((lots, -state.used[role], -weights))[:room])

    def solve(self, state: Archives, generation: int, seed: Seed) -> Archives:
        """Play the blank cells, and weigh the archives' members."""
        seats, known = self.arena.seats, self._payoffs.completed(state.known, state.archive, seed)
        game = MetaGame(self._payoffs.payoffs(known, state.archive), [state.weights[role] for role in seats], seats)
        solution = solve(self.settings.meta_solver, game, settings=self.settings, seed=seed / "meta-solver")
        weights, used = state.weights, state.used
        for role, shares in zip(seats, solution.weights, strict=True):
            weights = _replaced(weights, role, shares)
            used = _replaced(used, role, np.where(shares > 0, generation + 0.5, state.used[role]))
        state = replace(state, matrix=known.matrix, tables=known.tables, weights=weights, used=used)
        return self._with_targets(state, game, solution.opponents)

    def _with_targets(self, state: Archives, game: MetaGame, opponents: Sequence[Array] | None) -> Archives:
        """With whom responses meet, and what they must get: more than the mixture or, against others, than any member."""
        seats, last_seats = self.arena.seats, [seats[-1] for seats in game.seats_by_role]
        state = replace(state, opponents=(None,) * len(last_seats), to_beat=None)
        weights = [state.weights[role] for role in seats]
        if opponents is not None:
            by_role = tuple(opponents[seat] for seat in last_seats)
            state = replace(state, opponents=by_role)
            to_beat = [game.earnings(seat, [by_role[role] for role in seats]).max() for seat in last_seats]
        elif is_zero_sum_duel(self.arena):
            return replace(state, value=float(np.einsum("i,ij,j", weights[0], state.matrix, weights[1])))
        else:
            to_beat = [(game.earnings(seat, weights) * weights[seat]).sum() for seat in last_seats]
        stakes = [np.median(np.abs(game.earnings(seat, weights))) for seat in last_seats]
        return replace(state, to_beat=np.array(to_beat) + _PROGRESS * (np.abs(to_beat) + stakes))
