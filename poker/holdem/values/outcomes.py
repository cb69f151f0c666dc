"""Every way that the next hand goes at a table, and how likely each is, found by dealing that hand many times."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from poker.arrays import Floats, Ints, Seeds
from poker.chance import Word, skip, stream, uniform, word
from poker.holdem.cards.deck import HANDS
from poker.holdem.cards.equity import EQUITIES, TIES
from poker.holdem.cards.evaluator import read_board, strength
from poker.holdem.engine.betting import act, is_asked, open_betting
from poker.holdem.engine.dealing import DEAL_BYTES, LANES, deal_ahead
from poker.holdem.engine.settlement import prize_for_bust, settle, settle_duel
from poker.holdem.engine.structure import MAX_SEATS, Blinds, Structure
from poker.holdem.engine.table import Action, Betting, Table, hand_at, holding
from poker.holdem.strategies.field import Field, compile_field
from poker.holdem.strategies.forms import Form
from poker.holdem.strategies.gene_lookup import GENES
from poker.holdem.strategies.lineup import Lineup, ask_anyone, draw_lineup
from poker.holdem.values.tables import Clock, Tables, in_order_of_action, level_after, next_first
from poker.jit import inline, kernel, lowest_bit, scratch

_CARDS, _COINS = range(2)
_ALL_GENES = MAX_SEATS * GENES
_LINES = 1 << MAX_SEATS  # of actions, a bit for each all-in
_TWO_A_LINE = 2 * _LINES
_PATIENCE = 3  # most decisions after two all-ins come up no more often
_EVERY_HAND = np.arange(HANDS)
_WINS_UNLESS_TIED = (EQUITIES - TIES / 2) / (1 - TIES)


class Seating(NamedTuple):
    """Who plays at each table. The seating stays the same through a tournament."""

    players: Ints  # (tables, seats): indices into the forms
    seeds: Seeds  # (tables,): these draw the members of mixtures

    def take(self, rows: Ints) -> "Seating":
        return Seating(self.players[rows], self.seeds[rows])


class Outcomes(NamedTuple):
    """The ways in which the next hand can go, listed table by table."""

    starts: Ints  # (tables + 1,): where each table's outcomes begin
    chances: Floats  # (outcomes,): a table's add up to 1
    pushed: Ints  # (outcomes,): a bit for each turn that chose to go all-in
    prizes: Floats  # (outcomes, seats): paid to those who bust
    after: Tables


class _Ranges(NamedTuple):
    """The players' answers so far at one table. A decision's number is its turn's bit, above the bits of the all-ins."""

    chances: Floats  # (decisions, 169)
    visits: Ints  # (decisions,)
    staying: Ints  # by line: who stays in, or 0 until the line has come up
    patience: int  # after so many visits, a decision is asked about every hand at once


class HandDealer:
    def __init__(self, structure: Structure, forms: Sequence[Form]) -> None:
        self._field, self._clock = compile_field(forms, structure), Clock.of(structure)
        self._prizes, self._chances = structure.prize_shares, np.empty((_LINES, HANDS))

    def outcomes(self, tables: Tables, seating: Seating, seeds: Seeds, deals: int) -> Outcomes:
        """Deal the next hand `deals` times at each table. Each table has two players or more, and a seed for its cards."""
        (count, seats), most = tables.stacks.shape, 2 * deals * len(seeds)
        found = Outcomes(
            starts=np.zeros(count + 1, np.int64),
            chances=np.empty(most),
            pushed=np.empty(most, np.int64),
            prizes=np.empty((most, seats)),
            after=Tables.empty(most, seats),
        )
        visits, staying = np.empty(_LINES, np.int64), np.empty(_LINES, np.int64)
        ranges = _Ranges(self._chances, visits, staying, patience=_PATIENCE if deals >= HANDS else deals)
        _deal_tables(self._field, self._clock, self._prizes, tables, seating, seeds, deals, ranges, found)
        used = slice(found.starts[-1])
        chances = found.chances[used] / deals
        return Outcomes(found.starts, chances, found.pushed[used], found.prizes[used], found.after.take(used))


@kernel
def _deal_tables(
    field: Field,
    clock: Clock,
    prizes: Floats,
    tables: Tables,
    seating: Seating,
    seeds: Seeds,
    deals: int,
    ranges: _Ranges,
    found: Outcomes,
) -> None:
    kinds, slots, members = scratch(MAX_SEATS, np.uint8), scratch(MAX_SEATS, np.int64), scratch(MAX_SEATS, np.int64)
    lineup = Lineup(field, kinds, slots, members, scratch(_ALL_GENES, np.uint32))
    seats, stacks, staked = scratch(MAX_SEATS, np.uint8), scratch(MAX_SEATS, np.int64), scratch(MAX_SEATS, np.int64)
    cards, known = scratch(DEAL_BYTES, np.uint8), scratch(_TWO_A_LINE, np.int64)
    for row in range(len(seeds)):
        draw_lineup(lineup, seating.players[row], seating.seeds[row])
        players = in_order_of_action(tables.stacks[row], tables.first[row], seats, stacks)
        level = level_after(clock, tables.played[row])
        amounts = clock.blinds[level]
        blinds = Blinds(level, amounts[0], amounts[1], amounts[2], amounts[3], amounts[4])
        for line in range(1 << players):
            ranges.visits[line] = ranges.staying[line] = 0
            known[2 * line] = known[2 * line + 1] = -1
        found.starts[row + 1], coins = found.starts[row], stream(seeds[row], _COINS)
        for deal in range(deals):
            lane = deal & LANES - 1
            if lane == 0:
                deal_ahead(cards, stream(seeds[row], _CARDS), deal, players)
            table = Table(players, blinds, stacks, seats, staked, cards[lane:], skip(coins, deal * MAX_SEATS))
            _count_deal(table, _play_betting(lineup, table, ranges), prizes, known, row, found)
        for outcome in range(found.starts[row], found.starts[row + 1]):
            found.after.first[outcome] = next_first(found.after.stacks[outcome], tables.first[row])
            found.after.played[outcome] = tables.played[row] + 1


