"""A small network of rectified units, and its training by least squares."""

from itertools import pairwise

import numpy as np

from evolution.core.arrays import Array

Layers = list[Array]  # each (inputs, outputs), in single precision. The features have constants, so no bias is needed

_HIDDEN = 64, 64
_MOMENTUM, _MEMORY = 0.9, 0.99  # of the gradient, and of its squares
_STEPS_A_BASIS = 40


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
        sums = inputs[-1] @ layer
        inputs.append(np.maximum(sums, np.zeros_like(sums), out=sums))  # several times faster than with a plain 0
    return inputs


class Trainer:
    """It changes the layers in place."""

    def __init__(self, layers: Layers) -> None:
        self._layers, self._optimisers = layers, [_Soap(layer) for layer in layers]

    def step(self, features: Array, targets: Array, rate: float) -> None:
        inputs = _inputs_of(self._layers, features)
        errors = (inputs[-1] @ self._layers[-1] - targets[:, None]) / np.float32(len(targets))
        for depth in reversed(range(len(self._layers))):
            gradient = inputs[depth].T @ errors
            if depth:
                errors = np.dot(errors, self._layers[depth].T) * (inputs[depth] > 0)
            self._layers[depth] -= np.float32(rate) * self._optimisers[depth].direction(gradient)


class _Soap:
    """Adam, along the principal axes of the gradients' rows and columns (SOAP; Vyas and others, 2024)."""

    def __init__(self, layer: Array) -> None:
        self._steps, self._mean, self._squares = 0, np.zeros_like(layer), np.zeros_like(layer)
        self._spreads = [np.zeros((size, size), np.float32) for size in layer.shape]
        self._axes = [np.eye(size, dtype=np.float32) for size in layer.shape]

    def direction(self, gradient: Array) -> Array:
        for spread, product in zip(self._spreads, (gradient @ gradient.T, gradient.T @ gradient), strict=True):
            spread += (1 - _MEMORY) * (product - spread)
        if self._steps % _STEPS_A_BASIS == 0:
            self._axes = [np.linalg.eigh(spread)[1] for spread in self._spreads]
        self._steps += 1
        rows, columns = self._axes
        self._mean += (1 - _MOMENTUM) * (gradient - self._mean)
        self._squares += (1 - _MEMORY) * ((rows.T @ gradient @ columns) ** 2 - self._squares)
        sizes = np.sqrt(self._squares / (1 - _MEMORY**self._steps)) + 1e-8
        return np.asarray(rows @ np.clip(rows.T @ self._mean @ columns / sizes, -1, 1) @ columns.T)
