"""A valued chart's model of what an ending is worth: the independent chip model, on stacks that a few terms adjust."""

from typing import NamedTuple

from poker.arrays import Floats
from poker.chance import Word
from poker.holdem.engine.table import Table, placing_chips
from poker.holdem.engine.worth import ENDINGS, ExactIcm, value_endings, value_survivors
from poker.jit import implements, inline
from poker.vectors import Vector, filled, larger, load, store

_BUSTED_STACK = 1e-9  # in big blinds: what a busted player keeps, so that it takes the last place
_PER_LARGER_STACK = 1e-4  # that stack is multiplied by this for each player who began the hand with more
LEAST_WORTH = 0.05  # of a chip

# A valuation's terms. Costs are in big blinds. The last is followed by an edge for each number of players.
STILL_IN, BIG_STACK, NEXT_BIG_BLIND, NEXT_SMALL_BLIND, BIG_BLIND_AFTER_NEXT, EDGES_BY_PLAYERS = range(6)


class Valuation(NamedTuple):
    terms: Floats  # of one chart, at one level
    icm: ExactIcm
    chips: float  # on the table


@inline
def _counted_as(terms: Floats, stacks: Vector, cost: Vector, big: float, chips: float) -> tuple[Vector, Vector]:
    """The stacks as the valuation counts them, as a fraction, since dividing is slow. A short stack's cost fades."""
    below = (stacks + big) * chips
    worth = below + (terms[STILL_IN] - cost) * (big * chips) + stacks * terms[BIG_STACK] * (stacks + big)
    return stacks * larger(worth, LEAST_WORTH * below), below


@inline
def winners_chances(terms: Floats, players: int, stacks: Vector, big: float, chips: float) -> Vector:
    """Quickly value several possible stacks of one player, where the winner takes all. Other stacks are not adjusted."""
    counted, below = _counted_as(terms, stacks, 0.0, big, chips)
    counted *= terms[Word(EDGES_BY_PLAYERS + players)]
    return counted / (counted + larger(chips - stacks, 0.0) * below)


@implements(value_endings, Valuation)
def _value_adjusted(valuation: Valuation, table: Table, turn: int, endings: Floats, count: int, values: Floats) -> None:
    """Value endings by ICM on adjusted stacks. This fills in every lane, and every player's value as `turn` sees it."""
    _adjust(valuation.terms, table, valuation.chips, endings)
    edge = valuation.terms[EDGES_BY_PLAYERS + table.players]
    store(endings, turn * ENDINGS, load(endings, turn * ENDINGS, ENDINGS) * edge)
    value_survivors(valuation.icm, table.players, filled(0.0, ENDINGS), endings, values)


@inline
def _adjust(terms: Floats, table: Table, chips: float, endings: Floats) -> None:
    """Adjust stacks in place, unless two are left. The first survivor posts the next big blind, and the last the small."""
    players, big = table.players, table.blinds.big
    alive = ahead = filled(0.0, ENDINGS)
    for turn in range(players):
        alive += load(endings, turn * ENDINGS, ENDINGS) > 0.0
    for turn in range(players):
        stacks = load(endings, turn * ENDINGS, ENDINGS)
        is_later, is_third_on, is_last = ahead > 0.5, ahead > 1.5, ahead > alive - 1.5
        cost = (1.0 - is_later) * terms[NEXT_BIG_BLIND] + is_last * terms[NEXT_SMALL_BLIND]
        cost += (is_later - is_third_on) * terms[BIG_BLIND_AFTER_NEXT]
        counted, below = _counted_as(terms, stacks, cost, big, chips)
        change = (counted / below - stacks) * (alive > 2.5)
        if_busted, own = _BUSTED_STACK * big, placing_chips(table, table.stacks, turn)
        for other in range(players):  # of those who bust together, the larger stack places higher
            if_busted *= _PER_LARGER_STACK if placing_chips(table, table.stacks, other) > own else 1.0
        store(endings, turn * ENDINGS, stacks + change + if_busted)
        ahead += stacks > 0.0
