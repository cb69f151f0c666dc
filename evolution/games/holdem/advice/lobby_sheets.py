"""Chip counts and prizes from a sheet, as a lobby exports them or a player types them."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from evolution.core.errors import InputError, shorten
from evolution.files.numbers import decimal_mark_of, is_number, tidied
from evolution.files.sheets import KNOWN_SUFFIXES, TOP_ROWS, Limit, Row, Sheet, column_letters, read_tabs
from evolution.files.tables import SheetTable, is_date, table_under, without_summaries
from evolution.games.holdem.text.amounts import Amount, amounts_in, naming, read_prize, read_stack
from evolution.games.holdem.text.prize_lists import Payouts, Places, by_places, read_places
from poker.errors import RulesError

_LIMIT = Limit(20_000, "20,000 rows. Leave out busted players, and give prizes by ranges of places")
# The headings of a column, as patterns. The first that a sheet has is taken.
_HEADINGS = {
    "Chips": (r"(chip ?)?(stack|count)s?( size)?(?<!^count)|chips?", r"bbs?|big blinds?"),
    "Prize": (
        r"(prize|payout|pay|award|winning|amount)s?( money| amount)?( each| per player)?",
        r"%|percent(age)?|share",
    ),
}
_NAME = r"(player|nick|screen|user)? ?(name)?(?<=\w)s?"
_PLACE, _LAST_PLACE = r"(place|position|pos|rank|finish)e?s?\.?( from)?|from( place)?", r"(place )?to( place)?"
_HEADING_AND_UNIT = re.compile(r"(.+?)(?:(?: ?[(\[] ?|,? in |, | )(bb|k|%|[$€£]|usd|eur|gbp|chips)s? ?[)\]]?)?:?")
_SPOILT = re.compile(r"(?i)\d|^(#.*|nan|inf|n/?a|[-?]+)$")  # an amount that went wrong
_FIGURE = re.compile(r"(?i)((small|big) )?blinds?|ante|level|players( left| remaining)?|entries|prize ?pool")


class ChipCounts(NamedTuple):
    stacks: list[Amount]
    names: list[str]  # none, if the sheet has none
    note: str = ""  # what was read, if they come from a sheet


def sheet_path(given: object) -> Path | None:
    """The file, if that is what is given in place of amounts."""
    suffixes = (*KNOWN_SUFFIXES, ".txt")
    if isinstance(given, os.PathLike) or (isinstance(given, str) and given.lower().endswith(suffixes)):
        return Path(given).expanduser()
    return None


def read_chip_counts(path: Path) -> ChipCounts:
    """A row for each player. Those with no chips are out of the tournament, and are left out."""
    table, column = _table(path, "Chips")
    stacks = _amounts(table, column, partial(read_stack, may_be_busted=True), "stack")
    worded = (other for other in range(len(table.rows[0].cells)) if other != column and _holds_words(table, other))
    names = next(map(table.column, [*_headed(table.heading.cells, _NAME), *worded]), [])
    labels = [(names and names[index]) or _label(row, column) for index, row in enumerate(table.rows)]
    for row, label in zip(table.rows[-5:], labels[-5:], strict=True):
        if _FIGURE.fullmatch(label.removesuffix(":")):
            raise InputError(
                f"{table.sheet.at(row, column)}: {label!r} could be a player, or a note below the table. Delete a note, "
                "or rename the player."
            )
    players = _entries(table, column, labels, [float(stack.number) for stack in stacks])
    if not (kept := [index for index in players if stacks[index].number]):
        raise InputError(f"{table.sheet.place} has no stack above 0. Fill in column {column_letters(column)}.")
    note = _what_was_read(table, players, f"{len(kept):,} players", [stacks[index] for index in kept])
    if len(kept) < len(players):
        note += f" Left out as busted: {len(players) - len(kept):,} with no chips."
    return ChipCounts([stacks[index] for index in kept], [str(names[index]) for index in kept if names], note)


def read_prize_sheet(path: Path) -> Payouts:
    """A row for each place, or for each range of places."""
    table, column = _table(path, "Prize")
    place_columns, rows = _place_columns(table, column), table.rows
    if any(_headed(table.heading.cells, pattern) for pattern in (_NAME, *_HEADINGS["Chips"])):
        # A list of players goes on below the last prize. Places, if it has them, show any gap above that.
        rows[:] = [row for row in rows if row.cell(column) or not place_columns]
        while not rows[-1].cell(column):
            rows.pop()
    prizes = _amounts(table, column, read_prize, "prize")
    texts = ["-".join(filter(None, map(row.cell, place_columns))) for row in rows]
    ranges = [_as_places(text) for text in texts]
    labels = [str(places.first) if places else _label(row, column) for row, places in zip(rows, ranges, strict=True)]
    paid = [float(prize.number) * (places.size if places else 1) for prize, places in zip(prizes, ranges, strict=True)]
    kept, entries = _entries(table, column, labels, paid), []
    for place, index in enumerate(kept, 1):
        with naming(table.sheet.at(rows[index], [*place_columns, column][0]), InputError):
            if is_date(texts[index]):
                raise RulesError(
                    f"{shorten(texts[index])!r} is a date, which a spreadsheet makes of places such as 4-6. Write them "
                    "like 4 to 6"
                )
            entries.append((read_places(texts[index]) if place_columns else Places(place, place), prizes[index]))
    _check_other_columns(table._replace(rows=[rows[index] for index in kept]), [column, *place_columns], entries)
    with naming(table.sheet.place, InputError):
        payouts = by_places(entries)
    amounts = [prize._replace(number=prize.number * places.size) for places, prize in entries]
    return payouts._replace(note=_what_was_read(table, kept, f"prizes for {len(payouts.prizes):,} places", amounts))


def _what_was_read(table: SheetTable, kept: list[int], count: str, amounts: list[Amount]) -> str:
    """The sentences by which a player can see that a sheet was read as it was meant."""
    text = f"The sheet lists {count}"
    if len({amount.unit for amount in amounts}) == 1:
        total = float(sum(amount.number for amount in amounts))
        text += f", with {amounts[0].currency}{total:,.14g}{amounts[0].unit} in all"
    summaries = ", row ".join(
        str(table.rows[index].number) for index in sorted(set(range(len(table.rows))) - set(kept))
    )
    return f"{text}. Left out as a total or a mean: row {shorten(summaries)}." if summaries else f"{text}."


def _table(path: Path, kind: str) -> tuple[SheetTable, int]:
    """The table with a heading of this kind, on whichever tab has one, and the column of its amounts."""
    tabs = read_tabs(path, _LIMIT)
    tabs = [sheet for sheet in tabs if _heading(sheet, kind)] or tabs
    if len(tabs) > 1:
        raise InputError(
            f"{path} has several tabs that could be meant: {shorten(', '.join(sheet.tab for sheet in tabs))}. "
            f"Keep the heading {kind} on one tab alone."
        )
    if not tabs:
        raise InputError(f"{path} is empty. Give it a column headed {kind}.")
    sheet, (heading, column) = tabs[0], _heading(tabs[0], kind) or (None, 0)
    if heading is None:
        if any(_heading(sheet, other) for other in _HEADINGS):
            raise InputError(f"{path} has no column headed {kind}. See if it is the right file, or add the heading.")
        sheet, column = _unheaded(sheet, kind)
    first = next(row for row in sheet.rows if not heading or row.number > heading.number)
    left = first.filled[0]
    is_ranked = left < column and _as_places(first.cells[left]) is not None

    def may_belong(row: Row) -> bool:
        has_words_for_rank = is_ranked and re.fullmatch(r"\D+", row.cell(left))
        return _is_amount(row.cell(column)) and not has_words_for_rank

    def word_columns(row: Row) -> list[int]:
        return [other for other in row.filled if not _is_amount(row.cells[other])]

    def must_belong(row: Row) -> bool:
        """A note has a label and figures. A row of the table may also have a rank, or a second column of words."""
        if is_ranked:
            return bool(_as_places(row.cell(left)))
        return len(word_columns(row)) > 1 and word_columns(row) == word_columns(first) and may_belong(row)

    table = table_under(sheet, heading, may_belong, must_belong)
    table.check_widths()
    if not any(table.column(column)):
        raise InputError(f"{sheet.place} has no amounts in column {column_letters(column)}. Fill them in.")
    _check_uncut(table, column)
    return table, column


def _is_amount(cell: str) -> bool:
    return is_number(cell) or bool(amounts_in(cell))


def _holds_words(table: SheetTable, column: int) -> bool:
    return 2 * sum(bool(cell) and not _is_amount(cell) for cell in table.column(column)) > len(table.rows)


def _label(row: Row, column: int) -> str:
    return next((cell for other, cell in enumerate(row.cells) if cell and other != column and not _is_amount(cell)), "")


def _headed(cells: list[str], pattern: str) -> list[int]:
    words = (_HEADING_AND_UNIT.fullmatch(tidied(cell.replace("_", " "))[:60]) for cell in cells)
    return [column for column, word in enumerate(words) if word and re.fullmatch(pattern, word[1])]


def _heading(sheet: Sheet, kind: str) -> tuple[Row, int] | None:
    """The first row with a heading of this kind, and that heading's column."""
    for row, below in zip(sheet.rows[:TOP_ROWS], sheet.rows[1:], strict=False):
        columns = next(filter(None, (_headed(row.cells, pattern) for pattern in _HEADINGS[kind])), [])
        if not columns or any(map(_is_amount, row.cells)):
            continue
        if len(row.filled) == 1 and not all(map(_is_amount, [below.cell(columns[0]), *filter(None, below.cells)])):
            continue  # a title
        plain = [column for column in columns if not re.search("bb|%", row.cells[column].lower())] or columns
        if len(plain) > 1:
            raise InputError(
                f"{sheet.place}, row {row.number}: columns {' and '.join(map(column_letters, plain[:2]))} could both be "
                "meant. Remove one, or give it another heading."
            )
        return row, plain[0]
    return None


