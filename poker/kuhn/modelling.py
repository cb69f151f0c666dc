"""What a model of the opponent is worth (Lazaric, Quaresimale and Restelli, 2008).

The game is (3,1,1,2) and the agent acts second. An opponent is three probabilities, to bet or call with a
jack, a queen and a king; arrays of them have the shape (..., 3).
"""

from itertools import product

import numpy as np
from scipy.special import entr

from poker.arrays import Floats
from poker.errors import RulesError

OPPONENTS = np.array(list(product(np.linspace(0, 1, 10), repeat=3)))
PASS, BET = 0, 1
_LEAD = np.sign(np.subtract.outer(range(3), range(3))).T  # (its card, our card)
_TIE = 1e-12


def action_values(opponents: Floats) -> Floats:
    """(..., our card, their action, our action): each choice's part of the agent's expected payoff."""
    if not ((opponents >= 0) & (opponents <= 1)).all():
        raise RulesError("An opponent is three probabilities, each from 0 to 1.")
    bets, passes, dealt = opponents, 1 - opponents, np.abs(_LEAD)
    after_pass = [passes @ _LEAD, passes * bets @ (2 * _LEAD) + passes * passes @ dealt]
    after_bet = [-bets @ dealt, bets @ (2 * _LEAD)]
    return np.asarray(np.stack([np.stack(after_pass, axis=-1), np.stack(after_bet, axis=-1)], axis=-2) / 6)


def mutual_information(opponents: Floats) -> Floats:
    """The mutual information between an opponent's card and its action, in bits."""

    def entropy(chance: Floats) -> Floats:
        return np.asarray((entr(chance) + entr(1 - chance)) / np.log(2))

    return np.asarray(entropy(opponents.mean(axis=-1)) - entropy(opponents).mean(axis=-1))


def value_without_model(opponents: Floats) -> Floats:
    """The value of the best of the 8 maps from the agent's card to an action."""
    return np.asarray(action_values(opponents).sum(axis=-2).max(axis=-1).sum(axis=-1))


def value_with_model(opponents: Floats, models: Floats | None = None) -> Floats:
    """The true value of the best reply to a model, by default a perfect one. Ties pass."""
    true = action_values(opponents)
    believed = true if models is None else action_values(models)
    bets = believed[..., BET] > believed[..., PASS] + _TIE
    return np.asarray(np.where(bets, true[..., BET], true[..., PASS]).sum(axis=(-1, -2)))


def worst_value(opponents: Floats, error: float, *, directions: int = 2000) -> Floats:
    """(opponents,): the lowest `value_with_model` over models within an L2 `error`, searched on nested spheres."""
    height = 1 - (2 * np.arange(directions) + 1) / directions
    angle, radius = np.arange(directions) * np.pi * (3 - np.sqrt(5)), np.sqrt(1 - height**2)
    sphere = np.column_stack([radius * np.cos(angle), radius * np.sin(angle), height])
    offsets = error * np.vstack([sphere, 0.7 * sphere[::3], 0.35 * sphere[::9], np.zeros(3)])
    return np.array([value_with_model(opponent, np.clip(opponent + offsets, 0, 1)).min() for opponent in opponents])
