"""Finding parts by name, through `register` or an entry point, so that a run folder never names code to import."""

import inspect
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from evolution.core.arena import Arena
from evolution.core.errors import MissingPartError, shorten, suggestion, validated

ENTRY_POINT_GROUPS = {
    "game": "evopoker.arenas",
    "genome": "evopoker.genomes",
    "opponent": "evopoker.opponents",
    "environment": "evopoker.environments",
    "method": "evopoker.methods",
    "optimiser": "evopoker.optimisers",
    "matchmaking": "evopoker.matchmaking",
    "answer": "evopoker.answers",
    "meta-solver": "evopoker.meta_solvers",
    "measure": "evopoker.measures",
    "crossover": "evopoker.crossovers",
    "mutation": "evopoker.mutations",
    "selection": "evopoker.selections",
    "paper": "evopoker.studies",
}
MAIN_GAME = "holdem"
_registered: dict[tuple[str, str], Any] = {}
_entry_points = cache(entry_points)  # each pass over the packages takes a while


@cache
def _installed(kind: str) -> dict[str, EntryPoint]:
    """Another package's part wins over one of ours with its name."""
    points = _entry_points().select(group=ENTRY_POINT_GROUPS[kind])
    return {point.name: point for point in sorted(points, key=_is_foreign)}


def _is_foreign(point: EntryPoint) -> bool:
    return not point.module.startswith("evolution.")


def add_part(kind: str, name: str, part: object) -> None:
    _registered[kind, name] = part


def part_names(kind: str) -> list[str]:
    names = {*_installed(kind), *(name for its_kind, name in _registered if its_kind == kind)}
    return sorted(names, key=lambda name: (name != MAIN_GAME, name))


def find_part(kind: str, name: str) -> Any:
    if (kind, name) in _registered:
        return _registered[kind, name]
    if name not in _installed(kind):
        raise missing_part(kind, name, part_names(kind))
    point = _installed(kind)[name]
    try:
        return point.load()
    except (ImportError, AttributeError) as error:
        raise MissingPartError(
            f"The {kind} {name!r} is installed as {point.value}, but cannot be loaded: {error}. Correct that entry point, or install its package again."
        ) from error


def takes(function: Callable[..., Any], extra: str) -> bool:
    """Whether the function has a parameter of this name, which was not fixed when the function was registered."""
    return extra in inspect.signature(function).parameters and extra not in getattr(function, "keywords", ())


def call_with_extras(function: Callable[..., Any], argument: object, **extras: object) -> Any:
    """Call a function with an argument, whose parameter may have any name, and with those extras that it takes."""
    first = next(iter(inspect.signature(function).parameters), None)
    taken = {name: value for name, value in extras.items() if name != first and takes(function, name)}
    return function(argument, **taken)


def is_users_part(kind: str, name: str) -> bool:
    """Whether the part was registered, or installed by another package."""
    point = _installed(kind).get(name)
    return (kind, name) in _registered or (point is not None and _is_foreign(point))


def missing_part(kind: str, name: str, known: Iterable[str]) -> MissingPartError:
    for other in ("optimiser", "genome", "matchmaking"):
        if other != kind and name in part_names(other):
            return MissingPartError(
                f'{name!r} is no {kind}, but a choice of {other}. Give it as {other}="{name}", or in an arm of a comparison.'
            )
    return MissingPartError(
        f"There is no {kind} {shorten(name)!r}. {suggestion(name, known)} If it is your own, pass it to "
        f"evolution.register first, or install a package that lists it under the entry point {ENTRY_POINT_GROUPS[kind]!r}."
    )


def all_parts(kind: str) -> Iterator[tuple[str, Any]]:
    """Yield (name, part) for each part that imports. One that fails is reported when it is asked for by name."""
    for name in part_names(kind):
        try:
            yield name, find_part(kind, name)
        except MissingPartError:
            continue


def default_game() -> str:
    return next((name for name, _ in all_parts("game")), MAIN_GAME)


def make_arena(
    game: str, settings: Mapping[str, Any] | None = None, *, genome: str | None = None, place: str = "[game]"
) -> Arena:
    kind: type[Arena] = find_part("game", game)
    arena = kind(validated(kind.settings_model, settings or {}, place))
    return arena if genome is None else arena.with_genome(genome)


def registered_parts(names: Collection[object]) -> dict[tuple[str, str], Any]:
    """The parts with these names that were registered here, and that another process would not find installed."""
    return {(kind, name): part for (kind, name), part in _registered.items() if name in names}
