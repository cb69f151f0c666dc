"""Which files and folders a user's parts open, however they arrive at the paths. Python's audit events tell."""

import hashlib
import os
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from evolution.runs.code_digest import is_in_a_library

WRITTEN = "written by a part"  # in place of a digest
_EVENTS = frozenset({"open", "os.listdir", "os.scandir"})
_WRITING = os.O_WRONLY | os.O_RDWR
_OWN_AFFAIRS = ("importlib", "linecache", "matplotlib", "numba", "poker")  # packages that open only their own files
_NO_DATA = ("/dev/", "/proc/", "/sys/", str(Path(__file__).parents[1]) + os.sep)
_watches: list["FileWatch"] = []


class FileWatch:
    """Notes what any thread opens while it watches, with the code that was running."""

    def __init__(self) -> None:
        self._openings: set[tuple[str, bool, frozenset[CodeType]]] = set()  # the path, whether to write, the callers

    @contextmanager
    def watching(self) -> Iterator[None]:
        _install_hook()
        _watches.append(self)
        try:
            yield
        finally:
            _watches.remove(self)

    def opened_by(self, code: Collection[CodeType], known: Mapping[str, str]) -> dict[str, str]:
        """The digests that are `known`, with those of what this code has opened since the last call."""
        opened = dict(known)
        while self._openings:
            path, is_written, callers = self._openings.pop()
            if callers.isdisjoint(code) or path.startswith(_NO_DATA) or is_in_a_library(path):
                continue
            if is_written and os.path.exists(path):  # noqa: PTH110 - any length of name
                opened[path] = WRITTEN
            elif path not in opened and (digest := digest_of_path(Path(path))):
                opened[path] = digest
        return dict(sorted(opened.items()))


def digest_of_path(path: Path) -> str:
    """The digest of a file's bytes, or of the names in a folder. It is empty if the path is neither."""
    with suppress(OSError):
        if path.is_dir():
            names = (entry.name for entry in path.iterdir() if not entry.name.startswith((".", "__pycache__")))
            return hashlib.sha256(repr(sorted(names)).encode()).hexdigest()
        if path.is_file():
            with path.open("rb") as content:
                return hashlib.file_digest(content, "sha256").hexdigest()
    return ""


@cache  # a hook cannot be taken out again
def _install_hook() -> None:
    sys.addaudithook(_note_opening)


def _note_opening(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _EVENTS or not _watches or isinstance(arguments[0], int):
        return
    callers = set()
    frame: FrameType | None = sys._getframe().f_back
    while frame:
        if str(frame.f_globals.get("__name__")).partition(".")[0].removeprefix("_frozen_") in _OWN_AFFAIRS:
            break
        callers.add(frame.f_code)
        frame = frame.f_back
    opening = os.fsdecode(arguments[0] or "."), event == "open" and bool(arguments[2] & _WRITING), frozenset(callers)
    for watch in list(_watches):
        watch._openings.add(opening)
