"""Dealing and playing many hands at once. A hand takes all of its randomness from its own seed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from poker.arrays import Floats, Ints, Seeds
from poker.chance import below, stream, uniform, word
from poker.flop.betting import DECISIONS, IS_FOLDED, NEXT, SEATS, STAKES
from poker.flop.flops import HOLDING_OF_CARDS, Flops
from poker.flop.strategy import Strategy
from poker.jit import kernel

_ROWS_AT_ONCE = 2048  # so that a network's activations stay in the cache


class Hands(NamedTuple):
    """Played hands, with a row for each. The first and second player keep their places whichever blind they post."""

    cards: Ints  # the first player's two, the second's two, and the flop
    small_blinds: Ints  # 0 if the first player posts it, and else 1
    endings: Ints  # places in `STATES`
    payoffs: Floats  # the first player's, in big blinds


def play_hands(flops: Flops, strategies: Sequence[Strategy], tables: Ints, seeds: Seeds, hands: int) -> Hands:
    """Play so many hands at each of the (tables, 2) of places in `strategies`. Hand `i` has its table's seed plus `i`."""
    hand_seeds = np.asarray(seeds[:, None] + np.arange(hands, dtype=np.uint64), np.uint64).ravel()
    count = len(hand_seeds)
    played = Hands(
        np.empty((count, 7), np.uint8), np.empty(count, np.uint8), np.empty(count, np.uint8), np.empty(count)
    )
    views, draws, streams = np.empty((2, count), np.int64), np.empty((2, count)), np.empty((2, count), np.uint64)
    _deal(hand_seeds, played.cards, played.small_blinds, draws, streams)
    _look(played.cards, flops.flop_of_cards, flops.swap_of_cards, flops.swaps, flops.places, flops.width, views)
    choices = np.empty((2 * count, DECISIONS), np.uint8)
    for number in np.unique(tables):
        strategy, running = strategies[number], strategies[number].weights.cumsum()
        rows = (hands * np.flatnonzero(number == tables.T)[:, None] + np.arange(hands)).ravel()  # by player, then hand
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            part = rows[start : start + _ROWS_AT_ONCE]
            members = np.searchsorted(running, draws.take(part) * running[-1], side="right")
            choices[part] = strategy.choices(members, views.take(part), streams.take(part))
    strengths = flops.strengths.take(views)
    _bet(choices.reshape(2, count, DECISIONS), played.small_blinds, strengths, played.endings, played.payoffs)
    return played


@kernel
def _deal(seeds: Seeds, cards: Ints, small_blinds: Ints, draws: Floats, streams: Seeds) -> None:
    """Each player also gets a draw that picks a member of its mixture, and a stream for its choices."""
    for hand in range(len(seeds)):
        source, used, dealt, tries = stream(seeds[hand], 0), 0, 0, 0
        while dealt < 7:
            card, _ = below(word(source, tries), 52)
            cards[hand, dealt] = card
            dealt += 1 - (used >> card & 1)
            used |= 1 << card
            tries += 1
        small_blinds[hand], _ = below(word(source, tries), 2)
        for player in range(2):
            streams[player, hand] = stream(seeds[hand], 1 + player)
            draws[player, hand] = uniform(word(streams[player, hand], DECISIONS))


@kernel
def _look(cards: Ints, flops: Ints, swap_of_cards: Ints, swaps: Ints, places: Ints, width: int, views: Ints) -> None:
    for hand in range(len(cards)):
        board = cards[hand, 4], cards[hand, 5], cards[hand, 6]
        for player in range(2):
            holding = HOLDING_OF_CARDS[cards[hand, 2 * player], cards[hand, 2 * player + 1]]
            views[player, hand] = flops[board] * width + places[flops[board], swaps[swap_of_cards[board], holding]]


@kernel
def _bet(choices: Ints, small_blinds: Ints, strengths: Ints, endings: Ints, payoffs: Floats) -> None:
    for hand in range(len(payoffs)):
        state = 0
        while state < DECISIONS:
            state = NEXT[state, choices[SEATS[state] ^ small_blinds[hand], hand, state]]
        if IS_FOLDED[state]:
            result = -1 if SEATS[state] == small_blinds[hand] else 1
        else:
            result = np.sign(strengths[0, hand] - strengths[1, hand])
        endings[hand], payoffs[hand] = state, result * STAKES[state]
