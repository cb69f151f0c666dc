"""Prizes from first place down: one by one, or by ranges of places as a lobby lists them."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from evolution.files.numbers import tidied
from evolution.games.holdem.text.amount_lists import MAX_LENGTH, listed
from evolution.games.holdem.text.amounts import naming, read_prize, read_prizes
from poker.errors import RulesError

MAX_PLACES = 100_000
_EXAMPLE = '"1: 500; 2: 300; 3-5: 100"'
_NUMBER = r"(?:(?<![^ ;#-])\d{1,3}(?:,\d{3}){1,2}|\d{1,9})"
_ORDINAL = r"(?:st|nd|rd|th)"
_PLACES = (
    rf"(?:places? |#)?(?P<first>{_NUMBER})(?P<ordinal>{_ORDINAL})?"
    rf"(?:\.? ?(?:-|to|\.\.) ?(?P<last>{_NUMBER})(?(ordinal){_ORDINAL}|{_ORDINAL}?))?[.)]?(?: places?)?"
)
_LABEL = re.compile(rf"(?<![\d.]){_PLACES}(?: ?(?P<sign>[:=])| - | )")
_NUMBERED_LINES = re.compile(r"1[.)]? (?!\d{3} \d{3})[^;]+;2[.)]? ")


class Places(NamedTuple):
    first: int
    last: int

    @property
    def size(self) -> int:
        return self.last - self.first + 1


class Payouts(NamedTuple):
    prizes: list[float]  # one for each place
    unit: str = ""  # "%" or a currency, if they were written with one
    note: str = ""  # what was read, if they come from a sheet


def read_payouts(given: object) -> Payouts:
    """Read prizes from a list, a line, text such as "1st $500, 2nd-3rd $200", or a mapping from places to prizes."""
    if isinstance(given, Mapping):
        return by_places([(read_places(str(places)), prize) for places, prize in given.items()])
    entries = given if isinstance(given, list | tuple) else [given]
    is_text = any(isinstance(entry, str) for entry in entries)
    labelled = _labelled(";".join(map(str, entries))) if is_text else []
    return by_places(labelled or one_a_place(listed(given)))


def one_a_place(prizes: Sequence[object]) -> list[tuple[Places, object]]:
    return [(Places(place, place), prize) for place, prize in enumerate(prizes, 1)]


def by_places(rows: Sequence[tuple[Places, object]]) -> Payouts:
    """Payouts from rows of (places, the prize for each). The rows may be in any order, but must leave out no place."""
    rows, paid = sorted(rows, key=lambda row: row[0]), 0
    for places, _ in rows:
        if places.first != paid + 1:
            fault = f"place {paid + 1} has no prize" if places.first > paid else f"place {places.first} has two prizes"
            raise RulesError(f"{fault}. Give each place once, from the first, like {_EXAMPLE}")
        paid = places.last
    if paid > MAX_PLACES:
        raise RulesError(f"{paid:,} places are paid, and the limit is {MAX_PLACES:,}. List the prizes that are left")
    prizes = read_prizes([prize for _, prize in rows])
    units = (amount.unit or amount.currency for amount in (read_prize(prize) for _, prize in rows))
    each = [prize for prize, (places, _) in zip(prizes, rows, strict=True) for _ in range(places.size)]
    return Payouts(each, next(filter(None, units), ""))


def read_places(text: str) -> Places:
    """Read a place or a range of places, such as "3", "3rd", "10-18" or "10th to 18th"."""
    if not (match := re.fullmatch(_PLACES, _plain(text))):
        raise RulesError(f"{text[:40]!r} is not a place or a range of places. Write it like 3, 3rd or 10-18")
    return _places(match)


def _places(match: re.Match[str]) -> Places:
    first, last = (int(number.replace(",", "")) for number in (match["first"], match["last"] or match["first"]))
    if not 1 <= first <= last:
        raise RulesError(f"{match[0].strip(' :=')!r} is not a range of places. Count from 1, and upwards: 10-18")
    return Places(first, last)


def _plain(text: str) -> str:
    text = tidied(re.sub(r"[\r\n|]", ";", text))
    return re.sub(r" ?;[ ;]*", ";", text).strip(";'\"")


def _labelled(text: str) -> list[tuple[Places, object]]:
    """The (places, prize) rows of a text, or none if it names no places. Prizes before the first label get one place each."""
    if len(text) > MAX_LENGTH:
        return []
    text = _plain(text)
    found = list(_LABEL.finditer(text))
    labels = [label for label in found if label["sign"] or label["ordinal"] or label["last"]]
    if (labels or _NUMBERED_LINES.match(text)) and not any(label["sign"] for label in labels):
        # With only a space after each label, a bare number at the start of a line is one too.
        starts = {label.start() for label in labels} | {line.end() for line in re.finditer("^|;", text)}
        labels = [label for label in found if label.start() in starts]
    if not labels:
        return []
    rows = one_a_place(listed(text[: labels[0].start()]))
    for label, end in zip(labels, [*(label.start() for label in labels[1:]), len(text)], strict=True):
        prize = text[label.end() : end].strip(" ,;/").removesuffix("each").strip()
        with naming(f"after {label[0].strip()!r}"):
            read_prize(prize)
        rows.append((_places(label), prize))
    return rows
