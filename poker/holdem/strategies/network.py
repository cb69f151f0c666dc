"""A network's genes: the weights of one small network that calls, and then of one that opens.

Each lists its hidden layers and then its two outputs, as a row of weights for each source and a last row of biases. A
hidden layer reads the one before it. The outputs read the inputs and every hidden unit.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from poker.arrays import Floats, Ints
from poker.holdem.engine.structure import Structure
from poker.holdem.strategies.forms import NetworkWeights
from poker.holdem.strategies.network_lookup import BLOCK, INPUT_COUNT

OUTPUTS = 2


@dataclass(frozen=True)
class NetworkShape:
    hidden: tuple[int, ...]

    @cached_property
    def layer_shapes(self) -> list[tuple[int, int]]:
        """The shapes of one network's matrices: the hidden layers', and then the outputs'."""
        sizes = (INPUT_COUNT, *self.hidden)
        return [
            *((sources + 1, units) for sources, units in zip(sizes, self.hidden, strict=False)),
            (sum(sizes) + 1, OUTPUTS),
        ]

    @cached_property
    def genes(self) -> int:
        return 2 * sum(rows * columns for rows, columns in self.layer_shapes)

    def layers(self, genes: np.ndarray) -> list[np.ndarray]:
        """Views of one genome: for each matrix, (2 networks, sources + 1, units)."""
        ends = np.cumsum([rows * columns for rows, columns in self.layer_shapes])
        parts = np.split(genes.reshape(2, -1), ends[:-1], axis=1)
        return [part.reshape(2, *shape) for part, shape in zip(parts, self.layer_shapes, strict=True)]

    @cached_property
    def padded_widths(self) -> tuple[int, ...]:
        return tuple(-(-units // BLOCK) * BLOCK for units in self.hidden)

    def kernel_weights(self, genomes: Floats) -> Floats:
        """(members, weights): the genomes' weights, in the order in which `network_range` reads them."""
        places, is_gene = self._kernel_order
        return genomes.astype(np.float32).take(places, axis=1) * is_gene

    @cached_property
    def _kernel_order(self) -> tuple[Ints, Floats]:
        """For each weight that the kernel reads: the gene that holds it, and 1, or 0 if the weight is only padding."""
        *hidden, outputs = self.layers(np.arange(self.genes))
        sizes, widths = (INPUT_COUNT, *self.hidden), (INPUT_COUNT, *self.padded_widths)
        parts = []
        for layer, sources, units in zip(hidden, widths, widths[1:], strict=False):
            biases_first = _padded(np.roll(layer, 1, axis=1), sources + 1, units)
            parts.append(np.stack(np.split(biases_first, units // BLOCK, axis=2), axis=1))
        *by_layer, biases = np.split(outputs, np.cumsum(sizes), axis=1)
        sources_last = [
            _padded(rows, width, OUTPUTS).transpose(0, 2, 1) for rows, width in zip(by_layer, widths, strict=True)
        ]
        parts += [np.concatenate(sources_last, axis=2), _padded(biases.transpose(0, 2, 1), OUTPUTS, BLOCK)]
        places = np.hstack([part.reshape(2, -1) for part in parts]).ravel()
        return np.maximum(places, 0), (places >= 0).astype(np.float32)


def _padded(places: Ints, rows: int, columns: int) -> Ints:
    return np.pad(places, [(0, 0), (0, rows - places.shape[1]), (0, columns - places.shape[2])], constant_values=-1)


@dataclass(frozen=True)
class Networks:
    """A mixture of networks. Each seat draws one member in each tournament."""

    shape: NetworkShape
    genomes: Floats  # (members, genes)
    weights: Floats

    def compiled(self, structure: Structure) -> NetworkWeights:
        return NetworkWeights(self.shape.padded_widths, self.shape.kernel_weights(self.genomes), self.weights)
