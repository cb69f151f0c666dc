"""Workers on this machine that stay ready, for work that comes in many short pieces."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from functools import cache
from threading import Lock
from typing import Any

from evolution.play.workers import Reply, Task, with_one_blas_thread

_IDLE_SECONDS = 60  # after which a process ends. The next task starts it again
_lock = Lock()
_processes: dict[int, tuple[object, Any]] = {}  # by their number: the code that they serve, and their executor
_threads = cache(ThreadPoolExecutor)


def on_ready_threads(function: Callable[[Task], Reply], tasks: Iterable[Task], *, workers: int) -> Iterator[Reply]:
    """Yield the replies in order. Threads share the cores only in compiled code."""
    if workers == 1:
        yield from map(function, tasks)
        return
    waiting = deque[Future[Reply]]()
    for task in tasks:
        waiting.append(_threads(workers).submit(with_one_blas_thread, function, task))
        if len(waiting) > 2 * workers:
            yield waiting.popleft().result()
    while waiting:
        yield waiting.popleft().result()


def has_processes(workers: int, code: object) -> bool:
    return workers in _processes and _processes[workers][0] == code


def processes(workers: int, code: object) -> Executor:
    """Processes for some code, such as a game's class. Other code gets new ones, since old ones miss edits to a module."""
    from joblib.externals.loky import ProcessPoolExecutor  # slow to import

    with _lock:
        if not has_processes(workers, code):
            end_processes(workers)
            _processes[workers] = code, ProcessPoolExecutor(workers, timeout=_IDLE_SECONDS)
        executor: Executor = _processes[workers][1]
        return executor


def end_processes(workers: int) -> None:
    if found := _processes.pop(workers, None):
        found[1].shutdown(kill_workers=True)
