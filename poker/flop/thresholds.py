"""A player made of thresholds on the strength of its hand, from 0 to 1. It never chooses at random.

Before the flop, strength is the share of holdings that are worse. After it, strength is the equity against any two cards.
A hand raises from one threshold up, else calls from another up, else folds. It also bluffs below a third.
"""

from functools import cached_property

import numpy as np

from poker.arrays import Floats, Ints, Seeds
from poker.flop.betting import CALL, DECISIONS, FOLD, LEGAL, MOVES, OPENINGS, RAISE, SEAT_NAMES, STATES, State
from poker.flop.flops import LEVELS, Flops
from poker.flop.plans import plans_of
from poker.flop.strategy import Strategy
from poker.holdem.cards.deck import HANDS
from poker.jit import inline, kernel

CALL_FROM, RAISE_FROM, BLUFF_BELOW = KINDS = "call from", "raise from", "bluff below"
_WITHOUT_A_GENE = 0.0, 2.0, 0.0  # where folding or raising is illegal, or bluffing is left out
_MEMBERS_AT_ONCE = 64


def _label(state: State, kind: str) -> str | None:
    """The name of the gene that decides this, if one does. On the flop, lines with pots of a like size share genes."""
    may_fold, _, may_raise = state.legal
    may_bluff = state.is_on_flop and state.round.count("r") < 2
    if not {CALL_FROM: may_fold, RAISE_FROM: may_raise, BLUFF_BELOW: may_bluff}[kind]:
        return None
    was_reraised = state.betting.partition("/")[0].count("r") > 1
    street = "pre-flop" if not state.is_on_flop else "large pot" if was_reraised else "small pot"
    return f"{street} {SEAT_NAMES[state.seat]} {f'after {state.round}' if state.round else 'first'}: {kind}"


_LABELS = [[_label(state, kind) for state in STATES[:DECISIONS]] for kind in KINDS]
GENE_LABELS = tuple(dict.fromkeys(filter(None, (label for labels in zip(*_LABELS, strict=True) for label in labels))))
_GENES = np.array(
    [
        [GENE_LABELS.index(label) if label else len(GENE_LABELS) + kind for label in labels]
        for kind, labels in enumerate(_LABELS)
    ]
)


def by_bets_faced(calls: list[float], raises: list[float], bluffs: list[float]) -> Floats:
    """Genes that depend only on how many bets and raises the round has had: each list starts from none."""
    genes = np.zeros(len(GENE_LABELS) + len(KINDS))
    for places, thresholds in zip(_GENES, (calls, raises, bluffs), strict=True):
        genes[places] = [thresholds[min(state.round.count("r"), len(thresholds) - 1)] for state in STATES[:DECISIONS]]
    return genes[: len(GENE_LABELS)]


class Thresholds(Strategy):
    def __init__(self, flops: Flops, genomes: Floats, weights: Floats) -> None:
        super().__init__(flops, weights)
        padded = np.hstack([genomes, np.tile(_WITHOUT_A_GENE, (len(genomes), 1))])
        self._thresholds = padded.astype(np.float32).take(_GENES, axis=1)  # (members, kinds, decisions)

    def _choices(self, members: Ints, hands: Ints, levels: Ints) -> Ints:
        choices = np.empty((len(hands), DECISIONS), np.uint8)
        _choose(self._thresholds, members, self.flops.hand_percentiles[hands], (levels + 0.5) / LEVELS, choices)
        return choices

    def choices(self, members: Ints, views: Ints, streams: Seeds | None = None) -> Ints:
        return self._choices(members, self.flops.hands[views], self.flops.levels[views])

    def member_chances(self, member: int, views: Ints) -> Floats:
        return _as_chances(self.choices(np.full(len(views), member), views))

    def plans(self, views: Ints) -> Floats:
        return np.asarray(self._plan_table[self.flops.hands[views], self.flops.levels[views]])

    @cached_property
    def _plan_table(self) -> Floats:
        """(169, LEVELS, MOVES). A member's plan is a factor for the hand times one for the level, so a mixture's is a
        product of matrices, and the judge takes hardly longer for hundreds of members than for one.
        """
        table, drawn = np.zeros((MOVES, HANDS, LEVELS), np.float32), np.flatnonzero(self.weights)
        for members in np.split(drawn, range(_MEMBERS_AT_ONCE, len(drawn), _MEMBERS_AT_ONCE)):
            by_hand = self._factors(members, HANDS, ignored=slice(OPENINGS, None))
            by_level = self._factors(members, LEVELS, ignored=slice(OPENINGS))
            table += by_hand.transpose(0, 2, 1) @ (by_level * self.weights[members, None].astype(np.float32))
        return np.ascontiguousarray(table.transpose(1, 2, 0))

    def _factors(self, members: Ints, count: int, ignored: slice) -> Floats:
        """(MOVES, members, count): the plans for each hand or level, as if every action at some decisions were certain."""
        numbers = np.tile(np.arange(count), len(members))
        chances = _as_chances(self._choices(np.repeat(members, count), numbers % HANDS, numbers))
        chances[:, ignored] = LEGAL[ignored]
        return np.ascontiguousarray(plans_of(chances).T).reshape(MOVES, len(members), count)


def _as_chances(choices: Ints) -> Floats:
    return np.eye(3, dtype=np.float32).take(choices, axis=0)


@kernel
def _choose(thresholds: Floats, members: Ints, before: Floats, after: Floats, choices: Ints) -> None:
    for row in range(len(choices)):
        _compare(thresholds[members[row]], np.float32(before[row]), 0, OPENINGS, choices[row])
        _compare(thresholds[members[row]], np.float32(after[row]), OPENINGS, DECISIONS, choices[row])


@inline
def _compare(thresholds: Floats, strength: np.float32, first: int, end: int, choices: Ints) -> None:
    calls, raises, bluffs, chosen = thresholds[0, first:], thresholds[1, first:], thresholds[2, first:], choices[first:]
    for place in range(end - first):
        passive = CALL if strength >= calls[place] else FOLD
        chosen[place] = RAISE if (strength >= raises[place]) | (strength < bluffs[place]) else passive
