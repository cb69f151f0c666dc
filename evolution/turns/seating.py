"""Who sits in each seat of each game, in the form that the engines take."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from evolution.core.arrays import Array
from evolution.core.players import Mixture
from evolution.turns import kernels
from evolution.turns.networks import MOST_LAYERS, MOST_UNITS, NetworkShape
from evolution.turns.players import AskedPlayer

_MEMBERS = 1  # the place in a game's stream for openings from which its seats' members are drawn
_LINE = 16  # single floats in a cache line


class SeatedNetworks(NamedTuple):
    shape: NetworkShape
    mixture: Mixture  # of one role's genes


Occupant = SeatedNetworks | AskedPlayer | None  # None plays at random


class Seating:
    """The occupants of each seat. A *chooser* is a number for a network, a random player or an asked one."""

    def __init__(self, by_seat: Sequence[Sequence[Occupant]]) -> None:
        weights: list[Array] = []
        units: list[tuple[int, ...]] = []
        self.asked: dict[int, AskedPlayer] = {}
        self._members: list[
            tuple[Array, Array]
        ] = []  # by seat: choosers, and their running sums counted on by occupant
        for seat, occupants in enumerate(by_seat):
            choosers, running_sums = list[int](), list[float]()
            for place, occupant in enumerate(occupants):
                if isinstance(occupant, SeatedNetworks):
                    shape, mixture = occupant
                    choosers += range(len(weights), len(weights) + len(mixture.weights))
                    running_sums += [*(place + mixture.weights.cumsum()[:-1]), place + 1]
                    weights += list(mixture.genomes.take(_engine_order(shape, seat), axis=1))
                    units += [shape.hidden + (0,) * (MOST_LAYERS + 1 - len(shape.hidden))] * len(mixture.weights)
                    continue
                choosers.append(kernels.RANDOM_PLAYER - (len(self.asked) + 1 if occupant else 0))
                running_sums.append(place + 1)
                if occupant:
                    self.asked[choosers[-1]] = occupant
            self._members.append((np.array(choosers, np.int64), np.array(running_sums, float)))
        starts = np.cumsum([0, *(len(own) + -len(own) % _LINE for own in weights)], dtype=np.int64)
        joined = _on_cache_line(starts[-1])
        for start, own in zip(starts, weights, strict=False):
            joined[start : start + len(own)] = own
        self.networks = kernels.Networks(joined, starts, np.array(units, np.int64).reshape(-1, MOST_LAYERS + 1))

    def choosers(self, occupants: Array, seeds: Array) -> Array:
        """(games, seats): a member of each seat's occupant, given its place among that seat's as (games, seats)."""
        drawn = [
            0.999999999 * kernels.draws(seeds, kernels.OPENING, _MEMBERS + seat) for seat in range(len(self._members))
        ]
        return np.column_stack(
            [
                choosers[np.searchsorted(running_sums, occupants[:, seat] + drawn[seat], "right")]
                for seat, (choosers, running_sums) in enumerate(self._members)
            ]
        )


_engine_order = lru_cache(maxsize=32)(NetworkShape.engine_order)


def _on_cache_line(size: int) -> Array:
    """Single floats, all 0, of which the first begins a cache line."""
    room = np.zeros(size + _LINE, np.float32)
    return room[-room.ctypes.data // room.itemsize % _LINE :][:size]


def workspace(actions: int) -> kernels.Workspace:
    return kernels.Workspace(*map(_on_cache_line, (MOST_UNITS, MOST_UNITS, actions)))
