"""The forms in which kernels take a player. Each has members, of which one is drawn for each seat in each tournament."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np

from poker.arrays import Floats, Ints
from poker.holdem.engine.structure import Structure

ANY_STACK = 1 << 62


class Compilable(Protocol):
    """Any kind of player that can be compiled into a `Form` for a structure."""

    def compiled(self, structure: Structure) -> "Form": ...


class Form:
    weights: Floats  # (members,), summing to 1

    def compiled(self, structure: Structure) -> Self:
        return self


@dataclass(frozen=True, eq=False)
class Chromosomes(Form):
    genes: Floats  # (members, 16)
    weights: Floats


class RandomGenes(Form):
    """A uniformly drawn chromosome, new for each seat in each tournament."""

    weights = np.ones(1)


@dataclass(frozen=True, eq=False)
class BandedCells(Form):
    cells: Ints  # (members, situations): `order << 8 | hands taken`
    weights: Floats


@dataclass(frozen=True, eq=False)
class ValuedWeights(Form):
    valuations: Floats  # (members, levels, terms)
    feature_weights: Floats  # (members, spots, rows, curves)
    weights: Floats


@dataclass(frozen=True, eq=False)
class NetworkWeights(Form):
    widths: tuple[int, ...]  # of the hidden layers, padded
    connections: Floats  # (members, weights of both networks)
    weights: Floats


@dataclass(frozen=True, eq=False)
class RuleIndex:
    """Which rule fits: for each spot, intervals of the player's own stack to try in order."""

    starts: Ints  # (levels, players, turn, all-ins faced): the first interval
    intervals: Ints  # (intervals, 3): lowest stack, highest stack, rule


@dataclass(frozen=True, eq=False)
class RuleRanges(Form):
    index: RuleIndex
    chances: Floats  # (members, rules, 169)
    weights: Floats


class Callback(Form):
    """A C function `double ask(int64 *)`, which gets the numbers that `lineup._call_back` lists."""

    weights: Floats = np.ones(1)
    address: int
    records: Floats = np.zeros((1, 1))  # (members, numbers): the function is told where the seated member's row is

    def check(self) -> None:
        """Raise whatever went wrong while a kernel was calling, since a kernel cannot be stopped."""


@contextmanager
def compiled(players: Sequence[Compilable], structure: Structure) -> Iterator[list[Form]]:
    """Yield the players' forms for a kernel to play. On leaving the block, raise any error that a callback met."""
    forms = [player.compiled(structure) for player in players]
    yield forms
    for form in forms:
        if isinstance(form, Callback):
            form.check()
