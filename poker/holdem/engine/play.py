"""Playing tournaments from Python."""

from collections.abc import Sequence

import numpy as np

from poker.arrays import Ints, Seeds
from poker.errors import RulesError
from poker.holdem.engine.field import compile_field
from poker.holdem.engine.forms import Player, compiled
from poker.holdem.engine.luck import Luck
from poker.holdem.engine.paths import fastest_path
from poker.holdem.engine.structure import Schedule, Structure
from poker.holdem.engine.tournament import Tally, play_tables

_FROM_ONE_START, _PRACTICE_HANDS = 50, 3  # tournaments, and the hands of each
_EVENNESS = 0.5  # of scattered stacks: at 1, every way to spread the chips is as likely


def play(
    structure: Structure,
    players: Sequence[Player],
    tables: Ints,
    seeds: Seeds,
    *,
    tournaments: int,
    corrected: int = 0,
    notes: tuple[object, ...] | None = None,
    practice: int = 0,
) -> Tally:
    """Play `tournaments` at each table, without the GIL.

    `tables` is (tables, seats) of indices into `players`, and `seeds` is (tables,). Seats are drawn afresh
    for each tournament; the tally's columns follow `tables`. `notes` are filled in by the `finish_hand` of their type.
    The prizes of the first `corrected` columns have their luck subtracted. If that is 1, the other columns mean nothing.
    `practice` more tournaments start from scattered stacks, and count only in the notes.
    """
    tables, seeds = np.array(tables, np.int64), np.array(seeds, np.uint64)
    if tables.shape != (len(seeds), structure.seats) or not ((tables >= 0) & (tables < len(players))).all():
        raise RulesError(f"Each table needs a seed and {structure.seats} indices into the players.")
    tally = _blank_tally(tables)
    with compiled(players, structure) as forms:
        field, path = compile_field(forms, structure), fastest_path(forms, structure)
        luck = Luck.of(structure, corrected) if corrected else None
        play_tables(field, path, structure.schedule(), tables, seeds, tournaments, tally, luck, notes)
        for start in range(practice // _FROM_ONE_START):
            row = start % len(tables)
            generator, table = np.random.default_rng([seeds[row], start]), tables[row : row + 1]
            schedule, seed = _scattered(structure, generator), generator.bit_generator.random_raw(1)
            play_tables(field, path, schedule, table, seed, _FROM_ONE_START, _blank_tally(table), luck, notes)
    return tally


def _blank_tally(tables: Ints) -> Tally:
    by_seat, by_table = tables.shape, len(tables)
    return Tally(
        prizes=np.zeros(by_seat),
        squares=np.zeros(by_seat),
        wins=np.zeros(by_seat, np.int64),
        hands=np.zeros(by_table, np.int64),
        stalls=np.zeros(by_table, np.int64),
    )


def _scattered(structure: Structure, generator: np.random.Generator) -> Schedule:
    """A few hands at any level, with the chips spread more unevenly than play usually leaves them."""
    schedule, level = structure.schedule(), generator.integers(len(structure.levels))
    unit = min(schedule.levels[level, 0], schedule.chips // schedule.seats)
    shares = generator.dirichlet(np.full(schedule.seats, _EVENNESS))
    stacks = unit * (1 + generator.multinomial(schedule.chips // unit - schedule.seats, shares))
    stacks[0] += schedule.chips - stacks.sum()
    schedule.levels[:, -1] = _PRACTICE_HANDS * (np.arange(len(schedule.levels)) == level)
    return schedule._replace(stacks=stacks, first_seat=-1)
