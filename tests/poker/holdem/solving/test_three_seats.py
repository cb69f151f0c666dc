"""With two equal prizes the first bust ends the game, so the engine plays exactly the game that is solved."""

import numpy as np
import pytest

from evolution import evaluate
from evolution.games.holdem.arena import load_holdem
from poker.holdem.engine.structure import Structure
from poker.holdem.solving import three_seats
from poker.holdem.solving.three_seats import exact_gain, why_not_exact

SATELLITE = {"stacks": [1800, 600, 1200], "levels": [[300, 600]], "payouts": [1, 1]}
LOOSE = [11] * 16


def loose_player():
    arena, loaded = load_holdem([LOOSE], {"game": SATELLITE})
    return arena.engine_player(loaded.hero.strategy), arena.settings


def simulated(player, seat):
    config = {"game": SATELLITE | {"seat": seat}}
    return evaluate(player, against=[LOOSE], config=config, tournaments=100_000).figures["prize_share"]


def test_the_exact_values_are_what_the_engine_pays_and_bound_what_others_win(monkeypatch):
    found, values = [], three_seats._values
    monkeypatch.setattr(three_seats, "_values", lambda *given, **how: found.append(values(*given, **how)) or found[-1])
    gain = exact_gain(*loose_player(), lambda *_: None)
    states = [(a, b, 3600 - a - b) for a in range(300, 3600, 300) for b in range(300, 3600 - a, 300)]
    assert gain.states == len(states) and found[0].sum(axis=1) == pytest.approx(1, abs=1e-4)
    stacks = np.array(SATELLITE["stacks"])
    for seat in range(3):  # the button is drawn, so each stack starts in each turn
        turns = [(states.index(tuple(np.roll(stacks, turn - seat))), turn) for turn in range(3)]
        copy, best = (np.mean([own[turn] for turn in turns]) for own in found)
        assert simulated(LOOSE, seat + 1) == pytest.approx(copy, abs=0.003)
        assert copy < best and simulated("settled", seat + 1) < best + 0.003


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"levels": [[300, 600, 50]]}, "no ante"),
        ({"levels": [[300, 600], [600, 1200]]}, "one level"),
        ({"stacks": [1000, 600, 1200]}, "whole small blinds"),
        ({"stacks": [9000, 9000, 9000]}, "3,916 states"),
    ],
)
def test_it_says_why_a_game_has_no_exact_response(change, reason):
    assert not why_not_exact(Structure(**SATELLITE)) and reason in why_not_exact(Structure(**SATELLITE | change))
