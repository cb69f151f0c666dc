"""Drawing the panels of a finding with matplotlib, without touching its global state."""

import io
import math
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import evolution.reporting.matplotlib_import  # noqa: F401 - before any of matplotlib

# isort: split
import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure as Canvas
from matplotlib.patches import Rectangle
from matplotlib.path import Path as Outline
from matplotlib.patheffects import Stroke
from matplotlib.text import Text
from matplotlib.textpath import TextPath
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter, NullLocator, PercentFormatter
from matplotlib.transforms import Affine2D, ScaledTranslation

from evolution.core.errors import shorten
from evolution.core.findings import Grid, Heatmap, LinePlot, Picture, Series
from evolution.core.text import printable
from evolution.reporting.fonts import fallback_families

PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#444444", "#8c6d31")
_GRID_SHADES = LinearSegmentedColormap.from_list("grid", ["#f1f1ee", "#4db68f"])
PICTURE_AUTHOR = "evopoker, with Matplotlib"
_METADATA: dict[str, Any] = {
    "png": {"Software": PICTURE_AUTHOR},
    "svg": {"Creator": PICTURE_AUTHOR, "Date": None},
    "pdf": {"Creator": PICTURE_AUTHOR, "CreationDate": None},
    "jpg": None,
}
_MARKERS = "osD^vPX*"  # so that lines can be told apart in grey
_NARROW = 4.4  # inches: a phone shows so wide a panel at about three quarters of its size
_LIFT = 2  # points
_MOST_TICKS, _MOST_VALUES_MARKED = 24, 10
_MOST_NAMES_INSIDE = 8  # no corner of a plot is free for a longer legend
_MOST_PLAYERS_NAMED, _MOST_CELLS_PRINTED = 64, 32  # along a side of a cross table
_LETTERS_AN_INCH, _TITLE_LETTERS_AN_INCH = 13, 11.5
_STYLE: Any = {
    "text.parse_math": False,  # users' names may hold dollar signs
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "svg.fonttype": "none",
    "pdf.fonttype": 42,  # which journals ask for
    "svg.hashsalt": "evopoker",
}


@contextmanager
def house_style(picture: Picture) -> Iterator[None]:
    """Draw in our style, whatever the user's matplotlibrc says, and with the fonts that the picture needs."""
    defaults = {
        key: value for key, value in mpl.rcParamsDefault.items() if not key.startswith(("backend", "interactive"))
    }
    with mpl.rc_context(defaults | _STYLE | {"font.family": ["sans-serif", *fallback_families([picture])]}):
        yield


def without_words(picture: Picture) -> Picture:
    """The picture with no titles or caption. Several panels get letters instead, but grids keep their titles."""
    panels = []
    for number, panel in enumerate(picture.panels):
        if len(picture.panels) == 1:
            title = ""
        elif isinstance(panel, Grid):
            title = panel.title
        else:
            title = f"({chr(ord('a') + number)})" if number < 26 else f"({number + 1})"
        panels.append(panel.model_copy(update={"title": title}))
    return picture.model_copy(update={"caption": "", "panels": panels})


def _panel_sizes(picture: Picture) -> list[tuple[float, float]]:
    return [_narrow_size(panel) if picture.is_narrow else _size(panel, picture.columns) for panel in picture.panels]


def inches_wide(picture: Picture) -> float:
    return picture.columns * max(width for width, _ in _panel_sizes(picture))


def canvas_of(picture: Picture) -> Canvas:
    with house_style(picture):
        rows = math.ceil(len(picture.panels) / picture.columns)
        widths, heights = np.transpose(_panel_sizes(picture))
        width, shares = widths.max(), None
        if picture.columns == 1 and all(_is_table(panel) for panel in picture.panels):
            shares = [len(panel.rows) for panel in picture.panels if isinstance(panel, Heatmap)]
        height = heights.sum() if shares else heights.max() * rows
        caption = textwrap.wrap(printable(picture.caption), int(14 * width * picture.columns))
        size = (width * picture.columns, height + 0.15 * (len(caption) + 1))
        canvas = Canvas(figsize=size, layout="constrained")
        places = canvas.add_gridspec(rows, picture.columns, height_ratios=shares)
        for number, panel in enumerate(picture.panels):
            draw(panel, canvas.add_subplot(places[number]), width)
        if caption:
            canvas.supxlabel("\n".join(caption), fontsize=8.5, color="#555555")
    return canvas


