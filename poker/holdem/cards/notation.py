"""Range text, such as `22+, A2s+, KTo-K8o, Q9s:0.5`, to 169 probabilities and back."""

import re
from functools import lru_cache
from itertools import groupby

import numpy as np

from poker.arrays import Floats
from poker.errors import RulesError
from poker.holdem.cards.deck import (
    CARD_NAMES,
    HAND_NAMES,
    HAND_OF_HOLDING,
    HANDS,
    HOLDINGS,
    HOLDINGS_PER_HAND,
    PRIOR,
    RANKS,
    hand_index,
)
from poker.holdem.cards.groups import TOP_SHARE
from poker.holdem.cards.range_entries import SUIT_SIGNS, entries

_HAND = re.compile(r"([2-9TJQKA])([2-9TJQKA])([SO]?)")
_ANY_KICKER = re.compile(r"([3-9TJQKA])X([SO]?)(\+?)")
_HOLDING = re.compile(r"([2-9TJQKA][CDHS])([2-9TJQKA][CDHS])")
_EXAMPLES = "Write hands like AA, AKs, AK, 22+, 55-, A2s+, Ax, KTo-K8o, T9s-65s, Q9s:0.5, 15% or random."

Hand = tuple[int, int, str]  # high rank, low rank, and "S", "O" or "" for both


def parse_range(text: str) -> Floats:
    """The probability of each of the 169 hands. Exact cards count as their share of their hand."""
    weights = parse_holdings(text)
    return np.asarray(np.bincount(HAND_OF_HOLDING, weights) / HOLDINGS_PER_HAND).round(12)


def parse_holdings(text: str) -> Floats:
    """The weight of each of the 1,326 holdings. A later entry overrides an earlier one."""
    weights = np.zeros(len(HOLDINGS))
    for entry, body, weight in entries(text):
        if exact := _HOLDING.fullmatch(body):
            cards = sorted(CARD_NAMES.index(name.capitalize()) for name in exact.groups())
            if cards[0] == cards[1]:
                raise RulesError(f"{entry!r} holds the same card twice. Name two different cards.")
            weights[np.equal(HOLDINGS, cards).all(axis=1)] = weight
        else:
            named = np.zeros(HANDS, bool)
            named[_hands(entry, body)] = True
            weights[named[HAND_OF_HOLDING]] = weight
    return weights


def parse_cards(text: str) -> list[int]:
    """The card numbers in a text such as "6s Jc 5h" or "6sJc5h"."""
    names = re.findall("..?", re.sub(r"[\s,;]", "", text[:1000].translate(SUIT_SIGNS)).replace("10", "T"))
    for name in names:
        if name.capitalize() not in CARD_NAMES:
            raise RulesError(f"{name!r} in {text[:60]!r} is not a card. Write cards like 6s Jc Th.")
    return [CARD_NAMES.index(name.capitalize()) for name in names]


def _best(percent: float) -> list[int]:
    """The best `percent` of hands in the Sklansky-Chubukov order, to the nearest whole hand."""
    return list(np.flatnonzero(percent / 100 >= TOP_SHARE - PRIOR / 2).tolist())


def _any_kicker(high: int, suits: str, is_open: bool) -> list[Hand]:
    """Expand a wildcard: Kx is K2 to KQ, and Kx+ has the aces too. A wildcard never means a pair."""
    return [(top, low, suits) for top in range(high, 13 if is_open else high + 1) for low in range(top)]


def _hands(entry: str, body: str) -> list[int]:
    if body in ("RANDOM", "XX", "ATC"):
        return list(range(HANDS))
    if re.fullmatch(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)%", body):
        return _best(float(body[:-1]))
    if wild := _ANY_KICKER.fullmatch(body):
        run = _any_kicker(RANKS.index(wild[1]), wild[2], bool(wild[3]))
    elif body in ("XXS", "XXO"):
        run = _any_kicker(1, body[2], is_open=True)
    elif body.endswith("-") and body.count("-") == 1:
        high, low, suits = start_hand = _hand(entry, body[:-1])
        run = _between(entry, start_hand, (0, 0, "") if high == low else (high, 0, suits))
    elif "-" in body:
        start, _, end = body.partition("-")
        run = _between(entry, _hand(entry, start), _hand(entry, end))
    elif body.endswith("+"):
        high, low, suits = start_hand = _hand(entry, body[:-1])
        run = _between(entry, start_hand, (12, 12, "") if high == low else (high, high - 1, suits))
    else:
        run = [_hand(entry, body)]
    return [hand_index(high, low, suited=suit == "S") for high, low, suits in run for suit in suits or "SO"]


def _hand(entry: str, text: str) -> Hand:
    match = _HAND.fullmatch(text)
    if not match:
        raise RulesError(f"{entry!r} is not a hand or a run of hands. {_EXAMPLES}")
    low, high = sorted(RANKS.index(rank) for rank in match.group(1, 2))
    if high == low and match[3]:
        raise RulesError(f"{entry!r} gives a pair a suit. Write {match[1] * 2} alone.")
    return high, low, match[3]


def _between(entry: str, one: Hand, other: Hand) -> list[Hand]:
    (high, low, suits), (top_high, top_low, top_suits) = sorted((one, other))
    steps = range(top_low - low + 1)
    if suits == top_suits and high - low == top_high - top_low:
        return [(high + step, low + step, suits) for step in steps]
    if suits == top_suits and high == top_high != top_low:
        return [(high, low + step, suits) for step in steps]
    raise RulesError(
        f"The ends of {entry!r} are not on one line. "
        "Keep the top card (KTo-K8o) or the gap (T9s-65s, 88-55), and the same suffix."
    )


_LINES = [tuple(hand_index(rank, rank, suited=False) for rank in range(12, -1, -1))] + [
    tuple(hand_index(high, low, suited=suited) for low in range(high - 1, -1, -1))
    for suited in (True, False)
    for high in range(12, 0, -1)
]


def format_range(chances: Floats) -> str:
    """Write a range as text that `parse_range` and other tools read alike. An empty range is empty text."""
    weights = np.round(np.asarray(chances, float), 4).tolist()
    return ", ".join(text for line in _LINES for text in _line_texts(line, tuple(map(weights.__getitem__, line))))


@lru_cache(4096)  # a solved hand has a thousand ranges, and most of their lines are alike
def _line_texts(line: tuple[int, ...], weights: tuple[float, ...]) -> list[str]:
    texts = []
    for weight, places in groupby(range(len(line)), key=weights.__getitem__):
        if weight:
            run = [line[place] for place in places]
            texts += [text + ("" if weight == 1 else f":{weight:g}") for text in _run_texts(run, line)]
    return texts


def _run_texts(run: list[int], line: tuple[int, ...]) -> list[str]:
    """Write a run of hands, avoiding T9s+, on which tools disagree, and KTo-K8o, which PokerKit cannot read."""
    names = [HAND_NAMES[hand] for hand in run]
    if len(run) > 1 and run[0] == line[0]:
        return [f"{names[-1]}+"]
    return [f"{names[0]}-{names[-1]}"] if len(run) > 1 and len(names[0]) == 2 else names
