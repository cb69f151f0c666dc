"""The empty sheet that a teacher hands out."""

import io
from collections.abc import Sequence
from pathlib import Path

from evolution.core.errors import InputError
from evolution.files.outputs import write_outputs
from evolution.files.sheets import SHEET_SUFFIXES, column_letters, csv_text


def write_template(path: Path, genes: Sequence[str], meanings: Sequence[str], *, force: bool) -> None:
    suffix = path.suffix.lower()
    if suffix not in SHEET_SUFFIXES:
        raise InputError(f"{path} does not end in .csv, .tsv or .xlsx. Choose one of those.")
    header = csv_text([["name", *genes]], "," if suffix == ".csv" else "\t", line_end="\r\n")
    content = _workbook(genes, meanings) if suffix == ".xlsx" else header.encode("utf-8-sig")  # Excel needs the mark
    write_outputs({path: content}, force=force)


def _workbook(genes: Sequence[str], meanings: Sequence[str]) -> bytes:
    from openpyxl import Workbook

    book = Workbook()
    sheet, guide = book.worksheets[0], book.create_sheet("Guide")
    sheet.title, sheet.freeze_panes = "Robots", "B2"
    sheet.append(["name", *genes])
    for column in map(column_letters, range(len(genes) + 1)):
        sheet.column_dimensions[column].width = 14
        sheet.column_dimensions[column].number_format = "@"  # as text, 1/3 stays a third and not a date
    guide.append(["Give each robot one row. Each cell is a probability, such as 0.25, 1/4 or 25%."])
    for gene, meaning in zip(genes, meanings, strict=True):
        guide.append([gene, f"How often to, {meaning}"])
    guide.column_dimensions["A"].width = 16
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()