def render(picture: Picture, image_format: str) -> bytes:
    with house_style(picture), warnings.catch_warnings():
        # `warn_of_missing_fonts` says it once, with the cure.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        image = io.BytesIO()
        canvas_of(picture).savefig(image, format=image_format, dpi=120, metadata=_METADATA[image_format])
    return image.getvalue()


def draw_into(picture: Picture, axes: Axes) -> None:
    """Draw a picture's first panel into a user's own axes, in the user's style. Names are still never read as maths."""
    families = [*mpl.rcParams["font.family"], *fallback_families([picture])]
    with mpl.rc_context({"text.parse_math": False, "text.usetex": False, "font.family": families}):
        draw(picture.panels[0], axes, axes.bbox.width / axes.figure.dpi + 1)
    axes.tick_params(labelfontfamily=families)
    texts = [child for child in axes.get_children() if isinstance(child, Text)]
    for text in (axes.xaxis.label, axes.yaxis.label, *texts):
        text.set(parse_math=False, usetex=False, fontfamily=families)


def _size(panel: LinePlot | Heatmap | Grid, columns: int, least_table_width: float = 7.0) -> tuple[float, float]:
    """A panel's width and height, in inches."""
    if isinstance(panel, Grid):
        return (6.5, 6.5) if panel.labels else (3.0, 3.3)
    if isinstance(panel, Heatmap):
        if _is_table(panel):
            width = max(_table_width(panel), least_table_width)
            return width, 0.32 * len(panel.rows) + 0.8 + _slanted_reach(panel.columns, width - 3)
        if _is_cross_table(panel) and columns == 1:
            side, names = min(max(0.4 * len(panel.rows), 3.2), 9.0), _longest(panel.rows) / _LETTERS_AN_INCH
            return side + names + 2.0, 0.8 * (side + names) + 0.6
        return (9.0 if columns == 1 else 5.5), min(max(0.3 * len(panel.rows) + 2, 3.5), 7.5)
    slanted_names = _slanted_reach(panel.x_names, 8.0)
    if _is_sweep(panel):
        return 5.5, 3.4 + 0.08 * len(panel.series) + slanted_names  # which suits a column of a paper
    return (8.0, 3.6 + slanted_names) if columns == 1 else (10.5 / min(columns, 3), 3.6)


def _narrow_size(panel: LinePlot | Heatmap | Grid) -> tuple[float, float]:
    """A panel's size in inches on a phone. It stays wide if its names or its cells' figures need the room."""
    width, height = _size(panel, columns=1, least_table_width=_NARROW)
    if isinstance(panel, LinePlot):
        names = sum(bool(series.label) for series in panel.series)
        if names <= _MOST_NAMES_INSIDE and len(panel.x_names) <= _MOST_TICKS:
            return _NARROW, max(height, 3.6 + _slanted_reach(panel.x_names, _NARROW))
    elif isinstance(panel, Heatmap) and not _is_table(panel):
        cells = max(0.4 * len(panel.columns) if panel.cell_format else 0, 2.2)
        width = min(max(cells + _longest(panel.rows) / _LETTERS_AN_INCH + 1.4, _NARROW), width)
        return width, min(height, 1.2 * width)
    return width, height


def _table_width(table: Heatmap) -> float:
    return 0.58 * len(table.columns) + _longest(table.rows) / _LETTERS_AN_INCH + 1.4


def _is_table(panel: LinePlot | Heatmap | Grid) -> bool:
    """Whether a panel is a heatmap whose every cell must have room for a text."""
    return isinstance(panel, Heatmap) and bool(panel.cell_texts)


def _is_cross_table(heatmap: Heatmap) -> bool:
    return heatmap.rows == heatmap.columns


def _is_sweep(plot: LinePlot) -> bool:
    return bool(plot.series) and all(series.style == "means" for series in plot.series)


def _longest(names: Sequence[str]) -> int:
    return max((len(_label(name)) for name in names), default=0)


def _is_crowded(names: Sequence[str], width: float) -> bool:
    """Whether the names would touch, side by side along the axis of a panel that is `width` inches wide."""
    return len(names) * (_longest(names) + 1) > (width - 1) * _LETTERS_AN_INCH


