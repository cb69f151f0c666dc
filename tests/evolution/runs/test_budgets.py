"""A run keeps to its budget, or says in its first sentence that it could not."""

import numpy as np
import pytest
from known_games import Nearest, Whirl, known_game
from tiny import stored

from evolution import Matchmaking, evolve, register, resume
from evolution.files.config_file import read_config
from evolution.runs.loop import RunLoop
from evolution.runs.resolving import Request, resolve


class Growing(Matchmaking):
    """Generation n plays 20 n games."""

    name = "growing"

    def start(self):
        return 1

    def score(self, rivals, populations, seed):
        players = self.joined(populations)[:rivals]
        return [
            self.payoffs(genomes, players, role=role, seed=seed).mean(axis=1)
            for role, genomes in enumerate(populations)
        ]

    def remember(self, rivals, scored, generation):
        return rivals + 1


def kuhn(out, **settings):
    return evolve("kuhn", **{"method": "league", "population": 10} | settings, out=out, plots=None, jobs=1)


@pytest.mark.parametrize(("budget", "games"), [(100, 100), (199, 100), (200, 200), (450, 400)])
def test_a_run_stops_before_the_generation_that_would_overrun(tmp_path, budget, games):
    assert kuhn(tmp_path, budget=budget).result.games == games


def test_generations_that_grow_do_not_overrun_and_the_last_is_tested(tmp_path):
    register(Growing)
    run = kuhn(tmp_path / "parts", method="growing", budget=190)
    assert run.history()["games"].tolist() == [20, 60, 120]
    assert not np.isnan(run.history()["global1_mean"][-1])
    before = stored(run)
    assert stored(resume(run, plots=None)) == before
    whole = kuhn(tmp_path / "whole", method="growing", budget=310)
    assert stored(resume(run, budget=310, plots=None))[:2] == stored(whole)[:2]
    assert whole.history()["games"][-1] == 300 and whole.result.games == 304  # two finalists in each role


@pytest.mark.parametrize(
    ("budget", "words"),
    [(30, "played 100 pairings, over its budget of 30"), (290, "under its budget"), (205, "result's")],
)
def test_the_first_sentence_says_when_a_generation_is_too_large_for_the_budget(evopoker, budget, words):
    answer = evopoker(f"evolve kuhn --method league --population 10 --budget {budget} --format svg")
    assert words in answer.out.splitlines()[0]


def test_global_tests_spaced_by_games_fall_together_in_runs_of_different_sizes(tmp_path):
    for population in (10, 20):
        config = {"awareness": {"every_games": 400}}
        history = kuhn(tmp_path / str(population), population=population, budget=1200, config=config).history()
        assert history["games"][~np.isnan(history["global1_mean"])].tolist() == [10 * population, 400, 800, 1200]


@pytest.mark.parametrize("luck", ["none", "shared"])
@pytest.mark.parametrize("method", ["league", "hall-of-fame", "nash-memory", "sampling"])
def test_a_budget_counts_every_line_up_and_the_play_off(tmp_path, method, luck):
    game = known_game(Nearest, genes=2, luck=luck)
    config = {"evolution": {"tournaments": 4, "response_generations": 1}}
    run = evolve("known", method=method, budget=2000, population=10, config=config, out=tmp_path, plots=None, jobs=1)
    assert 0.85 * game.calls <= run.result.games <= game.calls <= 2000


@pytest.mark.parametrize("seats", [2, 3])
def test_the_forecast_counts_the_tables_among_the_archives(tmp_path, seats):
    known_game(Whirl, genes=2, seats=seats, noise=0.01)
    keys = {"population": 4, "tournaments": 6, "response_generations": 1, "generations": 6, "playoff": 100}
    config = {"evolution": keys}
    planned = RunLoop(resolve(Request(game="known", file=read_config(config))), jobs=1).planned_games
    assert 0.6 * planned < evolve("known", config=config, out=tmp_path, plots=None, jobs=1).result.games <= planned


@pytest.mark.parametrize("players", [2, 3])
def test_the_roles_share_one_play_off_within_the_budget(tmp_path, players):
    game = {"name": f"kuhn_poker(players={players})", "payoffs": "sampled"}
    config = {"game": game, "evolution": {"population": 10, "tournaments": 10}, "awareness": {"against": []}}
    run = evolve("openspiel", config=config, method="sampling", budget=20_000, out=tmp_path, plots=None, jobs=1)
    assert 19_000 < run.result.games <= 20_000
