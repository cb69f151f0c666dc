"""The arms of a comparison, from a list of methods, named `[arms]` and a `[sweep]`."""

import json
import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from evolution.core.errors import InputError, shorten, suggestion
from evolution.files.config_file import ConfigFile, Tables

MAX_ARMS, MAX_RUNS = 200, 5000
_OTHER_TABLES = ("game", "awareness")
Flat = dict[str, Any]  # keys of [evolution] as they are, and the others as "game.seats"


def flattened(tables: Mapping[str, Any]) -> Flat:
    """A file's or an arm's tables by dotted key, such as "game.seats", "mutation" or "roles.host.mutation"."""
    flat: Flat = {}
    for key, value in tables.items():
        if key in (*_OTHER_TABLES, "evolution") and (value is None or isinstance(value, Mapping)):
            flat |= {f"{key}.{name}".removeprefix("evolution."): setting for name, setting in (value or {}).items()}
        else:
            flat[key.removeprefix("evolution.")] = value
    roles = flat.get("roles")
    if isinstance(roles, Mapping) and all(isinstance(table, Mapping) for table in roles.values()):
        flat |= {f"roles.{role}.{key}": table[key] for role, table in flat.pop("roles").items() for key in table}
    return flat


def as_tables(flat: Flat) -> Tables:
    tables: dict[str, dict[str, Any]] = {}
    for key, value in flat.items():
        table, _, inner = key.partition(".")
        table, inner = (table, inner) if table in _OTHER_TABLES and inner else ("evolution", key)
        keys = tables.setdefault(table, {})
        if key.startswith("roles.") and key.count(".") > 1:
            role, _, inner = key.removeprefix("roles.").rpartition(".")
            keys = keys.setdefault("roles", {}).setdefault(role, {})
        keys[inner] = value
    return Tables(**tables)


def list_arms(
    methods: Sequence[str], file: ConfigFile, runs_each: int, *, only: Sequence[str] | None = None
) -> dict[str, Flat]:
    """What each arm changes in the shared tables. `only` picks some of the methods and named arms."""
    named = {name: flattened(table) for name, table in file.tables.arms.items()}
    sweep = flattened(file.tables.sweep)
    if isinstance(methods, str) or len({*methods, *named}) < len(methods) + len(named):
        raise InputError("Name each method or arm once, such as: evopoker compare sampling league")
    named = {method: {"method": method} for method in methods} | named
    if not named and not sweep:
        raise InputError(
            "There is nothing to compare. Name methods, or give --config a file with [arms.NAME] or [sweep]."
        )
    _check_sweep(sweep, named, file, runs_each)
    if stray := next((name for name in only or () if name not in named), None):
        raise InputError(f"only_arms names {shorten(stray)!r}, and there is no such arm. {suggestion(stray, named)}")
    named = {name: changes for name, changes in named.items() if only is None or name in only}

    arms = {}
    for name, changes in (named or {"": {}}).items():
        for values in product(*sweep.values()):
            swept = dict(zip(sweep, values, strict=True))
            arms[arm_name(name, swept)] = changes | swept
    return arms


def arm_name(name: str, swept: Flat) -> str:
    words = [f"{key.removeprefix('game.')}={shown(value)}" for key, value in swept.items()]
    return ", ".join(filter(None, [name, *words]))


class Sweep(NamedTuple):
    """Each of the `names` has an arm at every combination of the `values`."""

    names: list[str]
    values: dict[str, Sequence[Any]]

    @classmethod
    def of(cls, methods: Sequence[str], file: ConfigFile) -> "Sweep":
        return cls([*methods, *file.tables.arms] or [""], flattened(file.tables.sweep))


def shown(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _check_sweep(sweep: Flat, named: Mapping[str, Flat], file: ConfigFile, runs_each: int) -> None:
    place = file.place("sweep")
    for key, values in sweep.items():
        if not isinstance(values, list | tuple | range) or not values:
            raise InputError(
                f"{place}: {key} is {shorten(repr(values))}. List the values to try, such as {key} = [0.1, 0.3]."
            )
    count = max(len(named), 1) * math.prod(map(len, sweep.values()))
    if count > MAX_ARMS or count * runs_each > MAX_RUNS:
        raise InputError(
            f"This asks for {count:,} arms and {count * runs_each:,} runs; the limits are {MAX_ARMS} and {MAX_RUNS:,}. "
            "Sweep fewer values, or use fewer seeds."
        )
    for key, values in sweep.items():
        if len(set(map(shown, values))) < len(values):
            raise InputError(f"{place}: {key} lists a value twice. Remove one.")
        if setters := [name for name, changes in named.items() if key in changes]:
            raise InputError(f"{place}: the arm {setters[0]!r} sets {key} too. Set it in one place.")
    if any("seed" in changes for changes in (sweep, *named.values())):
        raise InputError("Every arm runs on the same seeds, so it cannot set one. Choose them with --seeds and --seed.")
    if "" in named:
        raise InputError(f"{file.place('arms')}: an arm has an empty name. Give it one.")


def differing_settings(settings: Sequence[Flat]) -> list[str]:
    """The keys whose values are not the same in all arms that have them."""
    keys = dict.fromkeys(key for arm in settings for key in arm)
    return [key for key in keys if len({shown(arm[key]) for arm in settings if key in arm}) > 1]
