"""The spots that charts tell apart. A banded chart adds who covers whom, and a band of the effective stack."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from poker.holdem.engine.structure import MAX_SEATS, Structure
from poker.holdem.text.names import seat_name

NO_BET, ALL_IN, SHORT_ALL_IN, SEVERAL = range(4)  # a short all-in is under half the effective stack
COVERS = ("covering everyone still in", "covered, but not the shortest", "the shortest stack")

# In big blinds, with a big blind counted as its own amount plus two thirds of the antes.
_SHORT_EDGES = (1.5, 2.25, 2.75, 3.5, 4.5, 5.5, 6.5, 7.5, 8.5, 9.5, 10.75)
_DEEP_EDGES = (12.25, 14, 16, 18.5, 21.5, 25, 30, 36, 44, 56, 80)
BAND_EDGES = _SHORT_EDGES + _DEEP_EDGES
BANDS = len(BAND_EDGES) + 1
BAND_CENTRES = np.array([(low + high) / 2 for low, high in pairwise([1, *BAND_EDGES, 120])])
BAND_NAMES = (
    f"under {BAND_EDGES[0]:g}",
    *(f"{low:g} to {high:g}" for low, high in pairwise(BAND_EDGES)),
    f"{BAND_EDGES[-1]:g} or more",
)


class ChartSpot(NamedTuple):
    players: int
    turn: int
    pusher: int  # the first; 0 with no bet
    facing: int

    @property
    def seat(self) -> str:
        return seat_name(self.players, self.turn)

    @property
    def action(self) -> str:
        first = seat_name(self.players, self.pusher)
        faced = ("no bet", f"all-in from {first}", f"short all-in from {first}", f"several all-ins, first from {first}")
        return faced[self.facing]

    def __str__(self) -> str:
        return f"{self.players} players, {self.seat}, {self.action}"


def covers_of(structure: Structure) -> int:
    """How many kinds of cover a chart tells apart. Where the winner takes all, there is only one."""
    return len(COVERS) if structure.paid_places > 1 else 1


def _spots_at(players: int, turn: int) -> Iterator[ChartSpot]:
    if turn < players - 1:
        yield ChartSpot(players, turn, 0, NO_BET)
    for facing in (ALL_IN, SHORT_ALL_IN, SEVERAL):
        pushers = turn - 1 if facing == SEVERAL else turn
        yield from (ChartSpot(players, turn, pusher, facing) for pusher in range(pushers))


SPOTS = [spot for players in range(2, MAX_SEATS + 1) for turn in range(players) for spot in _spots_at(players, turn)]
