"""One stack, blind, ante or prize, as players and structure sheets write it. Every reading is exact."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from numbers import Rational, Real
from typing import NamedTuple

from evolution.files.numbers import Number, readings, shown, two_readings
from poker.errors import RulesError

LARGEST = 10**13
UNIT = r"(?:k|m|bbs?|big blinds?|%|chips?|ticket|seat|package)"
_UNITS = {"": "", "chip": "", "big blind": "bb", "bb": "bb", "%": "%"}
_TICKET = re.compile(r"(.* )?(ticket|seat|package|entry)")  # after its price
_NO_AMOUNT = re.compile(r"^[-+'=(]|/|\d\.(?!\d)|^\D*(?<![.,])0\d")  # a sign, a fraction, or a part of a number
_MOST_ROUNDING = Fraction(1, 50)  # of a stack in big blinds, to make it whole chips


class Amount(NamedTuple):
    number: Fraction
    unit: str = ""  # "bb", "%", or "" for chips and money
    currency: str = ""

    def chips(self, big_blind: Fraction | int) -> Fraction:
        """The amount in chips. A percentage is of the big blind."""
        return self.number * {"": 1, "bb": big_blind, "%": Fraction(big_blind, 100)}[self.unit]

    def __str__(self) -> str:
        return f"{self.currency}{shown(self.number)}{self.unit}"


@contextmanager
def naming(place: str, kind: type[ValueError] = RulesError) -> Iterator[None]:
    """Put `place` in front of any `RulesError` from the block, and raise it again as `kind`."""
    try:
        yield
    except RulesError as error:
        raise kind(f"{place}: {str(error).rstrip('.')}.") from None


def amounts_in(text: str, decimal_mark: str = "") -> list[Amount]:
    """All that a text could mean as an amount: nothing, one, or two as in 4.500 and 1,250k."""
    found = [] if _NO_AMOUNT.search(text) else readings(text, decimal_mark)
    amounts = []
    for number in found:
        is_ticket = number.currency and _TICKET.fullmatch(number.unit)
        unit = "" if is_ticket else _UNITS.get(number.unit.removesuffix("s"))
        if unit is not None and not (unit and number.currency) and _is_likely(number, len(found)):
            amounts.append(Amount(number.value, unit, number.currency.replace("t$", "$")))
    return amounts


def _is_likely(number: Number, readings_left: int) -> bool:
    """Whether a reading is plausible. Nobody means a fraction of a chip by 4,500, or 1,125 big blinds by 1.125bb."""
    if number.is_abbreviated or number.unit.startswith(("b", "%")):
        return readings_left == 1 or "," in number.digits or number.decimal_mark == "."
    return number.decimal_mark != "," or not re.fullmatch(r"[1-9]\d*,\d{3}|\d+,\d{4,}|,\d+", number.digits)


def read_amount(given: object, examples: str, decimal_mark: str = "") -> Amount:
    """Read an amount from a number, or from text such as "4,500", "1.2M", "7.5bb", "12.5%" or "€1 200,50"."""
    found = [given] if isinstance(given, Amount) else []
    if isinstance(given, str):
        found = amounts_in(given, decimal_mark)
        if not found and amounts_in(given):
            raise RulesError(f"{given!r} has a thousands mark that is decimal in the rest of its column. Leave it out")
    elif isinstance(given, Real | Decimal) and not isinstance(given, bool):
        if isinstance(given, Rational):
            found = [Amount(Fraction(int(given.numerator), int(given.denominator)))]
        elif math.isfinite(given):
            found = [Amount(Fraction(repr(float(given))))]  # as it was typed, and not as binary holds it
    if any(abs(amount.number) > LARGEST for amount in found):
        raise RulesError(f"an amount is too large. Keep each to {LARGEST:,} at most")
    if not found or found[0].number < 0:
        is_negative = found or (isinstance(given, str) and re.match(r"\D{0,4}[-\u2212]\D{0,4}\d", given))
        why = ": none can be negative" if is_negative else ""
        raise RulesError(f"{repr(given)[:40]} is not an amount{why}. Write it like {examples}")
    if len(found) > 1:
        raise RulesError(two_readings(str(given), *found))
    return found[0]


def read_stack(given: object, decimal_mark: str = "", *, may_be_busted: bool = False) -> Amount:
    examples = "4500, 96k or 7.5bb"
    stack = read_amount(given, examples, decimal_mark)
    if stack.unit == "%":
        raise RulesError(f"{given!r} is not a stack. Write it like {examples}")
    if not stack.number and not may_be_busted:
        raise RulesError(f"a stack is {given!r}. Give chips above 0, and leave out busted players")
    return stack


def whole_stack(stack: Amount, big_blind: int) -> int:
    """A stack in whole chips. One in big blinds is rounded, if that leaves its depth much as it was."""
    exact = stack.chips(big_blind)
    if abs(round(exact) - exact) <= (_MOST_ROUNDING * exact if stack.unit else 0):
        return round(exact)
    if stack.unit:
        raise RulesError(
            f"{stack} is {shown(exact)} chips at a big blind of {big_blind}, and a tournament has whole chips. "
            "Give the stack in chips, or multiply the structure's chips and blinds by 100"
        )
    raise RulesError(
        f"{stack} is not a whole number of chips. Write it like 4500, 96k or 7.5bb, with no point as a thousands mark"
    )


def check_depth(stacks: Sequence[Amount], big_blind: Fraction | int) -> None:
    """Refuse stacks of which none covers the big blind, since they were surely typed in another unit."""
    if not stacks or any(stack.unit for stack in stacks):
        return
    if (largest := max(stack.number for stack in stacks)) < big_blind:
        raise RulesError(
            f"nobody can cover a blind: the largest stack is {shown(largest)}, and the big blind {shown(big_blind)}. "
            f"Give the stacks in chips with no thousands marks, or with their unit: {shown(largest)}bb or {shown(largest)}k"
        )


def read_prize(given: object, decimal_mark: str = "") -> Amount:
    return read_amount(given, "40%, 1200 or $1,200", decimal_mark)


def read_prizes(given: Sequence[object]) -> list[float]:
    """Read prizes from first place down, which must be all in percent or all in one kind of money."""
    prizes = [read_prize(prize) for prize in given]
    units = {prize.unit for prize in prizes if prize.number}
    if len(units) > 1 or "bb" in units or len({prize.currency for prize in prizes} - {""}) > 1:
        raise RulesError(
            f"the prizes are in different units: {', '.join(map(str, prizes))[:80]}. "
            "Give each with a % sign, or all as money of one kind, or all as plain numbers"
        )
    rises = (f"{lower} comes after {upper}" for upper, lower in pairwise(prizes) if lower.number > upper.number)
    rise = next(rises, "")
    if rise or not prizes or not prizes[0].number:
        read = " and ".join(map(str, prizes)) or "none"
        fault = rise if rise and len(read) > 80 else f"the prizes read as {read[:80]}"
        raise RulesError(
            f"{fault}. List them from first place down, none larger than the one before, and with no thousands marks"
        )
    return [float(prize.number) for prize in prizes]
