"""Who is asked, and who goes all-in."""

from typing import NamedTuple

import numpy as np

from poker.arrays import Ints
from poker.chance import Word, uniform, word
from poker.holdem.cards import HAND_OF_CARDS
from poker.holdem.chart_lookup import chart_pushes, situation, situation_among
from poker.holdem.field import CHART, RULES, Field
from poker.holdem.genes import (
    FIRST_LATE_LEVEL,
    GENES,
    GROUP_OF_HAND,
    LARGE_M,
    LARGE_STACK,
    LATE_POSITION,
    LATE_STAGE,
    PRIOR_BET,
)
from poker.holdem.structure import MAX_SEATS
from poker.holdem.table import Action, Betting, Table, holding, posted
from poker.jit import inline, scratch, signed

# A seat's opening and calling genes share a word, 16 bits apiece, each above a guard bit. Subtracting the
# hand's group from both leaves a guard standing where the gene plays the hand.
_BOTH, _GUARD = 0x10001, 1 << 15
_HAND_OF_CARDS = np.pad(HAND_OF_CARDS, ((0, 0), (0, 12)))  # rows of 64 are found with a shift
_GROUP_OF_CARDS = GROUP_OF_HAND[_HAND_OF_CARDS].astype(np.uint32) * _BOTH


class Lineup(NamedTuple):
    """Who sits in each seat of one tournament, with mixtures and random players already drawn."""

    field: Field
    kinds: Ints  # by seat
    slots: Ints  # by seat
    gene_pairs: Ints  # 16 a seat, at the opening gene's index


class _Rivals(NamedTuple):
    """What a chart needs to know of the other stacks, found once a hand."""

    behind: Ints  # by turn: the largest stack yet to act
    shortest: int
    covers: int


@inline
def opening_gene(table: Table, turn: int) -> int:
    """The gene that decides while nobody has pushed. `PRIOR_BET` further on is the one that calls."""
    blinds = table.blinds
    orbit = blinds.small + blinds.big + blinds.ante * table.players
    return int(
        LATE_POSITION * (2 * turn >= table.players)
        + LATE_STAGE * (blinds.level + 1 >= FIRST_LATE_LEVEL)
        + LARGE_STACK * (table.stacks[Word(turn)] > LARGE_M * orbit)
    )


@inline
def seat_genes(lineup: Lineup, seat: int, genes: Ints) -> None:
    for gene in range(GENES):
        lineup.gene_pairs[GENES * seat + gene] = _GUARD * _BOTH | genes[gene] | genes[gene | PRIOR_BET] << 16


@inline
def _wishes(lineup: Lineup, table: Table, turn: int, groups: int) -> int:
    pair = lineup.gene_pairs[Word(GENES * table.seats[Word(turn)] + opening_gene(table, turn))]
    return signed(pair - groups) & _GUARD * _BOTH


@inline
def play_genes(lineup: Lineup, table: Table) -> Action:
    """The fast path for a table of chromosomes: every opening and calling choice at once, with no branch."""
    wishes, shortest = 0, table.stacks[0]
    for turn in range(MAX_SEATS):  # a fixed bound, so that the loop unrolls
        if turn >= 2 and turn >= table.players:
            break
        wishes |= _wishes(lineup, table, turn, _GROUP_OF_CARDS[holding(table, turn)]) >> 15 - turn
        shortest = min(shortest, table.stacks[turn])
    opens, calls = wishes & 0xFFFF, wishes >> 16
    if not _all_must_choose(table, shortest):
        return _play_in_turn(table, opens, calls)
    big_blind = 1 << table.players - 1
    opens |= big_blind  # it takes the pot when the rest fold
    opener = opens & -opens
    staying = opener | calls & -opener
    return Action(0 if opener == big_blind else staying, staying)


@inline
def _all_must_choose(table: Table, shortest: int) -> bool:
    """The fast paths ask everyone. A blind can put a short stack all-in, and with equal blinds the small owes nothing."""
    blinds = table.blinds
    return shortest > blinds.ante + blinds.big and blinds.small < blinds.big


@inline
def _play_in_turn(table: Table, opens: int, calls: int) -> Action:
    betting = open_betting(table)
    for turn in range(table.players):
        wishes = calls if betting.pushed else opens
        betting = act(table, betting, turn, wishes >> turn & 1 == 1)
    return Action(betting.pushed, betting.staying)


@inline
def open_betting(table: Table) -> Betting:
    highest = max(posted(table, table.players - 1), posted(table, table.players - 2), table.blinds.ante)
    return Betting(0, 0, 0, highest)


@inline
def is_asked(table: Table, betting: Betting, turn: int) -> bool:
    """A player is asked if it has chips behind and owes some. The last one left never owes."""
    return bool(posted(table, turn) < min(table.stacks[Word(turn)], betting.highest))


