import numpy as np
import pytest

from evolution.core.players import Mixture, join_mixtures


def test_joined_mixtures_keep_each_roles_weights():
    first = Mixture(np.array([[0.0], [1.0]]), np.array([0.3, 0.7]))
    second = Mixture(np.array([[0.0], [1.0], [2.0]]), np.array([0.5, 0.0, 0.5]))
    joined = join_mixtures([first, second])
    assert joined.weights @ joined.genomes == pytest.approx([0.7, 1.0])


def test_long_mixtures_join_whatever_the_rounding_of_their_weights():
    genes = np.arange(2000.0)[:, None]
    for size in range(1000, 2000, 50):
        joined = join_mixtures([Mixture.even(genes[:size]), Mixture.even(genes[:2])])
        assert joined.weights @ joined.genomes == pytest.approx([(size - 1) / 2, 0.5])
