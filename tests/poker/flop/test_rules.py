"""The betting and the showdown, refereed by OpenSpiel, PokerKit and treys."""

import random

import numpy as np
import pokerkit
import pytest
import treys

from poker.errors import RulesError
from poker.flop.betting import DECISIONS, LEGAL, LETTERS, OPENINGS, STATES, State, read_betting
from poker.flop.flops import HOLDING_OF_CARDS, full_deck
from poker.flop.network import Networks, gene_count
from poker.flop.play import play_hands
from poker.holdem.cards.deck import CARD_NAMES

UNIVERSAL_POKER = (
    "universal_poker(betting=limit,numPlayers=2,numRounds=2,blind=100 50,raiseSize=100 100,firstPlayer=2 1,"
    "maxRaises=3 4,numSuits=4,numRanks=13,numHoleCards=2,numBoardCards=0 3)"
)
COUNTS = [300, pytest.param(20_000, marks=pytest.mark.slow)]


def random_hands(count):
    """For each hand: the big blind's cards, the small blind's, the flop, the betting, and what the big blind won."""
    uniform = Networks(full_deck(), np.zeros((1, gene_count([1]))), np.ones(1), [1])
    played = play_hands(full_deck(), [uniform], np.zeros((1, 2), int), np.array([count], np.uint64), count)
    for cards, small_blind, ending, payoff in zip(*played, strict=True):
        first, second, board = (part.tolist() for part in np.split(cards, [2, 4]))
        big, small = (first, second) if small_blind else (second, first)
        yield big, small, board, STATES[ending].betting, payoff if small_blind else -payoff


def test_there_are_78_decisions_with_21_actions_before_the_flop_and_182_after():
    assert (DECISIONS, LEGAL[:OPENINGS].sum(), LEGAL[OPENINGS:].sum()) == (78, 21, 182)


@pytest.mark.parametrize("count", COUNTS)
def test_openspiel_agrees_on_who_acts_what_is_legal_and_who_wins(count):
    game = pytest.importorskip("pyspiel").load_game(UNIVERSAL_POKER)
    for big, small, board, betting, won in random_hands(count):
        theirs, ours = game.new_initial_state(), State()
        for card in big + small:
            theirs.apply_action(card)
        for letter in betting:
            if letter == "/":
                for card in board:
                    theirs.apply_action(card)
                continue
            assert theirs.current_player() == 1 - ours.seat
            assert theirs.legal_actions() == np.flatnonzero(ours.legal).tolist()
            theirs.apply_action(LETTERS.index(letter))
            ours = ours.after(LETTERS.index(letter))
        assert theirs.is_terminal() and theirs.returns() == [100 * won, -100 * won]


def pokerkit_hand():
    automation, opening = pokerkit.Automation, pokerkit.Opening.POSITION
    by_hand = automation.HOLE_DEALING, automation.BOARD_DEALING
    streets = (
        pokerkit.Street(False, (False, False), 0, False, opening, 100, 3),
        pokerkit.Street(False, (), 3, False, opening, 100, 4),
    )
    return pokerkit.State(
        tuple(each for each in automation if each not in by_hand),
        pokerkit.Deck.STANDARD,
        (pokerkit.StandardHighHand,),
        streets,
        pokerkit.BettingStructure.FIXED_LIMIT,
        *(True, 0, (50, 100), 0, 2000, 2),
    )


@pytest.mark.parametrize("count", [100, pytest.param(5000, marks=pytest.mark.slow)])
def test_pokerkit_agrees_on_who_acts_what_is_legal_and_who_wins(count):
    for *cards, betting, won in random_hands(count):
        big, small, board = ("".join(CARD_NAMES[card] for card in part) for part in cards)
        theirs, ours = pokerkit_hand(), State()
        theirs.deal_hole(big)
        theirs.deal_hole(small)
        for letter in betting:
            if letter == "/":
                theirs.deal_board(board)
                continue
            assert theirs.actor_index == 1 - ours.seat
            assert (theirs.can_fold(), theirs.can_check_or_call(), theirs.can_complete_bet_or_raise_to()) == ours.legal
            {"f": theirs.fold, "c": theirs.check_or_call, "r": theirs.complete_bet_or_raise_to}[letter]()
            ours = ours.after(LETTERS.index(letter))
        assert not theirs.status and theirs.payoffs == [100 * won, -100 * won]


def test_every_kind_of_hand_has_the_strength_that_treys_gives_it():
    flops, source, evaluator = full_deck(), random.Random(0), treys.Evaluator()
    one_suit, four_ranks = range(0, 52, 4), [*range(12), *range(48, 52)]
    for deck in [range(52), one_suit, four_ranks, [*range(16), *range(48, 52)]] * 500:
        cards = source.sample(deck, 5)
        view = flops.views_of(cards[2:], HOLDING_OF_CARDS[cards[0], cards[1]])
        theirs = [treys.Card.new(CARD_NAMES[card]) for card in cards]
        assert flops.strengths.take(view) == 7463 - evaluator.evaluate(theirs[:2], theirs[2:])


def test_the_deal_is_uniform_and_uses_no_card_twice():
    uniform = Networks(full_deck(), np.zeros((1, gene_count([1]))), np.ones(1), [1])
    played = play_hands(full_deck(), [uniform], np.zeros((1, 2), int), np.zeros(1, np.uint64), 26_000)
    assert np.diff(np.sort(played.cards)).all()
    counts = np.array([np.bincount(column) for column in played.cards.T])
    assert 0.8 < ((counts - 500) ** 2 / 500).mean() < 1.2
    assert played.small_blinds.mean() == pytest.approx(0.5, abs=0.01)


def test_every_betting_is_read_with_or_without_its_slash():
    for state in STATES[:DECISIONS]:
        assert read_betting(state.betting) == read_betting(" ".join(state.betting.replace("/", "").upper())) == state


@pytest.mark.parametrize(
    ("betting", "message"),
    [
        ("cf", "letter 2: nobody may fold"),
        ("rrrr", "letter 4: a round allows 4 bets"),
        ("cc/rrrrr", "letter 8: a round allows 4 bets"),
        ("r/c", "letter 2: the flop comes once"),
        ("/", "letter 1: the flop comes once"),
        ("rc//", "letter 4: the flop comes once"),
        ("rc/c/", "letter 5: the flop comes once"),
        ("rb", "'b' is no action"),
        ("fc", "over after 'f'"),
        ("rc/cc", "the hand is over"),
    ],
)
def test_an_illegal_betting_is_refused_with_its_place_and_cause(betting, message):
    with pytest.raises(RulesError, match=message):
        read_betting(betting)
