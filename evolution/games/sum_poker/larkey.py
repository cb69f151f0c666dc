"""Larkey, Kadane, Austin and Zamir, "Skill in Games" (Management Science, 1997)."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.stats import binomtest, spearmanr

from evolution.core.arrays import Array
from evolution.core.findings import Figure, Finding, LinePlot, Section, Series, TextTable
from evolution.core.intervals import Estimate
from evolution.core.players import Player, Script
from evolution.games.sum_poker.tournament import Standings, round_robin
from evolution.reporting.claims import Claims, Effort
from poker.sum_poker.players import CHARACTERS, TWELVE, Character
from poker.sum_poker.rules import READINGS, Rules

NAMES = [character.short for character in TWELVE]
TABLE_1 = {  # knowledge, computation, algorithm length, conservatism, learning, bluffing
    "S": (0, 0, 0.43, 2, 0, 0),
    "AH": (1, 1, 0.61, 2, 0, 0),
    "L": (2, 2, 0.79, 1, 0, 0),
    "M": (2, 2, 0.96, 2, 0, 0),
    "T": (2, 2, 0.96, 3, 0, 0),
    "BL": (3, 3, 0.87, 1, 0, 1),
    "CM": (3, 3, 1.54, 2, 0, 0),
    "MC": (3, 3, 1.96, 2, 0, 1),
    "PC": (4, 3, 2.46, 2, 1, 0),
    "PCB": (4, 3, 2.89, 2, 1, 1),
    "EV": (4, 4, 3.57, 2, 1, 0),
    "EVB": (4, 4, 4, 2, 1, 1),
}
TABLE_2 = (  # wins in 100 games, right of the diagonal
    (
        81,
        48,
        79,
        92,
        91,
        96,
        99,
        99,
        98,
        99,
        100,
    ),
    (
        61,
        93,
        90,
        100,
        87,
        100,
        100,
        100,
        100,
        100,
    ),
    (
        38,
        96,
        92,
        93,
        97,
        100,
        96,
        98,
        100,
    ),
    (
        82,
        100,
        86,
        100,
        100,
        99,
        100,
        100,
    ),
    (
        34,
        60,
        38,
        100,
        93,
        97,
        100,
    ),
    (
        73,
        58,
        9,
        90,
        98,
        100,
    ),
    (
        36,
        98,
        83,
        88,
        100,
    ),
    (
        20,
        88,
        98,
        100,
    ),
    (
        5,
        100,
        100,
    ),
    (
        74,
        99,
    ),
    (97,),
)
TABLE_3 = {10: (91, 99, 96), 8: (70, 100, 98), 6: (5, 100, 100)}  # by maximum bet: T-M, T-L, M-L
TABLE_4 = {("PC", "CM"): 93, ("PC", "MC"): 61, ("CM", "MC"): 62}
TABLE_5 = {("PC", "CM"): (10, 0), ("PC", "EV"): (10, 1), ("CM", "EV"): (77, 23)}
ERROR_RATES = (0, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1)
_PAIRS = np.triu_indices(len(NAMES), 1)


@dataclass(frozen=True)
class Pairings:
    effort: Effort

    @property
    def games(self) -> int:
        return 300 if self.effort.quick else 2000

    def play(
        self, what: str, *who: str | Character, games: int | None = None, may_refuse: bool = False, **rules: Any
    ) -> Standings:
        self.effort.progress(what, None)
        characters = [CHARACTERS[each] if isinstance(each, str) else each for each in who]
        players = [Player(character.name, Script(character)) for character in characters]
        seed, jobs = self.effort.seed / what, self.effort.jobs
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


def _claim_wins(claims: Claims, claim: str, printed: int, rate: Estimate) -> None:
    claims.statement(claim, str(printed), _shown(rate), _could_give(printed, 100, rate))


def study(effort: Effort) -> Finding:
    claims, pairings = Claims(), Pairings(effort)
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


def _totals(rates: Array) -> Array:
    return np.asarray(100 * (rates.sum(axis=1) - 0.5))


def _table_1(claims: Claims, table: Standings) -> Section:
    totals = dict(zip(NAMES, _totals(table.rates), strict=True))
    upsets = [(a, b) for a in NAMES for b in NAMES if TABLE_1[a] != TABLE_1[b] and table.rate(a, b).high < 0.5]
    upsets = [(a, b) for a, b in upsets if all(TABLE_1[a][trait] >= TABLE_1[b][trait] for trait in (0, 1, 2, 4))]
    link = spearmanr([sum(TABLE_1[name][:3]) for name in NAMES], list(totals.values())).statistic
    ours = f"rank correlation {link:.2f}; {len(upsets)} pairings are lost by a player at least as capable in every way"
    claims.statement("Table 1: capability does not guarantee results", "it does not", ours, upsets)
    ranking = sorted(totals, key=lambda name: -totals[name])
    claims.statement("Simple, the least capable, comes last", "S", ranking[-1], ranking[-1] == "S")
    claims.statement(
        "PlayerCalcB comes first",
        "PCB",
        f"{ranking[0]}; PCB is in place {ranking.index('PCB') + 1}",
        ranking[0] == "PCB",
    )
    rows = [
        [
            CHARACTERS[name].name,
            *(f"{value:g}" for value in traits[:4]),
            *("yes" if flag else "no" for flag in traits[4:]),
            f"{totals[name]:.0f}",
        ]
        for name, traits in TABLE_1.items()
    ]
    columns = ["Player", "Knowledge", "Computation", "Length", "Conservatism", "Learning", "Bluffing", "Our total wins"]
    return Section(
        title="Table 1",
        text=["The paper's description of its players, beside our results."],
        tables=[TextTable(columns=columns, rows=rows)],
    )


def _table_2(claims: Claims, tables: dict[str, Standings]) -> tuple[Section, dict[str, dict[str, float]]]:
    upper, wins = np.concatenate(TABLE_2), np.full((len(NAMES),) * 2, 0.5)
    wins[_PAIRS], wins[_PAIRS[::-1]] = upper / 100, 1 - upper / 100
    printed, fits = replace(tables["corrected"], wins=np.dstack([wins] * 3)), {}
    for reading, table in tables.items():
        ours = table.rates[_PAIRS]
        close = sum(
            _could_give(int(own), 100, Estimate(*rate)) for own, rate in zip(upper, table.wins[_PAIRS], strict=True)
        )
        fit = fits[reading] = {
            "mean_error": float(np.abs(100 * ours - upper).mean()),
            "same_winner": int(((ours > 0.5) == (upper > 50)).sum()),
            "rank_correlation": float(spearmanr(_totals(table.rates), _totals(wins)).statistic),
        }
        summary = f"{close} cells fit; mean error {fit['mean_error']:.1f}; the same winner in {fit['same_winner']}"
        claims.statement(f"Table 2, cell by cell, under the {reading} reading", "66 pairings", summary, close >= 64)
    table, link = tables["corrected"], fits["corrected"]["rank_correlation"]
    claims.statement(
        "Table 2: the order of the totals",
        " ".join(NAMES),
        f"rank correlation {link:.2f}",
        link > 0.9,
        note="Above 0.9 agrees.",
    )
    for trio in (["T", "M", "BL"], ["T", "AH", "BL"]):
        found = any(set(trio) == set(own) for own in table.trios())
        claims.statement(f"{', '.join(trio)} are an intransitive trio", "yes", "yes" if found else "no", found)
    rows = [
        [name, f"{theirs:.0f}", f"{ours:.0f}", f"{theirs - 550:+z.0f}K", f"{dollars / 10 / table.games[0, 1]:+z.0f}K"]
        for name, theirs, ours, dollars in zip(
            NAMES, _totals(wins), _totals(table.rates), table.dollars.sum(axis=1), strict=True
        )
    ]
    panels = [
        printed.heatmap("As printed in the paper"),
        *(own.heatmap(f"Ours, the {reading} reading") for reading, own in tables.items()),
    ]
    figure = Figure(name="table-2", caption="The row's wins in 100 games.", panels=list(panels), columns=2)
    totals = TextTable(columns=["Player", "Wins: paper", "Wins: ours", "Dollars: paper", "Dollars: ours"], rows=rows)
    return Section(title="Table 2", tables=[totals], figures=[figure]), fits


def _tables_3_and_4(claims: Claims, pairings: Pairings, tables: dict[str, Standings]) -> None:
    tight = []
    for max_bet, printed in TABLE_3.items():
        table = pairings.play(f"Table 3, bets to {max_bet}", "T", "M", "L", max_bet=max_bet)
        tight.append(table.rate("T", "M"))
        for (a, b), wins in zip((("T", "M"), ("T", "L"), ("M", "L")), printed, strict=True):
            _claim_wins(claims, f"Table 3 at {max_bet}/5: {a} against {b}", wins, table.rate(a, b))
    falls = tight[0].low > tight[1].high and tight[1].low > tight[2].high
    claims.statement(
        "Table 3: Tight falls off as the maximum bet shrinks", "91, 70, 5", ", ".join(map(_shown, tight)), falls
    )
    for reading in ("corrected", "inferring"):
        for (a, b), wins in TABLE_4.items():
            _claim_wins(claims, f"Table 4, {reading}: {a} against {b}", wins, tables[reading].rate(a, b))


def _figure_1(claims: Claims, pairings: Pairings) -> Section:
    series = []
    for reading in ("corrected", "inferring"):
        erring = [replace(CHARACTERS["EC"], error_rate=rate) for rate in ERROR_RATES]
        rates = [
            pairings.duel(f"Figure 1, {reading}, {each.error_rate:.1%} errors", each, "PC", reading=reading)
            for each in erring
        ]
        best = max(range(1, len(rates) - 1), key=lambda index: rates[index].low)
        ours = f"{_shown(rates[0])} with none, {_shown(rates[best])} at {ERROR_RATES[best]:.1%}"
        claims.statement(
            f"Figure 1, {reading}: a few errors help CalcMuch against PlayerCalc",
            "a hump",
            ours,
            rates[best].low > rates[0].high,
        )
        claims.statement(
            f"Figure 1, {reading}: 10% errors are worse than none",
            "worse",
            _shown(rates[-1]),
            rates[-1].high < rates[0].low,
        )
        mean, low, high = np.transpose(rates)
        series.append(Series(label=reading, x=ERROR_RATES, y=mean, low=low, high=high, style="marked"))
    rate = pairings.duel("Errors against CalcMuch", "EC", "CM")
    claims.statement("Errors hurt against CalcMuch itself", "under 50", _shown(rate), rate.high < 0.5)
    chart = LinePlot(x_label="error rate", y_label="wins against PlayerCalc", series=series, percent="xy")
    caption = "Error-prone CalcMuch. Our copy of the paper lacks the figure, so we test what the text says of it."
    return Section(title="Figure 1", figures=[Figure(name="figure-1", caption=caption, panels=[chart])])


def _table_5(claims: Claims, pairings: Pairings) -> None:
    matches = pairings.games // 20
    table = pairings.play("Table 5", "PC", "CM", "EV", games=100 * matches, may_refuse=True)
    for (a, b), (won, lost) in TABLE_5.items():
        rate, games = table.rate(a, b), table.games[table.names.index(a), table.names.index(b)] / matches
        ours = f"{games * rate.mean:.1f} to {games * (1 - rate.mean):.1f}"
        claims.statement(
            f"Table 5: {a} against {b}, with the right to refuse",
            f"{won} to {lost}",
            ours,
            _could_give(won, won + lost, rate) and 0.5 < games / (won + lost) < 2,
        )
    dollars = table.dollars.sum(axis=1) / matches
    ours = ", ".join(f"{name} {amount / 1000:+z.1f}K" for name, amount in zip(table.names, dollars, strict=True))
    claims.statement(
        "Table 5: CalcMuch makes the most money", "PC +9.5K, CM +22K, EV -31.5K", ours, dollars.argmax() == 1
    )
    honest, hustler = (
        pairings.play(f"{name} may be refused", name, "EV", games=100 * matches, may_refuse=True).dollars[0, 1]
        / matches
        for name in ("PC", "H")
    )
    ours = f"${hustler:,.0f} a match from ExpVal, against PlayerCalc's ${honest:,.0f}"
    claims.statement("A hustler who wins just little enough earns more", "it would", ours, hustler > honest)


def _adapting(claims: Claims, pairings: Pairings) -> None:
    for name in ("T", "M", "BL"):
        rate = pairings.duel(f"TMB against {name}", "TMB", name)
        claims.statement(f"TMB beats {CHARACTERS[name].name}", "over 50", _shown(rate), rate.low > 0.5)
    for reading in ("corrected", "inferring"):
        plain, forgetful = (
            pairings.duel(f"{name} against PMC, {reading}", name, "PMC", reading=reading) for name in ("PC", "F")
        )
        claims.statement(
            f"PMC beats PlayerCalc, {reading}", "soundly", f"PlayerCalc wins {_shown(plain)}", plain.high < 0.5
        )
        ours = f"{_shown(forgetful)} forgetting, {_shown(plain)} not"
        claims.statement(
            f"PlayerCalc does better against PMC if it forgets, {reading}", "better", ours, forgetful.low > plain.high
        )
