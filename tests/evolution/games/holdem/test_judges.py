import pytest
from tiny import RELEASED

from evolution import exploit
from evolution.core.progress import silent
from evolution.core.seeds import Seed
from evolution.games.holdem.arena import load_holdem
from evolution.games.holdem.judges import judgements

THREE_SEAT_CHART = RELEASED / "fd3c988/three-seat-chart.json"


def judged(player, config=None, budget=100_000):
    arena, loaded = load_holdem([player], config)
    found = judgements(arena.engine_player(loaded.hero.strategy), "it", arena.settings, budget, Seed(0), silent)
    return {key: value for finding in found for key, value in finding.figures.items()}


def test_a_player_who_always_pushes_is_further_from_the_solver_than_a_sound_one():
    config = {"game": {"seats": 3, "levels": [[50, 100, 10]]}}
    wild, sound = judged([13] * 16, config, budget=300_000), judged("settled", config, budget=300_000)
    assert wild["exact_gain"] is None and "no ante" in wild["not_exact"]
    costliest = wild["solver_loss"]["costliest"]
    assert all(spot["share"] == pytest.approx(1) and spot["solved_share"] < 0.6 for spot in costliest)
    assert costliest[0]["loss"] > 2 * sound["solver_loss"]["costliest"][0]["loss"] > 0


@pytest.mark.slow
def test_the_exploiter_finds_half_of_the_exact_gain_against_a_released_chart():
    found = exploit(THREE_SEAT_CHART).figures
    exact, won = found["exact_gain"], found["prize_share"] - 1 / 3
    print("exact", exact, "found", won, found["prize_low"] - 1 / 3, found["prize_high"] - 1 / 3)
    assert exact["start"] == pytest.approx(0.0022, abs=0.0005) and exact["worst"] == pytest.approx(0.016, abs=0.005)
    assert won > exact["start"] / 2
