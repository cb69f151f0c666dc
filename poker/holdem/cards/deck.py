"""Cards, the 1,326 holdings and the 169 hands.

A card is `4 * rank + suit`, deuces first. A hand is a cell of the usual 13 x 13 grid, read by rows:
aces first, pairs on the diagonal, suited hands above it.
"""

from itertools import combinations

import numpy as np

from poker.arrays import Floats

RANKS = "23456789TJQKA"
SUITS = "cdhs"
CARD_NAMES = tuple(rank + suit for rank in RANKS for suit in SUITS)
HANDS = 169
BOARD = 5  # cards


def hand_index(high: int, low: int, *, suited: bool) -> int:
    row, column = (12 - high, 12 - low) if suited else (12 - low, 12 - high)
    return 13 * row + column


def _hand_name(hand: int) -> str:
    row, column = divmod(hand, 13)
    ranks = RANKS[12 - min(row, column)] + RANKS[12 - max(row, column)]
    return ranks + ("" if row == column else "s" if row < column else "o")


def _hand_of(first: int, second: int) -> int:
    return hand_index(max(first, second) // 4, min(first, second) // 4, suited=first % 4 == second % 4)


HAND_NAMES = tuple(_hand_name(hand) for hand in range(HANDS))
HAND_OF_CARDS = np.array([[_hand_of(a, b) for b in range(52)] for a in range(52)], np.uint8)
HOLDINGS = np.array(list(combinations(range(52), 2)), np.uint8)
HAND_OF_HOLDING = HAND_OF_CARDS[HOLDINGS[:, 0], HOLDINGS[:, 1]]
HOLDINGS_PER_HAND = np.bincount(HAND_OF_HOLDING)
PRIOR = HOLDINGS_PER_HAND / len(HOLDINGS)  # the chance of being dealt each hand


def share_of_holdings(chances: Floats) -> float:
    """The share of the 1,326 holdings that a range plays, given its probability for each of the 169 hands."""
    return float(chances @ HOLDINGS_PER_HAND / len(HOLDINGS))
