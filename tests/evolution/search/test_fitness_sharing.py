"""fitness-sharing does what Rosin and Belew claim."""

from dataclasses import replace

import numpy as np
import pytest
from duels import duel, scheduler_for, states_of

from evolution import Space
from evolution.core.seeds import Seed
from evolution.search.matchmaking.fitness_sharing import Sample, as_wins, shared_fitness, shared_sample
from evolution.search.method import FITNESS_SHARING
from evolution.search.optimisers.genetic import Population


def knows_the_answer(hosts, parasites):
    """A parasite asks for the gene that its own largest gene marks, and the host wins if it has that one set."""
    return 2 * hosts[np.arange(len(hosts)), parasites.argmax(axis=1)] - 1


def test_a_win_is_worth_one_over_the_number_who_have_it():
    generator = np.random.default_rng(0)
    for _ in range(50):
        beats = generator.random(generator.integers(1, 8, size=2)) < 0.5
        by_the_paper = np.array([sum(1 / beats[:, rival].sum() for rival in np.flatnonzero(row)) for row in beats])
        loss, stake = generator.normal(), generator.uniform(0.01, 100)
        beaten_by_all = beats.all(axis=0).sum() / len(beats)  # the same for every genome, so it changes no rank
        assert shared_fitness(as_wins(loss + stake * beats)) + beaten_by_all == pytest.approx(by_the_paper)


def test_a_narrower_win_counts_for_less_and_a_rounding_error_for_nothing():
    assert as_wins(np.array([[-3, 0.1 + 0.2], [0, 0.3], [1, 0.3]])).tolist() == [[0, 0], [0.75, 0], [1, 0]]


@pytest.mark.parametrize(("shares", "fittest"), [(True, 5), (False, 0)])
def test_sharing_favours_the_one_genome_that_beats_an_opponent_over_many_that_beat_more(shares, fittest):
    arena = duel(knows_the_answer, Space(size=3, whole=True), seats=(0, 1))
    rule = scheduler_for(arena, "fitness-sharing", shared_fitness=shares).matchmaking
    hosts, parasites = np.array([[1.0, 1, 0]] * 5 + [[0, 0, 1]]), np.eye(3)
    scores, _ = rule.score(Sample(rule.joined([hosts[:3], parasites])), [hosts, parasites], Seed(0))
    assert scores.fitness.argmax() == fittest
    assert scores.payoffs == pytest.approx([1 / 3] * 5 + [-1 / 3])


def test_the_sample_takes_a_weaker_genome_that_beats_others_before_a_copy_of_the_best():
    wins = np.array([[1, 1, 1, 0, 0], [1, 1, 1, 0, 0], [0, 0, 0, 1, 1], [0, 0, 0, 0, 0]])
    assert shared_sample(wins, 2) == [0, 2]
    assert shared_sample(wins, 9) == [0, 2, 1, 3]


def test_sharing_saves_from_extinction_the_genomes_that_beat_the_rarer_opponent():
    arena = duel(lambda hosts, parasites: (hosts == parasites)[:, 0] * 2.0 - 1, Space(size=1, whole=True), seats=(0, 1))
    two_of_one_kind_and_one_of_another = Sample(np.array([[0.0, 0], [0, 0], [0, 1]]))

    def survives(seed, shares):
        settings = {**FITNESS_SHARING.settings, "population": 200, "mutation": 0.0, "shared_fitness": shares}
        scheduler = scheduler_for(arena, "fitness-sharing", seed, **settings)
        state = scheduler.start()
        for number in range(1, 16):
            state, _ = scheduler.step(replace(state, matchmaking=two_of_one_kind_and_one_of_another), number)
        return set(state.optimisers[0].population.ravel()) == {0, 1}

    assert all(survives(seed, shares=True) for seed in range(5))
    assert not any(survives(seed, shares=False) for seed in range(5))


def test_a_shared_sample_holds_the_rare_genomes_that_beat_what_no_others_do_and_a_random_one_misses_them():
    arena = duel(knows_the_answer, Space(size=3, whole=True), seats=(0, 1))
    populations = [np.eye(3)[[0] * 18 + [1, 2]], np.eye(3)]

    def opponents_beaten(seed, shares):
        scheduler = scheduler_for(arena, "fitness-sharing", seed, sample_size=3, shared_sampling=shares)
        optimisers = tuple(map(Population, populations))
        state = replace(scheduler.start(), optimisers=optimisers, matchmaking=Sample(np.tile(np.eye(3), 2)))
        sampled_hosts, _ = arena.split(scheduler.step(state, 1)[0].matchmaking.opponents)
        return sampled_hosts.any(axis=0).sum()

    assert [opponents_beaten(seed, shares=True) for seed in range(10)] == [3] * 10
    assert np.mean([opponents_beaten(seed, shares=False) for seed in range(10)]) < 2


@pytest.mark.parametrize("sample_size", [4, 50])
def test_the_forecast_is_the_games_that_are_played(sample_size):
    arena = duel(knows_the_answer, Space(size=3, whole=True), seats=(0, 1))
    scheduler = scheduler_for(arena, "fitness-sharing", population=[9, 6], sample_size=sample_size)
    list(states_of(scheduler, 3))
    assert scheduler.runner.games_played == scheduler.games_for(3)
