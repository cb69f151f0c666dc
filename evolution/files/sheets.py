"""CSV, TSV and xlsx files as rows of text, and back."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date, time
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from evolution.core.errors import InputError, choose, report_ignored, shorten
from evolution.core.text import quoted
from evolution.files.disk import read_bytes, read_text
from evolution.files.numbers import WorkbookNumber

MAX_COLUMNS = 16_384  # of a workbook
MAX_CELL = 32_767  # characters: a spreadsheet cuts off any more
WORKBOOK_SUFFIXES, UNREAD_SUFFIXES = (".xlsx", ".xlsm"), (".xls", ".ods", ".numbers")
SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx")
KNOWN_SUFFIXES = (*SHEET_SUFFIXES, *WORKBOOK_SUFFIXES, *UNREAD_SUFFIXES)
TOP_ROWS = 50  # a table begins within so many rows, and its titles, totals and notes take no more
_MAX_UNPACKED = 2**28
_LINE = re.compile(r"[^\r\n]+(?:\r\n?|\n)?|\r\n?|\n")
# A tab's XML has two things that openpyxl's quick reader leaves out.
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="(\w+:\w+)"')
_UNSAVED = re.compile(
    rb'<c r="([A-Z]+)(\d+)"(?![^>]*"str")[^>]*><f[^>]*>([^<]*)(?<!"")(?<!""\))</f>(?:<v ?/>|<v></v>)?</c>'
)


class Limit(NamedTuple):
    """The most that one kind of sheet may hold. Reading stops there."""

    rows: int
    advice: str  # ends the sentence "..., and the limit is"
    columns: int = 10**6
    size: int = 2**24  # bytes


_USUAL_LIMIT = Limit(20_000, "20,000 rows. Check that it is the right file")


class Row(NamedTuple):
    number: int  # in the sheet, from 1
    cells: list[str]  # without stray spaces

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[int]:
        return [column for column, cell in enumerate(self.cells) if cell]


class Sheet(NamedTuple):
    """A text file, or one tab of a workbook."""

    place: str  # how a message names this sheet
    rows: list[Row]  # those that are not blank
    separator: str = ""  # of a text file
    tab: str = ""
    fault: str = ""  # why this sheet cannot be used, which is raised only if a table is read from it

    def at(self, row: Row, column: int) -> str:
        return f"{self.place}, row {row.number}, column {column_letters(column)}"


def read_tabs(path: Path, limit: Limit, tab: str | None = None, *, only_top: bool = False) -> list[Sheet]:
    """Read the tab named, or else each visible tab that is not empty. A text file is one tab."""
    if path.suffix.lower() in UNREAD_SUFFIXES:
        raise InputError(f"{path} is in a format that evopoker does not read. Save it as xlsx or CSV.")
    count = TOP_ROWS if only_top else None
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        return [sheet for sheet in _workbook(path, limit, tab, count) if sheet.rows]
    if tab is not None:
        raise InputError(f"{path} is no workbook, so it has no tab {shorten(tab)!r}. Leave the tab out.")
    text = read_text(path, limit.size, 'In Excel, use Save As and choose "CSV UTF-8", or save it as xlsx.')
    separator = _separator(text)
    rows = _within(limit, str(path), _text_rows(text, separator, path), count)
    return [Sheet(str(path), rows, separator)] if rows else []


def read_rows(path: Path, limit: Limit = _USUAL_LIMIT, tab: str | None = None) -> Sheet:
    """Read the tab named, or else the first that has a row of over three cells. Warn of any other such tabs."""
    wide = [sheet for sheet in read_tabs(path, limit, tab) if any(len(row.cells) > 3 for row in sheet.rows)]
    first, *others = wide or [Sheet(str(path), [])]
    if others:
        report_ignored(
            f"Not used: {', '.join(repr(sheet.tab) for sheet in others)}. {path} has several tabs, and {first.tab!r} "
            f"was read. To choose another, add --tab {quoted(others[0].tab)}"
        )
    return first


def column_letters(column: int) -> str:
    """The letters with which a spreadsheet heads a column, counted from 0."""
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def _within(limit: Limit, place: str, lines: Iterable[list[str]], count: int | None) -> list[Row]:
    """The first `count` rows that are not blank. A sheet is refused as soon as it passes its limit."""
    rows = []
    for row in islice((Row(number, cells) for number, cells in enumerate(lines, 1) if any(cells)), count):
        rows.append(row)
        if len(rows) > limit.rows + TOP_ROWS:
            raise InputError(f"{place} has too many rows, and the limit is {limit.advice}.")
        if len(row.cells) > limit.columns and len(row.filled) > limit.columns:
            raise InputError(f"{place} has {len(row.filled):,} columns, and the limit is {limit.advice}.")
    return rows


def _separator(text: str) -> str:
    """The mark that the most lines have equally often, outside quotes. A comma loses a tie, since it may be decimal."""
    lines = re.sub(r'"[^"]*"', "", text[: 2**20]).splitlines()[:1000]
    agreeing = {mark: Counter(line.count(mark) for line in lines if mark in line) for mark in "\t;|,"}
    return max(agreeing, key=lambda mark: max(agreeing[mark].values(), default=0))


def _text_rows(text: str, separator: str, path: Path) -> Iterator[list[str]]:
    reader = csv.reader((line[0] for line in _LINE.finditer(text)), delimiter=separator, skipinitialspace=True)
    width = lines_read = 0
    try:
        for number, cells in enumerate(reader, 1):
            has_several_lines = reader.line_num > lines_read + 1
            width, lines_read = max(width, len(cells)), reader.line_num
            for column, cell in enumerate(cells if has_several_lines else ()):
                lines = [line for line in cell.splitlines()[1:] if re.search(rf"[{separator}] *\W?\d", line)]
                if any(line.count(separator) >= width - 2 for line in lines):
                    raise InputError(
                        f"{path}, row {number}, column {column_letters(column)}: a quote is opened and not closed, so "
                        "the cell swallows the rows below it. Close the quote, or remove it."
                    )
            yield [" ".join(cell.split()) for cell in cells]
    except csv.Error as error:
        raise InputError(f"{path} is not a sheet that can be read: {error}. Save it again as CSV.") from None


def _workbook(path: Path, limit: Limit, tab: str | None, count: int | None) -> list[Sheet]:
    from openpyxl.reader.excel import ExcelReader  # slow to import

    content = read_bytes(path, limit.size)
    try:
        reader = ExcelReader(io.BytesIO(content), read_only=True, data_only=True)
        if sum(part.file_size for part in reader.archive.infolist()) > _MAX_UNPACKED:
            raise InputError(f"{path} unpacks to over {_MAX_UNPACKED // 2**20} MB, and the limit is {limit.advice}.")
        reader.read_manifest()
        reader.read_workbook()
        tabs = [(sheet, link.target) for sheet, link in reader.parser.find_sheets() if "chartsheet" not in link.Type]
        if tab is not None:
            choose(f"tab in {path} called", tab, [sheet.name for sheet, _ in tabs])
        wanted = {}
        for sheet, part in tabs:
            if sheet.name == tab or (tab is None and sheet.state == "visible"):
                place, xml = f"{path}, tab {sheet.name!r}" if len(tabs) > 1 else str(path), reader.archive.read(part)
                # Counted before any cell is parsed, which takes seconds for each million.
                rows = re.finditer(rb"</(?:v|is)>.*?</row>", xml)
                _within(limit, place, (["filled"] for _ in rows), None)
                wanted[sheet.name] = place, xml
        reader.read()
        return [_tab(reader.wb[name], place, xml, limit, count) for name, (place, xml) in wanted.items()]
    except InputError:
        raise
    except Exception as error:  # openpyxl lets its parsers' many errors through
        raise InputError(f"{path} is not a workbook that can be read: {error}. Save it again as xlsx.") from None


def _tab(tab: Any, place: str, xml: bytes, limit: Limit, count: int | None) -> Sheet:
    from openpyxl.utils import range_boundaries

    tab.reset_dimensions()  # the size that a tab states may be stale
    rows = _within(limit, place, ([_cell_text(cell) for cell in cells] for cells in tab.iter_rows()), count)
    by_number, fault = {row.number: row for row in rows}, ""
    for merged in _MERGED.findall(xml, max(xml.find(b"mergeCells"), 0)):
        left, top, right, bottom = (bound or 1 for bound in range_boundaries(merged.decode()))
        text = by_number[top].cell(left - 1) if top in by_number else ""
        span = right - left + 1 if isinstance(text, WorkbookNumber) else 1  # a title across columns stays one cell
        for number in range(top, bottom + 1) if text else ():
            if row := by_number.get(number):
                row.cells.extend([""] * (left - 1 + span - len(row.cells)))
                row.cells[left - 1 : left - 1 + span] = [text] * span
            elif isinstance(text, WorkbookNumber):
                fault = f"{place}: the merged cells {merged.decode()} could be one row or several. Unmerge them."
    if b"</f>" in xml and (unsaved := _UNSAVED.search(xml)):
        letters, digits, formula = (part.decode() for part in unsaved.groups())
        fault = (
            f"{place}, row {digits}, column {letters}: the formula ={shorten(formula)} has no saved value. Open the "
            "file in a spreadsheet and save it again, or type the number."
        )
    return Sheet(place, rows, tab=tab.title, fault=fault)


def _cell_text(cell: Any) -> str:
    """A workbook's cell as text: a date in ISO form, and a number with the unit that its format shows."""
    value = cell.value
    if isinstance(value, date | time):
        return value.isoformat()
    if type(value) not in (int, float):
        return "" if value is None else " ".join(str(value).split())
    style = cell.number_format.partition(";")[0]
    if "%" in re.sub(r'"[^"]*"|[\\_].', "", style):
        return WorkbookNumber(f"{Decimal(repr(value)).scaleb(2):f}%")
    unit = re.search(r"(?i)(?<!\[)\$|[%€£]|bb", style.replace("\\", ""))
    return WorkbookNumber(f"{value}{unit[0] if unit else ''}")


