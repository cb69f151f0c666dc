"""The [game] table. It keeps the payoffs that it read, so a run never needs the file again."""

import base64
import zlib
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field, SerializerFunctionWrapHandler, model_serializer, model_validator

from evolution.core.arrays import Array
from evolution.core.errors import InputError
from evolution.core.settings import Settings
from evolution.files.kept_files import KeepsFiles
from evolution.games.matrix.reading import read_table
from evolution.games.matrix.table import MAX_PAYOFF, MAX_STRATEGIES, Table

_FLOAT = np.dtype("<f8")
_HANDS = ("rock", "paper", "scissors")
_EXAMPLE = Table(
    place="weighted rock-paper-scissors",
    rows=_HANDS,
    columns=_HANDS,
    payoffs=np.array([[[0.0, -1, 2], [1, 0, -1], [-2, 1, 0]]]),
)


class KeptTable(Settings):
    source: str  # the settings that it was read with. Under others it is read again
    rows: tuple[str, ...] = Field(min_length=1, max_length=MAX_STRATEGIES)
    columns: tuple[str, ...] = Field(min_length=1, max_length=MAX_STRATEGIES)
    payoffs: str  # little-endian doubles, through zlib and base64, since there may be two million

    @classmethod
    def of(cls, table: Table, source: str) -> "KeptTable":
        packed = base64.b64encode(zlib.compress(table.payoffs.astype(_FLOAT).tobytes(), level=1)).decode()
        return cls(source=source, rows=table.rows, columns=table.columns, payoffs=packed)

    @model_validator(mode="after")
    def _is_whole(self) -> "KeptTable":
        self.unpacked()
        return self

    def unpacked(self) -> Array:
        """(players, rows, columns): the payoffs, as in a `Table`."""
        return _unpacked(self.payoffs, len(self.rows), len(self.columns))


@lru_cache(maxsize=4)
def _unpacked(packed: str, rows: int, columns: int) -> Array:
    damaged = InputError("the payoffs are cut off or changed. Delete this table, and they are read from the file again")
    try:
        stream = zlib.decompressobj()
        content = stream.decompress(base64.b64decode(packed), 2 * rows * columns * _FLOAT.itemsize + 1)
        payoffs = np.frombuffer(content, _FLOAT).reshape(-1, rows, columns)
    except (ValueError, zlib.error):
        raise damaged from None
    if not (stream.eof and len(payoffs) and (np.abs(payoffs) <= MAX_PAYOFF).all()):
        raise damaged
    return payoffs


class MatrixSettings(KeepsFiles):
    copy_key = "kept"

    file: str | None = None  # with none, weighted rock-paper-scissors
    tab: str | None = None
    column_file: str | None = None  # these two hold the column player's payoffs
    column_tab: str | None = None
    symmetric: bool | None = Field(default=None, strict=True)  # by default, the table tells
    kept: KeptTable | None = Field(default=None, repr=False)

    def _read(self) -> Table:
        if self.file is None:
            if self.tab or self.column_file or self.column_tab:
                raise InputError('file is missing. Add the row player\'s table, as in file = "table.csv"')
            return _EXAMPLE
        table = read_table(Path(self.file), self.tab)
        if self.column_file or self.column_tab:
            table = table.with_column_payoffs(read_table(Path(self.column_file or self.file), self.column_tab))
        return table if self.symmetric is False else table.aligned(is_symmetric=bool(self.symmetric))

    @model_validator(mode="after")
    def _keep_table(self) -> "MatrixSettings":
        source = self.model_dump_json(exclude={"kept"})
        if self.kept is None or self.kept.source != source:
            vars(self)["kept"] = KeptTable.of(self._read(), source)  # frozen, but not yet handed out
        return self

    @model_serializer(mode="wrap")
    def _without_unset(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        return {key: value for key, value in dump(self).items() if value is not None}

    @property
    def paths(self) -> list[str]:
        return list(dict.fromkeys(filter(None, (self.file, self.column_file))))

    @property
    def contents(self) -> object:
        table = self.table  # unpacked, since two builds of zlib may pack one table differently
        return table.rows, table.columns, table.payoffs.tobytes()

    @property
    def table(self) -> Table:
        assert self.kept is not None
        place = self.file or _EXAMPLE.place
        return Table(place=place, rows=self.kept.rows, columns=self.kept.columns, payoffs=self.kept.unpacked())
