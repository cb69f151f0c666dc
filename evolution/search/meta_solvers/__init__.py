"""Meta-solvers: from the payoffs within the archives to a weight for each member (Lanctot and others, 2017).

One is a function of a `MetaGame`, which returns an array of weights for each seat. It also gets the matchmaking's
`settings` and a `seed`, if it has parameters of those names.
"""

from typing import Any

import numpy as np

from evolution.core.arrays import Array
from evolution.core.errors import InputError, shorten
from evolution.core.players import as_weights
from evolution.core.registry import call_with_extras, find_part
from evolution.core.seeds import Seed
from evolution.search.meta_solvers.meta_game import MetaGame, Solution

EXTRAS = ("settings", "seed")


def solve(name: str, game: MetaGame, *, settings: Any, seed: Seed) -> Solution:
    """Solve the game with the meta-solver of that name. Each seat's weights add up to 1."""
    returned = call_with_extras(find_part("meta-solver", name), game.copy(), settings=settings, seed=seed)
    found = returned if isinstance(returned, Solution) else Solution(returned)
    opponents = None if found.opponents is None else _checked(found.opponents, name, game)
    return Solution(_checked(found.weights, name, game), opponents)


def _checked(returned: object, name: str, game: MetaGame) -> list[Array]:
    if not isinstance(returned, list | tuple | np.ndarray) or len(returned) != len(game.sizes):
        raise InputError(
            f"The meta-solver {name} returned {shorten(repr(returned))}. Return a list with an array of weights for "
            f"each seat, here of the lengths {list(game.sizes)}."
        )
    return [
        as_weights(weights, size, f"The meta-solver {name}, for seat {seat},")
        for seat, (weights, size) in enumerate(zip(returned, game.sizes, strict=True))
    ]
