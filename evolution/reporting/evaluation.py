"""A player's score, in words and figures."""

from collections.abc import Mapping, Sequence
from math import isfinite
from typing import Any

from evolution.core.arena import Arena, Score
from evolution.core.findings import Finding, Section, TextTable
from evolution.core.intervals import Estimate
from evolution.core.players import Opposition, Player
from evolution.play.precision import Measured
from evolution.players.loading import LoadedPlayers


def evaluation(
    loaded: LoadedPlayers,
    players: Sequence[Player],
    opposition: Opposition,
    whole: Measured,
    by_start: Sequence[tuple[Arena, Measured]],
    by_table: Sequence[Measured],
    behaviour: Mapping[str, Estimate | None],  # the first player's
) -> Finding:
    arena, first = loaded.arena, whole.scores[0]
    starts = [(facts, part) for start, part in by_start if (facts := start.start_figures())]
    par = next(start["icm"] for start, _ in starts) if len(starts) == 1 else arena.par
    figures: dict[str, Any] = arena.figures(first) | {"seconds": first.seconds}
    par_remark = f" Par is {arena.show(par)}." if arena.has_par else ""
    lines = [loaded.description]
    for player, result in zip(players, whole.scores, strict=True):
        lines.append(
            f"{player.name} against {opposition.name}: {arena.payoff_name} {arena.show_estimate(result.payoff)} "
            f"[{_basis(arena, result)}].{par_remark}"
        )
    if whole.difference:
        figures |= _versus(arena, whole)
        verdict = "cannot be told apart" if whole.difference.low <= 0 <= whole.difference.high else "differ"
        lines.append(f"The first less the second: {arena.show_estimate(whole.difference)}, so they {verdict}.")
    if behaviour:
        figures = _behaviour_figures(behaviour) | figures
        rates = [_rate_in_words(name, rate, arena.behaviours[name].is_share) for name, rate in behaviour.items()]
        lines.append(f"How {players[0].name} played: {', '.join(rates)}.")
    lines += arena.remarks(first)
    tables = []
    if opposition.tables:
        figures["tables"], shown = _by_table(arena, players, opposition, by_table)
        tables.append(shown)
    if starts:
        figures["seats"] = [start | part.scores[0].payoff.as_json() for start, part in starts]
        rows = [
            [
                str(start["seat"]),
                f"{start['stack']:,}",
                arena.show_estimate(part.scores[0].payoff),
                arena.show(start["icm"]),
            ]
            for start, part in starts
        ]
        tables.append(TextTable(columns=["Seat", "Stack", "Simulated worth", "ICM value"], rows=rows))
    return Finding.of(figures | {"notes": lines}, players[0].name, Section(text=lines, tables=tables))


def _by_table(
    arena: Arena, players: Sequence[Player], opposition: Opposition, results: Sequence[Measured]
) -> tuple[list[dict[str, Any]], TextTable]:
    figures, rows = [], []
    for (table, share), result in zip(opposition.tables, results, strict=True):
        figures.append(
            {"table": table.name, "share": share, **arena.figures(result.scores[0])} | _versus(arena, result)
        )
        estimates = [*(score.payoff for score in result.scores), *filter(None, [result.difference])]
        name = f"{table.name} ({len(table.players)} tables)" if table.is_group else table.name
        rows.append([name, f"{share:.1%}", *map(arena.show_estimate, estimates)])
    headings = [arena.payoff_name.capitalize()]
    if len(players) > 1:
        headings = [*(player.name for player in players), "Difference"]
    return figures, TextTable(columns=["Table", "Share", *headings], rows=rows)


def _versus(arena: Arena, result: Measured) -> dict[str, Any]:
    if result.difference is None:
        return {}
    return {"versus": arena.figures(result.scores[1]), "difference": result.difference.as_json()}


def _behaviour_figures(behaviour: Mapping[str, Estimate | None]) -> dict[str, float | None]:
    return {
        name + end: rate[place] if rate and isfinite(rate[place]) else None
        for name, rate in behaviour.items()
        for place, end in enumerate(("", "_low", "_high"))
    }


def _rate_in_words(name: str, rate: Estimate | None, is_share: bool) -> str:
    words, style = name.replace("_", " "), ".1%" if is_share else "z.3g"
    if rate is None:
        return f"{words} unknown (it had no chance)"
    interval = "" if rate.low == rate.high else f" ({rate.low:{style}} to {rate.high:{style}})"
    return f"{words} {rate.mean:{style}}{interval}"


def _basis(arena: Arena, result: Score) -> str:
    if arena.is_exact and not result.payoff.error:
        return "exact"
    basis = f"95% interval, {result.games:,} sampled {arena.game_name}s"
    return f"{basis}, luck subtracted" if result.is_corrected else basis
