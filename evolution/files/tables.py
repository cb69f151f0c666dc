"""The one reader of tables: where a table begins and ends in a sheet, and which of its rows are totals.

No cell is lost in silence. Where a sheet could mean two things, it is refused with both.
"""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from evolution.core.arrays import Array
from evolution.core.errors import InputError, shorten
from evolution.files.numbers import Locate, is_number, tidied
from evolution.files.sheets import Row, Sheet, column_letters

_SUMMARY = re.compile(
    r"(?P<scope>(?:grand|sub|row|column|class|chips?) ?)?(?:(?P<total>totals?|sum)|(?P<mean>average|avg|mean))[.:]?"
    r"(?P<subject> (?:of )?(?:chip|stack|prize|paid|pay|score|result|in play).*)?|all"
)
_NEARLY = 0.005  # of the largest number in a column: what rounding may do to its total or mean
_DATE = re.compile(
    r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}.*|\d{1,2}[-/. ]+(?!to)[^\W\d]{3}\.?([-/ ]\d+)?|[^\W\d]{3,9}[-/]\d{1,4}"
)


class SheetTable(NamedTuple):
    sheet: Sheet
    heading: Row  # with no cells, if the table has no heading
    rows: list[Row]

    def column(self, column: int) -> list[str]:
        return [row.cell(column) for row in self.rows]

    def overflow(self, row: Row) -> str:
        """The fault of a row that has more cells than the heading, or "".

        A spreadsheet gives the heading a blank cell over a remark in the margin, so words there are let be.
        """
        width = len(self.heading.cells)
        if not width or (len(row.cells) <= width and self.heading.cells[-1]):
            return ""
        for column in range(self.heading.filled[-1] + 1, len(row.cells)):
            cell = row.cells[column]
            if cell and (is_number(cell) or (self.sheet.separator and column >= width)):
                return (
                    f"row {row.number}, column {column_letters(column)}: {shorten(cell)!r} is under no heading, so the "
                    "row has more cells than the table. If a comma cut a number or a name in two, put that in quotes. "
                    "If not, head the column or delete the cell."
                )
        return ""

    def check_widths(self) -> None:
        if fault := next(filter(None, map(self.overflow, self.rows)), ""):
            raise InputError(f"{self.sheet.place}, {fault}")


def table_under(
    sheet: Sheet, heading: Row | None, may_belong: Callable[[Row], bool], must_belong: Callable[[Row], bool]
) -> SheetTable:
    """The rows under a heading, or all rows if there is none. The heading may be repeated among them.

    The table ends at a blank row if no later row `may_belong` to it, and goes on if the next row `must_belong`.
    """
    if sheet.fault:
        raise InputError(sheet.fault)
    heading = heading or Row(0, [])
    rows = [row for row in sheet.rows if row.number > heading.number]
    spaced = [heading, *rows] if heading.cells else rows
    spacing = min((lower.number - upper.number for upper, lower in pairwise(spaced)), default=1)
    if not heading.cells and len(rows) < 4:  # too few to show that the whole sheet is double-spaced
        spacing = 1
    for index, (upper, lower) in enumerate(pairwise(rows), 1):
        if lower.number - upper.number == spacing or lower.cells == heading.cells:
            continue
        if not any(map(may_belong, rows[index:])):
            rows = rows[:index]
            break
        if not must_belong(lower) and not any(_SUMMARY.fullmatch(tidied(cell)) for cell in lower.cells[:3]):
            raise InputError(
                f"{sheet.place}, row {lower.number}: what follows the blank row could be more of the table, or notes "
                "below it. If it belongs to the table, delete the blank row. If not, delete the notes."
            )
    return SheetTable(sheet, heading, [row for row in rows if row.cells != heading.cells])


def is_date(cell: str) -> bool:
    """Whether a cell looks like a date, which a spreadsheet makes of 1/3 or 4-6."""
    return bool(_DATE.fullmatch(cell)) and not is_number(cell)


