"""`--values` as a user meets it. The fits are tiny, so their figures mean nothing."""

import json
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from tiny import RELEASED, tiny

from evolution import InputError, evolve, exploit, register, resume
from evolution.games.holdem.values import of_run
from evolution.games.holdem.values.of_run import FILE, ValuedRun
from evolution.holdem import icm, solve
from poker.holdem.solving.three_seats import exact_gain

SPOT = "--stacks 1500,900,600 --level 5"
pytestmark = pytest.mark.usefixtures("tiny_fits")


@pytest.fixture
def run(tmp_path):
    return shutil.copytree(RELEASED / "0.2.0/valued-chart-prizes", tmp_path / "run")


@pytest.fixture
def fits(monkeypatch):
    """It gains an entry with each fit."""
    made, fit_values = [], of_run.fit_values
    monkeypatch.setattr(of_run, "fit_values", lambda *given, **how: made.append(1) or fit_values(*given, **how))
    monkeypatch.setattr(of_run, "_unstored", {})
    return made


def deal(run, **how):
    return icm([1500, 900, 600], values=run, level=5, **how).figures


def test_one_fit_serves_solve_and_icm_and_each_stands_beside_icm(evopoker, run, fits):
    solved = evopoker(f"solve --values run {SPOT} --json").json
    assert evopoker(f"solve --values run {SPOT} --json").json == solved
    dealt, plain = deal(run, payouts=[200, 100]), solve([1500, 900, 600], "100/200", payouts=[2, 1]).figures
    assert len(fits) == 1 and solved["hands_left"] == 5 and solved["fit"]["icm_error"] > 0
    assert np.divide(dealt["values"], 300) == pytest.approx(solved["values_before"])
    assert sum(dealt["values"]) == pytest.approx(300) and dealt["values"] != dealt["icm"]
    assert dealt["icm"] == pytest.approx(icm([1500, 900, 600], [200, 100]).figures["values"])
    for decision, by_icm in zip(solved["decisions"], plain["decisions"], strict=True):
        assert decision["icm_share"] == pytest.approx(by_icm["share"], abs=0.03)
    assert deal(run, hands_left=1)["values"] != deal(run, hands_left=10)["values"]
    with pytest.raises(ValueError, match="depends on the blinds"):
        icm([1500, 900, 600], values=run)
    assert "Under ICM it is about" in evopoker(f"solve --values run {SPOT} --after push").out
    assert "ICM would" in evopoker(f"solve --values run {SPOT} --hand AA").out
    in_big_blinds = solve("7.5bb,4.5bb,3bb", "100/200", values=run).figures
    assert in_big_blinds["level"] == 5 and in_big_blinds["values"] == solved["values"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("solve --stacks 1500,900,900", "add up to 3,300 chips, not 3,000"),
        ("icm --stacks 750,750,750,750", "There are 4 stacks"),
        ("icm --stacks 3000", "Give 2 to 3 stacks"),
        ("solve --blinds 60/120", "No level has blinds of 60/120"),
        ("solve --level 5 --ante 10", "Level 5 is 100/200 with no ante"),
        ("solve --level 5 --blinds 50/100", "Level 5 is 100/200"),
        ("solve --level 12", "no level 12"),
        ("icm --payouts 50,30,20", "not in the run's proportions"),
        ("solve --hands-left 11", "has 10 hands"),
        ("solve --hands-left 0", "whole number"),
        ("solve --seat CO", "BTN, SB, BB"),
        ("solve --others 500,500", "does not combine with --others"),
        ("solve --players-left 9", "does not combine with --players-left"),
        ("solve --bounties 1,1,1", "does not combine with --bounties"),
        ("solve --progressive", "does not combine with --progressive"),
        ("solve --after push,push,push", "no decision"),
    ],
)
def test_a_spot_of_another_structure_is_refused_before_any_fit(evopoker, run, fits, words, cause):
    assert evopoker(f"{words} --values run").refuses(cause) and not fits


