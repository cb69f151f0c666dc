"""Larkey, Kadane, Austin and Zamir, "Skill in Games" (Management Science, 1997)."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.stats import binomtest, spearmanr

from evolution.core.arrays import Array
from evolution.core.findings import Finding, LinePlot, Picture, Section, Series, TextTable
from evolution.core.intervals import Estimate, difference, least
from evolution.core.players import Player, Script
from evolution.core.text import listed
from evolution.games.sum_poker.tournament import CrossTable, round_robin
from evolution.reporting.claims import Claims, PaperData, Printed, StudyOptions, Verdict
from poker.sum_poker.players import CHARACTERS, TWELVE, Character
from poker.sum_poker.rules import READINGS, Rules

NAMES = [character.short for character in TWELVE]
PAPER = PaperData.beside(__file__)
TABLE_1, TABLE_2 = PAPER.tables["table_1"], PAPER.tables["table_2"]
ERROR_RATES = (0, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1)
_PAIRS = np.triu_indices(len(NAMES), 1)


@dataclass(frozen=True)
class Pairings:
    options: StudyOptions

    @property
    def games(self) -> int:
        return 300 if self.options.quick else 2000

    def play(
        self, what: str, *who: str | Character, games: int | None = None, may_refuse: bool = False, **rules: Any
    ) -> CrossTable:
        self.options.progress(what, None)
        characters = [CHARACTERS[each] if isinstance(each, str) else each for each in who]
        players = [Player(character.name, Script(character)) for character in characters]
        seed, jobs = self.options.seed / what, self.options.jobs
        return round_robin(
            Rules(**rules), players, games=games or self.games, seed=seed, jobs=jobs, may_refuse=may_refuse
        )

    def duel(self, what: str, first: str | Character, second: str, **rules: Any) -> Estimate:
        return Estimate(*self.play(what, first, second, **rules).wins[0, 1])


def _shown(rate: Estimate) -> str:
    return f"{100 * rate.mean:.0f} ({100 * rate.low:.0f} to {100 * rate.high:.0f})"


def _could_give(wins: int, games: int, rate: Estimate) -> bool:
    """Whether the paper's small sample is a plausible draw from a rate in our interval."""
    return bool(binomtest(wins, games, float(np.clip(wins / games, rate.low, rate.high))).pvalue > 0.01)


def _claim_wins(claims: Claims, table: CrossTable, a: str, b: str, where: str) -> None:
    title, rate = f"{_name(a)}'s wins in 100 games against {_name(b)}, {where}", table.rate(a, b)
    claims.add(
        title, _shown(rate), lambda printed: "agrees" if _could_give(int(printed.says), 100, rate) else "differs"
    )


def study(options: StudyOptions) -> Finding:
    claims, pairings = Claims(PAPER), Pairings(options)
    tables = {reading: pairings.play(f"Table 2, {reading}", *NAMES, reading=reading) for reading in READINGS}
    table_2, fits = _table_2(claims, tables)
    sections = [_table_1(claims, tables["corrected"]), table_2]
    _tables_3_and_4(claims, pairings, tables)
    sections.append(_figure_1(claims, pairings))
    _table_5(claims, pairings)
    _adapting(claims, pairings)
    introduction = [
        "The paper leaves rules open, and ours were fitted to its Table 2, so agreement with that table is in-sample. "
        "Table 3's two lower stakes played no part in the fit.",
        f"Figures are wins in 100 games, from {pairings.games:,} a pairing, with 95% intervals, under the corrected reading "
        "unless named. One agrees if the paper's 100 games could plausibly come from it (p > 0.01).",
    ]
    return claims.finding("Larkey, Kadane, Austin and Zamir: Skill in Games", introduction, sections, table_2=fits)


def _name(initials: str) -> str:
    return CHARACTERS[initials].name


def _totals(rates: Array) -> Array:
    return np.asarray(100 * (rates.sum(axis=1) - 0.5))


