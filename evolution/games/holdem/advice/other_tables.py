"""The players at the other tables of a tournament: known stacks, or just a count and an average."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evolution.core.arrays import Array
from evolution.core.errors import InputError, plain, report_ignored, shorten
from evolution.games.holdem.advice.amounts import Amounts, TypedTable, check_lone_unit, read_chips
from evolution.games.holdem.advice.lobby_sheets import sheet_path
from evolution.games.holdem.advice.money import Money, paid_already
from evolution.games.holdem.advice.table_in_lobby import rows_of_table
from evolution.games.holdem.spots import depth_text
from evolution.games.holdem.text.amounts import Amount, check_depth, naming, read_stack
from poker.errors import RulesError
from poker.holdem.solving.other_tables import IcmAmongTables
from poker.holdem.solving.race import MAX_PLAYERS

# The shape of the gamma distribution that real fields' stacks follow, with up to so many players left. It was fitted to
# the 2,500 end-of-day chip counts in github.com/uoftcprg/icmpp. A larger shape means more even stacks.
_SHAPES = {10: 2.9, 27: 2.8, 100: 2.6, MAX_PLAYERS: 2.0}


class OtherTables(NamedTuple):
    stacks: Array  # in the chips of a `TypedTable`
    assumed: int  # so many of the last were not given
    is_counted: bool  # the player said how many are left
    of_this_table: Sequence[float] = ()  # the stacks that were taken out of a list of everyone
    note: str = ""  # what was read, if the stacks come from a sheet


def read_other_tables(
    table: TypedTable,
    others: Amounts | None,
    players_left: int | None,
    average_stack: float | str | None,
    includes_table: bool | None = None,
) -> OtherTables | None:
    """The other tables, or None if there are none. `includes_table` says whether `others` has this table's players."""
    if others is None and includes_table is not None:
        raise InputError("--includes-table and --excludes-table describe --others. Give that too, or leave them out.")
    if others is None and players_left is None and average_stack is None:
        return None
    known, note = (np.zeros(0), "") if others is None else _known_stacks(table, others)
    if includes_table is None and sheet_path(others):
        includes_table = _sheet_includes_table(len(known), len(table.stacks), players_left)
    of_this_table: list[float] = []
    if includes_table:
        rows = rows_of_table(known, table.stacks)
        known, of_this_table = np.delete(known, rows), known[rows].tolist()
    listed = len(table.stacks) + len(known)
    unknown = _players_left(players_left, listed, average_stack is not None) - listed
    if not unknown:
        if average_stack is not None:
            report_ignored("Not used, since every player's stack is given: average_stack.")
        return OtherTables(known, 0, players_left is not None, of_this_table, note) if len(known) else None
    if average_stack is None:
        raise InputError(
            f"--players-left is {players_left:,}, and only {listed:,} stacks are given. Add --average-stack, as the lobby "
            "shows it, or give all the other stacks as --others."
        )
    with naming("--average-stack", InputError):
        average = read_stack(plain(average_stack))
        check_depth([average], table.big_blind)
        listed_chips = sum(table.stacks) + known.sum()
        chips = _in_chips(table, [average])[0] * (listed + unknown) - listed_chips
        if chips < unknown:
            raise RulesError(
                f"{listed + unknown:,} players with an average of {average} leave no chips for the {unknown:,} whose "
                f"stacks are not given, since the given ones hold {listed_chips / table.scale:,.14g}. Give the average "
                "of all who are left, this table included"
            )
    stacks = np.concatenate([known, usual_stacks(unknown, chips, players_left=listed + unknown)])
    return OtherTables(stacks, unknown, is_counted=True, of_this_table=of_this_table, note=note)


def usual_stacks(players: int, chips: float, players_left: int) -> Array:
    """Stacks that share these chips as real fields do: evenly spaced quantiles, from the shortest up."""
    from scipy.special import gammaincinv  # slow to import

    shape = next(shape for most, shape in _SHAPES.items() if players_left <= most)
    quantiles = gammaincinv(shape, (np.arange(players) + 0.5) / players)
    return np.asarray(quantiles * chips / quantiles.sum())


