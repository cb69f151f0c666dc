"""A judge of one hand's ranges that shares nothing with the solver but the evaluator, which treys checks.

It deals every card from a real deck, plays the hand out with each player's choice both ways, builds the side pots chip
by chip, hands out the bounties pot by pot, and values the stacks by trying every order of finish.
"""

from typing import NamedTuple

import numba
import numpy as np

from poker.holdem.cards.deck import HAND_OF_CARDS
from poker.holdem.cards.evaluator import strengths

_DEALS_AT_ONCE, _SLOTS = 200_000, 1 << 20


class Verdict(NamedTuple):
    found: float  # what a response chosen on half the deals gains on the other half, for the player who gains most
    at_most: float  # the same for a response that is scored on the deals that chose it, which flatters it
    values: np.ndarray


class Elsewhere(NamedTuple):
    """The players at other tables, who are all alike."""

    count: int = 0
    stack: float = 0.0
    bounty: float = 0.0


def judge(stacks, blinds, prizes, ranges, deals, seed=0, bounties=None, progressive=False, elsewhere=None):
    """`blinds` is (small, big, ante, big-blind ante). `ranges` maps the actions so far to 169 chances of a push."""
    players, rng = len(stacks), np.random.default_rng(seed)
    chances = np.full((players, 2 ** (players - 1), 169), np.nan)
    for after, pushes in ranges.items():
        chances[len(after), sum(1 << turn for turn, action in enumerate(after) if action == "push")] = pushes
    pool, (count, stack, bounty) = sum(prizes), elsewhere or Elsewhere()
    elsewhere = Elsewhere(int(count), float(stack), bounty / pool)
    heads = np.zeros(players) if bounties is None else np.divide(bounties, pool)
    money = np.pad(np.divide(prizes, pool), (0, players + count)), heads, 0.5 if progressive else 1.0, elsewhere
    sums, values = np.zeros((2, 2, *chances.shape)), np.zeros(players)
    known = np.full(_SLOTS, np.nan), np.zeros((_SLOTS, players))
    rounds = 2 * -(-deals // (2 * _DEALS_AT_ONCE))
    for number in range(rounds):
        cards = _deal(_DEALS_AT_ONCE, players, rng.integers(2**31))
        held = strengths(cards.reshape(-1, 7)).reshape(-1, players)
        hands = HAND_OF_CARDS[cards[:, :, 5], cards[:, :, 6]]
        table = np.array(stacks), np.array((*blinds, 0, 0, 0)[:5]), *money
        _play(*table, chances, hands, held, rng.random(hands.shape), *known, sums[number % 2], values)
    gains, squares = sums.transpose(1, 0, 2, 3, 4)
    chances, total = np.nan_to_num(chances), rounds * _DEALS_AT_ONCE
    responses = np.where(gains**2 > 4 * squares, gains > 0, chances)  # it changes only where the evidence is clear
    found = ((responses - chances) * gains[::-1]).sum(axis=(0, 2, 3)) / total
    at_most = (((gains.sum(axis=0) > 0) - chances) * gains.sum(axis=0)).sum(axis=(1, 2)) / total
    return Verdict(found.max(), at_most.max(), values / total)


@numba.njit
def _deal(count, players, seed):
    np.random.seed(seed)
    deck, cards = np.arange(52), np.empty((count, players, 7), np.uint8)
    for deal in range(count):
        for place in range(5 + 2 * players):
            other = place + int(np.random.random() * (52 - place))
            deck[place], deck[other] = deck[other], deck[place]
        for turn in range(players):
            for card in range(7):
                cards[deal, turn, card] = deck[card if card < 5 else card + 2 * turn]
    return cards


@numba.njit
def _play(stacks, blinds, prizes, heads, paid_out, elsewhere, chances, hands, held, coins, keys, worths, sums, values):
    players = len(stacks)
    ante_first = blinds[4]
    dead = min(stacks[-1] if ante_first else stacks[-1] - min(stacks[-1], blinds[1]), blinds[3])
    live, due = stacks.copy(), np.full(players, blinds[2])
    live[-1] -= dead
    due[-2:] += blinds[:2]
    posted = np.minimum(live, due)
    stakes, stays, after = np.empty(players, np.int64), np.empty(players, np.bool_), np.empty(players)
    cash, worth, all_chips = np.empty(players), np.empty(players), stacks.sum() + elsewhere.count * elsewhere.stack
    for deal in range(len(hands)):
        played, actual = 0, np.empty(players)
        for flipped in range(-1, players):  # the hand as played, and then with each player's choice reversed
            pushed, highest, has_choice = 0, posted.max(), flipped < 0
            for turn in range(players):
                stakes[turn], stays[turn] = posted[turn], True
                if posted[turn] < min(live[turn], highest):
                    chance = chances[turn, pushed, hands[deal, turn]]
                    assert not np.isnan(chance), "a decision has no range"
                    has_choice |= turn == flipped
                    stays[turn] = (coins[deal, turn] < chance) != (turn == flipped)
                    if stays[turn]:
                        pushed, stakes[turn], highest = pushed | 1 << turn, live[turn], max(highest, live[turn])
            if not has_choice:
                continue
            _settle(live, dead, stakes, stays, held[deal], heads, paid_out, after, cash)
            slot = _valued(stacks if ante_first else live, after, prizes, elsewhere, keys, worths)
            on_heads = heads.sum() + elsewhere.count * elsewhere.bounty - cash.sum()
            for turn in range(players):
                worth[turn] = worths[slot, turn] + cash[turn] + after[turn] / all_chips * on_heads
            if flipped < 0:
                played = pushed
                for turn in range(players):
                    actual[turn] = worth[turn]
                    values[turn] += actual[turn]
            else:
                gain = (worth[flipped] - actual[flipped]) * (1 if pushed >> flipped & 1 else -1)
                sums[0, flipped, played & (1 << flipped) - 1, hands[deal, flipped]] += gain
                sums[1, flipped, played & (1 << flipped) - 1, hands[deal, flipped]] += gain * gain


@numba.njit(inline="always")
def _settle(live, dead, stakes, stays, held, heads, paid_out, after, cash):
    players, paid, pot = len(live), -1, dead
    for turn in range(players):
        after[turn], cash[turn] = live[turn] - stakes[turn], 0
    while True:
        cap, best, winners = 1 << 62, 0, 0
        for turn in range(players):
            if stays[turn] and stakes[turn] > paid:
                cap, best = min(cap, stakes[turn]), max(best, held[turn])
        if not best:
            return
        for turn in range(players):
            pot += max(min(stakes[turn], cap) - max(paid, 0), 0)
            winners += stays[turn] and stakes[turn] > paid and held[turn] == best
        knocked_out = 0.0  # the bounties of the losers whose last chips are in this pot
        for turn in range(players):
            if stays[turn] and stakes[turn] == cap == live[turn] and held[turn] < best and not after[turn]:
                knocked_out += heads[turn]
        for turn in range(players):
            if stays[turn] and stakes[turn] > paid and held[turn] == best:
                after[turn] += pot / winners
                cash[turn] += knocked_out * paid_out / winners
        paid, pot = cap, 0


@numba.njit(inline="always")
def _valued(before, after, prizes, elsewhere, keys, worths):
    """The slot of `worths` that has these stacks' worth."""
    key = 0.0
    for turn in range(len(after)):
        key += after[turn] * np.sqrt(2.0 + turn * np.pi)
    slot = int(key * 1e6) % _SLOTS
    if keys[slot] != key:
        keys[slot], worths[slot] = key, _icm(before, after, prizes, elsewhere)
    return slot


@numba.njit
def _icm(before, after, prizes, elsewhere):
    players, worths = len(after), np.zeros(len(after))
    chances, alive = np.zeros((elsewhere.count + 2, 1 << players)), (after > 0).sum() + elsewhere.count
    chances[0, 0] = 1
    for outsiders in range(elsewhere.count + 1):  # how many from other tables are in the places so far
        for placed in range(1 << players):  # and the set of this table's players there
            if not chances[outsiders, placed]:
                continue
            outside = (elsewhere.count - outsiders) * elsewhere.stack
            place, left = outsiders, outside
            for turn in range(players):
                place += placed >> turn & 1
                left += after[turn] * (1 - (placed >> turn & 1))
            if not left or not prizes[place]:
                continue
            per_chip = chances[outsiders, placed] / left
            chances[outsiders + 1, placed] += per_chip * outside
            for turn in range(players):
                if not placed >> turn & 1:
                    worths[turn] += per_chip * after[turn] * prizes[place]
                    chances[outsiders, placed | 1 << turn] += per_chip * after[turn]
    for turn in range(players):
        if not after[turn]:
            ahead = alive + ((after == 0) & (before > before[turn])).sum()
            worths[turn] = prizes[ahead : ahead + ((after == 0) & (before == before[turn])).sum()].mean()
    return worths
