"""A structure as its sheet prints it, turned into the plain numbers that `Structure` holds."""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import compress, pairwise
from typing import Any, NamedTuple

from pydantic import ValidationInfo, model_validator

from evolution.files.numbers import shown, tidied
from evolution.games.holdem.text.amount_lists import listed
from evolution.games.holdem.text.amounts import Amount, check_depth, naming, read_amount, read_stack, whole_stack
from evolution.games.holdem.text.prize_lists import read_payouts
from poker.errors import RulesError
from poker.holdem.engine.structure import Structure

MAX_ROWS = 200  # of levels and breaks
_ANTE_WORD = r"(?:(?:big[ -]blind|bb)[ -]?ante|bba|ante|a)"
_PART = r"[^/(),-](?:[^/()-]*?[^/(),-])??"
_LEVEL = re.compile(
    rf"(?P<small>{_PART})[/-](?P<big>{_PART})"
    rf"(?:(?:,? ?[/(+-]? ?(?P<before>{_ANTE_WORD})[ :]|,? ?[/(+-]? ?(?P<tight>{_ANTE_WORD})(?=\d)| ?[/(+-])"
    rf"(?P<ante>{_PART}|-) ?(?P<after>{_ANTE_WORD})?\)?)?"
)
_LABEL = re.compile(r"^(?:level|lvl|l) ?\d+ ?[:.)-]? |^\d+[:)] | ?[,(]? ?no ante\)?|^blinds:? ")
_MINUTES = re.compile(r"(?:[ (]|, ?|[/-] ?)[ (]*(\d{1,4}(?:\.\d+)?) ?(?:minutes?|mins?)\.?\)?$")
_BREAK = re.compile(r"[^/]*\b(?:break|pause|dinner|colou?r[ -]?up|chip race|end of day)\b.*")
_ANTE_KINDS = {"each": "each", "bigblind": "big-blind", "bb": "big-blind", "bba": "big-blind"}


class Level(NamedTuple):
    small: Fraction
    big: Fraction
    ante: Fraction | None  # None where none was written
    ante_word: str = ""  # such as "ante" or "bba", where the level names its third figure
    minutes: float | None = None

    @property
    def names_big_blind_ante(self) -> bool:
        return self.ante_word.startswith("b")

    def __str__(self) -> str:
        return "/".join(shown(amount) for amount in self[:3] if isinstance(amount, Fraction))


def read_level(given: object) -> Level:
    """Read two blinds and any ante from a list, or from text such as "10k-20k", "200/400 (50)" or "1/2/12.5%, 20 min"."""
    parts: Sequence[object] = given if isinstance(given, list | tuple) else ()
    ante_word, minutes = "", None
    if isinstance(given, str):
        text = _LABEL.sub("", tidied(given[:200]))
        if clock := _MINUTES.search(text):
            text, minutes = text[: clock.start()].strip(", -/"), float(clock[1])
        if match := _LEVEL.fullmatch(re.sub(r" ?([/-]) ?", r"\1", text)):
            parts = [part.strip().replace("-", "0") for part in match.group("small", "big", "ante") if part]
            ante_word = match["before"] or match["tight"] or match["after"] or ""
    if len(parts) not in (2, 3):
        raise RulesError(
            f"{repr(given)[:50]} is not a level. Write small blind/big blind or small blind/big blind/ante, "
            'such as "5k/10k/1k" or [5000, 10000, 1000]'
        )
    small, big = (read_amount(part, "400 or 15k") for part in parts[:2])
    if small.unit != big.unit or big.unit == "%" or (big.unit and big.number != 1):
        raise RulesError(f"{small}/{big} are not blinds. Give both in chips: 200/400")
    if not 0 < small.number <= big.number:
        raise RulesError(f"{small}/{big} needs a small blind above 0, and then a big blind no smaller: 200/400")
    if big.number > 100 * small.number and re.search(r"[km]|\d \d", str(parts[1])):
        raise RulesError(
            f"{parts[0]}/{parts[1]} reads as {small}/{big}. Write both blinds in full, and / before an ante"
        )
    ante = read_ante(parts[2]).chips(big.number) if parts[2:] else None
    return Level(small.number, big.number, ante, ante_word, minutes)


def read_ante(given: object) -> Amount:
    return read_amount(given, "25, 0.125bb or 12.5%")


