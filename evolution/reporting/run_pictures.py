"""A run's pictures, from its folder alone."""

import math
from typing import Literal

import numpy as np

from evolution.core.arrays import Array
from evolution.core.errors import InputError, resume_command, shorten
from evolution.core.findings import Heatmap, LinePlot, Picture, Series
from evolution.files.history import role_columns
from evolution.files.outputs import was_written
from evolution.files.run_folder import Run
from evolution.files.run_records import Display
from evolution.reporting.log_axis import SMALLEST_EXPLOITABILITY
from evolution.reporting.style_maps import map_pictures

_MOST_COLUMNS = 400
_HISTORY_PICTURES = ("fitness", "exploitability", "population", "measures", "genes")
_LOCAL_STYLES: dict[str, Literal["line", "dashed"]] = {"best": "line", "mean": "dashed"}


def run_pictures(run: Run) -> list[Picture]:
    return history_pictures(run) + _result_pictures(run)


def _result_pictures(run: Run) -> list[Picture]:
    return map_pictures(run) + run.result.portrait.pictures if run.is_finished else []


def pictures_to_replace(run: Run, image_format: str) -> list[str]:
    """The files in the run's folder that its next result may be drawn over."""
    paths = sorted(run.path.glob(f"plots/*.{image_format}"))
    if run.has_result_for(run.generations):
        names = [*_HISTORY_PICTURES, *(picture.name for picture in _result_pictures(run))]
        paths = [path for path in paths if path.stem in names]
    else:  # which pictures its champion will have is not known yet
        paths = [path for path in paths if path.stem in _HISTORY_PICTURES or was_written(path)]
    return [f"plots/{path.name}" for path in paths]


def history_pictures(run: Run) -> list[Picture]:
    history, display = run.history(), run.manifest.display
    if run.is_finished and run.generations != run.result.generations:
        raise InputError(
            f"{run.path / 'history.csv'} was changed: it has {run.generations} rows for {run.result.generations} generations. "
            f"Restore it from a copy, or delete it and play the run again with: {resume_command(run.path)}"
        )
    if not run.generations:
        raise InputError(f"The run {run.path} has no generation yet. Go on with: {resume_command(run.path)}")
    pictures = [fitness_picture(history, display)]
    if not np.isnan(history["exploitability"]).all():
        pictures.append(_exploitability_picture(history, display))
    if not np.isnan(history["diversity"]).all():
        pictures.append(_population_picture(run, history))
    if display.measures:
        pictures.append(_measures_picture(history, display))
    if display.gene_labels:
        pictures.append(_genes_picture(run, len(history["generation"])))
    return pictures


def _by_role(history: dict[str, Array], display: Display, name: str) -> list[Series]:
    """A line for each role that has values, of something that is kept for each."""
    series = []
    for colour, (role, column) in enumerate(zip(display.roles or [""], role_columns(name, display.roles), strict=True)):
        if (known := ~np.isnan(history[column])).any():
            style: Literal["line", "marked"] = "line" if known.sum() > 1 else "marked"
            x, y = history["generation"][known], history[column][known]
            series.append(Series(label=role, x=x, y=y, colour=colour, style=style))
    return series


def _measures_picture(history: dict[str, Array], display: Display) -> Picture:
    panels = [
        LinePlot(title=name, x_label="generation", y_label=name, series=_by_role(history, display, name))
        for name in display.measures
    ]
    caption = "Each measure of each generation's population."
    return Picture(name="measures", caption=caption, panels=list(panels), columns=min(len(panels), 2))


