"""Reading a file of settings, before anything is known of its game or method."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import Field

from evolution.core.errors import InputError, shorten, validated
from evolution.core.settings import Settings
from evolution.runs.files import read_toml

ConfigSource = str | Path | Mapping[str, Any] | None


class Tables(Settings):
    """A configuration file, before its tables are checked."""

    game: dict[str, Any] | None = None
    evolution: dict[str, Any] = Field(default_factory=dict)
    awareness: dict[str, Any] = Field(default_factory=dict)
    arms: dict[str, dict[str, Any]] = Field(default_factory=dict)  # these two are for `compare`
    sweep: dict[str, Any] = Field(default_factory=dict)


class ConfigFile(NamedTuple):
    tables: Tables
    path: Path | None = None

    def place(self, table: str) -> str:
        """How a message names one of its tables."""
        return f"{self.path}, [{table}]" if self.path else f"[{table}]"


def read_config(source: ConfigSource) -> ConfigFile:
    if source is None or isinstance(source, Mapping):
        return ConfigFile(validated(Tables, source or {}, "The settings"))
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"config is {shorten(repr(source))}. Give a TOML file's path, or a mapping of tables.")
    document = read_toml(Path(source))
    if not document:
        raise InputError(f"{source} has no settings. Add a [game] or [evolution] table, or leave out --config.")
    stray = next((key for key, value in document.items() if not isinstance(value, dict)), None)
    if stray is not None:
        raise InputError(f"{source}: {stray!r} is outside any table. Put it under [game], [evolution] or [awareness].")
    return ConfigFile(validated(Tables, document, str(source)), Path(source))
