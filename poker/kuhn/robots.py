"""The field of Prisner's class tournament of spring 2011 (Erich Prisner, "Kuhn Poker II", Franklin College)."""

from itertools import product

import numpy as np

from poker.arrays import Floats
from poker.kuhn.game import Game

SUBMITTED: dict[str, tuple[float, ...]] = {
    "Bartleby": (0.2, 0.5, 1, 0.2, 0.6, 1, 0, 0.4, 1, 0.1, 0.5, 1),
    "Hierophant": (0, 0.72, 1, 0, 0.23, 1, 0, 0.5, 1, 0, 0.72, 1),
    "Voltron": (0.3, 0.7, 1, 0.1, 0.6, 1, 0.2, 0.4, 1, 0.4, 0.8, 1),
    "Bill Nye": (0.5, 0, 1, 0.25, 0.75, 1, 0.5, 0.75, 1, 0, 0.5, 1),
    "Bear": (0.75, 0.99, 1, 0, 1, 1, 0, 0.67, 1, 0.1, 1, 1),
    "MP Hamster": (0.75, 1, 1, 0.5, 1, 1, 0.45, 1, 1, 0.3, 0.8, 1),
    "robo-boogie": (0.25, 0.75, 1, 1, 0.5, 0.25, 0.75, 0.5, 0.25, 1, 0.75, 0.5),
    "Amadeus": (1 / 3, 0, 1, 0, 1, 1, 0, 1, 1, 1 / 3, 0, 1),
    "WN Turtle": (0, 0.75, 1, 0, 0.75, 1, 0, 0.75, 1, 0, 0.75, 1),
    "Rupert the robot": (0.3, 0.8, 1, 0, 0.75, 1, 0, 0.75, 1, 0.5, 0.8, 1),
    "Venus": (0.75, 0.8, 1, 0.5, 0.6, 0.7, 0.5, 0.6, 0.7, 0.5, 0.6, 0.7),
    "Jocker": (0, 0, 0, 0, 1, 1, 0, 1, 1, 0, 0, 1),
    "Max": (0, 0.7, 1, 0, 0.7, 1, 0, 0.8, 1, 0, 0.6, 1),
}


def field(game: Game) -> dict[str, Floats]:
    """The class's robots: all 16 where a DNA is Prisner's 12 numbers, and otherwise the three that suit any game."""
    fits = game.ranks == 3 and game.variant == "kuhn"
    coin = np.full(2 * game.seat_size, 0.5)
    sophisticated = np.where(np.arange(len(coin)) % game.ranks == game.ranks - 1, 1.0, coin)
    robots: dict[str, Floats] = {name: np.array(dna, float) for name, dna in SUBMITTED.items() if fits}
    return robots | {"Random": coin, "Random 2": coin, "SophRandom": sophisticated}


def sensible() -> Floats:
    """The 128 pure DNAs that never call with a jack, always call with a king, and raise a king as Beth."""
    either = (0.0, 1.0)
    return np.array(list(product(either, either, either, [0], either, [1], [0], either, [1], either, either, [1])))
