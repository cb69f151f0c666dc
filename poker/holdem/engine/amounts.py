"""Chips, blinds and prizes, as players and structure sheets write them."""

import re
from collections.abc import Sequence
from fractions import Fraction

from poker.errors import RulesError

_NUMBER = re.compile(r"(\d{1,3}(?:,\d{3}){1,4}|\d{1,3}(?:[ ']\d{3}){1,4}|\d{1,13})?(\.\d{1,9})? ?(k|m|bb|%)?")
_SCALES = {"k": 1000, "m": 10**6}
_LEVEL = re.compile(r"([^/()-]+)[/-]([^/()a-]+)(?:(?:[/-]|\(?(?:ante|a)|\()([^/()-]+?)(?:ante)?\)?)?")


def _read(text: str, examples: str) -> tuple[Fraction, str]:
    """The amount, and its unit if that is "bb" or "%"."""
    match = _NUMBER.fullmatch(" ".join(text.lower().split()))
    if not match or not (match[1] or match[2]):
        raise RulesError(f"{text[:40]!r} is not an amount. Write it like {examples}")
    whole, decimals, unit = match.groups("")
    if len(decimals) == 4 and whole.isdecimal() and 0 < int(whole) < 1000 and not unit:
        raise RulesError(f"{text!r} could be {whole}{decimals[1:]} or about {whole}. Write it with no thousands mark")
    amount = Fraction(re.sub(r"\D", "", whole or "0") + decimals) * _SCALES.get(unit, 1)
    return amount, "" if unit in _SCALES else unit


def read_chips(text: str, big_blind: int | None = None) -> int:
    """Such as "4500", "96k", "1.2M" or, given the big blind, "7.5bb"."""
    examples = "4500, 96k or 7.5bb" if big_blind else "400 or 15k"
    amount, unit = _read(text, examples)
    if unit == "bb" and big_blind:
        return round(amount * big_blind)
    if unit or amount.denominator > 1:
        raise RulesError(f"{text!r} is not a whole number of chips. Write it like {examples}")
    return int(amount)


def read_level(text: str) -> list[int]:
    """Such as "200/400", "5,000/10,000/10,000", "10k-20k" or "200/400 (50)": two blinds and perhaps an ante."""
    match = _LEVEL.fullmatch(re.sub(r"[\u2010-\u2015]", "-", text[:100].lower()).strip())
    if not match:
        raise RulesError(f"{text[:40]!r} is not a level. Write small blind/big blind or small blind/big blind/ante")
    return [read_chips(part.strip()) for part in match.groups() if part is not None]


def read_prizes(prizes: Sequence[object]) -> list[object]:
    """Text such as "40%" or "$1,200" becomes a number, and anything else stays as it is."""
    amounts = {
        place: _read(prize.strip(" $€£¥"), "40%, 1200 or $1,200")
        for place, prize in enumerate(prizes)
        if isinstance(prize, str)
    }
    if len({unit for _, unit in amounts.values()}) > 1 or any(unit == "bb" for _, unit in amounts.values()):
        raise RulesError("the prizes are in different units. Give all in percent, or all in money")
    return [float(amounts[place][0]) if place in amounts else prize for place, prize in enumerate(prizes)]
