"""Curves of several runs in one picture: a line for each group, with a band over its seeds."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from evolution.core.arrays import Array
from evolution.core.errors import InputError, choose
from evolution.core.findings import LinePlot, Picture, Series
from evolution.core.intervals import t95
from evolution.files.run_folder import Run
from evolution.files.run_records import Display
from evolution.reporting.log_axis import floor_under, on_a_floor

MOST_LINES_NAMED = 16  # each has a colour and a dash of its own
_MOST_BANDS = 8  # more would hide one another
Groups = Mapping[str, Sequence[Run]]


class _Panel(NamedTuple):
    picture: str  # the name of the picture that this panel belongs in
    plot: LinePlot
    is_split: bool = False  # a mean over roles that have panels of their own, and so drawn only when asked for


def overlay(groups: Groups, by: str = "generation") -> list[Picture]:
    """The pictures of the groups' curves, against `by`, which is "generation" or "games"."""
    panels, pictures = _panels(groups, by).values(), []
    for name in ("exploitability", "fitness", "diversity", "measures"):
        if plots := [panel.plot for panel in panels if panel.picture == name and not panel.is_split]:
            columns = 2 if len(plots) >= (4 if name == "fitness" else 2) else 1
            pictures.append(
                Picture(name=name, caption=_caption(groups, name, plots), panels=list(plots), columns=columns)
            )
    return pictures


def one_panel(groups: Groups, by: str, name: str | None) -> Picture:
    """The panel that is named or, by default, the exploitability or else the first global test."""
    panels = _panels(groups, by)
    panel = panels[choose("panel", name or next(iter(panels)), panels)]
    return Picture(name=panel.picture, caption=_caption(groups, panel.picture, [panel.plot]), panels=[panel.plot])


def _caption(groups: Groups, kind: str, plots: Sequence[LinePlot]) -> str:
    meaning = {
        "exploitability": "Lower is better.",
        "diversity": "1 is random, and 0 is clones.",
        "measures": "Each is of one generation's population.",
    }
    line, band = "mean", "its band is that mean's 95% interval"
    if kind == "exploitability":
        line, band = "median", "its band holds the middle 80% of them"
    sentences = [meaning.get(kind, "Higher is better.")]
    has_bands = any(series.low != series.high for plot in plots for series in plot.series)
    if any(len(runs) > 1 for runs in groups.values()):
        sentences.append(f"A line is the {line} over its seeds" + (f", and {band}." if has_bands else "."))
    if any(series.lift for plot in plots for series in plot.series):
        sentences.append("Lines that coincide are drawn just above one another.")
    if len(groups) > MOST_LINES_NAMED:
        sentences.append(f"The {len(groups)} lines are too many to name. Plot up to {MOST_LINES_NAMED} for a legend.")
    return " ".join(sentences)


