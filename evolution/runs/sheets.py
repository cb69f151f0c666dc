"""CSV, TSV and xlsx files as rows of text."""

import csv
import io
import zipfile
from datetime import date, time
from itertools import islice
from pathlib import Path

from evolution.core.errors import InputError
from evolution.runs.files import read_bytes, read_text

MAX_BYTES = 2**24
MAX_UNPACKED = 2**27
MAX_ROWS, MAX_COLUMNS = 20_000, 500  # of a workbook; those past them are not read


def read_rows(path: Path) -> list[list[str]]:
    """Cells without stray spaces. A workbook's dates come as ISO text."""
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise InputError(f"{path} is in a format that evopoker does not read. Save it as xlsx or CSV.")
    rows = _workbook_rows(path) if path.suffix.lower() in (".xlsx", ".xlsm") else _text_rows(path)
    return [[" ".join(cell.split()) for cell in row] for row in rows]


def _text_rows(path: Path) -> list[list[str]]:
    text = read_text(path, MAX_BYTES)

    def split(separator: str) -> list[list[str]]:
        return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True))

    def width(rows: list[list[str]]) -> int:
        """The widest row's cells, with decimal commas unable to pass for separators."""
        filled = sorted(len(row) for row in rows if any(row))
        return filled[len(filled) // 2] if filled else 0

    try:
        readings = [split(separator) for separator in "\t;|,"]
    except csv.Error as error:
        raise InputError(f"{path} is not a sheet that can be read: {error}. Save it again as CSV.") from None
    # Commas come last because they may be decimal: any other separator that makes a table wins.
    return next(
        (rows for rows in readings if width(rows) > 3),
        max(readings, key=lambda rows: max(map(len, rows), default=0)),
    )


def _workbook_rows(path: Path) -> list[list[str]]:
    from openpyxl import load_workbook  # slow to import

    content = io.BytesIO(read_bytes(path, MAX_BYTES))
    try:
        if sum(part.file_size for part in zipfile.ZipFile(content).infolist()) > MAX_UNPACKED:
            raise ValueError(f"it unpacks to over {MAX_UNPACKED // 2**20} MB")
        sheets = load_workbook(content, read_only=True, data_only=True).worksheets
        for sheet in sheets:
            rows = islice(sheet.iter_rows(max_col=MAX_COLUMNS, values_only=True), MAX_ROWS)
            cells = [_trimmed([_cell_text(value) for value in row]) for row in rows]
            if any(len(row) > 3 for row in cells):
                return cells
    except Exception as error:  # openpyxl lets its parsers' many errors through
        raise InputError(f"{path} is not a workbook that can be read: {error}. Save it again as xlsx.") from None
    return []


def _cell_text(value: object) -> str:
    return "" if value is None else value.isoformat() if isinstance(value, date | time) else str(value)


def _trimmed(row: list[str]) -> list[str]:
    while row and not row[-1]:
        row.pop()
    return row
