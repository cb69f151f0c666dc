"""One hand: the deal, the betting and the reckoning.

The betting changes nothing that lasts, so it can stop for a guest's answer and start again from the top.
"""

from typing import NamedTuple

import numpy as np

from poker.arrays import Ints
from poker.chance import Word, below, skip, word
from poker.jit import inline, signed
from poker.sum_poker.minds import Record, gap, learn_result, learn_round, start_hand
from poker.sum_poker.players import GUEST
from poker.sum_poker.rules import MOST_BETS, Stakes
from poker.sum_poker.strategies import choose, is_iced_out
from poker.sum_poker.view import CALL, CONCEDE, DECK, FOLD, FULL_DECK, RAISE, View, without

NOBODY = -1
MOST_ACTIONS = 16
WORDS_PER_HAND = 16
_CARDS, _FIRST_TO_ACT, _MOODS, _ROUND_BITS = 0, 1, 2, 8

TABLE = np.dtype(
    [
        ("deck", np.uint8, 52),
        ("left", np.int64),  # cards in the deck
        ("unseen", np.int64),  # the same cards, as a set
        ("money", np.int64, 2),
        ("throwing", np.int8, 2),  # a hustler is losing this game on purpose
        ("cards", np.int64, (3, 2)),  # down, up and up, by seat; the rest is this hand's too
        ("put", np.int64, 2),
        ("put_before", np.int64, (2, 2)),  # by round and seat
        ("bet", np.int8, (2, 2)),  # by round and seat: opened or raised
        ("rounds", np.int64),
        ("folder", np.int64),
        ("actions", np.int64),
        ("log", np.int64, (MOST_ACTIONS, 3)),  # round, seat, and its money in the pot after
    ],
    align=True,
)


class Match(NamedTuple):
    stakes: Stakes
    tables: np.ndarray  # (1,) of TABLE
    traits: np.ndarray  # (2,) of TRAITS
    minds: np.ndarray  # (2,) of MIND


@inline
def shuffle(table: Record) -> None:
    """Put all the cards back. That is shuffle enough, since cards are drawn at random as they are dealt."""
    table.left, table.unseen = len(DECK), FULL_DECK
    for index in range(len(DECK)):
        table.deck[index] = DECK[index]


@inline
def deal(match: Match, source: Word) -> None:
    table, bits = match.tables[0], word(source, _CARDS)
    if table.left < 6:
        shuffle(table)
    for card in range(6):
        top = Word(table.left - 1 - card)
        index, bits = below(bits, table.left - card)
        table.deck[Word(index)], table.deck[top] = table.deck[top], table.deck[Word(index)]
        table.cards[card >> 1, card & 1] = table.deck[top]
    for seat in range(2):
        start_hand(match.minds[seat], match.traits[seat], skip(source, _MOODS + 3 * seat))


@inline
def _up(table: Record, stage: int, seat: int) -> int:
    return signed(table.cards[1, seat & 1] + stage * table.cards[2, seat & 1])


@inline
def _view(table: Record, stage: int, seat: int, showing: int, bets: int, checker: int) -> View:
    player, other = seat & 1, ~seat & 1
    down, in_pot = table.cards[0, player], table.put[player]
    up, opponent_up, to_call = _up(table, stage, player), _up(table, stage, other), table.put[other] - in_pot
    return View(
        stage,
        down,
        up,
        opponent_up,
        without(showing, down),
        in_pot,
        to_call,
        bets,
        table.bet[stage, other] == 1,
        checker == other,
    )


@inline
def bet(match: Match, source: Word, answers: Ints) -> tuple[int, View]:
    """Play the betting. If guests' `answers` run out, return the seat that must answer and its view."""
    table, stakes = match.tables[0], match.stakes
    limit, showing, answered = min(table.money[0], table.money[1]), table.unseen, 0
    table.put[0] = table.put[1] = stakes.ante
    table.folder, table.actions = NOBODY, 0
    for stage in range(2):
        table.rounds = stage + 1
        for seat in range(2):
            showing = without(showing, table.cards[1 + stage, seat])
            table.put_before[stage, seat], table.bet[stage, seat] = table.put[seat], False
        view = _view(table, stage, 0, showing, 0, NOBODY)
        if table.put[0] == limit:
            continue
        for seat in range(2 * stage):
            if is_iced_out(match.minds[seat], _view(table, stage, seat, showing, 0, NOBODY)):
                _record(table, stage, seat, folds=True)
                return NOBODY, view
        seat, bets, checker = signed(word(source, _FIRST_TO_ACT) >> Word(stage)) & 1, 0, NOBODY
        while True:
            view = _view(table, stage, seat, showing, bets, checker)
            if match.traits[seat].style == GUEST:
                if answered == len(answers):
                    return seat, view
                choice, answered = signed(answers[answered]), answered + 1
            elif table.throwing[seat]:
                choice = CONCEDE
            else:
                bits = word(source, _ROUND_BITS + 2 * stage + seat)
                choice = choose(match.traits[seat], match.minds[seat], view, stakes.reading, bits)
            if choice == CONCEDE or (choice == FOLD and view.to_call):
                _record(table, stage, seat, folds=True)
                return NOBODY, view
            matched = view.in_pot + view.to_call
            table.put[seat] = min(matched + _added(stakes, choice, bets), limit)
            _record(table, stage, seat, folds=False)
            if table.put[seat] > matched:
                table.bet[stage, seat], bets = True, bets + 1
            elif view.to_call or checker != NOBODY:
                break
            else:
                checker = seat
            seat = ~seat & 1
    return NOBODY, view


@inline
def _added(stakes: Stakes, choice: int, bets: int) -> int:
    if choice == RAISE and bets < MOST_BETS:
        return stakes.max_bet
    return stakes.min_bet if choice == CALL and bets == 0 else 0


@inline
def _record(table: Record, stage: int, seat: int, folds: bool) -> None:
    entry = table.log[Word(table.actions)]
    entry[0], entry[1], entry[2] = stage, seat, table.put[seat]
    table.actions += 1
    if folds:
        table.folder = seat


@inline
def reckon(match: Match) -> None:
    """Move the money, and show both players all the cards that were dealt."""
    table = match.tables[0]
    if table.folder == NOBODY:
        lead = table.cards[0, 0] + _up(table, 1, 0) - table.cards[0, 1] - _up(table, 1, 1)
        won = table.put[0] * (signed(lead > 0) - signed(lead < 0))
    else:
        won = table.put[1] if table.folder else -table.put[0]
    table.left -= 2 + 2 * table.rounds
    for seat in range(2):
        mind, other, gain = match.minds[seat], 1 - seat, -won if seat else won
        table.money[seat] += gain
        table.unseen = without(table.unseen, table.cards[0, seat])
        learn_result(mind, gain)
        for stage in range(2):
            if stage < table.rounds:
                table.unseen = without(table.unseen, table.cards[1 + stage, seat])
                up_gap = gap(_up(table, stage, seat), _up(table, stage, other))
                spent = table.put[other] - table.put_before[stage, other]
                learn_round(mind, stage, up_gap, table.cards[0, other], table.bet[stage, other] == 1, spent)
