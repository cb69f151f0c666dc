"""The benchmark's yardsticks: the same tournaments in plain Python on treys, and in PokerKit."""

import random
from collections.abc import Callable

from pokerkit import Automation, Mode, NoLimitTexasHoldem
from treys import Card, Evaluator

from poker.holdem.cards.deck import CARD_NAMES, HAND_OF_CARDS
from poker.holdem.cards.groups import GROUP_OF_HAND
from poker.holdem.engine.structure import Structure

GROUP = GROUP_OF_HAND[HAND_OF_CARDS].tolist()
TREYS_CARDS = [Card.new(name) for name in CARD_NAMES]
CARD_INDEX = {name: card for card, name in enumerate(CARD_NAMES)}
EVALUATOR = Evaluator()

PlayHand = Callable[[list[int], list[int], int, int], list[int]]
"""Stacks and each player's loosest group in order of action, and the blinds, give the stacks after."""


def play_tournament(play_hand: PlayHand, groups: list[int]) -> int:
    """Play the paper's structure to its end, and return the number of hands."""
    stacks, hands = [Structure().chips] * len(groups), 0
    for small, big, *_, length in Structure().schedule().levels.tolist():
        for _ in range(length):
            living = [pair for pair in zip(play_hand(stacks, groups, small, big), groups, strict=True) if pair[0]]
            hands += 1
            if len(living) == 1:
                return hands
            stacks, groups = map(list, zip(*living[1:], living[0], strict=True))
    return hands


def treys_hand(stacks: list[int], groups: list[int], small: int, big: int) -> list[int]:
    players = len(stacks)
    cards = random.sample(range(52), 2 * players + 5)
    staked = [0] * (players - 2) + [min(small, stacks[-2]), min(big, stacks[-1])]
    highest, staying = max(staked), []
    for turn in range(players):
        if staked[turn] < min(stacks[turn], highest):
            if GROUP[cards[2 * turn]][cards[2 * turn + 1]] > groups[turn]:
                continue
            staked[turn] = stacks[turn]
            highest = max(highest, staked[turn])
        staying.append(turn)
    after = [stack - stake for stack, stake in zip(stacks, staked, strict=True)]
    if len(staying) == 1:
        after[staying[0]] += sum(staked)
        return after
    board = [TREYS_CARDS[card] for card in cards[-5:]]
    rank = {
        turn: EVALUATOR.evaluate([TREYS_CARDS[card] for card in cards[2 * turn : 2 * turn + 2]], board)
        for turn in staying
    }
    floor = 0
    for cap in sorted({staked[turn] for turn in staying}):
        pot = sum(max(min(stake, cap) - floor, 0) for stake in staked)
        best = min(rank[turn] for turn in staying if staked[turn] >= cap)
        winners = [turn for turn in staying if staked[turn] >= cap and rank[turn] == best]
        for turn in winners:
            after[turn] += pot // len(winners)
        after[winners[0]] += pot % len(winners)
        floor = cap
    return after


def pokerkit_hand(stacks: list[int], groups: list[int], small: int, big: int) -> list[int]:
    players = len(stacks)
    turns = [1, 0] if players == 2 else [players - 2, players - 1, *range(players - 2)]
    state = NoLimitTexasHoldem.create_state(
        tuple(Automation),
        True,
        0,
        (small, big),
        big,
        [stacks[turn] for turn in turns],
        players,
        mode=Mode.TOURNAMENT,
    )
    while state.status and (actor := state.actor_index) is not None:
        first, second = (CARD_INDEX[repr(card)] for card in state.hole_cards[actor])
        all_in = state.stacks[actor] + state.bets[actor]
        if state.checking_or_calling_amount and GROUP[first][second] > groups[turns[actor]]:
            state.fold()
        elif state.checking_or_calling_amount and state.can_complete_bet_or_raise_to(all_in):
            state.complete_bet_or_raise_to(all_in)
        else:
            state.check_or_call()
    return [int(state.stacks[turns.index(turn)]) for turn in range(players)]
