"""`TurnGame`: a user's own game of turns, in plain Python or compiled by numba."""

import copy
from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

import numpy as np

from evolution.core.arrays import Array
from evolution.core.errors import InputError, shorten
from evolution.turns.arena import TurnArena
from evolution.turns.listing import Tree, Unlisted, list_tree
from evolution.turns.rules import CHANCE, OVER, CompiledRules, Rules

_RULES = ("turn", "observe", "legal", "step", "chances", "payoffs")
_MOST_KEPT = 4
_loaded: dict[tuple[type, str], tuple[Rules, Tree | Unlisted]] = {}  # by a game's class and settings


class TurnGame(TurnArena):
    """The base of a game in which seats act in turn. It gets tables or networks as players, and learns from credit.

    A subclass gives the sizes below, `start`, and the rules as functions of the state: `turn`, `observe`, `legal`,
    `step`, `payoffs` and, if it has chance moves, `chances`. If all the rules are static methods under `numba.njit`, and
    the state is an array of whole numbers, games are played in one compiled loop. A fault in a rule is an `InputError`.

    Attributes:
        name: What `evolve` calls it.
        players: How many seats it has.
        actions: How many actions there are. They count from 0.
        observation_size: How many numbers a seat sees.
        outcomes: How many outcomes a chance move can have.
        total: What the seats' payoffs always add up to, or None if that varies.
        longest: A game that is not over after so many moves is a fault.
        default_network: "network" has one for each seat, and "shared-network" one for all.

    Example:
        >>> class Nim(TurnGame):
        ...     name, actions, observation_size = "nim", 2, 8
        ...
        ...     def start(self):
        ...         return np.array([7, 0])  # the sticks that are left, and whose turn it is
        ...
        ...     def turn(self, state):
        ...         return state[1] if state[0] else self.OVER
        ...
        ...     def observe(self, state, seat, observation):
        ...         observation[state[0]] = 1
        ...
        ...     def legal(self, state, legal):
        ...         legal[: state[0]] = True
        ...
        ...     def step(self, state, action):
        ...         state[:] = state[0] - 1 - action, 1 - state[1]
        ...
        ...     def payoffs(self, state, payoffs):
        ...         payoffs[:] = (1, -1) if state[1] else (-1, 1)
        >>> _ = register(Nim)
        >>> evaluate("random", against="random", game="nim", tournaments=100).figures["games"]
        100
    """

    CHANCE: ClassVar[int] = CHANCE
    OVER: ClassVar[int] = OVER

    players = 2
    actions: int
    observation_size: int
    outcomes = 0
    total: float | None = 0.0
    longest = 10_000

    @abstractmethod
    def start(self) -> Any:
        """The state in which every game begins. It is never compiled, so it may read `self.settings`."""

    @abstractmethod
    def turn(self, state: Any) -> int:
        """The seat that acts next, or `CHANCE`, or `OVER`."""

    @abstractmethod
    def observe(self, state: Any, seat: int, observation: Array) -> None:
        """Write what the seat sees into `observation`, which starts as zeros."""

    @abstractmethod
    def legal(self, state: Any, legal: Array) -> None:
        """Set each legal action to true in `legal`, which starts as false."""

    @abstractmethod
    def step(self, state: Any, action: int) -> None:
        """Change the state by a seat's action, or by the outcome of a chance move."""

    @abstractmethod
    def payoffs(self, state: Any, payoffs: Array) -> None:
        """When the game is over, write each seat's payoff into `payoffs`, which starts as zeros."""

    def chances(self, state: Any, chances: Array) -> None:
        """At a chance move, write each outcome's probability into `chances`, which starts as zeros."""

    def load(self) -> tuple[Rules, Tree | Unlisted]:
        key = type(self), self.settings.model_dump_json()
        if key not in _loaded:
            rules = self.rules_in_python()
            tree = list_tree(rules, partial(_information_state, rules.new_observer()))
            _loaded[key] = (rules if isinstance(tree, Tree) else _with_compiled(self, rules)), tree
            for oldest in list(_loaded)[:-_MOST_KEPT]:
                del _loaded[oldest]
        return _loaded[key]

    def rules_in_python(self) -> Rules:
        """The rules as Python runs them, which checks each index that compiled code would not."""
        for size, least in (("players", 2), ("actions", 1), ("observation_size", 1), ("outcomes", 0), ("longest", 1)):
            if not (isinstance(value := getattr(self, size, None), int | np.integer) and value >= least):
                raise InputError(
                    f"The game {self.name} has {size} = {shorten(repr(value))}. Set it to a whole number from {least}."
                )
        rules: Rules = Rules(
            name=self.name,
            players=int(self.players),
            actions=int(self.actions),
            observation_size=int(self.observation_size),
            longest=int(self.longest),
            total=self.total,
            microseconds=8,
            new_state=lambda _: _State(interpreter, self.start()),
            new_observer=lambda: _Observer(interpreter),
        )
        interpreter = _Interpreter(self, rules)
        return rules


