"""Playing tournaments from Python."""

from collections.abc import Sequence

import numpy as np

from poker.arrays import Ints, Seeds
from poker.errors import RulesError
from poker.holdem.engine.field import compile_field
from poker.holdem.engine.forms import Player, compiled
from poker.holdem.engine.luck import Luck
from poker.holdem.engine.paths import fastest_path
from poker.holdem.engine.structure import Structure
from poker.holdem.engine.tournament import Tally, play_tables


def play(
    structure: Structure,
    players: Sequence[Player],
    tables: Ints,
    seeds: Seeds,
    *,
    tournaments: int,
    corrected: int = 0,
    notes: tuple[object, ...] | None = None,
) -> Tally:
    """Play `tournaments` at each table, without the GIL.

    `tables` is (tables, seats) of indices into `players`, and `seeds` is (tables,). Seats are drawn afresh
    for each tournament; the tally's columns follow `tables`. `notes` are filled in by the `finish_hand` of their type.
    The prizes of the first `corrected` columns have their luck subtracted. If that is 1, the other columns mean nothing.
    """
    tables, seeds = np.array(tables, np.int64), np.array(seeds, np.uint64)
    if tables.shape != (len(seeds), structure.seats) or not ((tables >= 0) & (tables < len(players))).all():
        raise RulesError(f"Each table needs a seed and {structure.seats} indices into the players.")
    by_seat, by_table = tables.shape, len(tables)
    tally = Tally(
        prizes=np.zeros(by_seat),
        squares=np.zeros(by_seat),
        wins=np.zeros(by_seat, np.int64),
        hands=np.zeros(by_table, np.int64),
        stalls=np.zeros(by_table, np.int64),
    )
    with compiled(players, structure) as forms:
        field, path = compile_field(forms, structure), fastest_path(forms, structure)
        luck = Luck.of(structure, corrected) if corrected else None
        play_tables(field, path, structure.schedule(), tables, seeds, tournaments, tally, luck, notes)
    return tally
