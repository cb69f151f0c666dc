"""Players written as a function of the situation, and perhaps of genes. The kernel calls it at each of its decisions."""

import ctypes
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numba
import numpy as np
from numba.extending import is_jitted, register_jitable

from poker.arrays import Floats
from poker.errors import RulesError
from poker.holdem.cards.deck import HAND_NAMES
from poker.holdem.cards.groups import GROUP_OF_HAND, TOP_SHARE
from poker.holdem.cards.notation import parse_range
from poker.holdem.engine.structure import Structure
from poker.holdem.strategies.forms import Callback
from poker.holdem.strategies.lineup import ASKED_HAND, ASKED_NUMBERS, ASKED_RECORD, ASKED_STACKS
from poker.jit import pointer_to, read_only

_POINTER = ctypes.POINTER(ctypes.c_int64)
_ASK = ctypes.CFUNCTYPE(ctypes.c_double, _POINTER)
_GROUPS = tuple(GROUP_OF_HAND.tolist())
_FAULT, _FIRST_GENE = 0, 1  # places in a compiled member's record
_TOP_SHARES = tuple(TOP_SHARE.round(12).tolist())


class Situation(NamedTuple):
    """What a Hold'em player knows when its turn comes. Stacks are in chips, before posting.

    Example:
        >>> def short_stack_shover(situation):
        ...     return situation.big_blinds < 8 or situation.hand in ("AA", "KK")
    """

    hand: str  #: such as "AKs", "T9o" or "77"
    group: int  #: the hand's group, from 1 (the best) to 13
    level: int  #: from 1
    small_blind: int
    big_blind: int
    ante: int
    players: int  #: dealt in
    turn: int  #: how many act earlier
    to_act: int  #: how many act later: 0 in the big blind
    all_ins: int  #: how many have chosen to go all-in
    largest_all_in: int  #: the largest of their stacks, or 0
    stack: int
    big_blinds: float  #: the stack in big blinds
    m: float  #: the stack over the blinds and all antes
    stacks: Sequence[int]  #: everyone's, in order of action
    big_blind_ante: int  #: posted by the big blind for the table. `ante` is each player's
    hand_index: int  #: the hand's place in `HANDS`
    top_share: float  #: the share of holdings that are at least as strong: 0.0045 for aces, and 1 for 32o
    pusher: int  #: the turn of the first to go all-in, or -1


@register_jitable  # type: ignore[untyped-decorator]
def _read_situation(numbers: Sequence[int]) -> Situation:
    level, small, big, ante, big_ante, players, turn, pushed, hand = numbers[:ASKED_RECORD]
    stacks = numbers[ASKED_STACKS : ASKED_STACKS + players]
    all_ins, largest, pusher = 0, 0, -1
    for earlier in range(turn if pushed else 0):
        if pushed >> earlier & 1:
            pusher = pusher if all_ins else earlier
            all_ins, largest = all_ins + 1, max(largest, stacks[earlier])
    stack, orbit, to_act = stacks[turn], small + big + ante * players + big_ante, players - 1 - turn
    return Situation(
        HAND_NAMES[hand],
        _GROUPS[hand],
        level + 1,
        small,
        big,
        ante,
        players,
        turn,
        to_act,
        all_ins,
        largest,
        stack,
        stack / big,
        stack / orbit,
        stacks,
        big_ante,
        hand,
        _TOP_SHARES[hand],
        pusher,
    )


@dataclass(frozen=True)
class FunctionPlayer:
    """A player whose `function` answers with true or false, a chance of going all-in or, in plain Python, range text."""

    name: str
    function: Callable[[Situation], Any]

    @property
    def is_compiled(self) -> bool:
        return bool(is_jitted(self.function))

    def compiled(self, structure: Structure) -> Callback:
        if not self.is_compiled:
            return _PythonCallback(self)
        return CompiledFunction(f"player {self.name}", self.function, np.zeros((1, 0)), np.ones(1))


@dataclass(frozen=True)
class FunctionOfGenes:
    """A mixture of genomes that play by `function(genes, situation)`, which numba compiles."""

    name: str
    function: Callable[[Floats, Situation], Any]
    genomes: Floats  # (members, genes)
    weights: Floats

    def compiled(self, structure: Structure) -> Callback:
        return CompiledFunction(f"genome {self.name}", self.function, self.genomes, self.weights)


class _PythonCallback(Callback):
    def __init__(self, player: FunctionPlayer) -> None:
        self.player = player
        self.fault: BaseException | None = None
        self.situation: Situation | None = None
        self.pointer = _ASK(self._ask)
        self.address = ctypes.cast(self.pointer, ctypes.c_void_p).value or 0

    def _ask(self, numbers: Any) -> float:
        if self.fault:
            return 1.0  # which soon ends the tournaments that are left
        try:
            self.situation = _read_situation(numbers[:ASKED_NUMBERS])
            answer = self.player.function(self.situation)
            if isinstance(answer, str):
                return _chances(answer)[int(numbers[ASKED_HAND])]
            if answer is None or not 0 <= answer <= 1:
                raise ValueError(f"it answered {answer!r}, and not true, false, a probability or range text")
            return float(answer)
        except BaseException as error:
            self.fault = error
            return 1.0

    def check(self) -> None:
        if isinstance(self.fault, KeyboardInterrupt):
            raise self.fault
        if self.fault:
            raise RulesError(
                f"The player {self.player.name} failed with {self.fault!r}, given {self.situation}. Mend its code."
            ) from self.fault


@lru_cache(maxsize=4096)
def _chances(text: str) -> list[float]:
    return list(parse_range(text).tolist())


class CompiledFunction(Callback):
    """A callback that numba compiles. If there are no genes, the function takes the situation alone."""

    def __init__(self, title: str, function: Callable[..., Any], genomes: Floats, weights: Floats) -> None:
        self.title, self.function, self.weights = title, function, weights
        self.records = np.zeros((len(genomes), _FIRST_GENE + genomes.shape[1]))
        self.records[:, _FIRST_GENE:] = genomes
        self.address = _compile(title, function, genomes.shape[1]).address

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the function and not its address, which means nothing in another process."""
        return type(self), (self.title, self.function, self.records[:, _FIRST_GENE:], self.weights)

    def check(self) -> None:
        if self.records[:, _FAULT].any():
            raise RulesError(
                f"The {self.title} raised an error, or answered with something that is no probability. "
                "To see where, call its function without numba."
            )


@cache
def _compile(title: str, function: Any, genes: int) -> Any:
    record_size = _FIRST_GENE + genes
    if genes:  # past their end lie another member's, which numba would read in silence
        decide = numba.njit(boundscheck=True)(function.py_func if is_jitted(function) else function)
    else:
        decide = numba.njit(lambda _, situation: function(situation))

    def ask(pointer: Any) -> float:
        numbers = numba.carray(pointer, ASKED_NUMBERS)
        record = numba.carray(pointer_to(numbers[ASKED_RECORD]), record_size, np.float64)
        try:
            chance = 1.0 * decide(read_only(record[_FIRST_GENE:]), _read_situation(numbers))
        except Exception:
            chance = -1.0
        if 0 <= chance <= 1:
            return float(chance)
        record[_FAULT] = 1
        return 1.0

    try:
        return numba.cfunc("float64(CPointer(int64))")(ask)
    except numba.core.errors.NumbaError as error:
        cure = "Mend it, and let it only read its genes" if genes else "Mend it, or register it without numba"
        raise RulesError(
            f"numba cannot compile the {title}. It must answer with true, false or a probability. {cure}.\n{error}"
        ) from None
