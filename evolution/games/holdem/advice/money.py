"""What a player's hand is played for: the prizes, and how they make each ending worth something."""

from typing import Any, NamedTuple

import numpy as np

from evolution.core.errors import InputError
from evolution.files.config_file import ConfigSource, read_config
from evolution.games.holdem.advice.amounts import in_order, structure_of
from evolution.games.holdem.advice.lobby_sheets import read_prize_sheet, sheet_path
from evolution.games.holdem.text.amounts import naming
from evolution.games.holdem.text.prize_lists import Payouts, read_payouts
from poker.holdem.solving.worth import Icm, Worth

WINNER_TAKES_ALL = Payouts([100.0])
_MOST_LISTED = 12  # prizes


class Money(NamedTuple):
    """All that `solve` needs to know of one kind of worth."""

    worth: Worth
    prizes: list[float]
    basis: str  # ends the sentence "Prizes 50/30/20, valued by ..."
    notes: list[str]  # sentences that say what was assumed
    figures: dict[str, Any]  # for the answer's JSON


def at_one_table(prizes: list[float], players: int) -> Money:
    notes = paid_already(prizes, players)
    if notes:
        notes = [f"{notes[0]} If players are left at other tables, give --others or --players-left."]
    return Money(Icm(np.divide(prizes, sum(prizes))), prizes, "the independent chip model", notes, {})


def given_payouts(given: object, config: ConfigSource, *, is_one_table: bool) -> Payouts | None:
    """Typed, from a sheet, or else from the structure, whose seats hold everyone if it `is_one_table`."""
    if path := sheet_path(given):
        return read_prize_sheet(path)
    if given is not None:
        with naming("--payouts", InputError):
            return read_payouts(in_order(given))
    file, structure = read_config(config), structure_of(config)
    if structure is None or "payouts" not in (table := file.tables.game or {}):
        return None
    with naming(f"{file.place('game')}: payouts", InputError):
        payouts = read_payouts(in_order(table["payouts"]))
    if is_one_table and len(payouts.prizes) > structure.seats:
        raise InputError(
            f"{file.place('game')}: payouts has prizes for {len(payouts.prizes):,} places, but there are "
            f"{structure.seats} seats. If there are other tables, give `solve` --others or --players-left, and `icm` "
            f"every stack. If not, keep the top {structure.seats}, since the lower places are paid already."
        )
    return payouts


def prizes_in_words(prizes: list[float]) -> str:
    if len(prizes) <= _MOST_LISTED:
        return "Prizes " + "/".join(f"{prize:.10g}" for prize in prizes)
    paid = [prize for prize in prizes if prize]
    sizes = f"{paid[0]:,.10g} each" if paid[0] == paid[-1] else f"{paid[0]:,.10g} down to {paid[-1]:,.10g}"
    return f"Prizes for {len(paid):,} places ({sizes}, and {sum(paid):,.10g} in all)"


def paid_already(prizes: list[float], players: int) -> list[str]:
    return [f"The prizes below place {players:,} are taken as paid already."] if any(prizes[players:]) else []
