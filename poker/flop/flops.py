"""The flops that differ by more than a swap of suits, each with its holdings in order of strength.

A *view* is what one player sees after the flop: a flop and a holding. Views are numbered by flop, and within a flop
from the weakest holding up. Strategies are given views and never suits, so they treat the suits alike.
"""

from functools import cache, cached_property
from itertools import combinations, permutations
from math import comb

import numpy as np
from treys import Card
from treys.lookup import LookupTable

from poker.arrays import Floats, Ints
from poker.flop.ranges import meet_ranges
from poker.holdem.cards.deck import HAND_OF_HOLDING, HANDS, HOLDINGS, HOLDINGS_PER_HAND
from poker.holdem.cards.equity_tables import suit_swaps
from poker.holdem.cards.rank_tables import WORST_RANK

LEVELS = 256  # of a holding's strength
HOLDING_OF_CARDS = np.zeros((52, 52), np.int16)
HOLDING_OF_CARDS[tuple(HOLDINGS.T)] = HOLDING_OF_CARDS[tuple(HOLDINGS.T[::-1])] = np.arange(len(HOLDINGS))


class Flops:
    """The tables of a deck with so many of the highest ranks. Only tests use fewer than 13.

    Attributes:
        cards: (flops, 3), from the lowest card up.
        chances: (flops,): how often the deal gives this flop, under any swap of suits.
        width: How many holdings a flop leaves.
        deals: In how many ways two players can be dealt their holdings on a flop.
        holdings: (flops, width): the holdings that each flop leaves, from the weakest up.
        strengths: (flops, width): the strengths of their five-card hands, from 1 to 7,462.
        flop_of_cards: (52, 52, 52): the number of the flop with any three cards.
        swap_of_cards: (52, 52, 52): which row of `swaps` turns those cards into that flop.
        swaps: (24, 1326): what each holding becomes under each swap of suits.
        places: (flops, 1326): where each holding is in `holdings`.
    """

    def __init__(self, ranks: int = 13) -> None:
        lowest = 52 - 4 * ranks
        boards = np.array(list(combinations(range(lowest, 52), 3)))
        orders = np.array(list(permutations(range(4))))
        swapped = np.sort(boards - boards % 4 + orders[:, boards % 4])
        codes = swapped @ [52 * 52, 52, 1]
        distinct, flops, counts = np.unique(codes.min(axis=0), return_inverse=True, return_counts=True)
        self.cards = np.column_stack(np.unravel_index(distinct, (52, 52, 52))).astype(np.uint8)
        self.chances = counts / len(boards)
        self.flop_of_cards, self.swap_of_cards = np.zeros((2, 52, 52, 52), np.int16)
        for cards in permutations(boards.T):
            self.flop_of_cards[cards], self.swap_of_cards[cards] = flops, codes.argmin(axis=0)
        self.swaps = suit_swaps().astype(np.int16)

        is_gone = np.tile(np.arange(52) < lowest, (len(distinct), 1))
        np.put_along_axis(is_gone, self.cards, True, axis=1)
        left = np.nonzero(~(is_gone[:, HOLDINGS[:, 0]] | is_gone[:, HOLDINGS[:, 1]]))[1].reshape(len(distinct), -1)
        strengths = _five_card_strengths(self.cards, left)
        order = np.argsort(strengths, kind="stable")
        self.holdings = np.take_along_axis(left, order, axis=1).astype(np.int16)
        self.strengths = np.take_along_axis(strengths, order, axis=1)
        self.width, self.deals = left.shape[1], left.shape[1] * comb(4 * ranks - 5, 2)
        self.places = np.zeros((len(distinct), len(HOLDINGS)), np.int16)
        np.put_along_axis(self.places, self.holdings, np.arange(self.width), axis=1)

    def views_on(self, flop: int) -> Ints:
        return np.arange(flop * self.width, (flop + 1) * self.width)

    def views_of(self, board: list[int], holdings: Ints) -> Ints:
        """The views of holdings that share no card with the board."""
        flop, swap = int(self.flop_of_cards[*board]), self.swap_of_cards[*board]
        return flop * self.width + np.asarray(self.places[flop, self.swaps[swap, holdings]], np.int64)

    @cached_property
    def hands(self) -> Ints:
        """(views,): which of the 169 hands each view holds."""
        return HAND_OF_HOLDING[self.holdings.ravel()]

    @cached_property
    def example_views(self) -> Ints:
        """(169,): a view with each hand, which serves for any question about play before the flop."""
        views = np.zeros(HANDS, np.int64)
        views[self.hands] = np.arange(len(self.hands))
        return views

    def meet(self, views: Ints, ranges: Floats) -> tuple[Floats, Floats]:
        """`meet_ranges` for (flops, holdings) of views, in which each row is of one flop and in rising order."""
        return meet_ranges(HOLDINGS.take(self.holdings.take(views), axis=0), self.strengths.take(views), ranges)

    @cached_property
    def equities(self) -> Floats:
        """(views,): the share of the pot that each wins at a showdown with any two other cards."""
        everyone = np.ones((*self.holdings.shape, 1), np.float32)
        leads, met = meet_ranges(HOLDINGS.take(self.holdings, axis=0), self.strengths, everyone)
        return np.asarray((1 + leads / met) / 2).ravel()

    @cached_property
    def levels(self) -> Ints:
        """(views,): the equities, in `LEVELS` equal steps."""
        return np.minimum(self.equities * LEVELS, LEVELS - 1).astype(np.uint8)

    @cached_property
    def hand_percentiles(self) -> Floats:
        """(169,): the share of holdings that are worse before the flop, by their mean equity on it."""
        weights = np.repeat(self.chances, self.width)
        totals, dealt = (np.bincount(self.hands, each, HANDS) for each in (weights * self.equities, weights))
        order = np.argsort(totals / np.maximum(dealt, 1e-9), kind="stable")
        counts = HOLDINGS_PER_HAND[order]
        return np.asarray((counts.cumsum() - counts / 2)[np.argsort(order)] / len(HOLDINGS))


@cache
def full_deck() -> Flops:
    return Flops()


def _five_card_strengths(flops: Ints, holdings: Ints) -> Ints:
    """treys knows a hand by whether it is a flush, and by the product of a prime for each card's rank."""
    table, primes = LookupTable(), np.repeat(Card.PRIMES, 4)
    ranks = {**table.unsuited_lookup, **{-product: rank for product, rank in table.flush_lookup.items()}}
    keys, values = np.array(sorted(ranks.items())).T
    products = primes[flops].prod(axis=1)[:, None] * primes[HOLDINGS].prod(axis=1)[holdings]
    flop_suits, holding_suits = (np.bitwise_and.reduce(1 << cards % 4, axis=1) for cards in (flops, HOLDINGS))
    is_flush = flop_suits[:, None] & holding_suits[holdings] > 0
    return np.asarray(WORST_RANK + 1 - values[np.searchsorted(keys, np.where(is_flush, -products, products))], np.int16)
