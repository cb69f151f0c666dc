"""The exploiter finds leaks among many genes, and claims a bound only after it has found a planted leak."""

import numpy as np
import pytest
from known_games import Cournot, Nearest, Whirl, alone, known_game, mixture_in

from evolution import Mixture, exploit


def share_found(game, genes, **more):
    found = exploit(list(genes), game="known", jobs=1, **more).figures
    return game.invasion(mixture_in(found["invader"]), alone(genes)) / game.gain(alone(genes))


@pytest.mark.parametrize(
    ("genes", "value", "luck", "least"),
    [
        (100, 0.35, "shared", 0.8),
        pytest.param(1000, 0.33, "shared", 0.5, marks=pytest.mark.slow),
        pytest.param(100, 0.35, "own", 0.8, marks=pytest.mark.slow),
        pytest.param(1000, 0.33, "own", 0.5, marks=pytest.mark.slow),
    ],
)
def test_the_default_budget_finds_most_of_a_leak_that_is_spread_over_every_gene(genes, value, luck, least):
    assert share_found(known_game(Nearest, genes=genes, luck=luck), [value] * genes) > least


@pytest.mark.parametrize(("rules", "more"), [(Whirl, {"luck": "none"}), (Cournot, {"seats": 3, "noise": 0.1})])
def test_the_slope_is_followed_to_a_corner_and_in_a_general_sum(rules, more):
    genes = np.random.default_rng(0).uniform(0.1, 0.3, 40).tolist()
    assert share_found(known_game(rules, genes=40, **more), genes, budget=4000) > 0.9


def test_a_bound_comes_from_a_planted_leak_that_was_found():
    known_game(Nearest, genes=20, noise=0.1)
    found = exploit([0.3] * 20, game="known", budget=2000, jobs=1)
    assert 0 < found.figures["missable"] < 0.3 and "did find a planted leak" in str(found)
    assert found.figures["calibration_games"] > 2000 >= found.figures["training_games"]


def test_a_search_that_is_too_short_to_see_the_leak_claims_no_bound():
    game = known_game(Nearest, genes=1000, luck="own")
    found = exploit([0.33] * 1000, game="known", budget=500, jobs=1)
    assert game.gain(alone([0.33] * 1000)) == pytest.approx(0.9) and "It found no leak" in str(found)
    assert found.figures["missable"] is None or found.figures["missable"] > 0.9
    assert ("No bound is known" in str(found)) == (found.figures["missable"] is None)


def test_a_blind_search_earns_no_bound(monkeypatch):
    known_game(Nearest, genes=20, noise=0.1)
    monkeypatch.setattr("evolution.analysis.exploiter.train", lambda _, target, *__: target.genes[None])
    found = exploit([0.4] * 20, game="known", budget=1000, jobs=1)
    assert found.figures["missable"] is None and "No bound is known" in str(found)


def test_an_exact_game_has_no_interval_and_its_line_ups_count_in_the_budget():
    game = known_game(Nearest, genes=2, luck="none")
    target = Mixture.even(np.random.default_rng(0).random((20, 2)))
    found = exploit(target, game="known", budget=2000, jobs=1)
    assert "[exact]" in str(found) and "interval" not in str(found)
    assert found.figures["gain"] == pytest.approx(game.gain(target), rel=0.02)
    assert found.figures["training_games"] <= 2000 and game.calls < 2200
