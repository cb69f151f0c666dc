"""Who is asked, and who goes all-in."""

from typing import NamedTuple

import numpy as np

from poker.arrays import Ints
from poker.chance import Word, uniform, word
from poker.holdem.cards.deck import HAND_OF_CARDS
from poker.holdem.cards.groups import GROUP_OF_HAND
from poker.holdem.engine.chart_lookup import chart_pushes, situation
from poker.holdem.engine.field import CALLBACK, CHART, RULES, Field
from poker.holdem.engine.gene_lookup import GENES, PRIOR_BET, opening_gene
from poker.holdem.engine.structure import MAX_SEATS
from poker.holdem.engine.table import Action, Betting, Table, holding, posted
from poker.jit import call_address, inline, scratch, signed

# A seat's opening and calling genes share a word, 16 bits apiece, each above a guard bit. Subtracting the
# hand's group from both leaves a guard standing where the gene plays the hand.
BOTH_GENES, _GUARD = 0x10001, 1 << 15
_HAND_OF_CARDS = np.pad(HAND_OF_CARDS, ((0, 0), (0, 12)))  # rows of 64 are found with a shift
GROUPS_OF_CARDS = GROUP_OF_HAND[_HAND_OF_CARDS].astype(np.uint32) * BOTH_GENES

ASKED_NUMBERS = 8 + MAX_SEATS  # given to a callback


class Lineup(NamedTuple):
    """Who sits in each seat of one tournament, with mixtures and random players already drawn."""

    field: Field
    kinds: Ints  # by seat
    slots: Ints  # by seat
    members: Ints  # by seat
    gene_pairs: Ints  # 16 a seat, at the opening gene's index


@inline
def seat_genes(lineup: Lineup, seat: int, genes: Ints) -> None:
    for gene in range(GENES):
        lineup.gene_pairs[GENES * seat + gene] = _GUARD * BOTH_GENES | genes[gene] | genes[gene | PRIOR_BET] << 16


@inline
def gene_wishes(lineup: Lineup, table: Table, turn: int, groups: int) -> int:
    pair = lineup.gene_pairs[Word(GENES * table.seats[Word(turn)] + opening_gene(table, turn))]
    return signed(pair - groups) & _GUARD * BOTH_GENES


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
        stack, slot = table.stacks[Word(turn)], lineup.slots[seat]
        level, players, all_ins = Word(table.blinds.level), Word(table.players), Word(betting.all_ins)
        tried = np.uint64(field.starts[Word(slot & 0xFFFFFFFF), level, players, Word(turn), all_ins])
        while not field.intervals[tried, 0] <= stack <= field.intervals[tried, 1]:
            tried += Word(1)
        return float(field.chances[Word((slot >> 32) + field.intervals[tried, 2]), Word(hand)])
    if lineup.kinds[seat] == CALLBACK:
        return _call_back(lineup.slots[seat], table, betting, turn, hand) if is_asked(table, betting, turn) else 0.0
    wishes = gene_wishes(lineup, table, turn, GROUP_OF_HAND[Word(hand)] * BOTH_GENES)
    return float(wishes >> (31 if betting.all_ins else 15) & 1)


@inline
def _call_back(address: int, table: Table, betting: Betting, turn: int, hand: int) -> float:
    numbers = scratch(ASKED_NUMBERS, np.int64)
    numbers[0], numbers[1], numbers[2], numbers[3] = table.blinds
    numbers[4], numbers[5], numbers[6], numbers[7] = table.players, turn, betting.pushed, hand
    for other in range(table.players):
        numbers[8 + other] = table.stacks[other]
    return call_address(address, numbers)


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