def without_summaries(
    labels: Sequence[str], values: Array, locate: Locate, *, may_be_partial: bool = False
) -> list[int]:
    """The indices of the entries that are no total or mean of the others. `values` has a row for each entry.

    An entry is left out only if both its label and its arithmetic say so. If just one does, it may be asked about.
    `may_be_partial` says that a summary could weigh the entries unequally or leave some out, and so fit only loosely.
    """
    claims = [_SUMMARY.fullmatch(tidied(label)) for label in labels]
    unclaimed = [index for index, claim in enumerate(claims) if not claim]
    kept: list[int] = []
    section = 0  # where, among those kept, the entries since the last subtotal begin

    def doubt(index: int, why: str) -> InputError:
        entry = repr(shorten(labels[index])) if labels[index] else "this"
        cure = "If it is a total or a mean, delete it. If not, give it another name or move it up."
        return InputError(f"{locate(index)}: {entry} {why}. {cure}")

    for index, claim in enumerate(claims):
        if not claim or not unclaimed:
            kept.append(index)
            continue
        groups = [values[group] for group in (kept, kept[section:], unclaimed) if group]
        is_last, own = index > unclaimed[-1], values[index]
        is_total = not claim["mean"] and any(_fits(own, group, np.sum, is_strict=not is_last) for group in groups)
        is_strict_mean = len(own) == 1 and not claim["subject"]
        is_mean = not claim["total"] and _fits(own, groups[0], np.mean, is_strict=is_strict_mean)
        is_plainly_named = claim["scope"] or claim["subject"]  # as "Grand total" and "Average stack" are
        if (is_total and (is_last or claim["total"])) or (is_mean and is_last and np.ptp(groups[0], axis=0).any()):
            section = len(kept)
        elif is_plainly_named or _could_summarise(own, values[unclaimed], claim, is_last, may_be_partial):
            raise doubt(index, "is named like a total or a mean, but the numbers do not settle whether it is one")
        else:
            kept.append(index)
    if 0 < section < len(kept):
        raise doubt(kept[section], "comes after a total, so it could be a note")
    ends_in_entry = len(kept) > 2 and kept[-1] == len(labels) - 1 and not is_number(labels[-1])
    if ends_in_entry and (kind := _unnamed_summary(values[kept], has_labels=any(labels))):
        raise doubt(kept[-1], f"is the {kind} of the others, so it could be a summary or an entry")
    return kept


def _fits(own: Array, others: Array, summarise: Callable[..., Array], *, is_strict: bool = True) -> bool:
    """Whether `own` is the sum or the mean of the others, but for rounding.

    A strict fit holds to the last decimal. A whole number must also be close, or any small one would fit.
    """
    decimals = next((count for count in range(9) if np.array_equal(own, own.round(count))), None)
    size = np.abs(others).max(axis=0)
    rounding, close = 1e-9 * size if decimals is None else 0.51 / 10**decimals, _NEARLY * size
    strict_slack = np.minimum(rounding, close) if decimals == 0 else rounding
    slack = strict_slack if is_strict else np.maximum(rounding, close)
    return bool((np.abs(own - summarise(others, axis=0)) <= slack).all())


def _could_summarise(own: Array, others: Array, claim: re.Match[str], is_last: bool, may_be_partial: bool) -> bool:
    """Whether an entry named like a summary could be one that is rounded, weighted or out of date."""
    if is_last and may_be_partial:
        return bool(claim["total"] or ((others.min(axis=0) <= own) & (own <= others.max(axis=0))).all())
    if claim["total"]:
        least = others.max(axis=0) if is_last else others.sum(axis=0)
        return bool((own >= least).all() and (own > least).any()) or _fits(own, others, np.sum, is_strict=False)
    return (is_last or bool(np.ptp(others, axis=0).any())) and _fits(own, others, np.mean, is_strict=False)


def _unnamed_summary(values: Array, *, has_labels: bool) -> str:
    """Which summary of the others the last entry is, or "". Zeros and equal entries fit trivially, and do not count."""
    last, above = values[-1], values[:-1]
    if last.any() and np.count_nonzero(above.any(axis=1)) > 1 and _fits(last, above, np.sum):
        return "sum"
    if last.any() and has_labels and np.ptp(above, axis=0).any() and _fits(last, above, np.mean):
        return "mean"
    for total, mean in (values[-2:], values[:-3:-1]):  # both may be there, in either order
        if len(values) > 4 and total.any() and _fits(total, values[:-2], np.sum) and _fits(mean, values[:-2], np.mean):
            return "sum or the mean"
    return ""
