"""Seating candidates, one at a time, among an opposition."""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from evolution.core.abilities import CorrelatesGames, ScoresWholePlayers
from evolution.core.arena import BaseArena, Batch, Score, Wanted
from evolution.core.arrays import Array
from evolution.core.errors import InputError
from evolution.core.fallbacks import widened
from evolution.core.intervals import Estimate, from_sums
from evolution.core.players import Entrant, Mixture, Opposition, Player, Script
from evolution.core.seeds import Seed
from evolution.play.runner import GameRunner

GAMES_WITH_A_CLASS = 100
_PYTHON_SLOWDOWN = 50


@dataclass(frozen=True)
class Challenge:
    """The candidates' own results. Each array is (candidates, lineups), summed over `games`."""

    payoffs: Array
    squares: Array
    counts: dict[str, Array]
    totals: dict[str, Array]
    games: int

    @property
    def means(self) -> Array:
        """(candidates, lineups)"""
        return self.payoffs / self.games

    @property
    def fitness(self) -> Array:
        """(candidates,)"""
        return np.asarray(self.means.mean(axis=1))


def default_games(arena: BaseArena, players: Iterable[Player]) -> int:
    """How many a score takes, if the user does not say: far fewer with a player in plain Python."""
    scripts = [player.strategy for player in players if isinstance(player.strategy, Script)]
    if any(script.is_code for script in scripts):
        return GAMES_WITH_A_CLASS
    return arena.games_to_score // (_PYTHON_SLOWDOWN if any(script.is_python for script in scripts) else 1)


def lineups(arena: BaseArena, opposition: Opposition) -> Array:
    """(lineups, other seats): the rotation, carried on over more tables if one cannot seat everyone."""
    players, free = len(opposition.players), len(arena.seats) - 1
    count = 1 if players <= free else players // math.gcd(players, free)
    return np.arange(count * free).reshape(count, free) % players


def challenge(
    runner: GameRunner,
    candidates: Sequence[Entrant],
    opposition: Opposition,
    *,
    role: int,
    games: int,
    seed: Seed,
    same_deals: bool = True,
    wanted: Wanted = Wanted.NOTHING,
) -> Challenge:
    """Each candidate plays about `games` games, shared evenly among the opposition's lineups."""
    arena = runner.arena
    seat, roles = arena.seats.index(role), len(arena.roles)
    opponents = [arena.entrant(player, other) for player in opposition.players for other in range(roles)]
    others = lineups(arena, opposition) * roles + np.delete(arena.seats, seat)
    shape = (len(candidates), len(others))
    own = len(opponents) + np.repeat(np.arange(shape[0]), shape[1])
    tables = np.insert(np.tile(others, (shape[0], 1)), seat, own, axis=1)
    seeds = np.tile(seed.tables(shape[1]), shape[0]) if same_deals else seed.tables(len(tables))
    each = runner.games(math.ceil(games / shape[1]))
    outcome = runner.play(
        Batch(entrants=[*opponents, *candidates], tables=tables, seeds=seeds, games=each, wanted=wanted)
    )

    def of_candidates(values: Array) -> Array:
        return (values[:, seat] if values.ndim == 2 else values).reshape(shape)

    counts = {name: of_candidates(values) for name, values in outcome.counts.items()}
    return Challenge(of_candidates(outcome.payoffs), of_candidates(outcome.squares), counts, outcome.totals, each)


def challenge_in_every_role(
    runner: GameRunner,
    players: Sequence[Player],
    opposition: Opposition,
    *,
    games: int,
    seed: Seed,
    same_deals: bool = True,
) -> Challenge:
    """As `challenge`, with the games shared among the roles too, which count as more lineups."""
    roles = range(len(runner.arena.roles))
    parts = [
        challenge(
            runner,
            [runner.arena.entrant(player, role) for player in players],
            opposition,
            role=role,
            games=math.ceil(games / len(roles)),
            seed=seed / role,
            same_deals=same_deals,
        )
        for role in roles
    ]
    counts = {name: np.hstack([part.counts[name] for part in parts]) for name in parts[0].counts}
    payoffs, squares = (
        np.hstack([part.payoffs for part in parts]),
        np.hstack([part.squares for part in parts]),
    )
    return Challenge(payoffs, squares, counts, {}, parts[0].games)


def estimate(arena: BaseArena, result: Challenge, candidates: int | slice = slice(None)) -> Estimate:
    """The mean payoff of one candidate or, if they had deals of their own, of several together."""
    payoffs, squares = result.payoffs[candidates], result.squares[candidates]
    counts = {name: values[candidates] for name, values in result.counts.items()}
    if arena.is_exact:
        found = Estimate.exact(float(payoffs.mean() / result.games))
    else:
        effects = arena.variance_effects(counts) if isinstance(arena, CorrelatesGames) else 1
        found = from_sums(payoffs, squares, result.games, is_share=arena.is_share, par=arena.par, effects=effects)
    return widened(arena, found, {name: int(values.sum()) for name, values in counts.items()})


def score(runner: GameRunner, player: Player, opposition: Opposition, *, games: int, seed: Seed) -> Score:
    started = time.perf_counter()
    arena = runner.arena
    if isinstance(arena, ScoresWholePlayers) and (own := arena.own_score(player, opposition, games=games, seed=seed)):
        if not np.isfinite(own.payoff).all():
            raise InputError(
                f"The game {arena.name} scored {player.name} as {tuple(own.payoff)}. Its own_score must give finite numbers."
            )
        return replace(own, seconds=time.perf_counter() - started)
    result = challenge_in_every_role(runner, [player], opposition, games=games, seed=seed)
    counts = {name: int(values.sum()) for name, values in result.counts.items()}
    payoff, games = estimate(arena, result), result.payoffs.size * result.games
    return Score(payoff=payoff, games=games, counts=counts, seconds=time.perf_counter() - started)


def race(
    runner: GameRunner,
    candidates: Sequence[Entrant],
    opposition: Opposition,
    *,
    role: int,
    games: int,
    seed: Seed,
    judge: Callable[[Challenge], Array] = lambda result: result.fitness,
) -> int:
    """The best candidate, by successive halving: about `games` in all, most of them for the close rivals."""
    running, totals = np.arange(len(candidates)), np.zeros(len(candidates))
    heats = math.ceil(math.log2(len(candidates)))
    for heat in range(heats):
        entrants, each = [candidates[index] for index in running.tolist()], games // heats // len(running)
        result = challenge(runner, entrants, opposition, role=role, games=each, seed=seed / heat)
        totals[running] += judge(result) * result.games
        running = running[np.argsort(-totals[running], kind="stable")[: math.ceil(len(running) / 2)]]
    return int(running[0])


def among(genomes: Array) -> Opposition:
    """Every other seat drawn from these joined genomes."""
    return Opposition.of(Player("their peers", Mixture.even(genomes)))
