"""Seating candidates, one at a time, among an opposition."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from evolution.arena import Arena, Batch, Score
from evolution.arrays import Array
from evolution.dealer import Dealer
from evolution.intervals import Estimate, from_sums
from evolution.players import Entrant, Mixture, Opposition, Player
from evolution.seeds import Seed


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


def lineups(arena: Arena, opposition: Opposition) -> Array:
    """(lineups, other seats): the rotation, carried on over more tables if one cannot seat everyone."""
    players, free = len(opposition.players), len(arena.seats) - 1
    count = 1 if players <= free else players // math.gcd(players, free)
    return np.arange(count * free).reshape(count, free) % players


def challenge(
    dealer: Dealer,
    candidates: Sequence[Entrant],
    opposition: Opposition,
    *,
    role: int,
    games: int,
    seed: Seed,
    same_deals: bool = True,
    wanted: str = "",
) -> Challenge:
    """Each candidate plays about `games` games, shared evenly among the opposition's lineups."""
    arena = dealer.arena
    seat, roles = arena.seats.index(role), len(arena.roles)
    opponents = [arena.entrant(player, other) for player in opposition.players for other in range(roles)]
    others = lineups(arena, opposition) * roles + np.delete(arena.seats, seat)
    shape = (len(candidates), len(others))
    own = len(opponents) + np.repeat(np.arange(shape[0]), shape[1])
    tables = np.insert(np.tile(others, (shape[0], 1)), seat, own, axis=1)
    seeds = np.tile(seed.tables(shape[1]), shape[0]) if same_deals else seed.tables(len(tables))
    each = dealer.games(math.ceil(games / shape[1]))
    outcome = dealer.play(
        Batch(entrants=[*opponents, *candidates], tables=tables, seeds=seeds, games=each, wanted=wanted)
    )

    def of_candidates(values: Array) -> Array:
        return (values[:, seat] if values.ndim == 2 else values).reshape(shape)

    counts = {name: of_candidates(values) for name, values in outcome.counts.items()}
    return Challenge(of_candidates(outcome.payoffs), of_candidates(outcome.squares), counts, outcome.totals, each)


def challenge_in_every_role(
    dealer: Dealer,
    players: Sequence[Player],
    opposition: Opposition,
    *,
    games: int,
    seed: Seed,
    same_deals: bool = True,
) -> Challenge:
    """As `challenge`, with the games shared among the roles too, which count as more lineups."""
    roles = range(len(dealer.arena.roles))
    parts = [
        challenge(
            dealer,
            [dealer.arena.entrant(player, role) for player in players],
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


def estimate(arena: Arena, result: Challenge, candidates: int | slice = slice(None)) -> Estimate:
    """The mean payoff of one candidate or, if they had deals of their own, of several together."""
    payoffs = result.payoffs[candidates]
    if arena.is_exact:
        return Estimate.exact(float(payoffs.mean()))
    squares = result.squares[candidates].sum()
    return from_sums(payoffs.sum(), squares, payoffs.size * result.games, is_share=arena.is_share)


def score(dealer: Dealer, player: Player, opposition: Opposition, *, games: int, seed: Seed) -> Score:
    started = time.perf_counter()
    if own := dealer.arena.own_score(player, opposition, games=games, seed=seed):
        return replace(own, seconds=time.perf_counter() - started)
    result = challenge_in_every_role(dealer, [player], opposition, games=games, seed=seed)
    counts = {name: int(values.sum()) for name, values in result.counts.items()}
    payoff, games = dealer.arena.widened(estimate(dealer.arena, result), counts), result.payoffs.size * result.games
    return Score(payoff=payoff, games=games, counts=counts, seconds=time.perf_counter() - started)


def race(
    dealer: Dealer,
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
        result = challenge(dealer, entrants, opposition, role=role, games=each, seed=seed / heat)
        totals[running] += judge(result) * result.games
        running = running[np.argsort(-totals[running], kind="stable")[: math.ceil(len(running) / 2)]]
    return int(running[0])


def among(genomes: Array) -> Opposition:
    """Every other seat drawn from these joined genomes."""
    return Opposition.of(Player("its peers", Mixture.even(genomes)))
