"""Builds the table of how three hands finish, counted over dealt boards and compressed (Tucker, by higher-order SVD)."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np

from poker.arrays import Floats, Ints
from poker.chance import Word, below, stream, word
from poker.holdem.cards.deck import HAND_OF_CARDS, HAND_OF_HOLDING, HANDS, HOLDINGS_PER_HAND, PRIOR
from poker.holdem.cards.equity_tables import compatible
from poker.holdem.cards.evaluator import read_board, strength
from poker.holdem.cards.groups import PLACE_OF_HAND
from poker.jit import kernel, scratch, signed

RANK = 40
_BOARDS = 3_000_000
_HOLDINGS_A_DEAL = 23
_STRONG_HANDS = 2.0  # how much more the compression cares for the best hands, which play most three-way pots


def trio_deals() -> Floats:
    """(169, 169, 169): the exact probability of dealing three hands."""
    by_hand = np.argsort(HAND_OF_HOLDING, kind="stable")
    starts, fits = np.cumsum([0, *HOLDINGS_PER_HAND[:-1]]), compatible()[np.ix_(by_hand, by_hand)]
    counts = np.empty((HANDS,) * 3, np.float32)
    for hand, example in enumerate(starts):
        pairs = np.add.reduceat(fits * fits[example], starts, axis=1, dtype=np.int16) * fits[example, :, None]
        counts[hand] = np.add.reduceat(pairs, starts) * HOLDINGS_PER_HAND[hand]
    return counts / np.float32(1326 * 1225 * 1128)


def build_trio_tables() -> dict[str, np.ndarray]:
    """Build the table. A kind of finish is `core[kind]`, with `basis` on each axis, times the hands' shares of the deck.

    The axes go from the best hand down. The kinds are: no tie, the first two tie, the last two tie, and all tie.
    """
    counts = np.zeros((4, HANDS, HANDS, HANDS), np.int32)
    _count_finishes(_BOARDS, counts)
    swaps = list(permutations(range(3)))
    alike: list[Sequence[tuple[int, ...]]] = [swaps[:1], [(0, 1, 2), (1, 0, 2)], [(0, 1, 2), (0, 2, 1)], swaps]
    finishes, dealt = np.zeros(counts.shape), np.zeros(counts.shape[1:])
    for kind, same in enumerate(alike):  # players who tie may come in any order
        finishes[kind] = np.sum([counts[kind].transpose(swap) for swap in same], axis=0)
        dealt += np.sum([finishes[kind].transpose(swap) for swap in swaps], axis=0) / len(same)
    care = np.sqrt(PRIOR) * (1 + _STRONG_HANDS * np.exp(-PLACE_OF_HAND / 12))
    scale = care / PRIOR
    finishes *= trio_deals() / np.maximum(dealt, 1) * np.einsum("i,j,k", scale, scale, scale)
    unfolded = (np.moveaxis(finish, axis, 0).reshape(HANDS, -1) for finish in finishes for axis in range(3))
    basis = np.linalg.eigh(sum(matrix @ matrix.T for matrix in unfolded))[1][:, ::-1][:, :RANK]
    core = np.einsum("nijk,ia,jb,kc->nabc", finishes, basis, basis, basis, optimize=True)
    return {"basis": (basis / care[:, None]).astype(np.float32), "core": core.astype(np.float32)}


@kernel
def _count_finishes(boards: int, counts: Ints) -> None:
    deck, held = scratch(52, np.uint8), scratch(_HOLDINGS_A_DEAL, np.int64)
    for card in range(52):
        deck[card] = card
    for number in range(boards):
        source = stream(Word(number), 0)
        for place in range(51):
            other = place + below(word(source, place), 52 - place)[0]
            deck[place], deck[other] = deck[other], deck[place]
        board = read_board(deck, 1)
        for place in range(_HOLDINGS_A_DEAL):  # sorted as they come, the strongest first
            first, second = deck[5 + 2 * place], deck[6 + 2 * place]
            dealt, slot = strength(board, first, second) << 8 | signed(HAND_OF_CARDS[first, second]), place
            while slot and held[slot - 1] < dealt:
                held[slot], slot = held[slot - 1], slot - 1
            held[slot] = dealt
        for best in range(_HOLDINGS_A_DEAL):
            for middle in range(best + 1, _HOLDINGS_A_DEAL):
                for worst in range(middle + 1, _HOLDINGS_A_DEAL):
                    a, b, c = held[best], held[middle], held[worst]
                    counts[int(a >> 8 == b >> 8) + 2 * int(b >> 8 == c >> 8), a & 255, b & 255, c & 255] += 1
