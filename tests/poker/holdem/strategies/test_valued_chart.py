import numba
import numpy as np
import pytest

from poker.holdem.cards.deck import CARD_NAMES, HAND_NAMES, HAND_OF_CARDS, PRIOR
from poker.holdem.cards.orders import PLACES
from poker.holdem.engine.structure import Structure
from poker.holdem.engine.worth import CELLS, ENDINGS, ExactIcm, value_endings
from poker.holdem.solving.heads_up import HeadsUp
from poker.holdem.solving.icm import icm_values
from poker.holdem.strategies.genes import chromosome
from poker.holdem.strategies.play import play, trace_tournament
from poker.holdem.strategies.spot import Spot, push_chances
from poker.holdem.strategies.valuation import Valuation
from poker.holdem.strategies.valued_chart import BRED, WEIGHT_SCALE, ValuedCharts, View, valuations_of
from poker.holdem.strategies.valued_credit import ValuedCredit, features_at
from poker.holdem.strategies.valued_fitting import first_guess, fitted
from poker.holdem.strategies.valued_lookup import HAND_CURVES
from poker.holdem.text.names import NOT_ASKED, PUSH

LEVELS = [[25, 50, 5], [100, 200, 20], [300, 600, 60]]
BUBBLE = Structure(seats=4, payouts=[50, 30, 20], levels=LEVELS)


def chart(structure, weights=None, valuation=(0,) * BRED):
    view = View.of(structure)
    weights = first_guess(view) if weights is None else weights
    return ValuedCharts(view, view.joined(np.array(valuation, float), weights * WEIGHT_SCALE)[None], np.ones(1))


def worths(before, after, valuation=(0,) * BRED):
    endings, values = np.zeros(CELLS), np.zeros(CELLS)
    endings[: len(after) * ENDINGS] = np.repeat(after, ENDINGS)
    row = valuations_of(np.array([valuation], float), BUBBLE)[0, 1]
    _value(Valuation(row, ExactIcm.of(BUBBLE), float(sum(before))), Spot(2, before).table(BUBBLE), endings, values)
    return values[::ENDINGS][: len(after)]


@numba.njit
def _value(valuation, table, endings, values):
    value_endings(valuation, table, 0, endings, ENDINGS, values)


@pytest.mark.parametrize("seed", range(5))
def test_with_every_gene_at_zero_the_valuation_is_icm(seed):
    stacks = np.random.default_rng(seed).integers(1, 3000, 4)
    assert worths(stacks, stacks) == pytest.approx(icm_values(stacks, BUBBLE.prize_shares), abs=1e-7)


def test_of_two_who_bust_together_the_larger_stack_places_higher():
    assert worths([500, 2000, 600, 900], [0, 3100, 0, 900])[[0, 2]] == pytest.approx([0, 0.2], abs=1e-4)


def test_an_edge_raises_the_players_worth_and_the_next_big_blind_lowers_it():
    even = [1000] * 4
    assert worths(even, even, [5000, 0, 0, 0, 0, 0, 0, 0])[0] > 0.27
    posting = worths(even, even, [0, 0, 0, 0, 0, 8000, 0, 0])
    assert posting[0] < 0.24 and posting[1:] == pytest.approx([(1 - posting[0]) / 3] * 3)


@pytest.mark.parametrize("payouts", [[100], [50, 30, 20]])
def test_a_table_of_charts_plays_what_each_chart_says(payouts):
    structure, generator = Structure(seats=4, payouts=payouts, levels=LEVELS), np.random.default_rng(0)
    charts = [chart(structure, valuation=generator.normal(0, 4000, BRED)) for _ in range(4)]
    for hand in (hand for seed in range(10) for hand in trace_tournament(structure, charts, seed)):
        for turn in (turn for turn, choice in enumerate(hand.choices) if choice != NOT_ASKED):
            spot = Spot(hand.level, hand.stacks, [choice == PUSH for choice in hand.choices[:turn]])
            cards = CARD_NAMES.index(hand.holdings[turn][:2]), CARD_NAMES.index(hand.holdings[turn][2:])
            said = push_chances(charts[hand.seats[turn]], structure, spot)[HAND_OF_CARDS[cards]]
            assert said == (hand.choices[turn] == PUSH)


def test_the_fit_to_credit_is_the_exact_best_reply():
    structure = Structure(seats=2, chips=1000, levels=[[50, 100]])
    view, other, game = View.of(structure), chromosome([6] * 16), HeadsUp(9)
    credit = ValuedCredit.blank(view, 1)
    play(structure, [chart(structure), other], [[0, 1]], [0], tournaments=200_000, corrected=1, watcher=credit)
    push, call = game.ranges_of(chart(structure, fitted(view, credit.sums)), structure, 1)
    _, steals, calls = game._terms()
    theirs = game.ranges_of(other, structure, 1)
    for ours, gains in ((push, steals + calls @ theirs[1]), (call, -theirs[0] @ calls)):
        assert np.maximum(gains, 0).sum() - ours @ gains < 0.002


def test_practice_adds_evidence_and_changes_no_result():
    credits = [ValuedCredit.blank(View.of(BUBBLE), 4) for _ in range(2)]
    plain, practised = (
        play(BUBBLE, [chart(BUBBLE)], [[0] * 4], [0], tournaments=200, corrected=4, watcher=credit, practice=practice)
        for credit, practice in zip(credits, (0, 1000), strict=True)
    )
    assert (plain.prizes == practised.prizes).all() and plain.hands == practised.hands
    assert credits[1].visits.sum() > credits[0].visits.sum() + 500


def in_order(played):
    """The least range that has these hands and keeps the three rules."""
    names = {name for name, is_played in zip(HAND_NAMES, played, strict=True) if is_played}
    pairs = [rank * 2 for rank in "AKQJT98765432"]
    names |= {name[:2] + "s" for name in names if name.endswith("o")} | ({"AA"} if names else set())
    names |= {higher for place, pair in enumerate(pairs) if pair in names for higher in pairs[:place]}
    return [name in names for name in HAND_NAMES]


def test_whatever_its_weights_a_chart_keeps_its_hands_in_order_and_changes_nothing_else():
    generator, view, mended = np.random.default_rng(0), View.of(BUBBLE), 0
    for _ in range(60):
        weights = generator.normal(0, 0.1, view.shape) - generator.uniform(0, 0.4) * (np.arange(8) == 0)
        spot = Spot(2, [*generator.integers(250, 1200, 3), 1000], [True, False][: generator.integers(3)])
        (number,), _, (features,) = features_at(view, np.zeros(BRED), BUBBLE, [spot])
        gaining = HAND_CURVES @ (features @ weights[number]) > 0
        assert list(push_chances(chart(BUBBLE, weights), BUBBLE, spot)) == in_order(gaining)
        mended += in_order(gaining) != list(gaining)
    assert mended > 10


def test_every_range_of_a_banded_chart_is_in_order():
    assert all(in_order(places < cut) == list(places < cut) for places in PLACES for cut in range(170))


def test_a_micro_stack_at_another_seat_tightens_a_call():
    calls = [
        push_chances(chart(BUBBLE), BUBBLE, Spot(2, [short, 1500, 2500 - short, 1500], [False, True, False])) @ PRIOR
        for short in (1250, 30)
    ]
    assert calls[1] < calls[0] / 2
