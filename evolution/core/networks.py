"""A small network of rectified units, its training by least squares, and the optimiser that all our networks use."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from evolution.core.arrays import Array

Layers = list[Array]  # each (inputs, outputs), in single precision. The features have constants, so no bias is needed

_HIDDEN = 64, 64
_MOMENTUM, _MEMORY = 0.9, 0.99  # of the gradient, and of its squares
_STEPS_A_BASIS = 40
_WIDEST_ROTATED = 512  # rows or columns. Finding the axes of more would take longer than it saves


def split_layers(genes: Array, shapes: Sequence[tuple[int, int]]) -> list[Array]:
    """Views of flat genes."""
    ends = np.cumsum([rows * columns for rows, columns in shapes])
    return [part.reshape(shape) for part, shape in zip(np.split(genes, ends[:-1]), shapes, strict=True)]


def rectified(sums: Array) -> Array:
    """Set the negative sums to 0, in place. A row of zeros makes that several times faster than a plain 0 does."""
    return np.asarray(np.maximum(sums, np.zeros(sums.shape[-1], sums.dtype), out=sums))


def first_layers(features: int, generator: np.random.Generator) -> Layers:
    """They give 0 for any features."""
    hidden = [generator.normal(0, np.sqrt(2 / shape[0]), shape) for shape in pairwise([features, *_HIDDEN])]
    return [layer.astype(np.float32) for layer in (*hidden, np.zeros((_HIDDEN[-1], 1)))]


def predict(layers: Layers, features: Array) -> Array:
    """(rows,)"""
    return np.asarray((_inputs_of(layers, features)[-1] @ layers[-1])[:, 0])


def _inputs_of(layers: Layers, features: Array) -> list[Array]:
    inputs = [features]
    for layer in layers[:-1]:
        inputs.append(rectified(inputs[-1] @ layer))
    return inputs


class Trainer:
    """It changes the layers in place."""

    def __init__(self, layers: Layers) -> None:
        self._layers, self._steps = layers, 0
        self._optimisers = [Soap(layer.shape, np.zeros(Soap.memory_size(layer.shape), np.float32)) for layer in layers]

    def step(self, features: Array, targets: Array, rate: float) -> None:
        inputs = _inputs_of(self._layers, features)
        errors = (inputs[-1] @ self._layers[-1] - targets[:, None]) / np.float32(len(targets))
        for depth in reversed(range(len(self._layers))):
            gradient = inputs[depth].T @ errors
            if depth:
                errors = np.dot(errors, self._layers[depth].T) * (inputs[depth] > 0)
            self._layers[depth] -= np.float32(rate) * self._optimisers[depth].direction(gradient, self._steps)
        self._steps += 1


class Soap:
    """Adam, along the principal axes of the gradients' rows and columns (SOAP; Vyas and others, 2024).

    All that it remembers of one layer is in the flat array `memory`, which starts as zeros and which it changes in place.
    """

    def __init__(self, shape: tuple[int, ...], memory: Array) -> None:
        self._mean, self._squares, *sides = split_layers(memory[: self.memory_size(shape)], self._shapes(shape))
        self._spreads, self._axes = sides[:2], sides[2:]

    @staticmethod
    def _shapes(shape: tuple[int, ...]) -> list[tuple[int, int]]:
        sides = [(size, size) if size <= _WIDEST_ROTATED else (0, 0) for size in shape]
        return [(shape[0], shape[1])] * 2 + sides * 2

    @staticmethod
    def memory_size(shape: tuple[int, ...]) -> int:
        return sum(rows * columns for rows, columns in Soap._shapes(shape))

    def direction(self, gradient: Array, earlier_steps: int) -> Array:
        """A step whose entries are about 1 in size where the gradients agree."""
        for spread, axes, side in zip(self._spreads, self._axes, (gradient, gradient.T), strict=True):
            if len(spread):
                spread += (1 - _MEMORY) * (side @ side.T - spread)
                if earlier_steps % _STEPS_A_BASIS == 0:
                    axes[:] = np.linalg.eigh(spread)[1]
        rows, columns = self._axes
        self._mean += (1 - _MOMENTUM) * (gradient - self._mean)
        self._squares += (1 - _MEMORY) * (_between(rows.T, gradient, columns) ** 2 - self._squares)
        sizes = np.sqrt(self._squares / (1 - _MEMORY ** (earlier_steps + 1))) + 1e-8
        return _between(rows, np.clip(_between(rows.T, self._mean, columns) / sizes, -1, 1), columns.T)


def _between(left: Array, matrix: Array, right: Array) -> Array:
    """Their product, in which an empty side changes nothing."""
    matrix = left @ matrix if len(left) else matrix
    return np.asarray(matrix @ right if len(right) else matrix)
