"""The banded chart's genome: for each situation, a share of the holdings and the order in which to take them.

A situation is a spot (players, turn, first pusher, all-ins faced), who covers whom, and a band of the effective
stack. The genome lists every situation's share, then every situation's order, both from 0 to 1,000.
"""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from poker.arrays import Floats, Ints
from poker.errors import RulesError
from poker.holdem.cards.deck import HOLDINGS_PER_HAND
from poker.holdem.cards.orders import ORDERS, PLACES
from poker.holdem.engine.structure import Structure
from poker.holdem.strategies.chart_situations import BAND_NAMES, BANDS, COVERS, NO_BET, SPOTS, ChartSpot, covers_of
from poker.holdem.strategies.forms import BandedCells

TOP = 1000

_RANKED_HOLDINGS = HOLDINGS_PER_HAND[np.argsort(PLACES)] * TOP / HOLDINGS_PER_HAND.sum()
SHARE_OF_CUT = np.pad(_RANKED_HOLDINGS.cumsum(axis=1), ((0, 0), (1, 0)))
"""(orders, 170): the gene that takes exactly so many hands."""
_CUT_OF_SHARE = np.array([np.searchsorted((cuts[1:] + cuts[:-1]) / 2, range(TOP + 1)) for cuts in SHARE_OF_CUT])


@dataclass(frozen=True)
class Layout:
    """Which situations a chart has. Those of fewer players come first."""

    seats: int
    covers: int  # 1 where the winner takes all

    @classmethod
    def of(cls, structure: Structure) -> "Layout":
        return cls(structure.seats, covers_of(structure))

    @property
    def spots(self) -> list[ChartSpot]:
        return _spots_within(self.seats)

    @property
    def shape(self) -> tuple[int, int, int]:
        return len(self.spots), self.covers, BANDS

    @property
    def situations(self) -> int:
        return len(self.spots) * self.covers * BANDS

    @property
    def genes(self) -> int:
        return 2 * self.situations

    @cached_property
    def is_opening(self) -> np.ndarray:
        """(situations,): whether nobody has bet yet."""
        return np.repeat([spot.facing == NO_BET for spot in self.spots], self.covers * BANDS)

    def name(self, situation: int) -> str:
        spot, cover, band = np.unravel_index(situation, self.shape)
        where = f"{self.spots[spot]}, {COVERS[cover]}" if self.covers > 1 else self.spots[spot]
        return f"{where}, {BAND_NAMES[band]} BB"

    def taken_from(self, other: "Layout", values: np.ndarray) -> np.ndarray:
        """Convert genomes or visits from another layout to this one. Where one prize is paid, everyone plays as if covering."""
        if other.seats < self.seats:
            raise RulesError(
                f"A chart for {other.seats} seats has no ranges for {self.seats}. "
                "Use its own structure, or train one for this."
            )
        kept = values.reshape(*values.shape[:-1], -1, *other.shape)[..., : len(self.spots), :, :]
        return kept.take(np.arange(self.covers) % other.covers, axis=-2).reshape(*values.shape[:-1], -1)

    def cells(self, genomes: Floats) -> Ints:
        """(..., situations): the cells that kernels read, each `order << 8 | hands taken`."""
        shares, orders = np.split(genomes.astype(np.int64), 2, axis=-1)
        orders = (orders * (ORDERS - 1) + TOP // 2) // TOP + ORDERS * self.is_opening
        return np.asarray(orders << 8 | _CUT_OF_SHARE[orders, shares], np.uint16)

    def genome(self, orders: Ints, cuts: Ints) -> Floats:
        """The genome that has, in each situation, this order (0 to 9) and this number of hands."""
        shares = SHARE_OF_CUT[orders + ORDERS * self.is_opening, cuts]
        return np.concatenate([shares, orders * TOP / (ORDERS - 1)]).round()


@dataclass(frozen=True)
class BandedCharts:
    """A mixture of banded charts, in the layout of the structure where they play. Each seat draws one a tournament."""

    genomes: Floats  # (members, genes)
    weights: Floats

    @classmethod
    def of(cls, genome: Floats) -> "BandedCharts":
        return cls(np.array([genome], float), np.ones(1))

    def compiled(self, structure: Structure) -> BandedCells:
        layout = Layout.of(structure)
        if self.genomes.shape[1] != layout.genes or not 0 <= self.genomes.min() <= self.genomes.max() <= TOP:
            raise RulesError(f"A chart for this structure has {layout.genes:,} genes, each from 0 to {TOP:,}.")
        return BandedCells(layout.cells(self.genomes), self.weights)


@cache
def _spots_within(seats: int) -> list[ChartSpot]:
    return [spot for spot in SPOTS if spot.players <= seats]


def cell_hands(cells: Ints) -> np.ndarray:
    """(..., 169): which hands go all-in."""
    return np.asarray(PLACES[cells >> 8] < (cells & 255)[..., None])