def _table_1(claims: Claims, table: CrossTable) -> Section:
    totals = dict(zip(NAMES, _totals(table.rates), strict=True))
    upsets = [(a, b) for a in NAMES for b in NAMES if TABLE_1[a] != TABLE_1[b] and table.rate(a, b).high < 0.5]
    upsets = [(a, b) for a, b in upsets if all(TABLE_1[a][trait] >= TABLE_1[b][trait] for trait in (0, 1, 2, 4))]
    link = spearmanr([sum(TABLE_1[name][:3]) for name in NAMES], list(totals.values())).statistic
    ours = f"rank correlation {link:.2f}; {len(upsets)} pairings are lost by a player at least as capable in every way"
    claims.bounded("A player's greater capability does not guarantee that it wins", len(upsets), ours)
    ranking = sorted(totals, key=lambda name: -totals[name])
    claims.words("Who comes last in the round robin of the twelve players", _name(ranking[-1]))
    claims.words("Who comes first in the round robin of the twelve players", _name(ranking[0]))
    rows = []
    for name, traits in TABLE_1.items():
        numbers, flags = (f"{value:g}" for value in traits[:4]), ("yes" if flag else "no" for flag in traits[4:])
        rows.append([CHARACTERS[name].name, *numbers, *flags, f"{totals[name]:.0f}"])
    columns = ["Player", "Knowledge", "Computation", "Length", "Conservatism", "Learning", "Bluffing", "Our total wins"]
    text = "The paper's description of its players, beside our results."
    return Section(title="Table 1", text=[text], tables=[TextTable(columns=columns, rows=rows)])


def _table_2(claims: Claims, tables: dict[str, CrossTable]) -> tuple[Section, dict[str, dict[str, float]]]:
    upper, wins = np.concatenate(TABLE_2), np.full((len(NAMES),) * 2, 0.5)
    wins[_PAIRS], wins[_PAIRS[::-1]] = upper / 100, 1 - upper / 100
    printed, fits = replace(tables["corrected"], wins=np.dstack([wins] * 3)), {}
    for reading, table in tables.items():
        ours = table.rates[_PAIRS]
        close = sum(
            _could_give(int(printed_wins), 100, Estimate(*rate))
            for printed_wins, rate in zip(upper, table.wins[_PAIRS], strict=True)
        )
        fit = fits[reading] = {
            "mean_error": float(np.abs(100 * ours - upper).mean()),
            "same_winner": int(((ours > 0.5) == (upper > 50)).sum()),
            "rank_correlation": float(spearmanr(_totals(table.rates), _totals(wins)).statistic),
        }
        summary = f"{close} cells fit; mean error {fit['mean_error']:.1f}; the same winner in {fit['same_winner']}"
        claims.bounded(
            f"The wins of each pairing of the twelve players, under the {reading} reading of the rules", close, summary
        )
    table, link = tables["corrected"], fits["corrected"]["rank_correlation"]
    claims.bounded("The order of the twelve players by their total wins", link, f"rank correlation {link:.2f}")
    for trio in (["T", "M", "BL"], ["T", "AH", "BL"]):
        circles = ([table.rate(a, b) for a, b in pairwise([*order, order[0]])] for order in (trio, trio[::-1]))
        weakest = max(map(least, circles))
        title = f"{listed(list(map(_name, trio)))} beat one another in a circle"
        claims.bounded(title, weakest, f"the circle's narrowest win is {_shown(weakest)}")
    by_player = zip(NAMES, _totals(wins), _totals(table.rates), table.dollars.sum(axis=1), strict=True)
    rows = [
        [name, f"{theirs:.0f}", f"{ours:.0f}", f"{theirs - 550:+z.0f}K", f"{dollars / 10 / table.games[0, 1]:+z.0f}K"]
        for name, theirs, ours, dollars in by_player
    ]
    panels = [
        printed.heatmap("As printed in the paper"),
        *(ours.heatmap(f"Ours, the {reading} reading") for reading, ours in tables.items()),
    ]
    picture = Picture(name="table-2", caption="The row's wins in 100 games.", panels=list(panels), columns=2)
    totals = TextTable(columns=["Player", "Wins: paper", "Wins: ours", "Dollars: paper", "Dollars: ours"], rows=rows)
    return Section(title="Table 2", tables=[totals], pictures=[picture]), fits


def _tables_3_and_4(claims: Claims, pairings: Pairings, tables: dict[str, CrossTable]) -> None:
    tight = []
    for max_bet in (10, 8, 6):
        table = pairings.play(f"Table 3, bets to {max_bet}", "T", "M", "L", max_bet=max_bet)
        tight.append(table.rate("T", "M"))
        for a, b in (("T", "M"), ("T", "L"), ("M", "L")):
            _claim_wins(claims, table, a, b, f"with bets from 5 to {max_bet}")
    smaller_fall = least(difference(*pair) for pair in pairwise(tight))
    title = "Tight's wins against Middle fall off as the maximum bet shrinks from 10 to 8 and 6"
    claims.bounded(title, smaller_fall, ", ".join(map(_shown, tight)))
    for reading in ("corrected", "inferring"):
        for a, b in (("PC", "CM"), ("PC", "MC"), ("CM", "MC")):
            _claim_wins(claims, tables[reading], a, b, f"under the {reading} reading of the rules")


