"""A comparison over several games, in words, tables, one picture and one CSV file."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from evolution.core.findings import Finding, Heatmap, Picture, Section, TextTable
from evolution.core.text import listed, listed_or_counted
from evolution.files.disk import spreadsheet_text
from evolution.reporting.comparison import Failure, as_csv, tidy_rows
from evolution.reporting.overall import Overall, scores_in
from evolution.reporting.standings import Standings
from evolution.runs.league_tables import folder_of
from evolution.runs.planning import PlannedComparison
from evolution.search.optimisers.credit import CreditOptimiser

_MOST_ARMS_DRAWN, _MOST_ARMS_NAMED = 24, 5
_PAGE, _SCORE_ROW = "compare.html", "meetings won"
_KINDS = {"exact": "With exact payoffs", "sampled": "With sampled payoffs", "credit": "With credit"}


class GameResult(NamedTuple):
    standings: Standings
    figures: Mapping[str, Any]  # those of its own comparison. Empty if every run failed
    payoffs: str  # as `kinds_of_payoffs` gives it
    skipped: Mapping[str, str]  # the reason, by arm
    failures: Sequence[Failure]


def kinds_of_payoffs(plans: Mapping[str, PlannedComparison]) -> dict[str, str]:
    """Each game's kind, "exact" or "sampled". Games learned from "credit" are a third kind, beside sampled ones that are not.

    The games of each kind are also ranked apart, since figures of different kinds cannot be compared.
    """
    kinds = {name: "exact" if planned.loop.arena.is_exact else "sampled" for name, planned in plans.items()}
    learned = {
        name: "credit"
        for name, planned in plans.items()
        if all(arm.settings.get("optimiser") == CreditOptimiser.name for arm in planned.proposal.design.arms.values())
    }
    return kinds | learned if "sampled" in (kinds | learned).values() else kinds


def count_rankings(kinds: Sequence[str]) -> int:
    """The number of rankings: one for each game, one over all and, if several kinds of payoffs occur, one for each kind."""
    return len(kinds) + 1 + (len(set(kinds)) if len(set(kinds)) > 1 else 0)


def league_table(games: Mapping[str, GameResult], folder: Path, reuse: Sequence[str]) -> Finding:
    """The finding of a comparison over several games. `reuse` has sentences about the runs that were there already."""
    rankings = count_rankings([game.payoffs for game in games.values()])
    by_kind = {kind: {name: game for name, game in games.items() if game.payoffs == kind} for kind in _KINDS}
    by_kind = {kind: chosen for kind, chosen in by_kind.items() if chosen}
    overall = Overall([game.standings for game in games.values()], rankings)
    apart = {
        kind: Overall([game.standings for game in chosen.values()], rankings) if len(by_kind) > 1 else overall
        for kind, chosen in by_kind.items()
    }
    seeds = sorted({entry.seed for game in games.values() for entry in game.standings.entries})
    figures: dict[str, Any] = {
        **_overall_figures(overall, "Over all games"),
        "equal_work": all(game.standings.has_equal_work for game in games.values()),
        "seeds": len(seeds),
        "seed": seeds[0],
        "payoffs": {kind: _overall_figures(ranking, _KINDS[kind]) for kind, ranking in apart.items()},
        "games": [
            {"game": name, "payoffs": game.payoffs, "leaders": game.standings.leaders, **game.figures}
            for name, game in games.items()
        ],
        "skipped": [
            {"game": name, "method": arm, "reason": reason}
            for name, game in games.items()
            for arm, reason in game.skipped.items()
        ],
        "failed": [{"game": name, **failure.as_json()} for name, game in games.items() for failure in game.failures],
        "page": str(folder / _PAGE),
        "csv": str(folder / "compare.csv"),
    }
    answer = [figures["summary"]]
    if len(apart) > 1:
        answer += [figures["payoffs"][kind]["summary"] for kind in apart]
    answer += _unequal_work_in_words(games)
    answer += [f"In {name}: {failure}" for name, game in games.items() for failure in game.failures]
    result = [
        Section(text=answer, answers=1, pictures=[_picture(by_kind, overall, apart)] if overall.ranked else []),
        Section(title="Overall", text=_method_in_words(len(seeds), rankings), tables=[_overall_table(overall, apart)]),
        Section(title="Each game", tables=[_games_table(_KINDS[kind], chosen) for kind, chosen in by_kind.items()]),
    ]
    if figures["skipped"]:
        rows = [list(pairing.values()) for pairing in figures["skipped"]]
        result.append(Section(title="Skipped", tables=[TextTable(columns=["Game", "Arm", "Reason"], rows=rows)]))
    files = (
        f"The page is {figures['page']}, and a row for each run is in {figures['csv']}. "
        "Each game has a folder there, with a page of its own."
    )
    title = f"A league table of {listed_or_counted(list(games), 'games')}"
    return Finding.of(figures, title, *result, summary=[*result, *reuse, files])


def as_game_of_league(finding: Finding, game: str) -> Finding:
    """One game's comparison, with the game's name in its title and a link back to the league table."""
    heading = {"title": f"{game}: {finding.page.title}", "links": {"Back to the league table": f"../{_PAGE}"}}
    return replace(finding, page=finding.page.model_copy(update=heading))


def league_csv(games: Mapping[str, GameResult]) -> str:
    """A row for each finished run of each game."""
    rows = [{"game": spreadsheet_text(name)} | row for name, game in games.items() for row in tidy_rows(game.standings)]
    return as_csv(rows, ["game", "arm", "seed"])


def _overall_figures(overall: Overall, where: str) -> dict[str, Any]:
    return {
        "summary": overall.headline(where),
        "best": overall.best,
        "established": overall.is_established,
        "detectable": overall.detectable,
        "methods": [
            {
                "method": arm,
                "rank": overall.rank(arm),
                "score": overall.scores[arm],
                "games_entered": overall.played[arm],
                "leads": [other for other in overall.ranked if overall.leads(arm, other)],
            }
            for arm in overall.ranked
        ],
        "pairs": [record._asdict() for record in overall.records],
    }


def _unequal_work_in_words(games: Mapping[str, GameResult]) -> list[str]:
    faults = {name: game.standings.work_fault() for name, game in games.items() if game.standings.arms}
    return [f"In {name}, {fault}." for name, fault in faults.items() if fault]


def _method_in_words(seeds: int, rankings: int) -> list[str]:
    return [
        f"Each arm ran on {seeds} seeds. Two arms meet once for each game and seed, and the better result wins. An arm's "
        "score is the share of its meetings that it won, with ties as halves, over the games that it entered.",
        f"The tests allow for every pair in all {rankings} rankings, so the chance that any established lead is false is "
        "about 5% at most. A lead holds for these games and budgets, and says nothing sure of others.",
    ]


def _overall_table(overall: Overall, apart: Mapping[str, Overall]) -> TextTable:
    kinds = apart if len(apart) > 1 else {}
    rows = []
    for arm in overall.ranked:
        beaten = [other for other in overall.ranked if overall.leads(arm, other)]
        scores = [f"{each.scores[arm]:.0%}" if arm in each.scores else "" for each in (overall, *kinds.values())]
        rows.append([str(overall.rank(arm)), arm, *scores, str(overall.played[arm]), _some(beaten)])
    columns = ["Rank", "Arm", "Score", *map(str.capitalize, kinds), "Games entered", "Has an established lead over"]
    return TextTable(columns=columns, rows=rows)


def _games_table(title: str, games: Mapping[str, GameResult]) -> TextTable:
    rows = []
    for name, game in games.items():
        standings = game.standings
        if standings.best is None:
            rows.append([name, "", "no arm has two finished runs", "", "", ""])
            continue
        figure = f"{standings.judge} {standings.interval(standings.mean(standings.best))}"
        detectable = "" if standings.detectable is None else standings.show(standings.detectable)
        played = max(map(standings.games, standings.arms))
        rows.append([name, f"{played:,}", standings.best, figure, _some(standings.leaders[1:]), detectable])
    columns = ["Game", "Games a run", "Best", "Its mean (95% interval)", "No established lead over", "Detectable gap"]
    links = {name: f"{folder_of(Path(), name)}/{_PAGE}" for name, game in games.items() if game.figures}
    return TextTable(title=title, columns=columns, rows=rows, links=links)


def _some(arms: Sequence[str]) -> str:
    if len(arms) <= _MOST_ARMS_NAMED:
        return ", ".join(arms) or "none"
    return f"{', '.join(arms[: _MOST_ARMS_NAMED - 1])} and {len(arms) - _MOST_ARMS_NAMED + 1} more"


def _picture(
    by_kind: Mapping[str, Mapping[str, GameResult]], overall: Overall, apart: Mapping[str, Overall]
) -> Picture:
    arms = overall.ranked[:_MOST_ARMS_DRAWN]
    panels = [_panel(_KINDS[kind], games, apart[kind], arms) for kind, games in by_kind.items()]
    caption = (
        f"{_yardsticks_in_words({name: game for games in by_kind.values() for name, game in games.items()})} "
        f'The row "{_SCORE_ROW}" is each arm\'s score over the games above it, where higher is better. '
        "In every row, the colour is the share of meetings won. "
        "A frame marks the best of a row, and each arm that is not established to be behind it. A dash is a pairing "
        "that was left out, skipped or failed. The arms stand in their order over all games."
    )
    if len(arms) < len(overall.ranked):
        caption += f" These are the best {len(arms)}."
    return Picture(name="league-table", caption=caption, panels=list(panels))


def _yardsticks_in_words(games: Mapping[str, GameResult]) -> str:
    """What the numbers in the games' rows are, and which way each is better."""
    names_by_yardstick: dict[tuple[str, bool], list[str]] = {}
    for name, game in games.items():
        if game.standings.arms:
            names_by_yardstick.setdefault((game.standings.judge, game.standings.lower_is_better), []).append(name)
    meanings = [
        (f"for {listed(names)}, " if len(names_by_yardstick) > 1 else "")
        + f"{judge}, where {'lower' if lower_is_better else 'higher'} is better"
        for (judge, lower_is_better), names in names_by_yardstick.items()
    ]
    return f"A game's row has means over the seeds, on that game's own scale: {'; '.join(meanings)}."


