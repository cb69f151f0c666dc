"""Solving a zero-sum matrix game."""

import numpy as np

from evolution.core.arrays import Array

_INERTIA = 0.1  # the regret that earlier weights start with, in spreads of the payoffs


def solve_matrix(payoffs: Array) -> tuple[float, Array, Array]:
    """The value to the row player, and optimal weights for the rows and for the columns."""
    from scipy.optimize import linprog  # slow to import

    rows, columns = payoffs.shape
    # The solver's tolerances are absolute, so it gets payoffs from -1 to 1.
    centre, reach = (payoffs.max() + payoffs.min()) / 2, np.ptp(payoffs) / 2 or 1
    result = linprog(
        np.append(np.zeros(rows), -1),
        A_ub=np.column_stack([(centre - payoffs.T) / reach, np.ones(columns)]),
        b_ub=np.zeros(columns),
        A_eq=np.append(np.ones(rows), 0)[None],
        b_eq=[1],
        bounds=[(0, None)] * rows + [(None, None)],
        options={"primal_feasibility_tolerance": 1e-9, "dual_feasibility_tolerance": 1e-9, "presolve": False},
    )
    assert result.x is not None, result.message
    return float(centre + reach * result.x[-1]), _tidy(result.x[:-1]), _tidy(-result.ineqlin.marginals)


def _tidy(weights: Array) -> Array:
    kept = np.where(weights > 1e-12, weights, 0)
    return np.asarray(kept / kept.sum())


def refine(payoffs: Array, rows: Array, columns: Array, steps: int) -> tuple[float, Array, Array]:
    """As `solve_matrix`, but nearly: some steps of predictive regret matching, from earlier weights. For large games."""
    sides, weights = (payoffs, np.ascontiguousarray(-payoffs.T)), [rows, columns]
    regrets = [own * _INERTIA * (np.ptp(payoffs) or 1) for own in weights]
    sums = [np.zeros(len(own)) for own in weights]
    for step in range(1, steps + 1):
        for side in range(2):
            earned = sides[side] @ weights[1 - side]
            earned -= earned @ weights[side]
            regrets[side] = np.maximum(regrets[side] + earned, 0)
            wanted = np.maximum(regrets[side] + earned, 0)
            total = wanted.sum()
            weights[side] = wanted / total if total else weights[side]
            sums[side] += step**3 * weights[side]
    rows, columns = (_tidy(own * (own > 1e-5 * own.sum())) for own in sums)
    return float(rows @ payoffs @ columns), rows, columns
