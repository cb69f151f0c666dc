"""spatial keeps play and breeding local, and does what Pagie and Hogeweg claim."""

from dataclasses import replace

import numpy as np
import pytest
from duels import duel, scheduler_for, states_of

from evolution import InputError, Outcome, Space, evolve
from evolution.core.seeds import Seed
from evolution.search.matchmaking.spatial import local_couples, neighbourhoods
from evolution.search.optimisers.genetic import Population


def rock_paper_scissors(first, second):
    return (first[:, 0] - second[:, 0] + 1) % 3 - 1


def test_any_population_gives_each_cell_eight_others_that_have_it_as_a_neighbour_too():
    for cells in range(9, 150):
        is_near = np.zeros((cells, cells), bool)
        np.put_along_axis(is_near, neighbourhoods(cells), True, axis=1)
        assert (is_near.sum(axis=1) == 9).all() and (is_near == is_near.T).all()
    assert neighbourhoods(25)[12].tolist() == [12, 11, 13, 7, 6, 8, 17, 16, 18]


@pytest.mark.parametrize("seats", [(0, 0), (0, 1), (0, 1, 1, 0), (0,) * 10])
def test_a_genomes_fitness_is_its_mean_payoff_among_its_neighbours(seats):
    class PaysTheOthersGenes(type(duel(None, Space(size=1), seats))):
        def play(self, batch):
            genes = np.array([entrant.centre[0] for entrant in batch.entrants])[batch.tables]
            payoffs = (genes.sum(axis=1, keepdims=True) - genes) * batch.games
            return Outcome(payoffs=payoffs, squares=payoffs**2)

    scheduler = scheduler_for(PaysTheOthersGenes(), "spatial", population=31)
    populations = np.random.default_rng(0).random((len(set(seats)), 31, 1))
    local_means = populations[:, neighbourhoods(31), 0].mean(axis=2)
    for role, scores in enumerate(scheduler.matchmaking.score(None, list(populations), Seed(0))):
        assert scores.fitness == pytest.approx(local_means[list(seats)].sum(axis=0) - local_means[role])
    assert scheduler.runner.games_played == scheduler.matchmaking.games_a_generation


@pytest.mark.parametrize("genes", [8, 64])  # bred as lists, and as arrays
def test_a_child_has_its_genes_from_two_neighbours_of_its_cell(genes):
    arena = duel(rock_paper_scissors, Space(size=genes, high=49, whole=True))
    breeding = {"crossover": 1.0, "crossover_operator": "uniform", "mutation": 0.0, "mutation_operator": "step"}
    scheduler = scheduler_for(arena, "spatial", population=50, **breeding)
    named_for_their_cells = Population(np.repeat(np.arange(50.0)[:, None], genes, axis=1))
    state, _ = scheduler.step(replace(scheduler.start(), optimisers=(named_for_their_cells,)), 1)
    sources = [set(child) for child in state.optimisers[0].population]
    assert all(cells <= set(around) for cells, around in zip(sources, neighbourhoods(50), strict=True))
    assert max(map(len, sources)) == 2


def test_each_rank_is_half_as_likely_to_breed_as_the_one_before_and_ties_favour_nobody():
    around = np.tile(np.arange(9), (5000, 1))
    ranked, tied = (
        np.bincount(local_couples(fitness, around, Seed(0)).ravel()) / 10_000
        for fitness in (-np.arange(9), np.zeros(9))
    )
    assert ranked == pytest.approx(0.5 ** np.array([1, 2, 3, 4, 5, 6, 7, 8, 8]), abs=0.015)
    assert tied == pytest.approx(np.full(9, 1 / 9), abs=0.015)


def test_species_live_side_by_side_on_the_torus_and_die_out_when_it_is_mixed():
    arena = duel(rock_paper_scissors, Space(size=1, high=2, whole=True))

    def species_left(seed, well_mixed):
        scheduler = scheduler_for(arena, "spatial", seed, population=400, mutation=0.0, well_mixed=well_mixed)
        *_, last = states_of(scheduler, 15)
        return len(np.unique(last.optimisers[0].population))

    assert [species_left(seed, well_mixed=False) for seed in range(5)] == [3] * 5
    assert [species_left(seed, well_mixed=True) for seed in range(5)] == [1] * 5


@pytest.mark.parametrize(
    ("arguments", "cure"),
    [({"population": 8}, "9 or more"), ({"population": [12, 10]}, "same population"), ({"optimiser": "es"}, "ga")],
)
def test_spatial_refuses_what_cannot_live_on_a_torus(arguments, cure, tmp_path):
    with pytest.raises(InputError, match=f"spatial .*{cure}"):
        evolve("kuhn", method="spatial", out=tmp_path, **arguments)
