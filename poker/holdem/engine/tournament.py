"""One tournament, from the draw for seats to the last prize."""

from typing import Any

import numpy as np

from poker.arrays import Floats, Ints
from poker.chance import Word, below, skip, stream, word
from poker.holdem.engine.betting import play_betting
from poker.holdem.engine.choices import ChoiceCounter, count_choices, forget_order
from poker.holdem.engine.dealing import DEAL_BYTES, LANES, deal_ahead
from poker.holdem.engine.luck import Luck, corrected_turns, subtract_luck
from poker.holdem.engine.settlement import give_uncontested, prize_for_bust, settle
from poker.holdem.engine.structure import MAX_SEATS, Blinds, Schedule
from poker.holdem.engine.table import Action, Table, is_contested
from poker.jit import inline, lowest_bit, scratch, signed

_CARDS, _COINS, _SEATS, MEMBER_STREAM, _STALL, _LUCK = range(6)  # the random streams of a tournament's seed
AS_LISTED = -2  # a schedule's `pinned_stack` that draws nothing: its stacks and the players are in order of action
_WORDS_A_HAND = 1024  # of the stream that luck is measured with
# The order of action is a window that slides along a tape. Hand `n` of a deal has its players at `stacks[n:]`, so one
# lane finds its cards and its players, and moving the blinds only copies the first player to the end.
_TAPE = LANES + MAX_SEATS + 1


def finish_hand(watcher: Any, lineup: Any, table: Table, action: Action) -> int:
    """Settle a hand as `settle` does, and let a watcher record it. The watcher's type picks the body at compile time."""
    raise TypeError("only kernels can call finish_hand")


@inline
def play_tournament(
    path: Any,
    lineup: Any,
    schedule: Schedule,
    seed: Word,
    luck: Luck | None,
    watcher: Any,
    counter: ChoiceCounter,
    results: Floats,
) -> tuple[int, int, bool]:
    """Add each seat's prize to `results`. Returns the hands played, the winner's seat, and whether it stalled.

    If seat 0 alone is corrected, nobody else's result is wanted, so the tournament ends when that player is out.
    """
    stacks, seats = scratch(_TAPE, np.int64), scratch(_TAPE, np.uint8)
    deal, staked = scratch(DEAL_BYTES, np.uint8), scratch(MAX_SEATS, np.int64)
    cards, coins, players, hand = stream(seed, _CARDS), stream(seed, _COINS), schedule.seats, 0
    _draw_seats(seats, stacks, schedule.stacks[:players], schedule.pinned_stack, stream(seed, _SEATS))
    forget_order(counter)
    for level in range(len(schedule.levels)):
        blinds, level_end = _blinds_at(schedule.levels, schedule.antes, level), hand + schedule.levels[level, 2]
        while hand < level_end:
            lane = hand & LANES - 1
            if lane == 0:
                deal_ahead(deal, cards, hand, players)
            players = min(max(players, 2), MAX_SEATS)  # tells the compiler that loops over them are short
            table = Table(players, blinds, stacks, seats, staked, deal, skip(coins, (hand - lane) * MAX_SEATS))
            stop = min(lane + level_end - hand, LANES)
            last, action = _play_until_unsettled(path, lineup, table, lane, stop, watcher, counter)
            hand += last + 1 - lane
            if action.staying:  # a hand is left to settle
                table = _in_lane(table, last)
                if luck is not None and is_contested(action):
                    other_cards = skip(stream(seed, _LUCK), hand * _WORDS_A_HAND)
                    subtract_luck(luck, path, lineup, table, action, other_cards, results)
                busted = settle(table, action) if watcher is None else finish_hand(watcher, lineup, table, action)
                if busted:
                    is_over = luck is not None and luck.corrected == 1 and busted & corrected_turns(luck, table) != 0
                    players = _remove_busted(table, busted, schedule.prizes, results)
                    if players == 1:
                        results[table.seats[0]] += schedule.prizes[0]
                        return hand, signed(table.seats[0]), False
                    if is_over:
                        return hand, -1, False
                _move_blinds(table, players)
            if last == LANES - 1:  # the window goes back to the start of the tape
                for turn in range(MAX_SEATS):
                    stacks[turn], seats[turn] = stacks[LANES + turn], seats[LANES + turn]
    lane = hand & LANES - 1
    stall = stream(seed, _STALL)
    winner = _draw_places(stacks[lane : lane + players], seats[lane:], schedule.chips, schedule.prizes, stall, results)
    return hand, winner, True


