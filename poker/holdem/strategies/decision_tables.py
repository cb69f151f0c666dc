"""Players who look only at their own stack and never toss a coin, as tables that need no branch.

In each spot the stack falls in one of a few brackets, and the bracket names a row of 169 bytes. A byte's bits say whether
that hand opens, calls one all-in, and calls several. Any other player has rows that say only that it must be asked.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic

from poker.arrays import Ints
from poker.holdem.cards.deck import HANDS
from poker.holdem.cards.groups import GROUP_OF_HAND
from poker.holdem.engine.structure import MAX_SEATS, Structure
from poker.holdem.strategies.forms import ANY_STACK, Chromosomes, Form, RuleIndex, RuleRanges
from poker.holdem.strategies.gene_lookup import (
    FIRST_LATE_LEVEL,
    GENES,
    LARGE_M,
    LARGE_STACK,
    LATE_POSITION,
    LATE_STAGE,
    PRIOR_BET,
)
from poker.kernel_parts import passed_whole
from poker.vectors import in_every_lane

EDGES = 8  # the most in one spot
OPENS, CALLS, OVERCALLS, MUST_BE_ASKED = range(4)


def _emit_count(_: Any, edges: Any, first: Any, stack: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lanes = ir.VectorType(ir.IntType(64), EDGES)
        start = builder.gep(context.make_array(edges)(context, builder, arguments[0]).data, [arguments[1]])
        spot_edges = builder.load(builder.bitcast(start, lanes.as_pointer()), align=8)
        stacks = in_every_lane(builder, arguments[2], EDGES)
        reached = builder.bitcast(builder.icmp_signed("<=", spot_edges, stacks), ir.IntType(EDGES))
        return builder.ctpop(builder.zext(reached, ir.IntType(64)))

    return types.int64(edges, types.int64, types.int64), emit


count_at_most: Callable[[Ints, int, int], int] = intrinsic(_emit_count)
"""`count_at_most(edges, first, stack)`: how many of one spot's edges the stack reaches, in one vector comparison."""


class Brackets(NamedTuple):
    edges: Ints  # (levels, players, turn, EDGES): the lowest stack of each bracket but the first
    rows: Ints  # (levels, players, turn, 2 * EDGES): each bracket's row, counted in bytes
    choices: Ints  # (rows, 3): the genes or rules that open, call and overcall


@passed_whole
class DecisionTables(NamedTuple):
    """The decision tables of every member of a field."""

    edges: Ints  # those of several `Brackets`, flat
    rows: Ints
    pushes: Ints  # every row of every member, flat
    slots: Ints  # (members,): `first byte of its pushes << 32 | first spot of its bands`, or 0 if it must be asked


