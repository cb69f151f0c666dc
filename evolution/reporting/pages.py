"""Self-contained HTML pages. Everything is escaped, and nothing is fetched."""

import base64
import json
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from evolution.core.findings import Figure, Grid, Page
from evolution.core.text import printable
from evolution.reporting.drawing import render, save
from evolution.runs.files import write_text


def _image_source(figure: Figure) -> str:
    # SVG lets the browser find a font for any name, but grows large with many marks.
    if (
        any(isinstance(panel, Grid) for panel in figure.panels)
        or len(image := render(figure, "svg", captioned=False)) > 300_000
    ):
        return "data:image/png;base64," + base64.b64encode(render(figure, "png", captioned=False)).decode()
    return "data:image/svg+xml;base64," + base64.b64encode(image).decode()


def write_page(page: Page, path: Path) -> Path:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["image_source"] = _image_source
    templates.filters["as_template"] = templates.from_string
    write_text(path, printable(templates.get_template("page.html").render(page=page)))
    return path


def publish(page: Page, folder: Path, name: str, document: Any) -> Path:
    """The page, its data as JSON and its pictures as PNG, side by side. Returns the page's path."""
    write_text(folder / f"{name}.json", json.dumps(document, allow_nan=False) + "\n")
    save([figure for section in page.sections for figure in section.figures], folder)
    return write_page(page, folder / f"{name}.html")
