from itertools import islice

import numpy as np
import pytest
from plain_judge import judge
from pokerkit import StandardHighHand, calculate_icm
from referee import varied_hands

from poker.holdem.cards.deck import HAND_NAMES, PRIOR
from poker.holdem.cards.notation import parse_holdings, parse_range
from poker.holdem.cards.showdowns import pot_shares
from poker.holdem.engine.structure import Blinds
from poker.holdem.solving.equilibrium import solve_hand
from poker.holdem.solving.gains import regrets
from poker.holdem.solving.hand_tree import HandTree, OneHand
from poker.holdem.solving.heads_up import HeadsUp
from poker.holdem.solving.icm import icm_values
from poker.holdem.solving.worth import Icm
from poker.holdem.text.names import FOLD, PUSH


def solved(stacks, blinds, prizes=(1,), locked={}):  # noqa: B006
    tree = HandTree(OneHand(tuple(stacks), Blinds(0, *(*blinds, 0, 0, 0)[:5])))
    return solve_hand(tree, Icm(np.divide(prizes, sum(prizes))), locked)


def shares_of(solution):
    return {
        "".join(word[0] for word in decision.after): chances @ PRIOR
        for decision, chances in zip(solution.tree.decisions, solution.ranges, strict=True)
    }


@pytest.mark.parametrize("stack", [5, 10, 15])
def test_two_players_match_the_linear_programme(stack):
    solution, exact = solved([100 * stack] * 2, (50, 100)), HeadsUp(stack)
    assert (solution.values[0] - 0.5) * 2 * stack == pytest.approx(exact.solve().value, abs=2e-4)
    assert exact.gap(*solution.ranges) < 2e-4


def test_three_players_match_ganzfried_and_sandholm():
    """A share can move by a point or two at no cost."""
    printed = {"": 0.355, "f": 0.633, "p": 0.234, "fp": 0.466, "pf": 0.308, "pp": 0.197}
    assert shares_of(solved([4500] * 3, (300, 600))) == pytest.approx(printed, abs=0.015)


def test_on_a_satellites_bubble_even_aces_fold():
    assert shares_of(solved([100, 2900, 3000, 3000], (200, 400, 40), [1, 1, 1]))["ffp"] == 0


@pytest.mark.parametrize(
    "seed", [pytest.param(seed, marks=pytest.mark.slow if seed in (2, 7, 10) else []) for seed in range(12)]
)
def test_any_table_is_solved_to_its_gap(seed):
    rng = np.random.default_rng(seed)
    stacks = np.exp(rng.uniform(4, 9, rng.integers(2, 11))).astype(int).tolist()
    solution = solved(
        stacks, (100, 200, *[(0, 0), (25, 0), (0, 200)][seed % 3]), [5, 3, 2][: seed % 4 + 1][: len(stacks)]
    )
    assert solution.gap < 5e-5 and solution.values.sum() == pytest.approx(1)


def test_icm_matches_pokerkit_and_places_those_who_bust():
    stacks, prizes = np.array([5, 9, 1, 30, 12, 12]), np.array([0.4, 0.3, 0.2, 0.1])
    assert icm_values(stacks, prizes) == pytest.approx(calculate_icm(prizes, stacks))
    assert icm_values(np.array([0, 0, 9, 0]), prizes, np.array([2, 2, 1, 4])) == pytest.approx([0.15, 0.15, 0.4, 0.3])


def test_its_pots_are_the_engines():
    for hand in islice(varied_hands(7), 600):
        small, big, ante = hand.blinds
        tree = HandTree(
            OneHand(
                hand.stacks, Blinds(0, small, big, *((0, ante, hand.ante_first) if hand.is_big_ante else (ante, 0)))
            )
        )
        ending = tree.endings.index(tuple(hand.choices))
        held = [StandardHighHand.from_game(cards, hand.board).entry.index for cards in hand.holdings]
        shown = [strength for strength, choice in zip(held, hand.choices, strict=True) if choice != FOLD]
        after = tree.stacks_after(np.array([ending]), np.array(held)[None, tree.by_stake[ending]])[0]
        assert after == pytest.approx(hand.stacks_after, abs=0 if len(set(shown)) == len(shown) else 10)  # odd chips


@pytest.mark.parametrize(
    ("stacks", "prizes", "right"),
    [
        ([1200, 1200, 1200, 1200, 50, 100], [1], {"": 0.083, "p": 0.048, "f": 0.126}),
        ([1200, 1200, 1200, 1200, 50, 100], [65, 35], {"": 0.079, "p": 0.021, "f": 0.126}),
        ([200, 200, 1200, 1200, 1200, 1200], [1], {"": 0.52, "pp": 0.152, "pf": 0.18, "ppp": 0.1}),
    ],
)
def test_crowded_pots_match_chance_sampled_cfr(stacks, prizes, right):
    shares = shares_of(solved(stacks, (50, 100, 10), prizes))
    assert {after: shares[after] for after in right} == pytest.approx(right, abs=0.015, rel=0.35)
    assert shares[""] == pytest.approx(right[""], abs=0.025)


