"""Builds the usual shapes of the quick model's error in `crowds.py`, from showdowns of many sizes and ranges."""

import numpy as np

from poker.arrays import Floats
from poker.holdem.cards.deck import HANDS, HOLDINGS_PER_HAND, PRIOR
from poker.holdem.cards.orders import PLACES
from poker.holdem.engine.structure import MAX_SEATS, Blinds
from poker.holdem.solving.crowd_dealing import TRIED_A_DEAL
from poker.holdem.solving.crowds import Evidence, fit_curves
from poker.holdem.solving.gains import Gains
from poker.holdem.solving.hand_tree import HandTree, OneHand
from poker.holdem.solving.worth import Icm

_CURVES, _TABLES, _VIEWS_A_TABLE = 14, 60, 5
_MANY_DEALS, _FEW_DEALS = 120_000, 480


def build_crowd_tables() -> dict[str, np.ndarray]:
    """Build orthonormal `curves`, (169, curves), and `trust`: the holdings at which each curve's noise equals its size."""
    tables = [_evidence(np.random.default_rng(number)) for number in range(_TABLES)]
    errors, counts, few_errors, few_counts = (np.vstack(part) for part in zip(*tables, strict=True))
    root = np.sqrt(PRIOR)
    shapes = np.linalg.svd(errors / np.maximum(counts, 1) * root, full_matrices=False)[2][:_CURVES]
    curves = (shapes * np.sign(shapes[:, :1]) / root).T
    exact, rough = (
        fit_curves(*part, curves, np.ones(_CURVES)) for part in ((errors, counts), (few_errors, few_counts))
    )
    trust = _FEW_DEALS * TRIED_A_DEAL * np.mean((rough - exact) ** 2, axis=0) / np.mean(exact**2, axis=0)
    return {"curves": curves.round(5), "trust": trust.round()}


def _evidence(generator: np.random.Generator) -> list[Floats]:
    """The model's errors at one random table, as shares of the pot, and their counts: from many deals, then from few."""
    players = int(generator.integers(4, MAX_SEATS + 1))
    tree = HandTree(OneHand((1000,) * players, Blinds(0, 1, 2, 0, 0)))
    crowds = Gains(tree, Icm(np.ones(1))).crowds
    assert crowds
    usual_share = np.exp(generator.uniform(np.log(0.08), np.log(0.7)))
    shares = usual_share * np.exp(generator.normal(0, 0.5, (len(tree.decisions), 1)))
    places = PLACES[generator.integers(len(PLACES), size=len(shares))]
    stronger = (places[:, None, :] < places[:, :, None]) @ HOLDINGS_PER_HAND / HOLDINGS_PER_HAND.sum()
    ranges = (stronger < np.minimum(shares, 0.95)).reshape(-1, HANDS).astype(float)
    importance = crowds.importance(ranges)
    views = generator.choice(len(importance), min(_VIEWS_A_TABLE, players), False, importance / importance.sum())
    is_chosen, pots = np.isin(np.arange(len(importance)), views), crowds.swings[views, None]
    samples: list[Evidence] = [
        crowds.sample(ranges, is_chosen * deals, int(generator.integers(2**31)))
        for deals in (float(_MANY_DEALS), float(_FEW_DEALS))
    ]
    return [part for sample in samples for part in (sample.errors[views] / pots, sample.counts[views])]
