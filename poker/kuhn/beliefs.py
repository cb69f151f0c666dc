"""The adaptive player's picture of its opponent: weighted guesses at its plan in each seat.

Guesses come in kinds, and what one seat shows of the kind carries over to the other. No known robot shaped them.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from poker.arrays import Floats, Ints
from poker.jit import inline
from poker.kuhn.equilibrium import nearest_optimum
from poker.kuhn.game import Game

KINDS = ("optimal", "nearly optimal", "pure", "anything")
PRIOR = np.array([0.4, 0.1, 0.2, 0.3])
OPTIMAL = 0
_SLIP = 1e-4  # no observation rules a guess out for good: the opponent may change


class Guesses(NamedTuple):
    plans: Floats  # (its seat, plan entry, guess)
    starts: Ints  # where each kind begins, and the end


class Belief(NamedTuple):
    weights: Floats  # (its seat, guess): summing to 1 within each kind
    kinds: Floats
    means: Floats  # (its seat, kind, plan entry)


class Observation(NamedTuple):
    """An opponent's action. With card `c` its probability was `base + first * plan[1 + c] + second * plan[1 + ranks + c]`."""

    base: int
    first: int
    second: int


@lru_cache(maxsize=8)
def guesses(game: Game) -> Guesses:
    generator, size = np.random.default_rng(0), game.seat_size
    optimal = np.array([nearest_optimum(game, dna) for dna in generator.random((12, 2 * size)).round()])
    near = np.clip(generator.choice(optimal, 128) + generator.normal(0, 0.15, (128, 2 * size)), 0, 1)
    pure = np.arange(2**size)[:, None] >> np.arange(size) & 1 if size <= 8 else generator.integers(2, size=(256, size))
    kinds = [optimal, near, np.tile(pure, 2), generator.beta(0.6, 0.6, (600, 2 * size))]
    plans = np.ascontiguousarray(np.swapaxes(game.both_plans(np.vstack(kinds)), 1, 2))
    return Guesses(plans, np.cumsum([0, *map(len, kinds)]))


def blank_belief(known: Guesses) -> Belief:
    _, entries, count = known.plans.shape
    return Belief(np.zeros((2, count)), np.zeros(len(KINDS)), np.zeros((2, len(KINDS), entries)))


@inline
def reset(belief: Belief, known: Guesses) -> None:
    belief.weights[:] = 1.0
    for kind in range(len(PRIOR)):
        belief.kinds[kind] = PRIOR[kind]
        for seat in range(2):
            _summarise(belief, known, seat, kind)


@inline
def _summarise(belief: Belief, known: Guesses, seat: int, kind: int) -> float:
    """Rescale one kind's weights, take its mean plan, and return what the weights had summed to."""
    weights, mean = belief.weights[seat, known.starts[kind] : known.starts[kind + 1]], belief.means[seat, kind]
    for entry in range(len(mean)):
        values, total = known.plans[seat, entry, known.starts[kind] :], 0.0
        for guess in range(len(weights)):
            total += weights[guess] * values[guess]
        mean[entry] = total
    total = float(mean[0])
    for guess in range(len(weights)):
        weights[guess] = weights[guess] / total + 1e-200  # never subnormal, which is slow
    for entry in range(len(mean)):
        mean[entry] /= total
    return total


@inline
def update(belief: Belief, known: Guesses, seat: int, seen: Observation, cards: Floats, likelihood: Floats) -> None:
    """Update the belief by Bayes' rule. `cards` has the chance of each card that the opponent may have held."""
    likelihood[:] = _SLIP
    for card in range(len(cards)):
        if cards[card]:
            first, second = known.plans[seat, 1 + card], known.plans[seat, 1 + len(cards) + card]
            for guess in range(len(likelihood)):
                likelihood[guess] += cards[card] * (seen.base + seen.first * first[guess] + seen.second * second[guess])
    weights, total = belief.weights[seat], 0.0
    for guess in range(len(likelihood)):
        weights[guess] *= likelihood[guess]
    for kind in range(len(PRIOR)):
        belief.kinds[kind] *= _summarise(belief, known, seat, kind)
        total += belief.kinds[kind]
    for kind in range(len(PRIOR)):
        belief.kinds[kind] = max(belief.kinds[kind] / total, 1e-100)


@inline
def expected_plan(belief: Belief, seat: int, plan: Floats) -> None:
    for entry in range(len(plan)):
        plan[entry] = 0.0
        for kind in range(len(PRIOR)):
            plan[entry] += belief.kinds[kind] * belief.means[seat, kind, entry]
