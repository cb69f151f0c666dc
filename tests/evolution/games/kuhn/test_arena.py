import pytest

from evolution import ArenaContract, evaluate
from evolution.core.registry import make_arena


class TestKuhn(ArenaContract):
    arena = make_arena("kuhn")


class TestSampledKuhn(ArenaContract):
    arena = make_arena("kuhn", {"payoffs": "sampled", "ranks": 4})


def test_sampled_kuhn_hands_average_to_the_exact_payoff():
    exact = evaluate("Amadeus", against="field").figures
    sampled = evaluate("Amadeus", against="field", tournaments=20_000, config={"game": {"payoffs": "sampled"}}).figures
    assert exact["low"] == exact["high"] == pytest.approx(0.084, abs=5e-4)
    assert sampled["low"] < exact["mean"] < sampled["high"]
