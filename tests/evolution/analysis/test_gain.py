"""A leak is what an invader gets above what the target gets among its own copies."""

import numpy as np
import pytest

from evolution import InputError, Player, Role, SimpleArena, Space, evaluate, evolve, exploit, register, round_robin
from evolution.analysis.exploiter import invade
from evolution.core.seeds import Seed
from evolution.play.runner import GameRunner

DEFECTOR, COOPERATOR = [0.0], [1.0]


class Dilemma(SimpleArena):
    """The prisoner's dilemma, with payoffs 5, 3, 1 and 0. The gene is the chance of cooperating."""

    name, seats, is_zero_sum = "dilemma", (0, 0), False
    roles = (Role("prisoner", Space(size=1)),)
    games_to_score = games_to_score_invader = 400

    def play_game(self, genomes, generator):
        first, second = (int(generator.random() < genes[0]) for genes in genomes)
        table = [[1, 5], [0, 3]]
        return table[first][second], table[second][first]


def dilemma(**changes):
    return register(type("Variant", (Dilemma,), changes))


@pytest.mark.parametrize("claims_zero_sum", [False, True])
def test_nothing_gains_on_constant_defection_and_defection_gains_two_on_cooperation(claims_zero_sum):
    dilemma(is_zero_sum=claims_zero_sum)
    defector, cooperator = (exploit(genes, game="dilemma", budget=1000) for genes in (DEFECTOR, COOPERATOR))
    assert (defector.figures["gain"], defector.figures["target_payoff"]) == (0, 1)
    assert defector.figures["gain_low"] < 0 < defector.figures["gain_high"] < 0.05
    assert "no leak" in str(defector) and "Among its own copies" in str(defector)
    assert cooperator.figures["target_payoff"] == 3
    assert 1.7 < cooperator.figures["gain_low"] < cooperator.figures["gain"] <= 2


def test_nash_memory_does_not_believe_a_false_claim_of_zero_sum(tmp_path):
    dilemma(is_zero_sum=True)
    with pytest.raises(InputError, match=r"a table paid .* is_zero_sum = False"):
        evolve("dilemma", method="nash-memory", population=4, generations=1, out=tmp_path, plots=None)


@pytest.mark.parametrize(("payoffs", "nash"), [(lambda a, b: (a - b, b - a), [0, 1]), (lambda a, b: (a, b), None)])
def test_a_round_robin_has_an_equilibrium_only_if_its_payoffs_are_zero_sum(payoffs, nash):
    dilemma(is_zero_sum=True, play_game=lambda _, genomes, __: payoffs(genomes[0][0], genomes[1][0]))
    assert round_robin([[0.0], [1.0]], game="dilemma", tournaments=400).figures["nash"] == nash


def test_a_users_general_sum_game_is_given_no_par_and_no_paper():
    dilemma()
    text = str(evaluate(DEFECTOR, against=DEFECTOR, game="dilemma"))
    assert "from the game's defaults" in text and "Par" not in text


def test_a_solved_game_gives_the_gain_of_every_seat_and_the_targets_payoff():
    dilemma(exploitability=lambda self, player: player.genes[0] * (1 + player.genes[0]))
    figures = exploit(COOPERATOR, game="dilemma").figures
    assert [figures[key] for key in ("gain", "exploitability", "nash_conv", "target_payoff")] == [2, 2, 4, 3]
    figures = exploit("Max").figures
    assert figures["nash_conv"] / 2 == figures["gain_low"] == figures["gain_high"] == figures["exploitability"]


def test_a_role_that_is_paid_for_its_seat_is_no_leak():
    roles = (Role("bank", Space(size=1)), Role("punter", Space(size=1)))
    dilemma(is_zero_sum=True, roles=roles, seats=(0, 1, 1), play_game=lambda *_: (2, -1, -1))
    assert exploit([0.5, 0.5], game="dilemma", budget=500).figures["gain"] == 0


@pytest.mark.slow
def test_a_large_starting_stack_is_no_leak(monkeypatch):
    monkeypatch.setattr("evolution.games.holdem.genomes.genome.TournamentGenome.games_to_score_invader", 20_000)
    monkeypatch.setattr("evolution.games.holdem.arena.HoldemArena.judge", lambda *_, **__: [])
    config = {"game": {"stacks": [8000, 1000, 1000], "seat": 1}}
    figures = exploit("settled", genome="genes", config=config, budget=20_000).figures
    assert figures["target_payoff"] > 0.7
    assert figures["gain"] == pytest.approx(figures["win_rate"] - figures["target_payoff"])


@pytest.mark.parametrize("budget", [150, 400, 1234, pytest.param(9999, marks=pytest.mark.slow)])
@pytest.mark.parametrize("seats", [(0, 0), (0, 1), (0, 0, 0)], ids=str)
def test_the_search_keeps_to_its_budget(budget, seats):
    roles = Dilemma.roles * (max(seats) + 1)
    arena = dilemma(seats=seats, roles=roles, play_game=lambda _, genomes, __: np.ravel(genomes))()
    target = Player.of_genes("target", [0.5] * len(roles))
    found = invade(GameRunner(arena, 1), target, budget=budget, seed=Seed(0), games_to_score=10)
    assert budget / 3 < found.games <= budget


def test_a_budget_below_the_shortest_search_is_owned_up_to_first():
    dilemma()
    assert str(exploit(DEFECTOR, game="dilemma", budget=5)).startswith("The shortest search takes")
