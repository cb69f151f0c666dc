"""Any number of players and any payoffs, against OpenSpiel's own judge."""

import json

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms.expected_game_score import policy_value
from open_spiel.python.policy import TabularPolicy

from evolution import ArenaContract, InputError, evaluate, evolve, exploit, export
from evolution.core.players import Mixture, Player
from evolution.core.registry import make_arena
from evolution.games.openspiel import loading

THREE = "kuhn_poker(players=3)"
GAMES = [
    THREE,
    "kuhn_poker(players=4)",
    "matrix_rps",
    "matrix_pd",
    "matrix_shapleys_game",
    "matching_pennies_3p",
    "tiny_hanabi",
    "goofspiel(num_cards=3,imp_info=True,returns_type=total_points)",
    "blotto(coins=3,fields=2,players=3)",
    "first_sealed_auction(max_value=3)",
    "sheriff(max_bribe=1,max_items=1,num_rounds=1)",
    "efg_game(filename=constant.efg)",
]
CONSTANT_SUM = """EFG 2 R "" { "A" "B" } ""
p "" 1 1 "a" { "h" "t" } 0
p "" 2 1 "b" { "h" "t" } 0
t "" 1 "" { 5 1 }
t "" 2 "" { 2 4 }
p "" 2 1 "b" { "h" "t" } 0
t "" 3 "" { 0 6 }
t "" 4 "" { 3 3 }
"""


@pytest.fixture(autouse=True)
def in_this_process(tmp_path, monkeypatch):
    """These games do not crash OpenSpiel, and a process for each would take seconds."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "constant.efg").write_text(CONSTANT_SUM)
    monkeypatch.setattr(loading, "call_in_child", lambda *_, **__: None)


def judged_by_openspiel(name, exported):
    """NashConv, and each player's payoff."""
    game = pyspiel.load_game_as_turn_based(name)
    policy = TabularPolicy(game)
    for state, chances in exported.items():
        policy.policy_for_key(state)[[int(action) for action in chances]] = list(chances.values())
    table = {state: [(int(action), chance) for action, chance in row.items()] for state, row in exported.items()}
    return pyspiel.nash_conv(game, table), policy_value(game.new_initial_state(), [policy] * game.num_players())


def random_player(arena):
    genomes = np.random.default_rng(0).random((3, arena.size))
    genomes[0] = genomes[0].round()
    return Player("mixture", Mixture(genomes, np.array([0.5, 0.3, 0.2])))


class TestSampledGeneralSum(ArenaContract):
    arena = make_arena("openspiel", {"name": "matrix_pd", "payoffs": "sampled"})


class TestThreePlayers(ArenaContract):
    arena = make_arena("openspiel", {"name": "matching_pennies_3p"})


@pytest.mark.parametrize("name", [GAMES[0], pytest.param(GAMES[1], marks=pytest.mark.slow), *GAMES[2:]])
def test_nash_conv_and_payoff_are_openspiels(name):
    arena = make_arena("openspiel", {"name": name})
    player = random_player(arena)
    nash_conv, payoffs = judged_by_openspiel(name, arena.export_extras(player)["policy"])
    figures = exploit(player, game="openspiel", config={"game": {"name": name}}, jobs=1).figures
    assert figures["nash_conv"] == pytest.approx(nash_conv, abs=1e-9)
    assert figures["target_payoff"] == pytest.approx(payoffs.mean(), abs=1e-9)


def test_those_games_are_of_every_kind():
    kinds = [pyspiel.load_game(name).get_type() for name in GAMES]
    assert {kind.utility.name for kind in kinds} == {"ZERO_SUM", "CONSTANT_SUM", "GENERAL_SUM", "IDENTICAL"}
    assert {kind.dynamics.name for kind in kinds} == {"SEQUENTIAL", "SIMULTANEOUS"}


def test_sampled_payoffs_are_noisy_about_the_exact_ones_and_the_judge_stays_exact():
    player = random_player(make_arena("openspiel", {"name": THREE}))
    games = [
        {"game": "openspiel", "config": {"game": {"name": THREE, "payoffs": way}}, "jobs": 1}
        for way in ("exact", "sampled")
    ]
    exact, sampled = (evaluate(player, against="uniform", **game).figures for game in games)
    assert 0 < abs(sampled["mean"] - exact["mean"]) < sampled["high"] - sampled["low"] < 0.1
    assert len({exploit(player, **game).figures["nash_conv"] for game in games}) == 1


def test_a_player_for_another_number_of_seats_is_refused():
    with pytest.raises(InputError, match="has 2 players"):
        exploit(
            export("uniform", game="openspiel", config={"game": {"name": "kuhn_poker"}}),
            config={"game": {"name": THREE}},
        )


@pytest.mark.parametrize("payoffs", ["exact", "sampled"])
def test_nash_memory_learns_to_defect(payoffs):
    config = {"game": {"name": "matrix_pd", "payoffs": payoffs}, "evolution": {"searches": 1, "population": 8}}
    assert evolve("openspiel", config=config, generations=2, plots=None, jobs=1).result.exploitability < 1e-6


@pytest.mark.slow
@pytest.mark.parametrize(("name", "target"), [(GAMES[0], 0.0001), (GAMES[1], 0.02)])
def test_the_defaults_reach_their_target(name, target):
    run = evolve("openspiel", config={"game": {"name": name}}, plots=None, jobs=1)
    assert judged_by_openspiel(name, json.loads(export(run))["policy"])[0] < target
