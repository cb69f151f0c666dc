"""What each stack is worth, as for a deal."""

import os
from collections.abc import Sequence

import numpy as np

from evolution.api.arguments import public
from evolution.core.arrays import Array
from evolution.core.errors import InputError, shorten
from evolution.core.findings import Finding, Section, TextTable
from evolution.core.progress import OnProgress, silent
from evolution.files.config_file import ConfigSource
from evolution.games.holdem.advice.amounts import (
    Amounts,
    Prizes,
    read_chips,
    read_table,
    stacks_in_one_unit,
    structure_of,
)
from evolution.games.holdem.advice.lobby_sheets import ChipCounts
from evolution.games.holdem.advice.moments import Moment, check_no_moment
from evolution.games.holdem.advice.money import WINNER_TAKES_ALL, given_payouts, paid_already, prizes_in_words
from poker.holdem.solving.icm import icm_values
from poker.holdem.solving.race import MAX_PLAYERS, race_values
from poker.holdem.text.names import seat_name

_MOST_ROWS = 30  # that a terminal shows unasked
_AT_EACH_END, _BETWEEN = 5, 10  # rows, in a table of more stacks than that


@public
def icm(
    stacks: Amounts | None = None,
    payouts: Prizes | None = None,
    *,
    values: str | os.PathLike[str] | None = None,
    level: int | None = None,
    hands_left: int | None = None,
    seat: int | str | None = None,
    config: ConfigSource = None,
    progress: OnProgress = silent,
) -> Finding:
    """What each stack is worth under the independent chip model or a run's own values, as for a deal.

    Args:
        stacks: Two to 10,000, or the path of a sheet that has them. Each is chips or "96k", or all are in big blinds.
        payouts: The prizes that are left, from first place down, in any unit. Also by ranges of places, as
            "1: 500; 2-3: 200" or {1: 500, "2-3": 200}, or the path of a sheet.
        values: A run, as for `solve`. The stacks are then in the next hand's order of action, the big blind last.
        level: With `values`: the level, from 1. It is needed unless the tournament is at its start.
        hands_left: With `values`: the hands left at that level, the next one included. By default, half of them, or all at
            the start of the tournament.
        seat: With the `values` of a run trained against a field: who has its edge. By default, the first stack.
        config: A structure, which gives whichever of the stacks and payouts is left out.
        progress: Called with a description and the share done, while values are fitted.

    Returns:
        A finding with `values`, in the payouts' unit and the stacks' order, and any `names` that a sheet has.
        Under a run's values, also ICM's as `icm`, and the `fit` as in `solve`.

    Raises:
        ValueError: An amount cannot be read, a place has no prize or two, the prizes rise, or the stacks are not
            of the structure of `values`.

    Example:
        >>> [round(value, 2) for value in icm([150000, 98750, 45500, 13250], [425, 280, 130, 75]).figures["values"]]
        [323.2, 278.12, 195.79, 112.89]
    """
    moment = Moment(level, hands_left, seat)
    if values is not None:
        return _deal_by_play(values, config, stacks, payouts, moment, progress)
    check_no_moment(moment)
    if level is not None:
        raise InputError("The independent chip model knows no blinds. Add --values RUN, or leave out --level.")
    structure, paid = structure_of(config), given_payouts(payouts, config, is_one_table=stacks is None)
    if paid is None and structure is None:
        raise InputError("There are no prizes. Give --payouts 50,30,20, or a --config that has them.")
    prizes, counts = (paid or WINNER_TAKES_ALL).prizes, stacks_in_one_unit(stacks, structure)
    chips = np.array([float(stack.number) for stack in counts.stacks])
    if not 2 <= len(chips) <= MAX_PLAYERS:
        raise InputError(f"Give 2 to {MAX_PLAYERS:,} stacks, not {len(chips):,}.")
    worths = race_values(chips, np.array(prizes[: len(chips)]))
    text = [
        f"{prizes_in_words(prizes[: len(chips)])}, under the independent chip model. "
        "It knows nothing of the blinds, of who posts next, or of skill.",
        *filter(None, [counts.note, paid and paid.note]),
        *paid_already(prizes, len(chips)),
    ]
    return _deal(counts, chips, worths, text)