@inline
def act(table: Table, betting: Betting, turn: int, wants_to_push: bool) -> Betting:
    asked = is_asked(table, betting, turn)
    pushes = int(asked & wants_to_push)
    return Betting(
        betting.pushed | pushes << turn,
        betting.staying | (pushes | int(not asked)) << turn,
        betting.all_ins + pushes,
        max(betting.highest, table.stacks[Word(turn)] * pushes),
    )


@inline
def push_chance(lineup: Lineup, table: Table, betting: Betting, turn: int, hand: int) -> float:
    """The one form of every player: a situation and a hand give the probability of going all-in."""
    field, seat = lineup.field, table.seats[Word(turn)]
    if lineup.kinds[seat] == CHART:
        own = situation(table, field.covers, betting, turn)
        return 1.0 if chart_pushes(field.cells, lineup.slots[seat], own, hand) else 0.0
    if lineup.kinds[seat] == RULES:
        stack = table.stacks[Word(turn)]
        level, players, all_ins = Word(table.blinds.level), Word(table.players), Word(betting.all_ins)
        step = np.uint64(field.starts[lineup.slots[seat], level, players, Word(turn), all_ins])
        while not field.steps[step, 0] <= stack <= field.steps[step, 1]:
            step += Word(1)
        return float(field.chances[Word(field.steps[step, 2]), Word(hand)])
    wishes = _wishes(lineup, table, turn, GROUP_OF_HAND[Word(hand)] * _BOTH)
    return float(wishes >> (31 if betting.all_ins else 15) & 1)


@inline
def hand_at(table: Table, turn: int) -> int:
    return signed(_HAND_OF_CARDS[holding(table, turn)])


@inline
def play_from(lineup: Lineup, table: Table, betting: Betting, first_turn: int) -> Action:
    """Ask each player in turn."""
    for turn in range(first_turn, table.players):
        chance = push_chance(lineup, table, betting, turn, hand_at(table, turn))
        betting = act(table, betting, turn, uniform(word(table.coins, turn)) < chance)
    return Action(betting.pushed, betting.staying)


@inline
def play_anyone(lineup: Lineup, table: Table, only_charts: bool) -> Action:
    if only_charts:
        behind, largest, shortest = scratch(MAX_SEATS, np.int64), 0, table.stacks[0]
        for turn in range(MAX_SEATS - 1, -1, -1):  # a fixed bound, so that the loop unrolls
            if turn < table.players:
                stack = table.stacks[Word(turn)]
                behind[Word(turn)], largest, shortest = largest, max(largest, stack), min(shortest, stack)
        if _all_must_choose(table, shortest):
            if lineup.field.covers == 1:  # as a constant, it drops the cover from every look-up
                return _play_charts(lineup, table, _Rivals(behind, shortest, 1))
            return _play_charts(lineup, table, _Rivals(behind, shortest, lineup.field.covers))
    return play_from(lineup, table, open_betting(table), 0)


@inline
def _play_charts(lineup: Lineup, table: Table, rivals: _Rivals) -> Action:
    """The fast path for a table of charts, where no stack is short: everyone is asked, and nobody tosses a coin."""
    big_blind = table.players - 1
    turn = _next_pusher(lineup, table, rivals, Betting(0, 0, 0, 0), 0, big_blind)
    if turn == big_blind:
        return Action(0, 1 << big_blind)
    betting = Betting(1 << turn, 1 << turn, 1, table.stacks[Word(turn)])
    turn = _next_pusher(lineup, table, rivals, betting, turn + 1, table.players)
    while turn < table.players:
        pushed = betting.pushed | 1 << turn
        betting = Betting(pushed, pushed, 2, max(betting.highest, table.stacks[Word(turn)]))  # two or more, to a chart
        turn = _next_pusher(lineup, table, rivals, betting, turn + 1, table.players)
    return Action(betting.pushed, betting.staying)


@inline
def _next_pusher(lineup: Lineup, table: Table, rivals: _Rivals, betting: Betting, turn: int, stop: int) -> int:
    """The first from `turn` on who goes all-in, or `stop` if nobody before it does."""
    while turn < stop:
        # The `max` alone gives the same, but the compiler would keep it in the opening loop, which is slower.
        largest = max(rivals.behind[Word(turn)], betting.highest) if betting.all_ins else rivals.behind[Word(turn)]
        own = situation_among(table, rivals.covers, betting, turn, largest, rivals.shortest)
        if chart_pushes(lineup.field.cells, lineup.slots[table.seats[Word(turn)]], own, hand_at(table, turn)):
            break
        turn += 1
    return turn
