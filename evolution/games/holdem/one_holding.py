"""What to do with the two cards that a player holds."""

import re
from typing import Any, NamedTuple

from evolution.core.arrays import Array
from evolution.core.errors import InputError, shorten
from poker.errors import RulesError
from poker.holdem.cards.deck import HAND_NAMES
from poker.holdem.cards.notation import parse_range
from poker.holdem.cards.range_entries import SUIT_SIGNS

NEGLIGIBLE = 0.005  # a chance this near to never or always is told as that
_RANK = "(?:[2-9tjqka]|10)"
_TWO_CARDS = re.compile(rf"{_RANK}{_RANK}[so]?|{_RANK}[cdhs]{_RANK}[cdhs]")


class PrizePool(NamedTuple):
    total: float
    unit: str = ""  # "%" or a currency, if the prizes were written with one

    @property
    def is_money(self) -> bool:
        """Whether an amount says more than a share does."""
        return self.unit != "%" and (bool(self.unit) or self.total != 100)

    def amount(self, share: float) -> str:
        amount = share * self.total
        number = f"{amount:,.2f}" if amount >= 0.1 else f"{amount:.4f}"
        return f"{number} {self.unit.upper()}" if self.unit.isalpha() else self.unit.upper() + number


def read_hand(given: str) -> list[int]:
    """Which of the 169 hands is meant: one for AKs or AhKd, and both kinds for AK."""
    text = re.sub(r"[\s,-]", "", str(given).translate(SUIT_SIGNS).lower())
    text = re.sub(r"(s)uited$|(o)ff(?:suit)?$", r"\1\2", text)
    if not _TWO_CARDS.fullmatch(text):
        raise InputError(f"--hand is {shorten(str(given))!r}. Give one hand, such as AKs, T9o, 77, AK or AhKd.")
    try:
        hands = parse_range(text).nonzero()[0].tolist()
    except RulesError as error:
        raise InputError(f"--hand: {error}") from None
    return sorted(hands, key=lambda hand: HAND_NAMES[hand].endswith("o"))


def hand_advice(
    hands: list[int],
    decision: str,
    chances: Array,
    *,
    is_call: bool,
    gains: Array | None = None,
    decimals: int = 3,
    pool: PrizePool | None = None,
) -> dict[str, Any]:
    """The `advice` for each hand, and the `answer` that says it in words. `chances` and `gains` are (169,)."""
    verb, advice, clauses = "call" if is_call else "push", [], []
    for hand in hands:
        name, chance = HAND_NAMES[hand], float(chances[hand])
        action = "fold" if chance < NEGLIGIBLE else verb if chance > 1 - NEGLIGIBLE else "mix"
        entry = {"hand": name, "action": action, "chance": chance}
        clause = f"{verb} {name} about {chance:.0%} of the time" if action == "mix" else f"{action} {name}"
        if gains is not None:
            entry["gain"] = float(gains[hand])
            entry |= {"gain_amount": float(gains[hand]) * pool.total} if pool else {}
            clause += f" ({_gain_in_words(verb, float(gains[hand]), decimals)})"
        advice.append(entry)
        clauses.append(clause)
    return {"advice": advice, "answer": f"{decision}: {', and '.join(clauses)}."}


def gains_in_money(advice: list[dict[str, Any]], is_call: bool, pool: PrizePool) -> list[str]:
    """A sentence with the gains of some `advice` in the prizes' own unit, if they have one."""
    clauses = [
        f"{'calling with' if is_call else 'pushing'} {entry['hand']} {'gains' if entry['gain'] > 0 else 'loses'} "
        + pool.amount(abs(entry["gain"]))
        for entry in advice
    ]
    return [f"In the prizes' own unit, {', and '.join(clauses)}."] if pool.is_money else []


def _gain_in_words(verb: str, gain: float, decimals: int) -> str:
    size = f"{abs(gain):.{decimals}%}"
    if size == f"{0:.{decimals}%}":
        return f"{verb}ing and folding are worth the same"
    return f"{verb}ing is {'better' if gain > 0 else 'worse'} than folding by {size} of the prizes"
