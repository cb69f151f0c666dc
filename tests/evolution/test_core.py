from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from joblib import parallel_config
from scipy.stats import binomtest

from evolution.arena import Batch
from evolution.breeding import Breeding, breed, first_front, select_by_tournament
from evolution.challenge import lineups
from evolution.dealer import Dealer
from evolution.intervals import from_sums, proportion
from evolution.players import Mixture, Opposition, join_mixtures
from evolution.registry import make_arena
from evolution.seeds import Seed
from evolution.spaces import Space

GENES = Space(size=16, high=13, whole=True)
OPPOSITES = np.array([[0.0] * 16, [13.0] * 16])


def test_one_point_crossover_changes_both_children_at_its_rate():
    children = breed(OPPOSITES, GENES, Breeding(mutation=0), count=4000, seed=Seed(0))
    cuts = (np.diff(children) != 0).sum(axis=1)
    assert cuts.max() == 1
    assert (cuts[::2] == cuts[1::2]).all()
    assert cuts.mean() == pytest.approx(0.7 / 2, abs=0.03)  # half of the pairs are one parent twice


def test_the_papers_mutation_redraws_one_gene_over_the_whole_span():
    children = breed(OPPOSITES[:1], GENES, Breeding(), count=5000, seed=Seed(0))
    assert (children != 0).sum(axis=1).max() == 1
    assert children.any(axis=1).mean() == pytest.approx(0.2 * 13 / 14, abs=0.02)
    assert set(children.flat) == set(range(14))


@given(
    st.sampled_from(["one-point", "two-point", "uniform", "blend"]),
    st.sampled_from(["redraw", "step"]),
    st.sampled_from([GENES, Space(size=1, low=-2, high=3), Space(size=2)]),
    st.integers(1, 9),
)
def test_children_stay_in_their_space(crossover, mutation, space, count):
    settings = Breeding(crossover_operator=crossover, mutation_operator=mutation, mutation=1, step_size=1)
    children = breed(space.sample(3, Seed(count).generator()), space, settings, count=count, seed=Seed(count))
    assert children.shape == (count, space.size)
    assert space.low <= children.min() <= children.max() <= space.high


def test_selection_copes_with_negative_scores():
    assert select_by_tournament(-np.arange(100.0), 200, size=3, seed=Seed(0)).mean() == pytest.approx(24.5, abs=4)
    assert first_front(np.array([[1, 0], [0, 1], [0.4, 0.4], [0.3, 0.3], [-1, 1]])).tolist() == [0, 1, 2]


@pytest.mark.parametrize("games", [7, 6001])
def test_cutting_a_batch_into_tasks_changes_nothing(games):
    arena, seed = make_arena("holdem"), Seed(3)
    tables = seed.generator().integers(30, size=(15_000 // games, 10))
    entrants = Mixture.each(GENES.sample(30, seed.generator()))
    batch = Batch(entrants=entrants, tables=tables, seeds=seed.tables(len(tables)), games=games)
    np.testing.assert_equal(vars(Dealer(arena, 2).play(batch)), vars(arena.play(replace(batch))))


def test_a_process_gets_its_share_of_the_tasks_in_one_message():
    arena = make_arena("holdem")

    def messages(tasks):
        tables, games = np.zeros((tasks, 10), int), arena.games_per_task
        batch = Batch(entrants=Mixture.each(OPPOSITES), tables=tables, seeds=Seed(0).tables(tasks), games=games)
        return [len(parts) for parts in Dealer(arena, 2)._bundles(batch)]

    assert messages(3) == [1, 1, 1]
    with parallel_config(backend="loky"):
        assert messages(5) == [3, 2]
        assert messages(130) == [64, 64, 2]


@pytest.mark.parametrize(("wins", "games"), [(0, 10), (3, 10), (10, 10), (1234, 10_000)])
def test_rates_get_wilsons_interval(wins, games):
    assert proportion(wins, games)[1:] == pytest.approx(binomtest(wins, games).proportion_ci(method="wilson"), abs=1e-6)


def test_intervals_for_prize_shares_cover_the_truth_19_times_in_20():
    draws = np.random.default_rng(0).choice([0, 0.35, 0.65], p=[4 / 6, 1 / 6, 1 / 6], size=(3000, 300))
    intervals = [from_sums(row.sum(), row @ row, 300, is_share=True) for row in draws]
    assert np.mean([low <= 1 / 6 <= high for _, low, high in intervals]) == pytest.approx(0.95, abs=0.012)


def test_opponents_fill_the_seats_in_rotation_and_all_get_one():
    def seating(seats, opponents):
        return lineups(make_arena("holdem", {"seats": seats}), Opposition("", (None,) * opponents)).tolist()

    assert seating(6, 3) == [[0, 1, 2, 0, 1]]
    assert seating(3, 3) == [[0, 1], [2, 0], [1, 2]]


def test_joined_mixtures_keep_each_roles_weights():
    first = Mixture(np.array([[0.0], [1.0]]), np.array([0.3, 0.7]))
    second = Mixture(np.array([[0.0], [1.0], [2.0]]), np.array([0.5, 0.0, 0.5]))
    joined = join_mixtures([first, second])
    assert joined.weights @ joined.genomes == pytest.approx([0.7, 1.0])
