"""The one parser of numbers, as people type them and as spreadsheets save them. Every reading is exact."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from evolution.core.arrays import Array
from evolution.core.errors import InputError, shorten

CURRENCY = r"(?:(?:us|ca?|au?|r|hk|t)?\$|[€£¥₹₽₩]|usd|eur|gbp|chf|cad|aud|kr)"
_LONGEST = 60  # characters
_NUMBER = re.compile(
    rf"['=]?(?P<sign>[-+]?)(?:(?P<before>{CURRENCY}) ?(?P<late_sign>-?))?(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?)\.?"
    r"(?:e(?P<exponent>[-+]?\d{1,3})| ?/ ?(?P<denominator>\d*[1-9]\d*))?(?: ?(?P<multiple>[km])(?![a-z]))?"
    rf"(?: ?(?P<after>{CURRENCY}))?(?: ?(?P<unit>%|[a-z][a-z ]*))?"
)
# Digits with no thousands mark, with one, and as India groups them.
_GROUPINGS = (
    re.compile(r"(?P<whole>\d*)(?:(?P<point>[.,])(?P<decimals>\d+))?"),
    re.compile(
        r"(?P<whole>[1-9]\d{0,2}(?P<mark>[.,' ])\d{3}(?:(?P=mark)\d{3})*)(?:(?!(?P=mark))(?P<point>[.,])(?P<decimals>\d+))?"
    ),
    re.compile(r"(?P<whole>[1-9]\d?(?P<mark>,)(?:\d\d,)+\d{3})(?:(?P<point>\.)(?P<decimals>\d+))?"),
)
_PLAIN_SIGNS = (
    {full_width: full_width - 0xFEE0 for full_width in range(0xFF01, 0xFF5F)}
    | dict.fromkeys(map(ord, "\u2010\u2011\u2012\u2013\u2014\u2015\u2212"), ord("-"))
    | str.maketrans("\u2019\u2018\u02bc`_\u2044", "'''''/", "\u200b\ufeff")
)
_MULTIPLES = {None: 1, "k": 1000, "m": 10**6}
Locate = Callable[[int], str]  # from a cell's index to its place in the file


class WorkbookNumber(str):
    """The text of a cell that a workbook stores as a number. A point in it can only be decimal."""


class Number(NamedTuple):
    """One reading of a text."""

    value: Fraction  # 50 for 50%, and 1500 for 1.5k
    unit: str  # "%", the words after the number, or ""
    currency: str
    digits: str  # as they were written, with their marks
    decimal_mark: str  # the one that this reading implies, or "" if either would do
    is_abbreviated: bool  # with k or M

    def __float__(self) -> float:
        """The value as a float, in which 50% is 0.5."""
        return float(self.value / 100 if self.unit == "%" else self.value)


def tidied(text: str) -> str:
    """The text in small letters, with one kind each of space, dash and apostrophe."""
    return " ".join(text.translate(_PLAIN_SIGNS).lower().split())


def shown(number: Fraction | float) -> str:
    """A number with no thousands mark, so that it can be typed back."""
    return f"{float(number):.14g}"


@lru_cache(maxsize=2**14, typed=True)
def readings(text: str, decimal_mark: str = "") -> tuple[Number, ...]:
    """All that a text could mean: nothing, one number, or two where a mark could be decimal or thousands, as in 1,250.

    The `decimal_mark` of the text's column, if that is known, chooses between two.
    """
    plain = tidied(unicodedata.normalize("NFKC", text) if len(text) == 1 else text)  # as ¼ is one character
    if plain.startswith("(") and plain.endswith(")"):  # as accountants write a loss
        plain = "-" + plain[1:-1]
    match = _NUMBER.fullmatch(plain) if len(plain) <= _LONGEST else None
    if not match or (match["before"] and match["after"]) or (match["sign"] and match["late_sign"]):
        return ()
    sign = -1 if "-" in (match["sign"], match["late_sign"]) else 1
    factor = sign * _MULTIPLES[match["multiple"]] * Fraction(10) ** int(match["exponent"] or 0)
    currency, found = match["before"] or match["after"] or "", []
    for grouping in _GROUPINGS:
        if digits := grouping.fullmatch(match["digits"]):
            value = Fraction(re.sub(r"\D", "", digits["whole"]) + "." + (digits["decimals"] or "0"))
            value *= factor / int(match["denominator"] or 1)
            mark = digits["point"] or {".": ",", ",": "."}.get(digits.groupdict().get("mark") or "", "")
            found.append(Number(value, match["unit"] or "", currency, digits[0], mark, bool(match["multiple"])))
    if isinstance(text, WorkbookNumber) or match["exponent"]:
        found = [number._replace(decimal_mark="") for number in found[:1]]
    elif len(found) == 2 and currency and "," in match["digits"] and not match["multiple"]:
        del found[0]  # money has no third decimal
    elif len(found) == 2 and decimal_mark:
        found = [number for number in found if number.decimal_mark == decimal_mark]
    return tuple(number for number in found if abs(number.value) < 10**300)


def is_number(text: str) -> bool:
    """Whether a text is a number with no word after it."""
    return any(number.unit in ("", "%") for number in readings(text))


def two_readings(text: str, first: object, second: object) -> str:
    """Why a text such as 1,250 is refused, and the cure."""
    return (
        f"{text!r} could be {second} or {first}, since its mark may be for thousands or decimals. Write it with no "
        "thousands mark, or with a point and other than three decimals"
    )


def decimal_mark_of(cells: Iterable[str], locate: Locate) -> str:
    """The decimal mark that some cells of a column show, or "" if none does. A column that shows both is refused."""
    examples: dict[str, str] = {}
    for index, cell in enumerate(cells):
        found = readings(cell)
        if len(found) == 1 and found[0].decimal_mark and not found[0].is_abbreviated:
            first = next(iter(examples.values()), cell)
            examples.setdefault(found[0].decimal_mark, cell)
            if len(examples) == 2:
                raise InputError(
                    f"{locate(index)}: {cell!r} and {first!r} have different decimal marks. Write every number with "
                    "the same decimal mark."
                )
    return next(iter(examples), "")


def read_floats(cells: Sequence[str], locate: Locate, *, assumed_mark: str = "") -> Array:
    """The numbers of a column or a table, with NaN for a cell that has none.

    A cell that has two readings is refused, unless another cell shows the decimal mark or `assumed_mark` gives it.
    """
    with suppress(ValueError):  # plain numbers are read at once, since there may be millions
        numbers = np.array(cells, float)
        counts = (len(readings(cell)) for cell in cells if "." in cell)
        if next(counts, 1) == 1 or 1 in counts:
            return np.where(np.isfinite(numbers), numbers, np.nan)
    mark, numbers = decimal_mark_of(cells, locate) or assumed_mark, np.full(len(cells), np.nan)
    for index, cell in enumerate(cells):
        found = [float(number) for number in readings(cell, mark) if number.unit in ("", "%")]
        if len(found) == 2:
            raise InputError(f"{locate(index)}: {two_readings(shorten(cell), *map(shown, found))}.")
        numbers[index] = found[0] if found else np.nan
    return numbers
