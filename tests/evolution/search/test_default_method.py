"""A game that names no method gets one whose answer is hard to exploit."""

from itertools import product

import numpy as np
import pytest

from evolution import Defaults, Mixture, Player, Role, SimpleArena, Space, evaluate, evolve, register, resume
from evolution.analysis.cross_play import cross_play
from evolution.core.registry import make_arena
from evolution.core.seeds import Seed
from evolution.play.runner import GameRunner
from evolution.players.exports import from_document
from evolution.search.default_method import default_method, matchmaking_by_seats
from evolution.search.method import find_method

ROCK_PAPER_SCISSORS = np.array([[0.0, -1, 1], [1, 0, -1], [-1, 1, 0]])


def users_game(table, *, seats=(0, 0), genes="move", noise=0.0, is_exact=False):
    """Each seat plays the table against every other. A genome is one move, or a weight for each."""
    moves = len(table)
    space = Space(size=1, high=moves - 1, whole=True) if genes == "move" else Space(size=moves, low=1e-6)

    class Mine(SimpleArena):
        name, roles = "mine", tuple(Role(f"role {role}", space) for role in set(seats))

        def chances(self, genome):
            return np.eye(moves)[int(genome[0])] if genes == "move" else genome / genome.sum()

        def move(self, genome, generator):
            if genes == "move":
                return int(genome[0])
            return int(np.searchsorted(genome.cumsum(), generator.random() * genome.sum()))

        def play_game(self, genomes, generator):
            played = [self.move(genome, generator) for genome in genomes]
            payoffs = np.zeros(len(played))
            for second, move in enumerate(played):
                for first in range(second):
                    won = (table[played[first], move] + noise * generator.normal()) / (len(played) - 1)
                    payoffs[first] += won
                    payoffs[second] -= won
            return payoffs

    Mine.seats, Mine.is_exact = seats, is_exact
    return register(Mine)


def result_of(run):
    return from_document(run.result.player, name="result", place="result")


def exploitability(run, table):
    arena, player = result_of(run)
    by_role = [
        player.strategy.weights @ np.array([arena.chances(genome) for genome in genomes])
        for genomes in arena.split(player.strategy.genomes)
    ]
    return ((table @ by_role[-1]).max() - (by_role[0] @ table).min()) / 2


def random_table(seed, *, is_symmetric):
    generator = np.random.default_rng(seed)
    table = generator.uniform(-1, 1, (generator.integers(3, 8),) * 2)
    return np.triu(table, 1) - np.triu(table, 1).T if is_symmetric else table


def test_rock_paper_scissors_gets_its_equilibrium(tmp_path):
    users_game(ROCK_PAPER_SCISSORS)
    run = evolve("mine", generations=3, config={"evolution": {"tournaments": 20}}, plots=None, jobs=1, out=tmp_path)
    assert exploitability(run, ROCK_PAPER_SCISSORS) < 1e-9


@pytest.mark.slow
@pytest.mark.parametrize(
    ("table", "game", "most"),
    [
        (ROCK_PAPER_SCISSORS, {}, 1e-9),
        (random_table(10, is_symmetric=True), {"genes": "weights"}, 0.06),
        (random_table(11, is_symmetric=False), {"seats": (0, 1), "noise": 0.5}, 0.06),
    ],
)
def test_noisy_games_are_hardly_exploitable_with_the_defaults(tmp_path, table, game, most):
    users_game(table, **game)
    assert exploitability(evolve("mine", plots=None, jobs=1, out=tmp_path), table) < most


@pytest.mark.parametrize("seed", range(4))
def test_random_exact_games_are_solved(tmp_path, seed):
    table = random_table(seed, is_symmetric=seed < 2)
    users_game(table, seats=(0, 0) if seed < 2 else (0, 1), is_exact=True)
    config = {"evolution": {"response_generations": 1, "patience": 2}}
    assert exploitability(evolve("mine", config=config, plots=None, jobs=1, out=tmp_path), table) < 1e-8


def test_an_exact_game_plays_every_member_of_a_mixture():
    users_game(table := random_table(0, is_symmetric=True), is_exact=True)
    first, second = Mixture(np.array([[0.0], [1]]), np.array([0.3, 0.7])), Mixture.even(np.array([[1.0], [2]]))
    plain = sum(chance / 2 * table[move, reply] for (move, chance), reply in product(enumerate([0.3, 0.7]), (1, 2)))
    assert evaluate(first, against=second, game="mine").figures["mean"] == pytest.approx(plain)


def test_a_score_that_draws_an_exact_games_members_has_an_interval():
    users_game(ROCK_PAPER_SCISSORS, is_exact=True)
    rocks, replies = Mixture.even(np.zeros((60, 1))), Mixture.even(np.repeat([[1.0], [2]], [45, 15], axis=0))
    found = evaluate(rocks, against=replies, game="mine", tournaments=400)
    assert found.figures["low"] < -0.5 < found.figures["high"] < -0.3 and "exact" not in str(found)
    players = [Player("rocks", rocks), Player("replies", replies)]
    table = cross_play(GameRunner(make_arena("mine")), players, games=400, seed=Seed(0))
    assert abs(table.payoffs[0, 1] + 0.5) < 3 * table.errors[0, 1] < 0.2


def test_a_game_of_many_seats_hands_in_a_mixture_also_with_defaults_of_its_own(tmp_path):
    users_game(ROCK_PAPER_SCISSORS, seats=(0,) * 4).defaults = lambda _: Defaults(evolution={"tournaments": 4})
    run = evolve("mine", population=4, generations=2, plots=None, jobs=1, out=tmp_path)
    assert len(run.result.player["mixture"]) == 2


def test_the_rule_follows_the_seats_and_the_plans():
    by_seats = [matchmaking_by_seats(users_game(ROCK_PAPER_SCISSORS, seats=(0,) * seats)()) for seats in (2, 3, 4, 9)]
    assert by_seats == ["nash-memory"] * 2 + ["hall-of-fame"] * 2
    four = {"name": "blotto(players=4,coins=2,fields=2)"}
    assert default_method(make_arena("openspiel", four)).name == "nash-memory"
    sampled = make_arena("openspiel", four | {"payoffs": "sampled"})
    assert [default_method(sampled, keys).name for keys in ({}, {"improve_rate": 0})] == ["league", "hall-of-fame"]


def test_a_stored_run_keeps_the_method_that_was_its_default(tmp_path, monkeypatch):
    users_game(ROCK_PAPER_SCISSORS)
    with monkeypatch.context() as earlier:
        earlier.setattr("evolution.runs.resolving.default_method", lambda *_: find_method("league"))
        part, whole = (
            evolve("mine", population=4, generations=count, plots=None, out=tmp_path / str(count)) for count in (1, 2)
        )
    resumed = resume(part, generations=2, plots=None)
    assert resumed.manifest.config["evolution"]["method"] == "league" and resumed.result.player == whole.result.player
