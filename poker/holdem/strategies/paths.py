"""The paths through a hand's betting. All give the same play, but some tables have a faster one than `Anyone`.

A path is a type, so a kernel is compiled only for the paths that are taken.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from poker.arrays import Floats, Ints
from poker.chance import Word
from poker.holdem.engine.betting import act, ask_player, betting_before, is_asked, open_betting, play_betting
from poker.holdem.engine.structure import MAX_SEATS, Structure
from poker.holdem.engine.table import Action, Betting, Table, all_must_choose, hand_at, holding
from poker.holdem.strategies.decision_tables import (
    CALLS,
    EDGES,
    MUST_BE_ASKED,
    OPENS,
    OVERCALLS,
    DecisionTables,
    count_at_most,
    decision_tables,
)
from poker.holdem.strategies.forms import Chromosomes, Form, NetworkWeights, RandomGenes, ValuedWeights
from poker.holdem.strategies.lineup import (
    GROUPS_OF_CARDS,
    Lineup,
    ask_anyone,
    ask_genes,
    gene_wishes,
    play_from,
    wants_to_push,
)
from poker.holdem.strategies.network_betting import play_networks, survey_stacks
from poker.holdem.strategies.valued_betting import play_narrow_views
from poker.holdem.strategies.valued_features import NARROW
from poker.jit import called, implements, inline, lowest_bit, signed

_SPOTS_A_LEVEL = (MAX_SEATS + 1) * MAX_SEATS
# Moves the four bits of a table's byte 16 places apart, so that each has a bit for every turn.
_SPREAD = np.array([sum((byte >> bit & 1) << 16 * bit for bit in range(MUST_BE_ASKED + 1)) for byte in range(16)])
_EVERY_WISH = int(_SPREAD[1 << OPENS | 1 << CALLS | 1 << OVERCALLS])


class OnlyGenes(NamedTuple):
    """The path where every player is one of the paper's chromosomes."""

    unused: int = 0


class OnlyNarrowViews(NamedTuple):
    """The path where every player is a valued chart with the fewest features, as when the winner takes all."""

    unused: int = 0


class OnlyNetworks(NamedTuple):
    unused: int = 0


class AskedAmongTables(NamedTuple):
    """The path for any mix of players: those with a decision table are looked up, and only the others are asked."""

    tables: DecisionTables


class Anyone(NamedTuple):
    """The general path, which asks every player in turn."""

    unused: int = 0


BettingPath = OnlyGenes | OnlyNarrowViews | OnlyNetworks | DecisionTables | AskedAmongTables | Anyone


def fastest_path(forms: Sequence[Form], structure: Structure) -> BettingPath:
    if all(isinstance(form, Chromosomes | RandomGenes) for form in forms):
        return OnlyGenes()
    if all(isinstance(form, ValuedWeights) and form.feature_weights.shape[2] == NARROW for form in forms):
        return OnlyNarrowViews()
    if all(isinstance(form, NetworkWeights) for form in forms):
        return OnlyNetworks()
    tables = decision_tables(forms, structure)
    return tables if tables.slots.all() else AskedAmongTables(tables)


@implements(play_betting, Anyone)
def _play_anyone(path: Anyone, lineup: Lineup, table: Table) -> Action:
    return play_from(lineup, table, open_betting(table), 0)


@implements(ask_player, Anyone, AskedAmongTables, OnlyNarrowViews, OnlyNetworks)
def _ask_anyone(
    path: BettingPath, lineup: Lineup, table: Table, betting: Betting, turn: int, hands: Ints, chances: Floats
) -> None:
    ask_anyone(lineup, table, betting, turn, hands, chances)


@implements(ask_player, OnlyGenes)
def _ask_genes(
    path: OnlyGenes, lineup: Lineup, table: Table, betting: Betting, turn: int, hands: Ints, chances: Floats
) -> None:
    ask_genes(lineup, table, betting, turn, hands, chances)


@implements(play_betting, OnlyGenes)
def _play_genes(path: OnlyGenes, lineup: Lineup, table: Table) -> Action:
    """Play a table of the paper's chromosomes, finding every opening and calling choice at once with no branch."""
    wishes, shortest = 0, table.stacks[0]
    for turn in range(MAX_SEATS):  # a fixed bound, so that the loop unrolls
        if turn >= 2 and turn >= table.players:
            break
        wishes |= gene_wishes(lineup, table, turn, GROUPS_OF_CARDS[holding(table, turn)]) >> 15 - turn
        shortest = min(shortest, table.stacks[turn])
    opens, calls = wishes & 0xFFFF, wishes >> 16  # a bit for each turn: who would open, and who would call
    if not all_must_choose(table, shortest):
        return _play_in_turn(table, opens, calls, calls)
    big_blind = 1 << table.players - 1
    opener = _first_of(opens | big_blind)  # the big blind takes the pot when the rest fold
    staying = opener | calls & -opener  # negating a bit sets all the later ones
    return Action(0 if opener == big_blind else staying, staying)


