"""A comparison in words, tables, pictures and one tidy CSV file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from evolution.core.errors import shorten
from evolution.core.findings import Finding, LinePlot, Picture, Section, Series, TextTable
from evolution.core.text import listed, listed_or_counted
from evolution.files.disk import spreadsheet_text
from evolution.files.sheets import csv_text
from evolution.reporting.curves import MOST_LINES_NAMED, overlay
from evolution.reporting.log_axis import floor_under, on_a_floor
from evolution.reporting.run_summary import game_in_words, opponents_in_words
from evolution.reporting.standings import Entry, Standings
from evolution.reporting.sweeps import axes_of, sweep_figures, sweep_in_words, sweep_picture
from evolution.runs.arms import Sweep, differing_settings
from evolution.runs.arms import shown as setting_text
from evolution.runs.comparisons import Design

_MOST_PAIRS_SHOWN = 45
_DARK_GREY = 6  # in the palette
_LONGEST_SETTING = 300  # characters: a game's file can be one


class Failure(NamedTuple):
    arm: str
    seed: int
    error: Exception

    @property
    def reason(self) -> str:
        return str(self.error) if getattr(self.error, "is_bad_input", False) else repr(self.error)

    def as_json(self) -> dict[str, Any]:
        return {"method": self.arm, "seed": self.seed, "error": self.reason}

    def __str__(self) -> str:
        return f"The run of {self.arm} on seed {self.seed} failed, and is left out: {self.reason}"


def comparison(
    standings: Standings, sweep: Sweep, failures: Sequence[Failure], folder: Path, reuse: Sequence[str]
) -> Finding:
    """The finding of a comparison in one game. `reuse` has sentences about the runs that were there already."""
    design, first = standings.design, next(iter(standings.design.arms.values()))
    differing = differing_settings([arm.settings for arm in design.arms.values()])
    seeds = sorted({entry.seed for entry in standings.entries} | {failure.seed for failure in failures})
    axes = axes_of(sweep, standings)
    figures = {
        "summary": standings.headline(),
        "best": standings.best,
        "established": standings.is_established,
        "detectable": standings.detectable,
        "equal_work": standings.has_equal_work,
        "seeds": len(seeds),
        "seed": seeds[0],
        "budget": first.settings.get("budget"),
        "judge_budget": first.judge_budget,
        "judge": standings.judge,
        "differing": differing,
        "methods": [_arm_figures(standings, name) for name in standings.arms],
        "pairs": [
            {"first": pair.first, "second": pair.second, "p": pair.p, "p_adjusted": pair.p_adjusted}
            | standings.difference(pair).as_json()
            | {"detectable": pair.detectable, "established": pair.is_established}
            for pair in standings.pairs
        ],
        "sweep": [sweep_figures(axis, standings) for axis in axes],
        "failed": [failure.as_json() for failure in failures],
        "page": str(folder / "compare.html"),
        "csv": str(folder / "compare.csv"),
    }
    answer = [standings.headline(), *_payoffs_in_words(standings), *_answers_in_words(design)]
    answer += map(str, failures)
    drawn = _arms_drawn(standings)
    swept = []
    for number, axis in enumerate(axes, 1):
        picture = sweep_picture(axis, standings, "sweep" if number == 1 else f"sweep-{number}")
        swept.append(Section(text=list(sweep_in_words(axis, standings)), pictures=[picture]))
    arms = Section(
        title="The arms",
        text=_design_in_words(standings, len(seeds), differing),
        tables=_result_tables(standings),
        pictures=[_each_seed(standings, drawn)] if standings.arms else [],
    )
    result = [Section(text=answer, answers=1), *swept, arms]
    few = [f"The pictures show the best {len(drawn)} arms."] if len(drawn) < len(design.arms) else []
    overlaid = overlay({arm: standings.runs[arm] for arm in drawn}, "games")
    curves = Section(title="Curves", text=[*few, *opponents_in_words(first.manifest)], pictures=overlaid)
    files = f"The page is {figures['page']}, and a row for each run is in {figures['csv']}."
    title = _title(design, sweep, [axis.setting for axis in axes])
    settings = _settings_section(design, differing)
    return Finding.of(figures, title, *result, curves, settings, summary=[*result, *reuse, files])


def _title(design: Design, sweep: Sweep, swept: list[str]) -> str:
    if swept:
        for_whom = f", for {listed(sweep.names)}" if any(sweep.names) and len(sweep.names) <= 3 else ""
        return f"A sweep of {listed(swept)}{for_whom}"
    return " against ".join(design.arms) if len(design.arms) <= 3 else f"A comparison of {len(design.arms)} arms"


def _arms_drawn(standings: Standings) -> list[str]:
    if len(standings.runs) <= MOST_LINES_NAMED:
        return list(standings.runs)
    return (standings.ranked or [arm for arm, runs in standings.runs.items() if runs])[:MOST_LINES_NAMED]


def _arm_figures(standings: Standings, name: str) -> dict[str, Any]:
    judged, gain = standings.judged[name], standings.gain(name)
    return {
        "method": name,
        "rank": standings.rank(name),
        "settings": standings.design.arms[name].settings,
        "games": standings.games(name),
        "median": float(np.median(judged)),
        "by_seed": judged.tolist(),
        "seeds": [entry.seed for entry in standings.arms[name]],
        "copies": standings.copies(name),
        **standings.mean(name).as_json(),
        **gain.named("gain"),
        "target_payoff": standings.target_payoff(name),
        "measures": _mean_measures(standings.arms[name]),
    }


def _mean_measures(entries: Sequence[Entry]) -> dict[str, float]:
    """The mean over the seeds of each measure that every run has."""
    names = [name for name in entries[0].measures if all(name in entry.measures for entry in entries)]
    return {name: float(np.mean([entry.measures[name] for entry in entries])) for name in names}


def _payoffs_in_words(standings: Standings) -> list[str]:
    """What the best arm gets among its copies. In a general-sum game, the hardest to exploit may also be the poorest."""
    if not standings.shows_gain or standings.best is None:
        return []
    payoffs = {arm: standings.target_payoff(arm) or 0.0 for arm in standings.ranked}
    richest = max(payoffs, key=payoffs.__getitem__)
    text = f"Among its own copies, the {standings.display.payoff_name} of {standings.best} is {standings.show(payoffs[standings.best])}"
    if richest == standings.best:
        return [f"{text}, and no arm gets more."]
    most = standings.show(payoffs[richest])
    return [f"{text}, while {richest} gets {most}: the hardest to exploit is not the best off."]


def _answers_in_words(design: Design) -> list[str]:
    """Which arms are judged by something other than what their matchmaking keeps."""
    arms_by_note: dict[str, list[str]] = {}
    for name, arm in design.arms.items():
        if note := arm.manifest.display.answer_note:
            arms_by_note.setdefault(note, []).append(name)
    return [f"{listed_or_counted(arms, 'arms')}: {note}" for note, arms in arms_by_note.items()]


def _judge_in_words(standings: Standings) -> str:
    if standings.yardstick:
        return standings.yardstick.method
    if standings.is_solved:
        return "The judge is the exact best response."
    display, games = standings.display, next(iter(standings.design.arms.values())).judge_budget
    par = f"par, which is {standings.show(display.par)}"
    level = "what the result gets among its own copies" if standings.shows_gain else par
    baseline = f"its gain is what it gets above {level}"
    return (
        f"The judge is an exploiter that trains for {games:,} {display.game_name}s, so its figure is a lower bound; {baseline}. "
        "A lead is established only if it also finds leaks that are planted in the leader's results."
    )


def _design_in_words(standings: Standings, seeds: int, differing: list[str]) -> list[str]:
    design, display = standings.design, standings.display
    first, judge = next(iter(design.arms.values())), _judge_in_words(standings)
    budgets = {arm.settings.get("budget") for arm in design.arms.values()}
    budget = budgets.pop() if len(budgets) == 1 else None
    of_budget = f", with a budget of {budget:,} {display.game_name}s" if budget else ""
    text = [f"{game_in_words(first.manifest)} Each arm ran on {seeds} seeds{of_budget}. {judge} {standings.direction}"]
    if differing:
        text.append(f"The arms differ in: {', '.join(differing)}.")
        if _any_pair_differs_twice(design, differing):
            text[-1] += " With several, a gap cannot be put down to any one of them."
    if first.judge_genome and standings.has_exploiter:
        text.append(f"Every arm is judged by an exploiter of the largest genome, {first.judge_genome}.")
    if any(key.startswith("game.") for key in differing):
        text.append("The arms play under different rules, so their figures may not be on one scale.")
    if standings.has_exploiter and (copies := sum(map(standings.copies, standings.judged))):
        text.append(
            f"In {copies} runs the exploiter found nothing better than a copy of the result, which gains nothing but for luck."
        )
    return text


def _any_pair_differs_twice(design: Design, differing: list[str]) -> bool:
    """Whether some arm has no neighbour that differs from it in one setting alone. A method is its matchmaking."""
    keys = [key for key in differing if key != "method"]
    settings = [arm.settings for arm in design.arms.values()]
    texts = np.array([[setting_text(arm.get(key)) for key in keys] for arm in settings], dtype=object)
    neighbours = [((texts != row).sum(axis=1) <= 1).sum() - 1 for row in texts]
    return not all(neighbours)


def _result_tables(standings: Standings) -> list[TextTable]:
    columns = ["Arm", "Games", f"Mean of {standings.judge} (95% interval)", "Median"]
    if standings.shows_gain:
        columns.append(f"{standings.display.payoff_name.capitalize()} among its copies")
    if standings.has_exploiter:
        columns.append("Copies")
    rows = []
    for arm in standings.ranked:
        median = float(np.median(standings.judged[arm]))
        row = [arm, f"{standings.games(arm):,}", standings.interval(standings.mean(arm)), standings.show(median)]
        if standings.shows_gain:
            row.append(standings.show(standings.target_payoff(arm) or 0.0))
        if standings.has_exploiter:
            row.append(f"{standings.copies(arm)} of {len(standings.judged[arm])}")
        rows.append(row)
    tables = [TextTable(columns=columns, rows=rows)]
    is_long = len(standings.pairs) > _MOST_PAIRS_SHOWN
    tests = []
    for pair in standings.best_pairs if is_long else standings.pairs:
        gap = standings.interval(standings.difference(pair))
        tests.append([pair.first, pair.second, gap, f"{pair.p:.2g}", f"{pair.p_adjusted:.2g}"])
    if tests:
        adjusted = f"p for {len(standings.pairs)} pairs (Holm)"
        if standings.rankings > 1:
            adjusted += f", in one of {standings.rankings} rankings"
        columns = ["First", "Second", "First less second, by seed", "p (paired t)", adjusted]
        tables.append(TextTable(title="The best arm's pairs" if is_long else "", columns=columns, rows=tests))
    return tables


def _each_seed(standings: Standings, drawn: list[str]) -> Picture:
    judged = {arm: standings.judged[arm] for arm in drawn if arm in standings.judged}
    series = [
        Series(x=place + np.linspace(-0.1, 0.1, len(figures)), y=figures, style="dots", colour=drawn.index(arm))
        for place, (arm, figures) in enumerate(judged.items())
    ]
    means, lows, highs = np.transpose([standings.mean(arm) for arm in judged])
    beside, levels = np.arange(len(judged)) + 0.22, standings.levels
    series.append(Series(x=beside, y=means, low=lows, high=highs, style="means", colour=_DARK_GREY))
    if standings.is_solved:
        series, levels = on_a_floor(series, floor_under(float(np.median(figures)) for figures in judged.values()))
    plot = LinePlot(
        title="Each seed",
        y_label=standings.axis_label,
        series=series,
        x_names=list(judged),
        levels=levels,
        percent="y" if standings.is_share else "",
        log="y" if standings.is_solved else "",
    )
    caption = (
        f"A dot is one run's result. Beside an arm's dots is their mean, with its 95% interval. {standings.direction}"
    )
    return Picture(name="comparison", caption=caption, panels=[plot])


def _settings_section(design: Design, differing: list[str]) -> Section:
    settings = {name: arm.settings for name, arm in design.arms.items()}
    shared = {key: value for arm in settings.values() for key, value in arm.items() if key not in differing}
    rows = [[name, *(_short(arm[key]) if key in arm else "" for key in differing)] for name, arm in settings.items()]
    tables = [TextTable(title="What differs", columns=["Arm", *differing], rows=rows)] if differing else []
    rows = [[key, _short(value)] for key, value in shared.items()]
    common = TextTable(title="The same in all arms that have it", columns=["Setting", "Value"], rows=rows)
    return Section(title="Settings", tables=[*tables, common])


def _short(setting: object) -> str:
    return shorten(setting_text(setting), _LONGEST_SETTING)


def tidy_csv(standings: Standings) -> str:
    differing = differing_settings([arm.settings for arm in standings.design.arms.values()])
    return as_csv(tidy_rows(standings), ["arm", "seed", *differing])


def tidy_rows(standings: Standings) -> list[dict[str, Any]]:
    """A row for each finished run, and a column for each setting that differs."""
    settings = {name: arm.settings for name, arm in standings.design.arms.items()}
    differing, rows = differing_settings(list(settings.values())), []
    for entry in standings.entries:
        figure, judgement = standings.figure(entry), entry.judgement
        row: dict[str, Any] = {"arm": spreadsheet_text(entry.arm), "seed": entry.seed}
        row |= {key: _cell(settings[entry.arm][key]) for key in differing if key in settings[entry.arm]}
        row |= {"generations_played": entry.generations, "games": entry.games}
        row |= {"judged": figure.mean, "judged_low": figure.low, "judged_high": figure.high}
        row |= {"judge_is_copy": judgement.is_copy}
        row |= {spreadsheet_text(f"against_{name}"): payoff for name, payoff in entry.payoffs.items()}
        row |= {f"measure_{name}": value for name, value in entry.measures.items()}
        rows.append(row | judgement.model_dump(include={"gain", "gain_low", "gain_high", "target_payoff"}))
    return rows


def as_csv(rows: Sequence[dict[str, Any]], first_columns: Sequence[str]) -> str:
    columns = dict.fromkeys([*first_columns, *(key for row in rows for key in row)])
    return csv_text([columns, *(map(row.get, columns) for row in rows)])


def _cell(value: object) -> object:
    return value if isinstance(value, int | float) else spreadsheet_text(setting_text(value))