def _panels(groups: Groups, by: str) -> dict[str, _Panel]:
    if len(games := {run.manifest.game for runs in groups.values() for run in runs}) > 1:
        raise InputError(f"These runs are of different games: {', '.join(sorted(games))}. Plot each game apart.")
    histories = {
        name: [(run.manifest.display, run.history()) for run in runs if run.generations]
        for name, runs in groups.items()
    }
    displays = [display for group in histories.values() for display, _ in group]
    if not displays:
        raise InputError("None of these runs has a generation yet. Resume them first.")
    first, pars = displays[0], {display.par for display in displays}

    def panel(
        title: str, column_of: Callable[[Display], str | None], *, is_log: bool = False, unit: str = ""
    ) -> LinePlot:
        """A plot with a line for each group. Give `unit` for a quantity that is not a payoff."""
        series, is_payoff = [], not unit
        for colour, (name, group) in enumerate(histories.items()):
            curves = [
                _measured(history[by], display.curve(history, column_of(display) or "")) for display, history in group
            ]
            if curves := [curve for curve in curves if len(curve[0])]:
                label = name if len(groups) <= MOST_LINES_NAMED else ""
                line = _series(label, colour, curves, is_log=is_log, is_share=first.is_share and is_payoff)
                series.append(line if len(groups) <= _MOST_BANDS else line.model_copy(update={"low": [], "high": []}))
        levels = {"par": first.par} if len(pars) == 1 and is_payoff else {}
        if is_log and series:
            series, levels = on_a_floor(series, floor_under(min(line.y) for line in series))
        return LinePlot(
            title=title,
            x_label="generation" if by == "generation" else f"{first.game_name}s played",
            y_label=unit or first.payoff_name,
            series=_lifted_apart(series) if len(groups) <= MOST_LINES_NAMED else series,
            levels=levels,
            percent="y" if first.is_share and is_payoff else "",
            log="y" if is_log else "",
        )

    def global_column(opponent: str) -> Callable[[Display], str | None]:
        return lambda run: f"global{run.awareness.index(opponent) + 1}_mean" if opponent in run.awareness else None

    opponents = dict.fromkeys(name for display in displays for name in display.awareness)
    roles = dict.fromkeys(role for display in displays for role in display.roles)

    def by_role(picture: str, name: str, column: str, title: str, unit: str = "") -> dict[str, _Panel]:
        def column_for(role: str) -> Callable[[Display], str]:
            return lambda _: f"{column}_{role}"

        whole = panel(title, lambda _: column, unit=unit)
        apart = {
            f"{name}_{role}": panel(f"{role}: {title}", column_for(role), unit=unit and f"{unit}, {role}")
            for role in roles
        }
        is_split = bool(apart) and any(len(plot.series) >= len(whole.series) for plot in apart.values())
        return {name: _Panel(picture, whole, is_split)} | {key: _Panel(picture, plot) for key, plot in apart.items()}

    unit = f"exploitability ({first.payoff_name})"
    exploitability = panel("Exploitability", lambda _: "exploitability", is_log=True, unit=unit)
    panels = {
        "exploitability": _Panel("exploitability", exploitability),
        **{name: _Panel("fitness", panel(f"Parents against {name}", global_column(name))) for name in opponents},
        **by_role("fitness", "local", "local_best", "Local best, with the luck that chose it"),
        **by_role("diversity", "diversity", "diversity", "Diversity", "diversity"),
    }
    for name in dict.fromkeys(name for display in displays for name in display.measures):
        panels |= by_role("measures", name, name, name, unit=name)
    return {name: found for name, found in panels.items() if found.plot.series}


def _lifted_apart(lines: Sequence[Series]) -> list[Series]:
    lifted: list[Series] = []
    for line in lines:
        taken = {earlier.lift for earlier in lifted if _coincide(line, earlier)}
        lifted.append(line.model_copy(update={"lift": min(set(range(len(lines))) - taken)}))
    return lifted


def _coincide(line: Series, other: Series) -> bool:
    """Whether two lines are equal along a quarter or more of the span that they share."""
    start, end = max(line.x[0], other.x[0]), min(line.x[-1], other.x[-1])
    places = np.linspace(start, end, 40)
    are_equal = np.isclose(np.interp(places, line.x, line.y), np.interp(places, other.x, other.y), rtol=1e-3, atol=0)
    return bool(start <= end and are_equal.mean() >= 0.25)


def _measured(x: Array, y: Array | None) -> tuple[Array, Array]:
    if y is None:
        return np.zeros(0), np.zeros(0)
    return x[~np.isnan(y)], y[~np.isnan(y)]


def _series(label: str, colour: int, curves: list[tuple[Array, Array]], *, is_log: bool, is_share: bool) -> Series:
    """One group's line and band, on the points of its longest run. A run that has ended stays at its last value."""
    grid = max((x for x, _ in curves), key=len)
    values = np.array([np.interp(grid, x, y) for x, y in curves])
    if is_log:
        low, middle, high = np.quantile(values, [0.1, 0.5, 0.9], axis=0)
    else:
        middle, count = values.mean(axis=0), len(values)
        margin = t95(count - 1) * values.std(axis=0, ddof=1) / np.sqrt(count) if count > 1 else 0
        low, high = middle - margin, middle + margin
    if is_share:
        low, high = np.maximum(low, 0), np.minimum(high, 1)
    band = {"low": low, "high": high} if len(values) > 1 else {}
    return Series(label=label, x=grid, y=middle, colour=colour, style="marked" if len(grid) <= 30 else "line", **band)
