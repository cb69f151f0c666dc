"""Networks of rectified units that give each action a logit: their layers, and their form for the engines."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from evolution.core.arrays import Array
from evolution.core.networks import rectified, split_layers

MOST_LAYERS, MOST_UNITS = 3, 1024  # hidden ones


@dataclass(frozen=True)
class NetworkShape:
    """Its genes are its layers in turn. Each is (inputs + biases, outputs), and the last output predicts the payoff."""

    inputs: int
    hidden: tuple[int, ...]
    actions: int
    seats: int = 1  # that share it. Each has a bias of its own in the first layer

    @cached_property
    def layer_shapes(self) -> list[tuple[int, int]]:
        later = pairwise([*self.hidden, self.actions + 1])
        return [(self.inputs + self.seats, self.hidden[0]), *((inputs + 1, outputs) for inputs, outputs in later)]

    @property
    def genes(self) -> int:
        return sum(rows * columns for rows, columns in self.layer_shapes)

    def layers(self, genes: Array) -> list[Array]:
        return split_layers(genes, self.layer_shapes)

    def for_seat(self, genes: Array, seat: int) -> list[Array]:
        """The layers as one seat plays them: each with one row of biases, and with no prediction."""
        first, *middle, last = self.layers(genes)
        rows = np.append(np.arange(self.inputs), self.inputs + seat % self.seats)
        return [first[rows], *middle, last[:, :-1]]

    def engine_order(self, seat: int) -> Array:
        """The genes that `kernels.Networks` holds for a seat, in its order."""
        first, *later = self.for_seat(np.arange(self.genes), seat)
        return np.concatenate([first.ravel(), *(np.append(layer[:-1].T, layer[-1]) for layer in later)])

    def activations(self, genes: Array, observations: Array, seats: Array | int) -> list[Array]:
        """What each layer gets, and then the outputs: each (rows, units), in the precision of the observations."""
        first, *later = self.layers(genes.astype(observations.dtype, copy=False))
        values = [observations, observations @ first[: self.inputs]]
        values[-1] += first[self.inputs + (seats % self.seats if self.seats > 1 else 0)]
        for layer in later:
            values.append(rectified(values[-1]) @ layer[:-1])
            values[-1] += layer[-1]
        return values

    def gradient(self, genes: Array, activations: Sequence[Array], seats: Array | int, directions: Array) -> Array:
        """(genes,): how the genes should move, given how each row's outputs should."""
        gradient = np.empty(self.genes, directions.dtype)
        layers, gradients = self.layers(genes.astype(directions.dtype, copy=False)), self.layers(gradient)
        ones = np.ones(len(directions), directions.dtype)  # a product sums the rows faster than `sum` does
        for depth in range(len(layers) - 1, 0, -1):
            gradients[depth][:-1], gradients[depth][-1] = activations[depth].T @ directions, ones @ directions
            directions = directions @ layers[depth][:-1].T
            directions *= activations[depth] > 0
        is_seated = (np.arange(self.seats)[:, None] == seats % self.seats) * ones
        gradients[0][: self.inputs], gradients[0][self.inputs :] = activations[0].T @ directions, is_seated @ directions
        return gradient


def legal_softmax(logits: Array, legal: Array) -> Array:
    """(..., actions) of probabilities, which are 0 for an action that is not legal."""
    logits = np.where(legal, logits, -np.inf)
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))