class TypedStructure(Structure):
    """The [game] table, which may be written as a structure sheet prints it."""

    minutes_per_level: Any = None  # these two only give `hands_per_level`
    hands_per_hour: Any = None

    @model_validator(mode="before")
    @classmethod
    def _as_printed(cls, given: Any, validation: ValidationInfo) -> Any:
        if not isinstance(given, dict):
            return given
        is_typed = bool(validation.context and validation.context.get("is_typed"))
        return _in_numbers(given, is_typed) | {"minutes_per_level": None, "hands_per_hour": None}


def _in_numbers(table: dict[str, Any], is_typed: bool) -> dict[str, Any]:
    """A [game] table in plain numbers. A typed table is refused if it has two meanings; a stored one stays as played."""
    table, first_big_blind = dict(table), Structure().blinds(0).big
    if "ante" in table:
        table["ante"] = _ante_kind(table["ante"])
    rows = table.get("levels")
    levels: list[Level] = []
    if isinstance(rows, list | tuple) and rows:
        levels = _levels(rows)
        table |= _blinds_and_antes(levels, table.get("ante"), is_typed)
        first_big_blind = table["levels"][0][1]
    elif rows is None and table.get("ante") == "big-blind":
        raise RulesError('ante = "big-blind" says who posts the levels\' antes, but there are no levels. Add them')
    table |= _clock(table, rows if levels else (), levels)
    if "payouts" in table:
        with naming("payouts"):
            table["payouts"] = read_payouts(table["payouts"]).prizes
    if table.get("stacks") is not None:
        if "chips" in table:
            raise RulesError("chips and stacks both say what the players start with. Keep one")
        with naming("stacks"):
            table["stacks"] = _stacks(listed(table["stacks"]), first_big_blind, is_typed)
    elif "chips" in table:
        with naming("chips"):
            (table["chips"],) = _stacks([table["chips"]], first_big_blind, is_typed)
    return table


def _ante_kind(given: object) -> str:
    kind = re.sub(r"[ '-]|ante", "", tidied(given)) if isinstance(given, str) else None
    if kind not in _ANTE_KINDS:
        raise RulesError(
            f'ante is {repr(given)[:40]}, but it says who posts the ante: "each" or "big-blind". '
            'Give the amount as each level\'s third figure: "200/400/50" or "200/400/12.5%"'
        )
    return _ANTE_KINDS[kind]


def _is_break(row: object) -> bool:
    return isinstance(row, str) and bool(_BREAK.fullmatch(tidied(row[:200])))


def _levels(rows: Sequence[object]) -> list[Level]:
    """Read the levels among some rows. No hand is dealt in a break, so a break is no level and has no number."""
    if len(rows) > MAX_ROWS:
        raise RulesError(f"levels has {len(rows):,} rows. Keep the first 100 levels at most")
    levels = []
    for number, row in enumerate((row for row in rows if not _is_break(row)), 1):
        with naming(f"level {number}"):
            levels.append(read_level(row))
    if not levels:
        raise RulesError('a break is not a level, and levels has nothing else. Add blinds such as "200/400"')
    return levels


def _blinds_and_antes(levels: list[Level], kind: str | None, is_typed: bool) -> dict[str, Any]:
    """The values of the keys `levels` and `ante`, in whole chips."""
    if any(level.names_big_blind_ante for level in levels):
        if kind == "each":
            raise RulesError('a level names a big-blind ante, but ante is "each". Keep one of them')
        kind = "big-blind"
    if kind == "big-blind" and all(level.ante is None for level in levels):
        levels = [level._replace(ante=level.big) for level in levels]
    for number, level in enumerate(levels, 1):
        with naming(f"level {number}"):
            if any(amount.denominator > 1 for amount in (level.small, level.big, level.ante or Fraction(0))):
                raise RulesError(
                    f"{level} is not in whole chips, as a tournament is. Multiply all stacks, blinds and antes by "
                    "1000, or by any number that makes them whole"
                )
            if is_typed:
                _check_ante(level, kind, earlier=levels[: number - 1])
    whole = [[int(level.small), int(level.big), int(level.ante or 0)] for level in levels]
    return {"levels": whole, "ante": kind or "each"}


