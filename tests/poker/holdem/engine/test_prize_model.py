from itertools import permutations

import numba
import numpy as np
import pytest

from poker.holdem.engine.prize_model import PrizeModel, prize_value
from poker.holdem.engine.structure import Structure
from poker.jit import OPTIONS


@numba.njit(**OPTIONS)
def value_of(model, stacks, own, before=None):
    return prize_value(model, stacks if before is None else before, stacks, len(stacks), own)


@pytest.mark.parametrize("payouts", [[1], [65, 35], [50, 30, 20], [1, 1, 1, 1]])
def test_prize_values_are_those_of_summing_over_finishing_orders(payouts):
    structure, stacks = Structure(seats=5, payouts=payouts), np.array([2000, 1500, 800, 600, 100])
    expected = np.zeros(5)
    for order in map(list, permutations(range(5))):
        expected[order] += np.prod(stacks[order] / stacks[order][::-1].cumsum()[::-1]) * structure.schedule().prizes
    model = PrizeModel.of(structure)
    assert [value_of(model, stacks, own) for own in range(5)] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("before", "values"), [([1500, 900, 600], [0.65, 0.35, 0]), ([1500, 750, 750], [0.65, 0.175, 0.175])]
)
def test_players_who_bust_together_are_placed_by_their_stacks(before, values):
    model = PrizeModel.of(Structure(seats=3, payouts=[65, 35]))
    assert [value_of(model, np.array([3000, 0, 0]), own, np.array(before)) for own in range(3)] == pytest.approx(values)