def _unheaded(sheet: Sheet, kind: str) -> tuple[Sheet, int]:
    """The sheet from its first amount on, and its only column of amounts beside any ranks."""
    first = next((index for index, row in enumerate(sheet.rows) if any(map(_is_amount, row.cells))), len(sheet.rows))
    above, rows = sheet.rows[:first], sheet.rows[first:]
    if len(rows) == 1:  # the amounts run across
        cells = list(filter(None, rows[0].cells))
        return sheet._replace(rows=[Row(rows[0].number, [cell]) for cell in cells[not _is_amount(cells[0]) :]]), 0
    columns = sorted({column for row in rows for column, cell in enumerate(row.cells) if _is_amount(cell)})
    ranks = [places for row in rows if columns and (places := _as_places(row.cell(columns[0])))]
    count_from_one = [rank.first for rank in ranks] == [1, *(rank.last + 1 for rank in ranks[:-1])]
    if len(columns) == 2 and len(ranks) > 1 and count_from_one:
        del columns[0]
    if len(columns) != 1:
        fault = f"amounts in columns {' and '.join(map(column_letters, columns[:2]))}" if columns else "no amounts"
        raise InputError(
            f"{sheet.place} has {fault}. Put the heading {kind} over the column to read, with no thousands marks in it."
        )
    if above and above[-1].number == rows[0].number - 1 and _SPOILT.search(above[-1].cell(columns[0])):
        rows = [above[-1], *rows]  # to be refused, and not skipped as a heading
    return sheet._replace(rows=rows), columns[0]


