"""How long some games will take, from timing a few."""

import time

import numpy as np

from evolution.core.abilities import HasFirstGenome
from evolution.core.players import Mixture, Opposition, Script
from evolution.core.progress import announce
from evolution.core.seeds import Seed
from evolution.play.runner import GameRunner
from evolution.play.scoring import among, challenge
from evolution.play.workers import uses_threads, worker_count

_WORTH_TIMING = 50_000  # fewer games are not long even in plain Python, and timing them would cost more than it tells
_SECONDS_TO_TIME = 0.02


def announce_games(what: str, runner: GameRunner, opposition: Opposition | None, games: int) -> None:
    """Random genomes stand in for the players. With no opposition they play one another."""
    if games < _WORTH_TIMING:
        return
    arena, generator = runner.arena, Seed(0).generator()
    genomes = np.hstack([role.space.sample(2, generator) for role in arena.roles])
    genomes = arena.first_genome()[None] if isinstance(arena, HasFirstGenome) else genomes
    opposition = opposition or among(genomes)
    candidate, alone = Mixture.even(arena.split(genomes)[0][:1]), GameRunner(arena, 1, raw=runner.raw)
    size, seconds, played = 1, 0.0, 0
    while size == 1 or (seconds < _SECONDS_TO_TIME and size <= min(arena.games_per_task, games // 100)):
        candidates, each = ([candidate] * size, 1) if arena.is_exact else ([candidate], size)
        started, before = time.perf_counter(), alone.games_played
        challenge(alone, candidates, opposition, role=0, games=each, seed=Seed(0))
        # The first call also compiles.
        seconds, played, size = (time.perf_counter() - started) * (size > 1), alone.games_played - before, 4 * size
    calls_python = any(isinstance(own.strategy, Script) and own.strategy.is_python for own in opposition.players)
    workers = 1 if calls_python and uses_threads() else worker_count(runner.jobs)
    announce(f"{what}, with {games:,} {arena.game_name}s,", seconds=games * seconds / played / workers)
