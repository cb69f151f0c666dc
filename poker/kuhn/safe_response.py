"""The best reply among the plans that a best response cannot punish by more than a given amount.

It is a small linear program for every hand, so a simplex method runs in the kernel. The variables are steps up
and down from an optimal plan and from the opponent's gains against it, which makes zero a feasible start.
"""

from typing import NamedTuple

import numpy as np

from poker.arrays import Floats, Ints
from poker.jit import inline
from poker.kuhn.equilibrium import safety_program, solve
from poker.kuhn.game import Game

_ZERO = 1e-10


class Program(NamedTuple):
    optimal: Floats  # (plan,)
    start: Floats  # the tableau: rows of limits, then the exposure, then the objective; the last column is the slack
    tableau: Floats
    labels: Ints  # the variable of each column, then of each row


def program(game: Game, seat: int) -> Program:
    plan, size = game.both_plans(solve(game).dna)[seat], game.seat_size
    costs, limits, bounds = safety_program(game, seat)
    needed = limits[:size, :size] @ plan[1:] - bounds[:size]
    point = np.append(plan[1:], np.maximum((-limits[:size, size:] * needed[:, None]).max(axis=0), 0))
    rows = np.vstack([limits, -np.eye(len(point)), costs, 0 * costs])
    slack = np.concatenate([np.maximum(bounds - limits @ point, 0), point, [0, 0]])
    start = np.column_stack([rows, -rows, slack])
    return Program(plan, start, start.copy(), np.zeros(sum(start.shape) - 2, np.int64))


@inline
def safe_plan(linear: Program, gains: Floats, exposure: float, plan: Floats) -> None:
    """Fill in the `plan` that takes the most of `gains` while a best response wins at most `exposure` extra."""
    tableau, rows, columns = linear.tableau, linear.tableau.shape[0] - 1, linear.tableau.shape[1] - 1
    for row in range(rows + 1):
        for column in range(columns + 1):
            tableau[row, column] = linear.start[row, column]
    for label in range(len(linear.labels)):
        linear.labels[label] = label
    tableau[rows - 1, columns] = exposure
    for entry in range(1, len(plan)):
        tableau[rows, entry - 1], tableau[rows, columns // 2 + entry - 1] = -gains[entry], gains[entry]
    for _ in range(20 * columns):  # every step is feasible, so stopping early would be safe
        if not _pivot(tableau, linear.labels):
            break
    for entry in range(len(plan)):
        plan[entry] = linear.optimal[entry]
    for row in range(rows):
        down, variable = divmod(linear.labels[columns + row], columns // 2)
        if down < 2 and variable < len(plan) - 1:
            plan[1 + variable] += -tableau[row, columns] if down else tableau[row, columns]


@inline
def _pivot(tableau: Floats, labels: Ints) -> bool:
    """Take one simplex step by Bland's rule, which cannot cycle. Return whether there was a step to take."""
    rows, columns = tableau.shape[0] - 1, tableau.shape[1] - 1
    entering, leaving, least = -1, -1, np.inf
    for column in range(columns):
        if tableau[rows, column] < -_ZERO and (entering < 0 or labels[column] < labels[entering]):
            entering = column
    for row in range(rows if entering >= 0 else 0):
        if tableau[row, entering] > 1e-7:
            ratio = max(tableau[row, columns], 0.0) / tableau[row, entering]
            if ratio < least - 1e-13 or (ratio <= least + 1e-13 and labels[columns + row] < labels[columns + leaving]):
                leaving, least = row, ratio
    if leaving < 0:
        return False
    pivot, scale = tableau[leaving], 1 / tableau[leaving, entering]
    pivot[entering] = 1.0
    for column in range(columns + 1):
        pivot[column] *= scale
    for row in range(rows + 1):
        cells, factor = tableau[row], tableau[row, entering]
        if factor and row != leaving:
            cells[entering] = 0.0
            for column in range(columns + 1):
                cells[column] -= factor * pivot[column]
    labels[entering], labels[columns + leaving] = labels[columns + leaving], labels[entering]
    return True
