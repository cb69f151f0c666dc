"""Dealing showdowns from a real deck, given what everyone but one contender did.

The others' cards are a Markov chain (Metropolis), since tight ranges seldom fit together when drawn apart. Against
each deal of those and a board, the contender tries many holdings.
"""

from typing import NamedTuple

import numpy as np

from poker.arrays import Floats, Ints
from poker.chance import Word, below, stream, uniform, word
from poker.holdem.cards.deck import BOARD, HAND_OF_CARDS, HAND_OF_HOLDING, HANDS, HOLDINGS, HOLDINGS_PER_HAND
from poker.holdem.cards.evaluator import Board, read_board, strength
from poker.holdem.engine.structure import MAX_SEATS
from poker.jit import inline, kernel, lowest_bit, scratch, signed

DEALS_A_RUN, TRIED_A_DEAL = 24, 24
BEATEN, TIES, LEADS = range(3)
"""How a contender stands to the best of those before it in `HandTree.by_stake`. That is all that settling needs, so an
*outcome* is these digits in base three, from the second contender on, the lowest first."""

_WARM_UP, _TRIES = 4, 8  # steps before a chain's first deal; draws before its first holding is found the slow way
_WORDS_A_STEP = 16
_BY_HAND = HOLDINGS[np.argsort(HAND_OF_HOLDING, kind="stable")].astype(np.int64)
_CARD_BITS = 1 << _BY_HAND[:, 0] | 1 << _BY_HAND[:, 1]  # the holdings, hand by hand
_HAND_OF = np.sort(HAND_OF_HOLDING)
_FIRST_OF_HAND = np.cumsum(HOLDINGS_PER_HAND) - HOLDINGS_PER_HAND


class Showdowns(NamedTuple):
    """The showdowns that `deal_runs` deals. Players are in the order of `HandTree.by_stake`."""

    chances: Floats  # (actions, 169): of taking an action with each hand. None is 0
    cumulative: Floats  # (actions, 169): the chance of each hand or an earlier one, given the action
    actions: Ints  # (endings, players): rows of those
    contenders: Ints  # (endings,)
    first_outcomes: Ints  # (endings,): where each ending's outcomes start, among those of all


class Dealt(NamedTuple):
    hands: Ints  # (runs, DEALS_A_RUN * TRIED_A_DEAL)
    outcomes: Ints  # of the same shape


@kernel
def deal_runs(showdowns: Showdowns, endings: Ints, heroes: Ints, seed: Word, dealt: Dealt, weights: Floats) -> None:
    """Make a run of deals for each of the `endings`, as the contender in `heroes` sees it.

    Each outcome's chance is added to `weights`, given that the hero too holds a hand with which it stays in.
    """
    held, players = scratch(MAX_SEATS, np.int64), showdowns.actions.shape[1]
    for run in range(len(endings)):
        ending, hero = endings[run], heroes[run]
        actions, source = showdowns.actions[ending], stream(seed, run)
        taken = 0
        for place in range(players):
            held[place] = (
                0 if place == hero else _first_holding(showdowns, actions[place], taken, stream(source, place))
            )
            taken |= held[place]
        for deal in range(-_WARM_UP, DEALS_A_RUN):
            first_word = (deal + _WARM_UP + 1) * _WORDS_A_STEP
            for place in range(deal & 1, players, 2):  # the board is most of the noise, so half of them will do
                offered = _draw_holding(showdowns, actions[place], word(source, first_word + place))
                if place != hero and not offered & (taken ^ held[place]):
                    taken, held[place] = taken ^ held[place] | offered, offered
            if deal >= 0:
                hands, outcomes = dealt.hands[run, deal * TRIED_A_DEAL :], dealt.outcomes[run, deal * TRIED_A_DEAL :]
                deck = word(source, first_word + MAX_SEATS)
                _show_down(held, taken, showdowns.contenders[ending], hero, deck, hands, outcomes)
                for tried in range(TRIED_A_DEAL):
                    outcomes[tried] += showdowns.first_outcomes[ending]
                    weights[Word(outcomes[tried])] += showdowns.chances[Word(actions[hero]), hands[tried]]


