"""A player with a table of the 169 hands before the flop, and a network of rectified units after it.

Both give *preferences*: for each legal fold and raise, the log of its chance over that of calling.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from poker.arrays import Floats, Ints
from poker.flop.betting import CALL, DECISIONS, FOLD, LEGAL, OPENINGS, RAISE
from poker.flop.features import FEATURES, features_of
from poker.flop.flops import Flops
from poker.flop.strategy import Strategy
from poker.holdem.cards.deck import HANDS
from poker.jit import kernel

_HAS_PREFERENCE = LEGAL & (np.arange(3) != CALL)
PREFERENCES = int(_HAS_PREFERENCE.sum())
OPENING_PREFERENCES = int(_HAS_PREFERENCE[:OPENINGS].sum())
COLUMNS = (_HAS_PREFERENCE.cumsum().reshape(-1, 3) - 1).astype(np.uint8)  # of each legal fold's and raise's preference
TABLE_SCALE = 60.0  # a table's gene acts alone, so it needs larger steps than a weight does
_STRONGEST = 30  # preference. Beyond it, chances would become too small for single precision


def layer_shapes(hidden: Sequence[int]) -> list[tuple[int, int]]:
    """The table's shape, and then each layer's (inputs, outputs)."""
    return [(HANDS, OPENING_PREFERENCES), *pairwise([FEATURES, *hidden, PREFERENCES - OPENING_PREFERENCES])]


def gene_count(hidden: Sequence[int]) -> int:
    return sum(rows * columns for rows, columns in layer_shapes(hidden))


class Network:
    """One player, from genes that are its table and its layers, flattened and joined."""

    def __init__(self, genes: Floats, hidden: Sequence[int]) -> None:
        shapes = layer_shapes(hidden)
        parts = np.split(np.asarray(genes, np.float32), np.cumsum([rows * columns for rows, columns in shapes])[:-1])
        self.table, *self.layers = (part.reshape(shape) for part, shape in zip(parts, shapes, strict=True))

    def layer_inputs(self, features: Floats) -> list[Floats]:
        inputs = [features]
        for layer in self.layers[:-1]:
            sums = inputs[-1] @ layer
            inputs.append(np.maximum(sums, np.zeros(sums.shape[1], np.float32), out=sums))
        return inputs

    def preferences(self, hands: Ints, last_inputs: Floats) -> Floats:
        """(views, PREFERENCES)"""
        return np.hstack([(TABLE_SCALE * self.table)[hands], last_inputs @ self.layers[-1]])


class Networks(Strategy):
    def __init__(self, flops: Flops, genomes: Floats, weights: Floats, hidden: Sequence[int]) -> None:
        super().__init__(flops, weights)
        self._members = [Network(genes, hidden) for genes in genomes]

    def member_chances(self, member: int, views: Ints) -> Floats:
        network = self._members[member]
        last_inputs = network.layer_inputs(features_of(self.flops, views))[-1]
        return chances_of(network.preferences(self.flops.hands[views], last_inputs))


def chances_of(preferences: Floats) -> Floats:
    """(rows, DECISIONS, 3): the softmax over each decision's legal actions."""
    odds = np.clip(preferences, -_STRONGEST, _STRONGEST)
    chances = np.empty((len(odds), DECISIONS, 3), np.float32)
    _normalise(np.exp(odds, out=odds), chances)
    return chances


@kernel
def _normalise(odds: Floats, chances: Floats) -> None:
    for row in range(len(odds)):
        for decision in range(DECISIONS):
            folds = odds[row, COLUMNS[decision, FOLD]] if LEGAL[decision, FOLD] else np.float32(0)
            raises = odds[row, COLUMNS[decision, RAISE]] if LEGAL[decision, RAISE] else np.float32(0)
            calls, out = np.float32(1) / (np.float32(1) + folds + raises), chances[row, decision]
            out[FOLD], out[CALL], out[RAISE] = folds * calls, calls, raises * calls
