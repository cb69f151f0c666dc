"""Several ranges' shares of a pot, with a board and dead cards: exactly where that is quick, and else sampled."""

import math
from collections.abc import Callable, Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np

from poker.arrays import Floats, Ints
from poker.chance import Word
from poker.errors import RulesError
from poker.holdem.cards.deck import BOARD, CARD_NAMES, HOLDINGS
from poker.holdem.cards.equity import range_equity
from poker.holdem.cards.equity_tables import suit_swaps
from poker.holdem.cards.evaluator import read_board, strength, strengths
from poker.jit import inline, kernel, lowest_bit, scratch
from poker.vectors import filled, load, store, sum_of_lanes

MAX_RANGES = 10
SAMPLES = 400_000
_MOST_DEALS = 200_000  # listed at once
_THREE_HANDS = 12**3  # deals, which are always listed
_QUICK = 2e9  # comparisons
_DEALS_WORTH_A_SWEEP = 2000
_MOST_DRAWS, _FEWEST_SAMPLES = 10**7, 2000
_LANES, _PADDED_HOLDINGS = 8, 1328
_RANGE_LANES = MAX_RANGES * _LANES
_SHARES = 1 / np.arange(MAX_RANGES + 1).clip(1)  # of a pot, by the number of winners
_STRENGTHS = 7488  # 7,462, rounded up to whole words
_WORDS = _STRENGTHS // 64
_CARD_BITS = (1 << HOLDINGS.astype(np.int64)).sum(axis=1)
_SUIT_ORDERS = np.array(list(permutations(range(4))))


class Equities(NamedTuple):
    shares: Floats  # (ranges,)
    errors: Floats  # their standard errors, or zeros
    samples: int  # 0 if the shares are exact


class _Spot(NamedTuple):
    """What the kernels need to go through the boards."""

    board: Ints  # the cards so far
    deck: Ints
    symmetries: Ints  # (swaps, 52): the swaps of suits that change nothing here
    holdings: Ints  # those in any range


class _Deals(NamedTuple):
    """Every way to deal one holding from each range, with no card twice. The last range's holdings go in vector lanes."""

    others: Ints  # (rows, ranges - 1): a holding of each range but the last. With no rows, two ranges are swept
    last: Ints  # (lanes,): the last range's holdings, padded
    weights: Floats  # (rows, lanes): each deal's, which is 0 if it has a card twice


def pot_shares(
    ranges: Sequence[Floats], board: Sequence[int], dead: Sequence[int], progress: Callable[[int, int], None]
) -> Equities:
    """Each range's share of the pot. A range is a weight for each of the 1,326 holdings."""
    known = _checked_cards(len(ranges), board, dead)
    weights = np.array(ranges) * (_CARD_BITS & known == 0)
    for number in np.flatnonzero(~weights.any(axis=1))[:1]:
        why = "Each of its holdings has a card that is on the board or dead" if ranges[number].any() else "Name one"
        raise RulesError(f"Range {number + 1} holds no hand. {why}.")
    if len(ranges) == 2 and not known:
        share = range_equity(*weights)
        return Equities(np.array([share, 1 - share]), np.zeros(2), 0)
    deck = np.array([card for card in range(52) if not known >> card & 1])
    spot = _Spot(
        np.array(board, np.int64), deck, _symmetries(weights, board, dead), np.flatnonzero(weights.any(axis=0))
    )
    sizes = np.count_nonzero(weights, axis=1).tolist()
    work = math.prod(sizes) * len(sizes) * math.comb(len(deck), BOARD - len(board)) / len(spot.symmetries)
    if len(sizes) == 2 and math.prod(sizes) > _DEALS_WORTH_A_SWEEP:
        no_deals = _Deals(np.zeros((0, 1), np.int64), np.zeros(0, np.int64), np.zeros((0, 0)))
        return Equities(_over_boards(spot, weights, no_deals, progress), np.zeros(2), 0)
    if math.prod(sizes) <= max(_THREE_HANDS, _DEALS_WORTH_A_SWEEP) or (
        math.prod(sizes) <= _MOST_DEALS and work <= _QUICK
    ):
        by_size = np.argsort(sizes, kind="stable")
        shares = _over_boards(spot, weights[by_size], _every_deal(weights[by_size]), progress)
        return Equities(shares[by_size.argsort()], np.zeros(len(sizes)), 0)
    return _sampled(spot, weights)


