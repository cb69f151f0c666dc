"""A name is never taken for a path, nor a path for a name, without a word."""

from pathlib import Path

import pytest

from evolution import evaluate, evolve, export

QUICK = {"population": 4, "generations": 1, "plots": None}


@pytest.fixture
def run_called_max(evopoker):
    return evolve("kuhn", method="league", out="Max", **QUICK)


@pytest.mark.parametrize(
    "command",
    [
        "evaluate Amadeus --against Max",
        "evaluate Amadeus --table Max=2",
        "exploit Max",
        "round-robin Amadeus Max",
        "evolve kuhn --against Max",
        "evolve kuhn --from Max",
        "evolve kuhn --config against.toml",
        "compare fixed --game kuhn --against Max",
    ],
)
def test_a_built_in_name_that_is_also_a_run_is_refused(evopoker, run_called_max, command):
    Path("against.toml").write_text('[evolution]\nagainst = ["Max"]\n')
    assert evopoker(command).refuses("'Max' names both a player that is built into kuhn and the folder", "./Max")


def test_a_path_or_a_run_means_the_folder_and_is_named_apart(evopoker, run_called_max):
    export(run_called_max, out="copy.json")
    mean = evaluate("Amadeus", against="copy.json").figures["mean"]
    for folder in ("./Max", Path("Max"), run_called_max):
        found = evaluate("Amadeus", against=folder)
        assert found.figures["mean"] == mean and "against ./Max" in str(found)
    trained = evolve(against=run_called_max, **QUICK)
    assert trained.manifest.players["./Max"][0]["genes"] == run_called_max.result.player["genes"]


def test_a_games_own_choice_of_opponents_is_never_taken_for_a_folder(evopoker):
    folder = evolve("matrix", method="league", out="even", **QUICK)
    players = evolve(against=folder, **QUICK).manifest.players
    assert players["even"][0]["genes"] == [1, 1, 1] != players["./even"][0]["genes"]


@pytest.mark.parametrize("content", ["export", "notes"])
@pytest.mark.parametrize("flag", ["--against", "--table"])
def test_a_file_with_a_strategys_name_is_refused(evopoker, content, flag):
    Path("rock").write_text(export("paper", game="matrix") if content == "export" else content)
    assert evopoker(f"evaluate paper --game matrix {flag} rock").refuses("names both", "Write ./rock for the file")


def test_a_name_in_a_settings_file_is_not_taken_for_a_file_beside_it(evopoker):
    export("paper", game="matrix", out="study/rock")
    Path("study/run.toml").write_text('[evolution]\nagainst = ["rock"]\n')
    assert evopoker("evolve matrix --config study/run.toml").refuses("names both", str(Path("study/rock")))


def test_a_folder_is_in_the_way_of_a_name_only_if_it_holds_players(evopoker):
    Path("rock").mkdir()
    assert evaluate("paper", table="rock", game="matrix").figures["mean"] == 1
    export("scissors", game="matrix", out="rock/one.json")
    assert evopoker("evaluate paper --game matrix --table rock").refuses("names both")
    assert evaluate("paper", table="./rock", game="matrix").figures["mean"] == -1


def test_a_file_that_is_no_player_is_still_refused_for_that(evopoker):
    Path("notes").write_text("no JSON")
    assert evopoker("export notes").refuses("notes is cut off or is not JSON")


def test_a_result_names_a_strategy_whole_and_a_file_apart_from_a_strategy(evopoker):
    Path("table.csv").write_text(",bet/fold,fold\nbet/fold,0,1\nfold,-1,0\n")
    terms = {"game": "matrix", "config": {"game": {"file": "table.csv"}}}
    export("bet/fold", **terms, out="players/fold")
    run = evolve(**terms, table=["bet/fold", "players/fold"], **QUICK)
    assert [score.against for score in run.result.scores] == ["bet/fold", "players/fold", "even"]
