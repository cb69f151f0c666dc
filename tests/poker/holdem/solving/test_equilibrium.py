from itertools import islice

import numba
import numpy as np
import pytest
from pokerkit import StandardHighHand, calculate_icm
from referee import varied_hands

from poker.chance import uniform, word
from poker.holdem.cards.deck import PRIOR
from poker.holdem.cards.notation import parse_range
from poker.holdem.engine.dealing import DEAL_BYTES, LANES, deal_ahead
from poker.holdem.engine.decisions import act, hand_at, open_betting
from poker.holdem.engine.settlement import settle
from poker.holdem.engine.structure import Blinds
from poker.holdem.engine.table import Action, Table
from poker.holdem.engine.trace import FOLD, PUSH
from poker.holdem.solving.equilibrium import solve_hand
from poker.holdem.solving.hand_tree import HandTree, OneHand
from poker.holdem.solving.heads_up import HeadsUp
from poker.holdem.solving.icm import icm_values
from poker.jit import OPTIONS, scratch


def solved(stacks, blinds, prizes=(1,), locked={}):  # noqa: B006
    tree = HandTree(OneHand(tuple(stacks), Blinds(0, *(*blinds, 0, 0)[:4])))
    return solve_hand(tree, np.divide(prizes, sum(prizes)), locked)


def shares_of(solution):
    return {
        "".join(word[0] for word in own.after): chances @ PRIOR
        for own, chances in zip(solution.tree.decisions, solution.ranges, strict=True)
    }


@pytest.mark.parametrize("stack", [5, 10, 15])
def test_two_players_match_the_linear_programme(stack):
    solution, exact = solved([100 * stack] * 2, (50, 100)), HeadsUp(stack)
    assert (solution.values[0] - 0.5) * 2 * stack == pytest.approx(exact.solve().value, abs=2e-4)
    assert exact.gap(*solution.ranges) < 2e-4


def test_three_players_match_ganzfried_and_sandholm():
    printed = {"": 0.355, "f": 0.633, "p": 0.234, "fp": 0.466, "pf": 0.308, "pp": 0.197}
    assert shares_of(solved([4500] * 3, (300, 600))) == pytest.approx(printed, abs=0.01)


def test_on_a_satellites_bubble_even_aces_fold():
    assert shares_of(solved([100, 2900, 3000, 3000], (200, 400, 40), [1, 1, 1]))["ffp"] == 0


@pytest.mark.parametrize("seed", range(12))
def test_any_table_is_solved_to_its_gap(seed):
    rng = np.random.default_rng(seed)
    stacks = np.exp(rng.uniform(4, 9, rng.integers(2, 11))).astype(int).tolist()
    solution = solved(
        stacks, (100, 200, *[(0, 0), (25, 0), (0, 200)][seed % 3]), [5, 3, 2][: seed % 4 + 1][: len(stacks)]
    )
    assert solution.gap < 1e-5 and solution.values.sum() == pytest.approx(1)


def test_icm_matches_pokerkit_and_places_those_who_bust():
    stacks, prizes = np.array([5, 9, 1, 30, 12, 12]), np.array([0.4, 0.3, 0.2, 0.1])
    assert icm_values(stacks, prizes) == pytest.approx(calculate_icm(prizes, stacks))
    assert icm_values(np.array([0, 0, 9, 0]), prizes, np.array([2, 2, 1, 4])) == pytest.approx([0.15, 0.15, 0.4, 0.3])


def test_its_pots_are_the_engines():
    for hand in islice(varied_hands(7), 1500):
        small, big, ante = hand.blinds
        own = OneHand(hand.stacks, Blinds(0, small, big, *((0, ante) if hand.is_big_ante else (ante, 0))))
        assert [own.is_asked(hand.choices[:turn]) for turn in range(len(hand.stacks))] == [
            c != "-" for c in hand.choices
        ]
        held = [
            StandardHighHand.from_game(cards, hand.board)
            for cards, c in zip(hand.holdings, hand.choices, strict=True)
            if c != FOLD
        ]
        places = [sum(other > one for other in held) for one in held]
        slack = 0 if len(set(places)) == len(places) else 10  # odd chips
        assert own.stacks_after(hand.choices, places) == pytest.approx(hand.stacks_after, abs=slack)


@numba.njit(**OPTIONS)
def play_one_hand(table, decisions, ranges, after):
    """The engine's dealing, betting and settlement, with each decision's range looked up by who has pushed."""
    stacks, deal = scratch(10, np.int64), scratch(DEAL_BYTES, np.uint8)
    for number in range(len(after)):
        if number % LANES == 0:
            deal_ahead(deal, np.uint64(5), number, table.players)
        for turn in range(table.players):
            stacks[turn] = table.stacks[turn]
        own = Table(table.players, table.blinds, stacks, table.seats, table.staked, deal[number % LANES :], table.coins)
        betting = open_betting(own)
        for turn in range(table.players):
            chance = ranges[decisions[turn, betting.pushed], hand_at(own, turn)]
            betting = act(own, betting, turn, uniform(word(np.uint64(9), 16 * number + turn)) < chance)
        settle(own, Action(betting.pushed, betting.staying))
        for turn in range(table.players):
            after[number, turn] = stacks[turn]


def in_the_engine(solution, prizes, hands, fourth="AA:0"):
    """Each hand's prizes by seat. A fourth player calls with the range `fourth`."""
    tree, stacks = solution.tree, np.array(solution.tree.hand.stacks)
    decisions, after = np.full((tree.players, 2**tree.players), -1), np.zeros((hands, tree.players), np.int64)
    for number, own in enumerate(tree.decisions):
        decisions[len(own.after), sum(1 << turn for turn, action in enumerate(own.after) if action == PUSH)] = number
    table = Table(tree.players, tree.hand.blinds, stacks, stacks, stacks.copy(), np.zeros(1, np.uint8), np.uint64(0))
    play_one_hand(table, decisions, np.vstack([solution.ranges, parse_range(fourth)]), after)
    endings, places = np.unique(
        after @ np.random.default_rng(0).integers(2**40, size=tree.players), return_index=True, return_inverse=True
    )[1:]
    return icm_values(after[endings], np.divide(prizes, sum(prizes)), stacks)[places]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("stacks", "blinds", "prizes"),
    [
        ([5000, 1200, 2800], (150, 300, 30), [65, 35]),
        ([6000, 4000, 2500, 1000], (200, 400, 25), [50, 30, 20]),
        ([3000, 5000, 2000, 8000, 1500, 4000, 2500, 6000, 3500], (200, 400, 0, 400), [50, 30, 20]),
        ([900] * 9, (100, 200, 25), [1]),
    ],
)
def test_the_engine_playing_the_solution_gets_its_values(stacks, blinds, prizes):
    solution = solved(stacks, blinds, prizes)
    played, with_a_fourth = (in_the_engine(solution, prizes, 3_000_000, own) for own in ("AA:0", "99+, AQ+"))
    error, last_seats_gain = np.abs(played.mean(axis=0) - solution.values).max(), (with_a_fourth - played)[:, -1].mean()
    print(
        f"off by {error:.4%} ± {2 * played.std(axis=0).max() / 1732:.4%}; the big blind gains {last_seats_gain:.4%} as a fourth"
    )
    assert error < (1e-3 if len(prizes) == 1 else 3e-4)
