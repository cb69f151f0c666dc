"""Whether a run that played its own kind plays well enough for its values to stand for good play."""

import numpy as np

from evolution.core.intervals import Estimate, student
from evolution.core.seeds import Seed
from evolution.games.holdem.values.contest import Contest, scattered_hands
from poker.holdem.solving.gains import Gains, regrets
from poker.holdem.solving.hand_tree import HandTree, OneHand, ranges_in
from poker.holdem.solving.worth import Icm
from poker.holdem.values.tables import Clock

MOST_LOSS = 0.002  # of the prizes, a hand. A trained chart loses about a tenth of that, and 16 genes well over it
_FEWEST_SPOTS, _MOST_SPOTS = 8, 60


def loss_a_hand(contest: Contest, seed: Seed) -> Estimate:
    """What a seat gives up in one hand among its copies, against its best reply under ICM, at scattered stacks.

    Spots are added until it is clear on which side of `MOST_LOSS` that lies.
    """
    structure, losses = contest.structure, list[float]()
    tables = scattered_hands(contest, _MOST_SPOTS, seed.generator()).tables
    levels = 1 + np.searchsorted(Clock.of(structure).ends[:-1], tables.played, side="right")
    for stacks, level in zip(tables.stacks, levels.tolist(), strict=True):
        tree = HandTree(OneHand(tuple(stacks[stacks > 0].tolist()), structure.blinds_at(level)))
        model = Gains(tree, Icm(structure.prize_shares))
        played = model.assess(ranges_in(tree, contest.forms[0], structure, level))
        losses.append(float((regrets(played.gains, played.ranges) * played.reach).sum()) * model.unit / tree.players)
        if len(losses) >= _FEWEST_SPOTS:
            loss = student(np.array(losses))
            if loss.high < MOST_LOSS / 2 or loss.low > MOST_LOSS:
                break
    return loss