def csv_text(rows: Iterable[Iterable[object]], separator: str = ",", line_end: str = "\n") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=line_end).writerows(rows)
    return text.getvalue()


def saved_as(text: str, path: Path) -> str | bytes:
    """Convert CSV text to the format that the path's ending names."""
    rows, suffix = list(csv.reader(io.StringIO(text))), path.suffix.lower()
    if suffix == ".tsv":
        return csv_text(rows, "\t")
    if suffix != ".xlsx":
        return text
    if len(rows[0]) > MAX_COLUMNS:
        raise InputError(
            f"{path} would need {len(rows[0]):,} columns, and a workbook has {MAX_COLUMNS:,}. Export it as .json or .csv."
        )
    from openpyxl import Workbook

    book, content = Workbook(), io.BytesIO()
    book.properties.creator = "evopoker"
    book.worksheets[0].append(rows[0])  # a heading stays text, even if it is a strategy called 0.10
    for row in rows[1:]:
        book.worksheets[0].append([_exact_number(cell) for cell in row])
    book.save(content)
    return content.getvalue()


def _exact_number(cell: str) -> str | float | None:
    """A cell as a workbook should hold it. openpyxl writes 16 digits, so a number that needs 17 stays text."""
    with suppress(ValueError):
        return float(cell) if float(f"{float(cell):.16g}") == float(cell) else cell
    return cell or None
