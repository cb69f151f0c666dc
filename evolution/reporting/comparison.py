"""A comparison in words, tables, pictures and one tidy CSV file."""

import csv
import io
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from evolution.core.arrays import Array
from evolution.core.findings import Figure, Finding, LinePlot, Section, Series, TextTable
from evolution.core.intervals import Estimate, student
from evolution.reporting.curves import overlay
from evolution.reporting.run_summary import game_in_words, opponents_in_words
from evolution.runs.arms import differing_settings
from evolution.runs.arms import shown as setting_text
from evolution.runs.comparisons import Arm, Terms
from evolution.runs.files import spreadsheet_text
from evolution.runs.folder import Run
from evolution.runs.jobs import Judgement

_LEVEL, _POWER = 0.05, 0.8
_MOST_PAIRS_SHOWN = 45


class Entry(NamedTuple):
    arm: str
    seed: int
    run: Run
    outcome: Judgement | Exception


class Pair(NamedTuple):
    first: str
    second: str
    differences: Array  # by seed, the first less the second

    @property
    def p(self) -> float:
        """Two-sided, by Student's t."""
        if not self.error:
            return float(not self.differences.any())
        return float(2 * stdtr(len(self.differences) - 1, -abs(self.differences.mean()) / self.error))

    @property
    def error(self) -> float:
        return float(self.differences.std(ddof=1) / np.sqrt(len(self.differences)))

    def detectable(self, pairs: int) -> float:
        """About the least true difference that would be established four times in five."""
        freedom = len(self.differences) - 1
        return float((stdtrit(freedom, 1 - _LEVEL / 2 / pairs) + stdtrit(freedom, _POWER)) * self.error)


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusted so that the chance of any false finding among them is what one would have alone."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum(np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1)), 1)
    return list(adjusted.tolist())


class Standings:
    """The judged runs of the arms that have at least two."""

    def __init__(self, terms: Terms, entries: Sequence[Entry]) -> None:
        by_arm: dict[str, dict[int, Judgement]] = {name: {} for name in terms.arms}
        self.runs: dict[str, list[Run]] = {name: [] for name in terms.arms}
        for arm, seed, run, outcome in entries:
            if isinstance(outcome, Judgement):
                by_arm[arm][seed] = outcome
                self.runs[arm].append(run)
        self.judgements = {name: own for name, own in by_arm.items() if len(own) >= 2}
        self.judged = {name: np.array([each.mean for each in own.values()]) for name, own in self.judgements.items()}
        self.pairs = [
            Pair(first, second, np.array([one[seed].mean - other[seed].mean for seed in shared]))
            for (first, one), (second, other) in combinations(self.judgements.items(), 2)
            if len(shared := sorted(one.keys() & other.keys())) >= 2
        ]
        self.adjusted = holm([pair.p for pair in self.pairs])
        self.display = next(iter(terms.arms.values())).manifest.display
        self.is_solved = all(run.result.exploitability is not None for runs in self.runs.values() for run in runs)
        self.judge = "exploitability" if self.is_solved else f"the exploiter's {self.display.payoff_name}"

    def show(self, value: float) -> str:
        return f"{value:z.2%}" if self.display.is_share else f"{value:z.3g}"

    def interval(self, estimate: Estimate) -> str:
        return f"{self.show(estimate.mean)} ({self.show(estimate.low)} to {self.show(estimate.high)})"

    def mean(self, arm: str) -> Estimate:
        lowest, highest = (0, np.inf) if self.is_solved else (0, 1) if self.display.is_share else (-np.inf, np.inf)
        return student(self.judged[arm]).within(lowest, highest)

    def difference(self, pair: Pair) -> Estimate:
        found = student(pair.differences)
        return found.within(-1, 1) if self.display.is_share else found

    def games(self, arm: str) -> int:
        return round(np.mean([run.result.games for run in self.runs[arm]]))

    def copies(self, arm: str) -> int:
        return sum(bool(own.is_copy) for own in self.judgements[arm].values())

    @property
    def best(self) -> str | None:
        return min(self.judged, key=lambda arm: self.judged[arm].mean(), default=None)

    @property
    def undecided(self) -> list[Pair]:
        """The best arm's pairs in which its lead is not established."""
        return [
            pair for pair, p in zip(self.pairs, self.adjusted, strict=True) if self.best in pair[:2] and p >= _LEVEL
        ]

    @property
    def is_established(self) -> bool:
        return not self.undecided and sum(self.best in pair[:2] for pair in self.pairs) == len(self.judged) - 1 > 0

    def headline(self) -> str:
        if self.best is None:
            return "No arm has two finished runs, so there is nothing to compare yet."
        figure = f"{self.judge} is {self.interval(self.mean(self.best))}"
        if not any(self.best in pair[:2] for pair in self.pairs):
            return f"{self.best} has no other arm to be set against: {figure}."
        if self.is_established:
            return (
                f"{self.best} is best, and that is established: {figure}, significantly less than for every other arm."
            )
        rivals = [pair.first if pair.second == self.best else pair.second for pair in self.undecided]
        named = " or ".join(rivals) if len(rivals) <= 3 else f"{len(rivals)} of the other arms"
        found = max((pair.detectable(len(self.pairs)) for pair in self.undecided), default=0)
        return (
            f"{self.best} is best, but that is not established: {figure}, not significantly less than for {named}. "
            f"These seeds would probably have shown a gap of {self.show(found)} or more."
        )


