import hashlib
import warnings
from itertools import combinations, islice, permutations

import numba
import numpy as np
import pytest
import tomli_w
from pokerkit import HandHistory
from referee import varied_hands

from poker.errors import RulesError
from poker.holdem.cards import CARD_NAMES, HAND_NAMES, HAND_OF_CARDS, share_of_holdings
from poker.holdem.chart import ORDER_TABLES, PLACES, Layout, cell_hands
from poker.holdem.chart_fitting import best_reply, likeness
from poker.holdem.credit import Credit, PrizeModel, prize_value
from poker.holdem.engine import play
from poker.holdem.equity import EQUITY_TABLES, range_equity, sklansky_chubukov
from poker.holdem.equity_tables import build_equity_tables
from poker.holdem.evaluator import strengths
from poker.holdem.field import chromosome
from poker.holdem.genes import HAND_ORDER, SETTLED
from poker.holdem.heads_up import HeadsUp
from poker.holdem.notation import parse_holdings
from poker.holdem.order_tables import build_order_tables
from poker.holdem.phh import hand_history
from poker.holdem.rules import script
from poker.holdem.spot import Spot, chart_situation, push_chances
from poker.holdem.structure import Structure
from poker.holdem.trace import NOT_ASKED, PUSH, trace_tournament
from poker.jit import OPTIONS

BUBBLE = Structure(seats=4, payouts=[65, 35], levels=[[25, 50, 5], [100, 200, 20], [300, 600, 60]])


def equity(first, second):
    return range_equity(parse_holdings(first), parse_holdings(second))


def cards_of(text):
    return [CARD_NAMES.index(text[i : i + 2]) for i in range(0, len(text), 2)]


def test_known_equities():
    pairs = [("AA", "KK"), ("AKs", "QQ"), ("AKo", "22"), ("AA", "random")]
    assert [equity(*pair) for pair in pairs] == pytest.approx([0.819461, 0.460485, 0.473508, 0.852037], abs=5e-7)
    with pytest.raises(RulesError, match="cannot both be dealt"):
        equity("AhKd", "AhQs, KdKs")


def test_exact_cards_agree_with_dealing_every_board():
    ours, theirs = cards_of("Ah7d"), cards_of("9h8h")
    boards = np.array(list(combinations(sorted(set(range(52)) - {*ours, *theirs}), 5)), np.uint8)
    first, second = (strengths(np.hstack([boards, np.tile(np.uint8(own), (len(boards), 1))])) for own in (ours, theirs))
    assert equity("Ah7d", "9h8h") == pytest.approx((1 + np.sign(first - second).mean()) / 2, abs=1e-12)


@pytest.mark.slow
def test_the_shipped_equities_are_current():
    with np.load(EQUITY_TABLES) as shipped:
        np.testing.assert_equal(dict(shipped), build_equity_tables())


def test_the_shipped_orders_are_current_and_have_never_changed():
    built = build_order_tables()
    with np.load(ORDER_TABLES) as shipped:
        assert (shipped["places"] == built["places"]).all()
        assert shipped["curves"] == pytest.approx(built["curves"], abs=1e-5)
    # Every stored chart means what it does through these.
    assert hashlib.sha256(PLACES.tobytes()).hexdigest()[:12] == "32f342a0da5b"


def test_sklansky_chubukov_numbers_give_the_order_of_the_groups():
    numbers = {name: sklansky_chubukov(HAND_NAMES.index(name)) for name in HAND_ORDER}
    published = {"KK": 953.995, "AKs": 554.510, "QQ": 478.008, "AKo": 331.887, "22": 48.054, "32o": 1.825}
    assert {name: numbers[name] for name in published} == pytest.approx(published, abs=1e-3)
    assert tuple(sorted(numbers, key=lambda name: -numbers[name])) == HAND_ORDER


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


def test_no_order_has_a_hole():
    place = dict(zip(HAND_NAMES, PLACES.T.astype(int), strict=True))
    ranks = "AKQJT98765432"
    for high, better, worse in combinations(ranks, 3):
        assert all((place[high + better + suit] < place[high + worse + suit]).all() for suit in "so")
    for high, low in combinations(ranks, 2):
        assert (place[high + low + "s"] < place[high + low + "o"]).all()
        assert (place[high * 2] < place[low * 2]).all()


def test_no_two_layouts_have_one_size():
    assert len({Layout(seats, covers).genes for seats in range(2, 11) for covers in (1, 3)}) == 18


