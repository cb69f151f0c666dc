"""`compare` ranks by what its arms were trained for, and establishes only a lead that its judge can see."""

import json
from types import SimpleNamespace

import numpy as np
import pytest
from known_games import Nearest, known_game, mixture_in

from evolution import InputError, Run, compare
from evolution.reporting.overall import Overall

ARMS = {"learns": {"learning_rate": 0.1}, "frozen": {"learning_rate": 0.000001}}


def against_rock(out, **more):
    config = {"evolution": {"optimiser": "es", "population": 10}}
    return compare(arms=ARMS, game="matrix", config=config, seeds=3, budget=400, jobs=1, out=out, **more)


@pytest.mark.parametrize("opponents", [{"against": "rock"}, {"table": "rock"}, {"table": ["rock=9", "paper"]}], ids=str)
def test_arms_that_train_against_opponents_are_ranked_against_them(tmp_path, opponents):
    found = against_rock(tmp_path, **opponents)
    learns, frozen = (arm["mean"] for arm in found.figures["methods"])
    assert found.figures["best"] == "learns" and learns > 0.6 > 0.3 > frozen
    assert (
        found.figures["judge"].startswith("the payoff against") and found.figures["judge"] in found.figures["summary"]
    )


def test_any_yardstick_can_be_asked_for_without_playing_again(tmp_path):
    def ranked_by(yardstick):
        figures = against_rock(tmp_path, against="rock", rank_by=yardstick).figures
        assert yardstick in figures["summary"]
        return figures["best"], figures["methods"][0]["mean"]

    assert ranked_by("exploitability")[0] == "frozen"
    best, against_scissors = ranked_by("scissors")
    results = [Run(tmp_path / f"learns-{seed}").result.player["genes"] for seed in range(3)]
    assert best == "frozen" and against_scissors == pytest.approx(np.mean(results, axis=0) @ [2, -1, 0])
    learns, frozen = (np.array(Run(tmp_path / f"{arm}-0").result.player["genes"]) for arm in ARMS)
    edges = against_rock(tmp_path, against="rock", rank_by="cross-play").figures["methods"]
    payoffs = np.array([[0, -1, 2], [1, 0, -1], [-2, 1, 0]])
    assert edges[0]["by_seed"][0] == -edges[1]["by_seed"][0] == pytest.approx(learns @ payoffs @ frozen)
    with pytest.raises(InputError, match="cannot be ranked by that"):
        ranked_by("lizard")


def in_nearest(out, arms, *, genes, **more):
    game = known_game(Nearest, genes=genes, noise=0.1)
    config = {"evolution": {"method": "league", "optimiser": "es", "population": 10, "tournaments": 2}}
    found = compare(arms=arms, game="known", config=config, jobs=1, out=out, **more).figures
    runs = {arm: [Run(out / f"{arm}-{seed}") for seed in range(found["seeds"])] for arm in arms}
    return found, {arm: [game.gain(mixture_in(run.result.player)) for run in runs[arm]] for arm in arms}


def test_a_lead_is_established_once_the_exploiter_has_found_leaks_planted_in_the_leader(tmp_path):
    found, truth = in_nearest(tmp_path, ARMS, genes=20, seeds=5, budget=1000)
    assert found["best"] == "learns" and found["established"]
    assert found["methods"][1]["by_seed"] == pytest.approx(truth["frozen"], rel=0.15)
    learns, frozen = (json.loads((tmp_path / f"{arm}-0" / "judged.json").read_text()) for arm in ARMS)
    assert learns["ceiling"] < min(truth["frozen"]) and not frozen["is_calibrated"]


def test_a_lead_that_comes_from_the_judges_blindness_is_not_established(tmp_path, monkeypatch):
    """This search sees only the leaks of results that are near the best, so the worse arm looks unbeatable."""

    def train(runner, target, *_):
        return np.full((1, 20), 0.3) if runner.arena.gain(target.strategy) < 1.5 else target.genes[None]

    monkeypatch.setattr("evolution.analysis.exploiter.train", train)
    found, truth = in_nearest(tmp_path, ARMS, genes=20, seeds=8, budget=400)
    assert max(truth["learns"]) < 1.5 < np.median(truth["frozen"]) and found["pairs"][0]["p_adjusted"] < 0.05
    assert not found["established"] and "not shown able to find so large a leak" in found["summary"]


def test_a_lead_over_an_arm_with_a_higher_score_is_reported():
    """A enters only the games in which it beats the two weakest, and loses every meeting with B."""

    def game(*best_first):
        def meetings(arm, other):
            if not {arm, other} <= set(best_first):
                return {}
            return dict.fromkeys(range(12), 1 if best_first.index(arm) < best_first.index(other) else -1)

        entries = [SimpleNamespace(seed=seed) for seed in range(12)]
        return SimpleNamespace(arms=best_first, entries=entries, meetings=meetings, judge="exploitability")

    overall = Overall([game("B", "A", "C", "D"), *[game("C", "B"), game("D", "B")]], rankings=1)
    assert overall.scores["A"] > overall.scores["B"] and overall.leads("B", "A") and not overall.leads("A", "B")
    assert overall.ranked.index("B") < overall.ranked.index("A") and overall.rank("B") < overall.rank("A")
    assert "B leads A, though A has the higher score." in overall.headline("Over all games")
