"""How long and in what steps a valued chart is trained, by structure and method."""

from bisect import bisect_right
from itertools import accumulate
from typing import Any

from evolution.core.presets import UNIFORM_STEPS
from evolution.core.settings import Defaults
from poker.holdem.engine.structure import Structure

_MOST_HANDS = 150  # however slow the blinds, all-ins have ended a tournament by about then


def valued_chart_defaults(structure: Structure) -> Defaults:
    return Defaults(
        method="league",
        by_method={method: _settings(method, structure) for method in ("league", "fixed")},
        other_methods=_settings("any other", structure),
        awareness={"every": 10, "tournaments": 1000, "against": ["mixed", "settled"]},
    )


def _settings(method: str, structure: Structure) -> dict[str, Any]:
    """A run takes about as long for any structure, so costlier tournaments are fewer."""
    is_self_play, is_small = method != "fixed", structure.seats <= 4  # a larger table's chart is slow to save
    population = 48 if is_self_play and is_small else 16
    # Among copies the best valuation is near ICM, and larger steps only let it wander. With one prize it is the
    # chips, and the slightest edge already misprices a call heads-up, so it stays there.
    step_size, is_held = 0.01 if is_self_play else 0.04, is_self_play and structure.paid_places == 1
    affordable = _decisions_to_train(structure) // (_hands(structure) * structure.seats)
    budget = min(affordable, 4_500_000) if is_self_play else min(2 * affordable, 2_400_000)
    generations = min(max(budget // 25_000, 40), 120)
    seats_counted = structure.seats if method == "league" else 1
    return {
        **UNIFORM_STEPS,
        "budget": budget,
        "population": population,
        "parent_rate": 0.25,
        "tournaments": max(budget // generations * seats_counted // population, 1),
        "mutation": 0.0 if is_held else 1.0,
        "gene_rate": 0.5,
        "step_size": step_size,
        "improve_rate": 1.0,
        "correct_luck": not is_held,
        "memory": generations // 3 if is_small else 10,
        "playoff": budget // generations,
    } | ({"answer": "centre"} if method in ("league", "fixed") else {})


def practice_hands(structure: Structure) -> float:
    """Practice hands for each tournament. Lopsided stacks are rare in play, yet change ranges most among several prizes."""
    return _hands(structure) * (0.1 if structure.paid_places == 1 else 1.0)


def _decisions_to_train(structure: Structure) -> int:
    """How many decisions training takes. With several prizes, each values whole tables and costs six times as much."""
    return 1_000_000_000 if structure.paid_places == 1 else 110_000_000


def _hands(structure: Structure) -> int:
    """About how many hands a tournament has: it lasts until the blinds and antes have come to all the chips."""
    level_ends = list(accumulate(structure.hands_by_level[:-1]))
    posted = hands = 0
    while posted < structure.all_chips and hands < _MOST_HANDS:
        level = bisect_right(level_ends, hands)
        posted, hands = posted + structure.blinds(level).orbit(structure.seats), hands + 1
    return hands