@inline
def _blinds_at(levels: Ints, antes: Ints | None, level: int) -> Blinds:
    if antes is None:
        return Blinds(level, levels[level, 0], levels[level, 1], 0, 0, 0)
    return Blinds(level, levels[level, 0], levels[level, 1], antes[level, 0], antes[level, 1], antes[level, 2])


@inline
def _play_until_unsettled(
    path: Any, lineup: Any, table: Table, start: int, stop: int, watcher: Any, counter: ChoiceCounter
) -> tuple[int, Action]:
    if watcher is None and table.players == 2:  # as a constant, it compiles to a much shorter loop
        return _play_lanes(path, lineup, Table(2, *table[1:]), start, stop, watcher, counter)
    return _play_lanes(path, lineup, table, start, stop, watcher, counter)


@inline
def _play_lanes(
    path: Any, lineup: Any, first: Table, start: int, stop: int, watcher: Any, counter: ChoiceCounter
) -> tuple[int, Action]:
    """Play lanes `start` to `stop`, up to a showdown or a watched hand, which is left for the caller to settle.

    Return the last lane played, and that hand's action. Nobody is staying in it if nothing is left to settle.
    """
    for lane in range(start, stop):
        table = _in_lane(first, lane)
        action = play_betting(path, lineup, table)
        if counter.seats:
            count_choices(counter, table, action)
        if watcher is not None or is_contested(action):
            return lane, action
        give_uncontested(table, lowest_bit(action.staying))
        _move_blinds(table, table.players)
    return stop - 1, Action(0, 0)


@inline
def _in_lane(table: Table, lane: int) -> Table:
    lane = lane & LANES - 1  # proves the slices in bounds, so that they cost nothing
    stacks, seats, cards = table.stacks[lane:], table.seats[lane:], table.cards[lane:]
    return Table(table.players, table.blinds, stacks, seats, table.staked, cards, skip(table.coins, lane * MAX_SEATS))


@inline
def _move_blinds(table: Table, players: int) -> None:
    table.stacks[Word(players)], table.seats[Word(players)] = table.stacks[0], table.seats[0]


@inline
def _draw_seats(seats: Ints, stacks: Ints, first_stacks: Ints, pinned_stack: int, source: Word) -> None:
    """Draw who has which stack and who posts first. The stacks keep their order round the table."""
    bits, players = word(source, 0), len(first_stacks)
    if pinned_stack == AS_LISTED:
        for turn in range(players):
            seats[turn], stacks[turn] = turn, first_stacks[turn]
        return
    for seat in range(players):
        other, bits = below(bits, seat + 1)
        seats[seat] = seats[Word(other)]
        seats[Word(other)] = seat
    place = below(bits, players)[0]
    for turn in range(players):
        stacks[turn] = first_stacks[place]
        if place == pinned_stack:
            for other in range(players):
                seats[other] = seats[turn] if seats[other] == 0 else seats[other]
            seats[turn] = 0
        place = place + 1 if place + 1 < players else 0


@inline
def _remove_busted(table: Table, busted: int, prizes: Floats, results: Floats) -> int:
    """Pay the busted players, close the gaps in the order of action, and return how many players are left."""
    leaving = scratch(MAX_SEATS, np.uint8)
    left = 0
    for turn in range(table.players):
        leaving[turn] = table.seats[turn]
        table.stacks[Word(left)], table.seats[Word(left)] = table.stacks[turn], table.seats[turn]
        left += ~busted >> turn & 1
    if prizes[Word(left)]:
        waiting = busted
        while waiting:
            turn = lowest_bit(waiting)
            results[leaving[turn]] += prize_for_bust(table, table.staked, busted, turn, prizes[left:])
            waiting &= waiting - 1
    return left


@inline
def _draw_places(stacks: Ints, seats: Ints, chips: int, prizes: Floats, source: Word, results: Floats) -> int:
    """Draw the places from the first down, in proportion to chips. Returns the winner's seat."""
    winner = -1
    for place in range(len(stacks)):
        ticket, turn = below(word(source, place), chips)[0], 0
        while ticket >= stacks[turn]:
            ticket -= stacks[turn]
            turn += 1
        results[seats[turn]] += prizes[place]
        winner = winner if place else signed(seats[turn])
        chips -= stacks[turn]
        stacks[turn] = 0
    return winner
