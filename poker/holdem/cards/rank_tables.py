"""Builds the evaluator's tables from treys. `scripts/make_tables.py` stores them as package data."""

import random
from collections import Counter
from itertools import combinations, combinations_with_replacement

import numpy as np
from treys import Card, Evaluator

from poker.arrays import Ints
from poker.holdem.cards.deck import CARD_NAMES

WORST_RANK = 7462  # treys counts from the best hand; a strength counts from the worst
BUCKET_SHIFT, SLOT_SHIFT, SLOTS = 50, 32, 1 << 16


def build_rank_tables() -> dict[str, Ints]:
    """Tables for `poker.holdem.cards.evaluator`, whose docstring describes them."""
    evaluator = Evaluator()
    treys_cards = [Card.new(name) for name in CARD_NAMES]

    def strength(cards: list[int]) -> int:
        seven = [treys_cards[card] for card in cards]
        return int(WORST_RANK + 1 - evaluator.evaluate(seven[:2], seven[2:]))

    flushes = np.zeros(1 << 13, np.uint16)
    for size in (5, 6, 7):
        for suited in combinations(range(13), size):
            flushes[sum(1 << rank for rank in suited)] = strength([4 * rank for rank in suited])

    rank_sets = [ranks for ranks in combinations_with_replacement(range(13), 7) if max(Counter(ranks).values()) <= 4]
    weights, buckets, slots = _separating_weights(np.array(rank_sets))
    offsets = _displace(buckets, slots)
    plain = np.zeros(SLOTS, np.uint16)
    # Dealing the suits in rotation gives no flush and no card twice.
    plain[(slots + offsets[buckets]) % SLOTS] = [
        strength([4 * rank + place % 4 for place, rank in enumerate(ranks)]) for ranks in rank_sets
    ]
    keys = np.array([int(weights[card // 4]) + (1 << 4 * (card % 4)) for card in range(52)], np.uint64)
    return {"keys": keys, "offsets": offsets, "plain": plain, "flushes": flushes}


def _separating_weights(rank_sets: Ints) -> tuple[Ints, Ints, Ints]:
    """Random weights for the ranks, under which no two sets share both bucket and slot."""
    source = random.Random(0)
    while True:
        weights = np.array([source.getrandbits(32) << SLOT_SHIFT for _ in range(13)], np.uint64)
        sums = weights[rank_sets].sum(axis=1)
        buckets = (sums >> BUCKET_SHIFT).astype(np.int64)
        slots = (sums >> SLOT_SHIFT).astype(np.int64) % SLOTS
        if len(np.unique(buckets * SLOTS + slots)) == len(rank_sets):
            return weights, buckets, slots


def _displace(buckets: Ints, slots: Ints) -> Ints:
    """Slide each bucket, the fullest first, to the first offset at which all its slots are free."""
    offsets = np.zeros(1 << 64 - BUCKET_SHIFT, np.uint16)
    free = np.ones(2 * SLOTS, bool)  # doubled, so that a slice can wrap round
    for bucket, _ in Counter(buckets.tolist()).most_common():
        wanted = slots[buckets == bucket]
        fits = np.logical_and.reduce([free[slot : slot + SLOTS] for slot in wanted])
        offsets[bucket] = np.flatnonzero(fits)[0]
        taken = (wanted + offsets[bucket]) % SLOTS
        free[taken] = free[taken + SLOTS] = False
    return offsets
