"""pfsp, ipca and pdcoea do what their papers claim."""

from itertools import pairwise

import numpy as np
import pytest
from duels import duel, scheduler_for, states_of

from evolution import InputError, Space, evolve, export, register, resume
from evolution.core.seeds import Seed
from evolution.search.matchmaking.pdcoea import dominates


def higher_wins(first, second):
    return np.sign(first - second)[:, 0]


def where_they_differ_least(first, second):
    """The intransitive numbers game."""
    gaps = first - second
    return np.sign(gaps[np.arange(len(gaps)), np.abs(gaps).argmin(axis=1)])


def test_pfsp_spends_its_games_on_the_member_that_the_population_loses_to():
    def fitness_against_nine_weak_and_one_strong(power):
        settings = {"priority_power": power, "opponents": 200, "exploiter_generations": 0, "self_play_rate": 0.0}
        rule = scheduler_for(duel(higher_wins, Space(size=1)), "pfsp", **settings).matchmaking
        hall = rule.start()._replace(hall=np.array([[0.1]] * 9 + [[0.9]]), win_rates=np.full((10, 1), 0.5))
        population = [np.full((2, 1), 0.5)]
        win_rates = rule.score(hall, population, Seed(0))[0].totals["win_rates"]
        assert win_rates.tolist() == [1] * 9 + [0]
        return rule.score(hall._replace(win_rates=win_rates[:, None]), population, Seed(1))[0].fitness[0]

    assert fitness_against_nine_weak_and_one_strong(2) < -0.7 < 0.7 < fitness_against_nine_weak_and_one_strong(0)


def test_pfsp_plays_its_own_population_in_about_a_third_of_its_games():
    rule = scheduler_for(duel(higher_wins, Space(size=1)), "pfsp", opponents=400, exploiter_generations=0).matchmaking
    hall = rule.start()._replace(hall=np.array([[0.9]]), win_rates=np.zeros((1, 1)))
    draws_with_itself = 1 + rule.score(hall, [np.full((2, 1), 0.5)], Seed(0))[0].fitness[0]
    assert draws_with_itself == pytest.approx(0.35, abs=0.07)


def test_pfsps_exploiters_beat_the_champion_that_they_met_and_join_the_hall_but_not_the_result():
    scheduler = scheduler_for(duel(where_they_differ_least, Space(size=2)), "pfsp", population=10, memory=6)
    states = list(states_of(scheduler, 6))
    champions = [state.parents[0][0] for state in states[:3]]
    assert np.array_equal(scheduler.matchmaking.archive(states[2].matchmaking).genomes, champions)
    halls = [state.matchmaking.hall for state in states]
    assert [len(hall) for hall in halls] == [1, 3, 5, 6, 6, 6]
    assert all(where_they_differ_least(later[-2:-1], earlier[-1:]) == 1 for earlier, later in pairwise(halls))


@pytest.mark.parametrize("memory", [3, 100])
def test_ipca_never_loses_what_it_could_do_and_keeps_no_dominated_learner(memory):
    arena = duel(where_they_differ_least, Space(size=2))
    scheduler = scheduler_for(arena, "ipca", population=10, mutation=1.0, memory=memory)
    archives = [state.matchmaking[0] for state in states_of(scheduler, 10)]

    def outcomes(learners, tests):
        return np.array([where_they_differ_least(learner[None], tests) for learner in learners])

    for earlier, later in pairwise(archives):
        now = outcomes(later.learners, earlier.tests)
        assert all((now >= before).all(axis=1).any() for before in outcomes(earlier.learners, earlier.tests))
        assert np.array_equal(later.outcomes, outcomes(later.learners, later.tests))
        assert (later.outcomes[:, None] >= later.outcomes).all(axis=2).sum() == len(later.learners) <= memory
    assert 1 < len(archives[-1].tests) <= memory


def test_ipca_hands_in_the_learners_that_cover_each_others_weaknesses():
    rule = scheduler_for(duel(higher_wins, Space(size=1)), "ipca").matchmaking
    archive = rule.start()[0]._replace(learners=np.eye(3, 1), outcomes=np.array([[1, 0], [0, 1], [0.1, 0.1]]))
    assert rule.archive((archive,))[0].weights == pytest.approx([0.5, 0.5, 0])


def test_ipcas_forecast_is_the_games_of_a_full_archive():
    scheduler = scheduler_for(duel(where_they_differ_least, Space(size=2)), "ipca", population=10, memory=7)
    rule, genomes = scheduler.matchmaking, np.random.default_rng(0).random((10, 2))
    full = rule.start()[0]._replace(learners=genomes[:7], tests=genomes[:7], outcomes=np.zeros((7, 7)))
    rule.score((full,), [genomes], Seed(0))
    assert scheduler.runner.games_played == rule.games_a_generation


def test_pdcoeas_dominance_is_the_papers_chain_of_inequalities():
    together, first_replaced, second_replaced = np.random.default_rng(0).integers(3, size=(3, 200))
    tables = [np.column_stack([values, -values]) for values in (together, first_replaced, second_replaced)]
    assert np.array_equal(dominates(*tables), (second_replaced >= together) & (together >= first_replaced))


def test_pdcoeas_default_mutation_is_below_the_error_threshold(tmp_path):
    run = evolve("bilinear", method="pdcoea", generations=1, out=tmp_path, plots=None, jobs=1)
    settings = run.manifest.config["evolution"]
    copied = 1 - settings["mutation"] * (1 - (1 - settings["gene_rate"]) ** 100)
    assert copied > 0.7  # a genome is chosen at most twice a generation, so it dies out below a half


def test_pdcoea_reaches_the_saddle_of_bilinear_unless_mutation_is_past_the_error_threshold():
    def bilinear(first, second):
        return (first.mean(axis=1) - 0.8) * (second.mean(axis=1) - 0.3)

    def nearest_approach(bits_flipped):
        arena = duel(bilinear, Space(size=20, whole=True), seats=(0, 1))
        breeding = {"mutation": 1.0, "mutation_operator": "flip", "gene_rate": bits_flipped / 20}
        states = states_of(scheduler_for(arena, "pdcoea", population=30, **breeding), 60)
        return min(np.abs(np.mean(state.parents, axis=(1, 2)) - [0.8, 0.3]).max() for state in states)

    assert nearest_approach(0.3) < 0.1 < 0.15 < nearest_approach(5)


def test_pdcoea_refuses_three_seats():
    register(type(duel(higher_wins, Space(size=1), seats=(0, 0, 0))))
    with pytest.raises(InputError, match="has 3 seats"):
        evolve("duel", method="pdcoea")


@pytest.mark.parametrize("method", ["pfsp", "ipca", "pdcoea", "fitness-sharing"])
def test_a_run_with_unequal_populations_resumes_as_if_it_had_not_stopped(method, tmp_path):
    whole, part = (
        evolve(
            "kuhn", method=method, population=[8, 6], generations=count, out=tmp_path / str(count), plots=None, jobs=1
        )
        for count in (3, 1)
    )
    assert export(resume(part, generations=3, plots=None, jobs=1)) == export(whole)
