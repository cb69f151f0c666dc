"""A table of payoffs from a sheet with a row for each match: two names, and the first one's score or both scores."""

import re

import numpy as np

from evolution.core.arrays import Array
from evolution.core.errors import InputError, shorten
from evolution.files.sheets import Row, Sheet
from evolution.files.tables import table_under
from evolution.games.matrix.cells import is_payoff, payoffs_in
from evolution.games.matrix.table import Table, check_size, is_constant, name_key, places_among

MAX_MATCHES = 250_000


def lists_matches(heading: Row, rows: list[Row]) -> bool:
    """Whether the rows name two strategies each, where a table of payoffs would have a name and then numbers."""
    side = heading.filled[0]
    rows = [row for row in rows if row.cell(side + 2)]
    firsts, seconds = ([row.cell(column) for row in rows] for column in (side, side + 1))
    if len(heading.filled) < 3 or not any(is_payoff(cell) for row in rows for cell in row.cells[side + 2 :]):
        return False
    if set(heading.cells[side + 1 :]) <= set(firsts):  # its columns are named as its rows are
        return False
    if 2 * sum(map(bool, seconds)) > len(rows) and not any(map(is_payoff, seconds)):
        return True
    is_numbered = len(heading.filled) < 5 and all(map(is_payoff, firsts)) and rows[0].filled[0] == side
    return is_numbered and len(set(firsts)) < len(set(zip(firsts, seconds, strict=True))) >= 2 * len(set(firsts))


def table_of_matches(sheet: Sheet, heading: Row) -> Table:
    """The table in which each cell is the mean score of its pair's matches."""
    score_columns = heading.filled[2:]
    _check_scores(sheet, heading)

    def is_match(row: Row) -> bool:
        return is_payoff(row.cell(score_columns[0]))

    table = table_under(sheet, heading, is_match, is_match)
    table.check_widths()
    names = [table.column(column) for column in heading.filled[:2]]
    for column, cells in zip(heading.filled, names, strict=False):
        if "" in cells:
            place = sheet.at(table.rows[cells.index("")], column)
            raise InputError(f"{place}: the strategy has no name. Type one, or delete the row.")

    def scores_in(column: int) -> Array:
        return payoffs_in(table.column(column), lambda row: sheet.at(table.rows[row], column), sheet.separator)

    scores = np.vstack(list(map(scores_in, score_columns)))
    rows, columns = ({name_key(name): name for name in dict.fromkeys(cells)} for cells in names)
    pairings = {(name_key(first), name_key(second)) for first, second in zip(*names, strict=True)}
    meet_each_other = len(pairings) < len(rows) * len(columns) and not rows.keys().isdisjoint(columns)
    if meet_each_other:
        rows = columns = rows | columns
    check_size(sheet.place, len(rows), len(columns))
    at = np.array([places_among(cells, [*side.values()]) for cells, side in zip(names, (rows, columns), strict=True)])
    shape = len(rows), len(columns)
    if not meet_each_other:
        payoffs = np.array([_means(at, layer, shape) for layer in scores])
    else:  # a match tells of both its players, whichever is named first
        first = _completed(_means(np.hstack([at, at[::-1]][: len(scores)]), scores.ravel(), shape))
        payoffs = np.array([first, first.T][: len(scores)])
    result = Table(place=sheet.place, rows=tuple(rows.values()), columns=tuple(columns.values()), payoffs=payoffs)
    if (missing := np.argwhere(np.isnan(payoffs[0]))).size:
        row, column = missing[np.argmax(missing[:, 0] != missing[:, 1])]
        raise InputError(
            f"{sheet.place} has no score for {shorten(result.rows[row])!r} against {shorten(result.columns[column])!r}, "
            "and the other rows do not imply it. Add a row for each such pair, or a column for the opponent's score."
        )
    return result


def _check_scores(sheet: Sheet, heading: Row) -> None:
    """Refuse a second column of numbers, which could be a count or a seed, unless it is headed as the opponent's score."""
    words = [set(re.findall(r"[^\W\d_]+|\d+", heading.cells[column].casefold())) for column in heading.filled]
    if len(words) == 3:
        return
    first, second, score, other_score, *more = words
    if more or not (score & other_score and score - other_score <= first and set() < other_score - score <= second):
        raise InputError(
            f"{sheet.at(heading, heading.filled[3])}: with a row for each match, it is not clear which columns hold the "
            "payoffs. Keep only the columns player, opponent, score and, if you have it, opponent score."
        )


def _means(at: Array, scores: Array, shape: tuple[int, int]) -> Array:
    """The mean score in each cell, and NaN where there is none. `at` has each score's row and column."""
    totals, counts = np.zeros(shape), np.zeros(shape)
    np.add.at(totals, tuple(at), scores)
    np.add.at(counts, tuple(at), 1)
    return np.asarray(totals / np.where(counts, counts, np.nan))


def _completed(payoffs: Array) -> Array:
    """Fill the gaps if every pair's two scores make one total: a missing score is the rest, and self-play gets half."""
    sums = payoffs + payoffs.T
    is_known = ~np.isnan(sums)
    totals = sums[np.triu(is_known)]
    is_shown = len(totals) > 1 or (len(totals) == 1 and round(totals[0], 9) in (0, 1))  # one pair alone shows little
    if not is_shown or not is_constant(sums[is_known], payoffs[is_known]):
        return payoffs
    completed = np.where(np.isnan(payoffs), totals[0] - payoffs.T, payoffs)
    np.fill_diagonal(completed, totals[0] / 2)
    return completed
