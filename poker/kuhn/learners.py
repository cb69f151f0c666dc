"""Lazaric's three Q-learners: with no model, with one, and with one only once it is reliable."""

import numpy as np

from poker.arrays import Floats, Ints
from poker.chance import Word, below, stream, uniform, word
from poker.jit import inline, kernel, signed
from poker.kuhn.modelling import BET, PASS, action_values

LEARNERS = ("no model", "model", "reliable model")
NO_MODEL, MODEL, RELIABLE = range(3)
ALPHA, EPSILON, RELIABLE_ERROR = 0.05, 0.2, 0.1


def learning_curves(opponent: Floats, checkpoints: Ints, *, runs: int, seed: int) -> Floats:
    """(runs, learners, checkpoints): the exact value of the greedy policy after so many hands, in rising order.

    The three learners of a run get the same cards.
    """
    curves = np.zeros((runs, len(LEARNERS), len(checkpoints)))
    working = np.zeros((3, 3, 2)), np.zeros((3, 2))
    _learn(np.array(opponent), action_values(opponent), np.array(checkpoints), Word(seed), *working, curves)
    return curves


@kernel
def _learn(
    opponent: Floats, values: Floats, checkpoints: Ints, seed: Word, q: Floats, seen: Floats, curves: Floats
) -> None:
    """Fill in `curves`. `q` is (our card, their action or 2 for either, our action); `seen` is (their card, their action)."""
    for run in range(len(curves)):
        source = stream(seed + Word(run), 0)
        for learner in range(3):
            q[:], seen[:] = 0.0, 0.0
            trusts, hand = learner == MODEL, 0
            for point in range(len(checkpoints)):
                while hand < checkpoints[point]:
                    _play_hand(opponent, q, seen, trusts, word(source, hand))
                    trusts = trusts or (learner == RELIABLE and _model_variance(seen) <= RELIABLE_ERROR**2)
                    hand += 1
                curves[run, learner, point] = _greedy_value(values, q, trusts)


@inline
def _play_hand(opponent: Floats, q: Floats, seen: Floats, trusts: bool, bits: Word) -> None:
    our_card, bits = below(bits, 3)
    offset, bits = below(bits, 2)
    coin, bits = below(bits, 2)
    exploring, bits = below(bits, 1000)
    its_card = (our_card + 1 + offset) % 3
    opening = signed(uniform(bits) < opponent[its_card])
    row = q[Word(our_card), Word(opening if trusts else 2)]
    action = coin if (exploring < 1000 * EPSILON) | (row[BET] == row[PASS]) else signed(row[BET] > row[PASS])
    showdown, calls = 1.0 if our_card > its_card else -1.0, uniform(word(bits, 1)) < opponent[its_card]
    if_bet, if_pass = 2 * showdown if opening | calls else 1.0, -1.0 if opening else showdown
    reward = if_bet if action else if_pass
    for state in (opening, 2):
        q[Word(our_card), Word(state), Word(action)] += ALPHA * (reward - q[Word(our_card), Word(state), Word(action)])
    seen[Word(its_card), Word(opening)] += 1


@inline
def _model_variance(seen: Floats) -> float:
    variance = 0.0
    for card in range(3):
        hands = seen[card, PASS] + seen[card, BET]
        mean = (seen[card, BET] + 1) / (hands + 2)
        variance += mean * (1 - mean) / (hands + 3)
    return variance


@inline
def _greedy_value(values: Floats, q: Floats, trusts: bool) -> float:
    total = 0.0
    for card in range(3):
        for opening in range(2):
            row = q[card, opening if trusts else 2]
            bets = 0.5 if row[BET] == row[PASS] else 1.0 if row[BET] > row[PASS] else 0.0
            total += bets * values[card, opening, BET] + (1 - bets) * values[card, opening, PASS]
    return total
