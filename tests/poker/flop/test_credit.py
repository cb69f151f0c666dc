"""Credit, against the slope of the payoff over the same deals."""

from itertools import pairwise

import numpy as np
import pytest

from poker.flop import credit
from poker.flop.betting import NUMBERS, State
from poker.flop.flops import Flops, full_deck
from poker.flop.network import TABLE_SCALE, Network, Networks, gene_count
from poker.holdem.cards.deck import HOLDINGS

SMALL = Flops(ranks=3)
HIDDEN = [5]


def random_genes(seed):
    genes = np.random.default_rng(seed).normal(0, 0.2, gene_count(HIDDEN)).astype(np.float32)
    genes[: 169 * 13] /= 20
    return genes


def payoff(genes, rival, views):
    """What the genes win in both blinds, over every pair of the views on one flop, by a walk of the betting."""
    own, other = Networks(SMALL, genes[None], np.ones(1), HIDDEN).chances(views), rival.chances(views)
    cards, strengths = HOLDINGS[SMALL.holdings.take(views)], SMALL.strengths.take(views)

    def value(state, seat):
        if state.is_folded:
            return state.stakes[state.seat] * (-1 if state.seat == seat else 1)
        if state.is_over:
            return state.stakes[0] * np.sign(strengths[:, None] - strengths)
        chances = own[:, None, NUMBERS[state.betting]] if state.seat == seat else other[None, :, NUMBERS[state.betting]]
        return sum(chances[..., action] * value(state.after(action), seat) for action in np.flatnonzero(state.legal))

    can_meet = (cards[:, None, :, None] != cards[None, :, None, :]).all(axis=(2, 3))
    return ((value(State(), 0) + value(State(), 1)) * can_meet).sum() / len(views)


def test_without_its_aids_to_rare_actions_credit_is_the_payoffs_slope(monkeypatch):
    for name, plain in {"_UNREACHED": 0, "_REVIVAL": 0, "_TABLE_FLOOR": 0}.items():
        monkeypatch.setattr(credit, name, np.float32(plain))
    monkeypatch.setattr(credit, "_shift", credit._shift.py_func)
    monkeypatch.setattr(credit, "_credit_decisions", credit._credit_decisions.py_func)
    genes, views = random_genes(0), SMALL.views_on(7)[::3]
    learner, rival = Network(genes, HIDDEN), Networks(SMALL, random_genes(1)[None], np.ones(1), HIDDEN)
    gradient = credit.credit_gradient(SMALL, views[None], learner, learner, pull=0.5, spreading=0, rival=rival)
    gradient[: learner.table.size] *= TABLE_SCALE
    ends = np.cumsum([0, learner.table.size, *(layer.size for layer in learner.layers)])
    for start, end in pairwise(ends):
        step = np.zeros_like(genes)
        step[start:end] = 1e-3 * gradient[start:end] / np.linalg.norm(gradient[start:end])
        rise = (payoff(genes + step, rival, views) - payoff(genes - step, rival, views)) / 2
        assert rise == pytest.approx(gradient @ step, rel=0.02)


def test_a_strong_pull_points_to_the_anchor():
    genes, dealt = random_genes(0), np.array([SMALL.views_on(flop) for flop in range(5)])
    anchor = genes + random_genes(1) / 10
    networks = Network(genes, HIDDEN), Network(anchor, HIDDEN)
    pulled, free = (credit.credit_gradient(SMALL, dealt, *networks, pull=pull, spreading=0) for pull in (100, 0))
    assert (pulled - free) @ (anchor - genes) > 10 * abs(free @ (anchor - genes))


@pytest.mark.parametrize("deals", [1, 2, 7, 100, 6971, 6972, 50_000])
def test_no_more_deals_are_played_than_a_budget_counts(deals):
    views = credit.deal_views(full_deck(), deals, np.random.default_rng(deals))
    assert deals / 2 < views.size * (views.shape[1] - 1) <= max(deals, 2)
    assert (np.diff(views) > 0).all() and (views // 1176 == views[:, :1] // 1176).all()


def test_dealt_views_are_as_likely_as_in_a_fair_deal():
    flops = full_deck()
    views = credit.deal_views(flops, 3000 * credit.DEALS_A_FLOP, np.random.default_rng(0)).ravel()
    is_one_suit = np.ptp(flops.cards[views // 1176] % 4, axis=1) == 0
    assert is_one_suit.mean() == pytest.approx(4 * 286 / 22_100, abs=0.01)
    assert (np.ptp(HOLDINGS[flops.holdings.take(views)] // 4, axis=1) == 0).mean() == pytest.approx(1 / 17, abs=0.002)