def _check_uncut(table: SheetTable, column: int) -> None:
    """Refuse an amount that its comma cut in two, whose second half may fill a column that the row had left empty."""
    beside = [row for row in table.rows if is_number(row.cell(column + 1))] if table.sheet.separator == "," else []
    texts = [",".join(row.cells[column : column + 2]) for row in beside]
    all_join = all(re.fullmatch(r"\D*\d{1,3},\d{3}(\.\d+)?\D*", text) for text in texts)
    is_for_words = any(cell[:2].isalpha() and not _is_amount(cell) for cell in table.column(column + 1))
    for row, joined in zip(beside, texts, strict=True):
        is_too_long = 0 < len(table.heading.cells) < len(row.cells)
        is_odd = is_for_words or is_too_long or re.match(r"0\d", row.cells[column + 1])
        if all_join or (is_odd and amounts_in(joined) and len(row.cells[column + 1]) > 1):
            raise InputError(
                f"{table.sheet.at(row, column)}: {joined} could be two cells, or one amount that its comma cut in two. "
                f"Put such amounts in quotes, or else delete column {column_letters(column + 1)}."
            )


def _amounts(table: SheetTable, column: int, read: Callable[[str, str], Amount], noun: str) -> list[Amount]:
    """The amounts of a column, with the unit that its heading gives, as in "Stack (BB)"."""
    cells, amounts = table.column(column), []
    mark = decimal_mark_of(cells, lambda index: table.sheet.at(table.rows[index], column))
    unit = re.search(r"\b(bb|big blind|k)(?=s?\b)|%", tidied(table.heading.cell(column)))
    for row, cell in zip(table.rows, cells, strict=True):
        if not cell:
            raise InputError(f"{table.sheet.at(row, column)} has no {noun}. Fill it in, or remove the row.")
        with naming(table.sheet.at(row, column), InputError):
            # A workbook's number must keep its type.
            amounts.append(read(type(cell)(cell + unit[0]) if unit and re.fullmatch(r"[\d., ]+", cell) else cell, mark))
    return amounts


