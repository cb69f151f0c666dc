"""A report, a round robin and a class's page each open with their answer."""

import re

import numpy as np
import pytest

from evolution import InputError, Role, SimpleArena, Space, evolve, plot, report, round_robin
from evolution.analysis.cross_play import CrossPlay, course
from evolution.core.findings import Finding, Heatmap, Picture, Section
from evolution.core.players import Player
from evolution.core.seeds import Seed
from evolution.games.kuhn.arena import KuhnArena
from evolution.games.kuhn.class_tournament import class_tournament, enrol
from evolution.play.runner import GameRunner
from evolution.reporting.improvement import _by_cross_play
from evolution.reporting.round_robin import who_beats_all
from evolution.reporting.run_pictures import fitness_picture


class Height(SimpleArena):
    """The taller wins, but for luck."""

    name, seats, roles = "height", (0, 0), (Role("player", Space(size=1)),)

    def play_game(self, genomes, generator):
        edge = genomes[0][0] - genomes[1][0] + generator.normal(0, 0.3)
        return [edge, -edge]


def test_a_report_opens_with_one_verdict_and_beatability(tmp_path):
    run = evolve("kuhn", method="nash-memory", generations=4, population=10, out=tmp_path, plots=None, jobs=1)
    found, first, last = report(run, jobs=1), run.history()["exploitability"][0], run.result.exploitability
    improved, beatability, _weakest_role = found.page.sections[0].text
    assert found.figures["improved"] is True and last < first
    assert (
        improved.startswith(f"The run improved: its exploitability fell from {first:.3g} ")
        and f"{last:.3g}" in improved
    )
    assert re.findall("The run (improved|got worse|did not improve|is not shown)", str(found)) == ["improved"]
    assert f"exactly {last:.3g}" in beatability
    assert "cross-play" in plot(tmp_path / "report.html", return_figures=True)
    (tmp_path / "report.html").unlink()  # as `resume` does
    with pytest.raises(InputError, match="Repeat the command"):
        plot(tmp_path / "report.html")


def test_a_run_against_opponents_is_measured_against_them(tmp_path):
    run = evolve("kuhn", against="Max", generations=3, population=10, out=tmp_path, plots=None, jobs=1)
    assert f"to {run.result.scores[0].summary} against Max" in report(run, jobs=1).page.sections[0].text[0]


@pytest.mark.parametrize(
    ("end", "improved", "words"),
    [(0.9, True, "improved"), (0.1, False, "got worse"), (0.5, None, "would probably have shown")],
)
def test_improvement_in_a_sampled_game_needs_evidence(end, improved, words):
    start, result = (Player.of_genes("player", np.array([height])) for height in (0.5, end))
    found = _by_cross_play(GameRunner(Height(), 1), start, result, 200, Seed(0))
    assert found.figures["improved"] is improved and words in str(found)


def test_a_round_robin_ranks_its_rows_and_names_who_beats_all_though_another_has_the_highest_mean():
    found = round_robin(["Random", "Amadeus", "Max", "MP Hamster"], game="kuhn")
    names, payoffs = found.figures["players"], np.array(found.figures["payoffs"])
    ranking = [names[row] for row in np.argsort(-payoffs.sum(axis=1))]
    assert names[0] == "Random" and found.figures["ranking"] == ranking and ranking[0] != "Amadeus"
    assert found.figures["beats_all"] == "Amadeus"
    assert str(found).startswith(f"Amadeus beats all the others. {ranking[0]} has the highest mean")
    (table,) = found.page.sections[1].tables
    assert [row[0] for row in table.rows] == table.columns[1:] == ranking
    assert float(table.rows[0][4]) == pytest.approx(payoffs[names.index(ranking[0]), names.index(ranking[3])], abs=1e-4)


