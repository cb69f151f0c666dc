"""Counting how often each gene of the player in seat 0 decides."""

from typing import NamedTuple

from poker.arrays import Ints
from poker.holdem.decisions import Lineup, opening_gene
from poker.holdem.genes import PRIOR_BET
from poker.holdem.settlement import settle
from poker.holdem.table import Action, Table
from poker.holdem.tournament import watcher


class GeneUses(NamedTuple):
    counts: Ints  # (16,)


@watcher(GeneUses)
def _finish_and_count(uses: GeneUses, lineup: Lineup, table: Table, action: Action) -> int:
    asked = action.pushed | ~action.staying
    for turn in range(table.players):
        if table.seats[turn] == 0 and asked >> turn & 1:
            uses.counts[opening_gene(table, turn) + PRIOR_BET * (action.pushed & (1 << turn) - 1 != 0)] += 1
    return settle(table, action)
