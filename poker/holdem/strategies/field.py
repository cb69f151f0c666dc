"""The players of a batch, joined into the arrays that the kernels read."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from poker.arrays import Floats, Ints
from poker.errors import RulesError
from poker.holdem.cards.deck import HANDS
from poker.holdem.cards.groups import GROUPS
from poker.holdem.engine.structure import MAX_SEATS, Structure
from poker.holdem.engine.worth import ExactIcm
from poker.holdem.strategies.chart_situations import covers_of
from poker.holdem.strategies.forms import (
    BandedCells,
    Callback,
    Chromosomes,
    Form,
    NetworkWeights,
    RuleIndex,
    RuleRanges,
    ValuedWeights,
)
from poker.holdem.strategies.gene_lookup import GENES
from poker.holdem.strategies.network_lookup import BLOCK, MOST_LAYERS, SHAPE_COLUMNS, NetworkField
from poker.holdem.strategies.valued_features import NARROW
from poker.holdem.strategies.valued_lookup import ValuedField
from poker.kernel_parts import passed_whole

CHROMOSOME, RANDOM, RULES, BANDED, CALLBACK, VALUED, NETWORK = range(7)


@passed_whole
class Field(NamedTuple):
    """The players of a batch. Each player is a run of members, which are all of one kind."""

    first_member: Ints  # (players + 1,)
    cumulative: Floats  # (members,): the weights so far within the player
    kinds: Ints  # (members,)
    slots: Ints  # (members,): a first cell, `first range << 32 | index of rules`, or its number among those of its kind
    genes: Ints  # (chromosomes, 16)
    cells: Ints  # every situation of every banded chart
    covers: int  # how many kinds of cover banded charts tell apart
    starts: Ints  # those of every `RuleIndex`
    intervals: Ints
    chances: Floats  # (ranges, 169)
    callbacks: Ints  # (members, 2): the addresses of the function and of the member's record
    networks: NetworkField | None  # a kernel has no code for a kind that is absent
    valued: ValuedField | None


def compile_field(forms: Sequence[Form], structure: Structure) -> Field:
    kinds: list[int] = []
    slots: list[int] = []
    genes: list[Floats] = [np.zeros((0, GENES))]
    cells, chances = [np.zeros(0, np.uint16)], [np.zeros((0, HANDS))]
    indices: dict[RuleIndex, int] = {}
    rows = Counter[int]()  # so far, of each kind
    for form in forms:
        members, rows_each = len(form.weights), 1
        if isinstance(form, NetworkWeights):
            kind = NETWORK
        elif isinstance(form, Chromosomes):
            kind = CHROMOSOME
            genes.append(form.genes)
        elif isinstance(form, BandedCells):
            kind, rows_each = BANDED, form.cells.shape[1]
            cells.extend(form.cells)
        elif isinstance(form, RuleRanges):
            kind, rows_each = RULES, form.chances.shape[1]
            chances.extend(form.chances)
        else:
            kind = VALUED if isinstance(form, ValuedWeights) else CALLBACK if isinstance(form, Callback) else RANDOM
        first_rows = range(rows[kind], rows[kind] + members * rows_each, rows_each)
        rows[kind] = first_rows.stop
        kinds += [kind] * members
        if isinstance(form, RuleRanges):
            index = indices.setdefault(form.index, len(indices))
            slots += [first << 32 | index for first in first_rows]
        else:
            slots += first_rows
    return Field(
        np.cumsum([0, *(len(form.weights) for form in forms)]),
        np.concatenate([form.weights.cumsum() for form in forms]),
        np.array(kinds, np.uint8),
        np.array(slots, np.int64),
        _checked_genes(np.concatenate(genes)),
        np.concatenate(cells),
        covers_of(structure),
        *_join_indices(list(indices), structure),
        np.concatenate(chances),
        _join_callbacks([form for form in forms if isinstance(form, Callback)]),
        _join_networks([form for form in forms if isinstance(form, NetworkWeights)]),
        _join_valued([form for form in forms if isinstance(form, ValuedWeights)], structure),
    )


def _join_callbacks(forms: list[Callback]) -> Ints:
    addresses = [(form.address, record.ctypes.data) for form in forms for record in form.records]
    return np.array(addresses, np.int64).reshape(-1, 2)


def _join_networks(forms: list[NetworkWeights]) -> NetworkField | None:
    if not forms:
        return None
    shapes, first = [], 0
    for form in forms:
        size, widths = form.connections.shape[1], (*form.widths, *[0] * MOST_LAYERS)[:MOST_LAYERS]
        for _ in form.weights:
            shapes.append((first, size // 2, len(form.widths), *widths))
            first += size
    weights = _on_cache_lines(first)
    np.concatenate([form.connections.ravel() for form in forms], out=weights)
    return NetworkField(np.array(shapes, np.int64).reshape(-1, SHAPE_COLUMNS), weights)


def _on_cache_lines(count: int) -> Floats:
    """An empty array of `count` single floats, aligned so that no block lies across two cache lines."""
    room = np.empty(count + BLOCK, np.float32)
    return room[-room.ctypes.data // room.itemsize % BLOCK :][:count]


def _join_valued(forms: list[ValuedWeights], structure: Structure) -> ValuedField | None:
    if not forms:
        return None
    members = [weights for form in forms for weights in form.feature_weights]
    return ValuedField(
        None if all(weights.shape[1] == NARROW for weights in members) else ExactIcm.of(structure),
        np.concatenate([form.valuations for form in forms]),
        np.array([weights.shape[1] for weights in members]),
        np.cumsum([0, *(weights.size for weights in members[:-1])]),
        np.concatenate([weights.ravel() for weights in members]),
    )


def _checked_genes(genes: Floats) -> Ints:
    if (np.clip(genes.round(), 0, GROUPS) != genes).any():
        raise RulesError(f"A gene must be a whole number from 0 to {GROUPS}.")
    return genes.astype(np.uint8)


def _join_indices(indices: list[RuleIndex], structure: Structure) -> tuple[Ints, Ints]:
    starts = np.zeros((len(indices), len(structure.levels), MAX_SEATS + 1, MAX_SEATS, MAX_SEATS), np.uint32)
    intervals = np.zeros((0, 3), np.int64)
    for number, index in enumerate(indices):
        starts[number] = index.starts + len(intervals)
        intervals = np.concatenate([intervals, index.intervals])
    return starts, intervals
