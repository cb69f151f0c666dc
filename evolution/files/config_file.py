"""Reading a file of settings, before anything is known of its game or method."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import Field, field_validator

from evolution.core.errors import InputError, shorten, validated
from evolution.core.settings import Settings
from evolution.files.disk import read_toml

COMPARING_TABLES = ("arms", "sweep", "games", "compare")
ConfigSource = str | Path | Mapping[str, Any] | None


class Tables(Settings):
    """A configuration file, before its tables are checked."""

    game: dict[str, Any] | None = None
    evolution: dict[str, Any] = Field(default_factory=dict)
    awareness: dict[str, Any] = Field(default_factory=dict)
    arms: dict[str, dict[str, Any]] = Field(default_factory=dict)  # the rest are for `compare`
    sweep: dict[str, Any] = Field(default_factory=dict)
    games: dict[str, dict[str, Any]] = Field(default_factory=dict)
    compare: dict[str, Any] = Field(default_factory=dict)

    @field_validator("games", mode="before")
    @classmethod
    def _check_games(cls, games: Any) -> Any:
        if not isinstance(games, Mapping):
            raise ValueError("give each game a table of settings under its name, as in [games.kuhn]")
        if stray := [name for name, table in games.items() if not isinstance(table, Mapping)]:
            raise ValueError(f"{stray[0]} is not a game. Write [games.NAME], and its settings under that")
        return games

    @field_validator("arms", mode="before")
    @classmethod
    def _by_name(cls, arms: Any) -> Any:
        if isinstance(arms, list | tuple):
            named = list(map(_listed_arm, arms))
        elif isinstance(arms, Mapping):
            named = [arm for name, table in arms.items() for arm in _dotted_arms(name, table)]
        else:
            return arms
        if twice := [name for name, count in Counter(name for name, _ in named).items() if count > 1]:
            raise ValueError(f"two arms are called {twice[0]!r}. Give each a name of its own")
        return dict(named)


def _listed_arm(table: Any) -> tuple[str, Any]:
    """The name and settings of one entry of `[[arms]]`. An entry with no `name` is named after what it sets."""
    if not isinstance(table, Mapping):
        raise ValueError(f"{shorten(repr(table))} is not an arm. Write [arms.NAME], and its settings under that")
    settings = {key: value for key, value in table.items() if key != "name"}
    described = ", ".join(f"{key}={value}" for key, value in settings.items())
    return str(table.get("name", described or "default")), settings


def _dotted_arms(name: str, table: Any) -> Iterator[tuple[str, Any]]:
    """Yield (name, settings). TOML reads `[arms.lr0.1]` as a table 1 inside lr0, but no setting begins with a digit."""
    if not isinstance(table, Mapping):
        raise ValueError(f"{name} is not an arm. Write [arms.NAME], with single brackets, and its settings under that")
    inner = {key: value for key, value in table.items() if str(key)[:1].isdigit() and isinstance(value, Mapping)}
    if not inner or len(inner) < len(table):
        yield name, {key: value for key, value in table.items() if key not in inner}
    for key, value in inner.items():
        yield from _dotted_arms(f"{name}.{key}", value)


class ConfigFile(NamedTuple):
    tables: Tables
    path: Path | None = None

    def place(self, table: str) -> str:
        """How a message names one of this file's tables."""
        return f"{self.path}, [{table}]" if self.path else f"[{table}]"


def read_config(source: ConfigSource) -> ConfigFile:
    if source is None or isinstance(source, Mapping):
        return ConfigFile(validated(Tables, source or {}, "The settings"))
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"config is {shorten(repr(source))}. Give a TOML file's path, or a mapping of tables.")
    document = read_toml(Path(source))
    if not document:
        raise InputError(f"{source} has no settings. Add a [game] or [evolution] table, or leave out --config.")
    outside = (key for key, value in document.items() if key not in ("arms", "games") and not isinstance(value, dict))
    stray = next(outside, None)
    if stray in Tables.model_fields and isinstance(document[stray], list):
        raise InputError(f"{source}: {stray} is a list, and must be one table. Write [{stray}], with single brackets.")
    if stray is not None:
        raise InputError(f"{source}: {stray!r} is outside any table. Put it under [game], [evolution] or [awareness].")
    tables = validated(Tables, document, str(source))
    for rules in (tables.game or {}, *tables.games.values()):
        rules.update({key: _beside(Path(source), key, value) for key, value in rules.items()})
    return ConfigFile(tables, Path(source))


def _beside(settings_file: Path, key: str, value: Any) -> Any:
    """A setting's value, with a `file` or `*_file` looked for beside the settings file first, as a player is."""
    if not (isinstance(value, str) and (key == "file" or key.endswith("_file"))):
        return value
    beside = settings_file.parent / value
    return str(beside) if os.path.isfile(beside) else value  # noqa: PTH113 - any length of name
