"""Range text, such as `22+, A2s+, KTo-K8o, Q9s:0.5`, to 169 probabilities and back."""

import re
from collections.abc import Iterator
from itertools import groupby

import numpy as np

from poker.arrays import Floats
from poker.errors import RulesError
from poker.holdem.cards.deck import CARD_NAMES, HAND_NAMES, HAND_OF_HOLDING, HANDS, HOLDINGS, RANKS, hand_index

MAX_LENGTH = 20_000
_HAND = re.compile(r"([2-9TJQKA])([2-9TJQKA])([SO]?)")
_HOLDING = re.compile(r"([2-9TJQKA][CDHS])([2-9TJQKA][CDHS])")
_WEIGHT = re.compile(r"([0-9]+\.?[0-9]*|\.[0-9]+)(%?)")
_EXAMPLES = "Write hands like AA, AKs, AK, 22+, A2s+, KTo-K8o, T9s-65s, Q9s:0.5 or random."

Hand = tuple[int, int, str]  # high rank, low rank, and "S", "O" or "" for both


def parse_range(text: str) -> Floats:
    """The probability of each of the 169 hands. A later entry overrides an earlier one."""
    chances = np.zeros(HANDS)
    for entry, body, weight in _entries(text):
        if _HOLDING.fullmatch(body):
            raise RulesError(f"{entry!r} names exact cards, but suits play no part here. {_EXAMPLES}")
        chances[_hands(entry, body)] = weight
    return chances


def parse_holdings(text: str) -> Floats:
    """The weight of each of the 1,326 holdings, for text that may name exact cards such as `AhKd`."""
    weights = np.zeros(len(HOLDINGS))
    for entry, body, weight in _entries(text):
        if exact := _HOLDING.fullmatch(body):
            cards = sorted(CARD_NAMES.index(name.capitalize()) for name in exact.groups())
            if cards[0] == cards[1]:
                raise RulesError(f"{entry!r} holds the same card twice. Name two different cards.")
            weights[np.equal(HOLDINGS, cards).all(axis=1)] = weight
        else:
            weights[np.isin(HAND_OF_HOLDING, _hands(entry, body))] = weight
    return weights


def _entries(text: str) -> Iterator[tuple[str, str, float]]:
    if len(text) > MAX_LENGTH:
        raise RulesError(f"A range may have {MAX_LENGTH:,} characters, not {len(text):,}. Shorten it.")
    text = re.sub(r"[\u2010-\u2015\u2212]", "-", " ".join(text.split()))
    text = re.sub(r" ?([-:]) ?| (?=[+%])", lambda match: match[1] or "", text)
    if comma := re.search(r"[^,; ]*:[01],(?![2-9]{2}|10[2-9TJQKA1]|[2-9][TJQKA])[0-9]+|[^,; ]*:0,[0-9]+", text):
        raise RulesError(f"{comma[0]!r} looks like a decimal comma. Write the weight with a point: AKs:0.5.")
    for entry in re.findall(r"[^,; ]+", text):
        body, colon, weight = entry.partition(":")
        yield entry, body.upper().replace("10", "T"), _weight(entry, weight) if colon else 1.0


def _weight(entry: str, text: str) -> float:
    number = _WEIGHT.fullmatch(text)
    if number and (weight := float(number[1]) / (100 if number[2] else 1)) <= 1:
        return weight
    raise RulesError(f"The weight in {entry!r} must be a number from 0 to 1, as in AKs:0.5.")


def _hands(entry: str, body: str) -> list[int]:
    if body == "RANDOM":
        return list(range(HANDS))
    if "-" in body:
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


def format_range(chances: Floats) -> str:
    """Text that `parse_range` and equity tools read alike. A range of no hands is empty text."""
    lines = [[hand_index(rank, rank, suited=False) for rank in range(12, -1, -1)]]
    for suited in (True, False):
        for high in range(12, 0, -1):
            lines.append([hand_index(high, low, suited=suited) for low in range(high - 1, -1, -1)])
    entries = []
    for line in lines:
        for weight, hands in groupby(line, key=lambda hand: round(float(chances[hand]), 4)):
            if weight:
                entries.append(_run_text(list(hands), line) + ("" if weight == 1 else f":{weight:g}"))
    return ", ".join(entries)


def _run_text(run: list[int], line: list[int]) -> str:
    # A lone connector never gets a plus: tools disagree on T9s+.
    if len(run) == 1:
        return HAND_NAMES[run[0]]
    return f"{HAND_NAMES[run[-1]]}+" if run[0] == line[0] else f"{HAND_NAMES[run[0]]}-{HAND_NAMES[run[-1]]}"