def _check_ante(level: Level, kind: str | None, earlier: Sequence[Level]) -> None:
    if level.ante is None:
        if earlier and earlier[-1].ante:
            raise RulesError(f'{level} has no ante, though the level before has. Add it, or write "{level}/0"')
        return
    small, big, ante = map(shown, (level.small, level.big, level.ante))
    if level.ante > level.big and not level.ante_word:
        raise RulesError(
            f"{level} could be an ante of {small} with blinds of {big}/{ante}, or blinds of {small}/{big} with an ante "
            f'of {ante}. Write "{big}/{ante}/{small}" for the first, or "{small}/{big} ante {ante}" for the second'
        )
    if level.ante >= level.big and kind is None:
        raise RulesError(
            "its ante is as large as its big blind, so it could be each player's or the big blind's alone. "
            'Add ante = "big-blind" or ante = "each"'
        )


def _stacks(given: Sequence[object], big_blind: int, is_typed: bool) -> list[int]:
    stacks = [read_stack(stack) for stack in given]
    if is_typed:
        check_depth(stacks, big_blind)
        _check_bare_numbers(given, big_blind)
    return [whole_stack(stack, big_blind) for stack in stacks]


def _check_bare_numbers(stacks: Sequence[object], big_blind: int) -> None:
    """Refuse unquoted stacks with thousands marks: in TOML and in Python, 12,500 is two numbers and 12.000 is twelve."""
    for stack in stacks:
        if isinstance(stack, float) and stack < 1000 and stack.is_integer():
            raise RulesError(f"{stack:.3f} could be {stack:.0f} or {stack:.0f}000. Write it with no point")
    numbers = [stack for stack in stacks if isinstance(stack, int) and stack < 1000]
    if len(numbers) < len(stacks) or not numbers:
        return
    heads = [(head, tail) for head, tail in pairwise([*numbers, 0]) if head < min(100, big_blind / 2)]
    if len(heads) > 1 and heads[0][0] == numbers[0] and all(tail >= 100 for _, tail in heads):
        head, tail = heads[0]
        raise RulesError(
            f"{head},{tail} could be two stacks, or one of {head}{tail}. Leave out thousands marks, or put each "
            f'stack in quotes: "{head}", "{tail}"'
        )


def _clock(table: dict[str, Any], rows: Any, levels: list[Level]) -> dict[str, Any]:
    """The key `hands_per_level`, from whichever clock the table has."""
    hands, minutes, pace = (table.get(key) for key in ("hands_per_level", "minutes_per_level", "hands_per_hour"))
    in_rows = [level.minutes for level in levels]
    is_timed = minutes is not None or any(length is not None for length in in_rows)
    if is_timed == (pace is None) or (is_timed and hands is not None):
        raise RulesError("give hands_per_level, or else both the levels' minutes and hands_per_hour")
    if is_timed:
        if isinstance(minutes, list | tuple) and any(in_rows):
            raise RulesError("the levels and minutes_per_level both list the minutes. Keep one")
        lengths = _by_level("minutes_per_level", minutes, rows)
        if any(length is not None for length in in_rows):
            lengths = [minutes if length is None else length for length in in_rows]
        if None in lengths:
            raise RulesError(
                f"level {lengths.index(None) + 1} has no minutes. Add them, or give minutes_per_level for all such levels"
            )
        per_minute = _positive("hands_per_hour", pace) / 60
        counts = [max(round(_positive("minutes_per_level", length) * per_minute), 1) for length in lengths]
    elif hands is None:
        return {}
    else:
        counts = _by_level("hands_per_level", hands, rows)
    for count in counts:
        if type(count) is not int or not 1 <= count <= 1000:
            typed = repr(count)[:40]
            raise RulesError(f"hands_per_level is {typed}. Give a level a whole number of hands, from 1 to 1,000")
    return {"hands_per_level": counts[0] if len(set(counts)) == 1 else counts}


def _by_level(key: str, given: object, rows: Sequence[object]) -> list[Any]:
    """A clock's figures: one for all levels, or one for each. A list may include the breaks, as a sheet's column does."""
    if not isinstance(given, list | tuple):
        return [given]
    is_level = [not _is_break(row) for row in rows]
    if rows and len(given) == len(rows):
        return list(compress(given, is_level))
    if not rows or len(given) != sum(is_level):
        raise RulesError(
            f"{key} has {len(given)} figures, and levels has {sum(is_level)}. Give one for each, or one for all"
        )
    return list(given)


def _positive(key: str, given: object) -> float:
    if isinstance(given, bool) or not isinstance(given, int | float) or not 0 < given <= 10_000:
        raise RulesError(f"{key} is {repr(given)[:40]}. Give a number above 0 and up to 10,000, with no quotes")
    return given