def _panel(title: str, games: Mapping[str, GameResult], overall: Overall, arms: Sequence[str]) -> Heatmap:
    standings = [game.standings for game in games.values()]
    scores = [*map(scores_in, standings), overall.scores]
    means = [{arm: _briefly(game, game.judged[arm].mean()) for arm in game.arms} for game in standings]
    texts = [*means, {arm: f"{score:.0%}" for arm, score in overall.scores.items()}]
    leaders = [*(game.leaders for game in standings), overall.ranked[:1] + overall.undecided]
    return Heatmap(
        title=title,
        scale_label="share of meetings won",
        values=[[row.get(arm, np.nan) for arm in arms] for row in scores],
        rows=[*games, _SCORE_ROW],
        columns=list(arms),
        centre=0.5,
        limits=(0, 1),
        cell_format=".0%",
        cell_texts=[[row.get(arm, "\N{EN DASH}") for arm in arms] for row in texts],
        framed=[(row, arms.index(arm)) for row, chosen in enumerate(leaders) for arm in chosen if arm in arms],
    )


def _briefly(game: Standings, value: float) -> str:
    if game.is_share and not game.is_solved:
        return f"{value:z.1%}"
    if 0 < abs(value) < 1e-3:
        return f"{value:z.0e}".replace("e-0", "e-")
    return f"{value:z.{2 if abs(value) < 10 else 3}g}"