@pytest.mark.slow
def test_every_decision_exists_and_a_rare_one_that_is_asked_about_is_dealt():
    tree = HandTree(OneHand((1500,) * 7, Blinds(0, 50, 100, 10, 0)))
    assert len(tree.decisions) == 2**7 - 2
    asked = tree.find([PUSH] * 3)
    locked = {tree.find([PUSH] * turn): parse_range("QQ+, AK") for turn in range(3)}
    locked |= {number: np.zeros(169) for number in np.flatnonzero(tree.turns > 3).tolist()}
    gains = solve_hand(tree, Icm(np.ones(1)), locked, asked=asked).gains[asked]
    for hand in ("JJ", "AKs", "76s"):
        equity = pot_shares([parse_holdings(text) for text in (hand, *["QQ+, AK"] * 3)], [], [], lambda *_: None)
        chips = equity.shares[0] * (4 * 1500 + 180) - 1490
        assert gains[HAND_NAMES.index(hand)] * 7 * 1500 == pytest.approx(chips, abs=90)  # 1.5 points of equity


def test_a_correction_is_not_left_from_ranges_that_have_moved():
    """The gains are the plain judge's, from 4 million deals."""
    solution = solved([1489, 18, 933, 68, 73], (50, 100, 0, 100, 1), [4, 3, 2, 1])
    gains = solution.gains[solution.tree.find([PUSH]), [HAND_NAMES.index(hand) for hand in ("AA", "AKo", "72o")]]
    assert gains == pytest.approx([0.0427, -0.0048, -0.0648], abs=0.005)


def test_a_satellite_settles_though_the_worth_of_folding_follows_the_short_stacks_ranges():
    assert solved([507, 454, 162, 761, 118, 30, 401], (50, 100, 10), [1] * 6).gap < 5e-5


def test_a_hand_in_which_nobody_has_a_choice_is_valued():
    solution = solved([5, 5, 5, 5, 5], (50, 100, 10), [3, 2, 1])
    assert solution.gap == 0 and solution.values == pytest.approx([0.2] * 5, abs=0.005)


def random_spot(seed):
    """Short stacks, some of them below the ante, under any kind of ante and prizes."""
    rng = np.random.default_rng(seed)
    players, usual = rng.integers(4, 9), rng.choice([250, 500, 1200])
    stacks = np.where(rng.random(players) < 0.25, rng.integers(1, 120, players), rng.gamma(3, usual / 3, players) + 1)
    prizes = [[1], [65, 35], [50, 30, 20], [1, 1, 1], list(range(players - 1, 0, -1))][rng.integers(5)]
    return stacks.astype(int).tolist(), (50, 100, *[(0, 0), (10, 0), (25, 0), (0, 100)][rng.integers(4)]), prizes


def verdict_on(solution, blinds, prizes, deals):
    ranges = {decision.after: pushes for decision, pushes in zip(solution.tree.decisions, solution.ranges, strict=True)}
    return judge(solution.tree.hand.stacks, blinds, prizes, ranges, deals)


@pytest.mark.slow
@pytest.mark.parametrize(
    "spot",
    [
        *map(random_spot, range(4)),
        ([300] * 10, (50, 100, 10), [1]),
        ([900, 130, 450, 160], (50, 100, 0, 100), [5, 3, 2]),
        ([900, 130, 450, 160], (50, 100, 0, 100, 1), [5, 3, 2]),
        ([50, 7, 104, 89, 1315, 1426, 433, 1066], (50, 100, 25), [1] * 7),
    ],
)
def test_a_plain_judge_finds_no_gap(spot):
    solution = solved(*spot)
    verdict = verdict_on(solution, *spot[1:], deals=3_000_000)
    assert verdict.found < 1e-4 and solution.gap < 1e-4
    assert verdict.values == pytest.approx(solution.values, abs=1.5e-3)


@pytest.mark.slow
def test_the_plain_judge_finds_a_planted_gap():
    stacks, blinds = [200, 200, 1200, 1200, 1200, 1200], (50, 100, 10)
    tree = HandTree(OneHand(tuple(stacks), Blinds(0, *blinds, 0)))
    too_tight = {tree.find([PUSH, PUSH]): parse_range("99+, AJs+, AQo+")}
    leaky = solved(stacks, blinds, locked=too_tight)
    planted = (regrets(leaky.gains, leaky.ranges) * leaky.reach)[tree.turns == 2].sum()
    assert 1e-4 < planted < 1e-3
    assert verdict_on(leaky, blinds, [1], deals=3_000_000).found > planted / 2
