"""Credit for a network's single decisions, from dealt hands.

Some holdings are dealt on each of some flops. Every pair of them that share no card is a deal, and on each deal every line
of betting is played out, weighted by the players' chances. An action's credit is what it won on those deals over what
another action would have won. No best response and no list of all the deals plays any part.
"""

import numpy as np

from poker.arrays import Floats, Ints
from poker.flop.betting import CALL, DECISIONS, FOLD, LEGAL, OPENINGS, OTHER_MOVES, OWN_MOVES, RAISE
from poker.flop.features import features_of
from poker.flop.flops import Flops
from poker.flop.network import COLUMNS, OPENING_PREFERENCES, Network, chances_of
from poker.flop.plans import add_by_hand, earnings_against, plans_of
from poker.flop.strategy import Strategy
from poker.jit import inline, kernel

_MOST_HOLDINGS = 84  # on one flop
DEALS_A_FLOP = _MOST_HOLDINGS * (_MOST_HOLDINGS - 1)  # in either blind. A few of them share a card, and are skipped
_UNREACHED = np.float32(0.05)  # the weight of a decision that the player's own choices never lead to
# A softmax barely moves an action that has become rare. After the flop, an action that gains is moved as if it were
# this much likelier. A table's credit is noisier, and favouring gains would lift bad hands, so it gets an even floor.
_REVIVAL, _TABLE_FLOOR = np.float32(0.06), np.float32(1e-4)


def deal_views(flops: Flops, deals: int, generator: np.random.Generator) -> Ints:
    """(flops, holdings) of views, for at most so many deals but at least two.

    Each view is as likely as in a fair deal. The flops and the holdings' strengths are spread evenly, to lessen luck.
    """
    holdings = max(
        size for size in range(2, _MOST_HOLDINGS + 1) if flops.width % size == 0 and size * (size - 1) <= max(deals, 2)
    )
    count, stride = max(deals // (holdings * (holdings - 1)), 1), flops.width // holdings
    running = flops.chances.cumsum()
    drawn = np.searchsorted(running, (np.arange(count) + generator.random(count)) / count * running[-1])
    places = stride * np.arange(holdings) + generator.integers(stride, size=(count, holdings))
    return np.asarray(drawn[:, None] * flops.width + places)


def credit_gradient(
    flops: Flops,
    dealt: Ints,
    learner: Network,
    anchor: Network,
    *,
    pull: float,
    spreading: float,
    rival: Strategy | None = None,
) -> Floats:
    """(genes,): the direction in which the learner's credit rises, against the rival or else against itself.

    Args:
        flops: The deck.
        dealt: (flops, holdings) of views.
        learner: Who gets the credit.
        anchor: Each action is charged `pull` big blinds times the log of its chance over this player's.
        pull: See `anchor`.
        spreading: The same charge, with uniform play as the anchor.
        rival: The opponent, which has one member.
    """
    views = dealt.ravel()
    hands, features = flops.hands[views], features_of(flops, views)
    inputs = learner.layer_inputs(features)
    preferences = learner.preferences(hands, inputs[-1])
    anchored = anchor.preferences(hands, anchor.layer_inputs(features)[-1])
    charges = np.float32(pull + spreading) * preferences - np.float32(pull) * anchored
    chances = chances_of(preferences)
    plans = plans_of(chances)
    opposing = plans if rival is None else plans_of(rival.member_chances(0, views))
    earnings, met = earnings_against(flops, dealt, opposing)
    credit = np.empty_like(preferences)
    _credit_decisions(earnings, met, plans, chances, charges, credit)

    table = np.zeros_like(learner.table)
    add_by_hand(hands, credit, 1.0, table)
    layers, directions = [], credit[:, OPENING_PREFERENCES:]
    for depth in reversed(range(len(learner.layers))):
        layers.append(inputs[depth].T @ directions)
        if depth:
            directions = directions @ learner.layers[depth].T
            directions *= inputs[depth] > 0
    return np.asarray(np.concatenate([table, *reversed(layers)], axis=None) / np.float32(len(views)))


@inline
def _shift(gain: np.float32, to: np.float32, away: np.float32, is_opening: bool) -> np.float32:
    """How far to move from one action to another that gains so much over it, given the chances of the two."""
    if is_opening:
        return gain * (to * away + _TABLE_FLOOR)
    return gain * (to * away + _REVIVAL * (away if gain > 0 else to))


@kernel
def _credit_decisions(
    earnings: Floats, met: Floats, plans: Floats, chances: Floats, charges: Floats, credit: Floats
) -> None:
    """From the last decision back, find each preference's credit, and add the decision's worth to the move before it."""
    for row in range(len(earnings)):
        earned = earnings[row]
        for decision in range(DECISIONS - 1, -1, -1):
            chance, moves = chances[row, decision], 3 * decision
            folds, calls, raises = chance[FOLD], chance[CALL], chance[RAISE]
            folding, calling, raising = earned[moves + FOLD], earned[moves + CALL], earned[moves + RAISE]
            earned[OWN_MOVES[decision]] += folds * folding + calls * calling + raises * raising
            opponents, is_opening = met[row, OTHER_MOVES[decision]], decision < OPENINGS
            weight = _UNREACHED + (np.float32(1) - _UNREACHED) * plans[row, OWN_MOVES[decision]]
            fold_column, raise_column = COLUMNS[decision, FOLD], COLUMNS[decision, RAISE]
            if LEGAL[decision, FOLD]:
                folding -= opponents * charges[row, fold_column]
                credit[row, fold_column] = weight * _shift(folding - calling, folds, calls, is_opening)
            if LEGAL[decision, RAISE]:
                raising -= opponents * charges[row, raise_column]
                credit[row, raise_column] = weight * _shift(raising - calling, raises, calls, is_opening)
            if LEGAL[decision, FOLD] and LEGAL[decision, RAISE]:
                between = weight * _shift(raising - folding, raises, folds, is_opening)
                credit[row, raise_column] += between
                credit[row, fold_column] -= between
