"""Advice from a run follows the field that the run assumes, and a trained player's range is checked by the solver."""

import json
import shutil

import numpy as np
import pytest
from tiny import RELEASED, tiny

from evolution import InputError, evaluate, evolve
from evolution.games.holdem.advice import deciding
from evolution.games.holdem.values import playing_on
from evolution.holdem import icm, ranges, solve
from poker.holdem.cards.deck import share_of_holdings
from poker.holdem.cards.notation import parse_range

LIMITS = {"GOOD_ENOUGH": deciding.GOOD_ENOUGH, "MOST_RISK": deciding.MOST_RISK}
GAME = {"seats": 3, "chips": 1000, "levels": [[50, 100], [100, 200]], "hands_per_level": 4, "payouts": [65, 35]}


@pytest.fixture(scope="module")
def against_rocks(tmp_path_factory):
    """A network, hardly trained, against opponents who open only the best hands, and call widely."""
    folder = tmp_path_factory.mktemp("rocks")
    (folder / "rock.toml").write_text('[[rule]]\nprior_bet = true\npush = "22+, A2+, K2+"\n[[rule]]\npush = "QQ+"')
    config = tiny(GAME, genome="network-4", method="fixed", against=[str(folder / "rock.toml")], generations=1)
    return evolve(config=config, out=folder / "run", plots=None).path


@pytest.fixture
def real_limits(tiny_fits, monkeypatch):
    """The fit is still tiny, so playing on must do all the work."""
    for name, limit in LIMITS.items():
        monkeypatch.setattr(deciding, name, limit)
    monkeypatch.setattr(playing_on, "_FIRST_WORK", 0.05)


def test_the_field_plays_this_hand_too_unless_it_is_locked(against_rocks, tiny_fits):
    spot = {"values": against_rocks, "level": 1, "after": "push,fold", "hand": "AJo"}
    found = solve(**spot).figures
    assert found["decisions"][0]["text"] == "QQ+" and found["advice"][0]["action"] == "fold"
    assert solve(**spot, lock="BTN=random").figures["decisions"][0]["share"] == pytest.approx(1)


def test_at_the_start_the_value_is_what_evaluate_finds(against_rocks, real_limits):
    found = icm(values=against_rocks).figures
    played = evaluate(against_rocks, against=against_rocks.parent / "rock.toml", tournaments=50_000).figures
    assert found["values"][0] / 100 == pytest.approx(played["prize_share"], abs=0.006)
    assert abs(played["prize_share"] - 1 / 3) > 0.05 and sum(found["values"]) == pytest.approx(100)


def test_a_gain_is_the_difference_between_the_deals_that_follow(against_rocks, real_limits):
    """With a caller who always folds, a push and a fold each lead to one set of stacks."""
    spot = {"values": against_rocks, "level": 2}
    gain = solve([600, 2400], **spot, hand="72o", lock="BB=AA:0").figures["advice"][0]["gain"]
    won, folded = (icm([3000 - own, own], **spot, seat="BB").figures["values"][1] / 100 for own in (800, 500))
    assert gain == pytest.approx(won - folded, abs=0.008) and gain > 0.01


def test_values_that_cannot_decide_the_hand_are_refused(against_rocks, real_limits, monkeypatch):
    monkeypatch.setattr(playing_on, "_FIRST_WORK", 1e-6)
    monkeypatch.setattr(playing_on, "_MOST_WORK", 0)
    for ask in (solve, icm):
        with pytest.raises(InputError, match=r"too rough.*--genome chart .*--against .*rock"):
            ask([1500, 900, 600], values=against_rocks, level=1)


def test_a_run_that_plays_poorly_is_refused_before_any_fit(evopoker, tmp_path):
    shutil.copytree(RELEASED / "0.3.0/live-table", tmp_path / "genes")
    assert evopoker("solve --values genes").refuses("plays too poorly", "--genome chart")
    assert not (tmp_path / "genes/fitted-values.json").exists()


def test_the_solver_leads_where_a_network_folds_at_13_to_1():
    spot = ("generalist", [9300, 700], 9, "push")
    found = ranges(*spot, hand="K8o").figures
    assert (found["hands"]["K8o"], found["solver_hands"]["K8o"], found["player_advice"][0]["action"]) == (0, 1, "fold")
    assert found["answer"].startswith("BB facing SB: call K8o")
    assert found["advice"][0]["gain"] == pytest.approx(0.068, abs=0.001)
    solved = solve([9300, 700], "300/600", after="push", player="generalist", level=9).figures
    assert found["solver_loss"] == pytest.approx(solved["decisions"][1]["player_loss"])
    assert ranges(*spot).page.sections[1].text[0].startswith("BB facing SB: the solver goes all-in with: 100.0%")


def test_a_sound_range_leads_and_a_script_is_not_judged():
    chart, script = (ranges(player, [5000, 5000], 9).figures for player in ("chart", "sklansky-basic"))
    assert 0 <= chart["solver_loss"] < 0.002 and chart["solver_hands"] is None
    assert script["solver_loss"] is None and script["solver_hands"] is None


@pytest.mark.parametrize("file", ["", "champion.json"])
def test_a_runs_range_is_judged_against_its_field(against_rocks, file):
    found = ranges(against_rocks / file, after="push,fold").figures
    locked = solve(config={"game": GAME}, after="push,fold", lock={"BTN": "QQ+", "SB": "22+, A2+, K2+"}).figures[
        "decisions"
    ]
    gains = np.array(list(next(each for each in locked if each["after"] == ["push", "fold"])["gains"].values()))
    own = np.array(list(found["hands"].values()))
    assert found["solver_loss"] == pytest.approx(share_of_holdings(np.maximum(gains, 0) - own * gains), abs=1e-4)
    assert np.array_equal(gains > 0, parse_range("AA") > 0)


def test_a_run_whose_field_is_not_registered_can_still_be_asked(against_rocks, tmp_path):
    run = shutil.copytree(against_rocks, tmp_path / "run")
    manifest = json.loads((run / "run.json").read_text())
    manifest["players"][manifest["config"]["evolution"]["against"][0]][0]["script"] = {"opponent": "mine"}
    (run / "run.json").write_text(json.dumps(manifest))
    with pytest.warns(UserWarning, match=r"cannot be loaded: the field.*mine"):
        assert "With everyone else playing well" in str(ranges(run))


def test_a_costly_hand_is_named_though_the_range_loses_little(monkeypatch):
    monkeypatch.setattr("evolution.games.holdem.advice.ranges.push_chances", lambda *_: parse_range("QQ-KK, AKs"))
    spot = ("chart", [1000, 1000, 8000], 1, "push")
    assert ranges(*spot).figures["solver_hands"] is None and "does the opposite with AA" in str(ranges(*spot))
    assert ranges(*spot, hand="AA").figures["answer"].startswith("SB facing BTN: call AA")
