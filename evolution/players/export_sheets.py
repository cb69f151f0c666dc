"""An export's JSON document as a sheet with a row for each genome, and back."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from evolution.core.errors import InputError, shorten
from evolution.core.registry import make_arena
from evolution.core.text import printable
from evolution.files import migrations
from evolution.files.disk import check_format, spreadsheet_text
from evolution.files.numbers import read_floats
from evolution.files.sheets import MAX_CELL, Row, Sheet, column_letters, csv_text
from evolution.files.tables import table_under
from evolution.players.exports import FORMAT

_SHEET_HEAD = ["format", "game", "genome", "settings", "weight"]


def to_sheet(document: dict[str, Any], labels: Sequence[str]) -> str:
    """A row a genome: the champion, with no weight, and then any mixture's members."""
    if "genes" not in document:
        raise InputError("A scripted player has no genes to put in a sheet. Export it as json.")
    settings = document["settings"]
    if "trained_for" in document:  # a sheet has no column for it
        settings = settings | {"trained_for": document["trained_for"]}
    if len(cell := json.dumps(settings)) > MAX_CELL:
        raise InputError(
            f"This game's settings take {len(cell):,} characters, and a sheet's cell holds {MAX_CELL:,}. Export it as json."
        )
    head = [document["format"], spreadsheet_text(document["game"]), spreadsheet_text(document["genome"]), cell]
    members = ([*head, member["weight"], *member["genes"]] for member in document.get("mixture", []))
    return csv_text([[*_SHEET_HEAD, *map(spreadsheet_text, labels)], [*head, "", *document["genes"]], *members])


def sheet_document(sheet: Sheet, place: str) -> dict[str, Any]:
    """The JSON document that says what an exported sheet does. Columns go by their names, and rows by their weights."""
    heading = next((row for row in sheet.rows[:-1] if row.cells[:5] == _SHEET_HEAD), None)
    table = table_under(sheet, heading, lambda row: len(row.filled) > 3, lambda _: True)
    if not heading or not table.rows:
        raise InputError(
            f"{place} is not an exported player: that starts with {','.join(_SHEET_HEAD)}. Export it again."
        )
    table.check_widths()
    names, first = heading.cells[5 : heading.filled[-1] + 1], table.rows[0]
    for row in table.rows:
        if row.cells[1:4] != first.cells[1:4] or _numbers(sheet, row, range(1)) != _numbers(sheet, first, range(1)):
            raise InputError(
                f"{place}: row {row.number} is for another game, genome or settings than row {first.number}. Make them the same."
            )
    columns = range(5, 5 + len(names))
    champions = [_numbers(sheet, row, columns) for row in table.rows if not row.cell(4)]
    weighted = [_numbers(sheet, row, range(4, columns.stop)) for row in table.rows if row.cell(4)]
    if len(champions) > 1:
        raise InputError(
            f"{place} has {len(champions)} rows with no weight, and only the champion's has none. Fill the others in."
        )
    try:
        settings = json.loads(first.cell(3))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{place}, row {first.number}, is cut off or changed: {error}. Export it again.") from None
    (version,) = _numbers(sheet, first, range(1))
    document: dict[str, Any] = {"format": int(version) if version.is_integer() else None, "game": first.cell(1)}
    document |= {"genome": first.cell(2), "settings": settings}
    if isinstance(document["settings"], dict) and "trained_for" in document["settings"]:
        document["trained_for"] = document["settings"].pop("trained_for")
    order = _gene_order(names, document, place)
    members = [{"weight": weight, "genes": [genes[column] for column in order]} for weight, *genes in weighted]
    champion = [champions[0][column] for column in order] if champions else None
    return document | {"genes": champion, "mixture": members or None}


def _gene_order(names: list[str], document: dict[str, Any], place: str) -> Sequence[int]:
    """Each gene's column."""
    check_format(document, FORMAT, place)
    genome = migrations.export(document)["genome"]
    arena = make_arena(document["game"], document["settings"], genome=genome, place=f"{place}, settings")
    found, wanted = list(map(_plain_header, names)), list(map(_plain_header, arena.labels))
    numbered = [f"gene {number}" for number in range(1, len(found) + 1)]
    if found in (wanted, numbered) or len(found) != len(wanted):  # a wrong count is reported with the genes
        return range(len(found))
    columns = {name: column for column, name in enumerate(found)}
    if columns.keys() == set(wanted) and len(columns) == len(wanted):
        return [columns[name] for name in wanted]
    gene = next(gene for gene, name in enumerate(found) if name != wanted[gene])
    raise InputError(
        f"{place}: column {column_letters(len(_SHEET_HEAD) + gene)} is headed {shorten(names[gene])!r}, where this genome has "
        f"{arena.labels[gene]!r}. Restore the header, or export it again."
    )


def _plain_header(text: str) -> str:
    return " ".join(printable(text).lstrip("'").casefold().split())


def _numbers(sheet: Sheet, row: Row, columns: range) -> list[float]:
    """An export has no thousands marks, so whichever mark a spreadsheet saved it with is decimal."""
    cells = [row.cell(column).replace(",", ".") for column in columns]
    numbers = read_floats(cells, lambda index: sheet.at(row, columns[index]), assumed_mark=".")
    if np.isnan(numbers).any():
        column = columns[int(np.isnan(numbers).argmax())]
        raise InputError(
            f"{sheet.at(row, column)}, is cut off or changed: {shorten(row.cell(column))!r} is not a number. Mend it, "
            "or export it again."
        )
    return list(numbers.tolist())
