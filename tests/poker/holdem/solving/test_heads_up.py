import numpy as np
import pytest

from poker.holdem.cards.deck import share_of_holdings
from poker.holdem.solving.heads_up import HeadsUp


@pytest.mark.parametrize(
    ("stack", "push", "call", "value"),
    [(5, 0.715, 0.621, 0.056201), (10, 0.583, 0.374, -0.045371), (15, 0.457, 0.285, -0.127227)],
)
def test_known_heads_up_equilibria(stack, push, call, value):
    solved = HeadsUp(stack).solve()
    assert solved.value == pytest.approx(value, abs=5e-7)
    assert [share_of_holdings(own) for own in solved[1:]] == pytest.approx([push, call], abs=6e-4)


@pytest.mark.parametrize("game", [HeadsUp(0.3), HeadsUp(0.8), HeadsUp(7.5, 0.125), HeadsUp(1, 2), HeadsUp(200)])
def test_the_equilibrium_has_no_gap(game):
    assert game.gap(*game.solve()[1:]) == pytest.approx(0, abs=1e-7)


def test_the_gap_of_always_folding():
    assert HeadsUp(10).gap(np.zeros(169), np.zeros(169)) == pytest.approx((1 + 0.5) / 2)
