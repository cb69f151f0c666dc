"""Plans, and what each move earns against them. `poker.flop.betting` says what a plan and a move are."""

import numpy as np

from poker.arrays import Floats, Ints
from poker.flop.betting import DECISIONS, EMPTY_MOVES, IS_FOLDED, MOVES, OTHER_MOVES, OWN_MOVES, STAKES
from poker.flop.flops import Flops
from poker.jit import kernel

_FOLDS = np.flatnonzero(IS_FOLDED).astype(np.uint8)
_SHOWDOWNS = (DECISIONS + np.flatnonzero(~IS_FOLDED[DECISIONS:])).astype(np.uint8)


def plans_of(chances: Floats) -> Floats:
    """(rows, MOVES), from the (rows, DECISIONS, 3) chances of each action."""
    plans = np.zeros((len(chances), MOVES), np.float32)
    _multiply_along(chances, plans)
    return plans


@kernel
def _multiply_along(chances: Floats, plans: Floats) -> None:
    for row in range(len(plans)):
        plan = plans[row]
        plan[EMPTY_MOVES[0]] = plan[EMPTY_MOVES[1]] = 1
        for decision in range(DECISIONS):
            reach = plan[OWN_MOVES[decision]]
            for action in range(3):
                plan[3 * decision + action] = reach * chances[row, decision, action]


def earnings_against(flops: Flops, views: Ints, plans: Floats) -> tuple[Floats, Floats]:
    """What each of (flops, holdings) of views earns, summed over the other views on its flop, who follow the plans.

    Returns:
        Two of (views, MOVES). The first is what the hands pay in which a move is the player's last.
        The second is how many of its opponents make each move.
    """
    leads, met = (each.reshape(-1, MOVES) for each in flops.meet(views, plans.reshape(*views.shape, MOVES)))
    earnings = np.zeros_like(leads)
    _pay_endings(leads, met, earnings)
    return earnings, met


@kernel
def _pay_endings(leads: Floats, met: Floats, earnings: Floats) -> None:
    for row in range(len(earnings)):
        earned = earnings[row]
        for ending in _FOLDS:
            folder, winner = OWN_MOVES[ending], OTHER_MOVES[ending]
            earned[folder] -= STAKES[ending] * met[row, winner]
            earned[winner] += STAKES[ending] * met[row, folder]
        for ending in _SHOWDOWNS:
            first, second = OWN_MOVES[ending], OTHER_MOVES[ending]
            earned[first] += STAKES[ending] * leads[row, second]
            earned[second] += STAKES[ending] * leads[row, first]


@kernel
def add_by_hand(hands: Ints, rows: Floats, weight: float, totals: Floats) -> None:
    """Add each of the rows, times the weight, to its hand's row of the (169, columns) totals."""
    for row in range(len(rows)):
        total, added = totals[hands[row]], rows[row]
        for column in range(len(total)):
            total[column] += weight * added[column]