def _slanted_reach(names: Sequence[str], width: float) -> float:
    """The inches that an axis's names take, both down and to the left, if they have to slant."""
    return 0.7 * _longest(names) / _LETTERS_AN_INCH if _is_crowded(names, width) else 0


def draw(panel: LinePlot | Heatmap | Grid, axes: Axes, width: float) -> None:
    """Draw a panel into some axes. `width` is the panel's, in inches."""
    if isinstance(panel, Grid):
        axes.set_title(printable(panel.title), loc="left", fontsize=8.5)
        _draw_grid(panel, axes)
        return
    margin = 0.8 + (_slanted_reach(panel.x_names, width) if isinstance(panel, LinePlot) else 0)
    title = textwrap.fill(printable(panel.title), max(int((width - margin) * _TITLE_LETTERS_AN_INCH), 20), max_lines=3)
    axes.set_title(title, loc="left", fontsize=10)
    axes.set(xlabel=printable(panel.x_label), ylabel=textwrap.fill(printable(panel.y_label), 40))
    if isinstance(panel, LinePlot):
        _draw_lines(panel, axes, width)
    else:
        _draw_heatmap(panel, axes, width)


def _label(text: str) -> str:
    return shorten(printable(text), 60)


def _draw_lines(plot: LinePlot, axes: Axes, width: float) -> None:
    bars = [series for series in plot.series if series.style == "bars"]
    legend = []
    for number, series in enumerate(plot.series):
        colour = PALETTE[(number if series.colour is None else series.colour) % len(PALETTE)]
        if series.style == "bars":
            handle = _draw_bars(series, axes, colour, place=[bar is series for bar in bars].index(True), of=len(bars))
        elif series.style == "means":
            place, of = (number, len(plot.series)) if _is_sweep(plot) else (0, 1)
            handle = _draw_means(series, axes, colour, place=place, of=of, is_joined=not plot.x_names)
        else:
            handle = _draw_series(series, axes, colour)
        if series.label:
            handle.set_label(_label(series.label))  # for a legend of the user's own
            legend.append((handle, _label(series.label)))
    for (label, level), dashes in zip(plot.levels.items(), (":", "--", "-.") * 9, strict=False):
        legend.append((axes.axhline(level, color="#777777", linestyle=dashes, linewidth=1), _label(label)))
    _mark_axes(plot, axes, width)
    if legend:
        _add_legend(plot, axes, width, *zip(*legend, strict=True))


def _mark_axes(plot: LinePlot, axes: Axes, width: float) -> None:
    if all(float(x).is_integer() for series in plot.series for x in series.x):
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    for name, axis in (("x", axes.xaxis), ("y", axes.yaxis)):
        if name in plot.log:
            axes.set(**{f"{name}scale": "log"})
            axis.set_major_formatter(FuncFormatter(_plain_number))
            axis.set_minor_formatter(NullFormatter())
            if axis.get_data_interval()[1] < 200 * axis.get_minpos():
                axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        elif max(map(abs, axis.get_data_interval())) >= 1e4:
            axis.set_major_formatter(FuncFormatter(_plain_number))
        if name in plot.percent:
            axis.set_major_formatter(FuncFormatter(lambda value, _: f"{100 * value:.4g}%"))
    if plot.x_names:
        _name_ticks(axes, "x", plot.x_names, _MOST_TICKS, width)
        axes.set_xlim(-0.6, len(plot.x_names) - 0.4)
    elif _have_room(plot.x_ticks, is_log="x" in plot.log):
        axes.set_xticks(plot.x_ticks, [_plain_number(value, None) for value in plot.x_ticks])
        axes.xaxis.set_minor_locator(NullLocator())
    axes.grid(axis="y", color="#e8e8e8")
    axes.set_axisbelow(True)


def _have_room(ticks: Sequence[float], *, is_log: bool) -> bool:
    places = np.log(ticks) if is_log else np.array(ticks)
    return len(ticks) > 1 and bool(np.diff(places).min() * _MOST_VALUES_MARKED >= 0.99 * np.ptp(places))


