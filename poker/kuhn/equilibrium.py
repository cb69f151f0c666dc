"""Optimal play, by the sequence-form linear program and by Brown's fictitious play."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np
from scipy.optimize import linprog

from poker.arrays import Floats
from poker.kuhn.game import ANN, BETH, Game
from poker.kuhn.responses import best_plans, gains


class Solution(NamedTuple):
    value: float  # to Ann, in chips a hand
    dna: Floats


@lru_cache(maxsize=32)
def solve(game: Game) -> Solution:
    plans = []
    for seat in (ANN, BETH):
        costs, limits, bounds = safety_program(game, seat)
        plans.append(np.append(1, _minimise(costs, limits, bounds)[: game.seat_size]))
    return Solution(float(plans[ANN] @ game.matrix @ plans[BETH]), np.round(game.dna(*plans), 12))


def nearest_optimum(game: Game, dna: Floats) -> Floats:
    """The optimal DNA whose plans differ least from the plans of `dna`."""
    plans, size = [], game.seat_size
    for seat, given in enumerate(game.both_plans(dna)):
        costs, limits, bounds = safety_program(game, seat)
        optimum = costs @ _minimise(costs, limits, bounds)
        plan, gaps = np.eye(size, len(costs)), np.eye(size)
        safe = np.pad(np.vstack([limits, costs]), ((0, 0), (0, size)))
        nearest = _minimise(
            np.append(0 * costs, np.ones(size)),
            np.vstack([safe, np.hstack([plan, -gaps]), np.hstack([-plan, -gaps])]),
            np.concatenate([bounds, [optimum + 1e-13], given[1:], -given[1:]]),
        )
        plans.append(np.append(1, nearest[:size]))
    return np.round(game.dna(*plans), 9)


def safety_program(game: Game, seat: int) -> tuple[Floats, Floats, Floats]:
    """The linear program that minimises the other seat's best response. Its variables: our plan, then their best gains."""

    def exclusive(player: int) -> Floats:
        """(groups, seat_size): the entries of a plan that cannot sum to more than 1."""
        return np.tile(np.eye(game.ranks), 2) if game.moves_twice(player) else np.eye(game.seat_size)

    gain = gains(game, 1 - seat, np.eye(1 + game.seat_size)).T  # (their plan, our plan)
    ours, theirs = exclusive(seat), exclusive(1 - seat)
    return (
        np.concatenate([gain[0, 1:], np.ones(len(theirs))]),
        np.block([[gain[1:, 1:], -theirs.T], [ours, np.zeros((len(ours), len(theirs)))]]),
        np.concatenate([-gain[1:, 0], np.ones(len(ours))]),
    )


def _minimise(costs: Floats, limits: Floats, bounds: Floats) -> Floats:
    result = linprog(costs, A_ub=limits, b_ub=bounds)
    assert result.x is not None, result.message
    return result.x


def fictitious_play(game: Game) -> Iterator[Floats]:
    """Yield the DNA of the play so far, for ever, as each seat in turn answers the other's past play."""
    ann, beth = game.both_plans(np.zeros(2 * game.seat_size))
    for rounds in count(1):
        ann = ann + (best_plans(game, ANN, beth) - ann) / rounds
        beth = beth + (best_plans(game, BETH, ann) - beth) / rounds
        yield game.dna(ann, beth)
