"""Asking a network.

It answers with two numbers: the logit of the share of hands to play, and a place among the ten orders of hands. Every
order has a hand before those that it dominates, and so has a blend of two. So no range has a hole, whatever the weights.
"""

from typing import NamedTuple

import numpy as np

from poker.arrays import Floats, Ints
from poker.chance import Word
from poker.holdem.cards.deck import HANDS, PRIOR
from poker.holdem.cards.orders import ORDERS, PLACES
from poker.holdem.engine.table import Betting, Table
from poker.holdem.strategies.network_inputs import INPUTS, network_inputs, other_stacks
from poker.jit import inline, scratch
from poker.kernel_parts import passed_whole
from poker.vectors import Vector, larger, load_singles, store, sum_of_lanes

INPUT_COUNT = len(INPUTS)
BLOCK = 16  # units that are worked out together. The kernel's layers are padded to whole blocks
MOST_LAYERS, MOST_UNITS = 3, 128
MOST_VALUES = INPUT_COUNT + MOST_LAYERS * MOST_UNITS  # the inputs, then each layer's units
_ONE_BLOCK = np.array([BLOCK])
CALLING, OPENING = range(2)  # a player has a network for each
ORDERS_A_UNIT = 3.0  # how far the second output moves among the orders

# A row of `NetworkField.shapes`. Each layer's padded width follows.
FIRST_WEIGHT, WEIGHTS_EACH, LAYERS, WIDTHS = range(4)
SHAPE_COLUMNS = WIDTHS + MOST_LAYERS


def _hand_logits() -> Floats:
    """(2, 169, orders): the logit of the share of holdings that come before a hand, half of its own included."""
    before = ((PLACES[:, None, :] < PLACES[:, :, None]) * PRIOR).sum(axis=2) + PRIOR / 2
    logits = np.log(before / (1 - before)).round(6)  # the last digits of a logarithm differ between machines
    return np.ascontiguousarray(logits.reshape(2, ORDERS, HANDS).transpose(0, 2, 1))


HAND_LOGITS = _hand_logits()
_LOWEST_LOGITS, _HIGHEST_LOGITS = HAND_LOGITS.min(axis=2), HAND_LOGITS.max(axis=2)


@passed_whole
class NetworkField(NamedTuple):
    """Every network of a field."""

    shapes: Ints  # (members, SHAPE_COLUMNS)
    weights: Floats  # each member's two networks, as `NetworkShape.kernel_weights` lays them out


class NetworkRange(NamedTuple):
    network: int  # CALLING or OPENING
    logit: float
    order: float  # the second output


@inline
def network_range(networks: NetworkField, member: int, betting: Betting, values: Floats) -> NetworkRange:
    """Run one member's network. `values` starts with the inputs, and has room after them for the units."""
    shape, network = networks.shapes[Word(member)], CALLING if betting.all_ins else OPENING
    first_weight = shape[FIRST_WEIGHT] + network * shape[WEIGHTS_EACH]
    if shape[LAYERS] == 1 and shape[WIDTHS] == BLOCK:  # the usual shape: with constant sizes, its loops unroll
        logit, order = _outputs(networks.weights, first_weight, 1, _ONE_BLOCK, values)
    else:
        logit, order = _outputs(networks.weights, first_weight, shape[LAYERS], shape[WIDTHS:], values)
    return NetworkRange(network, logit, order)


@inline
def _outputs(weights: Floats, place: int, layers: int, widths: Ints, values: Floats) -> tuple[float, float]:
    first, end = 0, INPUT_COUNT  # the values that the next layer reads
    for layer in range(layers):
        for block in range(end, end + widths[layer], BLOCK):
            # Two sums, so that neither waits for the other. The first starts with the biases.
            even = _block(weights, place) + _block(weights, place + BLOCK) * values[Word(first)]
            odd = _block(weights, place + 2 * BLOCK) * values[Word(first + 1)]
            place += 3 * BLOCK
            for source in range(first + 2, end, 2):
                even += _block(weights, place) * values[Word(source)]
                odd += _block(weights, place + BLOCK) * values[Word(source + 1)]
                place += 2 * BLOCK
            store(values, block, larger(even + odd, 0))
        first, end = end, end + widths[layer]
    logit, order = _block(weights, place + 2 * end), _block(weights, place + 2 * end + BLOCK)  # the biases
    for block in range(0, end, BLOCK):
        logit += _block(weights, place + block) * _block(values, block)
        order += _block(weights, place + end + block) * _block(values, block)
    return sum_of_lanes(logit), sum_of_lanes(order)


@inline
def _block(numbers: Floats, first: int) -> Vector:
    return load_singles(numbers, first, BLOCK)


@inline
def is_in_range(played: NetworkRange, hand: int) -> bool:
    network = Word(played.network)
    if played.logit <= _LOWEST_LOGITS[network, Word(hand)]:  # most hands are out of the range in any order, or in it
        return False
    if played.logit > _HIGHEST_LOGITS[network, Word(hand)]:
        return True
    among_orders = min(max((ORDERS - 1) / 2 + ORDERS_A_UNIT * played.order, 0.0), ORDERS - 1.0)
    lower = min(int(among_orders), ORDERS - 2)
    logits, next_share = HAND_LOGITS[network, Word(hand)], among_orders - lower
    return bool((1 - next_share) * logits[Word(lower)] + next_share * logits[Word(lower + 1)] < played.logit)


@inline
def ask_network(
    networks: NetworkField | None, member: int, table: Table, betting: Betting, turn: int, hands: Ints, chances: Floats
) -> None:
    if networks is not None:
        values = scratch(MOST_VALUES, np.float32)
        store(values, 0, network_inputs(table, betting, turn, other_stacks(table, turn)))
        played = network_range(networks, member, betting, values)
        for number in range(len(hands)):
            chances[number] = is_in_range(played, hands[number])
