"""The exact best response to a player that treats the suits alike."""

from collections.abc import Callable

import numpy as np

from poker.arrays import Floats, Ints
from poker.flop.betting import CALL, DECISIONS, EMPTY_MOVES, FOLD, LEGAL, MOVES, OPENINGS, OWN_MOVES, RAISE
from poker.flop.flops import Flops
from poker.flop.plans import add_by_hand, earnings_against
from poker.holdem.cards.deck import HANDS
from poker.jit import kernel


def best_response_wins(flops: Flops, plans: Callable[[Ints], Floats]) -> tuple[float, float]:
    """Big blinds a hand, in the small blind and in the big blind. Their sum is the NashConv.

    Args:
        flops: The deck.
        plans: Gives the (views, MOVES) plans of the player to beat.
    """
    by_hand = np.zeros((HANDS, MOVES))
    for flop, chance in enumerate(flops.chances):
        views = flops.views_on(flop)
        earnings, _ = earnings_against(flops, views[None], plans(views))
        _choose_best(earnings, OPENINGS, DECISIONS)
        add_by_hand(flops.hands[views], earnings, chance, by_hand)
    _choose_best(by_hand, 0, OPENINGS)  # before the flop, one choice must serve for every flop
    small_blind, big_blind = by_hand[:, EMPTY_MOVES].sum(axis=0) / flops.deals
    return float(small_blind), float(big_blind)


@kernel
def _choose_best(earnings: Floats, first: int, end: int) -> None:
    """From the last of these decisions back, add the best action's earnings to the move that led to the decision."""
    for row in range(len(earnings)):
        earned = earnings[row]
        for decision in range(end - 1, first - 1, -1):
            best = earned[3 * decision + CALL]
            for action in (FOLD, RAISE):
                if LEGAL[decision, action]:
                    best = max(best, earned[3 * decision + action])
            earned[OWN_MOVES[decision]] += best