@inline
def _play_betting(lineup: Lineup, table: Table, ranges: _Ranges) -> Action:
    """Play one deal's betting. Once the ranges are known, no branch here depends on the cards."""
    pushed = 0
    for turn in range(table.players):
        decision, hand = Word(1 << turn | pushed), Word(hand_at(table, turn))
        if ranges.visits[decision] <= ranges.patience:
            _ask(lineup, table, pushed, turn, ranges)
        chance = ranges.chances[decision, hand]
        if chance * (1 - chance) > 0:
            chance = 1.0 * (uniform(word(table.coins, turn)) < chance)
        pushed |= int(chance > 0) << turn
    if not ranges.staying[Word(pushed)]:
        ranges.staying[Word(pushed)] = _betting_before(table, pushed, table.players).staying
    return Action(pushed, ranges.staying[Word(pushed)])


@inline
def _ask(lineup: Lineup, table: Table, pushed: int, turn: int, ranges: _Ranges) -> None:
    decision, hand, betting = Word(1 << turn | pushed), hand_at(table, turn), _betting_before(table, pushed, turn)
    first, last = (0, HANDS) if ranges.visits[decision] == ranges.patience else (hand, hand + 1)
    chances = ranges.chances[decision, first:last]
    ranges.visits[decision] += 1
    if is_asked(table, betting, turn):
        ask_anyone(lineup, table, betting, turn, _EVERY_HAND[first:last], chances)
    else:
        for number in range(len(chances)):
            chances[number] = 0


@inline
def _betting_before(table: Table, pushed: int, turn: int) -> Betting:
    betting = open_betting(table)
    for earlier in range(turn):
        betting = act(table, betting, earlier, pushed >> earlier & 1 == 1)
    return betting


@inline
def _count_deal(table: Table, action: Action, prizes: Floats, known: Ints, row: int, found: Outcomes) -> None:
    """Count one deal. An untied duel counts as a win for each side by its hand's chances: one board would be far noisier.

    `known` has two places for each line of actions: the outcomes in which its first and its second contender win.
    """
    first, others = lowest_bit(action.staying), action.staying & (action.staying - 1)
    second = lowest_bit(others) if others else first
    is_duel = others == 1 << second and not _are_tied(table, first, second)
    first_wins = _WINS_UNLESS_TIED[Word(hand_at(table, first)), Word(hand_at(table, second))] if is_duel else 1.0
    for side in range(2 if is_duel else 1):
        place = Word(2 * action.pushed + side)
        outcome = known[place] if is_duel or not others else -1
        if outcome < 0:
            winner = (second if side else first) if is_duel else -1
            outcome = _settled(table, action, winner, first + second - winner, prizes, row, found)
            if is_duel or not others:
                known[place] = outcome
        found.chances[Word(outcome)] += 1 - first_wins if side else first_wins


@inline
def _are_tied(table: Table, one: int, other: int) -> bool:
    board, (a, b), (c, d) = read_board(table.cards, LANES), holding(table, one), holding(table, other)
    return strength(board, a, b) == strength(board, c, d)


@inline
def _settled(table: Table, action: Action, winner: int, loser: int, prizes: Floats, row: int, found: Outcomes) -> int:
    """Settle a deal, and return the number of its outcome, listing it if new. With a `winner` of -1, the cards decide."""
    stacks = scratch(MAX_SEATS, np.int64)
    for turn in range(table.players):
        stacks[turn] = table.stacks[turn]
    copy = Table(table.players, table.blinds, stacks, table.seats, table.staked, table.cards, table.coins)
    busted = settle(copy, action) if winner < 0 else settle_duel(copy, action, winner, loser)
    new = found.starts[row + 1]
    for outcome in range(found.starts[row], new):
        if found.pushed[outcome] == action.pushed and _has_stacks(found.after.stacks[outcome], copy):
            return outcome
    found.starts[row + 1], found.chances[new], found.pushed[new], left = new + 1, 0.0, action.pushed, 0
    for seat in range(found.prizes.shape[1]):
        found.after.stacks[new, seat], found.prizes[new, seat] = 0, 0.0
    for turn in range(table.players):
        found.after.stacks[new, table.seats[turn]] = stacks[turn]
        left += stacks[turn] > 0
    for turn in range(table.players):
        if busted >> turn & 1:
            found.prizes[new, table.seats[turn]] = prize_for_bust(table, table.stacks, busted, turn, prizes[left:])
    return int(new)


@inline
def _has_stacks(by_seat: Ints, table: Table) -> bool:
    differing = 0
    for turn in range(table.players):
        differing += by_seat[table.seats[turn]] != table.stacks[turn]
    return differing == 0
