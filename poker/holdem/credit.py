"""Credit for each decision: the hand is played again with the other choice, on the same cards.

A result is worth its share of the chips or, with several prizes, its independent chip model value. Each
situation sums the gain of pushing over folding along `CURVES`, which is all that fitting it needs.
"""

from typing import NamedTuple

import numpy as np

from poker.arrays import Floats, Ints
from poker.chance import Word
from poker.holdem.chart import CURVES, Layout
from poker.holdem.chart_lookup import largest_still_in, shortest_stack, situation
from poker.holdem.decisions import Lineup, act, hand_at, is_asked, open_betting, play_from
from poker.holdem.equity import EQUITIES
from poker.holdem.settlement import settle, settle_duel
from poker.holdem.structure import MAX_SEATS, Structure
from poker.holdem.table import Action, Table, is_contested, posted
from poker.holdem.tournament import watcher
from poker.jit import inline, lowest_bit, scratch


class PrizeModel(NamedTuple):
    prizes: Floats  # by place
    paid: int
    chips: int
    reach: Floats  # working space, a cell for each set of players; left all zero
    queue: Ints

    @classmethod
    def of(cls, structure: Structure) -> "PrizeModel":
        sets, chips = 1 << MAX_SEATS, structure.seats * structure.chips
        return cls(structure.schedule().prizes, structure.paid_places, chips, np.zeros(sets), np.zeros(sets, np.int64))


class Credit(NamedTuple):
    sums: Floats  # (situations, 1 + curves): the decisions, then their gains in effective stacks
    seats: int  # the seats credited, from 0
    model: PrizeModel

    @classmethod
    def blank(cls, structure: Structure, *, every_seat: bool) -> "Credit":
        sums = np.zeros((Layout.of(structure).situations, 1 + CURVES.shape[1]))
        return cls(sums, structure.seats if every_seat else 1, PrizeModel.of(structure))


@inline
def prize_value(model: PrizeModel, stacks: Ints, players: int, own: int) -> float:
    """Places are drawn from the first down, in proportion to chips (Malmuth and Harville)."""
    if model.paid == 1:
        return float(stacks[own] / model.chips)
    if not stacks[own]:
        survivors = 0
        for turn in range(players):
            survivors += stacks[turn] > 0
        return float(model.prizes[survivors])
    value, head, tail = 0.0, 0, 1
    model.queue[0], model.reach[0] = 0, 1.0
    while head < tail:  # over the sets of players who may finish ahead
        ahead, place, chips = model.queue[head], 0, model.chips
        for turn in range(players):
            place += ahead >> turn & 1
            chips -= stacks[turn] * (ahead >> turn & 1)
        per_chip, model.reach[ahead] = model.reach[ahead] / chips, 0.0
        value += per_chip * stacks[own] * model.prizes[place]
        for turn in range(players if place + 1 < model.paid else 0):
            if turn != own and stacks[turn] and not ahead >> turn & 1:
                model.queue[tail] = ahead | 1 << turn
                tail += model.reach[ahead | 1 << turn] == 0
                model.reach[ahead | 1 << turn] += per_chip * stacks[turn]
        head += 1
    return value


@inline
def _worth(model: PrizeModel, table: Table, action: Action, turn: int, deep: bool) -> float:
    if model.paid == 1 and not action.staying >> turn & 1:
        return float((table.stacks[Word(turn)] - posted(table, turn)) / model.chips)
    stacks = scratch(MAX_SEATS, np.int64)
    copy = Table(table.players, table.blinds, stacks, table.seats, table.staked, table.cards, table.coins)
    first, others = lowest_bit(action.staying), action.staying & (action.staying - 1)
    is_duel = deep and is_contested(action) and others & (others - 1) == 0
    worth = 0.0
    for outcome in range(2 if is_duel else 1):
        for other in range(MAX_SEATS):
            stacks[other] = table.stacks[other]
        chance = 1.0
        if is_duel:  # its equity is far less noisy than one board
            winner, loser = (first, lowest_bit(others)) if outcome else (lowest_bit(others), first)
            chance = EQUITIES[Word(hand_at(table, winner)), Word(hand_at(table, loser))]
            settle_duel(copy, action, winner, loser)
        else:
            settle(copy, action)
        worth += chance * prize_value(model, stacks, table.players, turn)
    return worth


@watcher(Credit)
def _finish_and_credit(credit: Credit, lineup: Lineup, table: Table, action: Action) -> int:
    betting, deep = open_betting(table), shortest_stack(table) > table.blinds.ante + table.blinds.big
    for turn in range(table.players):
        pushed = action.pushed >> turn & 1 == 1
        if table.seats[turn] < credit.seats and is_asked(table, betting, turn):
            other = play_from(lineup, table, act(table, betting, turn, not pushed), turn + 1)
            gain = 0.0
            for side in range(2):
                line = action if side == pushed else other
                gain += (2 * side - 1) * _worth(credit.model, table, line, turn, deep)
            gain *= credit.model.chips / min(table.stacks[turn], largest_still_in(table, betting, turn))
            sums, hand = credit.sums[Word(situation(table, lineup.field.covers, betting, turn))], hand_at(table, turn)
            sums[0] += 1
            for curve in range(CURVES.shape[1]):
                sums[1 + curve] += gain * CURVES[Word(hand), curve]
        betting = act(table, betting, turn, pushed)
    return settle(table, action)
