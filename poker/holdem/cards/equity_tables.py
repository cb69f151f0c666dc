"""Builds the exact equities, over the 134,459 boards that differ by more than a swap of suits."""

from itertools import chain, combinations, permutations
from math import comb

import numpy as np

from poker.arrays import Ints
from poker.holdem.cards.deck import HAND_OF_HOLDING, HANDS, HOLDINGS, HOLDINGS_PER_HAND
from poker.holdem.cards.evaluator import read_board, strength
from poker.jit import kernel

BOARDS = comb(48, 5)
EXAMPLE_OF_HAND = np.unique(HAND_OF_HOLDING, return_index=True)[1]
_BLOCK = 128  # boards whose strengths stay in the cache together
_UNBEATABLE = 30_000


def suit_swaps() -> Ints:
    """(24, 1326): what each holding becomes under each permutation of the suits."""
    index = np.zeros((52, 52), np.int64)
    index[HOLDINGS[:, 0], HOLDINGS[:, 1]] = index[HOLDINGS[:, 1], HOLDINGS[:, 0]] = np.arange(len(HOLDINGS))
    swapped = [HOLDINGS - HOLDINGS % 4 + np.array(order)[HOLDINGS % 4] for order in permutations(range(4))]
    return np.array([index[cards[:, 0], cards[:, 1]] for cards in swapped])


def compatible() -> Ints:
    """(1326, 1326): 1 where two holdings share no card."""
    bits = (1 << HOLDINGS.astype(np.int64)).sum(axis=1)
    return np.asarray(bits[:, None] & bits == 0, np.uint8)


def build_equity_tables() -> dict[str, np.ndarray]:
    """Build the tables of equity. `points` is (169, 1326), with 2 for a win and 1 for a tie. The others are (169, 169)."""
    boards, weights = _distinct_boards()
    wins, strengths = np.zeros((len(HOLDINGS),) * 2, np.int32), np.zeros((_BLOCK, len(HOLDINGS)), np.int32)
    for start in range(0, len(boards), _BLOCK):
        _count_wins(boards[start : start + _BLOCK], weights[start : start + _BLOCK], strengths, wins)
    lead = sum((wins - wins.T)[np.ix_(swap[EXAMPLE_OF_HAND], swap)] for swap in suit_swaps()) // 24
    possible, by_hand = compatible()[EXAMPLE_OF_HAND], np.eye(HANDS, dtype=np.int64)[HAND_OF_HOLDING]
    points, deals = (BOARDS + lead) * possible, possible @ by_hand
    equities = points @ by_hand / (2 * BOARDS * deals)
    decided = sum((wins + wins.T)[np.ix_(swap[EXAMPLE_OF_HAND], swap)] for swap in suit_swaps()) // 24
    ties = ((BOARDS - decided) * possible) @ by_hand / (BOARDS * deals)
    return {
        "points": points.astype(np.int32),
        "equities": equities,
        "ties": ties,
        "deals": deals * HOLDINGS_PER_HAND[:, None],
    }


def _distinct_boards() -> tuple[Ints, Ints]:
    boards = np.fromiter(chain.from_iterable(combinations(range(52), 5)), np.uint8).reshape(-1, 5)
    ranks_by_suit = np.zeros((len(boards), 4), np.uint16)
    for cards in boards.T:
        ranks_by_suit[np.arange(len(boards)), cards % 4] |= np.uint16(1) << cards // 4
    _, first, counts = np.unique(np.sort(ranks_by_suit).view(np.uint64), return_index=True, return_counts=True)
    return boards[first], counts.astype(np.int32)


@kernel
def _count_wins(boards: Ints, weights: Ints, strengths: Ints, wins: Ints) -> None:
    for number in range(len(boards)):
        board = read_board(boards[number], 1)
        for holding in range(len(HOLDINGS)):
            first, second = HOLDINGS[holding]
            clashes = False
            for card in boards[number]:
                clashes |= card in (first, second)
            strengths[number, holding] = _UNBEATABLE if clashes else strength(board, first, second)
    for holding in range(len(HOLDINGS)):
        beaten = wins[holding]
        for number in range(len(boards)):
            others, weight = strengths[number], weights[number]
            held = others[holding]
            if held != _UNBEATABLE:
                for other in range(len(others)):
                    beaten[other] += weight if held > others[other] else 0
