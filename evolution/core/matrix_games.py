"""Solving a zero-sum matrix game."""

import numpy as np

from evolution.core.arrays import Array

_INERTIA = 0.1  # the regret that earlier weights start with, in spreads of the payoffs
_SOLVED = 1e-9  # a gap of this share of the payoffs that are played is rounding
_FINER, _MOST_REFINEMENTS = 1e4, 3
_WIDEST_ON_GRID = 1e4  # the payoffs' reach, in typical payoffs
_GRID = 2.0**26  # a sum of products of two numbers on this grid is exact, if it stays under 2


def typical_size(payoffs: Array) -> float:
    """A size that a few huge payoffs do not raise, and that rounding errors around 0 do not lower."""
    sizes = np.abs(payoffs[payoffs != 0])
    if not len(sizes):
        return 0.0
    lower_quartile = np.partition(sizes, len(sizes) // 4)[len(sizes) // 4]
    return float(max(lower_quartile, 1e-3 * min(sizes.max(), 1)))


def solve_matrix(payoffs: Array) -> tuple[float, Array, Array]:
    """The value to the row player, and optimal weights for the rows and for the columns.

    The solver's tolerances are absolute, so it first gets payoffs from -1 to 1. Where that makes the payoffs that
    decide the game too small for it, it is asked again in finer units around the value.
    """
    centre, unit = _centre_and_reach(payoffs)
    best = _solve_in_units(payoffs, centre, unit)
    assert best is not None
    for _ in range(_MOST_REFINEMENTS):
        value, rows, columns = best
        if _gap(payoffs, rows, columns) <= _SOLVED * np.einsum("i,ij,j", rows, np.abs(payoffs), columns):
            break
        unit /= _FINER
        finer = _solve_in_units(payoffs, value, unit)
        if finer is not None and _gap(payoffs, *finer[1:]) < _gap(payoffs, rows, columns):
            best = finer
    return best


def _gap(payoffs: Array, rows: Array, columns: Array) -> float:
    """What the two best responses gain together."""
    return float(np.einsum("ij,j->i", payoffs, columns).max() - np.einsum("i,ij->j", rows, payoffs).min())


def _solve_in_units(payoffs: Array, centre: float, unit: float) -> tuple[float, Array, Array] | None:
    from scipy.optimize import linprog  # slow to import

    rows, columns = payoffs.shape
    result = linprog(
        np.append(np.zeros(rows), -1),
        A_ub=np.column_stack([(centre - payoffs.T) / unit, np.ones(columns)]),
        b_ub=np.zeros(columns),
        A_eq=np.append(np.ones(rows), 0)[None],
        b_eq=[1],
        bounds=[(0, None)] * rows + [(None, None)],
        options={"primal_feasibility_tolerance": 1e-9, "dual_feasibility_tolerance": 1e-9, "presolve": False},
    )
    if result.x is None:
        return None
    row_weights, column_weights = _tidy(result.x[:-1]), _tidy(-result.ineqlin.marginals)
    return float(np.einsum("i,ij,j", row_weights, payoffs, column_weights)), row_weights, column_weights


def _centre_and_reach(payoffs: Array) -> tuple[float, float]:
    return (payoffs.max() + payoffs.min()) / 2, np.ptp(payoffs) / 2 or 1


def _on_grid(values: Array) -> Array:
    return np.asarray(np.rint(values * _GRID) / _GRID)


def _tidy(weights: Array) -> Array:
    kept = np.where(weights > 1e-14, weights, 0)
    return np.asarray(kept / kept.sum())


def refine(payoffs: Array, rows: Array, columns: Array, steps: int) -> tuple[float, Array, Array]:
    """As `solve_matrix`, but nearly: some steps of predictive regret matching, from earlier weights. For large games.

    The steps would magnify BLAS's last digits, so payoffs and weights lie on a grid, where it has nothing to round.
    """
    centre, reach = _centre_and_reach(payoffs)
    if reach > _WIDEST_ON_GRID * typical_size(payoffs - payoffs[rows.argmax(), columns.argmax()]) > 0:
        return solve_matrix(payoffs)  # the grid would round the small payoffs away
    scaled = _on_grid((payoffs - centre) / reach)
    sides, weights = (scaled, np.ascontiguousarray(-scaled.T)), [_on_grid(rows), _on_grid(columns)]
    regrets = [earlier * _INERTIA * 2 for earlier in weights]
    sums = [np.zeros(len(earlier)) for earlier in weights]
    for step in range(1, steps + 1):
        for side in range(2):
            earned = sides[side] @ weights[1 - side]
            earned -= (earned * weights[side]).sum()
            regrets[side] = np.maximum(regrets[side] + earned, 0)
            wanted = np.maximum(regrets[side] + earned, 0)
            total = wanted.sum()
            weights[side] = _on_grid(wanted / total) if total else weights[side]
            sums[side] += step**3 * weights[side]
    rows, columns = (_tidy(summed * (summed > 1e-5 * summed.sum())) for summed in sums)
    return float(np.einsum("i,ij,j", rows, payoffs, columns)), rows, columns
