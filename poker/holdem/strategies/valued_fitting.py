"""A valued chart's weights: a first guess, the fit to credit, and the weights most like another player."""

import numpy as np

from poker.arrays import Floats
from poker.holdem.cards.deck import PRIOR
from poker.holdem.cards.equity import DEALS, EQUITIES
from poker.holdem.cards.groups import GROUP_OF_HAND
from poker.holdem.cards.orders import CURVES
from poker.holdem.engine.structure import Structure
from poker.holdem.strategies.banded_fitting import example, spot_nearness
from poker.holdem.strategies.chart_situations import BAND_CENTRES, NO_BET, SEVERAL
from poker.holdem.strategies.forms import Compilable
from poker.holdem.strategies.spot import push_chances_at
from poker.holdem.strategies.valued_chart import BRED, View
from poker.holdem.strategies.valued_credit import ValuedCredit, features_at
from poker.holdem.strategies.valued_features import AT_KNOTS

_BORROWED = 2000  # decisions' worth of its neighbours' evidence that every spot starts with
_SMOOTHING = 30.0  # decisions' worth of belief that neighbouring knots are alike
_DOUBT = 2.0  # decisions' worth of belief that a weight is the first guess
_FOR_PRICES = 0.05  # scales both beliefs for the price and the steal, which vary little and so need large weights
_TYPICAL = (GROUP_OF_HAND <= 4) * DEALS
_STRENGTH = (_TYPICAL * EQUITIES).sum(axis=1) / _TYPICAL.sum(axis=1)  # each hand's equity against a typical range
_ALONG_CURVES = PRIOR[:, None] * CURVES


def first_guess(view: View) -> Floats:
    """(spots, rows, curves): weights that push if the equity against a typical range beats the price, allowing for steals."""
    weights = np.zeros(view.shape)
    facing = np.array([spot.facing for spot in view.spots])[:, None]
    behind = np.array([spot.players - 1 - spot.turn for spot in view.spots])[:, None]
    weights[:, 0:AT_KNOTS:3] = (_STRENGTH - 0.5) @ _ALONG_CURVES
    weights[:, 0:AT_KNOTS:3, 0] -= 0.12 * (facing == SEVERAL) + 0.005 * behind
    weights[:, 1:AT_KNOTS:3, 0] = -1
    weights[:, 2:AT_KNOTS:3, 0] = (facing == NO_BET) * 1.5 / np.maximum(behind, 1)
    return weights


def fitted(view: View, sums: Floats, *, borrowed: float = _BORROWED) -> Floats:
    """(spots, rows, curves): the least-squares weights for the sums of `valued_credit.py`."""
    decisions = sums[:, 0:AT_KNOTS:3, 0:AT_KNOTS:3].sum(axis=(1, 2))
    nearness = spot_nearness(tuple(view.spots)) / (decisions + borrowed)
    around = nearness @ sums.reshape(len(sums), -1) / np.maximum(nearness @ decisions, 1e-9)[:, None]
    sums = sums + borrowed * around.reshape(sums.shape)
    products, gains = sums[:, :, : view.rows].copy(), sums[:, :, view.rows :]
    products[:, AT_KNOTS:, :AT_KNOTS] = products[:, :AT_KNOTS, AT_KNOTS:].transpose(0, 2, 1)
    rows = np.arange(view.rows)
    firmness = np.where((rows < AT_KNOTS) & (rows % 3 > 0), _FOR_PRICES, 1.0)
    steps = (np.eye(view.rows) - np.eye(view.rows, k=3))[: AT_KNOTS - 3] * np.sqrt(firmness)
    near_repeats = np.outer(decisions, np.where(rows < AT_KNOTS, 1e-8, 1e-5))  # keeps twin features' weights small
    doubt = (_DOUBT * firmness + near_repeats)[:, :, None]
    belief = _SMOOTHING * steps.T @ steps + doubt * np.eye(view.rows)
    return np.linalg.solve(products + belief, gains + doubt * first_guess(view))


def valued_likeness(player: Compilable, view: View, structure: Structure) -> Floats:
    """(spots, rows, curves): weights that push about as many hands as a player does, at examples of each spot."""
    spots = [example(structure, spot, depth) for spot in view.spots for depth in BAND_CENTRES]
    shares = push_chances_at(player, structure, spots)[0] @ PRIOR
    numbers, _, features = features_at(view, np.zeros(BRED), structure, spots)
    best_first = np.argsort(-_STRENGTH)
    weakest = np.interp(shares, PRIOR[best_first].cumsum(), _STRENGTH[best_first], left=_STRENGTH.max() + 0.02)
    gains = (_STRENGTH - weakest[:, None] + 0.02 * (shares[:, None] > 0.999)) @ _ALONG_CURVES
    sums = ValuedCredit.blank(view, 0).sums
    np.add.at(sums, numbers, 1000 * features[:, :, None] * np.hstack([features, gains])[:, None])
    return fitted(view, sums, borrowed=1)
