"""Dealing 32 hands at once, one in each vector lane.

Cards do not depend on play, so they can be dealt ahead. Row `k` of a deal holds card `k` of every hand:
the board first, then two cards a turn. It starts as a draw from the `52 - k` cards left, and becomes a card
by stepping over those drawn before it. A hand's cards depend on the stream and its number alone.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from poker.arrays import Ints
from poker.chance import Word, skip, word
from poker.holdem.cards.deck import BOARD
from poker.holdem.engine.structure import MAX_SEATS
from poker.jit import inline

LANES = 32
_CARDS_PER_WORD = 4
_MOST_CARDS = BOARD + 2 * MAX_SEATS
_WORDS = -(-_MOST_CARDS // _CARDS_PER_WORD)
DEAL_BYTES = _WORDS * _CARDS_PER_WORD * LANES


def _emit_step_over(_: Any, deal: Any, cards: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        lanes = ir.VectorType(ir.IntType(8), LANES)
        start = builder.bitcast(context.make_array(deal)(context, builder, arguments[0]).data, lanes.as_pointer())
        rows = [builder.gep(start, [cgutils.intp_t(row)]) for row in range(_MOST_CARDS)]
        draws = [builder.load(row, align=1) for row in rows]
        just_below = [builder.sub(draw, lanes([1] * LANES)) for draw in draws]  # vectors have `>`, but no `>=`
        for row, card in enumerate(draws):
            with builder.if_then(builder.icmp_signed("<", cgutils.intp_t(row), arguments[1])):
                for earlier in reversed(just_below[:row]):
                    card = builder.add(card, builder.zext(builder.icmp_signed(">", card, earlier), lanes))
                builder.store(card, rows[row], align=1)

    return types.void(deal, types.int64), emit


_step_over: Callable[[Ints, int], None] = intrinsic(_emit_step_over)
"""Turn the first so many rows of draws into cards: `card += card >= earlier`, from the latest draw back."""


@inline
def _draw_two(deal: Ints, row: int, lane: int, bits: Word) -> None:
    """From the low 32 bits, which makes no two cards likelier than others by one part in a million."""
    for card in (row, row + 1):
        bits = (bits & Word(0xFFFFFFFF)) * Word(52 - card & 63)
        deal[Word(card * LANES + lane)] = bits >> Word(32)


@inline
def deal_ahead(deal: Ints, source: Word, first_hand: int, players: int) -> None:
    cards = BOARD + 2 * players
    for part in range((cards + _CARDS_PER_WORD - 1) // _CARDS_PER_WORD):
        own = skip(source, first_hand * _WORDS + part * LANES)
        for lane in range(LANES):
            bits = word(own, lane)
            _draw_two(deal, _CARDS_PER_WORD * part, lane, bits)
            _draw_two(deal, _CARDS_PER_WORD * part + 2, lane, bits >> Word(32))
    _step_over(deal, cards)
