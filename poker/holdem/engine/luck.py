"""Measuring the luck of a showdown, so that it can be subtracted from a tournament's result.

Luck is what the real cards won, less what other cards from the same deck would have won. The real cards were no more
likely than the others, so luck has a mean of exactly zero, however rough the idea of what chips are worth. A better
idea only leaves less noise.
"""

from typing import Any, NamedTuple

import numpy as np

from poker.arrays import Floats, Ints
from poker.chance import Word, below, skip, uniform, word
from poker.holdem.cards.deck import BOARD, HAND_OF_CARDS
from poker.holdem.cards.equity import EQUITIES
from poker.holdem.cards.evaluator import read_board, strength
from poker.holdem.engine.betting import ask_player, betting_before
from poker.holdem.engine.dealing import LANES
from poker.holdem.engine.structure import MAX_SEATS, Structure
from poker.holdem.engine.table import Action, Table, dead_ante, hand_at, holding, live_stack, stake
from poker.holdem.engine.worth import CELLS, ENDINGS, SMALL_TABLE, QuickIcm, value_endings
from poker.jit import inline, lowest_bit, scratch, signed

_BOARDS_A_PRIZE = 36  # other boards, for a showdown that swings the whole first prize
_MOST_BOARDS = 64
_STRENGTHS = MAX_SEATS * _MOST_BOARDS
_MOST_HOLDINGS = 16
_BOTH_HOLDINGS = 2 * _MOST_HOLDINGS
_PAR_TOURNAMENTS = 30  # the weight of the first guess, that a player has no edge


class Luck(NamedTuple):
    corrected: int  # how many seats, from seat 0
    model: QuickIcm  # of what an ending is worth
    edge: float  # a corrected player's chips count so many times

    @classmethod
    def of(cls, structure: Structure, corrected: int) -> "Luck":
        return cls(corrected, QuickIcm.of(structure), 1.0)


@inline
def with_estimated_edge(luck: Luck, seats: int, won: float, tournaments: int) -> Luck:
    """Return `luck` with the edge that a lone player's earlier tournaments suggest. The next one's cards play no part."""
    par, best = 1 / seats, luck.model.prizes[0] * 1.01
    mean = min(max((won + _PAR_TOURNAMENTS * par) / (tournaments + _PAR_TOURNAMENTS), 1e-4), luck.model.prizes[0])
    edge = mean * (best - par) / (par * (best - mean))
    return Luck(luck.corrected, luck.model, edge if luck.corrected == 1 else 1.0)


@inline
def corrected_turns(luck: Luck, table: Table) -> int:
    turns = 0
    for turn in range(table.players):
        turns |= int(table.seats[turn] < luck.corrected) << turn
    return turns


@inline
def subtract_luck(
    luck: Luck, path: Any, lineup: Any, table: Table, action: Action, source: Word, results: Floats
) -> None:
    """Subtract a showdown's luck from the `results`, which are by seat. Call this before the showdown is settled."""
    turns = corrected_turns(luck, table)
    if luck.model.paid == 1 or table.players > SMALL_TABLE:
        turns &= action.staying  # a bust among the others matters only when the prizes are near
    if not turns:
        return
    stakes, contenders, count = scratch(MAX_SEATS, np.int64), scratch(MAX_SEATS, np.int64), 0
    for turn in range(table.players):
        stakes[turn], contenders[count] = stake(table, action, turn), turn
        count += action.staying >> turn & 1
    worths, strengths, deck = scratch(MAX_SEATS, np.float64), scratch(_STRENGTHS, np.int16), scratch(52, np.uint8)
    boards, surprise, usual = 0, 0.0, 0.0
    while turns:
        turn = lowest_bit(turns)
        turns &= turns - 1
        swing = _value_outcomes(luck, table, stakes, contenders[:count], turn, worths)
        if not boards:
            is_exact = table.players == 2  # nobody has folded, so the table of equities is right
            boards = 1 if is_exact else min(2 + int(_BOARDS_A_PRIZE * swing / luck.model.prizes[0]), _MOST_BOARDS)
            _shuffle_undealt(table, deck, source)
            if count == 2:
                usual = _usual_equity(path, lineup, table, action, contenders, deck)
            _rate_boards(table, contenders[:count], deck, boards, skip(source, 52), strengths)
            if count == 2:
                surprise = _duel_surprise(table, contenders, strengths, boards) - usual
        if count == 2:
            results[table.seats[turn]] -= surprise * (worths[0] - worths[1])
        else:
            results[table.seats[turn]] -= _board_luck(stakes, contenders[:count], turn, strengths, boards, worths)


