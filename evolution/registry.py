"""Finding arenas through installed entry points, so that a run folder never names code to import."""

from collections.abc import Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from evolution.arena import Arena
from evolution.errors import choose, validated

MAIN_GAME = "holdem"
_registered: dict[str, type[Arena]] = {}


@cache
def _installed() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group="evopoker.arenas")}


def register(arena: type[Arena]) -> type[Arena]:
    """Make a game known by its name in this process, with no installing. Works as a class decorator."""
    _registered[arena.name] = arena
    return arena


def game_names() -> list[str]:
    return sorted({*_installed(), *_registered}, key=lambda name: (name != MAIN_GAME, name))


def arena_class(game: str) -> type[Arena]:
    choose("game", game, game_names())
    return _registered.get(game) or _installed()[game].load()


def make_arena(
    game: str, settings: Mapping[str, Any] | None = None, *, genome: str | None = None, place: str = "[game]"
) -> Arena:
    kind = arena_class(game)
    arena = kind(validated(kind.settings_model, settings or {}, place))
    return arena if genome is None else with_genome(arena, genome)


def with_genome(arena: Arena, genome: str) -> Arena:
    kinds = arena.genome_kinds()
    return kinds[choose(f"{arena.name} genome", genome, kinds)](arena.settings)
