"""Playing strategies against each other, in batches of tournaments."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from poker.arrays import Floats, Ints, Seeds
from poker.chance import Word, stream
from poker.errors import RulesError
from poker.holdem.engine.choices import ChoiceCounter
from poker.holdem.engine.luck import Luck, with_estimated_edge
from poker.holdem.engine.structure import MAX_SEATS, Schedule, Structure
from poker.holdem.engine.tournament import AS_LISTED, MEMBER_STREAM, play_tournament
from poker.holdem.engine.trace import Hand, HandLog, read_hands
from poker.holdem.strategies.decision_tables import DecisionTables
from poker.holdem.strategies.field import Field, compile_field
from poker.holdem.strategies.forms import Compilable, compiled
from poker.holdem.strategies.gene_lookup import GENES
from poker.holdem.strategies.lineup import Lineup, draw_lineup, lineup_varies
from poker.holdem.strategies.paths import Anyone, AskedAmongTables, BettingPath, OnlyGenes, fastest_path
from poker.jit import kernel, scratch
from poker.vectors import filled, lane_of, load, store

_ALL_GENES = MAX_SEATS * GENES
_SEAT_LANES = 16  # a vector with room for every seat
_HANDS_A_START = 64  # of practice, each from the same stacks
_EVENNESS = 1.0  # of scattered stacks: at 1, every way to spread the chips is as likely
_LEAST_CHIPS = 0.3  # of the structure's. The last level is also practised with fewer, as a spot that is typed may have
_TINY_SHARE, _TINIEST, _LARGEST_TINY = 0.2, 0.05, 2.5  # how many stacks are tiny, and their sizes in big blinds


class Tally(NamedTuple):
    """Sums over each table's tournaments."""

    prizes: Floats  # (tables, seats): shares of the prize pool
    squares: Floats  # (tables, seats): their squares
    wins: Ints  # (tables, seats)
    hands: Ints  # (tables,)
    stalls: Ints  # (tables,): tournaments whose last places were drawn
    choices: Ints  # (tables, counted seats, 2, 2): as in `ChoiceCounter`


class Position(NamedTuple):
    """A tournament between two hands."""

    stacks: Ints  # of those who are left, in the next hand's order of action
    played: int  # hands so far


