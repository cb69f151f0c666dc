"""A game that OpenSpiel reads from a file. Its settings keep the file's text, so a run never needs the file again."""

import re
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from pydantic import Field, model_validator

from evolution.core.errors import InputError
from evolution.files.disk import read_text
from evolution.files.kept_files import KeepsFiles
from evolution.games.openspiel.gambit_files import check_written_in_full
from evolution.turns.settings import TurnSettings

if TYPE_CHECKING:
    from evolution.turns.listing import Tree, Unlisted
    from evolution.turns.rules import Rules

_FILE_NAME = re.compile(r"(?<=[(,]filename=)[^,()]+")
_MOST_BYTES = 2**24


class SpielSettings(KeepsFiles, TurnSettings):
    copy_key = "files"

    name: str = Field(default="leduc_poker", max_length=2000)  # whatever `pyspiel.load_game` takes
    files: dict[str, str] = Field(default_factory=dict)  # the text of each file in `name`

    @model_validator(mode="before")
    @classmethod
    def _read_files(cls, table: Any) -> Any:
        if not (isinstance(table, dict) and isinstance(table.get("name"), str)):
            return table
        kept = table["files"] if isinstance(table.get("files"), dict) else {}
        files = _FILE_NAME.findall(table["name"])
        return table | {"files": {file: kept.get(file) or _read(file, table["name"]) for file in files}}

    @property
    def paths(self) -> list[str]:
        return list(self.files)

    @property
    def contents(self) -> object:
        return self.files

    @property
    def loaded(self) -> "tuple[Any, Rules, Tree | Unlisted]":
        return _loaded(self.name, tuple(self.files.items()))


def _read(file: str, game: str) -> str:
    text = read_text(Path(file), _MOST_BYTES)
    if "efg_game" in game:
        check_written_in_full(text, file)
    return text


@lru_cache(maxsize=4)
def _loaded(name: str, files: tuple[tuple[str, str], ...]) -> "tuple[Any, Rules, Tree | Unlisted]":
    from evolution.games.openspiel.loading import load

    if not files:
        return load(name)
    with TemporaryDirectory() as folder:
        copies = {file: Path(folder, str(number)) for number, (file, _) in enumerate(files)}
        for file, text in files:
            copies[file].write_text(text, encoding="utf-8", newline="")
        try:
            return load(_FILE_NAME.sub(lambda file: str(copies[file[0]]), name))
        except InputError as error:
            message = str(error)
            for file, copy in copies.items():
                message = message.replace(str(copy), file)
            raise InputError(message) from None
