"""Whether a run learns from credit, and how its practice is cut to fit a budget."""

import math
from collections.abc import Mapping
from typing import Any

from evolution.core.arena import Arena
from evolution.core.registry import find_part
from evolution.core.settings import Defaults, keys_of
from evolution.search.breeding import Breeding
from evolution.search.optimisers.credit import CreditOptimiser
from evolution.search.optimisers.evolution_strategy import StrategySettings

_KEYS_OF_PLAIN_EVOLUTION = {
    "roles",
    "searches",
    "responses",
    "response_generations",
    *keys_of(Breeding),
    *keys_of(StrategySettings),
}
_FEWEST_STEP_GAMES, _SCORING_SHARE = 16, 0.02


def defaults_for(arena: Arena, given: Mapping[str, Any], matchmaking: str | None = None) -> Defaults:
    """The game's defaults for plain evolution or for credit, whichever the user's keys of [evolution] amount to."""
    plain = arena.defaults()
    if plain.with_credit is None:
        return plain
    if given.get("optimiser"):
        learns = given["optimiser"] == CreditOptimiser.name
    elif "improve_rate" in given:
        learns = bool(given["improve_rate"])
    else:
        if matchmaking is None:  # the keys of the usual plain method ask for that method
            can_learn = not given.keys() & keys_of(find_part("matchmaking", str(plain.method)).settings_model)
        else:
            can_learn = find_part("matchmaking", matchmaking).serves_practice
        learns = plain.prefers_credit and can_learn and not _KEYS_OF_PLAIN_EVOLUTION & given.keys()
    return plain.with_credit if learns else plain


def within_budget(defaults: Mapping[str, Any], given: Mapping[str, Any], roles: int) -> dict[str, int]:
    """The keys that make the default number of generations spend the user's budget, if there is one.

    A smaller budget gets both fewer steps and smaller ones.
    """
    budget, learners = given.get("budget"), given.get("learners", defaults.get("learners", 1))
    if not all(isinstance(count, int) and count > 0 for count in (budget, learners)):
        return {}  # a bad value is refused when the settings are checked
    matchmaking = given.get("matchmaking") or defaults["matchmaking"]
    practices = {"nash-memory": roles, "pfsp": learners + roles}.get(matchmaking, learners)
    each = (1 - _SCORING_SHARE) * given["budget"] / defaults["generations"] / practices
    shrinking = min(each / (defaults["steps"] * defaults["step_games"]), 1)
    step_games = max(
        2 * round(defaults["step_games"] * math.sqrt(shrinking) / 2), min(_FEWEST_STEP_GAMES, defaults["step_games"])
    )
    scoring = max(min(int(defaults["tournaments"] * shrinking), int(_SCORING_SHARE * each / 4)), 1)
    step_games = (
        given["step_games"] if isinstance(given.get("step_games"), int) and given["step_games"] > 0 else step_games
    )
    return {"step_games": step_games, "steps": min(max(int(each / step_games), 1), 10**6), "tournaments": scoring}
