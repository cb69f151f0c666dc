"""The payoffs in a table's cells: one number in each, or a pair."""

import re
from collections.abc import Sequence

import numpy as np

from evolution.core.arrays import Array
from evolution.core.errors import InputError, shorten
from evolution.files.numbers import Locate, is_number, read_floats, readings
from evolution.games.matrix.table import MAX_PAYOFF


def payoffs_in(cells: Sequence[str], locate: Locate, separator: str) -> Array:
    """(players, cells): the payoffs in some cells. `separator` is what stands between the cells of a text file."""
    players = 2 if _has_pairs(cells, locate, separator) else 1
    texts = cells if players == 1 else [text for cell in cells for text in _pair(cell) or ("", "")]
    payoffs = read_floats(texts, lambda index: locate(index // players))
    if (faulty := np.flatnonzero(~(np.abs(payoffs) <= MAX_PAYOFF))).size:
        index = int(faulty[0]) // players
        raise InputError(f"{locate(index)}: {_fault(cells[index], players)}")
    return payoffs.reshape(-1, players).T


def is_payoff(cell: str) -> bool:
    return is_number(cell) or _is_pair(cell)


def _pair(cell: str) -> list[str]:
    """The two halves of a cell such as (3, -1), 3; -1 or 3,-1, or nothing."""
    text = cell[1:-1] if cell.startswith("(") and cell.endswith(")") else cell
    splits = (text.split(between) for between in (";", ", ", ","))
    return next((halves for halves in splits if len(halves) == 2), [])


def _is_pair(cell: str) -> bool:
    return bool(halves := _pair(cell)) and all(map(is_number, halves)) and not re.match(r"0\d", halves[1])


def _has_pairs(cells: Sequence[str], locate: Locate, separator: str) -> bool:
    """Whether each cell has a payoff for both players. Cells such as 3,5 and (1,250) could also be one number."""
    doubtful = (cell for cell in cells if "," in cell or ";" in cell)
    if 2 * sum(1 for _ in doubtful) <= len(cells):
        return False
    sample = cells[:1000]
    pairs, singles = sum(map(_is_pair, sample)), sum(map(is_number, sample))
    if not pairs == singles == len(sample):
        return pairs > singles
    if all("." in cell for cell in sample) or (separator == ";" and not cells[0].startswith("(")):
        return False
    if cells[0].startswith("(") and any(len(readings(cell)) == 1 for cell in sample):
        return True
    one_number = " or ".join(f"{float(number):g}" for number in readings(cells[0]))
    raise InputError(
        f"{locate(0)}: {cells[0]!r} may be one number or a payoff for each player. Write {one_number} or "
        f"({', '.join(_pair(cells[0]))}), and the other cells likewise."
    )


def _fault(cell: str, players: int) -> str:
    if not cell:
        return "the payoff is missing. Type it, even if it is 0."
    if players == 2:
        return f"{shorten(cell)!r} is not a pair of payoffs, as the other cells are. Write one such as (3, -1)."
    return f"{shorten(cell)!r} is not a payoff. Write one number, such as -1.5, of a size up to {MAX_PAYOFF:g}."
