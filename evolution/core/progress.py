"""How long jobs other than runs tell of their progress."""

from collections.abc import Callable

OnProgress = Callable[[str, float | None], None]
"""Called with what is being done and, if known, the share that is finished."""


def silent(what: str, done: float | None) -> None:
    """Progress that nobody follows."""
