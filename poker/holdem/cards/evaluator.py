"""The strength of seven cards in a few additions and two look-ups. Higher is better.

A card's key holds a random weight for its rank in the top 32 bits and a counter for its suit in the low
16, so a hand's key is the sum of its cards'. Without a flush, the top bits pick a bucket whose offset
makes the next bits a perfect hash. With one, the suit's 13 rank bits index a table of their own.
"""

from pathlib import Path

import numpy as np

from poker.arrays import Ints
from poker.chance import Word
from poker.holdem.cards.rank_tables import BUCKET_SHIFT, SLOT_SHIFT, SLOTS
from poker.jit import inline, kernel, lowest_bit, signed

RANK_TABLES = Path(__file__).parent / "data" / "ranks.npz"
with np.load(RANK_TABLES) as _tables:
    _KEYS, _OFFSETS, _PLAIN, _FLUSHES = (_tables[name] for name in ("keys", "offsets", "plain", "flushes"))
_BITS = np.array([1 << 16 * (card % 4) + card // 4 for card in range(52)], np.int64)

Board = tuple[Word, int]  # the sum of the keys, and a bit a card


@inline
def read_board(cards: Ints, stride: int) -> Board:
    key, bits = Word(0x3333), 0  # from three, a suit's counter reaches its top bit at the fifth card
    for index in range(5):
        key += _KEYS[cards[index * stride]]
        bits |= _BITS[cards[index * stride]]
    return key, bits


@inline
def strength(board: Board, first: int, second: int) -> int:
    key = board[0] + _KEYS[first] + _KEYS[second]
    flush = key & Word(0x8888)
    if flush:
        suit = lowest_bit(flush) >> 2
        return signed(_FLUSHES[(board[1] | _BITS[first] | _BITS[second]) >> 16 * suit & 0x1FFF])
    return signed(_PLAIN[(key >> Word(SLOT_SHIFT)) + _OFFSETS[key >> Word(BUCKET_SHIFT)] & Word(SLOTS - 1)])


@kernel
def _rate(hands: Ints, out: Ints) -> None:
    for row in range(len(hands)):
        out[row] = strength(read_board(hands[row], 1), hands[row, 5], hands[row, 6])


def strengths(hands: Ints) -> Ints:
    """The strength of each row of seven distinct cards, from 1 (the worst) to 7,462."""
    out = np.empty(len(hands), np.int64)
    _rate(np.array(hands, np.uint8), out)
    return out
