import numpy as np
import pytest
from scipy.stats import binomtest

from evolution.core.intervals import from_sums, proportion


@pytest.mark.parametrize(("wins", "games"), [(0, 10), (3, 10), (10, 10), (1234, 10_000)])
def test_rates_get_wilsons_interval(wins, games):
    assert proportion(wins, games)[1:] == pytest.approx(binomtest(wins, games).proportion_ci(method="wilson"), abs=1e-6)


def test_intervals_for_prize_shares_cover_the_truth_19_times_in_20():
    draws = np.random.default_rng(0).choice([0, 0.35, 0.65], p=[4 / 6, 1 / 6, 1 / 6], size=(3000, 300))
    intervals = [from_sums(row.sum(), row @ row, 300, is_share=True) for row in draws]
    assert np.mean([low <= 1 / 6 <= high for _, low, high in intervals]) == pytest.approx(0.95, abs=0.012)
