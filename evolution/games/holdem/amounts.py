"""Lists of chips or prizes, as players type them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from evolution.core.errors import InputError, plain, shorten, validated
from poker.errors import RulesError
from poker.holdem.engine.amounts import read_chips
from poker.holdem.engine.structure import Structure

Amounts = str | Sequence[float | str]
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+")
_SPLIT_THOUSANDS = re.compile(r"[1-9]\d?[, ]\d{3}([,; ]+[1-9]\d?[, ]\d{3})+")


def split_amounts(text: str, flag: str) -> list[str]:
    """Commas separate amounts, unless spaces or semicolons do and the commas can only mark thousands."""
    groups = [
        group.strip(",")
        for group in re.split(r"[;\s]+", re.sub(r"(?i) +(?=bb|%|k\b|m\b)", "", text.strip()))
        if group.strip(",")
    ]
    marked = [group for group in groups if "," in group]
    by_commas = [word for group in groups for word in group.split(",") if word]
    if len(groups) > 1 and marked and all(map(_THOUSANDS.fullmatch, marked)):
        by_spaces = [group.replace(",", "") for group in groups]
        if any(len(group.partition(",")[0]) < 3 or ",0" in group for group in marked):
            return by_spaces
        raise _two_readings(flag, by_commas, by_spaces)
    if _SPLIT_THOUSANDS.fullmatch(text.strip()):
        raise _two_readings(
            flag, by_commas, [first + rest for first, rest in zip(by_commas[::2], by_commas[1::2], strict=False)]
        )
    return by_commas


def _two_readings(flag: str, one: list[str], other: list[str]) -> InputError:
    return InputError(
        f"{flag} could be {len(one)} amounts ({shorten(' and '.join(one))}) or {len(other)} ({shorten(' and '.join(other))}). "
        "Leave out thousands marks, and put a semicolon between amounts if you mean the first."
    )


def read_stacks(given: Amounts, big_blind: int | None = None) -> list[int]:
    stacks = []
    for stack in split_amounts(given, "--stacks") if isinstance(given, str) else plain(list(given)):
        with naming("--stacks"):
            stacks.append(read_chips(stack if isinstance(stack, str) else f"{stack:.15g}", big_blind))
        if not stacks[-1] or re.match(r"0\d", str(stack)):
            raise InputError(f"--stacks has {stack!r}. Give chips above 0, with no thousands mark: 1500,900,600.")
    return stacks


def read_payouts(given: Amounts) -> list[float]:
    listed = split_amounts(given, "--payouts") if isinstance(given, str) else list(given)
    if zeros := [own for own in listed if re.match(r"0\d", str(own))]:
        raise InputError(f"--payouts has {zeros[0]!r}. Give prizes with no thousands mark: 1200,800,500.")
    return list(validated(Structure, {"payouts": listed}, "--payouts").payouts)


@contextmanager
def naming(flag: str) -> Iterator[None]:
    """So that an error says where it is."""
    try:
        yield
    except RulesError as error:
        raise InputError(f"{flag}: {str(error).rstrip('.')}.") from None
