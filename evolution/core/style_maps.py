"""A grid over behaviour, and the map of a run's elites on it, as plain data."""

import math
from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel, Field

from evolution.core.arrays import Array

NO_CELL = -1
_ROUNDING = 1e-9  # of a cell's width, so that 0.3 lies in the cell from 0.3 to 0.4


class Axis(BaseModel):
    """One behaviour's range, cut into equal cells. A border belongs to the cell above it, and `high` to the last."""

    behaviour: str
    low: float
    high: float
    cells: int = Field(ge=1)
    is_share: bool

    @property
    def borders(self) -> Array:
        """(cells + 1,)"""
        return np.linspace(self.low, self.high, self.cells + 1)

    def index_of(self, rates: Array) -> Array:
        """Each rate's cell, from 0. `NO_CELL` for NaN, and for one outside the range."""
        position = (rates - self.low) / (self.high - self.low) * self.cells
        is_inside = (position >= -_ROUNDING) & (position <= self.cells + _ROUNDING)
        return np.where(is_inside, np.clip(np.floor(position + _ROUNDING), 0, self.cells - 1), NO_CELL).astype(int)

    def show(self, rate: float) -> str:
        """A rate as text, with enough digits to tell any two cells apart."""
        width = (self.high - self.low) / self.cells
        decimals = max(2 - math.floor(math.log10(width)), 0)
        if self.is_share:
            return f"{100 * round(rate, decimals):z.12g}%"
        return f"{round(rate, decimals):z.12g}"

    def centre(self, index: int) -> str:
        return self.show(float(self.borders[index : index + 2].mean()))

    def label(self, index: int) -> str:
        low, high = map(self.show, self.borders[index : index + 2].tolist())
        return f"{low.removesuffix('%')} to {high}"


def indices_of(axes: Sequence[Axis], rates: Array) -> Array:
    """(genomes, axes), from rates of that shape."""
    indices = [axis.index_of(column) for axis, column in zip(axes, rates.T, strict=True)]
    return np.array(indices, int).reshape(len(axes), len(rates)).T


def cells_of(axes: Sequence[Axis], rates: Array) -> Array:
    """(genomes,): a number for each one's cell, or `NO_CELL`."""
    if not axes:
        return np.full(len(rates), NO_CELL)
    indices = indices_of(axes, rates)
    numbers = np.ravel_multi_index(tuple(indices.T), [axis.cells for axis in axes], mode="clip")
    return np.where((indices == NO_CELL).any(axis=1), NO_CELL, numbers)


class Figure(BaseModel):
    """A mean with its 95% interval. An end is None if the games were too few to bound it."""

    mean: float
    low: float | None
    high: float | None

    @property
    def margin(self) -> float:
        """How far the interval reaches from the mean, on its longer side."""
        if self.low is None or self.high is None:
            return math.inf
        return max(self.high - self.mean, self.mean - self.low)


class Cell(BaseModel):
    """An elite, as it played on fresh deals."""

    name: str  # what follows the run and "@", to name it as a player
    index: list[int]  # along each axis
    fitness: Figure
    behaviour: dict[str, Figure]


class StyleMap(BaseModel):
    role: str  # empty, if the game has only one
    against: str
    axes: list[Axis]
    games: int  # behind each elite's fitness, before rounding up to whole tables. As many others placed it
    coverage: float  # the share of the cells that have an elite
    summed_fitness: Figure
    cells: list[Cell]  # the best first, as the run itself had them
