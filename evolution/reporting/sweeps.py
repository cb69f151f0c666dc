"""What a sweep did: the judged result against each swept setting, in words, figures and a picture."""

from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from evolution.core.arrays import Array
from evolution.core.errors import shorten
from evolution.core.findings import LinePlot, Picture, Series
from evolution.core.text import capitalised, listed
from evolution.reporting.log_axis import floor_under, on_a_floor
from evolution.reporting.standings import Standings
from evolution.runs.arms import Sweep, arm_name, shown

_MOST_LINES = 8  # each has a colour and a marker of its own
_MOST_VALUES_LISTED = 12
_WIDE_RANGE = 50  # a ratio of means at which a linear axis would flatten the best arms


class Line(NamedTuple):
    """Arms that differ only in one swept setting."""

    name: str
    arms: dict[int, str]  # by their value's place on the axis. One with too few finished runs is left out


class Axis(NamedTuple):
    """One swept setting."""

    setting: str
    values: list[Any]
    lines: list[Line]

    @property
    def label(self) -> str:
        return self.setting.removeprefix("game.")

    @property
    def is_numeric(self) -> bool:
        return _are_numbers(self.values)


def _are_numbers(values: list[Any]) -> bool:
    return all(isinstance(value, int | float) and not isinstance(value, bool) for value in values)


def axes_of(sweep: Sweep, standings: Standings) -> list[Axis]:
    """The settings that took several values: numbers first, and of those the one with most values."""
    axes = [_axis(setting, sweep, standings) for setting, values in sweep.values.items() if len(values) > 1]
    return sorted((axis for axis in axes if axis.lines), key=lambda axis: (not axis.is_numeric, -len(axis.values)))


def _axis(setting: str, sweep: Sweep, standings: Standings) -> Axis:
    values = list(sweep.values[setting])
    if _are_numbers(values):
        values.sort()
    others = {key: tried for key, tried in sweep.values.items() if key != setting}
    lines = []
    for name, *held_values in product(sweep.names, *others.values()):
        held = dict(zip(others, held_values, strict=True))
        arms = [arm_name(name, {key: held.get(key, value) for key in sweep.values}) for value in values]
        if judged := {place: arm for place, arm in enumerate(arms) if arm in standings.arms}:
            lines.append(Line(arm_name(name, held), judged))
    return Axis(setting, values, lines)


def _leading_lines(axis: Axis, standings: Standings) -> list[Line]:
    """The lines that have the best arms, in the sweep's own order."""
    by_rank = sorted(axis.lines, key=lambda line: min(map(standings.ranked.index, line.arms.values())))
    return [line for line in axis.lines if line in by_rank[:_MOST_LINES]]


def sweep_in_words(axis: Axis, standings: Standings) -> Iterator[str]:
    values = [shorten(shown(value), 40) for value in axis.values]
    tried = listed(values)
    if len(values) > _MOST_VALUES_LISTED:
        tried = f"{len(values)} values, from {values[0]} to {values[-1]}"
    yield f"{axis.setting} was swept over {tried}."
    for line in _leading_lines(axis, standings):
        if len(line.arms) > 1:
            effect = _effect(axis, line, values, standings)
            yield f"For {line.name}, {effect}" if line.name else capitalised(effect)


def _effect(axis: Axis, line: Line, values: list[str], standings: Standings) -> str:
    means = {place: standings.mean(arm).mean for place, arm in line.arms.items()}
    lowest, highest = min(means, key=means.__getitem__), max(means, key=means.__getitem__)

    def point(place: int) -> str:
        return f"{standings.show(means[place])} at {axis.label}={values[place]}"

    steps = np.diff(list(means.values()))
    if lowest == highest:
        return f"{standings.judge} is {standings.show(means[lowest])} at every value."
    if axis.is_numeric and (steps < 0).all():
        course = f"falls from {point(highest)} to {point(lowest)}"
    elif axis.is_numeric and (steps > 0).all():
        course = f"rises from {point(lowest)} to {point(highest)}"
    else:
        course = f"ranges from {point(lowest)} to {point(highest)}"
    pair = standings.pair(line.arms[lowest], line.arms[highest])
    if pair is None:
        evidence = "Those two share too few seeds to be tested."
    elif pair.is_established:
        evidence = "That gap is established."
    elif pair.is_significant:
        evidence = "That gap is not established: the exploiter was not shown able to see it. Raise --judge-budget."
    else:
        evidence = f"That gap is not established: these seeds would probably have shown {standings.show(pair.detectable)} or more."
    return f"{standings.judge} {course}. {evidence}"


def sweep_figures(axis: Axis, standings: Standings) -> dict[str, Any]:
    def points(line: Line) -> list[dict[str, Any]]:
        return [
            {"value": axis.values[place], "method": arm, **standings.mean(arm).as_json()}
            for place, arm in line.arms.items()
        ]

    return {"setting": axis.setting, "lines": [{"name": line.name, "points": points(line)} for line in axis.lines]}


def sweep_picture(axis: Axis, standings: Standings, name: str) -> Picture:
    places = np.array(axis.values if axis.is_numeric else range(len(axis.values)), float)
    lines, series = _leading_lines(axis, standings), []
    for line in lines:
        means, lows, highs = np.transpose([standings.mean(arm) for arm in line.arms.values()])
        series.append(Series(label=line.name, x=places[list(line.arms)], y=means, low=lows, high=highs, style="means"))
    means = np.concatenate([line.y for line in series])
    is_log_y = standings.is_solved and means.max() > _WIDE_RANGE * means.min()
    levels = standings.levels
    if is_log_y:
        series, levels = on_a_floor(series, floor_under(means))
    is_log_x = axis.is_numeric and _is_geometric(places)
    plot = LinePlot(
        x_label=axis.label,
        y_label=standings.axis_label,
        series=series,
        levels=levels,
        percent="y" if standings.is_share else "",
        log=("xy" if is_log_y else "x") if is_log_x else ("y" if is_log_y else ""),
        x_names=[] if axis.is_numeric else list(map(shown, axis.values)),
        x_ticks=places.tolist() if axis.is_numeric else [],
    )
    counts = sorted({len(standings.arms[arm]) for line in lines for arm in line.arms.values()})
    seeds = str(counts[0]) if len(counts) == 1 else f"{counts[0]} to {counts[-1]}"
    caption = f"Each point is the mean over {seeds} seeds, with its 95% interval. {standings.direction}"
    if len(lines) < len(axis.lines):
        caption += f" These are the best {len(lines)} of {len(axis.lines)} lines."
    return Picture(name=name, caption=caption, panels=[plot])


def _is_geometric(values: Array) -> bool:
    """Whether a logarithmic axis leaves clearly more room between the closest two of these rising values."""
    if values[0] <= 0 or values[-1] < 4 * values[0]:
        return False
    logs = np.log(values)
    return bool(np.diff(logs).min() / np.ptp(logs) > 1.4 * np.diff(values).min() / np.ptp(values))
