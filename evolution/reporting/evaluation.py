"""A player's score, in words and figures."""

from collections.abc import Mapping, Sequence
from math import isfinite
from typing import Any

from evolution.core.abilities import HasStarts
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
    placed = [(each.start(), part) for each, part in by_start if isinstance(each, HasStarts)]
    starts = [(start, part.scores[0].payoff) for start, part in placed if start]
    par = starts[0][0].par if len(starts) == 1 else arena.par
    figures = _figures(arena, whole) | {"seconds": first.seconds}
    par_remark = f" Par is {arena.show(par)}." if arena.has_par else ""
    lines = [loaded.description]
    for player, result in zip(players, whole.scores, strict=True):
        lines.append(
            f"{player.name} against {opposition.name}: {arena.payoff_name} {arena.show_estimate(result.payoff)} "
            f"[{_basis(arena, result)}].{par_remark}"
        )
    if whole.difference:
        verdict = "cannot be told apart" if whole.difference.low <= 0 <= whole.difference.high else "differ"
        lines.append(f"The first less the second: {arena.show_estimate(whole.difference)}, so they {verdict}.")
    if behaviour:
        figures = _behaviour_figures(behaviour) | figures
        rates = [_rate_in_words(name, rate, arena.behaviours[name].is_share) for name, rate in behaviour.items()]
        lines.append(f"How {players[0].name} played: {', '.join(rates)}.")
    lines += arena.remarks(first)
    tables = []
    of_roles = whole.by_role if len(arena.roles) > 1 else [whole]
    by_role = {role.name: part for role, part in zip(arena.roles, of_roles, strict=False)}
    figures["roles"] = {name: _figures(arena, part) for name, part in by_role.items()}
    if len(by_role) > 1:
        tables.append(_scores_table(arena, players, ["Role"], [([name], part) for name, part in by_role.items()]))
    if opposition.tables:
        drawn = list(zip(opposition.tables, by_table, strict=True))
        figures["tables"] = [
            {"table": table.name, "share": share} | _figures(arena, part) for (table, share), part in drawn
        ]
        labelled = [([_table_name(table), f"{share:.1%}"], part) for (table, share), part in drawn]
        tables.append(_scores_table(arena, players, ["Table", "Share"], labelled))
    if starts:
        figures["seats"] = [{**start.figures, **payoff.as_json()} for start, payoff in starts]
        rows = [start.row(arena.show_estimate(payoff)) for start, payoff in starts]
        tables.append(TextTable(columns=list(rows[0]), rows=[list(row.values()) for row in rows]))
    return Finding.of(figures | {"notes": lines}, players[0].name, Section(text=lines, tables=tables))


def _table_name(table: Opposition) -> str:
    return f"{table.name} ({len(table.players)} tables)" if table.is_group else table.name


def _scores_table(
    arena: Arena, players: Sequence[Player], headings: list[str], results: Sequence[tuple[list[str], Measured]]
) -> TextTable:
    """A row for each result: its labels, each player's payoff, and their difference."""
    rows = []
    for labels, part in results:
        payoffs = [*(score.payoff for score in part.scores), *filter(None, [part.difference])]
        rows.append([*labels, *map(arena.show_estimate, payoffs)])
    compared = [*(player.name for player in players), "Difference"]
    return TextTable(columns=headings + (compared if len(players) > 1 else [arena.payoff_name.capitalize()]), rows=rows)


def _figures(arena: Arena, result: Measured) -> dict[str, Any]:
    figures: dict[str, Any] = arena.figures(result.scores[0])
    if result.difference:
        figures |= {"versus": arena.figures(result.scores[1]), "difference": result.difference.as_json()}
    return figures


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
