"""How long jobs other than runs tell of their progress."""

import warnings
from collections.abc import Callable
from contextvars import ContextVar
from typing import NamedTuple

OnProgress = Callable[[str, float | None], None]
"""Called with what is being done and, if known, the share that is finished."""


def silent(what: str, done: float | None) -> None:
    """Progress that nobody follows."""


class Work(NamedTuple):
    """How far one long piece of a step has come."""

    unit: str
    done: int
    total: int


work_listener: ContextVar[Callable[[Work], None] | None] = ContextVar("work_listener", default=None)


def note_work(unit: str, done: int, total: int) -> None:
    if listener := work_listener.get():
        listener(Work(unit, done, total))


class LongWorkWarning(UserWarning):
    """What was asked for will take long, or write much."""


LONG_SECONDS, LARGE_BYTES = 180, 10**8


def announce(what: str, *, seconds: float = 0, size: float = 0) -> None:
    """Say so before starting, if it is long or large."""
    costs = [f"take about {in_words(seconds)}"] if seconds > LONG_SECONDS else []
    costs += [f"write about {size / 1e6:,.0f} MB"] if size > LARGE_BYTES else []
    if costs:
        warnings.warn(f"{what} will {' and '.join(costs)}.", LongWorkWarning, stacklevel=2)


def in_words(seconds: float) -> str:
    for unit, length in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{seconds:.0f} s"