def comparison(terms: Terms, entries: Sequence[Entry], folder: Path, reused: int) -> Finding:
    standings, first = Standings(terms, entries), next(iter(terms.arms.values()))
    differing = differing_settings([arm.settings for arm in terms.arms.values()])
    failed = [
        {"method": arm, "seed": seed, "error": _reason(outcome)}
        for arm, seed, _, outcome in entries
        if isinstance(outcome, Exception)
    ]
    seeds = sorted({entry.seed for entry in entries})
    figures = {
        "summary": standings.headline(),
        "best": standings.best,
        "established": standings.is_established,
        "seeds": len(seeds),
        "seed": seeds[0],
        "budget": first.settings.get("budget"),
        "judge_budget": first.judge_budget,
        "judge": standings.judge,
        "differing": differing,
        "methods": [_arm_figures(standings, name, terms.arms[name]) for name in standings.judged],
        "pairs": [
            {
                "first": pair.first,
                "second": pair.second,
                "p": pair.p,
                "p_adjusted": p,
                **standings.difference(pair).as_json(),
            }
            | {"detectable": pair.detectable(len(standings.pairs))}
            for pair, p in zip(standings.pairs, standings.adjusted, strict=True)
        ],
        "failed": failed,
        "page": str(folder / "compare.html"),
        "csv": str(folder / "compare.csv"),
    }
    text = [standings.headline(), *_terms_in_words(standings, terms, len(seeds), differing)]
    text += [
        f"The run of {own['method']} on seed {own['seed']} failed, and is left out: {own['error']}" for own in failed
    ]
    result = Section(
        text=text, tables=_result_tables(standings), figures=[_each_seed(standings)] if standings.judged else []
    )
    settings = _settings_section(terms, differing)
    curves = Section(title="Curves", text=opponents_in_words(first.manifest), figures=overlay(standings.runs, "games"))
    files = f"The page is {figures['page']}, and a row for each run is in {figures['csv']}."
    earlier = [f"{reused} of the runs were already in {folder}, and were not played again."] if reused else []
    title = " against ".join(terms.arms) if len(terms.arms) <= 3 else f"A comparison of {len(terms.arms)} arms"
    return Finding.of(figures, title, result, curves, settings, summary=[result, *earlier, files])


def _reason(error: Exception) -> str:
    return str(error) if getattr(error, "is_bad_input", False) else repr(error)


def _arm_figures(standings: Standings, name: str, arm: Arm) -> dict[str, Any]:
    judged = standings.judged[name]
    return {
        "method": name,
        "settings": arm.settings,
        "games": standings.games(name),
        "median": float(np.median(judged)),
        "by_seed": judged.tolist(),
        "seeds": list(standings.judgements[name]),
        "copies": standings.copies(name),
        **standings.mean(name).as_json(),
    }


def _terms_in_words(standings: Standings, terms: Terms, seeds: int, differing: list[str]) -> list[str]:
    first, display = next(iter(terms.arms.values())), standings.display
    budgets = {arm.settings.get("budget") for arm in terms.arms.values()}
    budget = budgets.pop() if len(budgets) == 1 else None
    judge = (
        "The judge is the exact best response."
        if standings.is_solved
        else f"The judge is an exploiter that trains for {first.judge_budget:,} {display.game_name}s, so its figure is a lower bound; par is {standings.show(display.par)}."
    )
    text = [
        f"{game_in_words(first.manifest)} Each arm ran on {seeds} seeds"
        + (f", with a budget of {budget:,} {display.game_name}s." if budget else ".")
        + f" {judge} Lower is better."
    ]
    if differing:
        several = " With several, a gap cannot be put down to any one of them." * _any_pair_differs_twice(
            terms, differing
        )
        text.append(f"The arms differ in: {', '.join(differing)}.{several}")
    if first.judge_genome:
        text.append(f"Every arm is judged by an exploiter of the largest genome, {first.judge_genome}.")
    if any(key.startswith("game.") for key in differing):
        text.append("The arms play under different rules, so their figures may not be on one scale.")
    if copies := sum(map(standings.copies, standings.judged)):
        text.append(
            f"In {copies} runs the exploiter found nothing better than a copy of the result, which scores par but for luck."
        )
    return text


