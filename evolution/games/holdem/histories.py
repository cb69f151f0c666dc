"""Tournaments written out as PHH hand histories."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import cast

import tomli_w

from evolution.core.errors import InputError
from evolution.core.findings import Finding, Section
from evolution.core.progress import announce, note_work
from evolution.core.seeds import Seed
from evolution.files.config_file import ConfigSource
from evolution.files.outputs import check_output, opened_output
from evolution.games.holdem.arena import HoldemArena
from evolution.games.holdem.phh import hand_history
from evolution.play.seating import lineups
from evolution.players.tables import match_up
from poker.holdem.strategies.play import trace_tournament

MAX_HISTORY = 10_000  # tournaments
_TO_MEASURE = 10  # tournaments, from which the file's size and the time are foretold


def write_history(
    player: str,
    against: Sequence[str],
    *,
    tournaments: int,
    seed: int,
    config: ConfigSource,
    out: Path,
    force: bool = False,
) -> Finding:
    if not 1 <= tournaments <= MAX_HISTORY:
        raise InputError(
            f"A history holds 1 to {MAX_HISTORY:,} tournaments, not {tournaments:,}. Change --tournaments."
        )
    loaded, opposition = match_up([player], against, HoldemArena.name, config)
    arena = cast(HoldemArena, loaded.arena)
    tables, seeds = lineups(arena, opposition), (Seed(seed) / "history").tables(tournaments)
    check_output(out, force=force)

    def records(number: int, hands_before: int) -> list[bytes]:
        seated = [loaded.hero, *(opposition.players[index] for index in tables[number % len(tables)])]
        names = [f"{each.name} ({seat or 'hero'})" for seat, each in enumerate(seated)]
        hands = trace_tournament(arena.settings, [arena.engine_player(each.strategy) for each in seated], seeds[number])
        documents = (hand_history(hand, names) | {"event": f"Tournament {number + 1}"} for hand in hands)
        return [
            tomli_w.dumps({str(place): document}).encode() + b"\n"
            for place, document in enumerate(documents, hands_before + 1)
        ]

    if tournaments > _TO_MEASURE:
        records(0, 0)  # compiles
        started, scale = time.perf_counter(), tournaments / _TO_MEASURE
        size = sum(len(record) for number in range(_TO_MEASURE) for record in records(number, 0))
        announce("This history", seconds=scale * (time.perf_counter() - started), size=scale * size)
    hands = 0
    with opened_output(out) as file:
        for number in range(tournaments):
            written = records(number, hands)
            file.writelines(written)
            hands += len(written)
            note_work("tournaments", number + 1, tournaments)
    text = [loaded.description, f"Wrote {hands:,} hands from {tournaments:,} tournaments to {out}."]
    return Finding.of({"tournaments": tournaments, "hands": hands, "notes": text}, "History", Section(text=text))
