import re
from itertools import combinations

import numpy as np
import pytest
from pokerkit import HandHistory, StandardHighHand

from evolution import InputError, Mixture
from evolution.flop import ask, strategy
from evolution.games.flop.arena import FlopArena
from evolution.games.flop.histories import write_history

CARDS = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]
HOLDINGS = list(combinations(CARDS, 2))


def test_a_strategy_has_every_betting_of_its_round_and_zeros_for_the_boards_cards():
    before, after = strategy("flop-champion", ""), strategy("flop-champion", "2c7dKh")
    assert set(before) == {"", "c", "r", "cr", "rr", "crr", "rrr", "crrr"} and len(after) == 70
    is_left = [not {"2c", "7d", "Kh"} & set(holding) for holding in HOLDINGS]
    assert np.allclose([chances.sum(axis=1) for chances in before.values()], 1)
    assert np.allclose([chances.sum(axis=1) for chances in after.values()], is_left)
    assert not after["rc/"][:, 0].any() and not after["rc/rrrr"][:, 2].any()


@pytest.mark.parametrize("board", ["2c7dKh", "5s9sTs", "8c8hAc", "QcQdQs"])
def test_swapping_suits_swaps_the_strategy(board):
    swap, places = str.maketrans("cdhs", "hcsd"), {frozenset(holding): row for row, holding in enumerate(HOLDINGS)}
    rows = [places[frozenset(card.translate(swap) for card in holding)] for holding in HOLDINGS]
    plain, swapped = strategy("flop-champion", board), strategy("flop-champion", board.translate(swap))
    assert np.allclose([plain[betting] for betting in plain], [swapped[betting][rows] for betting in plain], atol=1e-4)


def test_a_mixtures_members_count_by_how_often_they_get_there():
    raiser, caller = (FlopArena().built_in_players(name)[0] for name in ("flop-raiser", "flop-caller"))
    chances = strategy(Mixture(np.array([raiser.genes, caller.genes]), np.array([0.25, 0.75]), raiser.kind))
    assert np.allclose([chances[betting][0] for betting in ("", "rr", "cr")], [[0, 0.75, 0.25], [0, 0, 1], [0, 1, 0]])


def test_ask_gives_the_strategys_row_and_says_where_the_hand_stands():
    finding = ask("flop-champion", "kd 10♥", board="Kh, 7d, 2c", betting="RC CR")
    row = strategy("flop-champion", "2c7dKh")["rc/cr"][HOLDINGS.index(("Th", "Kd"))]
    assert [finding.figures[action] for action in ("fold", "call", "raise")] == pytest.approx(row, abs=1e-4)
    assert "in the big blind, with KdTh on Kh7d2c, after rc/cr: fold 0.0%, call " in str(finding)
    assert "The pot is 5 big blinds, and it costs 1 to stay." in str(finding)


def test_ask_warns_of_a_hand_that_never_gets_there():
    assert "means little" in str(ask("flop-tight", "72o", betting="rr"))
    assert "means little" not in str(ask("flop-tight", "AA", betting="rr"))


@pytest.mark.parametrize("hand", ["AKo", "ako", "KAo", "AhKd", "kd ah"])
def test_a_hand_before_the_flop_can_be_typed_in_several_ways(hand):
    assert ask("flop-champion", hand, betting="rr").figures == ask("flop-champion", "AsKc", betting="rr").figures


@pytest.mark.parametrize(
    ("hand", "board", "betting", "message"),
    [
        ("AhAh", "", "", "Ah is in the hand twice"),
        ("AhKd", "2c2c3d", "rc/", "2c is in the board twice"),
        ("AhKd", "Ah2c3d", "rc/", "Ah is in both the hand and the board"),
        ("AhKd", "2c3d", "rc/", "is not 3 cards"),
        ("AhKd", "2c3d4h5s", "rc/", "is not 3 cards"),
        ("AhKd", "2c3d1x", "rc/", "'1x' in '2c3d1x' is not a card"),
        ("", "", "", "is not 2 cards"),
        ("AK", "", "", "Write AKs or AKo"),
        ("AKs", "2c3d4h", "rc/", "the suits matter"),
        ("AhKd", "", "rc/", "Give the board too"),
        ("AhKd", "2c3d4h", "r", "has not reached the flop"),
        ("AhKd", "", "rrrr", "a round allows 4 bets"),
    ],
)
def test_an_impossible_question_is_refused(hand, board, betting, message):
    with pytest.raises(InputError, match=re.escape(message)):
        ask("flop-tight", hand, board=board, betting=betting)


def test_the_command_prints_json_and_exits_with_2_on_bad_input(evopoker):
    assert evopoker("flop ask flop-raiser 72o --betting c --json").json["raise"] == 1
    assert evopoker("flop ask flop-raiser 72o --betting cf").refuses("nobody may fold")


def test_pokerkit_replays_a_history_to_its_finishing_stacks(tmp_path):
    path = tmp_path / "hands.phhs"
    won = write_history("random", "flop-wild", hands=60, seed=0, out=path).figures["big_blinds"]
    with path.open("rb") as file:
        histories = list(HandHistory.load_all(file))
    showdowns = 0
    for history in histories:
        steps = [
            (action, list(state.stacks), state.total_pot_amount) for state, action in history.state_actions if action
        ]
        assert [action for action, *_ in steps] == history.actions
        last, stacks, pot = steps[-1]
        if last.endswith(" f"):
            shares = [0, 1] if last.startswith("p1") else [1, 0]
        else:
            first, second, board = (action.split()[-1] for action in history.actions if action.startswith("d "))
            first, second = StandardHighHand(first + board), StandardHighHand(second + board)
            shares, showdowns = [0.5, 0.5] if first == second else [first > second, first < second], showdowns + 1
        assert history.finishing_stacks == [stack + pot * share for stack, share in zip(stacks, shares, strict=True)]
    assert 10 < showdowns < 50
    assert sum(each.finishing_stacks[each.players.index("random (hero)")] - 2000 for each in histories) == 100 * won


def test_a_portrait_shows_a_scripts_range_and_its_bluffs():
    arena = FlopArena().with_genome("thresholds")
    tight, wild = (arena.portrait(arena.built_in_players(name)[0]) for name in ("flop-tight", "flop-wild"))
    assert tight.pictures[0].panels[3].title == "Small blind:\nstays in with 40%"
    assert tight.tables[0].rows[0][-1] == "0%" != wild.tables[0].rows[0][-1]
