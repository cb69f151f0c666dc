"""A class's robots, from a sheet as a teacher saves it: a name and some probabilities a row."""

import re
import unicodedata
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from evolution.core.arrays import Array
from evolution.core.errors import InputError, shorten
from evolution.files.numbers import is_number, readings
from evolution.files.sheets import Limit, Row, Sheet, column_letters, read_rows
from evolution.files.tables import SheetTable, is_date, table_under, without_summaries
from evolution.games.kuhn.headers import Meaning, meaning_of

MAX_ROBOTS = 2000
_LIMIT = Limit(MAX_ROBOTS, f"{MAX_ROBOTS:,} robots. Split the class")
# The headings of a column of names, the likeliest first.
_NAME_HEADINGS = (
    "robot|bot|r?o?bots?name|nameof.*robot",
    "(?!.*(raise|call)).*robot.*",
    "name",
    "(?!user).*name.*",
    "team",
)
_DATE_SERIALS = range(30_000, 70_000)  # what Excel stores for the years 1982 to 2091


class FaultyRow(NamedTuple):
    row: int
    name: str
    faults: list[str]  # each with its place and cure


class ClassSheet(NamedTuple):
    robots: dict[str, Array | None]  # the genes of each, in the sheet's order
    left_out: list[FaultyRow]


class _Layout(NamedTuple):
    name: int
    genes: list[int]
    remarks: int | None  # the column right of the genes, if it is for words


def read_class(
    path: Path,
    genes: Sequence[str],
    *,
    by_name_alone: Collection[str] = (),
    tab: str | None = None,
    skip_faulty: bool = False,
) -> ClassSheet:
    """Read a class's robots. A row that has only a name from `by_name_alone` gets None for its genes."""
    table = _table(read_rows(path, _LIMIT, tab), genes, by_name_alone)
    if not table.rows:
        raise InputError(f"{path} has no robots. Give each a row, with its name and {len(genes)} probabilities.")
    layout = _layout(table, genes)
    rows = [row for row in table.rows if any(map(row.cell, [layout.name, *layout.genes]))]
    if len(rows) > MAX_ROBOTS:
        raise InputError(f"{path} has {len(rows):,} robots, and the limit is {_LIMIT.advice}.")
    names = [unicodedata.normalize("NFC", str(row.cell(layout.name))) for row in rows]
    values = np.array([[_number(row.cell(column)) for column in layout.genes] for row in rows]).reshape(-1, len(genes))
    whole = np.flatnonzero(~np.isnan(values).any(axis=1))
    labels, places = [names[index] for index in whole], [table.sheet.at(rows[index], layout.name) for index in whole]
    kept = without_summaries(labels, values[whole], places.__getitem__, may_be_partial=len(whole) < len(rows))
    summaries = set(np.delete(whole, kept).tolist())
    found, first_row = ClassSheet({}, []), dict[str, int]()
    for index, (row, name) in enumerate(zip(rows, names, strict=True)):
        if index in summaries:
            continue
        is_named_alone = name.casefold() in by_name_alone and not any(map(row.cell, layout.genes))
        faults = [] if is_named_alone else _cell_faults(table, row, layout, genes)
        where = f"row {row.number}, column {column_letters(layout.name)}"
        if not name:
            faults.insert(0, f"{where}: the robot has no name. Give it one.")
        elif earlier := first_row.get(name.casefold()):
            faults.insert(0, f"{where}: the name {shorten(name)!r} is already in row {earlier}. Rename one of them.")
        elif not (faults and skip_faulty):  # a row that is left out leaves its name to a second try
            first_row[name.casefold()] = row.number
        if faults:
            found.left_out.append(FaultyRow(row.number, name, faults))
        else:
            found.robots[name] = None if is_named_alone else values[index]
    if found.left_out and not (skip_faulty and found.robots):
        raise refusal(path, found.left_out, can_skip=bool(found.robots))
    return found


