"""What decides an answer is asked for, or follows the rules of real tournaments."""

import numpy as np
import pytest
from scipy.stats import gamma

from evolution import InputError, holdem
from evolution.games.holdem.advice.other_tables import usual_stacks
from evolution.games.holdem.advice.table_in_lobby import rows_of_table

LOBBY = "Player,Chips\nshark,30000\na,22400\nhero,12000\nb,11000\nc,9000\nme,8000\nd,4100\ne,1200"
BUBBLE = {"blinds": "500/1000", "big_blind_ante": 1000, "payouts": "1: 500; 2: 300; 3: 200; 4-7: 100"}


def share(after, **spot):
    decisions = holdem.solve(after=after, **spot).figures["decisions"]
    return next(decision["share"] for decision in decisions if ",".join(decision["after"]) == after)


@pytest.mark.parametrize(
    ("stacks", "after", "blind_first", "ante_first"),
    [("8000,8000,8000,1000", "fold", 0.178, 0.64), ("20000,4500,5000", "push,push", 0.054, 0.326)],
)
def test_a_big_blind_ante_follows_the_tournament_directors(stacks, after, blind_first, ante_first):
    spot = {"stacks": stacks, "blinds": "500/1000", "big_blind_ante": 1000, "payouts": [50, 30, 20]}
    assert share(after, **spot) == pytest.approx(blind_first, abs=0.015)
    assert share(after, ante_first=True, **spot) == pytest.approx(ante_first, abs=0.015)


def test_a_structures_convention_holds_unless_a_flag_says_otherwise(evopoker, tmp_path):
    (tmp_path / "t.toml").write_text('[game]\nseats = 2\nlevels = ["50/100 (100 BB ante)"]\nante_first = true')
    assert "ante of 100, posted first." in evopoker("solve --config t.toml").out
    assert "ante of 100. " in evopoker("solve --config t.toml --blind-first").out


def test_an_ante_of_a_big_blind_says_who_posts_it(evopoker):
    assert holdem.solve("5000,5000", "250/500", ante="500 each").figures["ante"] == 500
    each = {"game": {"seats": 2, "levels": ["250/500/500"], "ante": "each"}}
    assert holdem.solve("5000,5000", "300/600", ante=600, config=each).figures["ante"] == 600
    assert evopoker("solve --stacks 10bb,10bb --ante 100%").refuses("--big-blind-ante 100%")
    assert evopoker("heads-up --stack 10 --ante 1").refuses('--ante "1 each"', "--big-blind-ante 1bb")


def test_a_sheet_that_is_a_hand_old_says_whether_it_has_this_table(tmp_path):
    (tmp_path / "lobby.csv").write_text(LOBBY)
    spot = {"stacks": "12k,9k,31k,7k", "others": tmp_path / "lobby.csv", **BUBBLE}
    assert share("fold,fold,push", players_left=8, **spot) == pytest.approx(0.038, abs=0.005)
    found = holdem.solve(includes_table=True, **spot).figures
    assert found["others"] == [22400, 11000, 4100, 1200] and "8,000; 9,000; 12,000; 30,000" in "".join(found["notes"])
    assert holdem.solve(includes_table=False, **spot).figures["players_left"] == 12
    for unclear in ({}, {"players_left": 30, "average_stack": 9000}):
        with pytest.raises(InputError, match=r"--includes-table.*--excludes-table"):
            holdem.solve(**spot, **unclear)
    with pytest.raises(InputError, match="anyone who has bust"):
        holdem.solve(players_left=7, **spot)


def test_the_other_tables_keep_their_chips_whatever_pot_was_won_since_the_count():
    generator = np.random.default_rng(0)
    for _ in range(100):
        seated = generator.integers(2, 7)
        lobby = (generator.gamma(2.8, 5000, seated + generator.integers(2, 30)) + 1000).round()
        stacks = lobby[:seated].copy()
        assert sorted(lobby[rows_of_table(lobby, stacks)]) == sorted(stacks)
        pot = round(generator.random() * stacks[:2].min())
        stacks[:2] += [pot, -pot]
        others = np.delete(lobby, rows_of_table(lobby, stacks))
        assert others.sum() == pytest.approx(lobby[seated:].sum(), rel=0.02, abs=pot / 5)


@pytest.mark.parametrize(("left", "shape"), [(10, 2.9), (27, 2.8), (100, 2.6), (101, 2.0)])
def test_assumed_stacks_have_the_shape_of_real_fields(left, shape):
    assert gamma.fit(usual_stacks(500, 1e6, left), floc=0)[0] == pytest.approx(shape, abs=0.03)


def test_only_the_chips_that_the_decision_can_win_or_lose_are_at_stake():
    deep = "45bb,8bb,50bb,45bb"
    assert not holdem.solve(deep, after="fold,push,fold").figures["is_too_deep"]
    assert "45 big blinds are at stake" in str(holdem.solve(deep, after="fold,push").figures["notes"])


def test_gains_are_given_in_the_prizes_own_unit():
    spot = {"stacks": "10bb,10bb", "after": "push", "payouts": ["$700", "$300"]}
    found = holdem.solve(hand="AA", **spot)
    (advice,) = found.figures["advice"]
    # Aces win about 85% of a pot that is worth $400, and a fold keeps 9 of its 20 big blinds.
    assert advice["gain_amount"] == pytest.approx(400 * (0.85 - 0.45), abs=3)
    assert f"In the prizes' own unit, calling with AA gains ${advice['gain_amount']:.2f}." in str(found)
    assert "1.00 there is $10.00" in str(holdem.solve(**spot))
