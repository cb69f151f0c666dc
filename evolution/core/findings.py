"""Pictures, tables and pages as plain data. `evolution.reporting` draws them; a run folder stores them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BeforeValidator, Field

from evolution.core.models import LazyModel


def _as_lists(values: Any) -> Any:
    return np.asarray(values, float).tolist()  # a missing value becomes NaN, which JSON stores as null


Numbers = Annotated[Any, BeforeValidator(_as_lists)]


class Series(LazyModel):
    label: str = ""
    x: Numbers
    y: Numbers
    low: Numbers = Field(default_factory=list)
    high: Numbers = Field(default_factory=list)
    style: Literal["line", "dashed", "dots", "marked", "means", "bars", "arrows"] = "line"
    colour: int | None = None  # an index into the palette, to tie series together
    weights: Numbers = Field(default_factory=list)  # dots: relative areas; arrows: the x of each tip
    lift: int = 0  # a line is drawn so many of its widths higher, so that it does not hide an equal one


class LinePlot(LazyModel):
    kind: Literal["chart"] = "chart"
    title: str = ""
    x_label: str = ""
    y_label: str = ""
    series: list[Series]
    levels: dict[str, float] = Field(default_factory=dict)  # labelled horizontal lines
    percent: Literal["", "x", "y", "xy"] = ""
    log: Literal["", "x", "y", "xy"] = ""
    x_names: list[str] = Field(default_factory=list)  # for categories at 0, 1, 2...
    x_ticks: list[float] = Field(default_factory=list)  # the values to mark, if not round ones


class Heatmap(LazyModel):
    kind: Literal["heatmap"] = "heatmap"
    title: str = ""
    x_label: str = ""
    y_label: str = ""
    scale_label: str = ""
    values: Numbers
    rows: list[str]
    columns: list[str]
    centre: float | None = None  # colours diverge from here
    limits: tuple[float, float] | None = None
    cell_format: str = ""  # print each value, as `format` would
    cell_texts: list[list[str]] = Field(default_factory=list)  # by row: what to print in place of the values
    framed: list[tuple[int, int]] = Field(default_factory=list)  # the row and column of each cell that stands out


class Grid(LazyModel):
    """A square of named cells, shaded from 0 to 1."""

    kind: Literal["grid"] = "grid"
    title: str = ""
    names: list[str]
    values: Numbers
    labels: list[str] = Field(default_factory=list)  # a second line in each cell


Panel = Annotated[LinePlot | Heatmap | Grid, Field(discriminator="kind")]


class Picture(LazyModel):
    name: str = Field(pattern=r"^[a-z0-9-]+$")  # becomes a file's name
    caption: str
    panels: list[Panel]
    columns: int = Field(default=1, ge=1)
    is_narrow: bool = Field(default=False, exclude=True)  # drawn for a phone, with each panel as narrow as it can be


class TextTable(LazyModel):
    title: str = ""
    columns: list[str]
    rows: list[list[str]]  # what follows a line break in a cell is small print
    is_cross: bool = False  # the columns are players too, so they are narrow and their names may stand on end
    marked: list[str] = Field(default_factory=list)  # cells with these texts stand out
    links: dict[str, str] = Field(default_factory=dict, exclude=True)  # addresses, by the text of a row's first cell


class Section(LazyModel):
    title: str = ""
    text: list[str] = Field(default_factory=list)
    answers: int = Field(default=0, exclude=True)  # so many of the first paragraphs are the page's answer
    tables: list[TextTable] = Field(default_factory=list)
    pictures: list[Picture] = Field(default_factory=list)
    viewer: dict[str, Any] | None = None  # data for an interactive part of the page
    viewer_template: str = Field(default="", exclude=True)  # its Jinja source, which is never stored


class Page(LazyModel):
    title: str
    sections: list[Section]
    links: dict[str, str] = Field(default_factory=dict)  # the relative addresses of related pages, by their labels

    @property
    def pictures(self) -> list[Picture]:
        return [picture for section in self.sections for picture in section.pictures]


Shown = str | TextTable | Section


@dataclass(frozen=True)
class Finding:
    """An answer in two forms, one for programs and one for people. `str()` gives its sentences.

    Attributes:
        figures: What the command prints with `--json`. Rates are fractions.
        page: The text, tables and pictures.
        summary: What a terminal shows, if that is not the whole page.

    Example:
        >>> finding = evaluate("Amadeus", against="Max")
        >>> round(finding.figures["mean"], 4)
        0.0259
    """

    figures: dict[str, Any]
    page: Page
    summary: Sequence[Shown] | None = None

    @classmethod
    def of(
        cls, figures: dict[str, Any], title: str, *sections: Section, summary: Sequence[Shown] | None = None
    ) -> "Finding":
        """A finding whose page has this title and these sections."""
        return cls(figures, Page(title=title, sections=list(sections)), summary)

    def __repr__(self) -> str:
        return f"<Finding: {self}>"

    def __str__(self) -> str:
        return "\n".join(line for section in self.page.sections for line in section.text)
