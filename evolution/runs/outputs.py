"""The one rule for a file that a user names: replace only our own earlier output, never an input, and write through links and pipes."""

import os
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from evolution.core.errors import InputError
from evolution.runs.files import replacing
from evolution.runs.folder import OWN_FILES

_LOOKED_AT = 2**16  # bytes, which is enough to know every kind
_PAGE_MARK = b'<link rel="icon" href="data:,">'
_TEXT_OUTPUTS = re.compile(
    rb'\{\n  "format": \d+,\n  "game": "[^\n]*",\n  "settings": \{[^\n]*\},\n  "(genome|built_in|script)": '  # an export
    rb"|(\xef\xbb\xbf)?format[,\t]game[,\t]genome[,\t]settings[,\t]weight[,\t]"  # its sheet
    rb"|# [^\n]*% of holdings\n"  # its ranges
    rb'|<!doctype html>\n<html lang="en" class="evopoker-chart">'
    rb'|\[1\]\nvariant = "NT"\nante_trimming_status'  # a hand history
)
WORKBOOK_AUTHOR = "evopoker"
PICTURE_AUTHOR = "evopoker, with Matplotlib"


def check_output(path: Path, inputs: Iterable[object] = (), *, is_own: Callable[[Path], bool] | None = None) -> None:
    """`inputs` may hold anything; only paths count."""
    if not path.exists() or not (path.is_file() or path.is_dir()):
        return
    real = path.resolve()
    is_runs = (real.name in OWN_FILES and (real.parent / "run.json").exists()) or (
        real.suffix == ".npz" and (real.parent.parent / "run.json").exists()
    )
    if path.is_dir() or is_runs:
        raise InputError(f"{path} is a folder or part of a run, and is never overwritten. Choose another --out.")
    if any(isinstance(own, str | os.PathLike) and os.path.isfile(own) and path.samefile(own) for own in inputs):  # noqa: PTH113
        raise InputError(f"{path} is also an input of this command, and is never overwritten. Choose another --out.")
    if path.stat().st_size and not (is_own or is_export)(path):
        raise InputError(
            f"{path} holds something that evopoker did not write, and is never overwritten. Choose another --out."
        )


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_LOOKED_AT)


def is_export(path: Path) -> bool:
    if zipfile.is_zipfile(path):
        with suppress(KeyError, zipfile.BadZipFile), zipfile.ZipFile(path) as workbook:
            properties = workbook.read("docProps/core.xml")
            return f">{WORKBOOK_AUTHOR}<".encode() in properties and b"lastModifiedBy" not in properties
    return bool(_TEXT_OUTPUTS.match(_start_of(path)))


def is_picture(path: Path) -> bool:
    return PICTURE_AUTHOR.encode() in path.read_bytes()


def is_page(path: Path) -> bool:
    return path.is_file() and _PAGE_MARK in (start := _start_of(path)) and b"td.misprint" in start


@contextmanager
def opened_output(path: Path) -> Iterator[IO[bytes]]:
    """A plain file is replaced whole. A link, a pipe or a device stays what it is."""
    if path.is_symlink() or (path.exists() and not path.is_file()):
        with path.open("wb") as file:
            yield file
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    mode = path.stat().st_mode if path.exists() else None
    with replacing(path, sync=False) as file:
        yield file
    if mode is not None:
        path.chmod(mode)


def write_output(path: Path, content: str | bytes) -> None:
    with opened_output(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)


def check_page_folder(folder: Path, name: str, inputs: Sequence[object] = ()) -> None:
    """For before the work, so that none is wasted."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, and --out is the folder for a page and its pictures. Choose another.")
    check_output(folder / f"{name}.html", inputs, is_own=is_page)