def test_what_is_no_finished_run_of_holdem_is_refused(evopoker, run, samples):
    assert evopoker("solve --values nothing").refuses("not a run")
    assert evopoker("solve --values", RELEASED / "fd3c988/hall-of-fame").refuses("a run of kuhn")
    assert evopoker("solve --values run --config", samples / "hyper.toml").refuses("other levels")
    assert evopoker("solve --stacks 5bb,5bb --hands-left 2").refuses("--values")
    assert evopoker("exploit run --values").refuses("one level of blinds")
    assert evopoker("exploit settled --values").refuses("needs a run")
    (run / "result.json").unlink()
    assert evopoker("icm --values run").refuses("has not finished")


def test_a_changed_player_or_a_damaged_fit_is_fitted_again(run, fits):
    first, stored = deal(run), json.loads((run / FILE).read_text())
    stored["layers"][0][0][0] += 1
    (run / FILE).write_text(json.dumps(stored))
    assert deal(run) == first and len(fits) == 2
    result = json.loads((run / "result.json").read_text())
    result["player"]["genes"][8:] = [-gene for gene in result["player"]["genes"][8:]]
    (run / "result.json").write_text(json.dumps(result))
    assert deal(run)["values"] != first["values"] and len(fits) == 3


def test_a_folder_that_cannot_be_written_to_still_answers(run, fits):
    for name in (FILE, ".values-lock"):  # which stops even a user who may write anywhere
        (run / name).mkdir()
    assert "could not be written" in str(deal(run)["notes"]) and deal(run) and len(fits) == 1


def test_two_commands_at_once_make_one_fit(run, fits):
    def ask(_):
        return deal(run, progress=lambda what, done: time.sleep(0.01))

    with ThreadPoolExecutor(2) as threads:
        one, other = threads.map(ask, range(2))
    assert one == other and len(fits) == 1


@pytest.mark.slow
def test_a_resumed_run_is_fitted_again(run, fits):
    first = deal(run)
    resume(run, generations=ValuedRun(run).run.generations + 1, plots=None)
    assert deal(run)["values"] != first["values"] and len(fits) == 2


@pytest.mark.slow
@pytest.mark.parametrize("name", ["fd3c988/fixed", "fd3c988/pareto"])
def test_the_edge_of_a_run_against_a_field_goes_to_the_seat_that_is_named(tmp_path, name):
    run = shutil.copytree(RELEASED / name, tmp_path / "run")
    assert deal(run) == deal(run) | {"seat": 1} and deal(run, seat="bb") == deal(run, seat=3)
    assert deal(run, seat="bb")["values"] != deal(run)["values"]
    assert solve([1500, 900, 600], values=run, level=5, after="push").figures["seat"] == 2


@pytest.mark.slow
def test_a_network_among_drawn_tables_and_a_python_opponent(tmp_path):
    register(lambda situation: situation.group < 4, kind="opponent", name="tight")
    config = tiny({"seats": 3}, genome="network", table=["tight=3", "mixed"], population=4, generations=1)
    run = evolve(config=config, out=tmp_path / "run", plots=None)
    contest = ValuedRun(run).contest()
    assert contest.calls_python and contest.chances[(contest.lineups == 1).any(axis=1)].sum() == pytest.approx(0.75)
    assert sum(deal(run)["values"]) == pytest.approx(100)
    with pytest.raises(InputError, match="against a field"):
        exploit(run, values=True)


@pytest.mark.slow
def test_solving_under_a_runs_values_is_less_beatable_than_the_run(tmp_path, monkeypatch):
    monkeypatch.undo()
    monkeypatch.setattr(of_run, "EFFORT", 0.05)
    game = {"seats": 3, "chips": 1200, "levels": [[300, 600]], "payouts": [50, 30, 20]}
    run = evolve(config=tiny(game, method="league", tournaments=1200), out=tmp_path / "run", plots=None)
    solved = exploit(run, values=True).figures["exact_gain"]
    contest = ValuedRun(run).contest()
    played = exact_gain(contest.players[0], contest.structure, lambda *_: None)
    print(solved, played)
    assert solved["states"] == 55 and 0 < solved["worst"] < played.worst / 2
