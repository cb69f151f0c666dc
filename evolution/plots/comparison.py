"""A comparison of methods over seeds: a table with intervals and paired tests, and curves with bands."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from scipy.special import stdtr

from evolution.arrays import Array
from evolution.content import Chart, Figure, Finding, Section, Series, Table
from evolution.intervals import Estimate, student
from evolution.plots.run_figures import SMALLEST_EXPLOITABILITY
from evolution.storage.run_folder import Display


class Entry(NamedTuple):
    history: dict[str, Array]
    judged: float  # exploitability, or what the exploiter won: lower is better


def paired_p(differences: Array) -> float:
    """Two-sided, by Student's t."""
    error = differences.std(ddof=1) / np.sqrt(len(differences))
    return (
        float(2 * stdtr(len(differences) - 1, -abs(differences.mean()) / error))
        if error
        else float(not differences.any())
    )


def comparison(entries: Mapping[str, list[Entry]], display: Display, terms: dict[str, Any]) -> Finding:
    is_solved = not np.isnan(next(iter(entries.values()))[0].history["exploitability"]).all()
    judge = "exploitability" if is_solved else f"the exploiter's {display.payoff_name}"

    def shown(value: float) -> str:
        return f"{value:z.2%}" if display.is_share else f"{value:z.3g}"

    def interval(estimate: Estimate) -> str:
        return f"{shown(estimate.mean)} ({shown(estimate.low)} to {shown(estimate.high)})"

    judged = {name: np.array([entry.judged for entry in own]) for name, own in entries.items()}
    games = {name: round(np.mean([entry.history["games"][-1] for entry in own])) for name, own in entries.items()}
    gaps = {pair: judged[pair[0]] - judged[pair[1]] for pair in combinations(judged, 2)}
    rows = [
        [name, f"{games[name]:,}", interval(student(own)), shown(float(np.median(own)))] for name, own in judged.items()
    ]
    tests = [[f"{a} - {b}", interval(student(gap)), f"{paired_p(gap):.2g}"] for (a, b), gap in gaps.items()]
    text = (
        f"{terms['seeds']} seeds a method, each with a budget of {terms['budget']:,} {display.game_name}s. Lower is better. "
        + (
            "The judge is the exact best response."
            if is_solved
            else f"The judge trains for {terms['judge_budget']:,}, so its figure is a lower bound; par is {shown(display.par)}."
        )
    )
    tables = [Table(columns=["Method", "Games", f"Mean of {judge} (95% interval)", "Median"], rows=rows)]
    tables += [Table(columns=["Pair", "Difference by seed", "p (paired t, unadjusted)"], rows=tests)] * bool(tests)
    panels = [_exploitability(entries, display)] if is_solved else [_judged(judged, judge, display)]
    panels += [_global(entries, display, number) for number in range(len(display.awareness))]
    figure = Figure(name="comparison", caption=text, panels=list(panels))
    figures = {
        "methods": [
            {"method": name, "games": games[name], "median": float(np.median(own)), "by_seed": own.tolist()}
            | student(own).as_json()
            for name, own in judged.items()
        ],
        "pairs": [
            {"first": a, "second": b, "p": paired_p(gap), **student(gap).as_json()} for (a, b), gap in gaps.items()
        ],
    }
    return Finding.of(
        terms | {"judge": judge} | figures,
        " against ".join(entries),
        Section(text=[text], tables=tables, figures=[figure]),
    )


def _curves(own: list[Entry], column: str) -> tuple[Array, Array]:
    """Each seed's column on one grid of games: (points,) and (seeds, points)."""
    known = [(h["games"][~np.isnan(h[column])], h[column][~np.isnan(h[column])]) for h, _ in own]
    grid = max((games for games, _ in known), key=len)  # points that were measured, not drawn between
    return grid, np.array([np.interp(grid, games, values) for games, values in known])


def _exploitability(entries: Mapping[str, list[Entry]], display: Display) -> Chart:
    series = []
    for name, own in entries.items():
        grid, curves = _curves(own, "exploitability")
        low, middle, high = np.quantile(np.maximum(curves, SMALLEST_EXPLOITABILITY), [0.1, 0.5, 0.9], axis=0)
        series.append(Series(label=name, x=grid, y=middle, low=low, high=high))
    title = "Exploitability: the median, and the middle 80% of seeds"
    return Chart(
        title=title, x_label=f"{display.game_name}s played", y_label=display.payoff_name, series=series, log="xy"
    )


def _judged(judged: Mapping[str, Array], judge: str, display: Display) -> Chart:
    series = [
        Series(x=place + np.linspace(-0.1, 0.1, len(own)), y=own, style="dots")
        for place, own in enumerate(judged.values())
    ]
    percent: Any = "y" * display.is_share
    return Chart(
        title="Each seed",
        y_label=judge,
        series=series,
        x_names=list(judged),
        levels={"par": display.par},
        percent=percent,
    )


def _global(entries: Mapping[str, list[Entry]], display: Display, number: int) -> Chart:
    series = []
    for name, own in entries.items():
        grid, curves = _curves(own, f"global{number + 1}_mean")
        mean, low, high = np.array([student(column) for column in curves.T]).T
        series.append(Series(label=name, x=grid, y=mean, low=low, high=high, style="marked"))
    return Chart(
        title=f"Parents against {display.awareness[number]}: the mean over seeds, with its 95% interval",
        x_label=f"{display.game_name}s played",
        y_label=display.payoff_name,
        series=series,
        percent="y" if display.is_share else "",
    )
