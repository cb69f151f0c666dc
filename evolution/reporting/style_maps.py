"""A finished run's maps in words, tables and pictures. Only the meanings of their axes need the game."""

import math
from itertools import combinations

import numpy as np

from evolution.core.findings import Heatmap, Picture, Section, TextTable
from evolution.core.registry import make_arena
from evolution.core.style_maps import Cell, Figure, StyleMap
from evolution.core.text import listed, quoted
from evolution.files.run_folder import Run
from evolution.files.run_records import Display
from evolution.players.cells import CELL_MARK


def map_sentences(run: Run) -> list[str]:
    display, sentences = run.manifest.display, []
    for style_map in run.result.maps:
        behaviours = listed([axis.behaviour for axis in style_map.axes])
        subject = f"The map of {style_map.role}" if style_map.role else "The map"
        if not style_map.cells:
            sentences.append(
                f"{subject} is empty: no genome showed {behaviours} within its ranges. Widen ranges, or choose other behaviours."
            )
            continue
        total = math.prod(axis.cells for axis in style_map.axes)
        sentences.append(
            f"{subject} by {behaviours} has an elite in {len(style_map.cells):,} of its {total:,} cells. Their summed "
            f"fitness ({display.payoff_name}) is {_shown(style_map.summed_fitness, form='z.2f')}."
        )
    return sentences + best_styles(run)


def best_styles(run: Run) -> list[str]:
    """For each map that has an elite, a paragraph on its best style and how to export it."""
    return [_best_style(run, style_map) for style_map in run.result.maps if style_map.cells]


def _best_style(run: Run, style_map: StyleMap) -> str:
    display = run.manifest.display
    best, *others = sorted(style_map.cells, key=lambda cell: -cell.fitness.mean)
    style = listed(
        [f"{axis.behaviour} {axis.label(index)}" for axis, index in zip(style_map.axes, best.index, strict=True)]
    )
    score = _shown(best.fitness, display.is_share)
    text = (
        f"The best style{f' of {style_map.role}' if style_map.role else ''} on the map has {style}: its elite's "
        f"{display.payoff_name} against {style_map.against} is {score}."
    )
    if best.fitness.margin and others:
        text += f" That is the highest of {len(style_map.cells):,} sampled scores, so it may be a little lucky."
    if rivals := sum(_may_equal(cell, best) for cell in others):
        text += f" {rivals:,} other {'cell' if rivals == 1 else 'cells'} may be as good."
    cell = quoted(f"{'./' if str(run.path).startswith('-') else ''}{run.path}{CELL_MARK}{best.name}")
    out = quoted(f"best-style-{style_map.role}.json" if style_map.role else "best-style.json")
    return f"{text} To export it, run `evopoker export {cell} --out {out}`. Any cell is named that way as a player."


def _may_equal(cell: Cell, best: Cell) -> bool:
    """Whether a cell's interval overlaps the best cell's."""
    return cell.fitness.mean + cell.fitness.margin >= best.fitness.mean - best.fitness.margin


def _axes_in_words(run: Run) -> str:
    behaviours = make_arena(run.manifest.game, run.manifest.config["game"]).behaviours
    names = dict.fromkeys(axis.behaviour for style_map in run.result.maps for axis in style_map.axes)
    meanings = [f"The axis {name} is {behaviours[name].meaning}." for name in names if name in behaviours]
    return " ".join([*meanings, "A cell is one style of play, and its elite is the best player found with that style."])


def map_sections(run: Run) -> list[Section]:
    """The sections of a report that show a run's maps."""
    maps, display = run.result.maps, run.manifest.display
    tables = [_table(style_map, display) for style_map in maps if style_map.cells]
    if not tables:
        return []
    overview = Section(title="The map of styles", text=[_axes_in_words(run)], pictures=map_pictures(run))
    return [overview, Section(title="Its cells", tables=tables)]


def map_pictures(run: Run) -> list[Picture]:
    maps = run.result.maps if run.is_finished else []
    return [
        _picture(style_map, run.manifest.display, f"map-{number}" if len(maps) > 1 else "map")
        for number, style_map in enumerate(maps, 1)
        if style_map.cells
    ]


def _picture(style_map: StyleMap, display: Display, name: str) -> Picture:
    pairs = list(combinations(range(len(style_map.axes)), 2))
    panels = [_heatmap(style_map, display, *pair) for pair in pairs] or [_heatmap(style_map, display, 0)]
    margin = max(cell.fitness.margin for cell in style_map.cells)
    caption = f"Each cell's elite, with its exact {display.payoff_name}."
    if margin:
        reach = f"{100 * margin:.2g} points" if display.is_share else f"{margin:.2g}"
        caption = (
            f"Each cell's elite was placed by fresh deals, and then scored on {style_map.games:,} further "
            f"{display.game_name}s. No 95% interval reaches further than {reach} from its score."
        )
    if len(pairs) > 1:
        caption += " Where several lie behind one another, the one that the run rated best is shown."
    caption += " A blank cell has no elite."
    return Picture(name=name, caption=caption, panels=list(panels), columns=min(len(panels), 2))


def _heatmap(style_map: StyleMap, display: Display, across: int, up: int | None = None) -> Heatmap:
    x_axis, y_axis = style_map.axes[across], None if up is None else style_map.axes[up]
    rows = [y_axis.label(index) for index in range(y_axis.cells)] if y_axis else [""]
    values = np.full((len(rows), x_axis.cells), np.nan)
    for cell in reversed(style_map.cells):
        values[0 if up is None else cell.index[up], cell.index[across]] = cell.fitness.mean
    scores = [cell.fitness.mean for cell in style_map.cells]
    title = f"{display.payoff_name.capitalize()} against {style_map.against}"
    return Heatmap(
        title=f"{style_map.role}: {title}" if style_map.role else title,
        x_label=x_axis.behaviour,
        y_label=y_axis.behaviour if y_axis else "",
        scale_label=display.payoff_name,
        values=values[::-1],  # a heat map's first row is at its top
        rows=rows[::-1],
        columns=[x_axis.label(index) for index in range(x_axis.cells)],
        limits=(min(scores), max(scores)),  # the same in every panel
        cell_format="z.1%" if display.is_share else "z.3g",
    )


def _table(style_map: StyleMap, display: Display) -> TextTable:
    rows = []
    for cell in sorted(style_map.cells, key=lambda cell: cell.index):
        rates = (_shown(cell.behaviour[axis.behaviour], axis.is_share) for axis in style_map.axes)
        rows.append([CELL_MARK + cell.name, _shown(cell.fitness, display.is_share), *rates])
    columns = ["Cell", display.payoff_name.capitalize(), *(axis.behaviour for axis in style_map.axes)]
    return TextTable(title=style_map.role, columns=columns, rows=rows)


def _shown(figure: Figure, is_share: bool = False, form: str = "z.4g") -> str:
    form = "z.1%" if is_share else form
    if figure.low is None or figure.high is None:
        return f"{figure.mean:{form}} (too few games for an interval)"
    if figure.low == figure.high:
        return f"{figure.mean:{form}}"
    return f"{figure.mean:{form}} ({figure.low:{form}} to {figure.high:{form}})"