@pytest.mark.parametrize(
    ("edges", "error", "words"),
    [
        ((1, -1, 1), 0, "each loses to someone"),
        ((1, 0, 1), 0, "A loses to none, but ties with C"),
        ((1, 0.1, 1), 0.2, "A loses to none, but these games cannot tell it from C"),
        ((1, 0.1, 1), 0.01, "A beats all the others"),
    ],
)
def test_nobody_beats_all_without_evidence(edges, error, words):
    upper = np.zeros((3, 3))
    upper[np.triu_indices(3, 1)] = edges
    assert words in who_beats_all("ABC", CrossPlay(upper - upper.T, error * (1 - np.eye(3)), negligible=0))


def test_a_colour_bar_shows_no_win_rate_that_cannot_occur():
    panel = Heatmap(values=[[0.1, 0.8], [0.02, 0.1]], rows=["a", "b"], columns=["a", "b"], centre=0.1)
    found = Finding.of({}, "", Section(pictures=[Picture(name="rates", caption="", panels=[panel])]))
    assert plot(found, return_figures=True)["rates"].axes[1].get_ylim() == pytest.approx((0.02, 0.8))


def test_a_class_page_names_its_columns_marks_its_students_and_lists_no_bye_as_a_match(tmp_path):
    sheet = tmp_path / "class.csv"
    sheet.write_text(
        "".join(f"{name},{f'{gene},' * 11}1\n" for name, gene in (("Ada", 0.5), ("Max", 0.8), ("Cy", 0.1)))
    )
    found = class_tournament(enrol(KuhnArena(), sheet, ["Amadeus", "Max"], 20, 0), title="class", seed=0)
    winners, ranking, bracket, cross_table = found.page.sections
    (table,) = cross_table.tables
    assert table.columns[1:] == [row[0] for row in table.rows] == [row[0] for row in ranking.tables[0].rows]
    assert set(table.marked) == {"Ada", "Max", "Cy"}
    assert set(table.columns[1:]) - set(table.marked) == {"Amadeus (guest)", "Max (guest)"}
    best = next(robot for robot in found.figures["robots"] if not robot["guest"])
    assert f"The best of the class is {best['name']}, in place {best['place']} of 5." in winners.text[0]
    assert [len(matches.rows) for matches in bracket.tables] == [1, 2, 1]
    byes = [match["winner"] for match in found.figures["bracket"] if match["loser"] is None]
    assert len(byes) == 3 and all(name in bracket.text[1] for name in byes) and "had a bye" in bracket.text[1]


def test_a_reports_verdict_gives_every_opponents_change_in_the_figures_of_its_table(tmp_path):
    config = {"game": {"payoffs": "sampled"}, "awareness": {"against": ["Amadeus"], "final": 2000}}
    run = evolve("kuhn", against="Max", generations=6, population=10, config=config, out=tmp_path, plots=None, jobs=1)
    found = report(run, jobs=1, budget=2000)
    verdict, (table,) = found.page.sections[0].text[0], found.page.sections[1].tables
    assert [change["against"] for change in found.figures["changes"]] == ["Max", "Amadeus"]
    for (name, payoff, *_), change in zip(table.rows, found.figures["changes"], strict=True):
        low, high = change["change"]["low"], change["change"]["high"]
        assert (
            f"to {payoff.split()[0]} against {name}, a change of" in verdict
            and f"({low:+.4f} to {high:+.4f})" in verdict
        )
    assert found.figures["improved"] is (True if found.figures["changes"][0]["change"]["low"] > 0 else None)


def test_a_significant_trend_is_never_called_too_few_games_to_tell():
    """No pair of generations differs significantly, and all together do."""
    later = np.tril(np.ones((12, 12)), -1)
    table = CrossPlay(0.1 - 0.0124 * (later - later.T), 0.033 * (1 - np.eye(12)), games=80)
    found = course(table, type("Tournament", (Height,), {"is_share": True, "par": 0.1})())
    assert found.trend.high < 0 and not found.losses and found.verdict == "regresses"


def test_a_caption_speaks_of_bands_only_where_some_are_drawn(tmp_path):
    for payoffs in ("exact", "sampled"):
        config = {"game": {"payoffs": payoffs}}
        run = evolve("kuhn", method="league", generations=2, config=config, out=tmp_path / payoffs, plots=None)
        assert ("bands" in fitness_picture(run.history(), run.manifest.display).caption) == (payoffs == "sampled")
