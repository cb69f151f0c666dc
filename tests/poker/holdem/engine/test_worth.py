from itertools import permutations

import numba
import numpy as np
import pytest

from poker.holdem.engine.structure import Structure
from poker.holdem.engine.worth import CELLS, ENDINGS, ExactIcm, QuickIcm, value_endings
from poker.holdem.strategies.spot import Spot
from poker.jit import OPTIONS


@numba.njit(**OPTIONS)
def _value(model, table, turn, endings, count, values):
    value_endings(model, table, turn, endings, count, values)


def values_of(kind, payouts, before, endings):
    """(endings, players), as `endings` is."""
    count, players = np.shape(endings)
    structure = Structure(stacks=before, payouts=payouts)
    found = np.zeros((count, players))
    for turn in range(players):
        cells, values = np.zeros(CELLS), np.zeros(CELLS)
        cells.reshape(-1, ENDINGS)[:players, :count] = np.transpose(endings)
        _value(kind.of(structure), Spot(1, before).table(structure), turn, cells, count, values)
        found[:, turn] = values[turn * ENDINGS :][:count]
    return found


def over_finishing_orders(stacks, payouts):
    prizes, values = np.pad(payouts, (0, len(stacks) - len(payouts))) / sum(payouts), np.zeros(len(stacks))
    for order in map(list, permutations(range(len(stacks)))):
        values[order] += np.prod(stacks[order] / stacks[order][::-1].cumsum()[::-1]) * prizes
    return values


@pytest.mark.parametrize(
    ("kind", "players", "error"), [(ExactIcm, 5, 1e-12), (ExactIcm, 4, 1e-12), (QuickIcm, 4, 1e-5)]
)
@pytest.mark.parametrize("payouts", [[1], [65, 35], [50, 30, 20], [1, 1, 1, 1]])
def test_values_are_those_of_summing_over_finishing_orders(kind, players, error, payouts):
    generator = np.random.default_rng(0)
    endings = 1 + generator.multinomial(999 * players, generator.dirichlet(np.full(players, 0.5), 7))
    expected = np.array([over_finishing_orders(stacks, payouts) for stacks in endings])
    assert values_of(kind, payouts, [1000] * players, endings) == pytest.approx(expected, abs=error)


@pytest.mark.parametrize(
    ("before", "payouts", "values"),
    [
        ([1500, 900, 600], [65, 35], [0.65, 0.35, 0]),
        ([1500, 750, 750], [65, 35], [0.65, 0.175, 0.175]),
        ([1500, 600, 900], [50, 30, 20], [0.5, 0.2, 0.3]),
    ],
)
def test_players_who_bust_together_are_placed_by_their_stacks(before, payouts, values):
    assert values_of(ExactIcm, payouts, before, [[3000, 0, 0]])[0] == pytest.approx(values)
