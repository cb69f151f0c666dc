"""Settings that suit Hold'em, by method."""

from typing import Any

from poker.holdem.engine.structure import Structure

_SMALL_STEPS = {"crossover": 1.0, "crossover_operator": "uniform", "mutation": 1.0, "mutation_operator": "step"}

PAPER = {
    "evolution": {
        "method": "sampling",
        "population": 200,
        "generations": 230,
        "sampling_rate": 0.2,
        "parent_rate": 0.2,
        "tournaments": 100,
        "crossover": 0.7,
        "crossover_operator": "one-point",
        "mutation": 0.2,
        "mutation_operator": "redraw",
        "correct_luck": False,
    },
    "awareness": {"every": 20, "tournaments": 1000, "against": ["mixed"]},
}


def gene_defaults(method: str | None) -> dict[str, Any]:
    if method is None:
        return {
            "method": "league",
            "implied_methods": {"sampling_rate": "sampling"},  # files for release 0.1 had no need to name it
            "awareness": {"every": 5, "tournaments": 250, "against": ["mixed", "settled"]},
        }
    by_method: dict[str, dict[str, Any]] = {
        "sampling": {"generations": 80},
        "fixed": {"generations": 60, "tournaments": 1000, "correct_luck": True},
        "hall-of-fame": {"generations": 100, "population": 100, "tournaments": 2000, **_SMALL_STEPS},
        "league": {"budget": 16_000_000, "population": 100, "tournaments": 4000, **_SMALL_STEPS},
        "nash-memory": {},
        "pareto": {"generations": 60, "population": 60, "tournaments": 1500, "correct_luck": True, **_SMALL_STEPS},
    }
    otherwise = {"generations": 60, "population": 100, "tournaments": 2000, **_SMALL_STEPS}
    return {"playoff": 1_000_000, **by_method.get(method, otherwise)}


def chart_defaults(method: str | None, seats: int) -> dict[str, Any]:
    if method is None:
        return {"method": "league", "awareness": {"every": 10, "tournaments": 5000, "against": ["mixed", "settled"]}}
    by_method = {"league": {"tournaments": 8000 * seats}}
    return {
        "budget": 3_000_000,
        "population": 6,
        "parent_rate": 0.5,
        "tournaments": 8000,
        "crossover_operator": "two-point",
        "mutation_operator": "step",
        "mutation": 0.5,
        "gene_rate": 0.05,
        "step_size": 0.01,
        "improve_rate": 0.5,
        "memory": 15,
        "playoff": 300_000,
        **by_method.get(method, {}),
    }


def valued_chart_defaults(method: str | None, structure: Structure) -> dict[str, Any]:
    """A generation's games suit the cost of a tournament, which grows with the seats and the prizes."""
    if method is None:
        return {"method": "league", "awareness": {"every": 5, "tournaments": 1000, "against": ["mixed", "settled"]}}
    games = 100_000
    by_method: dict[str, dict[str, Any]] = {
        "league": {"tournaments": games * structure.seats // 16, "step_size": 0.02, "answer": "centre"},
        "fixed": {"answer": "centre"},
    }
    return {
        **_SMALL_STEPS,
        "budget": 40 * games,
        "population": 16,
        "parent_rate": 0.25,
        "tournaments": games // 16,
        "gene_rate": 0.5,
        "step_size": 0.04,
        "improve_rate": 1.0,
        "correct_luck": True,
        "memory": 8,
        "playoff": games,
        **by_method.get(method, {}),
    }
