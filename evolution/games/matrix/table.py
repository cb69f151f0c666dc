"""A table of payoffs, and how the names of its strategies must agree."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from evolution.core.arrays import Array
from evolution.core.errors import InputError, shorten

MAX_STRATEGIES = 2000
LIMIT_IN_WORDS = f"{MAX_STRATEGIES:,} strategies for each player. Leave some out"
MAX_PAYOFF = 1e15
_ROUNDING = 1e-9  # of a payoff's size


@dataclass(frozen=True, kw_only=True, eq=False)
class Table:
    place: str  # how a message names it
    rows: tuple[str, ...]
    columns: tuple[str, ...]
    payoffs: Array  # (players, rows, columns): the row player's and, if they are given, the column player's

    def in_order(self, rows: tuple[str, ...], columns: tuple[str, ...]) -> "Table":
        """The same table, with its own names in another order."""
        down, across = places_among(rows, self.rows), places_among(columns, self.columns)
        payoffs = self.payoffs.take(down, axis=1).take(across, axis=2)
        return replace(self, rows=rows, columns=columns, payoffs=payoffs)

    def with_column_payoffs(self, other: "Table") -> "Table":
        """This table with the column player's payoffs from `other`, whose cells are matched by their names."""
        for table in (self, other):
            if len(table.payoffs) == 2:
                raise InputError(f"{table.place} has both players' payoffs. Leave out column_file and column_tab.")
        for side, ours, theirs in (("row", self.rows, other.rows), ("column", self.columns, other.columns)):
            for table, lacking, stray in ((self, other, _stray(ours, theirs)), (other, self, _stray(theirs, ours))):
                if stray is not None:
                    raise InputError(
                        f"{table.place} has the {side} {stray!r}, and {lacking.place} does not. Give both tables the "
                        "same names, with the row player's strategies down the side."
                    )
        return replace(self, payoffs=np.vstack([self.payoffs, other.in_order(self.rows, self.columns).payoffs]))

    def aligned(self, *, is_symmetric: bool) -> "Table":
        """This table with its columns in the rows' order, if the names agree. Names that nearly agree are refused as a slip."""
        row, column = _stray(self.rows, self.columns), _stray(self.columns, self.rows)
        if row is None and column is None:
            return self.in_order(self.rows, self.rows)
        if not (is_symmetric or self._looks_symmetric()):
            return self
        strays = [
            f"the {side} {name!r} has no {other} of that name"
            for side, name, other in (("row", row, "column"), ("column", column, "row"))
            if name is not None
        ]
        raise InputError(
            f"{self.place}: {', and '.join(strays)}. Make the names agree or, if the players have different "
            "strategies, set symmetric = false under [game]."
        )

    def _looks_symmetric(self) -> bool:
        """Whether this seems a symmetric game with a name mistyped, or with a row or column left out."""
        column_keys = set(map(name_key, self.columns))
        shared = tuple(name for name in self.rows if name_key(name) in column_keys)
        if len(self.rows) == len(self.columns):
            return 2 * len(shared) > len(self.rows) or (bool(shared) and self.is_mirrored())
        square = self.in_order(shared, shared)
        return len(shared) > 1 and bool(np.ptp(square.payoffs)) and square.is_mirrored()

    def is_mirrored(self) -> bool:
        """Whether the payoffs of a square table stay the same when the players change seats."""
        first = self.payoffs[0]
        if len(self.payoffs) == 2:
            return bool((np.abs(first - self.payoffs[1].T) <= _rounding(first)).all())
        return is_constant(first + first.T, first)


def name_key(name: str) -> str:
    """What names are compared by, so that case and the way that accents are stored do not matter."""
    return unicodedata.normalize("NFC", name).casefold()


def is_constant(values: Array, payoffs: Array) -> bool:
    """Whether all values are equal, but for the rounding of the payoff in each one's own cell."""
    slack = _rounding(payoffs) / 2
    return bool((values - slack).max() <= (values + slack).min())


def _rounding(payoffs: Array) -> Array:
    """How far each payoff may be off. One huge payoff does not widen that for the small ones."""
    return np.asarray(_ROUNDING * np.minimum(np.maximum(np.abs(payoffs), 1), np.ptp(payoffs)))


def check_size(place: str, rows: int, columns: int) -> None:
    if max(rows, columns) > MAX_STRATEGIES:
        raise InputError(f"{place} has {rows:,} rows and {columns:,} columns, and the limit is {LIMIT_IN_WORDS}.")


def places_among(names: Sequence[str], among: Sequence[str]) -> list[int]:
    places = {name_key(name): place for place, name in enumerate(among)}
    return [places[name_key(name)] for name in names]


def _stray(names: Sequence[str], among: Sequence[str]) -> str | None:
    """The first of `names` that is not `among` the others, or None."""
    known = {name_key(name) for name in among}
    return next((shorten(name) for name in names if name_key(name) not in known), None)
