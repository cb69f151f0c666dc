"""With over two seats or a general sum, a round robin sets each player against its host's own payoff."""

from itertools import product

import numpy as np
import pytest
from known_games import Cournot, known_game, table_config

from evolution import Player, Role, SimpleArena, Space, register, round_robin
from evolution.analysis.takeovers import takeovers
from evolution.core.seeds import Seed
from evolution.play.runner import GameRunner


@pytest.mark.parametrize("luck", ["shared", "none"])
def test_cournots_equilibrium_cannot_be_invaded_and_rules(luck):
    known_game(Cournot, genes=1, seats=4, luck=luck, noise=0.01)
    players = [Player.of_genes(str(quantity), [quantity]) for quantity in (0.1, 0.2, 0.3)]
    found = round_robin(players, game="known", tournaments=200, jobs=1)
    figures = found.figures
    assert figures["invades"] == [
        [False, False, True],
        [True, False, True],
        [True, False, False],
    ]
    assert figures["beats_all"] == figures["ranking"][0] == figures["alpha_ranking"][0] == "0.2"
    assert str(found).startswith("0.2 cannot be invaded by any of the others.") and "Par" not in str(found)
    assert "0.3 is invaded by 0.1 and 0.2." in str(found)


def by_count(payoffs):
    """`payoffs[own gene, how many other seats have the gene 1]`"""

    class ByCount(SimpleArena):
        name, seats, roles = "by-count", (0,) * payoffs.shape[1], (Role("player", Space(size=1, whole=True)),)
        is_exact, is_zero_sum, draws_seats = True, False, True

        def play_game(self, genomes, generator):
            genes = np.ravel(genomes).astype(int)
            return payoffs[genes, genes.sum() - genes]

    return register(ByCount)()


def test_alpha_rank_reads_the_mixed_tables():
    """Each repels a lone invader alike, and only the tables of two against two tell them apart."""
    by_count(np.array([[1.0, 0, 0, 0], [0, 5, 5, 1]]))
    figures = round_robin([[0], [1]], game="by-count", jobs=1).figures
    assert not np.any(figures["invades"]) and figures["alpha_rank"] == pytest.approx([0.01, 0.99])


@pytest.mark.parametrize(("seats", "seed"), list(product((3, 6), range(3))))
def test_a_takeover_is_the_sum_of_the_gains_from_switching(seats, seed):
    payoffs = np.random.default_rng(seed).normal(size=(2, seats))
    players = [Player.of_genes(str(gene), [gene]) for gene in range(2)]
    favoured = takeovers(GameRunner(by_count(payoffs), 1), players, games=1, seed=Seed(seed))
    gain = np.sum(payoffs[1] - payoffs[0])
    assert (favoured[1, 0], favoured[0, 1]) == (gain > 0, gain < 0)


def test_one_huge_payoff_hides_no_circle(tmp_path):
    rows = [[0, -1, 2, 1e9], [1, 0, -1, 1e9], [-2, 1, 0, 1e9], [-1e9, -1e9, -1e9, 0]]
    players = np.eye(4).tolist()
    figures = round_robin(players, game="matrix", config=table_config(tmp_path / "table.csv", rows), jobs=1).figures
    assert len(figures["trios"]) == 1 and figures["nash"] == pytest.approx([1 / 4, 1 / 2, 1 / 4, 0])
