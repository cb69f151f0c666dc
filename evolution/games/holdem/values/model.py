"""Fitted values: the independent chip model, and a network for what it misses."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evolution.core.arrays import Array
from evolution.core.networks import Layers, predict
from poker.holdem.engine.structure import Structure
from poker.holdem.engine.worth import ExactIcm
from poker.holdem.values.features import Description, describe
from poker.holdem.values.tables import Clock, Tables

_ROWS_AT_ONCE = 2048  # which the processor's cache holds


@dataclass(frozen=True, eq=False)
class StackValues:
    structure: Structure
    layers: Layers
    scale: float  # of the network's output, as a share of what is at stake

    @cached_property
    def clock(self) -> Clock:
        return Clock.of(self.structure)

    @cached_property
    def _icm(self) -> ExactIcm:
        return ExactIcm.of(self.structure)

    def describe(self, tables: Tables, hero: int) -> Description:
        return describe(tables, self.clock, self._icm, hero)

    def of(self, tables: Tables, hero: int) -> tuple[Array, Array]:
        """These values and ICM's, each (tables, seats): shares of all the prizes, and 0 for a player who is out."""
        icm, differences = np.empty(tables.stacks.shape), np.zeros(tables.stacks.shape)
        at_once = _ROWS_AT_ONCE // tables.stacks.shape[1]
        for first in range(0, len(icm), at_once):
            some = slice(first, first + at_once)
            seen = self.describe(tables.take(some), hero)
            differences[some].ravel()[seen.cells] = predict(self.layers, seen.features)
            icm[some] = seen.icm
            differences[some] *= self.scale * seen.at_stake[:, None]
        return self._within_prizes(icm + differences, tables.stacks > 0), icm

    def _within_prizes(self, values: Array, is_in: Array) -> Array:
        """Each lies between the lowest prize left and the first, and together they are the prizes left."""
        prizes, ones = self.structure.prize_shares, np.ones(is_in.shape[1])
        last_place = (is_in @ ones).astype(int) - 1
        lowest, highest = prizes[last_place, None] * is_in, prizes[0] * is_in
        values = np.clip(values, lowest, highest)
        excess = values @ ones - prizes.cumsum()[last_place]
        room = np.where(excess[:, None] > 0, values - lowest, highest - values)
        return np.asarray(values - room * (excess / np.maximum(room @ ones, 1e-300))[:, None])
