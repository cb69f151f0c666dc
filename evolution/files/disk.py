"""Reading users' files, and writing so that a kill leaves the old file or the new one."""

import json
import os
import tomllib
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from evolution.core.errors import InputError
from evolution.core.memory import check_memory
from evolution.core.text import printable
from evolution.files.inputs import note_input

MAX_BYTES = {".toml": 2**20, ".json": 2**27}
UNFINISHED = ".unfinished"
CONFIG_HEAD = "# Every setting of this run"
_OUR_BEGINNINGS = (b'{\n  "format": ', CONFIG_HEAD.encode(), b"format,game,", b"format\tgame\t")
_MEMORY_A_BYTE = 3  # at the least: the bytes, their text, and what is parsed from it


def read_bytes(path: Path, limit: int) -> bytes:
    """Read a file of at most `limit` bytes. One that evopoker wrote is limited only by memory, so it can be read back."""
    note_input(path)
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            if size > limit and _was_stored_by_us(path, beginning=file.peek()):
                check_memory(_MEMORY_A_BYTE * size, f"Reading {path}", "Open it on a machine with more.")
                return file.read()
            content = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    if len(content) > limit:
        raise InputError(
            f"{path} is over {limit // 2**20} MB, the limit for its kind. Check that it is the right file."
        )
    return content


def _was_stored_by_us(path: Path, beginning: bytes) -> bool:
    is_in_a_run = path.name in ("cells.json", "history.csv") and path.with_name("run.json").exists()
    return is_in_a_run or beginning.removeprefix(BOM_UTF8).startswith(_OUR_BEGINNINGS)


def read_text(path: Path, limit: int, cure: str = "Save the file as UTF-8.") -> str:
    try:
        return read_bytes(path, limit).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}, is not UTF-8 text. {cure}") from None


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path, MAX_BYTES[".toml"])
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{path} is not valid TOML: {error}. Mend that place, or see if the file was cut off."
        ) from None


def read_json(path: Path) -> dict[str, Any]:
    return parse_json(read_text(path, MAX_BYTES[".json"]), str(path))


def parse_json(text: str, place: str) -> dict[str, Any]:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{place} is cut off or is not JSON: {error}. Copy or export it again.") from None
    if not isinstance(document, dict):
        raise InputError(f"{place} does not hold a JSON object. Use a file that evopoker wrote.")
    return document


def read_versioned(path: Path, newest: int) -> dict[str, Any]:
    """Read a JSON file that evopoker wrote, unless its format is newer than `newest`."""
    check_format(document := read_json(path), newest, str(path))
    return document


def check_format(document: dict[str, Any], newest: int, place: str) -> None:
    version = document.get("format")
    if type(version) is not int or version < 1:
        raise InputError(f"{place} has no format number, so evopoker did not write it. Check the file.")
    if version > newest:
        raise InputError(
            f"{place} has format {version}, from a newer version of evopoker; this one reads up to {newest}. "
            "Upgrade evopoker."
        )


def to_json(document: object) -> str:
    """JSON with one top-level key on each line, which is readable without taking a line for every gene."""
    if not isinstance(document, dict):
        return json.dumps(document, allow_nan=False)
    lines = (f"  {json.dumps(key)}: {json.dumps(value, allow_nan=False)}" for key, value in document.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


@contextmanager
def replacing(path: Path, *, sync: bool = True) -> Iterator[IO[bytes]]:
    draft = path.with_name(path.name + UNFINISHED)
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            if sync:
                os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write(text.encode())


def spreadsheet_text(text: str) -> str:
    """Make text safe for a cell: one line, which a spreadsheet will not run as a formula."""
    text = printable(text).replace("\n", " ")
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text
