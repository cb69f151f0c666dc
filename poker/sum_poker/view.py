"""All that a player may know when it acts. The opponent's down card is not in it."""

from typing import NamedTuple

import numpy as np

from poker.chance import Word
from poker.jit import inline, signed

FOLD, CALL, RAISE, CONCEDE = range(4)  # with nothing pending, FOLD checks; CONCEDE gives the hand up even then
DECK = np.minimum(np.arange(52) // 4 + 1, 10).astype(np.uint8)

# A set of cards is one integer: six bits for each value from 1 to 10, counting the cards up to that value.
ONE_CARD = np.array([0] + [sum(1 << 6 * field for field in range(value - 1, 10)) for value in range(1, 11)])
FULL_DECK = int(ONE_CARD[DECK].sum())


class View(NamedTuple):
    round: int  # 0 or 1
    down: int
    up: int  # the total of one's own up cards
    opponent_up: int
    live: int  # the cards not seen since the shuffle, the opponent's down card among them
    in_pot: int  # one's own money
    to_call: int
    bets: int  # opened and raised in this round, by both
    opponent_bet: bool  # it opened or raised in this round
    opponent_checked: bool


@inline
def cards_up_to(cards: int, value: int) -> int:
    return cards >> 6 * (min(max(value, 1), 10) - 1) & 63 if value > 0 else 0


@inline
def tying_card(view: View) -> int:
    """The down card with which the opponent would tie."""
    return view.down + view.up - view.opponent_up


@inline
def without(cards: int, value: int) -> int:
    return cards - signed(ONE_CARD[Word(value)])
