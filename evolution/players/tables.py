"""What a user gave as `--table`: whole tables of opponents with weights, of which one is drawn for each game."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from evolution.core.arena import Arena
from evolution.core.errors import InputError, shorten
from evolution.core.players import Opposition, Player, join_genomes
from evolution.files.config_file import ConfigSource
from evolution.files.outputs import CELLS
from evolution.files.run_folder import Run
from evolution.files.sheets import SHEET_SUFFIXES
from evolution.players.exports import from_document
from evolution.players.loading import (
    LoadedPlayers,
    ambiguous_name,
    built_in_name,
    is_built_in,
    load_player,
    load_players,
    lone_player,
    name_apart,
)
from evolution.players.sources import Form, PlayerSource, PlayerSources, Source, as_list, classify

TableSource = PlayerSource | tuple[PlayerSource, float]
TableSources = TableSource | Sequence[TableSource]

MAX_TABLES, MAX_GROUP = 64, 10_000
_LEAST_WEIGHT, _MOST_WEIGHT = 1e-9, 1e9
_NUMBER = re.compile(r"[-+]?(\d{1,20}\.?\d{0,30}|\.\d{1,30})(e[-+]?\d{1,2})?|\d{1,20}/0*[1-9]\d{0,20}", re.IGNORECASE)
_END_OF_A_PATH = re.compile(r"[/\\]|\.[a-z]", re.IGNORECASE)
_PLAYER_SUFFIXES = (".json", ".toml", *SHEET_SUFFIXES)
BOTH_GIVEN = (
    "--against seats its players together, and --table draws one whole table for each game. Give only one of them."
)


class Weighted(NamedTuple):
    player: PlayerSource
    weight: float


def weighted_tables(given: TableSources, folder: Path | None = None) -> list[Weighted]:
    """Read one table or several, each as `PLAYER`, `PLAYER=WEIGHT` or `(player, weight)`. Paths may lie in `folder`."""
    tables = [_weighted(table, folder) for table in as_list(given)]  # type: ignore[arg-type]
    if len(tables) > MAX_TABLES:
        raise InputError(f"There are {len(tables)} tables, and the limit is {MAX_TABLES}. Put players in one folder.")
    return tables


def _weighted(table: Any, folder: Path | None) -> Weighted:
    if isinstance(table, tuple | list) and len(table) == 2 and not isinstance(table[0], Real):
        return Weighted(table[0], checked_weight(table[1], str(table[0])))
    if not isinstance(table, str) or "=" not in table or table.lstrip().startswith("{"):
        return Weighted(table, 1.0)
    name, _, weight = (part.strip() for part in table.rpartition("="))
    is_a_path = any(os.path.exists(Path(place, table)) for place in (".", folder or "."))  # noqa: PTH110 - any length
    if is_a_path or (_END_OF_A_PATH.search(weight) and not _NUMBER.fullmatch(weight)):
        return Weighted(table, 1.0)
    return Weighted(name, checked_weight(weight, name))


def checked_weight(weight: object, name: str) -> float:
    """A table's weight, from a number or from its text."""
    if isinstance(weight, str) and _NUMBER.fullmatch(weight):
        weight = Fraction(weight)
    if isinstance(weight, bool) or not isinstance(weight, Real) or not _LEAST_WEIGHT <= float(weight) <= _MOST_WEIGHT:
        shown = f"{float(weight):g}" if isinstance(weight, Real) else shorten(repr(weight))
        raise InputError(
            f"The table {shorten(name, 60)} has the weight {shown}. Give a number above 0 and up to {_MOST_WEIGHT:,.0f}, "
            "such as 3, 0.25 or 1/8, or leave the table out."
        )
    return float(weight)


def group_members(source: Source) -> list[Source]:
    """The players, if one name stands for many, each of whom fills a table with its copies. Otherwise none."""
    folder = Path(source.name)
    if source.form not in (Form.RUN, Form.NAME) or not source.name or not os.path.isdir(folder):  # noqa: PTH112
        return []
    if (folder / "run.json").is_file():
        return list(map(classify, _elites_of(source)))
    paths = sorted(filter(_is_a_player, folder.iterdir()), key=lambda path: path.name)
    if not paths and source.typed and is_built_in(source.typed):
        return []
    if not 0 < len(paths) <= MAX_GROUP:
        raise InputError(
            f"The folder {folder} is no run, and holds {len(paths):,} players. As a table it needs from 1 to "
            f"{MAX_GROUP:,} exports, rule files or runs."
        )
    return list(map(classify, paths))


def _elites_of(source: Source) -> list[Player]:
    """The elites of a run's maps, if it has any. With several roles, each player has an elite of every role."""
    run = Run(source.name)
    names = [[cell.name for cell in style_map.cells] for style_map in run.result.maps]
    if not any(names):
        return []
    arena, champion = from_document(run.result.player, name=source.name, place=source.place)
    by_role, place = [], str(run.path / CELLS)
    for role, cells in enumerate(names):
        elites = [from_document(export, name=source.name, place=place)[1] for export in run.cell_exports(cells)]
        by_role.append(arena.split(np.array([elite.genes for elite in elites or [champion]]))[role])
    return [Player.of_genes(source.name, genes, arena.genome_kind) for genes in join_genomes(by_role)]


def _is_a_player(path: Path) -> bool:
    is_hidden = path.name.startswith((".", "~$"))  # the second is a spreadsheet's lock
    return not is_hidden and (path.suffix.lower() in _PLAYER_SUFFIXES or (path / "run.json").is_file())


def load_table(arena: Arena, source: Source) -> Opposition:
    """Load a source as `load_player` does, but allow a group, whose players each fill a table."""
    if members := group_members(source):
        return _group(arena, source, (load_player(arena, member) for member in members))
    return load_player(arena, source)


def _group(arena: Arena, source: Source, members: Iterable[Opposition]) -> Opposition:
    if source.typed and built_in_name(arena, source.typed):
        raise ambiguous_name(arena, source)
    return Opposition(name_apart(arena, source.name), tuple(map(lone_player, members)), is_group=True)


def match_up(
    players: Sequence[PlayerSource],
    against: PlayerSources,
    game: str | None,
    config: ConfigSource,
    *,
    table: TableSources = (),
    genome: str | None = None,
    allow_code: bool = False,
) -> tuple[LoadedPlayers, Opposition]:
    """The players, who come first among those loaded, and whom they meet."""
    opponents, tables = as_list(against), weighted_tables(table)
    if opponents and tables:
        raise InputError(BOTH_GIVEN)
    if not (opponents or tables):
        raise InputError("There is nobody to play. Name an opponent with --against.")
    sources = [classify(each.player) for each in tables]
    groups = list(map(group_members, sources))
    seated = [member for source, members in zip(sources, groups, strict=True) for member in members or [source]]
    loaded = load_players(
        [*players, *opponents, *seated], game=game, config=config, genome=genome, allow_code=allow_code
    )
    if opponents:
        return loaded, Opposition.joined(loaded.oppositions[len(players) :])
    found: Iterator[Opposition] = iter(loaded.oppositions[len(players) :])
    whole_tables = [
        _group(loaded.arena, source, [next(found) for _ in members]) if members else next(found)
        for source, members in zip(sources, groups, strict=True)
    ]
    return loaded, Opposition.drawn(whole_tables, [each.weight for each in tables])
