"""The outcomes of a hand, against the engine's own tournaments and the solver's settling of pots."""

from itertools import pairwise

import numpy as np
import pytest

from evolution.games.holdem.arena import load_holdem
from poker.holdem.engine.worth import ExactIcm
from poker.holdem.solving.gains import Gains
from poker.holdem.solving.hand_tree import HandTree, OneHand, ranges_in
from poker.holdem.solving.icm import icm_values
from poker.holdem.solving.worth import Icm
from poker.holdem.strategies.play import trace_tournament
from poker.holdem.values.features import describe
from poker.holdem.values.outcomes import HandDealer, Seating
from poker.holdem.values.tables import Clock, Tables

LEVELS = [[50, 100, 10], [100, 200, 25], [300, 600, 60]]
GAME = {"seats": 5, "levels": LEVELS, "hands_per_level": 3, "payouts": [5, 3, 2]}


def chart_in(game):
    arena, loaded = load_holdem(["chart"], {"game": game})
    return arena.settings, arena.engine_player(loaded.hero.strategy).compiled(arena.settings)


def outcomes_at(structure, form, stacks, first=0, played=0, deals=2000):
    tables = Tables(np.array([stacks]), np.array([first]), np.array([played]))
    seeds = np.array([played], np.uint64)
    return HandDealer(structure, [form]).outcomes(tables, Seating(0 * tables.stacks, seeds), seeds, deals)


@pytest.mark.parametrize("ante", ["each", "big-blind"])
def test_the_engines_next_hand_is_among_the_outcomes(ante):
    structure, form = chart_in(GAME | {"ante": ante})
    for seed in range(6):
        hands = trace_tournament(structure, [form] * 5, seed)
        clockwise = hands[0].seats

        def by_seat(hand, clockwise=clockwise):
            return [dict(zip(hand.seats, hand.stacks, strict=True)).get(seat, 0) for seat in clockwise]

        for hand, following in pairwise(hands):
            if hand.choices.count("fold") < len(hand.seats) - 2:  # a crowd's finish can be too rare to be dealt
                continue
            first = clockwise.index(hand.seats[0])
            found = outcomes_at(structure, form, by_seat(hand), first, hand.number - 1, deals=10_000)
            after = found.after.take(np.flatnonzero((found.after.stacks == by_seat(following)).all(axis=1))[0])
            assert np.roll(clockwise, -after.first)[np.roll(after.stacks, -after.first) > 0][0] == following.seats[0]
            assert found.chances.sum() == pytest.approx(1) and after.played == hand.number


@pytest.mark.parametrize("stacks", [[1000, 1000, 1000, 1000, 1000], [30, 2900, 1200, 90, 780], [2400, 100, 100, 2400]])
def test_the_expected_worth_of_a_hand_is_the_solvers(stacks):
    structure, form = chart_in(GAME | {"levels": LEVELS[1:2]})
    found = outcomes_at(structure, form, stacks + [0] * (5 - len(stacks)), deals=100_000)
    worths = found.prizes + describe(found.after, Clock.of(structure), ExactIcm.of(structure)).icm
    assert worths.sum(axis=1) == pytest.approx(1)
    tree = HandTree(OneHand(tuple(stacks), structure.blinds(0)))
    solvers = Gains(tree, Icm(structure.prize_shares)).assess(ranges_in(tree, form, structure, 1)).values
    assert (found.chances @ worths)[: len(stacks)] == pytest.approx(solvers, abs=0.002)


def test_features_follow_the_order_of_action_and_not_the_numbers_of_the_seats():
    structure, generator = chart_in(GAME)[0], np.random.default_rng(0)
    stacks = generator.integers(1, 2000, (200, 5)) * (generator.random((200, 5)) < 0.7)
    stacks[:, :2] += 1
    tables = Tables(stacks, generator.integers(5, size=200), generator.integers(12, size=200))
    turned = Tables(np.roll(stacks, 2, axis=1), (tables.first + 2) % 5, tables.played)
    clock, icm = Clock.of(structure), ExactIcm.of(structure)
    seen, seen_turned = describe(tables, clock, icm, hero=0), describe(turned, clock, icm, hero=2)
    assert np.array_equal(seen.features, seen_turned.features) and np.abs(seen.features).max() <= 1
    assert seen.icm == pytest.approx(icm_values(stacks, structure.prize_shares) * (stacks > 0))