def _entries(table: SheetTable, column: int, labels: list[str], numbers: list[float]) -> list[int]:
    """The indices of the rows that are no totals."""
    return without_summaries(labels, np.array(numbers)[:, None], lambda row: table.sheet.at(table.rows[row], column))


def _as_places(cell: str) -> Places | None:
    with suppress(RulesError):
        return read_places(cell)
    return None


def _place_columns(table: SheetTable, prize_column: int) -> list[int]:
    """The column of places, and any that ends each range. With no heading, it has place 1, an ordinal or a range."""
    cells = ((column, cell) for row in table.rows for column, cell in enumerate(row.cells) if column != prize_column)
    likely = (column for column, cell in cells if _as_places(cell) and (cell == "1" or not _is_amount(cell)))
    columns = _headed(table.heading.cells, _PLACE) or sorted(likely)
    return [columns[0], *_headed(table.heading.cells, _LAST_PLACE)] if columns else []


def _check_other_columns(table: SheetTable, known: list[int], entries: list[tuple[Places, Amount]]) -> None:
    """Refuse a column that could end each range of places, count its places, or have the prize for each."""
    order = sorted(range(len(entries)), key=lambda index: entries[index][0])
    firsts, lasts = np.array([entries[index][0] for index in order]).T
    sizes, prizes = lasts - firsts + 1, [float(entries[index][1].number) for index in order]
    for column in sorted(set(range(max(len(row.cells) for row in table.rows))) - set(known)):
        cells = [table.rows[index].cell(column) for index in order]
        whole = np.array([places.last if (places := _as_places(cell)) else 0 for cell in cells])
        ends, counts = np.where(whole, whole, lasts), np.where(whole, whole, sizes)
        could_end = (ends[:-1] + 1 == firsts[1:]).all() and (ends != lasts).any()
        could_count = (counts[:-1] == np.diff(firsts)).all() and (counts != sizes).any() and (ends != lasts).any()
        could_place = len(known) == 1 and whole.all() and (np.diff(whole) >= 0).all()
        each = [float(found[0].number) if (found := amounts_in(cell)) else 0 for cell in cells]
        if could_end or could_count or could_place or (sizes.max() > 1 and np.allclose(each * sizes, prizes)):
            raise InputError(
                f"{table.sheet.place}, column {column_letters(column)}, has numbers that could change who is paid what. "
                "Head the first and last place of each range From and To, and the prize for each place Prize. If the "
                "column means something else, delete it."
            )