def _information_state(observer: Any, state: Any, seat: int) -> str:
    observer.set_from(state, seat)
    seen = " ".join(
        f"{place}" if value == 1 else f"{place}={value:.9g}"
        for place, value in enumerate(observer.tensor.tolist())
        if value
    )
    return f"seat {seat}: {seen}"


def _with_compiled(game: TurnGame, rules: Rules) -> Rules:
    """The same rules, with their compiled form if the game has one."""
    functions = {name: getattr(game, name) for name in _RULES if name != "chances" or game.outcomes}
    plain = [name for name, function in functions.items() if not hasattr(function, "py_func")]
    if len(plain) == len(functions):
        return rules
    from evolution.turns.kernels import compiled_rules

    first_state = np.asarray(game.start())
    if plain or first_state.ndim != 1 or first_state.dtype.kind not in "iu":
        what = f"{plain[0]} is not compiled" if plain else "the state is no flat array of whole numbers"
        raise rules.fault(
            f"some rules are under numba.njit, and {what}", "Compile every rule or none, on such an array."
        )
    try:
        compiled = compiled_rules(functions)
    except TypeError as error:
        raise rules.fault(
            str(error), "Make it a static method that numba can compile, with the manual's arguments."
        ) from error
    return replace(
        rules, microseconds=0.2, compiled=CompiledRules(first_state.astype(np.int64), compiled, int(game.outcomes))
    )


class _Interpreter:
    """A game's rules as plain functions."""

    def __init__(self, game: TurnGame, rules: Rules) -> None:
        self.rules, self.outcomes = rules, int(game.outcomes)
        self.functions: dict[str, Callable[..., Any]] = {
            name: getattr(getattr(game, name), "py_func", getattr(game, name)) for name in _RULES
        }

    def fill(self, rule: str, array: Array, size: str, *arguments: Any) -> Array:
        """Have a rule write into an array, whose length the attribute `size` sets."""
        try:
            returned = self.functions[rule](*arguments, array)
        except (IndexError, ValueError) as error:
            cure = f"It is given an array of {len(array):,} to write into, so check `{size}` and the shape of what it writes."
            raise self.rules.fault(f"{rule} failed: {error}", cure) from error
        if returned is not None and returned is not array:
            raise self.rules.fault(
                f"{rule} returned {shorten(repr(returned))}", "Write into its last argument, and return nothing."
            )
        return array


class _State:
    def __init__(self, interpreter: _Interpreter, state: Any) -> None:
        self.interpreter, self.state = interpreter, state

    def current_player(self) -> int:
        turn, rules = self.interpreter.functions["turn"](self.state), self.interpreter.rules
        if not isinstance(turn, int | np.integer) or not (0 <= turn < rules.players or turn in (CHANCE, OVER)):
            raise rules.bad_turn()
        return int(turn)

    def legal_actions(self) -> Sequence[int]:
        legal = self.interpreter.fill("legal", np.zeros(self.interpreter.rules.actions, bool), "actions", self.state)
        return list(legal.nonzero()[0].tolist())

    def chance_outcomes(self) -> Sequence[tuple[int, float]]:
        chances = self.interpreter.fill("chances", np.zeros(self.interpreter.outcomes), "outcomes", self.state).tolist()
        if not abs(sum(chances) - 1) < 1e-6 or min(chances) < 0:
            raise self.interpreter.rules.bad_chances()
        return [(outcome, chance) for outcome, chance in enumerate(chances) if chance]

    def apply_action(self, action: int) -> None:
        returned = self.interpreter.functions["step"](self.state, action)
        if returned is not None and returned is not self.state:
            raise self.interpreter.rules.fault(
                "step returned a new state", "Change the state in place, and return nothing."
            )

    def child(self, action: int) -> "_State":
        child = _State(
            self.interpreter, self.state.copy() if isinstance(self.state, np.ndarray) else copy.deepcopy(self.state)
        )
        child.apply_action(action)
        return child

    def returns(self) -> Sequence[float]:
        rules = self.interpreter.rules
        payoffs: list[float] = self.interpreter.fill("payoffs", np.zeros(rules.players), "players", self.state).tolist()
        rules.check_payoffs(np.array([payoffs]))
        return payoffs


class _Observer:
    def __init__(self, interpreter: _Interpreter) -> None:
        self.interpreter, self.tensor = interpreter, np.zeros(interpreter.rules.observation_size, np.float32)

    def set_from(self, state: _State, seat: int) -> None:
        self.tensor.fill(0)
        self.interpreter.fill("observe", self.tensor, "observation_size", state.state, seat)
