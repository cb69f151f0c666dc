"""No output replaces an input. Each command notes the files that it reads and those that it means to write.

Whichever of the two comes second is refused, so a command that checks its outputs first is refused before its work.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

PathText = str | os.PathLike[str]
_Files = dict[tuple[int, int], str]  # absolute paths, by device and inode


class _Noted(NamedTuple):
    inputs: _Files
    outputs: _Files


_noted: ContextVar[_Noted | None] = ContextVar("noted_files", default=None)


@contextmanager
def guarding_inputs() -> Iterator[None]:
    """Keep note of inputs and outputs for one command or public call. A call within another shares the outer notes."""
    token = _noted.set(_noted.get() or _Noted({}, {}))
    try:
        yield
    finally:
        _noted.reset(token)


def note_input(path: PathText) -> None:
    if noted := _noted.get():
        _note(path, noted.inputs, noted.outputs)


def note_output(path: PathText) -> None:
    if noted := _noted.get():
        _note(path, noted.outputs, noted.inputs)


def _note(path: PathText, among: _Files, forbidden: _Files) -> None:
    if (identity := _identity(path)) is None:
        return
    if identity in forbidden and _identity(forbidden[identity]) == identity:  # a freed inode is soon used again
        from evolution.core.errors import InputError  # it loads NumPy, which `--help` does not wait for

        raise InputError(f"{path} is also an input of this command, and is never overwritten. Choose another --out.")
    among[identity] = os.path.abspath(path)  # noqa: PTH100


def _identity(path: PathText) -> tuple[int, int] | None:
    """A file's device and inode, or None for anything but an existing plain file."""
    if not os.path.isfile(path):  # noqa: PTH113 - any length of name
        return None
    status = os.stat(path)  # noqa: PTH116
    return status.st_dev, status.st_ino