def refusal(path: Path, rows: list[FaultyRow], *, can_skip: bool = False) -> InputError:
    """The error that lists every fault of these rows."""
    faults = [fault for row in rows for fault in row.faults]
    count = "1 cell" if len(faults) == 1 else f"{len(faults)} cells"
    way_on = ", or add --skip-faulty to play without those rows" if can_skip else ""
    return InputError("\n  ".join([f"{path} has {count} to mend. Mend each{way_on}:", *faults]))


def _number(cell: str) -> float:
    """A cell's number, or NaN. Each student may use either decimal mark, since no probability has thousands."""
    return float(readings(cell)[0]) if is_number(cell) and not readings(cell)[0].currency else np.nan


def _is_probability(cell: str) -> bool:
    return 0 <= _number(cell) <= 1


def _key(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


def _cell_faults(table: SheetTable, row: Row, layout: _Layout, genes: Sequence[str]) -> list[str]:
    if overflow := table.overflow(row):
        return [overflow]
    if layout.remarks is not None and _is_probability(row.cell(layout.remarks)):
        return [
            f"row {row.number}, column {column_letters(layout.remarks)}: the row has more numbers than the header has "
            "genes. Remove the extra cell or, if a comma split a number or a name, put that in quotes."
        ]
    return [
        f"row {row.number}, column {column_letters(column)} ({gene}): {_fault(row.cell(column))}"
        for gene, column in zip(genes, layout.genes, strict=True)
        if not _is_probability(row.cell(column))
    ]


def _fault(cell: str) -> str:
    if not cell:
        return "the cell is empty. Fill in a probability from 0 to 1."
    if is_date(cell) or _number(cell) in _DATE_SERIALS:
        return (
            f"{shorten(cell)!r} looks like a fraction that the spreadsheet turned into a date. "
            "Type it as =1/3 or 0.333, in a cell formatted as a number."
        )
    if np.isnan(_number(cell)):
        return f"{shorten(cell)!r} is not a number. Write it like 0.25, 1/4 or 25%."
    return f"{cell} is outside 0 to 1. Write a probability, or add % if it is a percentage."


def _table(sheet: Sheet, genes: Sequence[str], by_name_alone: Collection[str]) -> SheetTable:
    """The robots' rows, under their heading if they have one. Titles above them are passed over."""
    ours, numbering = set(map(_key, genes)), [str(number) for number in range(1, len(genes) + 1)]

    def is_robot(row: Row) -> bool:
        numbers = list(filter(is_number, row.cells))
        return len(numbers) >= len(genes) // 3 or sum(map(_is_probability, numbers)) >= 2

    def is_entry(row: Row) -> bool:
        is_named_alone = any(cell.casefold() in by_name_alone for cell in row.cells)
        return is_robot(row) or len(row.filled) > len(genes) // 2 or is_named_alone

    def under(heading: Row | None, rows: list[Row]) -> SheetTable:
        return table_under(sheet._replace(rows=rows), heading, is_entry, lambda _: True)

    heading = None
    for index, row in enumerate(sheet.rows):
        names_genes = len(ours.intersection(map(_key, row.cells))) > len(genes) // 2
        if names_genes or list(filter(is_number, row.cells)) == numbering:
            return under(row, sheet.rows)
        is_wide = len(row.filled) >= len(genes)
        # Only a row that merely groups the columns, as "Ann" and "Beth" do, may stand above the heading.
        if is_robot(row) or (heading and not (is_wide and len(set(heading.cells[1:]) - {""}) <= 4)):
            return under(heading, sheet.rows if heading else sheet.rows[index:])
        if is_wide:
            heading = row
    return under(None, [])


def _meanings(table: SheetTable, genes: Sequence[str]) -> list[Meaning]:
    """What each heading says of a gene, with the title of its group of columns if a row above has those."""
    cards, header = {gene[-1].lower() for gene in genes}, table.heading.cells
    meanings = [meaning_of(cell, cards) for cell in header]
    singles = [cell for cell in header if len(cell) == 1]
    if len(set(singles)) == len(singles) >= min(len(genes), 9):
        return [Meaning("", "", "")] * len(header)  # columns that are merely lettered or numbered
    above = [row for row in table.sheet.rows if row.number < table.heading.number]
    for titles in reversed(above[-2:]):
        group = Meaning("", "", "")
        for column in range(len(header)) if len(titles.filled) > 1 else ():
            group = meaning_of(titles.cell(column), cards) if titles.cell(column) else group
            meanings[column] = meanings[column].under(group) if any(meanings[column]) else meanings[column]
    return meanings


def _layout(table: SheetTable, genes: Sequence[str]) -> _Layout:
    """Find the columns. A gene takes the column whose heading means it, or else the next column of probabilities."""
    path, header, meanings = table.sheet.place, table.heading.cells, _meanings(table, genes)
    keys = list(map(_key, header))
    width = 1 + max(row.filled[-1] for row in ([table.heading] if header else table.rows))
    columns = [list(filter(None, table.column(column))) for column in range(max(width, len(header)))]
    meant = {gene: Meaning(*gene.lower().split("_")) for gene in genes}
    named: dict[str, int] = {}
    for gene in genes:
        headed = [column for column, key in enumerate(keys) if key == _key(gene) or meanings[column] == meant[gene]]
        if len(headed) > 1:
            raise InputError(
                f"{path} has two columns for {gene}: {' and '.join(map(column_letters, headed[:2]))}. Rename or delete one."
            )
        if headed:
            named[gene] = headed[0]
    unknown = (cell for cell in header if _key(cell) not in map(_key, genes))
    if strays := [cell for cell in unknown if re.fullmatch(r"(ann|beth)(raise|call|high)\w", _key(cell))]:
        raise InputError(
            f"{path} has the column {strays[0]}, which this game lacks. Give the sheet's own --ranks and --variant."
        )
    free = [column for column in range(width) if column not in named.values()]
    likely = [column for column in free if _mostly(_is_probability, columns[column])]
    name = _name_column(keys, columns, free, first_gene=min([*named.values(), *likely], default=1))
    if name is None:
        raise InputError(f"{path} has no column of robots' names. Add one, headed 'name'.")

    wanted = len(genes) - len(named)
    likely = [column for column in likely if column != name]
    if wanted and len(likely) != wanted:  # faulty cells can hide a column, so try those after the name
        following = [column for column in free if column > name][:wanted]
        if len(following) < wanted or not set(likely) <= set(following):
            raise InputError(
                f"{path} has {len(likely) + len(named)} columns of probabilities, and this game needs {len(genes)}. "
                f"Check --ranks, or head the columns as `evopoker kuhn template` does: {', '.join(genes)}."
            )
        likely = following
    by_position = iter(likely)
    placed = [named[gene] if gene in named else next(by_position) for gene in genes]
    for gene, column in zip(genes, placed, strict=True):
        if header and gene not in named and not meanings[column].allows(meant[gene]):
            raise InputError(
                f"{path}, column {column_letters(column)}, is headed {shorten(header[column])!r}, but by its position it is "
                f"{gene}. Head the columns with these names, or put them in this order: {', '.join(genes)}."
            )
    after = max(placed) + 1
    is_words = after < len(keys) and re.search("comment|note|remark|name|mail|time|date", keys[after]) and after != name
    return _Layout(name, placed, after if is_words else None)


def _name_column(keys: list[str], columns: list[list[str]], free: list[int], *, first_gene: int) -> int | None:
    for pattern in _NAME_HEADINGS:
        headed = [column for column, key in enumerate(keys) if re.fullmatch(pattern, key)]
        if headed := [column for column in headed if pattern == "name" or not _mostly(_is_address, columns[column])]:
            return headed[0]
    texts = [column for column in free if any(not is_number(cell) and not is_date(cell) for cell in columns[column])]
    before = [column for column in free if column < first_gene and columns[column]]
    worded = [column for column in before if column in texts]
    for choices in (worded[::-1], before if not worded else [], texts):
        if usable := [column for column in choices if not _mostly(_is_address, columns[column])]:
            return usable[0]
    return None


def _mostly(holds: Callable[[str], bool], cells: list[str]) -> bool:
    return 2 * sum(map(holds, cells)) > len(cells)


def _is_address(cell: str) -> bool:
    """Whether a cell is an e-mail address, which must not end up on the page for the class."""
    return bool(re.fullmatch(r"\S+@\S+\.\S+", cell))
