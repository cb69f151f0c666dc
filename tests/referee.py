"""PokerKit as the referee of traced hands."""

import random
import warnings
from collections import Counter

from pokerkit import Automation, Mode, NoLimitTexasHoldem, StandardHighHand

from poker.holdem.engine.structure import Structure
from poker.holdem.strategies.forms import RandomGenes
from poker.holdem.strategies.genes import chromosome
from poker.holdem.strategies.play import trace_tournament
from poker.holdem.strategies.rules import SCRIPTS, script
from poker.holdem.text.names import FOLD, NOT_ASKED, PUSH

BY_HAND = (Automation.HOLE_DEALING, Automation.BOARD_DEALING, Automation.CARD_BURNING)
AUTOMATIONS = tuple(automation for automation in Automation if automation not in BY_HAND)


def replay(hand):
    """The stacks after, in order of action. Fails if PokerKit disagrees on who had a choice."""
    players, (small, big, ante) = len(hand.stacks), hand.blinds
    turns = [1, 0] if players == 2 else [players - 2, players - 1, *range(players - 2)]
    stacks = [hand.stacks[turn] for turn in turns]
    if hand.is_big_ante and not hand.ante_first:  # PokerKit takes the ante first, so it is told what the blind leaves
        ante = min(ante, max(hand.stacks[-1] - big, 0))
    state = NoLimitTexasHoldem.create_state(
        AUTOMATIONS,
        not hand.is_big_ante,
        {1: ante} if hand.is_big_ante else ante,
        (small, big),
        big,
        stacks,
        players,
        mode=Mode.TOURNAMENT,
    )
    for turn in turns:
        state.deal_hole(hand.holdings[turn])
    board, asked = [hand.board[:6], hand.board[6:8], hand.board[8:]], set()
    while state.status:
        if state.can_burn_card("??"):
            state.burn_card("??")
            state.deal_board(board.pop(0))
        elif not state.checking_or_calling_amount:
            state.check_or_call()
        else:
            actor = state.actor_index
            asked.add(turns[actor])
            all_in = state.stacks[actor] + state.bets[actor]
            if hand.choices[turns[actor]] == FOLD:
                state.fold()
            elif state.can_complete_bet_or_raise_to(all_in):
                state.complete_bet_or_raise_to(all_in)
            else:
                state.check_or_call()
    assert asked == {turn for turn, choice in enumerate(hand.choices) if choice != NOT_ASKED}, hand
    return tuple(state.stacks[turns.index(turn)] for turn in range(players))


def kinds(hand):
    players, (small, big, ante) = len(hand.stacks), hand.blinds
    each = 0 if hand.is_big_ante else ante
    due = [each] * (players - 2) + [each + small, ante + big]
    staked = [s if c == PUSH else min(s, d) for s, c, d in zip(hand.stacks, hand.choices, due, strict=True)]
    staying = [turn for turn, choice in enumerate(hand.choices) if choice != FOLD]
    found = {f"{players} players"}
    found |= {"ante"} if ante else set()
    found |= {"big-blind ante"} if ante and hand.is_big_ante else set()
    is_short = ante and hand.is_big_ante and hand.stacks[-1] < ante + big
    found |= {"short, ante first" if hand.ante_first else "short, blind first"} if is_short else set()
    found |= {"equal blinds"} if small == big else set()
    found |= {"short ante"} if min(hand.stacks) < ante else set()
    found |= {"short blind"} if hand.stacks[-1] < due[-1] or hand.stacks[-2] < due[-2] else set()
    found |= {"multiway side pot"} if len(set(sorted(staked[turn] for turn in staying)[:-1])) > 1 else set()
    if len(staying) > 1:
        hands = [StandardHighHand.from_game(hand.holdings[turn], hand.board) for turn in staying]
        winners = [turn for turn, own in zip(staying, hands, strict=True) if own == max(hands)]
        if len(winners) > 1:
            cap = min(staked[turn] for turn in winners)
            found |= {"tie", *(["odd chips"] if sum(min(stake, cap) for stake in staked) % len(winners) else [])}
    return found


def varied_hands(seed):
    """Endless hands from odd structures, with stacks often within reach of the blinds."""
    source = random.Random(seed)
    while True:
        levels, small = [], source.randint(1, 30)
        for _ in range(source.randint(1, 6)):
            big = max(source.choice([small, *[2 * small + small % 2] * 4]), levels[-1][1] if levels else 0)
            levels.append((small, big, source.choice([0, 0, source.randint(1, 2 * small)])))
            small += source.randint(1, 2 * small)
        structure = Structure(
            seats=source.choice([*range(2, 11), 10, 10]),
            chips=source.randint(20, 900),
            hands_per_level=3,
            levels=levels,
            ante=source.choice(["each", "big-blind"]),
            ante_first=source.random() < 0.4,
        )
        pool = [RandomGenes(), *(chromosome([gene] * 16) for gene in (1, 3, 8))]
        pool += [script(name) for name in SCRIPTS] if source.random() < 0.05 else []
        yield from trace_tournament(structure, source.choices(pool, k=structure.seats), source.getrandbits(60))[:40]


def referee(hands):
    counts = Counter()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for hand in hands:
            assert replay(hand) == hand.stacks_after, hand
            counts.update(kinds(hand))
    return counts