def among_tables(prizes: list[float], table: TypedTable, others: OtherTables) -> Money:
    players, paid = len(table.stacks) + len(others.stacks), int(np.count_nonzero(prizes))
    if paid > players and not others.is_counted:
        raise InputError(
            f"There are prizes for {paid:,} places, but --stacks and --others have only {players:,} players. Give every "
            f"stack at the other tables. If that is everyone, and the lower places are paid already, add --players-left {players}."
        )
    stacks = others.stacks / table.scale
    figures = {"others": stacks.tolist(), "players_left": players, "assumed_stacks": others.assumed}
    notes = [
        f"{players:,} players are left, {len(stacks):,} of them at other tables with an average of "
        f"{_stack_in_words(table, others.stacks.mean())}.",
        *_rows_taken_out(table, others),
        *filter(None, [others.note]),
        *_assumption(table, others),
        *paid_already(prizes, players),
    ]
    worth = IcmAmongTables(np.divide(prizes, sum(prizes)), others.stacks, sum(table.stacks))
    return Money(worth, prizes, "the independent chip model", notes, figures)


def _players_left(given: object, listed: int, has_average: bool) -> int:
    if given is None and has_average:
        raise InputError(
            "--average-stack needs --players-left: how many are left at all the tables, this one included."
        )
    players = listed if given is None else given
    if isinstance(players, bool) or not isinstance(players, int):
        raise InputError(f"--players-left is {shorten(repr(given))}. Give a whole number.")
    if players < listed:
        raise InputError(
            f"--players-left is {players:,}, but {listed:,} stacks are given. Count this table's players too, and take "
            "anyone who has bust out of --others."
        )
    if players > MAX_PLAYERS:
        raise InputError(
            f"{players:,} players are left, and the limit is {MAX_PLAYERS:,}. Far from the prizes, chips are a fair "
            "guide: solve with no --payouts and no other tables."
        )
    return players


def _known_stacks(table: TypedTable, given: Amounts) -> tuple[Array, str]:
    """The stacks, and what was read if they come from a sheet."""
    stacks, _, note = read_chips(given, "--others")
    check_lone_unit(given, stacks, table.big_blind, "--others")
    with naming("--others", InputError):
        # One or two may well be tiny, but a whole list of such stacks is in another unit.
        if len(stacks) > 2 and max(stack.number for stack in stacks) < table.big_blind / 4:
            check_depth(stacks, table.big_blind)
        return _in_chips(table, stacks), note


def _sheet_includes_table(rows: int, seated: int, players_left: int | None) -> bool:
    """Whether a sheet lists this table too. Only the count of players can show that: its stacks may be a little old."""
    if rows < seated or players_left == rows + seated:
        return False
    if isinstance(players_left, int) and players_left <= rows:
        return True
    counts = f" (or --players-left {rows})", f" (or --players-left {rows + seated})"
    if_so, if_not = counts if players_left is None else ("", "")
    raise InputError(
        f"--others is a sheet of {rows:,} stacks, which may or may not include this table's {seated} players. If it does, "
        f"add --includes-table{if_so}. If it has only other tables, add --excludes-table{if_not}."
    )


def _in_chips(table: TypedTable, stacks: Sequence[Amount]) -> Array:
    if not table.has_chips and not all(stack.unit for stack in stacks):
        raise RulesError("with no blinds, every stack must be in big blinds. Write it like 25bb, or give --blinds")
    big_blind = table.big_blind
    return np.array([float(stack.chips(big_blind) * table.scale) for stack in stacks])


def _stack_in_words(table: TypedTable, chips: float) -> str:
    depth = f"{depth_text(chips / table.blinds.big)} big blinds"
    typed = chips / table.scale
    return f"{typed:,.{0 if typed >= 100 else 2}f} ({depth})" if table.has_chips else depth


def _rows_taken_out(table: TypedTable, others: OtherTables) -> list[str]:
    stacks = "; ".join(f"{stack / table.scale:,.14g}" for stack in others.of_this_table)
    return [f"These stacks in --others are taken to be this table's: {stacks}."] if stacks else []


def _assumption(table: TypedTable, others: OtherTables) -> list[str]:
    if others.assumed < 2:  # a lone stack is all the chips that are left
        return []
    shortest, middle, largest = np.quantile(others.stacks[-others.assumed :], [0, 0.5, 1]) / table.blinds.big
    return [
        f"Assumed: the {others.assumed:,} stacks that were not given run from {depth_text(shortest)} to "
        f"{depth_text(largest)} big blinds, with half under {depth_text(middle)}. Near a jump in the prizes the short "
        "ones matter, so add any that you know as --others."
    ]
