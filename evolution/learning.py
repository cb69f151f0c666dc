"""Local learning between generations, for arenas that can credit single decisions."""

from evolution.arena import Arena, Improvable
from evolution.arrays import Array
from evolution.errors import InputError
from evolution.method import LearningSettings, State

_RECENCY = 3  # a generation's credit weighs as this power of its number, so early play fades but rare spots keep theirs


def check(arena: Arena, settings: LearningSettings) -> None:
    if settings.improve_rate and not isinstance(arena, Improvable):
        raise InputError(
            f"improve_rate needs credit for single decisions, which {arena.name} with {arena.genome} does not give. "
            "Leave it at 0."
        )


def step(
    arena: Arena, settings: LearningSettings, before: State, after: State, totals: dict[str, Array], generation: int
) -> State:
    """What to add to the state: the credit so far, and the offspring improved by it."""
    if not (settings.improve_rate and isinstance(arena, Improvable)):
        return {}
    credit = before.get("credit", 0) * (1 - 1 / generation) ** _RECENCY + totals["credit"]
    return {
        "credit": credit,
        "visits": before.get("visits", 0) + totals["visits"],
        "population0": arena.improve(after["population0"], credit, settings.improve_rate),
    }
