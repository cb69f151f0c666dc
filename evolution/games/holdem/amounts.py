"""Lists of chips or prizes, as players type them."""

import re

from evolution.core.errors import InputError, shorten

_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+")
_SPLIT_THOUSANDS = re.compile(r"[1-9]\d?[, ]\d{3}([,; ]+[1-9]\d?[, ]\d{3})+")


def split_amounts(text: str, flag: str) -> list[str]:
    """Commas separate amounts, unless spaces or semicolons do and the commas can only mark thousands."""
    groups = [group.strip(",") for group in re.split(r"[;\s]+", text.strip()) if group.strip(",")]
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