def fitness_picture(history: dict[str, Array], display: Display, *, name: str = "fitness") -> Picture:
    def panel(title: str, series: list[Series]) -> LinePlot:
        return LinePlot(
            title=title,
            x_label="generation",
            y_label=display.payoff_name,
            series=series,
            levels={"par": display.par} if display.has_par else {},
            percent="y" if display.is_share else "",
        )

    generations = history["generation"]
    local = [
        Series(label=f"{role}: {which}", x=generations, y=history[f"local_{which}_{role}"], colour=colour, style=style)
        for colour, role in enumerate(display.roles)
        for which, style in _LOCAL_STYLES.items()
    ] or [Series(label=which, x=generations, y=history[f"local_{which}"]) for which in _LOCAL_STYLES]
    panels = [panel("Local fitness: what selection sees", local)]
    for number, opposition in enumerate(display.awareness, 1):
        series = []
        for which, label in (("best", "best parent"), ("mean", "parents' mean")):
            y, low, high = (history[f"global{number}_{which}{end}"] for end in ("", "_low", "_high"))
            tested = ~np.isnan(y)
            legend, x = f"{label} against {shorten(opposition, 30)}", generations[tested]
            series.append(Series(label=legend, x=x, y=y[tested], low=low[tested], high=high[tested], style="marked"))
        panels.append(panel(f"Global fitness: against {opposition}", series))
    caption = "The local best includes the luck that chose it."
    if display.awareness:
        caption += " Global tests never feed selection, and their best parent is scored again on fresh deals."
    if any(series.low != series.high for plot in panels for series in plot.series):
        caption += " The bands are 95% intervals."
    return Picture(name=name, caption=caption, panels=list(panels), columns=1 if len(panels) < 4 else 2)


def _exploitability_picture(history: dict[str, Array], display: Display) -> Picture:
    curve = Series(x=history["games"], y=np.maximum(history["exploitability"], SMALLEST_EXPLOITABILITY))
    x_label, y_label = f"{display.game_name}s played", f"exploitability ({display.payoff_name})"
    panel = LinePlot(title="Exploitability", x_label=x_label, y_label=y_label, series=[curve], log="y")
    caption = f"What an exact best response wins. Values under {SMALLEST_EXPLOITABILITY:g} are drawn there."
    return Picture(name="exploitability", caption=caption, panels=[panel])


def _population_picture(run: Run, history: dict[str, Array]) -> Picture:
    kept = history["generation"][~np.isnan(history["diversity"])].astype(int)
    generations = kept[:: math.ceil(len(kept) / _MOST_COLUMNS)]
    display, spreads = run.manifest.display, []
    for role, name in enumerate(display.roles or ["median"]):
        quantiles = [np.quantile(run.fitness(number, role), [0.1, 0.5, 0.9]) for number in generations]
        low, median, high = np.transpose(quantiles)
        spreads.append(Series(label=name, x=generations, y=median, low=low, high=high))
    diversity = _by_role(history, display, "diversity")
    if not diversity or len(diversity[0].x) < len(kept):  # some generations have only the mean over the roles
        diversity.append(Series(label="all roles", x=kept, y=history["diversity"][kept - 1], colour=len(display.roles)))
    panels = [
        LinePlot(title="Fitness within the population", x_label="generation", y_label="fitness", series=spreads),
        LinePlot(title="Diversity", x_label="generation", y_label="diversity", series=diversity, levels={"clones": 0}),
    ]
    caption = (
        "A band is the middle 80% about the median. Diversity is the genes' mean spread, which is 1 for random genomes."
    )
    return Picture(name="population", caption=caption, panels=list(panels), columns=2)


def _genes_picture(run: Run, last: int) -> Picture:
    display = run.manifest.display
    generations = np.unique(np.linspace(1, last, min(last, _MOST_COLUMNS)).round().astype(int))
    means = np.array([run.parents(generation).centre for generation in generations])
    lows, highs = np.array(display.gene_lows), np.array(display.gene_highs)
    same_span = np.ptp(lows) == np.ptp(highs) == 0
    heatmap = Heatmap(
        title="Genes over time",
        x_label="generation",
        scale_label="parents' mean" if same_span else "parents' mean, as a share of the gene's span",
        values=(means if same_span else (means - lows) / np.maximum(highs - lows, 1e-12)).T,
        rows=[f"{number}. {label}" for number, label in enumerate(display.gene_labels, 1)],
        columns=list(map(str, generations)),
        limits=(lows[0], highs[0]) if same_span else (0, 1),
    )
    return Picture(name="genes", caption="The mean of each gene among each generation's parents.", panels=[heatmap])