def decision_tables(forms: Sequence[Form], structure: Structure) -> DecisionTables:
    one_bracket = Brackets(*_blank(len(structure.levels)), np.zeros(0, int))
    distinct, first_spots = [one_bracket], dict[int, int]()
    pushes, slots, size = [np.full(HANDS, 1 << MUST_BE_ASKED, np.uint8)], [], HANDS
    for form in forms:
        brackets, ranges = _brackets_and_ranges(form, structure)
        if brackets is None:
            slots += [0] * len(form.weights)
            continue
        if id(brackets) not in first_spots:
            first_spots[id(brackets)] = len(distinct) * (brackets.edges.size // EDGES)
            distinct.append(brackets)
        opens, calls, overcalls = (ranges[:, column].view(np.uint8) for column in brackets.choices.T)
        for member in opens << OPENS | calls << CALLS | overcalls << OVERCALLS:
            slots.append(size << 32 | first_spots[id(brackets)])
            pushes.append(member.ravel())
            size += member.size
    edges = np.concatenate([brackets.edges.ravel() for brackets in distinct])
    rows = np.concatenate([brackets.rows.ravel() for brackets in distinct])
    return DecisionTables(edges, rows, np.concatenate(pushes), np.array(slots, np.int64))


def _brackets_and_ranges(form: Form, structure: Structure) -> tuple[Brackets | None, np.ndarray]:
    """A form's brackets, or None if no table can hold it, and its (members, genes or rules, 169) ranges of booleans."""
    if isinstance(form, Chromosomes):
        return _brackets_of_genes(structure), form.genes[..., None] >= GROUP_OF_HAND
    if isinstance(form, RuleRanges):
        ranges = form.chances > 0
        if (ranges == form.chances).all():
            return _brackets_of_rules(form.index), ranges
    return None, np.zeros(0)


def _blank(levels: int) -> tuple[Ints, Ints]:
    spots = (levels, MAX_SEATS + 1, MAX_SEATS)
    return np.full((*spots, EDGES), ANY_STACK), np.zeros((*spots, 2 * EDGES), np.uint32)


@lru_cache(maxsize=64)
def _brackets_of_genes(structure: Structure) -> Brackets:
    edges, rows = _blank(len(structure.levels))
    level, players, turn = np.indices(edges.shape[:3])
    small, big, ante, big_ante = np.array([blinds.amounts for blinds in structure.all_blinds]).T[:, level]
    edges[..., 0] = LARGE_M * (small + big + ante * players + big_ante) + 1
    opening = LATE_POSITION * (2 * turn >= players) + LATE_STAGE * (level + 1 >= FIRST_LATE_LEVEL)
    rows[..., 0], rows[..., 1] = HANDS * opening, HANDS * (opening + LARGE_STACK)
    genes = np.arange(GENES)
    return Brackets(edges, rows, np.column_stack([genes, genes | PRIOR_BET, genes | PRIOR_BET]))


@lru_cache(maxsize=64)
def _brackets_of_rules(index: RuleIndex) -> Brackets | None:
    edges, rows = _blank(len(index.starts))
    intervals, choices = index.intervals.tolist(), dict[tuple[int, ...], int]()
    brackets_from = cache(partial(_brackets_in_spot, intervals))
    for level, players, turn in np.ndindex(edges.shape[:3]):
        if turn < players and players >= 2:
            brackets = brackets_from(tuple(index.starts[level, players, turn, : turn + 1].tolist()))
            if brackets is None:
                return None
            edges[level, players, turn, : len(brackets) - 1] = list(brackets)[1:]
            spot_rows = [HANDS * choices.setdefault(rules, len(choices)) for rules in brackets.values()]
            rows[level, players, turn, : len(brackets)] = spot_rows
    return Brackets(edges, rows, np.array(list(choices)))


def _brackets_in_spot(intervals: list[list[int]], starts: tuple[int, ...]) -> dict[int, tuple[int, ...]] | None:
    """Each bracket's lowest stack and its three rules. `starts` has the first interval for each number of all-ins."""
    tried = {start: list(_until_one_always_fits(intervals, start)) for start in set(starts)}
    lowest = {
        edge
        for candidates in tried.values()
        for low, high, _ in candidates
        for edge in (low, high + 1)
        if edge < ANY_STACK
    }
    brackets, before = {}, None
    for stack in sorted(lowest):
        fitting = {
            start: next(rule for low, high, rule in candidates if low <= stack <= high)
            for start, candidates in tried.items()
        }
        rules = [fitting[start] for start in starts]
        if len(set(rules[OVERCALLS:])) > 1:
            return None  # it tells two all-ins from three
        if rules != before:
            brackets[stack] = tuple(rules[min(faced, len(rules) - 1)] for faced in (OPENS, CALLS, OVERCALLS))
        before = rules
    return brackets if len(brackets) <= EDGES + 1 else None


def _until_one_always_fits(intervals: list[list[int]], start: int) -> Iterator[list[int]]:
    for number in range(start, len(intervals)):
        yield intervals[number]
        if intervals[number][:2] == [0, ANY_STACK]:
            return