@inline
def _value_outcomes(luck: Luck, table: Table, stakes: Ints, contenders: Ints, player: int, worths: Floats) -> float:
    """Fill in `worths`: what `player` gets by coming second to each contender, or by winning. Return the largest swing."""
    endings, values, swing = scratch(CELLS, np.float64), scratch(CELLS, np.float64), 0.0
    for ending in range(len(contenders)):
        winner, pot, side_pot = contenders[ending], dead_ante(table), 0
        for turn in range(table.players):
            lost = min(stakes[turn], stakes[winner])
            beyond = max(min(stakes[turn], stakes[player]) - lost, 0)
            endings[turn * ENDINGS + ending] = live_stack(table, turn) - lost - beyond
            pot, side_pot = pot + lost, side_pot + beyond
        endings[Word(winner * ENDINGS + ending)] += pot
        cell = Word(player * ENDINGS + ending)
        endings[cell] = (endings[cell] + side_pot) * luck.edge
    value_endings(luck.model, table, player, endings, len(contenders), values)
    for ending in range(len(contenders)):
        worths[ending] = values[Word(player * ENDINGS + ending)]
        swing = max(swing, abs(worths[ending] - worths[0]))
    return swing


@inline
def _shuffle_undealt(table: Table, deck: Ints, source: Word) -> None:
    """Fill `deck` with the cards that no player holds, the board's among them, in random order."""
    left, bits = (1 << 52) - 1, Word(0)
    for place in range(BOARD, BOARD + 2 * table.players):
        left &= ~(1 << signed(table.cards[Word(LANES * place)]))
    for place in range(52 - 2 * table.players):
        other, bits = below(bits if place & 3 else word(source, place), place + 1)
        deck[Word(place)] = deck[Word(other)]
        deck[Word(other)] = lowest_bit(left)
        left &= left - 1


@inline
def _rate_boards(table: Table, contenders: Ints, deck: Ints, boards: int, source: Word, strengths: Ints) -> None:
    """Fill in each contender's strength on the real board, then on others, dealt through the deck to even them out."""
    size, start, board = 52 - 2 * table.players, 0, read_board(table.cards, LANES)
    for number in range(boards):
        for contender in range(len(contenders)):
            first, second = holding(table, contenders[contender])
            strengths[Word(contender * _MOST_BOARDS + number)] = strength(board, first, second)
        start = start + BOARD if start + 2 * BOARD <= size else 0
        if number >= size // BOARD:
            bits = word(source, number)
            for place in range(BOARD):
                step, bits = below(bits, size - start - place)
                one, other = Word(start + place), Word(start + place + step)
                deck[one], deck[other] = deck[other], deck[one]
        board = read_board(deck[start & 63 :], 1)


@inline
def _duel_surprise(table: Table, duel: Ints, strengths: Ints, boards: int) -> float:
    """The first duellist's real share of the pot, less its mean over the boards, plus the equity of the two hands."""
    halves = real = 0
    for board in range(boards - 1, -1, -1):
        lead = strengths[Word(board)] - strengths[Word(_MOST_BOARDS + board)]
        real = int(lead > 0) + int(lead >= 0)
        halves += real
    if boards == 1:
        return real / 2
    return float((real - halves / boards) / 2 + EQUITIES[hand_at(table, duel[0]), hand_at(table, duel[1])])


@inline
def _board_luck(stakes: Ints, contenders: Ints, player: int, strengths: Ints, boards: int, worths: Floats) -> float:
    """A player's luck in a showdown of three or more: its worth on the real board, less its mean over the boards."""
    position = -1
    for number in range(len(contenders)):
        position = number if contenders[number] == player else position
    total = real = 0.0
    for board in range(boards - 1, -1, -1):
        outcome, most = position, -1
        to_beat = strengths[Word(position * _MOST_BOARDS + board)] if position >= 0 else -1
        for number in range(len(contenders)):
            value = signed(strengths[Word(number * _MOST_BOARDS + board)])
            weight = value if position < 0 else stakes[Word(contenders[number])] if value > to_beat else -1
            outcome, most = number if weight > most else outcome, max(weight, most)
        real = worths[Word(outcome)]
        total += real
    return real - total / boards


@inline
def _usual_equity(path: Any, lineup: Any, table: Table, action: Action, duel: Ints, deck: Ints) -> float:
    """The first duellist's mean equity over the holdings with which both players would have played as they did.

    Each gets half of the deck, in pairs. Any pair that it would have played might as well have been its real one.
    """
    hands, chances = scratch(_BOTH_HOLDINGS, np.int64), scratch(_MOST_HOLDINGS, np.float64)
    pairs, kept = (52 - 2 * table.players) // 4, scratch(2, np.int64)
    for side in range(2):
        turn, possible = duel[side], hands[(side & 1) * _MOST_HOLDINGS :]
        for pair in range(pairs):
            place = Word(4 * pair + 2 * side)
            possible[pair] = HAND_OF_CARDS[deck[place], deck[place + Word(1)]]
        coin, count = -1.0, 0  # a player who was not asked stays in with anything
        if action.pushed >> turn & 1:
            coin = uniform(word(table.coins, turn))
            ask_player(path, lineup, table, betting_before(table, action, turn), turn, possible[:pairs], chances)
        for pair in range(pairs):
            possible[Word(count)] = possible[pair]
            count += coin < 0 or coin < chances[pair]
        possible[Word(count)], kept[side] = hand_at(table, turn), count + 1
    total = 0.0
    for first in range(kept[0]):
        for second in range(kept[1]):
            total += EQUITIES[Word(hands[first]), Word(hands[_MOST_HOLDINGS + second])]
    return float(total / (kept[0] * kept[1]))