def _checked_cards(ranges: int, board: Sequence[int], dead: Sequence[int]) -> int:
    cards = [*board, *dead]
    if not 2 <= ranges <= MAX_RANGES:
        raise RulesError(f"Give 2 to {MAX_RANGES} ranges, not {ranges}.")
    if len(board) not in (0, 3, 4, 5):
        raise RulesError(f"A board has 3, 4 or 5 cards, not {len(board)}. Put other cards that are out under --dead.")
    if twice := [card for card in cards if cards.count(card) > 1]:
        raise RulesError(f"{CARD_NAMES[twice[0]]} is named twice among the board and the dead cards. Remove one.")
    if 2 * ranges + BOARD + len(dead) > 52:
        raise RulesError(f"With {len(dead)} dead cards, too few are left to deal. Name fewer.")
    return sum(1 << card for card in cards)


def _cannot_be_dealt() -> RulesError:
    return RulesError("These ranges cannot all be dealt, or hardly ever: they need the same card twice. Change one.")


def _symmetries(weights: Floats, board: Sequence[int], dead: Sequence[int]) -> Ints:
    cards = np.arange(52) // 4 * 4 + _SUIT_ORDERS[:, np.arange(52) % 4]
    keeps = [
        all(set(swapped[list(group)]) == set(group) for group in (board, dead)) and (weights[:, swap] == weights).all()
        for swapped, swap in zip(cards, suit_swaps(), strict=True)
    ]
    return np.asarray(cards[keeps])


def _every_deal(weights: Floats) -> _Deals:
    others, used = np.zeros((1, 0), np.int64), np.zeros(1, np.int64)
    for holdings in map(np.flatnonzero, weights[:-1]):
        rows, added = np.nonzero(used[:, None] & _CARD_BITS[holdings] == 0)
        others, used = np.column_stack([others[rows], holdings[added]]), used[rows] | _CARD_BITS[holdings[added]]
    last = np.flatnonzero(weights[-1])
    of_others = np.take_along_axis(weights[:-1].T, others, axis=0).prod(axis=1)
    of_deals = np.outer(of_others, weights[-1, last]) * (used[:, None] & _CARD_BITS[last] == 0)
    if not of_deals.any():
        raise _cannot_be_dealt()
    padding = 0, -len(last) % _LANES
    return _Deals(others, np.pad(last, padding, "edge"), np.ascontiguousarray(np.pad(of_deals, [(0, 0), padding])))


def _over_boards(spot: _Spot, weights: Floats, deals: _Deals, progress: Callable[[int, int], None]) -> Floats:
    """Find exact shares by going through every board."""
    totals, missing, size = np.zeros(len(weights)), BOARD - len(spot.board), len(spot.deck)
    boards = math.comb(size, missing)
    for first in range(size - missing + 1 if missing else 1):
        _add_boards(spot, first, weights, deals, totals)
        progress(boards - math.comb(size - first - 1, missing) * bool(missing), boards)
    if not totals.sum() > 1e-12:
        raise _cannot_be_dealt()
    return np.asarray(totals / totals.sum())


@kernel
def _add_boards(spot: _Spot, first: int, weights: Floats, deals: _Deals, totals: Floats) -> None:
    """Add to `totals` every board whose lowest new card is `deck[first]`. Boards alike but for suits are rated once."""
    cards, places, held = scratch(BOARD, np.int64), scratch(BOARD, np.int64), scratch(1326, np.int64)
    given = len(spot.board)
    for place in range(BOARD):
        places[place] = first + place - given
    while True:
        for place in range(BOARD):
            cards[place] = spot.board[place] if place < given else spot.deck[places[place]]
        copies = _copies(cards, spot.symmetries)
        if copies:
            board, bits = read_board(cards, 1), _bits(cards, spot.symmetries[0])
            for holding in spot.holdings:
                held[holding] = (
                    0 if _CARD_BITS[holding] & bits else strength(board, HOLDINGS[holding, 0], HOLDINGS[holding, 1])
                )
            if len(deals.others):
                _add_deals(deals, held, copies, totals)
            else:
                _add_two_ranges(spot.holdings, held, weights, copies, totals)
        place = BOARD - 1
        while place > given and places[place] == len(spot.deck) - BOARD + place:
            place -= 1
        if place <= given:
            return
        places[place] += 1
        for later in range(place + 1, BOARD):
            places[later] = places[later - 1] + 1


@inline
def _bits(cards: Ints, swap: Ints) -> int:
    bits = 0
    for card in cards:
        bits |= 1 << swap[card]
    return bits


@inline
def _copies(cards: Ints, symmetries: Ints) -> int:
    """How many boards this one stands for under the swaps of suits, or 0 if a lower board stands for it."""
    bits, unchanged = _bits(cards, symmetries[0]), 0
    for number in range(len(symmetries)):
        other = _bits(cards, symmetries[number])
        if other < bits:
            return 0
        unchanged += other == bits
    return len(symmetries) // unchanged


