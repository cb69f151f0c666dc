"""What a player remembers through a match, and which style it takes in each hand."""

from typing import Any

import numpy as np

from poker.chance import Word, uniform, word
from poker.jit import inline, signed
from poker.sum_poker.players import BLUFFS_LOTS, CALC_MUCH, MIDDLE, PLAYER_CALC, PMC, SIMPLE_SHARE, TIGHT, TMB

Record = Any  # a row of a structured array
NEVER_BET = 11
_GAPS = 37  # the opponent's up cards less one's own, from -18 to 18
_FIRST_WEIGHT = 100

MIND = np.dtype(
    [
        ("lowest_bet", np.int8, _GAPS),  # the lowest down card that the opponent has bet on, by gap
        ("spent", np.int64, (2, _GAPS)),  # by round and gap: what it put in from then on
        ("times", np.int64, (2, _GAPS)),
        ("weights", np.int64, 3),  # TMB's and PMC's, one a persona
        ("persona", np.int64),  # the rest is for this hand
        ("style", np.int64),
        ("is_simple", bool),
        ("coin", bool),
    ],
    align=True,
)


@inline
def gap(up: int, opponent_up: int) -> Word:
    return Word(opponent_up - up + _GAPS // 2)


@inline
def forget_bets(mind: Record) -> None:
    for index in range(_GAPS):
        mind.lowest_bet[index] = NEVER_BET


@inline
def start_match(mind: Record) -> None:
    forget_bets(mind)
    for index in range(_GAPS):
        for stage in range(2):
            mind.spent[stage, index] = mind.times[stage, index] = 0
    for persona in range(3):
        mind.weights[persona] = _FIRST_WEIGHT


@inline
def start_hand(mind: Record, traits: Record, source: Word) -> None:
    """Draw the player's style and moods for one hand, from words 0 to 2 of the source."""
    mind.style, mind.persona, simple_rate = traits.style, 0, traits.simple_rate
    if traits.style in (TMB, PMC):
        weights = mind.weights
        ticket = uniform(word(source, 0)) * (weights[0] + weights[1] + weights[2])
        mind.persona = signed(ticket >= weights[0]) + signed(ticket >= weights[0] + weights[1])
        personas = (TIGHT, MIDDLE, BLUFFS_LOTS) if traits.style == TMB else (PLAYER_CALC, CALC_MUCH, CALC_MUCH)
        mind.style = personas[mind.persona]
        simple_rate = SIMPLE_SHARE if traits.style == PMC and mind.persona == 1 else 0.0
    bits = word(source, 1)
    mind.is_simple, mind.coin = uniform(bits) < simple_rate, bits & Word(1) == 1
    if traits.forget_rate and uniform(word(source, 2)) < traits.forget_rate:
        forget_bets(mind)


@inline
def learn_round(mind: Record, stage: int, up_gap: Word, opponent_down: int, it_bet: bool, it_spent: int) -> None:
    mind.lowest_bet[up_gap] = min(mind.lowest_bet[up_gap], opponent_down if it_bet else NEVER_BET)
    mind.spent[stage, up_gap] += it_spent
    mind.times[stage, up_gap] += 1


@inline
def learn_result(mind: Record, dollars: int) -> None:
    mind.weights[Word(mind.persona)] = max(mind.weights[Word(mind.persona)] + dollars, 1)
