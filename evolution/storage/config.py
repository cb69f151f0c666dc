"""A run's settings, from the game's defaults, a preset, a file and flags, each overriding the one before."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from evolution.arena import Arena
from evolution.errors import InputError, choose, suggestion, validated
from evolution.method import MethodSettings
from evolution.methods import method_class, method_names
from evolution.registry import arena_class, make_arena, with_genome
from evolution.settings import Count, Games, SeedNumber, Settings
from evolution.storage.files import read_toml

MAX_GENERATIONS = 1_000_000
_STOPPING = ("generations", "budget", "patience")

ConfigSource = str | Path | Mapping[str, Any] | None
Names = Annotated[
    tuple[str, ...],
    BeforeValidator(lambda value: [value] if isinstance(value, str) else value),
    Field(max_length=64),
]


class Tables(Settings):
    """A configuration file, before its tables are checked."""

    game: dict[str, Any] | None = None
    evolution: dict[str, Any] = Field(default_factory=dict)
    awareness: dict[str, Any] = Field(default_factory=dict)


class Plan(Settings):
    """The keys of [evolution] that no method owns."""

    method: str = "hall-of-fame"
    genome: str | None = None
    seed: SeedNumber = 0
    generations: Annotated[Count, Field(le=MAX_GENERATIONS)] | None = None
    budget: Annotated[Count, Field(le=10**13)] | None = None
    patience: Count | None = None
    against: Names = ()
    origin: str | None = Field(default=None, alias="from")


class Awareness(Settings):
    every: Count = 20
    tournaments: Games = 1000
    against: Names = ()
    final: Games | None = None  # the champion's games against each; by default, as many as `evaluate` plays


@dataclass(frozen=True, kw_only=True)
class Config:
    arena: Arena
    plan: Plan
    method_settings: MethodSettings
    awareness: Awareness
    unused: tuple[str, ...] = ()  # settings given that belong to other methods

    def tables(self) -> dict[str, Any]:
        """Every setting, as a file that `resolve` reads back."""
        evolution = self.plan.model_dump(mode="json", by_alias=True, exclude_none=True)
        return {
            "game": self.arena.settings.model_dump(mode="json"),
            "evolution": evolution | self.method_settings.model_dump(mode="json"),
            "awareness": self.awareness.model_dump(mode="json", exclude_none=True),
        }


def read_config(source: ConfigSource) -> tuple[Tables, str]:
    """The tables, and how to name their place in a message."""
    if source is None or isinstance(source, Mapping):
        return validated(Tables, source or {}, "The settings"), ""
    document = read_toml(Path(source))
    if not document:
        raise InputError(f"{source} has no settings. Add a [game] or [evolution] table, or leave out --config.")
    stray = next((key for key, value in document.items() if not isinstance(value, dict)), None)
    if stray is not None:
        raise InputError(f"{source}: {stray!r} is outside any table. Put it under [game], [evolution] or [awareness].")
    return validated(Tables, document, str(source)), f"{source}, "


def resolve(
    game: str,
    tables: Tables,
    *,
    place: str = "",
    preset: str | None = None,
    flags: Mapping[str, Any] | None = None,
) -> Config:
    presets = arena_class(game).presets
    base = Tables() if preset is None else Tables(**presets[choose(f"{game} preset", preset, presets)])
    flags = {key: value for key, value in (flags or {}).items() if value not in (None, (), [])}
    _check_keys(tables.evolution, f"{place}[evolution]")
    given: dict[str, Any] = {}
    for layer in (base.evolution, tables.evolution, flags):
        given = _overridden(given, layer)
    place_of = f"{place}[evolution]" + (" and flags" if flags else "") if tables.evolution else "The flags"

    plan = validated(Plan, _own_keys(Plan, given), place_of)
    arena = make_arena(game, (base.game or {}) | (tables.game or {}), place=f"{place}[game]")
    arena = with_genome(arena, plan.genome or arena.genome)
    general = arena.defaults(None)
    name = given.get("method") or ("fixed" if plan.against else general.get("method", plan.method))
    if "against" in flags and "method" not in flags and not method_class(name).uses_opponents:
        name = "fixed"  # the flag overrides a method that could not use it
    model = method_class(name).settings_model
    merged = _overridden(_overridden({"generations": 100}, arena.defaults(name)), given)
    merged |= {"method": name, "genome": arena.genome}
    awareness = general.get("awareness", {}) | base.awareness | tables.awareness
    return Config(
        arena=arena,
        plan=validated(Plan, _own_keys(Plan, merged), place_of),
        method_settings=validated(model, _own_keys(model, merged), place_of),
        awareness=validated(Awareness, awareness, f"{place}[awareness]"),
        unused=tuple(key for key in tables.evolution if key not in _keys(Plan) + _keys(model)),
    )


def _overridden(lower: Mapping[str, Any], upper: Mapping[str, Any]) -> dict[str, Any]:
    """A layer that says when to stop replaces all that the lower one says of it."""
    replaced = _STOPPING if any(key in upper for key in _STOPPING) else ()
    return {key: value for key, value in lower.items() if key not in replaced} | dict(upper)


def _keys(model: type[Settings]) -> list[str]:
    return [field.alias or name for name, field in model.model_fields.items()]


def _own_keys(model: type[Settings], table: Mapping[str, Any]) -> dict[str, Any]:
    return {key: table[key] for key in _keys(model) if key in table}


def _check_keys(table: Mapping[str, Any], place: str) -> None:
    """One file may serve several methods, so a key is wrong only if no method has it."""
    models: list[type[Settings]] = (
        [Plan, *(method_class(name).settings_model for name in method_names())] if table else []
    )
    known = dict.fromkeys(key for model in models for key in _keys(model))
    if faults := [f"{place}: has no setting {key!r}. {suggestion(key, known)}" for key in table if key not in known]:
        raise InputError("\n".join(faults))
