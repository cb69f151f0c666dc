"""Self-contained HTML pages. Everything is escaped, and nothing is fetched."""

import base64
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from evolution.core.findings import Finding, Grid, Page, Picture
from evolution.core.text import printable
from evolution.files.outputs import check_page_folder, write_outputs
from evolution.reporting.drawing import inches_wide, render
from evolution.reporting.fonts import warn_of_missing_fonts
from evolution.reporting.stored_pictures import pictures_file, pictures_json

_CODE = re.compile(r"(?<![^\s(])`([a-z-][^`\n]*)`(?![\w`])")  # a backtick within a user's name stays as it is
_MOST_INCHES_FITTED = 7.5  # a phone would show a wider picture at under half its size, so it scrolls instead
_SCROLLING_PIXELS_AN_INCH = 68


class _PhoneImage(NamedTuple):
    source: str | None  # None if the usual image serves
    least_pixels: int  # 0 if it may shrink to the screen's width


def _with_code(text: str) -> Markup:
    """Escaped text, with each command in backticks set as code."""
    pieces = _CODE.split(text)
    return Markup().join(
        Markup("<code>%s</code>") % piece if place % 2 else piece for place, piece in enumerate(pieces)
    )


def _phone_image(picture: Picture) -> _PhoneImage:
    """The picture with its panels one above another."""
    narrow = picture.model_copy(update={"columns": 1, "is_narrow": True})
    inches = inches_wide(narrow)
    source = _image_source(narrow) if inches < inches_wide(picture) else None
    return _PhoneImage(source, round(inches * _SCROLLING_PIXELS_AN_INCH) if inches > _MOST_INCHES_FITTED else 0)


def _image_source(picture: Picture) -> str:
    picture = picture.model_copy(update={"caption": ""})  # the page sets it as text
    # SVG lets the browser find a font for any name, but grows large with many marks.
    if any(isinstance(panel, Grid) for panel in picture.panels) or len(image := render(picture, "svg")) > 300_000:
        return "data:image/png;base64," + base64.b64encode(render(picture, "png")).decode()
    return "data:image/svg+xml;base64," + base64.b64encode(image).decode()


def templates() -> Environment:
    found = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    found.filters |= {
        "image_source": _image_source,
        "phone_image": _phone_image,
        "with_code": _with_code,
        "as_template": found.from_string,
    }
    return found


def rendered(template: str, **values: object) -> str:
    return printable(templates().get_template(template).render(**values))


def write_page(page: Page, path: Path, *, force: bool = False) -> Path:
    write_outputs(_page_files(page, path), force=force)
    return path


def _page_files(page: Page, path: Path) -> dict[Path, str | bytes]:
    warn_of_missing_fonts(page.pictures)
    html = rendered("page.html", page=page, sections=page.sections, is_page=True)
    return {path: html, pictures_file(path): pictures_json(page.pictures)}


def publish(finding: Finding, folder: Path, name: str, *, more: Mapping[str, str] = {}, force: bool = False) -> Path:
    """Write a page and, beside it, its figures as JSON, its pictures as PNG and `more` files. Return the page's path."""
    check_page_folder(folder, name, force=True)
    path = folder / f"{name}.html"
    beside: dict[str, str | bytes] = {
        f"{name}.json": json.dumps(finding.figures, allow_nan=False) + "\n",
        **more,
        **{f"{picture.name}.png": render(picture, "png") for picture in finding.page.pictures},
    }
    contents = _page_files(finding.page, path) | {folder / file: content for file, content in beside.items()}
    write_outputs(contents, force=force)
    return path
