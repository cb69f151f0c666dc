"""Workers on this machine that stay ready, for work that comes in many short pieces."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from threading import Lock

from evolution.play.workers import Reply, Task, uses_threads, with_one_blas_thread

_IDLE_SECONDS = 60  # after which a process ends. The next task starts it again
_lock = Lock()
_pools: dict[tuple[int, bool], tuple[object, Executor]] = {}  # by their size and whether they are processes


def on_this_machine(
    function: Callable[[Task], Reply], tasks: Iterable[Task], *, workers: int, python_code: object = None
) -> Iterator[Reply]:
    """The replies, in order. Threads serve compiled code. Processes serve `python_code`, such as a game's class.

    Processes are started afresh for other code, since they would keep a module as it was before an edit.
    """
    if workers == 1:
        yield from map(function, tasks)
        return
    pool, waiting = _pool(workers, None if uses_threads("processes") else python_code), deque[Future[Reply]]()
    try:
        for task in tasks:
            waiting.append(pool.submit(with_one_blas_thread, function, task))
            if len(waiting) > 2 * workers:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    except BaseException:
        _close(workers, True)  # a process may have died, or be deep in work that nobody wants now
        raise


def _pool(workers: int, python_code: object) -> Executor:
    from joblib.externals.loky import ProcessPoolExecutor  # slow to import

    key = workers, python_code is not None
    with _lock:
        if key in _pools and _pools[key][0] != python_code:
            _close(*key)
        if key not in _pools:
            pool = ProcessPoolExecutor(workers, timeout=_IDLE_SECONDS) if key[1] else ThreadPoolExecutor(workers)
            _pools[key] = python_code, pool
        return _pools[key][1]


def _close(workers: int, has_processes: bool) -> None:
    if has_processes and (found := _pools.pop((workers, has_processes), None)):
        found[1].shutdown(kill_workers=True)  # type: ignore[call-arg]
