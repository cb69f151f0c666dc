"""Compiling kernels side by side, in processes that share the disk cache.

A command says what it will do later, as *rehearsals*: tiny versions of that work. They run only once a kernel turns out to
be missing from the cache. Each stops at the first kernel that it lacks, and helper processes then compile those.
"""

import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from numba.core import event
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher

from poker.kernel_cache import KernelCache

if TYPE_CHECKING:
    from filelock import FileLock

Rehearsals = Callable[[], Iterable[Callable[[], object]]]

_LONGEST_WAIT = 90  # seconds, for a kernel that another process is compiling. That process may have been suspended
_rehearsing = threading.local()
_on_first_miss: list[Callable[["Kernel", Any], None]] = []


class _Wanted(NamedTuple):
    module: str
    name: str
    signature: Any

    def compile_unless_taken(self) -> None:
        getattr(import_module(self.module), self.name).compile_unless_taken(self.signature)


_ahead: list[_Wanted] = []  # what the helpers were given


class _MissingKernel(BaseException):
    """Ends a rehearsal. No handler of errors on the way may catch it."""


class Kernel(CPUDispatcher):  # type: ignore[misc]
    """An entry point that only one process compiles for each signature, while any other that needs it waits."""

    def compile(self, signature: Any) -> Any:
        with global_compiler_lock, ExitStack() as held:
            if lock := self._lock_if_missing(signature):
                if getattr(_rehearsing, "is_on", False):
                    raise _MissingKernel(self.wanted(signature))
                details = {"dispatcher": self, "args": signature, "return_type": None}
                held.enter_context(event.trigger_event("numba:compile", data=details))  # to a user, waiting is the same
                with suppress(OSError, NotImplementedError):  # without the lock, some work is only done twice
                    held.enter_context(_acquired(lock))
                while _on_first_miss:
                    _on_first_miss.pop()(self, signature)
            return super().compile(signature)

    def compile_unless_taken(self, signature: Any) -> None:
        if lock := self._lock_if_missing(signature):
            with suppress(TimeoutError), lock.acquire(0):
                super().compile(signature)

    def wanted(self, signature: Any) -> _Wanted:
        return _Wanted(self.py_func.__module__, self.py_func.__name__, signature)

    def _lock_if_missing(self, signature: Any) -> "FileLock | None":
        if not isinstance(self._cache, KernelCache) or signature in self.overloads:
            return None
        path = self._cache.path_of(signature, self.targetctx)
        if path.exists():
            return None
        from filelock import FileLock  # slow to import, and a full cache needs no lock

        return FileLock(path.with_suffix(".lock"))


def _acquired(lock: "FileLock") -> AbstractContextManager[Any]:
    """While another process holds the lock, take work from the far end of the helpers' list."""
    while _ahead:
        with suppress(TimeoutError):
            return lock.acquire(0)
        _ahead.pop().compile_unless_taken()
    return lock.acquire(_LONGEST_WAIT)


@contextmanager
def compiling_ahead(rehearsals: Rehearsals, *, helpers: Callable[[], int]) -> Iterator[None]:
    """If this block has to compile a kernel, up to `helpers()` processes compile those of the rehearsals meanwhile."""
    with ExitStack() as running:

        def start(kernel: Kernel, signature: Any) -> None:
            _ahead[:] = [each for each in _missing(rehearsals) if each != kernel.wanted(signature)]
            for _ in range(min(helpers(), len(_ahead))):
                with suppress(OSError):
                    running.enter_context(_helper(_ahead))

        _on_first_miss.append(start)
        try:
            yield
        finally:
            _ahead.clear()
            with suppress(ValueError):
                _on_first_miss.remove(start)


def _missing(rehearsals: Rehearsals) -> list[_Wanted]:
    found = dict[_Wanted, None]()
    _rehearsing.is_on = True
    try:
        for rehearse in rehearsals():
            try:
                with suppress(Exception):  # the real work will meet the same fault, and report it
                    rehearse()
            except _MissingKernel as missing:
                found[missing.args[0]] = None
    finally:
        _rehearsing.is_on = False
    return list(found)


@contextmanager
def _helper(wanted: list[_Wanted]) -> Iterator[None]:
    command, quiet = [sys.executable, "-c", f"import {__name__}; {__name__}.help_compile()"], subprocess.DEVNULL
    home = Path(__file__).parents[1]  # from there it imports this very package, and no file of the user's
    with subprocess.Popen(command, cwd=home, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet) as process:
        assert process.stdin is not None
        with process.stdin:
            pickle.dump(wanted, process.stdin)
        try:
            yield
        finally:
            process.kill()


def help_compile() -> None:
    """A helper's whole work: compile each kernel named on stdin that no other process has taken."""
    for wanted in pickle.loads(sys.stdin.buffer.read()):
        wanted.compile_unless_taken()