def play(
    structure: Structure,
    players: Sequence[Compilable],
    tables: Ints,
    seeds: Seeds,
    *,
    tournaments: int,
    corrected: int = 0,
    counted: int = 0,
    watcher: tuple[object, ...] | None = None,
    practice: int = 0,
    start: Position | None = None,
) -> Tally:
    """Play `tournaments` at each table, without the GIL.

    `tables` is (tables, seats) of indices into `players`, and `seeds` is (tables,). Seats are drawn afresh
    for each tournament; the tally's columns follow `tables`. A `watcher` is filled in by the `finish_hand` of its type.
    The prizes of the first `corrected` columns have their luck subtracted. If that is 1, the other columns mean nothing.
    The choices of the first `counted` columns are counted.
    `practice` more hands start from scattered stacks, and count only for the watcher.
    With `start`, the tournaments go on from there, and `tables` has a column for each of its stacks.
    """
    tables, seeds = np.array(tables, np.int64), np.array(seeds, np.uint64)
    schedule = structure.schedule() if start is None else _going_on_from(start, structure.schedule())
    if tables.shape != (len(seeds), schedule.seats) or not ((tables >= 0) & (tables < len(players))).all():
        raise RulesError(f"Each table needs a seed and {schedule.seats} indices into the players.")
    tally = _blank_tally(tables, counted)
    with compiled(players, structure) as forms:
        field = compile_field(forms, structure)
        # Each mix of types is a kernel to compile, and a trace needs no speed.
        path = Anyone() if isinstance(watcher, HandLog) else fastest_path(forms, structure)
        if isinstance(path, OnlyGenes | DecisionTables) and not (structure.has_antes or corrected or watcher):
            schedule = schedule._replace(antes=None)  # a kernel with no code for antes; slower paths gain too little
        # Asking a player takes far longer than passing by the code for luck, so one kernel serves with and without it.
        luck = Luck.of(structure, corrected) if corrected or isinstance(path, AskedAmongTables) else None
        _play_tables(field, path, schedule, tables, seeds, tournaments, tally, luck, watcher)
        if practice:
            generator, uncounted = np.random.default_rng(seeds[:1]), _blank_tally(tables[:1])
            luck = luck and luck._replace(corrected=0)  # of the same type, so that the same kernel serves
            for schedule in _scattered(structure, practice // _HANDS_A_START, generator):
                table, seed = tables[generator.integers(len(tables))][None], generator.bit_generator.random_raw(1)
                _play_tables(field, path, schedule, table, seed, _HANDS_A_START, uncounted, luck, watcher)
    return tally


def _going_on_from(start: Position, whole: Schedule) -> Schedule:
    levels, stacks = whole.levels.copy(), np.array(start.stacks, np.int64)
    levels[:, -1] = np.clip(levels[:, -1].cumsum() - start.played, 0, levels[:, -1])
    return whole._replace(
        seats=len(stacks), chips=int(stacks.sum()), stacks=stacks, pinned_stack=AS_LISTED, levels=levels
    )


def trace_tournament(structure: Structure, players: Sequence[Compilable], seed: int) -> list[Hand]:
    """The tournament that `play` plays for this seed, with one player a seat."""
    log, table = HandLog.blank(structure), np.arange(len(players))[None]
    play(structure, players, table, np.array([seed], np.uint64), tournaments=1, watcher=log)
    return read_hands(structure, log)


@kernel
def _play_tables(
    field: Field,
    path: BettingPath,
    schedule: Schedule,
    tables: Ints,
    seeds: Seeds,
    tournaments: int,
    tally: Tally,
    luck: Luck | None,
    watcher: Any,
) -> None:
    """Play every table's tournaments. Tournament `i` at table `t` depends only on its players and `seeds[t] + i`."""
    kinds, slots, members = scratch(MAX_SEATS, np.uint8), scratch(MAX_SEATS, np.int64), scratch(MAX_SEATS, np.int64)
    lineup = Lineup(field, kinds, slots, members, scratch(_ALL_GENES, np.uint32))
    results, zeros = scratch(_SEAT_LANES, np.float64), filled(0.0, _SEAT_LANES)
    order = scratch(2, np.int64)
    for row in range(len(tables)):
        counter = ChoiceCounter(tally.choices.shape[1], tally.choices[row], order)
        changes, prizes, squares = lineup_varies(field, tables[row]), zeros, zeros
        for tournament in range(tournaments):
            seed = seeds[row] + Word(tournament)
            if changes or tournament == 0:
                draw_lineup(lineup, tables[row], stream(seed, MEMBER_STREAM))
            store(results, 0, zeros)
            luck_now = (
                None if luck is None else with_estimated_edge(luck, schedule.seats, lane_of(prizes, 0), tournament)
            )
            hands, winner, is_stalled = play_tournament(
                path, lineup, schedule, seed, luck_now, watcher, counter, results
            )
            won = load(results, 0, zeros)
            prizes, squares = prizes + won, squares + won * won
            if winner >= 0:
                tally.wins[row, winner] += 1
            tally.hands[row] += hands
            tally.stalls[row] += is_stalled
        for seat in range(schedule.seats):
            tally.prizes[row, seat], tally.squares[row, seat] = lane_of(prizes, seat), lane_of(squares, seat)


def _blank_tally(tables: Ints, counted: int = 0) -> Tally:
    by_seat, by_table = tables.shape, len(tables)
    return Tally(
        prizes=np.zeros(by_seat),
        squares=np.zeros(by_seat),
        wins=np.zeros(by_seat, np.int64),
        hands=np.zeros(by_table, np.int64),
        stalls=np.zeros(by_table, np.int64),
        choices=np.zeros((by_table, counted, 2, 2), np.int64),
    )


def _scattered(structure: Structure, count: int, generator: np.random.Generator) -> Iterator[Schedule]:
    """Yield schedules of one hand each, at any level and table size, with stacks less even than play usually leaves."""
    whole, shape = structure.schedule(), (count, structure.seats)
    players = generator.integers(2, structure.seats + 1, count)
    levels = generator.integers(len(whole.levels), size=count)
    has_fewer = (levels == len(whole.levels) - 1) & (generator.random(count) < 0.5)
    chips = np.where(has_fewer, whole.chips * generator.uniform(_LEAST_CHIPS, 1, count), whole.chips).astype(np.int64)
    chips = np.maximum(chips, players)
    tiny = generator.uniform(_TINIEST, _LARGEST_TINY, shape) * whole.levels[levels, 1:2]
    tiny = np.minimum(tiny, (chips / players - 1)[:, None])
    is_seated = np.arange(structure.seats) < players[:, None]
    is_tiny = is_seated & (generator.random(shape) < _TINY_SHARE) & (np.arange(structure.seats) > 0)
    shares = generator.gamma(_EVENNESS, size=shape) * (is_seated & ~is_tiny)
    spare = chips - players - (tiny * is_tiny).sum(axis=1)
    stacks = (is_seated + tiny * is_tiny + shares * (spare / shares.sum(axis=1))[:, None]).astype(np.int64)
    stacks[:, 0] += chips - stacks.sum(axis=1)
    for start in range(count):
        one_hand = whole.levels.copy()
        one_hand[:, -1] = np.arange(len(one_hand)) == levels[start]
        yield whole._replace(
            seats=int(players[start]), chips=int(chips[start]), stacks=stacks[start], pinned_stack=-1, levels=one_hand
        )
