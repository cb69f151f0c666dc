"""Exact all-in equities before the flop, with card removal. A tie counts half."""

from functools import cache
from pathlib import Path

import numpy as np

from poker.arrays import Floats
from poker.errors import RulesError
from poker.holdem.cards.deck import HOLDINGS
from poker.holdem.cards.equity_tables import BOARDS, EXAMPLE_OF_HAND, compatible, suit_swaps

EQUITY_TABLES = Path(__file__).parent / "data" / "equities.npz"
with np.load(EQUITY_TABLES) as _tables:
    _EQUITIES, _TIES, _DEALS = (_tables[name] for name in ("equities", "ties", "deals"))
EQUITIES: Floats = _EQUITIES  # (169, 169): the row's share of the pot
TIES: Floats = _TIES  # (169, 169): the chance of a split pot
DEALS: Floats = _DEALS / _DEALS.sum()  # (169, 169): the probability of that deal
DUEL_FINISHES = np.array([EQUITIES - TIES / 2, TIES, 1 - EQUITIES - TIES / 2])  # the chances to win, tie and lose


@cache
def holding_equities() -> Floats:
    """(1326, 1326): the row's equity against the column, and 0 where the two holdings share a card."""
    with np.load(EQUITY_TABLES) as tables:
        examples = tables["points"] / (2 * BOARDS)
    equities = np.zeros((len(HOLDINGS),) * 2)
    for swap in suit_swaps():
        equities[np.ix_(swap[EXAMPLE_OF_HAND], swap)] = examples
    return equities


def range_equity(first: Floats, second: Floats) -> float:
    """The first range's equity against the second. Each range is a weight for each of the 1,326 holdings."""
    if not (first.any() and second.any()):
        raise RulesError("A range holds no hand. Name at least one, with a weight above 0.")
    if not (deals := first @ compatible() @ second):
        raise RulesError("These ranges cannot both be dealt: every pair of their holdings shares a card. Change one.")
    return float(first @ holding_equities() @ second / deals)