def _figure_1(claims: Claims, pairings: Pairings) -> Section:
    series = []
    for reading in ("corrected", "inferring"):
        erring = [replace(CHARACTERS["EC"], error_rate=rate) for rate in ERROR_RATES]
        rates = [
            pairings.duel(f"Figure 1, {reading}, {each.error_rate:.1%} errors", each, "PC", reading=reading)
            for each in erring
        ]
        best = max(range(1, len(rates) - 1), key=lambda index: rates[index].mean)
        again = pairings.duel(f"Figure 1, {reading}, on fresh deals", erring[best], "PC", reading=reading)
        ours = f"{_shown(rates[0])} with none, {_shown(again)} at {ERROR_RATES[best]:.1%}"
        under = f"under the {reading} reading of the rules"
        claims.bounded(f"A few errors help CalcMuch against PlayerCalc, {under}", difference(again, rates[0]), ours)
        title = f"CalcMuch does worse against PlayerCalc with 10% errors than with none, {under}"
        claims.bounded(title, difference(rates[-1], rates[0]), _shown(rates[-1]))
        mean, low, high = np.transpose(rates)
        series.append(Series(label=reading, x=ERROR_RATES, y=mean, low=low, high=high, style="marked"))
    rate = pairings.duel("Errors against CalcMuch", "EC", "CM")
    claims.bounded("A CalcMuch that makes errors loses to one that makes none", rate, _shown(rate))
    chart = LinePlot(x_label="error rate", y_label="wins against PlayerCalc", series=series, percent="xy")
    caption = "Error-prone CalcMuch. Our copy of the paper lacks the figure, so we test what the text says of it."
    return Section(title="Figure 1", pictures=[Picture(name="figure-1", caption=caption, panels=[chart])])


def _table_5(claims: Claims, pairings: Pairings) -> None:
    matches = pairings.games // 20
    table = pairings.play("Table 5", "PC", "CM", "EV", games=100 * matches, may_refuse=True)
    for a, b in (("PC", "CM"), ("PC", "EV"), ("CM", "EV")):
        rate, games = table.rate(a, b), table.games[table.names.index(a), table.names.index(b)] / matches
        ours = f"{games * rate.mean:.1f} to {games * (1 - rate.mean):.1f}"
        title = f"The games that {_name(a)} and {_name(b)} win from each other, when either may refuse to go on"
        claims.add(title, ours, partial(_judge_match, rate, games))
    dollars = table.dollars.sum(axis=1) / matches
    ours = ", ".join(f"{name} {amount / 1000:+z.1f}K" for name, amount in zip(table.names, dollars, strict=True))
    title = "Of PlayerCalc, CalcMuch and ExpVal, CalcMuch makes the most money when each may refuse to go on"
    claims.bounded(title, dollars[1] - dollars[[0, 2]].max(), ours)
    honest, hustler = (
        pairings.play(f"{name} may be refused", name, "EV", games=100 * matches, may_refuse=True).dollars[0, 1]
        / matches
        for name in ("PC", "H")
    )
    ours = f"${hustler:,.0f} a match from ExpVal, against PlayerCalc's ${honest:,.0f}"
    claims.bounded(
        "A PlayerCalc that loses just enough games to keep ExpVal playing earns more from it", hustler - honest, ours
    )


def _judge_match(rate: Estimate, games: float, printed: Printed) -> Verdict:
    """Agree if the paper's one match is a plausible draw from our rate, and within a factor of two of our length."""
    won, lost = map(int, printed.says.split(" to "))
    return "agrees" if _could_give(won, won + lost, rate) and 0.5 < games / (won + lost) < 2 else "differs"


def _adapting(claims: Claims, pairings: Pairings) -> None:
    for name in ("T", "M", "BL"):
        rate = pairings.duel(f"TMB against {name}", "TMB", name)
        title = f"TMB, which learns to choose among Tight, Middle and BluffsLots, beats {_name(name)}"
        claims.bounded(title, rate, _shown(rate))
    for reading in ("corrected", "inferring"):
        plain, forgetful = (
            pairings.duel(f"{name} against PMC, {reading}", name, "PMC", reading=reading) for name in ("PC", "F")
        )
        under = f"under the {reading} reading of the rules"
        title = f"PMC, which learns to choose among PlayerCalc, MixedCalc and CalcMuch, beats PlayerCalc, {under}"
        claims.bounded(title, plain, f"PlayerCalc wins {_shown(plain)}")
        ours = f"{_shown(forgetful)} forgetting, {_shown(plain)} not"
        title = f"PlayerCalc does better against the learner PMC if it sometimes forgets, {under}"
        claims.bounded(title, difference(forgetful, plain), ours)
