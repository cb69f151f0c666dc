"""Alpha-rank (Omidshafiei and others, 2019; as a meta-solver, Muller and others, 2020).

Mutants arise one at a time, and take over if they do better. A member's weight is the share of time that it rules.
Selection is infinitely strong, so only who does better matters, and not by how much.
"""

import math

import numpy as np

from evolution.core.arrays import Array
from evolution.core.matrix_games import typical_size
from evolution.search.meta_solvers.meta_game import MetaGame

UPSET = 0.01  # the chance that a worse mutant takes over, which makes the answer unique
MAX_PROFILES = 1024  # the chain has a state for each way of filling the seats
_TIE = 1e-9  # of the payoffs' size


def alpha_rank(game: MetaGame) -> list[Array]:
    """One population if both seats of two share a role, and otherwise one for each seat."""
    if game.seats_by_role == [[0, 1]]:
        return [rank_one_population(_is_more(game.payoffs[0], game.payoffs[0].T))] * 2
    members = _contenders(game)
    time_spent = _rank_profiles(game.payoffs_among(members))
    weights = [np.zeros(size) for size in game.sizes]
    for seat, chosen in enumerate(members):
        weights[seat][chosen] = np.moveaxis(time_spent, seat, 0).reshape(len(chosen), -1).sum(axis=1)
    return weights


def rank_one_population(beats: Array) -> Array:
    """(members,), given whether each row does better against each column than the column does against it."""
    return _stationary(_takeover_chances(is_better=beats.T, is_worse=beats))


def _rank_profiles(payoffs: list[Array]) -> Array:
    """The share of time at each profile, when one seat changes its member at a time."""
    shape = payoffs[0].shape
    profiles = np.arange(math.prod(shape)).reshape(shape)
    moves = np.zeros((profiles.size, profiles.size))
    for seat, earned in enumerate(payoffs):
        places, values = (np.moveaxis(array, seat, -1) for array in (profiles, earned))
        after, before = values[..., None, :], values[..., :, None]
        moves[places[..., :, None], places[..., None, :]] = _takeover_chances(
            _is_more(after, before), _is_more(before, after)
        )
    return _stationary(moves).reshape(shape)


def _is_more(payoffs: Array, others: Array) -> Array:
    """By more than the rounding of those two payoffs, so that a huge one elsewhere hides no small gap."""
    return np.asarray(payoffs - others > _TIE * (np.abs(payoffs) + np.abs(others) + typical_size(payoffs)))


def _takeover_chances(is_better: Array, is_worse: Array) -> Array:
    return np.select([is_better, is_worse], [1 - UPSET, UPSET], default=0.5)


def _stationary(moves: Array) -> Array:
    """The stationary distribution of the Markov chain that goes from state i to state j at the rate `moves[i, j]`."""
    balance = (moves - np.diag(moves.sum(axis=1))).T
    balance[-1] = 1  # one equation follows from the rest, and gives way to the shares' sum
    shares = np.linalg.solve(balance, np.arange(len(moves)) == len(moves) - 1)
    return np.asarray(np.maximum(shares.round(12), 0))  # the last digits differ by CPU


def _contenders(game: MetaGame) -> list[Array]:
    """Each seat's members or, if that makes too many profiles, its newest and those that were heaviest."""
    most = max(game.sizes)
    while math.prod(min(size, most) for size in game.sizes) > MAX_PROFILES:
        most -= 1
    claims = [np.append(weights[:-1], np.inf) for weights in game.weights]
    return [np.sort(np.argsort(claim, kind="stable")[-most:]) for claim in claims]
