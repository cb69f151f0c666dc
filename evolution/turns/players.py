"""Opponents in a game of turns that Python asks for each move."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from evolution.core.arrays import Array
from evolution.core.errors import InputError, shorten
from evolution.turns.listing import Tree
from evolution.turns.rules import Turn


class AskedPlayer(Protocol):
    """A player that Python asks at each of its turns."""

    def choose(self, state: Any, turn: Turn, drawn: float) -> int:
        """Its action. All its randomness comes from `drawn`, a number from 0 up to 1."""


@dataclass(frozen=True)
class FunctionPlayer:
    """A user's function from a `Turn` to an action, or to each action's probability."""

    name: str
    function: Callable[[Turn], Any]

    def chances(self, turn: Turn) -> Array:
        answer, legal = self.function(turn), turn.legal
        with suppress(TypeError, ValueError):
            chances = np.asarray(answer, float) if np.ndim(answer) else (np.arange(len(legal)) == answer).astype(float)
            if (
                chances.shape == legal.shape
                and chances.min() >= 0
                and abs(chances[legal].sum() - 1) + chances[~legal].sum() < 1e-5
            ):
                return np.asarray(chances / chances.sum())
        raise InputError(
            f"The opponent {self.name} answered {shorten(repr(answer))}, where the legal actions are "
            f"{shorten(str(np.flatnonzero(legal).tolist()))}. Return one of those, or a probability for each of the "
            f"{len(legal)} actions that is 0 for an illegal one."
        )

    def choose(self, state: Any, turn: Turn, drawn: float) -> int:
        running_sums = self.chances(turn).cumsum()
        return int(np.searchsorted(running_sums, drawn * running_sums[-1], "right"))

    def table_genes(self, tree: Tree, seat: int, actions: int) -> Array:
        """In a listed game, the genes of a table that plays as the function does in a seat."""
        choices = tree.form.choices[seat]
        observations = dict(zip(choices.states, tree.edges[seat].observations, strict=True))

        def chances_at(name: str, legal: tuple[int, ...]) -> Array:
            return self.chances(Turn(observations[name].copy(), np.isin(np.arange(actions), legal), seat))[list(legal)]

        return choices.genes(chances_at)
