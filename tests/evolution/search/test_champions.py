"""A mixture's champion is its best member, and a run that starts from a mixture starts from all its members."""

import numpy as np
import pytest
from known_games import Cournot, Nearest, Whirl, known_game, mixture_in

from evolution import Mixture, evolve


def evolved(out, **more):
    return evolve("known", out=out, plots=None, jobs=1, **more)


@pytest.mark.parametrize("answer", ["hall", "mixture"])
def test_the_champion_of_a_mixture_is_the_best_reply_among_its_members(tmp_path, answer):
    game = known_game(Cournot, genes=1, seats=4, noise=0.01)
    config = {"evolution": {"tournaments": 4, "answer": answer}}
    player = evolved(tmp_path, generations=20, population=12, config=config).result.player
    mixture = mixture_in(player)
    payoffs = [game.payoff(Mixture.even(genes[None]), mixture) for genes in mixture.genomes]
    assert player["genes"] in mixture.genomes.tolist() and player["genes"] == pytest.approx([0.2], abs=0.06)
    assert game.payoff(Mixture.even(np.array([player["genes"]])), mixture) > max(payoffs) - 1e-4


def test_a_run_from_a_mixture_starts_from_its_members(tmp_path):
    game = known_game(Whirl, genes=2, luck="none")
    corners = Mixture.even(np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]))
    bred = evolved(tmp_path / "bred", start_from=corners, method="league", generations=1, population=6)
    assert sorted(bred.population(1)[:4].tolist()) == corners.genomes.tolist()
    solved = evolved(tmp_path / "solved", start_from=corners, generations=1, population=4)
    assert game.gain(mixture_in(solved.result.player)) < 1e-9


@pytest.mark.parametrize(
    ("game", "budget"),
    [
        ({"genes": 100}, 16_000),
        *(
            pytest.param(game, None, marks=pytest.mark.slow)
            for game in (
                {"genes": 100},
                {"genes": 100, "luck": "own"},
                {"genes": 100, "luck": "none"},
                {"genes": 1000},
                {"genes": 60, "seats": 3},
                {"genes": 100, "seats": 5},
                {"genes": 100, "whole": True, "best": 1, "stakes": 0.1},
            )
        ),
    ],
    ids=str,
)
def test_the_default_method_does_as_well_as_league_with_many_genes(tmp_path, game, budget):
    game = known_game(Nearest, **game)
    default = evolved(tmp_path / "default", budget=budget).result
    league = evolved(tmp_path / "league", budget=default.games, method="league").result
    print(gains := [game.gain(mixture_in(result.player)) for result in (default, league)], default.games)
    assert gains[0] <= gains[1]


def test_a_setting_for_breeding_keeps_the_default_method_to_breeding(tmp_path):
    known_game(Nearest, genes=30)
    config = {"evolution": {"mutation": 0.5, "response_generations": 1, "tournaments": 2}}
    assert evolved(tmp_path, generations=1, config=config).manifest.config["evolution"]["optimiser"] == "ga"
