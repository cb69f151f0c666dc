"""The exact best response and the credit, against known values and against every deal of a small deck."""

from itertools import combinations, permutations

import numpy as np
import pytest

from poker.flop.best_response import best_response_wins
from poker.flop.betting import DECISIONS, NUMBERS, OPENINGS, State
from poker.flop.features import features_of
from poker.flop.flops import HOLDING_OF_CARDS, Flops, full_deck
from poker.flop.network import Networks, gene_count
from poker.flop.play import play_hands
from poker.flop.ranges import meet_ranges
from poker.flop.strategy import Strategy
from poker.flop.thresholds import GENE_LABELS, Thresholds, by_bets_faced
from poker.holdem.cards.deck import HOLDINGS

SMALL = Flops(ranks=3)


def networks(flops, weights=(1.0,), seed=0):
    genomes = np.random.default_rng(seed).normal(0, 0.3, (len(weights), gene_count([6])))
    genomes[:, : 169 * 13] /= 20
    return Networks(flops, genomes, np.array(weights), [6])


def thresholds(flops, weights=(1.0,), seed=0):
    genomes = np.random.default_rng(seed).random((len(weights), len(GENE_LABELS)))
    genomes[:, :13] = 1 - genomes[:, :13] ** 2 / 4  # a small deck has only good hands
    return Thresholds(flops, genomes, np.array(weights))


def brute_force(strategy, lowest):
    """Each blind's best response, from a walk of the betting over every real flop and pair of holdings."""
    flops, boards = strategy.flops, list(combinations(range(lowest, 52), 3))
    holdings = np.flatnonzero(HOLDINGS[:, 0] >= lowest)
    bits = (1 << HOLDINGS[holdings].astype(np.int64)).sum(axis=1)
    is_left = np.array([bits & sum(1 << card for card in board) == 0 for board in boards])
    views = np.array([flops.views_of(list(board), holdings) for board in boards])
    chances = strategy.chances(views.ravel()).reshape(*views.shape, DECISIONS, 3)
    deals = (is_left[:, :, None] & is_left[:, None] & (bits[:, None] & bits == 0)).astype(float)
    strengths = flops.strengths.take(views)
    showdowns = deals * np.sign(strengths[:, :, None] - strengths[:, None])

    def value(state, seat, reach):
        if state.is_folded:
            return (deals @ reach[..., None])[..., 0] * state.stakes[state.seat] * (-1 if state.seat == seat else 1)
        if state.is_over:
            return (showdowns @ reach[..., None])[..., 0] * state.stakes[0]
        actions, own = np.flatnonzero(state.legal), chances[:, :, NUMBERS[state.betting]]
        if state.seat != seat:
            return sum(value(state.after(action), seat, reach * own[..., action]) for action in actions)
        values = np.array([value(state.after(action), seat, reach) for action in actions])
        if state.is_on_flop:
            return values.max(axis=0)
        return values[values.sum(axis=1).argmax(axis=0), :, np.arange(len(holdings))].T

    return [value(State(), seat, np.ones(views.shape)).sum() / deals.sum() for seat in (0, 1)]


@pytest.mark.parametrize("ranks", [3, pytest.param(5, marks=pytest.mark.slow)])  # five have straights and flushes
@pytest.mark.parametrize(("kind", "weights"), [(networks, (0.7, 0.3)), (thresholds, (0.2, 0, 0.5, 0.3))])
def test_the_best_response_is_that_of_brute_force(ranks, kind, weights):
    strategy = kind(Flops(ranks), weights)
    assert best_response_wins(strategy.flops, strategy.plans) == pytest.approx(
        brute_force(strategy, 52 - 4 * ranks), abs=1e-6
    )