@implements(play_betting, DecisionTables)
def _play_from_tables(path: DecisionTables, lineup: Lineup, table: Table) -> Action:
    wishes, all_choose = _look_up_wishes(path, lineup, table)
    return _follow_wishes(table, wishes, all_choose)


@implements(play_betting, AskedAmongTables)
def _play_asked_among_tables(path: AskedAmongTables, lineup: Lineup, table: Table) -> Action:
    """Look up the players who have tables, then ask each other player in turn, given the betting before that turn."""
    wishes, all_choose = _look_up_wishes(path.tables, lineup, table)
    action, waiting = _follow_wishes(table, wishes, all_choose), wishes >> 16 * MUST_BE_ASKED
    while waiting:
        turn = lowest_bit(waiting)
        waiting &= waiting - 1
        betting = betting_before(table, action, turn)
        if is_asked(table, betting, turn) and wants_to_push(lineup, table, betting, turn):
            wishes |= _EVERY_WISH << turn
            action = _follow_wishes(table, wishes, all_choose)
    return action


@inline
def _look_up_wishes(path: DecisionTables, lineup: Lineup, table: Table) -> tuple[int, bool]:
    wishes, shortest = 0, table.stacks[0]
    for turn in range(MAX_SEATS):  # a fixed bound, so that the loop unrolls
        if turn >= 2 and turn >= table.players:
            break
        wishes |= _SPREAD[path.pushes[Word(_row_at(path, lineup, table, turn) + hand_at(table, turn))]] << turn
        shortest = min(shortest, table.stacks[turn])
    return wishes, all_must_choose(table, shortest)


@inline
def _follow_wishes(table: Table, wishes: int, all_choose: bool) -> Action:
    opens, calls, overcalls = wishes & 0xFFFF, wishes >> 16 & 0xFFFF, wishes >> 32 & 0xFFFF
    if not all_choose:
        return _play_in_turn(table, opens, calls, overcalls)
    big_blind = 1 << table.players - 1
    opener = _first_of(opens | big_blind)
    caller = _first_of(calls & -2 * opener)
    staying = opener | caller | overcalls & -2 * caller
    return Action(0 if opener == big_blind else staying, staying)


@implements(ask_player, DecisionTables)
def _ask_from_tables(
    path: DecisionTables, lineup: Lineup, table: Table, betting: Betting, turn: int, hands: Ints, chances: Floats
) -> None:
    row = _row_at(path, lineup, table, turn)
    for number in range(len(hands)):
        chances[number] = path.pushes[Word(row + hands[number])] >> min(betting.all_ins, OVERCALLS) & 1


@inline
def _row_at(path: DecisionTables, lineup: Lineup, table: Table, turn: int) -> int:
    slot = path.slots[Word(lineup.members[table.seats[Word(turn)]])]
    spot = (slot & 0xFFFFFFFF) + table.blinds.level * _SPOTS_A_LEVEL + table.players * MAX_SEATS + turn
    bracket = count_at_most(path.edges, spot * EDGES, table.stacks[Word(turn)])
    return int((slot >> 32) + signed(path.rows[Word(spot * 2 * EDGES + bracket)]))


@implements(play_betting, OnlyNarrowViews)
def _play_narrow_views(path: OnlyNarrowViews, lineup: Lineup, table: Table) -> Action:
    return play_narrow_views(lineup, table)


@implements(play_betting, OnlyNetworks)
def _play_only_networks(path: OnlyNetworks, lineup: Lineup, table: Table) -> Action:
    survey = survey_stacks(table)
    if not all_must_choose(table, survey.shortest):
        return _play_rare_hand(lineup, table)
    return play_networks(lineup, table, survey)


@called
def _play_rare_hand(lineup: Lineup, table: Table) -> Action:
    return play_from(lineup, table, open_betting(table), 0)


@inline
def _first_of(turns: int) -> int:
    """Keep only the lowest bit, which is the earliest of the turns."""
    return turns & -turns


@inline
def _play_in_turn(table: Table, opens: int, calls: int, overcalls: int) -> Action:
    betting = open_betting(table)
    for turn in range(table.players):
        wishes = overcalls if betting.all_ins > 1 else calls if betting.pushed else opens
        betting = act(table, betting, turn, wishes >> turn & 1 == 1)
    return Action(betting.pushed, betting.staying)