def _add_legend(plot: LinePlot, axes: Axes, width: float, handles: Sequence[Any], labels: Sequence[str]) -> None:
    most_columns = max(int((width - 1) * _LETTERS_AN_INCH / (_longest(labels) + 7)), 1)
    placing: dict[str, Any] = {"ncols": min(1 + len(labels) // 7, most_columns)}
    figure = axes.get_figure()  # a user's own may have no layout that makes room
    has_room_beside = most_columns >= 3 and figure is not None and figure.get_constrained_layout()
    if _is_sweep(plot):  # above the axes, where it can hide no interval
        placing = {"loc": "lower left", "bbox_to_anchor": (0, 1), "ncols": most_columns, "borderaxespad": 0.2}
    elif len(labels) > _MOST_NAMES_INSIDE and has_room_beside:
        placing = {"loc": "upper left", "bbox_to_anchor": (1, 1), "borderaxespad": 0.2}
    axes.legend(
        handles,
        [" " + label for label in labels],  # or matplotlib would hide a name that starts with an underscore
        fontsize=8,
        frameon=any(series.style == "dots" for series in plot.series),  # or its dots would pass for data
        **placing,
    )


def _plain_number(value: float, _: object) -> str:
    if abs(value) >= 1e6:
        return f"{value / 1e6:g}M"
    return f"{value / 1e3:g}k" if abs(value) >= 1e3 else f"{value:g}"


def _draw_bars(series: Series, axes: Axes, colour: str, *, place: int, of: int) -> Any:
    x, y = np.array(series.x), np.array(series.y)
    width = 0.8 / of * (np.diff(x).min() if len(x) > 1 else 1)
    errors = np.abs([y - series.low, series.high - y]) if series.low else None
    return axes.bar(x + width * (place - (of - 1) / 2), y, width, yerr=errors, color=colour, ecolor="#333333")


def _draw_means(series: Series, axes: Axes, colour: str, *, place: int, of: int, is_joined: bool) -> Any:
    """Draw means with intervals, nudged a few points sideways so that series at one value do not hide one another."""
    x, y = np.array(series.x), np.array(series.y)
    points = (place - (of - 1) / 2) * (3.5 if is_joined else 8)
    nudged = axes.transData + ScaledTranslation(points / 72, 0, axes.figure.dpi_scale_trans)
    axes.update_datalim(np.column_stack([np.tile(x, 3), [*y, *series.low, *series.high]]))
    axes.margins(x=0.08)
    return axes.errorbar(
        x,
        y,
        np.abs([y - series.low, series.high - y]),
        color=colour,
        linestyle="-" if is_joined else "",
        linewidth=1.4,
        marker=_MARKERS[place % len(_MARKERS)],
        markersize=4.5,
        elinewidth=0.9,
        capsize=2,
        transform=nudged,
    )[0]


def _draw_series(series: Series, axes: Axes, colour: str) -> Any:
    x, y = np.array(series.x), np.array(series.y)
    if series.style == "arrows":
        lengths = np.array(series.weights) - x
        axes.update_datalim(np.column_stack([series.weights, y]))
        axes.quiver(x, y, lengths, 0 * y, color=colour, angles="xy", scale_units="xy", scale=1, width=0.002, alpha=0.6)
        return axes.plot([], [], color=colour)[0]
    if series.style == "dots":
        if series.low:
            axes.vlines(x, series.low, series.high, color=colour, linewidth=1)
        areas = 40 * np.array(series.weights) if series.weights else 24 if len(x) < 200 else 7
        return axes.scatter(x, y, areas, color=colour, alpha=0.75, linewidths=0)
    if series.low:
        axes.fill_between(x, series.low, series.high, color=colour, alpha=0.18, linewidth=0)
    marker = "o" if series.style == "marked" or len(x) == 1 else ""
    dashes = "--" if series.style == "dashed" or (series.colour or 0) >= len(PALETTE) else "-"
    line = axes.plot(x, y, color=colour, linestyle=dashes, linewidth=1.4, marker=marker, markersize=3.5)[0]
    if series.lift:
        line.set_path_effects([Stroke(offset=(0, _LIFT * series.lift))])
    return line


def _draw_heatmap(heatmap: Heatmap, axes: Axes, width: float) -> None:
    values = np.array(heatmap.values)
    low, high = heatmap.limits or (np.nanmin(values), np.nanmax(values))
    darkest = low, high
    if heatmap.centre is not None:  # equal gaps on either side get equal shades
        low, high = min(low, heatmap.centre), max(high, heatmap.centre)
        reach = max(high - heatmap.centre, heatmap.centre - low) or 1
        darkest = heatmap.centre - reach, heatmap.centre + reach
    colours = "viridis" if heatmap.centre is None else "RdBu"
    image = axes.imshow(values, cmap=colours, norm=Normalize(*darkest), aspect="auto", interpolation="nearest")
    ticks = PercentFormatter(1) if heatmap.cell_format.endswith("%") else None
    scale = axes.figure.colorbar(image, ax=axes, label=printable(heatmap.scale_label), format=ticks, shrink=0.8)
    if low < high:
        scale.ax.set_ylim(low, high)  # and not on to values that cannot occur, such as a win rate below 0
    else:
        scale.set_ticks([low])
    is_cross = _is_cross_table(heatmap)
    cells_width = width - 1.5 - _longest(heatmap.rows) / _LETTERS_AN_INCH
    _name_ticks(axes, "x", heatmap.columns, _MOST_PLAYERS_NAMED if is_cross else _MOST_TICKS, cells_width)
    _name_ticks(axes, "y", heatmap.rows, _MOST_PLAYERS_NAMED if is_cross else 2 * _MOST_TICKS, width)

    def ink(value: Any) -> str:
        return "black" if np.isnan(value) or np.mean(image.cmap(image.norm(value))[:3]) > 0.5 else "white"

    size = 9 if values.shape[1] <= 6 else 7
    for row, texts in enumerate(_cell_texts(heatmap)):
        for column, text in enumerate(texts):
            if text:
                axes.text(column, row, text, ha="center", va="center", fontsize=size, color=ink(values[row, column]))
    for row, column in heatmap.framed:
        corner, colour = (column - 0.45, row - 0.4), ink(values[row, column])
        axes.add_patch(Rectangle(corner, 0.9, 0.8, fill=False, edgecolor=colour, linewidth=1.2))


def _cell_texts(heatmap: Heatmap) -> list[list[str]]:
    """The texts in a heatmap's cells, by row, or none if they would not fit."""
    most = _MOST_CELLS_PRINTED if _is_cross_table(heatmap) else _MOST_TICKS
    if heatmap.cell_texts or not heatmap.cell_format or max(np.shape(heatmap.values)) > most:
        return heatmap.cell_texts
    return [
        ["" if np.isnan(value) else format(value, heatmap.cell_format).removesuffix("%") for value in row]
        for row in heatmap.values
    ]


def _name_ticks(axes: Axes, which: str, names: list[str], most: int, width: float) -> None:
    places = range(0, len(names), math.ceil(len(names) / most))
    labels = [_label(names[place]) for place in places]
    lettering: dict[str, Any] = {"fontsize": 7} if len(labels) > 40 else {}
    if which == "y":
        axes.set_yticks(places, labels, **lettering)
    elif len(labels) > _MOST_TICKS:
        axes.set_xticks(places, labels, rotation=90, **lettering)
    elif _is_crowded(labels, width):
        axes.set_xticks(places, labels, rotation=45, ha="right", rotation_mode="anchor")
    else:
        axes.set_xticks(places, labels)


@lru_cache(maxsize=16)
def _lettering(names: tuple[str, ...], size: float, baseline: float) -> list[Outline]:
    """A grid's names as outlines, since thousands of texts take seconds to lay out. Lengths are in cells, from the centre."""
    side, outlines = math.isqrt(len(names)), []
    for cell, name in enumerate(names):
        outline = TextPath((0, 0), name, size=size)
        centre = (outline.vertices.min(axis=0) + outline.vertices.max(axis=0)) / 2
        into_cell = Affine2D().translate(-centre[0], baseline).scale(1, -1).translate(cell % side, cell // side)
        outlines.append(outline.transformed(into_cell))
    return outlines


def _draw_grid(grid: Grid, axes: Axes) -> None:
    side = math.isqrt(len(grid.names))
    edges = np.arange(side + 1) - 0.5
    shades = np.reshape(grid.values, (side, side))
    axes.pcolormesh(edges, edges, shades, cmap=_GRID_SHADES, vmin=0, vmax=1, edgecolors="white", linewidth=0.5)
    if grid.labels:
        outlines = _lettering(tuple(grid.names), 0.32, 0.05) + _lettering(tuple(grid.labels), 0.24, -0.3)
    else:
        outlines = _lettering(tuple(grid.names), 0.4, -0.15)
    axes.add_collection(PathCollection(outlines, facecolors="#222222", linewidths=0, in_layout=False), autolim=False)
    axes.set(aspect="equal", ylim=(side - 0.5, -0.5))
    axes.set_axis_off()
