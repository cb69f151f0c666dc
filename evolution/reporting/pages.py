"""Self-contained HTML pages. Everything is escaped, and nothing is fetched."""

import base64
import json
import re
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from evolution.core.findings import Figure, Finding, Grid, Page
from evolution.core.text import printable
from evolution.reporting.drawing import render, save
from evolution.runs.outputs import check_output, check_page_folder, is_page, write_output


def _image_source(figure: Figure) -> str:
    # SVG lets the browser find a font for any name, but grows large with many marks.
    if (
        any(isinstance(panel, Grid) for panel in figure.panels)
        or len(image := render(figure, "svg", captioned=False)) > 300_000
    ):
        return "data:image/png;base64," + base64.b64encode(render(figure, "png", captioned=False)).decode()
    return "data:image/svg+xml;base64," + base64.b64encode(image).decode()


def templates() -> Environment:
    found = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    found.filters |= {"image_source": _image_source, "as_template": found.from_string}
    return found


def rendered(template: str, **values: object) -> str:
    return printable(templates().get_template(template).render(**values))


def write_page(page: Page, path: Path) -> Path:
    check_output(path, is_own=is_page)
    write_output(path, rendered("page.html", page=page, sections=page.sections))
    return path


def publish(
    finding: Finding, folder: Path, name: str, *, more: Mapping[str, str] = {}, inputs: Sequence[object] = ()
) -> Path:
    """The page, its data as JSON, its pictures as PNG and `more` files, side by side. Returns the page's path."""
    pictures = [figure for section in finding.page.sections for figure in section.figures]
    texts = {f"{name}.json": json.dumps(finding.figures, allow_nan=False) + "\n", **more}
    check_page_folder(folder, name, inputs)
    for file, text in texts.items():
        check_output(folder / file, inputs, is_own=partial(_is_companion, folder / f"{name}.html", text))
    for picture in pictures:
        check_output(folder / f"{picture.name}.png", inputs, is_own=partial(_is_companion, folder / f"{name}.html", ""))
    page = write_page(finding.page, folder / f"{name}.html")  # first, since it vouches for the rest
    for file, text in texts.items():
        write_output(folder / file, text)
    save(pictures, folder)
    return page


def _is_companion(page: Path, new_text: str, path: Path) -> bool:
    """Whether it lies beside our page, and is the kind of file that we are about to write there."""
    if not (is_page(page) or page.with_name("terms.json").exists()):  # a comparison's folder is all ours
        return False
    if path.suffix == ".png":
        return b"Matplotlib" in path.read_bytes()[:200]
    old_text = path.read_text(encoding="utf-8", errors="replace")
    if path.suffix == ".json":
        first_key = re.match(r'\{("[^"]*": )', old_text)
        return first_key is not None and first_key[1] in new_text and old_text.count("\n") == 1
    return old_text.partition(",")[0] == new_text.partition(",")[0]