@inline
def _draw_holding(showdowns: Showdowns, action: int, bits: Word) -> int:
    """Draw a holding with which a player takes `action`, and return a bit for each of its two cards."""
    cumulative, draw, hand = showdowns.cumulative[Word(action)], uniform(bits), 0
    for step in (128, 64, 32, 16, 8, 4, 2, 1):
        hand += step * (cumulative[Word(min(hand + step, HANDS) - 1)] <= draw)
    hand = min(hand, HANDS - 1)
    suits = below(bits << Word(48), HOLDINGS_PER_HAND[Word(hand)])[0]
    return signed(_CARD_BITS[Word(_FIRST_OF_HAND[Word(hand)] + suits)])


@inline
def _first_holding(showdowns: Showdowns, action: int, taken: int, source: Word) -> int:
    for attempt in range(_TRIES):
        offered = _draw_holding(showdowns, action, word(source, attempt))
        if not offered & taken:
            return offered
    total = 0.0
    for holding in range(len(_CARD_BITS)):
        total += showdowns.chances[action, _HAND_OF[holding]] * (_CARD_BITS[holding] & taken == 0)
    left, found = total * uniform(word(source, _TRIES)), 0
    for holding in range(len(_CARD_BITS)):
        if left >= 0 and not _CARD_BITS[holding] & taken:
            left, found = left - showdowns.chances[action, _HAND_OF[holding]], _CARD_BITS[holding]
    return found


@inline
def _show_down(held: Ints, taken: int, contenders: int, hero: int, source: Word, hands: Ints, outcomes: Ints) -> None:
    """Deal a board from the cards that are left, and then each holding that the hero tries."""
    deck, left, free = scratch(52, np.uint8), 0, ~taken & (1 << 52) - 1
    while free:
        deck[Word(left)], left, free = lowest_bit(free), left + 1, free & free - 1
    bits = word(source, TRIED_A_DEAL)
    for card in range(BOARD):
        other, bits = below(bits, left - card)
        deck[card], deck[Word(card + other)] = deck[Word(card + other)], deck[card]
    board, mine = read_board(deck, 1), scratch(TRIED_A_DEAL, np.int32)
    for tried in range(TRIED_A_DEAL):
        one, bits = below(word(source, tried), left - BOARD)
        other = below(bits, left - BOARD - 1)[0]
        first, second = deck[Word(BOARD + one)], deck[Word(BOARD + other + (other >= one))]
        hands[tried], mine[tried] = HAND_OF_CARDS[first, second], strength(board, first, second)
    _outcomes(board, held, contenders, hero, mine, outcomes)


@inline
def _outcomes(board: Board, held: Ints, contenders: int, hero: int, mine: Ints, outcomes: Ints) -> None:
    best, digits, unit = scratch(TRIED_A_DEAL, np.int32), scratch(TRIED_A_DEAL, np.int32), 1
    for tried in range(TRIED_A_DEAL):
        best[tried] = digits[tried] = 0
    for place in range(contenders):
        cards = held[place]
        theirs = 0 if place == hero else strength(board, lowest_bit(cards), lowest_bit(cards & cards - 1))
        for tried in range(TRIED_A_DEAL):
            shown = np.int32(mine[tried] if place == hero else theirs)
            digits[tried] += np.int32(unit) * (np.int32(shown >= best[tried]) + np.int32(shown > best[tried]))
            best[tried] = max(best[tried], shown)
        unit *= 3
    for tried in range(TRIED_A_DEAL):
        outcomes[tried] = np.uint32(digits[tried]) // np.uint32(3)  # the first contender always leads


@kernel
def add_worths(dealt: Dealt, worths: Floats, turns: Ints, rows: Ints, sums: Floats, counts: Floats) -> None:
    """Add each run's holdings to its row of the (rows, 169) `sums` and `counts`. `worths` is (players, outcomes)."""
    for run in range(len(rows)):
        row, worth = Word(rows[run]), worths[turns[run]]
        for tried in range(dealt.hands.shape[1]):
            hand = dealt.hands[run, tried]
            sums[row, hand] += worth[Word(dealt.outcomes[run, tried])]
            counts[row, hand] += 1
