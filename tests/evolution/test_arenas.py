import json

import numpy as np
import pytest

from evolution import ArenaContract, evaluate, exploit, export
from evolution.registry import game_names, make_arena
from poker.newman.finite import Game


class TestHoldem(ArenaContract):
    arena = make_arena("holdem", {"payouts": [5, 3, 2]})


class TestCharts(ArenaContract):
    arena = make_arena("holdem", {"seats": 3}, genome="chart")


class TestKuhn(ArenaContract):
    arena = make_arena("kuhn")


class TestSampledKuhn(ArenaContract):
    arena = make_arena("kuhn", {"payoffs": "sampled", "ranks": 4})


class TestNewman(ArenaContract):
    arena = make_arena("newman")


class TestSumPoker(ArenaContract):
    arena = make_arena("sum", {"bankroll": 50, "match": 10})


@pytest.mark.parametrize("game", game_names())
def test_every_built_in_player_plays_the_same_after_an_export(game, tmp_path):
    arena = make_arena(game)
    names = [name for name in arena.built_in() if len(arena.built_in_players(name)) == 1]
    for name in names:
        export(name, game=game, out=tmp_path / "player.json")
        scores = [
            evaluate(who, against=names[0], game=game, tournaments=4).figures
            for who in (name, tmp_path / "player.json")
        ]
        assert scores[0] | {"seconds": 0, "notes": 0} == scores[1] | {"seconds": 0, "notes": 0}


def test_sampled_kuhn_hands_average_to_the_exact_payoff():
    exact = evaluate("Amadeus", against="field").figures
    sampled = evaluate("Amadeus", against="field", tournaments=20_000, config={"game": {"payoffs": "sampled"}}).figures
    assert exact["low"] == exact["high"] == pytest.approx(0.084, abs=5e-4)
    assert sampled["low"] < exact["mean"] < sampled["high"]


def test_newmans_export_has_the_matrices_of_its_mixture():
    document = json.loads(export("equilibrium", game="newman"))
    assert Game().floor(np.array(document["bet"])) == pytest.approx(531 / 3920)
    assert exploit("equilibrium", game="newman").figures["exploitability"] < 1e-9
    assert evaluate("rounded", against="equilibrium").figures["mean"] < 0


def test_the_script_beater_is_above_all_of_table_iii():
    for script, printed in (("sklansky-basic", 0.764), ("sklansky-improved", 0.24), ("kill-phil", 0.174)):
        assert evaluate("script-beater", against=script, tournaments=5000).figures["low"] > printed


def test_the_chart_beats_settled_and_is_near_equilibrium_heads_up(evopoker):
    assert evaluate("chart", against="settled").figures["low"] > 0.13
    gaps = [evopoker(f"heads-up --stack {stack} --player chart --json").json["gap"] for stack in range(3, 16)]
    assert 0 < np.mean(gaps) < 0.005


def test_the_sum_champion_beats_each_of_the_twelve(evopoker):
    for name in ["PCB", "PC", "MC", "CM", "EV", "M", "EVB", "AH", "T", "BL", "L", "S"]:
        assert evopoker(f"evaluate sum-champion --against {name} --games 600 --json").json["win_rate"] >= 0.9