@inline
def _add_deals(deals: _Deals, held: Ints, copies: int, totals: Floats) -> None:
    """Add every range's share on one board. `held` has each holding's strength, which is 0 if the board has its card."""
    lanes, last, strengths_of_last = len(deals.last), len(totals) - 1, scratch(_PADDED_HOLDINGS, np.float64)
    for lane in range(lanes):
        strengths_of_last[lane] = held[Word(deals.last[lane])]
    by_range, zeros = scratch(_RANGE_LANES, np.float64), filled(0.0, _LANES)
    by_range[:] = 0.0
    for row in range(len(deals.others)):
        best, winners, worst = 0, 0, _STRENGTHS
        for player in range(last):
            value = held[Word(deals.others[row, player])]
            winners, best, worst = 1 if value > best else winners + (value == best), max(best, value), min(worst, value)
        if not worst:
            continue
        dealt = not_losing = winning = zeros  # the weight of the last range's holdings that do so
        for lane in range(0, lanes, _LANES):
            values, weights = load(strengths_of_last, lane, _LANES), load(deals.weights, row * lanes + lane, _LANES)
            dealt += weights * (values > 0)
            not_losing += weights * (values > best - 1)
            winning += weights * (values > best)
        tied = (not_losing - winning) * _SHARES[Word(winners + 1)]
        for player in range(len(totals)):
            share = winning + tied
            if player < last:
                is_best = held[Word(deals.others[row, player])] == best
                share = ((dealt - not_losing) * _SHARES[Word(winners)] + tied) * int(is_best)
            store(by_range, player * _LANES, load(by_range, player * _LANES, _LANES) + share)
    for player in range(len(totals)):
        totals[player] += copies * sum_of_lanes(load(by_range, player * _LANES, _LANES))


@inline
def _add_two_ranges(holdings: Ints, held: Ints, weights: Floats, copies: int, totals: Floats) -> None:
    """Add two ranges' shares on one board, in one sweep from the weakest holding up that sums the second's weight."""
    used, last, earlier = scratch(_WORDS, np.int64), scratch(_STRENGTHS, np.int16), scratch(1326, np.int16)
    on_card, so_far, won, met = scratch(52, np.float64), 0.0, 0.0, 0.0
    used[:], on_card[:] = 0, 0.0
    for holding in holdings:  # a chain of the holdings of each strength
        if held[holding]:
            earlier[holding] = last[held[holding]] if used[held[holding] >> 6] >> (held[holding] & 63) & 1 else -1
            last[held[holding]] = holding
            used[held[holding] >> 6] |= 1 << (held[holding] & 63)
    for part in range(_WORDS):
        while used[part]:
            for step in range(3):  # half of a tie is counted before the equals join, and half after
                holding = last[64 * part + lowest_bit(used[part])]
                while holding >= 0:
                    one, other, weight = HOLDINGS[holding, 0], HOLDINGS[holding, 1], weights[1, holding]
                    if step == 1:
                        so_far += weight
                        on_card[one] += weight
                        on_card[other] += weight
                    else:
                        won += weights[0, holding] * (so_far - on_card[one] - on_card[other] + (step == 2) * weight) / 2
                    holding = earlier[holding]
            used[part] &= used[part] - 1
    for holding in holdings:
        if held[holding]:
            met += weights[0, holding] * (
                so_far - on_card[HOLDINGS[holding, 0]] - on_card[HOLDINGS[holding, 1]] + weights[1, holding]
            )
    totals[0] += copies * won
    totals[1] += copies * (met - won)


def _sampled(spot: _Spot, weights: Floats) -> Equities:
    generator, parts, drawn = np.random.default_rng(0), list[Floats](), 0
    while sum(map(len, parts)) < SAMPLES and drawn < _MOST_DRAWS:
        deals, used = np.zeros((100_000, 0), np.int64), np.zeros(100_000, np.int64)
        drawn += len(used)
        for range_weights in weights:  # a clash voids the whole deal, or the first range would be favoured
            added = generator.choice(len(HOLDINGS), len(used), p=range_weights / range_weights.sum())
            fits = used & _CARD_BITS[added] == 0
            deals, used = np.column_stack([deals, added])[fits], (used | _CARD_BITS[added])[fits]
        order = (generator.random((len(used), len(spot.deck))) + (used[:, None] >> spot.deck & 1)).argsort(axis=1)
        boards = np.hstack([np.tile(spot.board, (len(used), 1)), spot.deck[order[:, : BOARD - len(spot.board)]]])
        held = np.column_stack([strengths(np.hstack([boards, HOLDINGS[dealt]])) for dealt in deals.T])
        wins = held == held.max(axis=1, keepdims=True)
        parts.append(wins / wins.sum(axis=1, keepdims=True))
    shares = np.vstack(parts)
    if len(shares) < _FEWEST_SAMPLES:
        raise _cannot_be_dealt()
    return Equities(shares.mean(axis=0), shares.std(axis=0) / math.sqrt(len(shares)), len(shares))
