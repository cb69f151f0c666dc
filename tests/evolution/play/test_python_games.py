"""A game in plain Python goes to other processes only if they play it as this one does."""

import os
import sys
import threading
from dataclasses import dataclass
from itertools import product

import numpy as np
import pytest
from scipy import stats

from evolution import Batch, InputError, Mixture, Role, Seed, SimpleArena, Space
from evolution.core.behaviour import Behaviour
from evolution.core.progress import LongWorkWarning
from evolution.core.seeds import generators
from evolution.play import python_games
from evolution.play.runner import GameRunner

JACKPOT = 0  # a test sets it, as a user's script may


class Darts(SimpleArena):
    name, seats, roles = "darts", (0, 0), (Role("aim", Space(size=1)),)
    behaviours = {"process": Behaviour("process")}  # noqa: RUF012
    is_traced = False

    def play_game(self, genomes, generator):
        lead = genomes[0][0] - genomes[1][0] + generator.normal() + JACKPOT * (generator.random() < 0.001)
        return (lead, -lead), {"process": (os.getpid() * self.is_traced, 0)}


def batch(tables=30, games=40):
    entrants = [*Mixture.each(np.array([[0.1], [0.9]])), Mixture(np.array([[0.0], [1.0]]), np.array([0.2, 0.8]))]
    seated = np.random.default_rng(0).integers(3, size=(tables, 2))
    return Batch(entrants=entrants, tables=seated, seeds=Seed(1).tables(tables), games=games)


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    for wait in ("STARTING", "REUSING"):
        monkeypatch.setattr(python_games, f"_SECONDS_BEFORE_{wait}", 0)
    monkeypatch.setattr(python_games, "_LEAST_PLAY_A_MESSAGE", 1e-9)


def tried(arena):
    """A runner of two jobs, once its trial is over."""
    runner = GameRunner(arena, 2)
    for _ in range(2):
        runner.play(batch(2, 5))
    if other_reply := python_games._trial_of(arena).other_reply:
        other_reply.exception(timeout=120)
    return runner


def test_other_processes_take_over_and_change_no_result(monkeypatch):
    monkeypatch.setattr(sys.modules[__name__], "JACKPOT", 1000)  # which a fresh import would miss
    runner = tried(Darts())
    for size in ((30, 40), (1, 3000), (700, 3), (3, 501)):
        np.testing.assert_equal(vars(runner.play(batch(*size))), vars(GameRunner(Darts(), 1).play(batch(*size))))
    assert runner.play(batch(1, 20_000)).squares.max() > 10**6
    runner.arena.is_traced = True
    assert os.getpid() not in runner.play(batch(30, 1)).counts["process"][:, 0]


class Counting(Darts):
    calls = []  # noqa: RUF012

    def play_game(self, genomes, generator):
        self.calls.append(1)
        return super().play_game(genomes, generator)


@dataclass
class Locked(Darts):  # and, as a dataclass, not hashable
    def __post_init__(self):
        super().__init__()
        self.lock = threading.Lock()


class Traced(Darts):
    is_traced = True


@pytest.mark.parametrize(
    ("game", "reason"), [(Counting, "changes its own data"), (Locked, "cannot be sent"), (Traced, "other results")]
)
def test_a_game_that_other_processes_cannot_serve_stays_here_and_says_why(game, reason, monkeypatch):
    runner, calls = tried(game()), len(Counting.calls)
    monkeypatch.setattr(python_games, "_SECONDS_BEFORE_WARNING", 0)
    with pytest.warns(LongWorkWarning, match=f"darts plays on one core, since .*{reason}"):
        outcome = runner.play(batch())
    assert len(Counting.calls) - calls == 1200 * (game is Counting)
    np.testing.assert_equal(vars(outcome), vars(GameRunner(game(), 1).play(batch())))


class Failing(Darts):
    fault, home = None, os.getpid()

    def play_game(self, genomes, generator):
        if self.fault == "dies" and os.getpid() != self.home:
            os._exit(1)
        payoffs, counts = super().play_game(genomes, generator)
        return (np.nan, 0) if self.fault == "no number" else payoffs, counts


def test_a_process_that_dies_loses_nothing():
    runner = tried(Failing())
    runner.arena.fault = "dies"
    np.testing.assert_equal(vars(runner.play(batch())), vars(GameRunner(Darts(), 1).play(batch())))


@pytest.mark.slow
def test_a_fault_in_another_process_is_the_games_own_error():
    runner = tried(Failing())
    runner.arena.fault = "no number"
    with pytest.raises(InputError, match="darts gave the payoffs"):
        runner.play(batch())


class Products(SimpleArena):
    name, roles, is_zero_sum = "products", (Role("number", Space(size=2)),), False

    def play_game(self, genomes, generator):
        return [genes[0] * genomes[seat - 1][1] ** 2 + seat for seat, genes in enumerate(genomes)]


@pytest.mark.parametrize("seed", range(20))
def test_exact_and_drawn_line_ups_have_the_mixtures_mean(seed):
    generator, game = np.random.default_rng(seed), Products()
    game.seats, game.is_exact = (0,) * generator.integers(2, 5), seed % 2 == 0
    sizes = generator.choice([1, 1, 2, 5], 4)
    entrants = [Mixture(generator.random((size, 2)), generator.dirichlet(np.ones(size))) for size in sizes]
    tables, games = generator.integers(4, size=(3, len(game.seats))), 2 if game.is_exact else 1500
    played = game.play(Batch(entrants=entrants, tables=tables, seeds=Seed(seed).tables(3), games=games))
    for table, payoffs in zip(tables, played.payoffs / games, strict=True):
        lineups = product(*(zip(entrants[place].weights, entrants[place].genomes, strict=True) for place in table))
        weighted = (zip(*lineup, strict=True) for lineup in lineups)
        expected = sum(np.prod(weights) * np.array(game.play_game(genomes, None)) for weights, genomes in weighted)
        assert payoffs == pytest.approx(expected, abs=1e-12 if game.is_exact else 0.04)


def test_the_generators_of_neighbouring_seeds_and_their_children_are_independent():
    seeds = np.uint64(2**64 - 2000) + np.arange(4000, dtype=np.uint64)
    draws = np.array([(each.random(), each.random(), each.spawn(1)[0].random()) for each in generators(seeds)])
    assert stats.kstest(draws.ravel(), "uniform").pvalue > 0.001
    assert np.abs(np.corrcoef(np.hstack([draws[1:], draws[:-1]]).T) - np.eye(6)).max() < 0.06
