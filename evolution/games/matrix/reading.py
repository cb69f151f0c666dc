"""A table of payoffs from a file: a sheet, or a round robin's results."""

import hashlib
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from pydantic import BaseModel, Field

from evolution.core.errors import InputError, shorten, validated
from evolution.files.disk import read_bytes, read_json
from evolution.files.numbers import Locate
from evolution.files.sheets import Limit, Row, Sheet, read_tabs
from evolution.files.tables import table_under, without_summaries
from evolution.games.matrix.cells import is_payoff, payoffs_in
from evolution.games.matrix.matches import MAX_MATCHES, lists_matches, table_of_matches
from evolution.games.matrix.table import LIMIT_IN_WORDS, MAX_STRATEGIES, Table, check_size, name_key

_SQUARE = Limit(MAX_STRATEGIES, LIMIT_IN_WORDS, columns=MAX_STRATEGIES + 1, size=2**27)
_MATCHES = _SQUARE._replace(rows=MAX_MATCHES, advice=f"{MAX_MATCHES:,} matches, or {LIMIT_IN_WORDS}")


class _RoundRobin(BaseModel):
    players: list[str] = Field(min_length=1, max_length=MAX_STRATEGIES)
    payoffs: list[list[float]]
    par: float = 0
    nash: list[float] | None = None  # it has one if its game is zero-sum, of two seats


def read_table(path: Path, tab: str | None) -> Table:
    if path.suffix.lower() == ".json":
        return _round_robin(path)
    return _sheet(path, tab, hashlib.sha256(read_bytes(path, _SQUARE.size)).digest())


def _round_robin(path: Path) -> Table:
    document = read_json(path)
    if "players" not in document or "payoffs" not in document:
        raise InputError(f"{path} is not a round robin's results. Name its round-robin.json, or a CSV or xlsx file.")
    results = validated(_RoundRobin, document, str(path))
    names = tuple(results.players)
    if list(map(len, results.payoffs)) != [len(names)] * len(names):
        raise InputError(f"{path} lacks a payoff for some pair of its players. Play the round robin again.")
    payoffs = np.array(results.payoffs)
    if results.nash is not None:
        payoffs = results.par + (payoffs - payoffs.T) / 2  # both cells of a pair measure one thing
    return Table(place=str(path), rows=names, columns=names, payoffs=np.array([payoffs, payoffs.T]))


@lru_cache(maxsize=2)
def _sheet(path: Path, tab: str | None, _digest: bytes) -> Table:
    """Read a sheet's table. Settings are checked several times, so this is cached; the digest tells an edited file."""
    tops = [(top, heading) for top in read_tabs(path, _MATCHES, tab, only_top=True) if (heading := _heading(top))]
    if len(tops) > 1:
        tops = [(top, heading) for top, heading in tops if any(len(row.filled) > 2 for row in top.rows)] or tops
    if not tops:
        raise InputError(
            f"{path} has no table. Name the strategies in its first row and its first column, and give a payoff in "
            "every other cell."
        )
    if len(tops) > 1:
        raise InputError(
            f'{path} has tables in several tabs. Choose one under [game], as in tab = "{tops[0][0].tab}". If another '
            f'has the column player\'s payoffs, add column_tab = "{tops[1][0].tab}".'
        )
    ((top, heading),) = tops
    is_long = lists_matches(heading, [row for row in top.rows if row.number > heading.number])
    (sheet,) = read_tabs(path, _MATCHES if is_long else _SQUARE, top.tab or None)
    return table_of_matches(sheet, heading) if is_long else _square_table(sheet, heading)


def _heading(sheet: Sheet) -> Row | None:
    """The first row that is no title, if payoffs follow. A title is a single cell, or a comment that starts with #."""
    for row, below in pairwise(sheet.rows):
        heads_one_column = len(below.filled) == 2 and row.filled == below.filled[1:]
        is_comment = row.cells[0].startswith("#") and not (len(row.filled) == len(below.filled) > 2)
        if heads_one_column or (len(row.filled) > 1 and not is_comment):
            has_payoffs = any(is_payoff(cell) for lower in sheet.rows[1:] for cell in lower.cells[1:])
            return row if has_payoffs else None
    return None


