"""Seating candidates, one at a time, among an opposition."""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from evolution.core.abilities import HasLinkedGames, HasStarts
from evolution.core.arena import Arena, Batch, Counting, Score, Wanted
from evolution.core.arrays import Array
from evolution.core.behaviour import rate_of
from evolution.core.errors import InputError
from evolution.core.intervals import Estimate, as_share, from_sums, paired
from evolution.core.players import Entrant, Mixture, Opposition, Player, Script
from evolution.core.seeds import Seed
from evolution.play.runner import GameRunner
from evolution.play.seating import lineups, seating

GAMES_WITH_A_CLASS = 100
_PYTHON_SLOWDOWN = 50
FEWEST_CORRECTED = 300  # in fewer games, what is left of luck is too lopsided for an interval
_MOST_BLOCKS, _SHORTEST_BLOCK = 400, 10
_GAMES_TO_CHECK_PAR, _ROUNDING = 20, 1e-9


@dataclass(frozen=True)
class Challenge:
    """The candidates' results. Each array is (candidates, lineups), summed over `games`, and weighted if the lineups are."""

    payoffs: Array
    squares: Array
    counts: dict[str, Array]
    totals: dict[str, Array]
    games: int
    is_corrected: bool = False  # luck was subtracted, so a game's payoff can be any number

    @property
    def means(self) -> Array:
        """(candidates, lineups)"""
        return self.payoffs / self.games

    @property
    def fitness(self) -> Array:
        """(candidates,)"""
        return np.asarray(self.means.mean(axis=1))

    def by_role(self, roles: int) -> list["Challenge"]:
        """Split the result of `challenge_in_every_role` into each role's."""

        def part(role: int) -> Challenge:
            counts = {name: np.hsplit(values, roles)[role] for name, values in self.counts.items()}
            payoffs, squares = (np.hsplit(sums, roles)[role] for sums in (self.payoffs, self.squares))
            return replace(self, payoffs=payoffs, squares=squares, counts=counts)

        return list(map(part, range(roles)))

    def behaviour(self, arena: Arena) -> dict[str, Array]:
        """Each behaviour's (candidates,), if the runner counted them. NaN for one that had no chance to show it."""
        return {
            name: rate_of(kind.fraction(self.counts, self.games).sum(axis=1)) for name, kind in arena.behaviours.items()
        }


def default_games(arena: Arena, players: Iterable[Player]) -> int:
    """How many a score takes, if the user does not say: far fewer with a player in plain Python."""
    scripts = [player.strategy for player in players if isinstance(player.strategy, Script)]
    if any(script.is_code for script in scripts):
        return GAMES_WITH_A_CLASS
    return arena.games_to_score // (_PYTHON_SLOWDOWN if any(script.is_python for script in scripts) else 1)


def challenge(
    runner: GameRunner,
    candidates: Sequence[Entrant],
    opposition: Opposition,
    *,
    role: int,
    games: int,
    seed: Seed,
    sharing_deals: int | None = None,
    wanted: Wanted = Wanted.NOTHING,
    blocks: int = 1,
) -> Challenge:
    """Each candidate plays about `games` games, shared evenly among the opposition's lineups, each `blocks` times.

    Tables that are drawn count as lineups. All get the same tables and deals or, with `sharing_deals`, so many neighbours at a time do.
    """
    arena = runner.arena
    seat, roles = arena.seats.index(role), len(arena.roles)
    opponents = [entrant for player in opposition.players for entrant in runner.entrants(player)]
    deals = np.arange(len(candidates)) // (sharing_deals or len(candidates))  # which set of them each one gets
    seated = seating(runner, opposition, games=games, deals=deals[-1] + 1, seed=seed / "tables", blocks=blocks)
    others = seated.opponents[deals] * roles + np.delete(arena.seats, seat)
    shape, each = others.shape[:2], seated.games
    heroes = len(opponents) + np.repeat(np.arange(shape[0]), shape[1])
    tables = np.insert(others.reshape(len(heroes), -1), seat, heroes, axis=1)
    seeds = seed.tables((deals[-1] + 1) * shape[1]).reshape(-1, shape[1])[deals].ravel()
    outcome = runner.play(
        Batch(
            entrants=[*opponents, *candidates],
            tables=tables,
            seeds=seeds,
            games=each,
            wanted=wanted,
            candidate_seat=seat,
            counting=runner.counting(Counting.FIRST_SEAT),
            counted_seats=seat + 1 if runner.counts_behaviour else 0,
        )
    )

    def of_candidates(values: Array) -> Array:
        by_table = (values[:, seat] if values.ndim == 2 else values).reshape(shape)
        return by_table if seated.weights is None else by_table * seated.weights

    counts = {name: of_candidates(values) for name, values in outcome.counts.items()}
    payoffs, squares = of_candidates(outcome.payoffs), of_candidates(outcome.squares)
    return Challenge(payoffs, squares, counts, outcome.totals, each, runner.corrects_luck)


