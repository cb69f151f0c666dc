"""Credit for a banded chart.

Each situation sums the gain of pushing over folding under the independent chip model, along `CURVES`. That is all
that fitting it needs.
"""

from typing import NamedTuple

import numpy as np

from poker.arrays import Floats
from poker.chance import Word
from poker.holdem.cards.orders import CURVES
from poker.holdem.engine.betting import act, is_asked, open_betting
from poker.holdem.engine.settlement import settle
from poker.holdem.engine.structure import Structure
from poker.holdem.engine.table import Action, Table, covers_blinds, hand_at, shortest_stack
from poker.holdem.engine.tournament import finish_hand
from poker.holdem.engine.worth import CELLS, ENDINGS, ExactIcm, value_endings
from poker.holdem.strategies.banded_chart import Layout
from poker.holdem.strategies.banded_lookup import largest_still_in, situation
from poker.holdem.strategies.lineup import Lineup
from poker.holdem.strategies.replay import REPLAYED, both_lines, settle_lines
from poker.jit import implements, inline, scratch


class BandedCredit(NamedTuple):
    sums: Floats  # (situations, 1 + curves): the decisions, then their gains in effective stacks
    seats: int  # the seats credited, from 0
    icm: ExactIcm

    @classmethod
    def blank(cls, structure: Structure, *, every_seat: bool) -> "BandedCredit":
        sums = np.zeros((Layout.of(structure).situations, 1 + CURVES.shape[1]))
        return cls(sums, structure.seats if every_seat else 1, ExactIcm.of(structure))


@implements(finish_hand, BandedCredit)
def _finish_and_credit(credit: BandedCredit, lineup: Lineup, table: Table, action: Action) -> int:
    betting, is_deep = open_betting(table), covers_blinds(table, shortest_stack(table))
    for turn in range(table.players):
        if table.seats[turn] < credit.seats and is_asked(table, betting, turn):
            gain = _gain_of_pushing(credit.icm, table, both_lines(lineup, table, betting, turn, action), turn, is_deep)
            gain *= credit.icm.chips / min(table.stacks[turn], largest_still_in(table, betting, turn))
            sums, hand = credit.sums[Word(situation(table, lineup.field.covers, betting, turn))], hand_at(table, turn)
            sums[0] += 1
            for curve in range(CURVES.shape[1]):
                sums[1 + curve] += gain * CURVES[Word(hand), curve]
        betting = act(table, betting, turn, action.pushed >> turn & 1 == 1)
    return settle(table, action)


@inline
def _gain_of_pushing(icm: ExactIcm, table: Table, lines: tuple[Action, Action], turn: int, by_equity: bool) -> float:
    endings, values, chances = scratch(CELLS, np.float64), scratch(CELLS, np.float64), scratch(REPLAYED, np.float64)
    settle_lines(table, lines, turn, by_equity, icm.paid > 1, endings, chances)
    value_endings(icm, table, turn, endings, REPLAYED, values)
    worth = values[turn * ENDINGS :]
    if_folding = chances[0] * worth[0] + chances[1] * worth[1]
    if_pushing = chances[2] * worth[2] + chances[3] * worth[3]
    return float(if_pushing - if_folding)
