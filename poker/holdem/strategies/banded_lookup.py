"""Finding a banded chart's situation at the table."""

import math

import numpy as np

from poker.arrays import Ints
from poker.chance import Word
from poker.holdem.cards.orders import PLACES
from poker.holdem.engine.structure import MAX_SEATS
from poker.holdem.engine.table import Betting, Table, antes, shortest_stack
from poker.holdem.strategies.chart_situations import ALL_IN, BAND_EDGES, BANDS, NO_BET, SEVERAL, SPOTS
from poker.jit import inline, lowest_bit, signed

_SPOT_NUMBERS = np.zeros((MAX_SEATS + 1, 16, 16, 4), np.uint16)
_SPOT_NUMBERS[tuple(np.transpose(SPOTS))] = range(len(SPOTS))
_DEEPEST, _POINT = 12 * math.ceil(BAND_EDGES[-1] / 3), 54  # in quarters of a big blind; binary places
_PLACES = np.pad(PLACES, ((0, 0), (0, 256 - PLACES.shape[1]))).ravel()
_BAND_OF_QUARTERS = np.searchsorted(BAND_EDGES, np.arange(_DEEPEST + 1) / 4, "right").astype(np.uint8)


@inline
def situation(table: Table, covers: int, betting: Betting, turn: int) -> int:
    """The number of the situation, in a banded chart, of the player at `turn`."""
    stack, blinds, largest = table.stacks[Word(turn)], table.blinds, largest_still_in(table, betting, turn)
    effective = min(stack, largest)
    thirds = 3 * blinds.big + 2 * antes(table)  # of a big blind, antes counted in
    # Fixed point, rounded up, so that a stack exactly on an edge never falls below it.
    scale = int((12.0 + 1e-13) * 2.0**_POINT / thirds) + 1
    band = _BAND_OF_QUARTERS[Word(min(effective, _DEEPEST // 12 * thirds) * scale >> _POINT)]
    facing = (
        ALL_IN + (2 * betting.highest < effective) if betting.all_ins == 1 else SEVERAL if betting.all_ins else NO_BET
    )
    pusher = lowest_bit(betting.pushed) if betting.all_ins else 0
    spot = _SPOT_NUMBERS[Word(table.players), Word(turn), Word(pusher), Word(facing)]
    cover = int(stack < largest) << int(stack == shortest_stack(table)) if covers > 1 else 0
    return signed(spot) * (covers * BANDS) + cover * BANDS + signed(band)


@inline
def largest_still_in(table: Table, betting: Betting, turn: int) -> int:
    largest, others = 0, betting.staying | -2 << turn
    others &= (1 << table.players) - 1
    while others:
        largest = max(largest, table.stacks[Word(lowest_bit(others))])
        others &= others - 1
    return largest


@inline
def chart_pushes(cells: Ints, chart: int, situation_number: int, hand: int) -> bool:
    cell = cells[Word(chart + situation_number)]
    return bool(_PLACES[Word(cell & 0xFF00 | hand)] < cell & 255)