def _any_pair_differs_twice(terms: Terms, differing: list[str]) -> bool:
    """Whether some arm has no neighbour that differs from it in one setting alone. A method is its matchmaking."""
    settings = [{key: arm.settings.get(key) for key in differing if key != "method"} for arm in terms.arms.values()]
    return any(
        all(len(differing_settings([own, other])) > 1 for other in settings if other is not own) for own in settings
    )


def _result_tables(standings: Standings) -> list[TextTable]:
    ranked = sorted(standings.judged, key=lambda arm: standings.judged[arm].mean())
    rows = [
        [
            arm,
            f"{standings.games(arm):,}",
            standings.interval(standings.mean(arm)),
            standings.show(float(np.median(standings.judged[arm]))),
        ]
        + ([] if standings.is_solved else [f"{standings.copies(arm)} of {len(standings.judged[arm])}"])
        for arm in ranked
    ]
    columns = [
        "Arm",
        "Games",
        f"Mean of {standings.judge} (95% interval)",
        "Median",
        *([] if standings.is_solved else ["Copies"]),
    ]
    tables = [TextTable(columns=columns, rows=rows)]
    is_long = len(standings.pairs) > _MOST_PAIRS_SHOWN
    tests = [
        [pair.first, pair.second, standings.interval(standings.difference(pair)), f"{pair.p:.2g}", f"{p:.2g}"]
        for pair, p in zip(standings.pairs, standings.adjusted, strict=True)
        if not is_long or standings.best in pair[:2]
    ]
    if tests:
        columns = [
            "First",
            "Second",
            "First less second, by seed",
            "p (paired t)",
            f"p for {len(standings.pairs)} pairs (Holm)",
        ]
        tables.append(TextTable(title="The best arm's pairs" if is_long else "", columns=columns, rows=tests))
    return tables


def _each_seed(standings: Standings) -> Figure:
    is_log = standings.is_solved and min(own.min() for own in standings.judged.values()) > 1e-9
    series = [
        Series(x=place + np.linspace(-0.1, 0.1, len(own)), y=own, style="dots", colour=list(standings.runs).index(arm))
        for place, (arm, own) in enumerate(standings.judged.items())
    ]
    plot = LinePlot(
        title="Each seed",
        y_label=standings.judge,
        series=series,
        x_names=list(standings.judged),
        levels={} if standings.is_solved else {"par": standings.display.par},
        percent="y" if standings.display.is_share else "",
        log="y" if is_log else "",
    )
    return Figure(
        name="comparison", caption="What the judge won against each run's result. Lower is better.", panels=[plot]
    )


def _settings_section(terms: Terms, differing: list[str]) -> Section:
    settings = {name: arm.settings for name, arm in terms.arms.items()}
    shared = {key: value for own in settings.values() for key, value in own.items() if key not in differing}
    rows = [
        [name, *(setting_text(own[key]) if key in own else "" for key in differing)] for name, own in settings.items()
    ]
    tables = [TextTable(title="What differs", columns=["Arm", *differing], rows=rows)] if differing else []
    rows = [[key, setting_text(value)] for key, value in shared.items()]
    return Section(
        title="Settings",
        tables=[*tables, TextTable(title="The same in all arms that have it", columns=["Setting", "Value"], rows=rows)],
    )


def tidy_csv(terms: Terms, entries: Sequence[Entry]) -> str:
    """A row for each finished run, and a column for each setting that differs."""
    differing, rows = differing_settings([arm.settings for arm in terms.arms.values()]), []
    for arm, seed, run, outcome in entries:
        if isinstance(outcome, Judgement):
            settings, result = terms.arms[arm].settings, run.result
            row: dict[str, Any] = {"arm": spreadsheet_text(arm), "seed": seed}
            row |= {key: _cell(settings[key]) for key in differing if key in settings}
            row |= {"generations_played": result.generations, "games": result.games}
            row |= {
                "judged": outcome.mean,
                "judged_low": outcome.low,
                "judged_high": outcome.high,
                "judge_is_copy": outcome.is_copy,
            }
            rows.append(row | {spreadsheet_text(f"against_{score.against}"): score.payoff for score in result.scores})
    text = io.StringIO()
    writer = csv.DictWriter(
        text,
        list(dict.fromkeys(["arm", "seed", *differing, *(key for row in rows for key in row)])),
        lineterminator="\n",
    )
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def _cell(value: object) -> object:
    return value if isinstance(value, int | float) else spreadsheet_text(setting_text(value))