def challenge_in_every_role(
    runner: GameRunner,
    players: Sequence[Player],
    opposition: Opposition,
    *,
    games: int,
    seed: Seed,
    same_deals: bool = True,
    blocks: int = 1,
) -> Challenge:
    """As `challenge`, with the games shared among the roles too, which count as more lineups."""
    roles = range(len(runner.arena.roles))
    games_each, sharing_deals = math.ceil(games / len(roles)), None if same_deals else 1
    play = partial(challenge, runner, games=games_each, sharing_deals=sharing_deals, blocks=blocks)
    parts = []
    for role in roles:
        entrants = [runner.arena.entrant(player, role) for player in players]
        parts.append(play(entrants, opposition, role=role, seed=seed / role))
    counts = {name: np.hstack([part.counts[name] for part in parts]) for name in parts[0].counts}
    payoffs = np.hstack([part.payoffs for part in parts])
    squares = np.hstack([part.squares for part in parts])
    return Challenge(payoffs, squares, counts, {}, parts[0].games, parts[0].is_corrected)


def block_count(runner: GameRunner, opposition: Opposition, games: int) -> int:
    """Into how many equal blocks to cut each lineup's games: many, with no match cut and few games added."""
    arena = runner.arena
    if arena.is_exact:
        return 1
    each = math.ceil(games / len(arena.roles) / len(lineups(arena, opposition)))
    if arena.games_per_match > 1:
        return max(each // arena.games_per_match, 1)
    most = max(min(each // max(_SHORTEST_BLOCK, 2 * runner.fewest_games), _MOST_BLOCKS), 1)
    return min(range(most, most // 2, -1), key=lambda blocks: blocks * runner.games(math.ceil(each / blocks)))


def paired_gap(arena: Arena, gaps: Array, result: Challenge) -> Estimate:
    """Between two of the candidates of `result`, from their difference in each block of the same deals."""
    if arena.is_exact:
        return Estimate.exact(float(gaps.mean()))
    games = result.payoffs.shape[1] * result.games
    if arena.is_share:
        return paired(gaps, games, swing=1, is_share=True).within(-1, 1)
    mean_square = result.squares.mean() / result.games - 2 * arena.par * result.means.mean() + arena.par**2
    return paired(gaps, games, swing=2 * math.sqrt(max(mean_square, 0)) or 1)


def estimate(arena: Arena, result: Challenge, candidates: int | slice = slice(None)) -> Estimate:
    """The mean payoff of one candidate or, if they had deals of their own, of several together."""
    payoffs, squares = result.payoffs[candidates], result.squares[candidates]
    if arena.is_exact:
        found = Estimate.exact(float(payoffs.mean() / result.games))
    elif result.is_corrected:
        found = from_sums(payoffs, squares, result.games, par=arena.par)
        found = as_share(found, payoffs.size * result.games) if arena.is_share else found
    else:
        counts = {name: values[candidates] for name, values in result.counts.items()}
        effects = arena.variance_effects(counts) if isinstance(arena, HasLinkedGames) else 1
        found = from_sums(payoffs, squares, result.games, is_share=arena.is_share, par=arena.par, effects=effects)
    return found


def is_scored_whole(arena: Arena, players: Iterable[Player], opposition: Opposition) -> bool:
    """Whether the game scores any of them itself, and not through batches."""
    return any(arena.whole_score(player, opposition, games=1, seed=Seed(0)) for player in players)


def score(runner: GameRunner, player: Player, opposition: Opposition, *, games: int, seed: Seed) -> Score:
    started = time.perf_counter()
    arena = runner.arena
    if whole := arena.whole_score(player, opposition, games=games, seed=seed):
        if not np.isfinite(whole.payoff).all():
            raise InputError(
                f"The game {arena.name} scored {player.name} as {tuple(whole.payoff)}. Its whole_score must give finite numbers."
            )
        return replace(whole, seconds=time.perf_counter() - started)
    # Blocks show whether the spread comes from a few rare games. A share's interval allows for that without them.
    blocks = 1 if arena.is_share else block_count(runner, opposition, games)
    with counting_for(runner, games):
        result = challenge_in_every_role(runner, [player], opposition, games=games, seed=seed, blocks=blocks)
    return replace(score_of(arena, result, 0), seconds=time.perf_counter() - started)


def counting_for(runner: GameRunner, games: int) -> AbstractContextManager[None]:
    """Subtract luck within this block only if so many games are enough for a corrected figure's interval."""
    return runner.counted(raw=runner.raw or games < FEWEST_CORRECTED)


def score_of(arena: Arena, result: Challenge, candidate: int) -> Score:
    """One candidate's score in a `challenge_in_every_role`, with each role's if there are several."""
    by_role = result.by_role(len(arena.roles)) if len(arena.roles) > 1 else []
    roles = [_plain_score(arena, part, candidate) for part in by_role]
    return replace(_plain_score(arena, result, candidate), roles=roles)


def _plain_score(arena: Arena, result: Challenge, candidate: int) -> Score:
    counts = {name: int(values[candidate].sum()) for name, values in result.counts.items()}
    games = result.payoffs.shape[1] * result.games
    return Score(
        payoff=estimate(arena, result, candidate), games=games, counts=counts, is_corrected=result.is_corrected
    )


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
    if runner.arena.is_exact:  # a second heat would only repeat the first
        heats = min(heats, 1)
    for heat in range(heats):
        entrants, each = [candidates[index] for index in running.tolist()], games // heats // len(running)
        each -= each % runner.fewest_games  # which would otherwise be rounded up, past the games allowed
        result = challenge(runner, entrants, opposition, role=role, games=each, seed=seed / heat)
        totals[running] += judge(result) * result.games
        running = running[np.argsort(-totals[running], kind="stable")[: math.ceil(len(running) / 2)]]
    return int(running[0])


def among(genomes: Array) -> Opposition:
    """Every other seat drawn from these joined genomes."""
    return Opposition.of(Player("their peers", Mixture.even(genomes)))


def copies_get_par(runner: GameRunner, player: Player, seed: Seed) -> bool:
    """Whether the player is sure to average par among its copies. A game that says so wrongly is not believed."""
    arena = runner.arena
    has_chosen_start = isinstance(arena, HasStarts) and arena.start()
    if not arena.is_zero_sum or has_chosen_start or np.ptp(np.bincount(arena.seats)):  # a score weighs roles equally
        return False
    entrants = [arena.entrant(player, role) for role in range(len(arena.roles))]
    with runner.drawing_members() as drawing:
        games = drawing.games(_GAMES_TO_CHECK_PAR)
        batch = Batch(entrants=entrants, tables=np.array([arena.seats]), seeds=seed.tables(1), games=games)
        outcome = drawing.play(batch)
    payoffs, spread = outcome.payoffs / games, np.sqrt(np.abs(outcome.squares).max() / games)
    return bool(abs(payoffs.mean() - arena.par) <= _ROUNDING * (np.abs(payoffs).max() + spread))