def _square_table(sheet: Sheet, heading: Row) -> Table:
    """The table whose heading and first column name the strategies."""
    body = [row for row in sheet.rows if row.number > heading.number]
    side = min(row.filled[0] for row in body[:2])  # the column of the rows' names
    named = heading.cells[side : heading.filled[-1] + 1]
    if named == [row.cell(side) for row in body[: len(named)]]:  # as R writes it, with no corner
        heading = heading._replace(cells=["", *heading.cells])
    columns = range(side + 1, max(heading.filled[-1] + 1, side + 2))
    column_names = [heading.cell(column) for column in columns]
    keys = set(map(name_key, column_names))

    def has_payoffs(row: Row) -> bool:
        return name_key(row.cell(side)) in keys or 2 * sum(map(is_payoff, row.cells[side + 1 :])) > len(columns)

    table = table_under(sheet, heading, has_payoffs, lambda row: name_key(row.cell(side)) in keys)
    rows = table.rows
    while len(rows) > 1 and rows[-1].cells[0].startswith("#") and not any(map(is_payoff, rows[-1].cells[1:])):
        rows.pop()  # a comment
    row_names = table.column(side)
    if _lacks_names(heading.cell(side), column_names, row_names):
        raise InputError(
            f"{sheet.place}, row {heading.number}: numbers stand where the strategies' names belong. Add a first row "
            "and a first column of names or, if the numbers are the names, leave the corner empty."
        )
    check_size(sheet.place, len(rows), len(columns))
    table.check_widths()
    if stray := next((row for row in rows if any(row.cells[:side]) or any(row.cells[columns.stop :])), None):
        outside = stray.filled[0 if any(stray.cells[:side]) else -1]
        raise InputError(f"{sheet.at(stray, outside)} is outside the named rows and columns. Name it, or delete it.")

    def at_row(row: int) -> str:
        return sheet.at(rows[row], side)

    def at_column(column: int) -> str:
        return sheet.at(heading, columns[column])

    def at_cell(index: int) -> str:
        row, column = divmod(index, len(columns))
        pairing = f"{shorten(row_names[row], 30)} against {shorten(column_names[column], 30)}"
        return f"{sheet.at(rows[row], columns[column])} ({pairing})"

    _check_names(row_names, at_row)
    _check_names(column_names, at_column)
    cells = [cell for row in rows for cell in (row.cells + [""] * columns.stop)[columns.start : columns.stop]]
    payoffs = payoffs_in(cells, at_cell, sheet.separator).reshape(-1, len(rows), len(columns))
    kept_rows = without_summaries(row_names, np.hstack(list(payoffs)), at_row, may_be_partial=True)
    payoffs = payoffs[:, kept_rows]
    kept_columns = without_summaries(column_names, np.vstack(list(payoffs)).T, at_column, may_be_partial=True)
    down = tuple(str(row_names[row]) for row in kept_rows)
    across = tuple(str(column_names[column]) for column in kept_columns)
    return Table(place=sheet.place, rows=down, columns=across, payoffs=payoffs[:, :, kept_columns])


def _lacks_names(corner: str, column_names: Sequence[str], row_names: Sequence[str]) -> bool:
    """Whether payoffs stand where the names belong. An empty corner shows that such numbers are names."""
    if not corner or (set(column_names) == set(row_names) and not is_payoff(corner)):
        return False
    return all(map(is_payoff, row_names)) or all(map(is_payoff, column_names))


def _check_names(names: Sequence[str], locate: Locate) -> None:
    seen = set()
    for index, name in enumerate(names):
        if not name:
            raise InputError(f"{locate(index)}: the strategy has no name. Type one, or delete its row or column.")
        if name_key(name) in seen:
            raise InputError(f"{locate(index)}: a second strategy is called {shorten(name)!r}. Give each its own name.")
        seen.add(name_key(name))