@pytest.mark.parametrize(
    ("stacks", "after", "name"),
    [
        ([600, 3000, 100], [], "3 players, BTN, no bet, covered, but not the shortest, 9.5 to 10.75 BB"),
        ([3000, 600, 100], [False], "3 players, SB, no bet, covering everyone still in, 1.5 to 2.25 BB"),
        (
            [200, 600, 900],
            [True],
            "3 players, SB, short all-in from BTN, covered, but not the shortest, 9.5 to 10.75 BB",
        ),
        (
            [900, 900, 570],
            [True, True],
            "3 players, BB, several all-ins, first from BTN, the shortest stack, 9.5 to 10.75 BB",
        ),
        ([900, 900, 569], [False, True], "3 players, BB, all-in from SB, the shortest stack, 8.5 to 9.5 BB"),
    ],
)
def test_situations(stacks, after, name):
    assert Layout.of(BUBBLE).names()[chart_situation(BUBBLE, Spot(1, stacks, after))] == name


@pytest.mark.parametrize("payouts", [[100], [65, 35]])
def test_a_table_of_charts_plays_what_each_chart_says(payouts):
    structure = Structure(seats=BUBBLE.seats, payouts=payouts, levels=BUBBLE.levels)
    layout = Layout.of(structure)
    genomes = np.random.default_rng(0).integers(0, 500, (4, layout.genes)).astype(float)
    hands = cell_hands(layout.cells(genomes))
    for hand in (
        hand for seed in range(100) for hand in trace_tournament(structure, list(map(chromosome, genomes)), seed)
    ):
        for turn in (turn for turn, choice in enumerate(hand.choices) if choice != NOT_ASKED):
            own = chart_situation(
                structure, Spot(hand.level, hand.stacks, [choice == PUSH for choice in hand.choices[:turn]])
            )
            assert hands[hand.seats[turn], own, HAND_OF_CARDS[tuple(cards_of(hand.holdings[turn]))]] == (
                hand.choices[turn] == PUSH
            )


@numba.njit(**OPTIONS)
def value_of(model, stacks, own):
    return prize_value(model, stacks, len(stacks), own)


@pytest.mark.parametrize("payouts", [[1], [65, 35], [50, 30, 20], [1, 1, 1, 1]])
def test_prize_values_are_those_of_summing_over_finishing_orders(payouts):
    structure, stacks = Structure(seats=5, payouts=payouts), np.array([2000, 1500, 800, 600, 100])
    expected = np.zeros(5)
    for order in map(list, permutations(range(5))):
        expected[order] += np.prod(stacks[order] / stacks[order][::-1].cumsum()[::-1]) * structure.schedule().prizes
    model = PrizeModel.of(structure)
    assert [value_of(model, stacks, own) for own in range(5)] == pytest.approx(expected)


def test_the_best_reply_to_credit_is_the_exact_best_reply():
    structure = Structure(seats=2, chips=1000, levels=[[50, 100]])
    layout, credit = Layout.of(structure), Credit.blank(structure, every_seat=True)
    players, game = [chromosome([6] * 16)], HeadsUp(9)
    watched = play(structure, players, [[0, 0]], [0], tournaments=200_000, notes=credit)
    assert (watched.wins == play(structure, players, [[0, 0]], [0], tournaments=200_000).wins).all()
    push, call = game.ranges_of(chromosome(best_reply(layout, credit.sums)), structure, 1)
    _, steals, calls = game._terms()
    theirs = game.ranges_of(players[0], structure, 1)
    for ours, gains in ((push, steals + calls @ theirs[1]), (call, -theirs[0] @ calls)):
        assert np.maximum(gains, 0).sum() - ours @ gains < 0.002


@pytest.mark.parametrize("player", [chromosome(SETTLED), script("kill-phil")])
def test_a_chart_can_resemble_any_player(player):
    chart, spot = chromosome(likeness(player, BUBBLE)), Spot(1, [1400] * 4)
    assert share_of_holdings(np.abs(push_chances(chart, BUBBLE, spot) - push_chances(player, BUBBLE, spot))) < 0.06


@pytest.mark.parametrize("count", [500, pytest.param(10_000, marks=pytest.mark.slow)])
def test_pokerkit_replays_hand_histories_to_their_finishing_stacks(count):
    for hand in islice(varied_hands(count), count):
        history = HandHistory.loads(tomli_w.dumps(hand_history(hand, list("abcdefghij"))))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            *_, state = history
        assert (state.status, state.stacks) == (False, history.finishing_stacks), hand
