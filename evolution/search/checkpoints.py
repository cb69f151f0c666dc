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
    with suppress(KeyError):
        restored = unpack(search, arrays, start)
        if pack(search, restored).keys() == arrays.keys():
            return arrays, restored
    names = " or the ".join(f"{part.part_kind} {part.name}" for part in (search.optimisers[0], search.matchmaking))
    raise InputError(f"The state of the {names} changed its kind. Return the same kind of record as its `start` does.")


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