@pytest.mark.parametrize(
    ("calls", "raises", "wins"),
    [
        (0, 0, (1.12737, 1.12556)),
        pytest.param(0, 1, (0.38831, 0.38831), marks=pytest.mark.slow),
        pytest.param(1, 1, (1, 0.5), marks=pytest.mark.slow),
        pytest.param(None, None, (1.74636, 1.29817), marks=pytest.mark.slow),
    ],
    ids=["raises", "calls", "folds", "uniform"],
)
def test_a_best_response_wins_the_known_amounts_from_simple_players(calls, raises, wins):
    if calls is None:
        strategy = Networks(full_deck(), np.zeros((1, gene_count([1]))), np.ones(1), [1])
    else:
        strategy = Thresholds(full_deck(), by_bets_faced([calls], [raises], [0])[None], np.ones(1))
    assert best_response_wins(full_deck(), strategy.plans) == pytest.approx(wins, abs=6e-6)


@pytest.mark.parametrize("seed", range(5))
def test_the_sweep_equals_a_comparison_of_every_pair(seed):
    generator = np.random.default_rng(seed)
    cards = HOLDINGS[generator.choice(300, 1 + 40 * seed, replace=False)]
    strengths = np.sort(generator.integers(1 + seed**3, size=len(cards))).astype(np.int16)
    ranges = generator.random((len(cards), 3), np.float32)
    can_meet = (cards[:, None, :, None] != cards[None, :, None, :]).all(axis=(2, 3))
    leads, met = meet_ranges(cards[None], strengths[None], ranges[None])
    assert np.allclose(leads[0], can_meet * np.sign(strengths[:, None] - strengths) @ ranges, atol=1e-4)
    assert np.allclose(met[0], can_meet @ ranges, atol=1e-4)


def test_no_swap_of_suits_changes_a_feature():
    flops, generator = full_deck(), np.random.default_rng(0)
    swaps = np.array(list(permutations(range(4))))
    for deck in [range(52), range(40, 52), [*range(0, 52, 4), 1, 5]] * 60:  # the last two give pairs and flushes
        cards = generator.choice(deck, 5, replace=False)
        swapped = (cards - cards % 4 + swaps[:, cards % 4]).tolist()
        features = features_of(
            flops, np.array([flops.views_of(each[2:], HOLDING_OF_CARDS[*each[:2]]) for each in swapped])
        )
        assert (features == features[0]).all()


def test_a_large_mixture_of_thresholds_has_the_mean_of_its_members_plans():
    mixture, views = thresholds(SMALL, np.arange(70) / np.arange(70).sum()), np.arange(0, SMALL.holdings.size, 7)
    assert np.allclose(mixture.plans(views), Strategy.plans(mixture, views), atol=1e-6)


@pytest.mark.parametrize("kind", [networks, thresholds])
def test_played_hands_follow_a_mixtures_chances(kind):
    flops, hands = full_deck(), 9000
    strategy, raiser = kind(flops, (0.25, 0.75)), Thresholds(flops, by_bets_faced([0], [0], [0])[None], np.ones(1))
    played = play_hands(flops, [strategy, raiser], np.array([[0, 1]]), np.ones(1, np.uint64), hands)
    cards = played.cards[played.small_blinds == 0][:4000].tolist()
    views = np.array([flops.views_of(each[4:], HOLDING_OF_CARDS[*each[:2]]) for each in cards])
    plans, endings = strategy.plans(views), played.endings[played.small_blinds == 0][:4000]
    for betting in ("f", "crf", "crc/rf", "crc/rc", "rrc/rf", "rrrc/rrrc"):
        # The raiser's moves are certain, so an ending is as likely as the small blind's last move in it.
        chances = plans[:, 3 * NUMBERS[betting[:-1]] + "fcr".index(betting[-1])]
        assert abs((endings == NUMBERS[betting]).sum() - chances.sum()) <= 4 * np.sqrt(chances.sum()) + 1e-3


def test_chances_before_the_flop_depend_on_the_hand_alone():
    strategy, views = networks(SMALL, (0.5, 0.5)), np.arange(SMALL.holdings.size)
    examples = SMALL.example_views[SMALL.hands]
    assert np.array_equal(strategy.chances(views)[:, :OPENINGS], strategy.chances(examples)[:, :OPENINGS])
