"""A search's whole state as one set of named arrays, and back."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from evolution.core.arrays import Array
from evolution.core.errors import InputError
from evolution.search.parts import Part
from evolution.search.search import Search, SearchState
from evolution.search.states import from_arrays, to_arrays


def pack(search: Search, state: SearchState) -> dict[str, Array]:
    arrays = {"_population": np.array(search.sizes.population), **to_arrays(state.shared, "shared")}
    for part, own, suffix in _by_part(search, state):
        try:
            named = to_arrays(own, part.part_kind, suffix)
        except TypeError as error:
            raise InputError(
                f"The state of the {part.part_kind} {part.name} cannot be saved: {error}. "
                "Use arrays and numbers, in a dataclass, a named tuple or a tuple."
            ) from None
        # A name that two parts use is kept apart by the later part's kind.
        arrays |= {(f"{part.part_kind}:{name}" if name in arrays else name): values for name, values in named.items()}
    return arrays


def unpack(search: Search, arrays: Mapping[str, Array], start: SearchState) -> SearchState:
    """Raises `KeyError` if the arrays are not those of such a search."""
    states = []
    for part, like, suffix in _by_part(search, start):
        prefix = f"{part.part_kind}:"
        own = {name.removeprefix(prefix): values for name, values in arrays.items() if name.startswith(prefix)}
        states.append(from_arrays({**arrays, **own}, like, part.part_kind, suffix))
    *optimisers, matchmaking, answer = states
    return SearchState(tuple(optimisers), matchmaking, answer, from_arrays(arrays, start.shared, "shared"))


def as_restored(search: Search, state: SearchState, start: SearchState) -> tuple[dict[str, Array], SearchState]:
    """The state's arrays, and what they give back. A run goes on from that, so resuming can change nothing."""
    arrays = pack(search, state)
    for (part, own, suffix), (_, first, _) in zip(_by_part(search, state), _by_part(search, start), strict=True):
        named = to_arrays(own, part.part_kind, suffix)
        with suppress(KeyError):
            if (
                to_arrays(from_arrays(named, first, part.part_kind, suffix), part.part_kind, suffix).keys()
                == named.keys()
            ):
                continue
        raise InputError(
            f"The state of the {part.part_kind} {part.name} changed its kind, from {_kind(first)} to {_kind(own)}. "
            "Return the kind that its `start` does. A tuple keeps its length; to remember more, add rows to an array."
        )
    return arrays, unpack(search, arrays, start)


def _kind(state: object) -> str:
    return (
        "None" if state is None else f"a tuple of {len(state)}" if type(state) is tuple else f"a {type(state).__name__}"
    )


def fits(search: Search, arrays: Mapping[str, Array], start: SearchState) -> bool:
    """Whether the arrays are of this method, game and population."""
    try:
        state = unpack(search, arrays, start)
    except KeyError:
        return False
    widths = [own.shape[1:] for own in state.standing.parents]
    return arrays["_population"] in (0, search.sizes.population) and widths in (
        [],
        [(role.space.size,) for role in search.arena.roles],
    )


def _by_part(search: Search, state: SearchState) -> Iterator[tuple[Part, Any, str]]:
    for role, optimiser in enumerate(search.optimisers):
        yield optimiser, state.optimisers[role], str(role)
    yield search.matchmaking, state.matchmaking, ""
    yield search.answer, state.answer, ""