def _deal_by_play(
    run: str | os.PathLike[str],
    config: ConfigSource,
    stacks: Amounts | None,
    payouts: Prizes | None,
    moment: Moment,
    progress: OnProgress,
) -> Finding:
    from evolution.games.holdem.advice.run_values import RunSpots  # slow to import, with the engine behind it

    spots = RunSpots(run, config)
    typed = read_table(stacks, None, level=moment.level, config=spots.config)
    money, chips = spots.deal(typed, payouts, moment, progress), np.array(typed.stacks)
    values, by_icm = money.worth.of_stacks(chips) * sum(money.prizes), icm_values(chips, np.array(money.prizes))
    text = [
        f"{prizes_in_words(money.prizes[: len(chips)])}, valued by {money.basis}. The stacks are in the next hand's order "
        f"of action, at blinds of {typed.blinds.in_words(typed.scale)}.",
        *filter(None, [typed.note]),
        *money.notes,
        *paid_already(money.prizes, len(chips)),
    ]
    names, decimals = [] if stacks is None else read_chips(stacks, "--stacks").names, _money_decimals(values)
    rows = []
    for turn, (value, plain) in enumerate(zip(values, by_icm, strict=True)):
        who = seat_name(len(chips), turn) + (f" {shorten(names[turn], 40)}" if names else "")
        own = f"{chips[turn] / typed.scale:,.14g}", f"{value:,.{decimals}f}", f"{value / values.sum():.2%}"
        rows.append([who, *own, f"{plain:,.{decimals}f}", f"{value - plain:+z,.{decimals}f}"])
    table = TextTable(columns=["Seat", "Stack", "Worth", "Of the prizes", "Under ICM", "Difference"], rows=rows)
    figures = {"values": values.tolist(), "icm": by_icm.tolist(), **money.figures, "notes": text}
    return Finding.of(figures | ({"names": names} if names else {}), "A deal", Section(text=text, tables=[table]))


def _money_decimals(values: Array) -> int:
    return int(np.clip(2 - np.floor(np.log10(values.mean()) + 0.01), 2, 12))  # three figures of the mean


def _deal(counts: ChipCounts, chips: Array, values: Array, text: list[str]) -> Finding:
    """The page has every stack. Of many, the summary has some from the largest down."""
    figures = {"values": values.tolist(), "notes": text} | ({"names": counts.names} if counts.names else {})
    whole = Section(text=text, tables=[_table(counts, chips, values, range(len(chips)))])
    if len(chips) <= _MOST_ROWS:
        return Finding.of(figures, "ICM", whole)
    ends, last = np.arange(_AT_EACH_END), len(chips) - 1
    ranks = np.unique([*ends, *np.linspace(0, last, _BETWEEN + 1).round().astype(int), *(last - ends)])
    some = _table(counts, chips, values, np.argsort(-chips, kind="stable")[ranks].tolist())
    ranked = [[f"{rank + 1:,}", *row] for rank, row in zip(ranks, some.rows, strict=True)]
    note = f"These are {len(ranks)} of the {len(chips):,} stacks. --all and --json give every one, in the order given."
    summary = Section(text=[*text, note], tables=[TextTable(columns=["Rank", *some.columns], rows=ranked)])
    return Finding.of(figures, "ICM", whole, summary=[summary])


def _table(counts: ChipCounts, chips: Array, values: Array, players: Sequence[int]) -> TextTable:
    all_chips, all_prizes, rows = chips.sum(), values.sum(), []
    share_decimals = max(2, len(str(len(chips) - 1)))
    money_decimals = _money_decimals(values)
    for player in players:
        stack, value = chips[player], values[player]
        size = f"{stack:g} big blinds" if counts.stacks[0].unit else f"{stack:,.14g}"
        of_chips, of_prizes = (f"{share:.{share_decimals}%}" for share in (stack / all_chips, value / all_prizes))
        row = [size, of_chips, f"{value:,.{money_decimals}f}", of_prizes]
        rows.append([shorten(counts.names[player], 40), *row] if counts.names else row)
    columns = ["Stack", "Of the chips", "Worth", "Of the prizes"]
    return TextTable(columns=["Player", *columns] if counts.names else columns, rows=rows)
