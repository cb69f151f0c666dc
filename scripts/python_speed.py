"""How fast a game in plain Python evolves: `benchmark.py python` runs it."""

import statistics
import time
from collections.abc import Sequence
from tempfile import TemporaryDirectory

import numpy as np

from evolution import Batch, Mixture, Role, Seed, SimpleArena, Space, evolve, register

_GAMES = 50_000


class Nothing(SimpleArena):
    """A game that costs nothing, so that all its time is the framework's."""

    name, seats, roles = "nothing", (0, 0), (Role("player", Space(size=4)),)

    def play_game(self, genomes: Sequence[np.ndarray], generator: np.random.Generator) -> tuple[int, int]:
        return 1, -1


class Duel(Nothing):
    """Two players shoot at each other from a shrinking distance, for some rounds."""

    name, rounds = "duel", 40

    def play_game(self, genomes: Sequence[np.ndarray], generator: np.random.Generator) -> tuple[int, int]:
        lead, nerves = 0, [genes.tolist() for genes in genomes]
        for number in range(self.rounds):
            first, second = (nerve[number % 4] for nerve in nerves)
            is_hit = generator.random() < min(first, second)
            lead += (1 if is_hit else -1) * (1 if first < second else -1 if second < first else 0)
        return lead, -lead


class LongDuel(Duel):
    name, rounds = "long-duel", 400


def _evolved(game: str, jobs: int) -> tuple[float, int]:
    """The seconds and the games of a default run."""
    with TemporaryDirectory() as folder:
        started = time.perf_counter()
        games = evolve(game, jobs=jobs, out=folder, plots=None).result.games
        return time.perf_counter() - started, games


def _microseconds_a_game(tables: int) -> float:
    generator = np.random.default_rng(0)
    entrants = [*Mixture.each(generator.random((20, 4))), Mixture.even(generator.random((30, 4)))]
    seated = generator.integers(len(entrants), size=(tables, 2))
    batch = Batch(entrants=entrants, tables=seated, seeds=Seed(0).tables(tables), games=_GAMES // tables)
    started = time.perf_counter()
    Nothing().play(batch)
    return (time.perf_counter() - started) / _GAMES * 1e6


def python_speed() -> None:
    for tables in (100, _GAMES):
        each = statistics.median(_microseconds_a_game(tables) for _ in range(5))
        print(f"The framework adds {each:.1f} µs to a game, with {_GAMES // tables} at each table")
    for game in (Nothing, Duel, LongDuel):
        register(game)
    _evolved(Nothing.name, 1)  # imports what a run needs
    seconds, games = _evolved(Nothing.name, 1)
    print(
        f"A default run of a game that costs nothing: {seconds / games * 1e6:.1f} µs a game, with all else that it does"
    )
    for game in (Duel, LongDuel):
        (one, games), (two, _) = (_evolved(game.name, jobs) for jobs in (1, 2))
        print(
            f"{game.name}, {games:,} games: {one:.1f} s on one core and {two:.1f} s on two, which is {one / two:.2f} times"
        )
