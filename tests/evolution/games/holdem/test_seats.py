"""Naming a decision by its seats."""

import pytest

from evolution import InputError, holdem
from evolution.games.holdem.seats import read_actions
from evolution.games.holdem.spots import decision_name
from poker.holdem.engine.structure import Blinds
from poker.holdem.solving.hand_tree import HandTree, OneHand


@pytest.mark.parametrize("players", range(2, 11))
def test_every_name_that_an_answer_gives_reads_back(players):
    for decision in HandTree(OneHand((1000,) * players, Blinds(0, 50, 100, 0, 0))).decisions:
        assert tuple(read_actions(decision_name(players, decision.after), players)) == decision.after


@pytest.mark.parametrize(
    "text",
    ["f,p,f", "HJ push, CO fold", "hj:jam co=f", "UTG folds; HJ pushes; fold", "button vs UTG+1", "BU facing HJ"],
)
def test_one_decision_in_many_words(text):
    assert read_actions(text, 6) == ["fold", "push", "fold"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("BTN", "names the BTN with no action"),
        ("SB push, BTN fold", "out of turn"),
        ("BTN facing BB", "only seats that act earlier"),
        ("HJ push", "the seats of 4 players are CO, BTN, SB, BB"),
        ("BB facing Ann", "'ANN'"),
        ("BTN calls", "a limp"),
    ],
)
def test_an_unclear_seat_is_refused(text, words):
    with pytest.raises(InputError, match=words):
        read_actions(text, 4)


@pytest.mark.parametrize(
    ("after", "lock", "actions"),
    [
        (None, "SB", ["fold"]),
        ("", "BB", ["push", "fold"]),
        ("BB facing SB", "SB", ["fold"]),
        ("", "BB vs SB", ["fold", "push"]),
    ],
)
def test_a_seat_alone_is_locked_in_the_hand_that_is_shown(after, lock, actions):
    found = holdem.solve("8bb,8bb,8bb", after=after, lock={lock: "AA"}).figures
    assert [decision["after"] for decision in found["decisions"] if decision["locked"]] == [actions]
    assert f"Locked: {decision_name(3, actions)}." in found["notes"]
