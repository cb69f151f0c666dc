"""How long some games will take, from timing a few."""

import math
import time

import numpy as np

from evolution.core.players import Mixture, Opposition, Script
from evolution.core.practice import PractisingGenome
from evolution.core.progress import LONG_SECONDS, announce
from evolution.core.seeds import Seed
from evolution.play.runner import GameRunner
from evolution.play.scoring import among, challenge
from evolution.play.workers import uses_threads, worker_count

_WORTH_TIMING = 50_000  # fewer games are not long even in plain Python, and timing them would cost more than it tells
_SECONDS_TO_TIME = (0.02, 0.06, 0.2, 0.6)  # a sample each. A pause only ever adds time, so the fastest is believed
_PARTS_TO_TIME = 5  # of a step of practice. The first also compiles


def announce_games(what: str, runner: GameRunner, opposition: Opposition | None, games: int) -> None:
    """Random genomes stand in for the players. With no opposition they play one another."""
    if games < _WORTH_TIMING:
        return
    arena, generator = runner.arena, Seed(0).generator()
    genomes = np.hstack([role.space.sample(2, generator) for role in arena.roles])
    if (first_genome := arena.first_genome()) is not None:
        genomes = first_genome[None]
    opposition = opposition or among(genomes)
    candidate, alone = Mixture.even(arena.split(genomes)[0][:1]), GameRunner(arena, 1, raw=runner.raw)
    calls_python = any(isinstance(each.strategy, Script) and each.strategy.is_python for each in opposition.players)
    workers = 1 if calls_python and uses_threads() else worker_count(runner.jobs)

    def timed(size: int) -> tuple[float, int]:
        """The seconds, and the games that were played in them."""
        candidates, each = ([candidate] * size, 1) if arena.is_exact else ([candidate], size)
        started, before = time.perf_counter(), alone.games_played
        challenge(alone, candidates, opposition, role=0, games=each, seed=Seed(0))
        return time.perf_counter() - started, alone.games_played - before

    timed(1)  # it also compiles
    size, forecast = 4, math.inf
    for long_enough in _SECONDS_TO_TIME:
        seconds, played = timed(size)
        while seconds < long_enough and size < games // 100:
            size *= 4
            seconds, played = timed(size)
        forecast = min(forecast, games * seconds / played / workers)
        if forecast <= LONG_SECONDS:
            return
    announce(f"{what}, with {games:,} {arena.game_name}s,", seconds=forecast)


def announce_practice(what: str, runner: GameRunner, games: int, *, games_a_part: int, parts: int) -> None:
    """For learning from credit, whose games cost far more or less than plain ones. So many parts can run side by side."""
    if games < _WORTH_TIMING:
        return
    arena, genome = runner.arena, runner.arena.evolved
    assert isinstance(genome, PractisingGenome)
    weights, seconds = genome.weights_of(genome.blank_genes()), math.inf
    workers = min(worker_count(runner.jobs), parts)
    for _ in range(_PARTS_TO_TIME):
        started = time.perf_counter()
        genome.gradient(weights, weights, pull=0, done=0, games=games_a_part, seed=Seed(0))
        seconds = min(seconds, (time.perf_counter() - started) * games / games_a_part / workers)
        if seconds <= LONG_SECONDS:
            return
    announce(f"{what}, with {games:,} {arena.game_name}s,", seconds=seconds)
