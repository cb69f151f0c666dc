"""What the engines need of a game of turns. The names are OpenSpiel's, so its states need no wrapper."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np

from evolution.core.arrays import Array
from evolution.core.errors import InputError

CHANCE, OVER = -1, -4  # in place of the seat whose turn it is


class State(Protocol):
    """One game in progress. Only a game that can be listed needs `child`."""

    def current_player(self) -> int: ...

    def legal_actions(self) -> Sequence[int]: ...

    def chance_outcomes(self) -> Sequence[tuple[int, float]]: ...

    def apply_action(self, action: int) -> None: ...

    def child(self, action: int) -> "State": ...

    def returns(self) -> Sequence[float]: ...


class Observer(Protocol):
    """Writes what a seat sees into `tensor`, an array of single-precision numbers that it keeps."""

    tensor: Array

    def set_from(self, state: Any, seat: int) -> None: ...


class CompiledRules(NamedTuple):
    """A `TurnGame`'s first state and its functions, all compiled by numba."""

    first_state: Array
    functions: tuple[Callable[..., Any], ...]  # turn, observe, legal, step, chances, payoffs
    outcomes: int  # of a chance move


@dataclass(frozen=True, kw_only=True)
class Rules:
    """A game of turns, whichever library it comes from."""

    name: str  # for messages
    players: int
    actions: int
    observation_size: int  # 0 if the game gives no observations as numbers
    longest: int  # moves, those of chance included
    total: float | None  # what the seats' payoffs always add up to, if they do
    new_state: Callable[[int], State]  # from a seed, for a game that draws its own chance
    new_observer: Callable[[], Observer]
    microseconds: float = 1.5  # about what a move takes, for choosing default numbers of games
    most_at_once: int = 512  # games that are stepped side by side
    compiled: CompiledRules | None = None

    def fault(self, what: str, cure: str) -> InputError:
        return InputError(f"In the game {self.name}, {what}. {cure}")

    def check_payoffs(self, payoffs: Array) -> None:
        """Of (games, seats)."""
        totals, sizes = payoffs.sum(axis=1), np.abs(payoffs).sum(axis=1)
        is_wrong = (
            ~np.isfinite(totals)
            if self.total is None
            else ~(np.abs(totals - self.total) <= 1e-6 * np.maximum(sizes, 1))
        )
        if is_wrong.any():
            cure = "Give finite payoffs" + (
                "." if self.total is None else f" that add up to {self.total:g}, or set `total` to theirs or to None."
            )
            raise self.fault(f"a game paid {payoffs[is_wrong.argmax()].tolist()}", cure)

    def endless(self) -> InputError:
        return self.fault(
            f"a game was not over after {self.longest:,} moves",
            "Make every game end or, if it does later, raise `longest`.",
        )

    def not_finite(self) -> InputError:
        return self.fault("an observation holds a NaN or an infinite number", "Give a finite number in each place.")

    def no_action(self) -> InputError:
        return self.fault(
            "a seat must act and has no legal action", "End the game there, or give it an action such as passing."
        )

    def bad_turn(self) -> InputError:
        return self.fault("the turn went to no seat", f"Return a seat from 0 to {self.players - 1}, CHANCE or OVER.")

    def bad_chances(self) -> InputError:
        return self.fault("the chances of a chance move do not add up to 1", "Give each outcome a chance from 0 to 1.")


class Turn(NamedTuple):
    """What an opponent that is a function is told, in a game of turns.

    Attributes:
        observation: (observation size,): what the seat sees.
        legal: (actions,): whether each action is legal.
        seat: Whose turn it is, from 0.

    Example:
        >>> Turn(np.zeros(84), np.array([False, True, True]), seat=0).legal.argmax().item()
        1
    """

    observation: Array
    legal: Array
    seat: int
