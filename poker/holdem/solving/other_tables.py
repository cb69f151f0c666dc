"""ICM at one table of many: the race of `race.py`, in which the other tables' part is worked out once."""

import numpy as np
from scipy.linalg import qr, solve_triangular

from poker.arrays import Floats, Ints
from poker.holdem.engine.structure import MAX_SEATS
from poker.holdem.solving.icm import prizes_of_busted
from poker.holdem.solving.race import Rung, moments
from poker.holdem.solving.worth import Worth

_SHORTEST = 1 / MAX_SEATS  # chips: one, split among a full table
_RATES_AN_E_FOLD, _TOLERANCE = 12, 1e-12
_CELLS = 4096  # times by tables at once, which the processor's cache holds


class IcmAmongTables(Worth):
    """ICM at one table of many. `others` are the stacks elsewhere, which stay as they are. This table has `chips` in all."""

    def __init__(self, prizes: Floats, others: Floats, chips: float) -> None:
        times, weighted_prizes = [], []
        for time, weight in moments(others, others.sum() + chips, _SHORTEST, unknown=MAX_SEATS):
            rung = Rung(others * time, prizes)
            if rung.is_past_the_prizes:
                break
            times.append(time)
            weighted_prizes.append(weight * rung.prizes_of_outsider(MAX_SEATS))
        self._times, self._weighted_prizes = _fewer_times(np.array(times), np.array(weighted_prizes), chips)
        self._lowest_prizes = prizes[len(others) :]  # whoever busts here finishes below everyone elsewhere

    def of_stacks(self, stacks: Floats | Ints, before: Ints | None = None) -> Floats:
        chips = np.array(stacks.reshape(-1, stacks.shape[-1]).T, float, order="C")
        values, width = prizes_of_busted(chips == 0, self._lowest_prizes, before), _CELLS // len(self._times)
        for first in range(0, chips.shape[1], width):
            values[:, first : first + width] += self._of_survivors(chips[:, first : first + width])
        return values.T.reshape(stacks.shape)

    def _of_survivors(self, chips: Floats) -> Floats:
        """The survivors' values, for (players, tables) `chips`. Clocks that rang are counted before a seat, then after it."""
        waits = np.exp(-chips[:, None, :] * self._times[:, None])  # (players, times, tables)
        rings = 1 - waits
        counts = [np.ones((1, *waits.shape[1:]))]  # for each player: the chance that 0, 1, 2... before it have rung
        for player in range(len(chips) - 1):
            count = np.zeros((player + 2, *waits.shape[1:]))
            np.multiply(counts[-1], waits[player], out=count[:-1])
            count[1:] += counts[-1] * rings[player]
            counts.append(count)
        values, prizes = np.empty_like(chips), self._weighted_prizes.T[: len(chips), :, None]
        for player in reversed(range(len(chips))):  # `prizes` is by that count, as a mean over the later seats
            values[player] = chips[player] * (waits[player] * (counts[player] * prizes).sum(axis=0)).sum(axis=0)
            prizes = prizes[:-1] * waits[player] + prizes[1:] * rings[player]
        return values


def _fewer_times(times: Floats, weights: Floats, chips: float) -> tuple[Floats, Floats]:
    """Choose a few dozen of the `times`, with new (times, columns) `weights` that give the same integrals.

    All that the table adds to an integrand is a sum of exponentials, whose rates are sums of its stacks. Those are so
    alike that a few times fix them at all the rest (an interpolative decomposition).
    """
    rates = np.geomspace(_SHORTEST, chips, int(_RATES_AN_E_FOLD * np.log(chips / _SHORTEST)))[:, None]
    sizes = np.maximum(np.abs(weights).max(axis=1), 1e-200)
    triangle, order = qr(rates * np.exp(-rates * times) * sizes, mode="r", pivoting=True)
    kept = np.count_nonzero(np.abs(triangle.diagonal()) > _TOLERANCE * abs(triangle[0, 0]))
    shares = solve_triangular(triangle[:kept, :kept], triangle[:kept] @ (weights / sizes[:, None])[order])
    return times[order[:kept]], shares * sizes[order[:kept], None]
