"""One huge payoff must not hide the small ones."""

import numpy as np
import pytest
from known_games import table_config

from evolution import evolve
from evolution.core.matrix_games import refine, solve_matrix
from evolution.search.meta_solvers.alpha_rank import alpha_rank
from evolution.search.meta_solvers.meta_game import MetaGame

WEIGHTED = np.array([[0.0, -1, 2], [1, 0, -1], [-2, 1, 0]])


def with_forfeit(payoffs, penalty):
    table = np.pad(payoffs, (0, 1))
    table[:-1, -1], table[-1, :-1] = penalty, -penalty
    return table


@pytest.mark.parametrize("penalty", [1e6, 1e9, 1e12])
def test_a_forfeit_leaves_the_equilibrium_of_the_rest(tmp_path, penalty):
    config = table_config(tmp_path / "table.csv", with_forfeit(WEIGHTED, penalty))
    result = evolve("matrix", config=config, out=tmp_path / "run", plots=None, jobs=1).result
    assert result.player["genes"] == pytest.approx([1 / 4, 1 / 2, 1 / 4, 0], abs=1e-8) and result.exploitability < 1e-8


@pytest.mark.parametrize("seed", range(12))
def test_a_random_table_keeps_its_solution_beside_a_forfeit(seed):
    generator = np.random.default_rng(seed)
    small = generator.normal(size=generator.integers(2, 12, 2)) * 10.0 ** generator.integers(-3, 2)
    table, (value, *_) = with_forfeit(small, 10.0 ** generator.integers(5, 10)), solve_matrix(small)
    for _, rows, columns in (solve_matrix(table), refine(table, *(np.eye(size)[0] for size in table.shape), 100)):
        assert [(rows @ table).min(), (table @ columns).max()] == pytest.approx([value] * 2, abs=1e-7 * np.ptp(small))


def test_a_forfeit_makes_no_stag_hunt_zero_sum_and_ties_nothing_in_alpha_rank():
    weights = [np.ones(3) / 3] * 2
    stag_hunt = with_forfeit(np.array([[0.4, 0], [0.3, 0.3]]), 1e9)
    assert not MetaGame((stag_hunt, stag_hunt.T), weights, (0, 0)).is_zero_sum_duel
    duel = with_forfeit(np.array([[0.0, 1], [-1, 0]]), 1e9)
    assert alpha_rank(MetaGame((duel, -duel), weights, (0, 0)))[0][0] > 0.95
