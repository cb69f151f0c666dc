"""Who sits in each seat, and asking any kind of player."""

from typing import NamedTuple

import numpy as np

from poker.arrays import Floats, Ints
from poker.chance import Word, below, skip, uniform, word
from poker.holdem.cards.groups import GROUP_OF_HAND, GROUPS
from poker.holdem.engine.betting import act, is_asked
from poker.holdem.engine.structure import MAX_SEATS
from poker.holdem.engine.table import PADDED_HAND_OF_CARDS, Action, Betting, Table, hand_at
from poker.holdem.strategies.banded_lookup import chart_pushes, situation
from poker.holdem.strategies.field import BANDED, CALLBACK, CHROMOSOME, NETWORK, RANDOM, RULES, VALUED, Field
from poker.holdem.strategies.gene_lookup import GENES, PRIOR_BET, opening_gene
from poker.holdem.strategies.network_lookup import ask_network
from poker.holdem.strategies.valued_lookup import ask_valued
from poker.jit import call_address, inline, scratch, signed
from poker.kernel_parts import passed_whole

# A seat's opening and calling genes share a word, 16 bits apiece, each above a guard bit. Subtracting the
# hand's group from both leaves a guard standing where the gene plays the hand.
BOTH_GENES, _GUARD = 0x10001, 1 << 15
GROUPS_OF_CARDS = GROUP_OF_HAND[PADDED_HAND_OF_CARDS].astype(np.uint32) * BOTH_GENES

ASKED_HAND, ASKED_RECORD, ASKED_STACKS = 8, 9, 10  # places among the numbers that a callback is given
ASKED_NUMBERS = ASKED_STACKS + MAX_SEATS


@passed_whole
class Lineup(NamedTuple):
    """Who sits in each seat of one tournament, with mixtures and random players already drawn."""

    field: Field
    kinds: Ints  # by seat
    slots: Ints  # by seat
    members: Ints  # by seat
    gene_pairs: Ints  # 16 a seat, at the opening gene's index


@inline
def lineup_varies(field: Field, players: Ints) -> bool:
    """Whether this table's lineup changes between tournaments."""
    changes = False
    for player in players:
        member = field.first_member[player]
        changes |= field.kinds[member] == RANDOM or field.first_member[player + 1] > member + 1
    return changes


@inline
def draw_lineup(lineup: Lineup, players: Ints, source: Word) -> None:
    field = lineup.field
    for seat in range(len(players)):
        words = skip(source, seat * (GENES + 1))
        member, last = field.first_member[players[seat]], field.first_member[players[seat] + 1] - 1
        draw = uniform(word(words, GENES))
        while member < last:
            middle = (member + last) >> 1
            beyond = field.cumulative[middle] <= draw
            member, last = (middle + 1, last) if beyond else (member, middle)
        lineup.kinds[seat], lineup.slots[seat], lineup.members[seat] = field.kinds[member], field.slots[member], member
        if field.kinds[member] == CHROMOSOME:
            seat_genes(lineup, seat, field.genes[field.slots[member]])
        elif field.kinds[member] == RANDOM:
            genes = scratch(GENES, np.uint8)
            for gene in range(GENES):
                genes[gene] = below(word(words, gene), GROUPS + 1)[0]
            seat_genes(lineup, seat, genes)


@inline
def seat_genes(lineup: Lineup, seat: int, genes: Ints) -> None:
    for gene in range(GENES):
        lineup.gene_pairs[GENES * seat + gene] = _GUARD * BOTH_GENES | genes[gene] | genes[gene | PRIOR_BET] << 16


@inline
def gene_wishes(lineup: Lineup, table: Table, turn: int, groups: int) -> int:
    """Bit 15 says whether the seat would open with a hand of this group, and bit 31 whether it would call."""
    pair = lineup.gene_pairs[Word(GENES * table.seats[Word(turn)] + opening_gene(table, turn))]
    return signed(pair - groups) & _GUARD * BOTH_GENES


@inline
def ask_anyone(lineup: Lineup, table: Table, betting: Betting, turn: int, hands: Ints, chances: Floats) -> None:
    """Fill in the probability that the player at `turn`, of whatever kind, goes all-in with each of `hands`."""
    field, seat = lineup.field, table.seats[Word(turn)]
    kind, slot = lineup.kinds[seat], lineup.slots[seat]
    if kind == BANDED:
        found = situation(table, field.covers, betting, turn)
        for number in range(len(hands)):
            chances[number] = chart_pushes(field.cells, slot, found, hands[number])
    elif kind == RULES:
        stack, level, players = table.stacks[Word(turn)], Word(table.blinds.level), Word(table.players)
        tried = np.uint64(field.starts[Word(slot & 0xFFFFFFFF), level, players, Word(turn), Word(betting.all_ins)])
        while not field.intervals[tried, 0] <= stack <= field.intervals[tried, 1]:
            tried += Word(1)
        for number in range(len(hands)):
            chances[number] = field.chances[Word((slot >> 32) + field.intervals[tried, 2]), Word(hands[number])]
    elif kind == VALUED:
        ask_valued(field.valued, slot, table, betting, turn, hands, chances)
    elif kind == NETWORK:
        ask_network(field.networks, slot, table, betting, turn, hands, chances)
    elif kind == CALLBACK:
        asked = is_asked(table, betting, turn)
        for number in range(len(hands)):
            chances[number] = (
                _call_back(field.callbacks[Word(slot)], table, betting, turn, hands[number]) if asked else 0.0
            )
    else:
        ask_genes(lineup, table, betting, turn, hands, chances)


@inline
def ask_genes(lineup: Lineup, table: Table, betting: Betting, turn: int, hands: Ints, chances: Floats) -> None:
    for number in range(len(hands)):
        wishes = gene_wishes(lineup, table, turn, GROUP_OF_HAND[Word(hands[number])] * BOTH_GENES)
        chances[number] = wishes >> (31 if betting.all_ins else 15) & 1


@inline
def _call_back(addresses: Ints, table: Table, betting: Betting, turn: int, hand: int) -> float:
    numbers = scratch(ASKED_NUMBERS, np.int64)
    numbers[0], numbers[1], numbers[2], numbers[3], numbers[4] = table.blinds[:5]
    numbers[5], numbers[6], numbers[7], numbers[ASKED_HAND] = table.players, turn, betting.pushed, hand
    numbers[ASKED_RECORD] = addresses[1]
    for other in range(table.players):
        numbers[ASKED_STACKS + other] = table.stacks[other]
    return call_address(addresses[0], numbers)


@inline
def wants_to_push(lineup: Lineup, table: Table, betting: Betting, turn: int) -> bool:
    hand, chance = scratch(1, np.int64), scratch(1, np.float64)
    hand[0] = hand_at(table, turn)
    ask_anyone(lineup, table, betting, turn, hand, chance)
    return bool(uniform(word(table.coins, turn)) < chance[0])


@inline
def play_from(lineup: Lineup, table: Table, betting: Betting, first_turn: int) -> Action:
    """Finish the betting by asking each player from `first_turn` on."""
    for turn in range(first_turn, table.players):
        betting = act(table, betting, turn, wants_to_push(lineup, table, betting, turn))
    return Action(betting.pushed, betting.staying)
