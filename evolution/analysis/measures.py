"""Measures: a number about one role's population, for the history and the plots.

One is a function of the role's (population, genes). It also gets any of `EXTRAS` that it has a parameter for.
"""

import copy
import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from evolution.core.arena import Arena
from evolution.core.arrays import Array
from evolution.core.errors import InputError, shorten
from evolution.core.players import Player
from evolution.core.registry import call_with_extras, find_part, missing_part, part_names, takes
from evolution.search.parts import Scored

EXTRAS = ("player", "role", "arena", "fitness", "behaviour")


class Measures:
    """The measures that a run records. Each is a registered one, the game's own, or one of the game's behaviours."""

    def __init__(self, arena: Arena, names: Sequence[str]) -> None:
        self.arena = arena
        self.functions = {name: _find(arena, name) for name in names}

    def taking(self, extra: str) -> list[str]:
        """The names of those that want this extra."""
        return [name for name, function in self.functions.items() if takes(function, extra)]

    def of(self, scored: Scored, role: int, player: Player | None) -> dict[str, float]:
        """Each one's value for a role, but for those that have none. They get copies, and so cannot change the run."""
        values = {}
        for name, function in self.functions.items():
            behaviour = {kind: rates.copy() for kind, rates in scored.behaviour.items()}
            extras = {
                "player": copy.deepcopy(player) if takes(function, "player") else None,
                "role": role,
                "arena": self.arena,
                "fitness": scored.fitness.copy(),
            }
            value = call_with_extras(function, scored.genomes.copy(), **extras, behaviour=behaviour)
            values[name] = _checked(name, value)
        return {name: value for name, value in values.items() if not math.isnan(value)}


def _find(arena: Arena, name: str) -> Callable[..., Any]:
    of_game = {kind: partial(_mean_behaviour, kind=kind) for kind in arena.behaviours} | dict(arena.measures())
    if name in part_names("measure"):
        return find_part("measure", name)  # type: ignore[no-any-return]
    if name not in of_game:
        raise missing_part("measure", name, [*part_names("measure"), *of_game])
    return of_game[name]


def _mean_behaviour(genomes: Array, behaviour: Mapping[str, Array], kind: str) -> float:
    shown = behaviour[kind][~np.isnan(behaviour[kind])]
    return float(shown.mean()) if len(shown) else math.nan


def _checked(name: str, value: object) -> float:
    number = value.item() if isinstance(value, np.ndarray | np.generic) and value.size == 1 else value
    if not isinstance(number, Real) or math.isinf(number):
        raise InputError(
            f"The measure {name} returned {shorten(repr(value))}. Return one finite number, or NaN if it has none."
        )
    return float(number)
