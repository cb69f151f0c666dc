"""Exact best responses and exploitability, for any number of DNAs at once."""

import numpy as np

from poker.arrays import Floats
from poker.kuhn.game import ANN, BETH, Game


def gains(game: Game, seat: int, other_plans: Floats) -> Floats:
    """What `seat` wins from each entry of its own plan, against these plans of the other seat."""
    return other_plans @ (game.matrix.T if seat == ANN else -game.matrix)


def best_plans(game: Game, seat: int, other_plans: Floats) -> Floats:
    """The pure plans that win the most against these plans of the other seat. On a tie they say no."""
    gain = gains(game, seat, other_plans)[..., 1:]
    bar = np.zeros_like(gain)
    if game.moves_twice(seat):
        bar[..., : game.ranks] = np.maximum(gain[..., game.ranks :], 0)  # raising gives up the chance to call
    return game.plans((gain > bar + 1e-15).astype(float), seat)


def best_values(game: Game, seat: int, other_plans: Floats) -> Floats:
    return np.asarray((best_plans(game, seat, other_plans) * gains(game, seat, other_plans)).sum(axis=-1))


def best_response(game: Game, dna: Floats) -> Floats:
    ann, beth = game.both_plans(dna)
    return game.dna(best_plans(game, ANN, beth), best_plans(game, BETH, ann))


def exploitability(game: Game, dnas: Floats) -> Floats:
    """The mean of what a best response wins as Ann and as Beth, in chips a hand."""
    ann, beth = game.both_plans(dnas)
    return np.maximum((best_values(game, ANN, beth) + best_values(game, BETH, ann)) / 2, 0)
