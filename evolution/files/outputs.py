"""The one rule for what commands write: replace a file only if it is, byte for byte, what evopoker wrote there.

A hidden file in each folder lists the digest and name of everything written to it.
"""

import hashlib
import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from evolution.core.errors import InputError
from evolution.files.disk import replacing
from evolution.files.inputs import note_output

RECORD = ".evopoker-wrote"
CHECKPOINTS = ("checkpoint.npz", "checkpoint.previous.npz")
CELLS = "cells.json"
_RUN_FILES = ("run.json", "result.json", "champion.json", "config.toml", "history.csv", "judged.json")
_REWRITTEN = ("champion.json", "config.toml", "report.html", "compare.*", "*.png", "plots/*")


def check_output(path: Path, *, force: bool = False) -> None:
    """Refuse a path that may not be written. Call this before the work, so that none is wasted.

    Not even `force` replaces a folder, a part of a run, or an input.
    """
    if not (path.is_file() or path.is_dir()):
        return
    real = path.resolve()
    is_part_of_run = (
        (real.name in (*_RUN_FILES, CELLS, *CHECKPOINTS) and (real.parent / "run.json").exists())
        or (real.suffix == ".npz" and (real.parent.parent / "run.json").exists())
        or (real.name in ("terms.json", "games.json") and (real.parent / "compare.json").exists())
    )
    if path.is_dir() or is_part_of_run:
        raise InputError(f"{path} is a folder or part of a run, and is never overwritten. Choose another --out.")
    note_output(path)
    if not force:
        check_unedited(path)


def check_unedited(path: Path) -> None:
    if path.is_file() and path.stat().st_size and not _is_recorded(path.resolve(), _digest_of(path)):
        raise InputError(
            f"{path} was edited, or evopoker has no record of writing it, so it is never overwritten unasked. "
            "Move it, write elsewhere, or add --force (in Python, force=True) to replace it."
        )


def check_page_folder(folder: Path, name: str, *, force: bool = False) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, and --out is the folder for a page and its pictures. Choose another.")
    for suffix in ("html", "json"):
        check_output(folder / f"{name}.{suffix}", force=force)


def write_outputs(contents: Mapping[Path, str | bytes], *, force: bool = False) -> None:
    """Write all the files or, if any may not be replaced, none of them."""
    encoded = {path: content.encode() if isinstance(content, str) else content for path, content in contents.items()}
    for path, content in encoded.items():
        is_unchanged = path.is_file() and _digest_of(path) == hashlib.sha256(content).hexdigest()
        check_output(path, force=force or is_unchanged)
    for path, content in encoded.items():
        write_output(path, content)


def write_output(path: Path, content: str | bytes, *, sync: bool = False) -> None:
    with opened_output(path, sync=sync) as file:
        file.write(content.encode() if isinstance(content, str) else content)


@contextmanager
def opened_output(path: Path, *, sync: bool = False) -> Iterator[IO[bytes]]:
    """Open a path that has been checked. A plain file is replaced whole. A link, a pipe or a device stays what it is."""
    if path.is_symlink() or (path.exists() and not path.is_file()):
        with path.open("wb") as file:
            yield file
        if path.is_file():
            _record(path.resolve(), _digest_of(path))
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    mode = path.stat().st_mode if path.exists() else None
    with replacing(path, sync=sync) as file:
        yield file
        file.flush()
        _record(path, _digest_of(Path(file.name)))  # first, so that no kill leaves a file that is not on record
    if mode is not None:
        path.chmod(mode)


def start_record(folder: Path) -> None:
    """Start the record in a run's or a comparison's folder, first copying any file that we may rewrite to `earlier/`."""
    if (folder / RECORD).exists():
        return
    for path in [path for pattern in _REWRITTEN for path in folder.glob(pattern) if path.is_file()]:
        copy = folder / "earlier" / path.relative_to(folder)
        if not _is_recorded(path, digest := _digest_of(path)) and not copy.exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(path, copy)
            _record(path, digest)
    (folder / RECORD).touch()


def _digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _line(path: Path, digest: str) -> bytes:
    return f"{digest} {json.dumps(path.name)}\n".encode()


def _is_recorded(path: Path, digest: str) -> bool:
    record = path.with_name(RECORD)
    return record.is_file() and _line(path, digest) in record.read_bytes()


def was_written(path: Path) -> bool:
    """Whether evopoker ever wrote a file of this name here."""
    record = path.with_name(RECORD)
    return record.is_file() and _line(path, digest="") in record.read_bytes()


def _record(path: Path, digest: str) -> None:
    """Append a file to its folder's record, so that commands can write at once. A link may lead to a read-only folder."""
    with suppress(PermissionError):
        if not _is_recorded(path, digest):
            with path.with_name(RECORD).open("ab") as record:
                record.write(_line(path, digest))
