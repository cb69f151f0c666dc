import numpy as np
import pytest

from poker.errors import RulesError
from poker.newman import continuous
from poker.newman.finite import Game

TWELVE = (0, 0.25, 0.5, 1, 1.5, 2, 3, 4, 6, 8, 16, 32)
VALUES = {
    (0, 2): (5 / 49, 87 / 784, 0.111100),
    (0, 1, 2, 4, 8): (6 / 49, 531 / 3920, 0.135803),
    TWELVE: (25 / 196, 0.139661, 0.141564),
}


@pytest.mark.parametrize(("hands", "column"), [(7, 0), (28, 1), (100, 2)])
@pytest.mark.parametrize("bets", VALUES)
def test_known_values_of_the_finite_game(hands, column, bets):
    game = Game(hands=hands, bets=bets)
    solution = game.solve()
    assert solution.value == pytest.approx(VALUES[bets][column], abs=5e-7)
    assert (game.floor(solution.bets), game.ceiling(solution.calls)) == pytest.approx((solution.value,) * 2, abs=1e-8)


def test_payoffs_are_those_of_playing_every_deal():
    game, generator = Game(hands=5, bets=(0, 1.5, 4)), np.random.default_rng(0)
    bets, calls = generator.dirichlet([1, 1, 1], 5), generator.random((5, 3))
    total = sum(
        bets[i, m] * (1 - calls[j, m] + calls[j, m] * (1 + game.bets[m]) * np.sign(i - j))
        for i, j, m in np.ndindex(5, 5, 3)
    )
    assert game.payoff(bets, calls) == pytest.approx(total / 25)
    with pytest.raises(RulesError, match="0 to 1"):
        game.payoff(bets, calls + 1)


def test_newmans_solution_is_a_saddle_point_worth_a_seventh():
    assert [continuous.value(), continuous.floor(), continuous.ceiling()] == pytest.approx([1 / 7] * 3, abs=1e-5)
    assert continuous.ceiling(lambda bets: 1 - 2 / (bets + 2)) == pytest.approx(1 / 6, abs=1e-4)
    assert continuous.sample_match(2_000_000, np.random.default_rng(0)).mean() == pytest.approx(1 / 7, abs=0.005)


def test_the_bet_of_200():
    hands = np.array([continuous.bluffing_hand(200), continuous.honest_hand(200)])
    assert [*hands, continuous.threshold(200)] == pytest.approx([0.1428154, 0.9999580, 0.991513], abs=5e-7)
    assert continuous.bet(hands) == pytest.approx([200, 200])
    assert continuous.bet(np.array([0.143, 0.57])).tolist() == [0, 0]


def test_rounding_newmans_bets_breaks_the_bluffs():
    game = Game()
    nearest = continuous.nearest_bets(continuous.bet(continuous.midpoints(28)), game.bets)
    assert game.floor(np.eye(5)[nearest]) == pytest.approx(-0.024, abs=5e-4)
