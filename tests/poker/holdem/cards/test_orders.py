import hashlib
from itertools import combinations

import numpy as np
import pytest

from poker.holdem.cards.deck import HAND_NAMES
from poker.holdem.cards.order_tables import build_order_tables
from poker.holdem.cards.orders import ORDER_TABLES, PLACES


def test_the_shipped_orders_are_current_and_have_never_changed():
    built = build_order_tables()
    with np.load(ORDER_TABLES) as shipped:
        assert (shipped["places"] == built["places"]).all()
        assert shipped["curves"] == pytest.approx(built["curves"], abs=1e-5)
    # Every stored chart means what it does through these.
    assert hashlib.sha256(PLACES.tobytes()).hexdigest()[:12] == "32f342a0da5b"


def test_no_order_has_a_hole():
    place = dict(zip(HAND_NAMES, PLACES.T.astype(int), strict=True))
    ranks = "AKQJT98765432"
    for high, better, worse in combinations(ranks, 3):
        assert all((place[high + better + suit] < place[high + worse + suit]).all() for suit in "so")
    for high, low in combinations(ranks, 2):
        assert (place[high + low + "s"] < place[high + low + "o"]).all()
        assert (place[high * 2] < place[low * 2]).all()
