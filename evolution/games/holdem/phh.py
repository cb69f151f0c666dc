"""Traced hands as records of the Poker Hand History format (phh.readthedocs.io)."""

from collections.abc import Sequence
from typing import Any

from poker.holdem.engine.trace import Hand
from poker.holdem.text.names import FOLD, PUSH


def hand_history(hand: Hand, names: Sequence[str]) -> dict[str, Any]:
    """`names` go by seat. The format lists players from the left of the button.

    Its antes go in before the blinds, so a short big blind's is written as the amount that it really paid.
    """
    players, (small, big, ante) = len(hand.seats), hand.blinds
    turns = [1, 0] if players == 2 else [players - 2, players - 1, *range(players - 2)]
    return {
        "variant": "NT",
        "ante_trimming_status": not hand.is_big_ante,
        "antes": [0, hand.big_ante_paid] + [0] * (players - 2) if hand.is_big_ante else [ante] * players,
        "blinds_or_straddles": [small, big] + [0] * (players - 2),
        "min_bet": big,
        "starting_stacks": [hand.stacks[turn] for turn in turns],
        "actions": _actions(hand, turns),
        "hand": hand.number,
        "level": hand.level,
        "players": [names[hand.seats[turn]] for turn in turns],
        "finishing_stacks": [hand.stacks_after[turn] for turn in turns],
    }


def _actions(hand: Hand, turns: list[int]) -> list[str]:
    players, (small, big, ante) = len(turns), hand.blinds
    label = {turn: f"p{number}" for number, turn in enumerate(turns, 1)}
    antes = [0] * (players - 1) + [hand.big_ante_paid] if hand.is_big_ante else [ante] * players
    most = [max(stack - paid, 0) for stack, paid in zip(hand.stacks, antes, strict=True)]
    bets = [min(chips, blind) for chips, blind in zip(most, [0] * (players - 2) + [small, big], strict=True)]
    actions, live = [f"d dh {label[turn]} {hand.holdings[turn]}" for turn in turns], set(range(players))
    can_bet = [turn for turn in range(players) if bets[turn] < min(most[turn], sorted(most)[-2])]
    if players == 2 and small == big:
        can_bet.reverse()  # both check, and with no larger blind to follow, PokerKit starts from the first listed
    for turn in can_bet:
        if hand.choices[turn] == FOLD:
            live.remove(turn)
            actions.append(f"{label[turn]} f")
        elif hand.choices[turn] == PUSH:
            # All-in is a raise only if someone could match more than the present bet.
            is_raise = min(most[turn], max(most[other] for other in live - {turn})) > max(bets)
            bets[turn] = most[turn] if is_raise else min(most[turn], max(bets))
            actions.append(f"{label[turn]} cbr {most[turn]}" if is_raise else f"{label[turn]} cc")
        elif len(live) > 1 and len(can_bet) > 1:
            actions.append(f"{label[turn]} cc")
    if len(live) == 1:
        return actions
    shows = [f"{label[turn]} sm {hand.holdings[turn]}" for turn in turns if turn in live]
    checks = [f"{label[turn]} cc" for turn in turns if turn in live and bets[turn] < most[turn]]
    streets = [f"d db {cards}" for cards in (hand.board[:6], hand.board[6:8], hand.board[8:])]
    if len(checks) < 2:
        return actions + shows + streets
    return actions + [action for street in streets for action in (street, *checks)] + shows
