"""Printing. Users' text is never read as markup."""

import json
import math
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from evolution.core.text import printable

if TYPE_CHECKING:
    from evolution.core.findings import Finding, Grid, Section, TextTable

_SHADES = ("dim", "black on yellow", "black on green")  # never, sometimes, always


def say(*lines: str) -> None:
    for line in lines:
        print(printable(line))


def note(*lines: str) -> None:
    for line in lines:
        print(printable(line), file=sys.stderr)


def tell(finding: "Finding", as_json: bool) -> None:
    answer(as_json, finding.figures, finding.page.sections if finding.summary is None else finding.summary)


def answer(as_json: bool, document: Any, parts: "Iterable[str | TextTable | Section]") -> None:
    """The document for a program, or the parts for a person."""
    if as_json:
        print(json.dumps(document, allow_nan=False))
    else:
        show(parts)


def show(parts: "Iterable[str | TextTable | Section]") -> None:
    from evolution.core.findings import Grid, Section

    for part in parts:
        if isinstance(part, str):
            say(part)
        elif isinstance(part, Section):
            if len(part.pictures) == 1 and isinstance(grid := part.pictures[0].panels[0], Grid):
                _show_grid(grid)
            show([*filter(None, [part.title]), *part.text, *part.tables])
        else:
            _show_table(part)


def _show_table(table: "TextTable") -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table as RichTable
    from rich.text import Text

    shown = RichTable(title=Text(printable(table.title)) or None, title_justify="left", box=box.SIMPLE_HEAD)
    for column in table.columns:
        shown.add_column(Text(printable(column)), overflow="fold")
    for row in table.rows:
        shown.add_row(*(Text(printable(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else 160).print(shown)


def _show_grid(grid: "Grid") -> None:
    """Print a grid of hands. Without colour, a hand that is never played shows as a dot, unless it has a label."""
    from rich.console import Console
    from rich.text import Text

    console, side = Console(), math.isqrt(len(grid.names))
    width = max(4, *map(len, [*grid.names, *grid.labels])) + 1
    if console.is_terminal and width * side > console.width:
        width -= 1  # cells that touch can still be read, and rows that wrap cannot
    shades = [_SHADES[(value > 0) + (value > 1 - 1e-9)] for value in grid.values]
    names = grid.names
    if not (console.color_system or grid.labels):
        names = [name if value else "." for name, value in zip(names, grid.values, strict=True)]
    for start in range(0, len(names), side):
        for texts in filter(None, (names, grid.labels)):
            row = (Text(f"{texts[cell]:^{width}}", style=shades[cell]) for cell in range(start, start + side))
            console.print(Text().join(row), soft_wrap=True)
