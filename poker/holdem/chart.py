"""The chart genome: for each situation, a share of the holdings and the order in which to take them.

A situation is a spot (players, turn, first pusher, all-ins faced), who covers whom, and a band of the effective
stack. The genome lists every situation's share, then every situation's order, both from 0 to 1,000.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from poker.arrays import Floats, Ints
from poker.errors import RulesError
from poker.holdem.cards import HOLDINGS_PER_HAND
from poker.holdem.structure import MAX_SEATS, Structure

TOP = 1000
ORDERS = 10  # for calling, and as many for pushing: from facing a tight range to facing any two cards
NO_BET, ALL_IN, SHORT_ALL_IN, SEVERAL = range(4)  # a short all-in is under half the effective stack
COVERS = ("covering everyone still in", "covered, but not the shortest", "the shortest stack")
# In big blinds, with a big blind counted as its own amount plus two thirds of the antes.
BAND_EDGES = (
    1.5,
    2.25,
    2.75,
    3.5,
    4.5,
    5.5,
    6.5,
    7.5,
    8.5,
    9.5,
    10.75,
    12.25,
    14,
    16,
    18.5,
    21.5,
    25,
    30,
    36,
    44,
    56,
    80,
)
BANDS = len(BAND_EDGES) + 1
BAND_CENTRES = np.convolve([1, *BAND_EDGES, 120], [0.5, 0.5], "valid")
BAND_NAMES = (
    f"under {BAND_EDGES[0]:g}",
    *(f"{low:g} to {high:g}" for low, high in zip(BAND_EDGES, BAND_EDGES[1:], strict=False)),  # noqa: RUF007
    f"{BAND_EDGES[-1]:g} or more",
)

ORDER_TABLES = Path(__file__).parent / "data" / "orders.npz"
with np.load(ORDER_TABLES) as _tables:
    PLACES: Ints = _tables["places"]
    CURVES: Floats = _tables["curves"]

_RANKED_HOLDINGS = HOLDINGS_PER_HAND[np.argsort(PLACES)] * TOP / HOLDINGS_PER_HAND.sum()
SHARE_OF_CUT = np.pad(_RANKED_HOLDINGS.cumsum(axis=1), ((0, 0), (1, 0)))
"""(orders, 170): the gene that takes exactly so many hands."""
_CUT_OF_SHARE = np.array([np.searchsorted((own[1:] + own[:-1]) / 2, range(TOP + 1)) for own in SHARE_OF_CUT])


class ChartSpot(NamedTuple):
    players: int
    turn: int
    pusher: int  # the first; 0 with no bet
    facing: int

    def __str__(self) -> str:
        first = seat_name(self.players, self.pusher)
        faced = ("no bet", f"all-in from {first}", f"short all-in from {first}", f"several all-ins, first from {first}")
        return f"{self.players} players, {seat_name(self.players, self.turn)}, {faced[self.facing]}"


def seat_name(players: int, turn: int) -> str:
    to_act = players - 1 - turn
    return ("BB", "SB", "BTN", "CO", "HJ")[to_act] if to_act < 5 else f"UTG+{turn}" if turn else "UTG"


def _spots_at(players: int, turn: int) -> list[ChartSpot]:
    opening = [ChartSpot(players, turn, 0, NO_BET)] * (turn < players - 1)
    return opening + [
        ChartSpot(players, turn, pusher, facing)
        for facing in (ALL_IN, SHORT_ALL_IN, SEVERAL)
        for pusher in range(turn - (facing == SEVERAL))
    ]


SPOTS = [spot for players in range(2, MAX_SEATS + 1) for turn in range(players) for spot in _spots_at(players, turn)]


@dataclass(frozen=True)
class Layout:
    """Which situations a chart has. Those of fewer players come first."""

    seats: int
    covers: int  # 1 where the winner takes all

    @classmethod
    def of(cls, structure: Structure) -> "Layout":
        return cls(structure.seats, len(COVERS) if structure.paid_places > 1 else 1)

    @classmethod
    def of_size(cls, genes: int) -> "Layout":
        """No two layouts have the same number of genes."""
        layouts = (cls(seats, covers) for seats in range(2, MAX_SEATS + 1) for covers in (1, len(COVERS)))
        if layout := next((layout for layout in layouts if layout.genes == genes), None):
            return layout
        raise RulesError(f"No chart has {genes:,} genes. Export the player again.")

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
        """(situations,)"""
        return np.repeat([spot.facing == NO_BET for spot in self.spots], self.covers * BANDS)

    def names(self) -> list[str]:
        covers = [f", {name}" for name in COVERS] if self.covers > 1 else [""]
        return [f"{spot}{cover}, {band} BB" for spot in self.spots for cover in covers for band in BAND_NAMES]

    def taken_from(self, other: "Layout", values: np.ndarray) -> np.ndarray:
        """Genomes or visits of another layout, in this one. With no bubble to fear, everyone plays as if covering."""
        if other.seats < self.seats:
            raise RulesError(
                f"A chart for {other.seats} seats has no ranges for {self.seats}. "
                "Use its own structure, or train one for this."
            )
        own = values.reshape(*values.shape[:-1], -1, *other.shape)[..., : len(self.spots), :, :]
        return own.take(np.arange(self.covers) % other.covers, axis=-2).reshape(*values.shape[:-1], -1)

    def cells(self, genomes: Floats) -> Ints:
        """(..., situations): `order << 8 | hands taken`."""
        shares, orders = np.split(genomes.astype(np.int64), 2, axis=-1)
        orders = (orders * (ORDERS - 1) + TOP // 2) // TOP + ORDERS * self.is_opening
        return np.asarray(orders << 8 | _CUT_OF_SHARE[orders, shares], np.uint16)

    def genome(self, orders: Ints, cuts: Ints) -> Floats:
        """From each situation's order, 0 to 9, and number of hands."""
        shares = SHARE_OF_CUT[orders + ORDERS * self.is_opening, cuts]
        return np.concatenate([shares, orders * TOP / (ORDERS - 1)]).round()


@cache
def _spots_within(seats: int) -> list[ChartSpot]:
    return [spot for spot in SPOTS if spot.players <= seats]


def cell_hands(cells: Ints) -> np.ndarray:
    """(..., 169): which hands go all-in."""
    return np.asarray(PLACES[cells >> 8] < (cells & 255)[..., None])
