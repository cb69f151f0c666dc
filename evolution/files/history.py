"""A run's history.csv: a row for each generation."""

import csv
import re
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

import numpy as np

from evolution.core.arrays import Array
from evolution.core.errors import InputError, shorten
from evolution.core.spaces import Role

_ALWAYS_FILLED = 4  # the first columns


def role_suffixes(roles: Sequence[Role]) -> list[str]:
    """The suffix of each role's columns. A game with only one role has no suffixes."""
    names = [re.sub(r"\W+", "_", role.name) for role in roles] if len(roles) > 1 else []
    return names if len(set(names)) == len(names) else [f"{name}_{number}" for number, name in enumerate(names, 1)]


def role_columns(name: str, roles: Sequence[str]) -> list[str]:
    """The columns of something that is kept for each role, given the roles' suffixes."""
    return [f"{name}_{role}" for role in roles] or [name]


def history_columns(oppositions: int, roles: Sequence[str], measures: Sequence[str]) -> list[str]:
    tests = [f"global{number + 1}_{which}" for number in range(oppositions) for which in ("best", "mean")]
    outside = [test + end for test in tests for end in ("", "_low", "_high")]
    by_role = [f"local_{which}_{role}" for role in roles for which in ("best", "mean")]
    by_role += [f"diversity_{role}" for role in roles]
    measured = [column for name in measures for column in role_columns(name, roles)]
    first = ["generation", "games", "local_best", "local_mean", "exploitability"]
    return [*first, *outside, "diversity", *by_role, *measured]


def check_measure_names(oppositions: int, roles: Sequence[str], measures: Sequence[str]) -> None:
    """Refuse a measure whose columns clash with others, or whose name needs quotes or looks like a formula."""
    taken = {"local", *history_columns(oppositions, roles, ()), *role_columns("local", roles)}  # `local` is a panel
    for name in measures:
        if not re.fullmatch(r"\w[\w .+-]*", name):
            raise InputError(f"The measure {shorten(name)!r} cannot name a column. Use letters, digits and hyphens.")
        if clash := taken & (columns := {name, *role_columns(name, roles)}):
            raise InputError(
                f"The history already has {min(clash)!r}, so no measure can be called {name!r}. Rename it."
            )
        taken |= columns


def parse_history(lines: Sequence[str], names: list[str], path: Path) -> dict[str, Array]:
    """Read the columns `names` from the lines of a history.csv, with NaN for an empty cell."""

    def changed(how: str) -> InputError:
        return InputError(
            f"{path} was changed: {how}. Restore it from a copy, or delete it and resume: the run then plays again "
            "from the start, to the same result."
        )

    try:
        header, *rows = list(csv.reader(lines)) or [names]
    except csv.Error as error:
        raise changed(f"it is no longer CSV ({error})") from None
    if header != names:
        if len(header) == 1 and (separator := re.search(r"[;\t]", header[0])):
            raise changed(f"its cells are now separated by {separator[0]!r}, as a spreadsheet saves them")
        for place, (found, wanted) in enumerate(zip_longest(header, names), 1):
            if found != wanted:
                now, written = shorten(repr(found)) if found else "missing", repr(wanted) if wanted else "none"
                raise changed(f"column {place} is {now}, where {written} was written")
    table = np.full((len(rows), len(names)), np.nan)
    for number, cells in enumerate(rows, 1):
        if len(cells) != len(names):
            raise changed(f"row {number + 1} has {len(cells)} cells, and not {len(names)}")
        for column, cell in enumerate(cells):
            if not cell and column >= _ALWAYS_FILLED:
                continue
            try:
                table[number - 1, column] = float(cell)
            except ValueError:
                raise changed(
                    f"row {number + 1} has {shorten(cell)!r} under {names[column]}, which is no number"
                ) from None
        if table[number - 1, 0] != number:
            raise changed(
                f"row {number + 1} is generation {cells[0]}, and not {number}, so rows were removed or sorted"
            )
    return dict(zip(names, table.T, strict=True))
