"""Calling a function on joblib's workers, whichever backend is in use."""

import multiprocessing
import os
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from evolution.core.blas import one_blas_thread
from evolution.core.errors import InputError
from evolution.play.cluster import cluster_threads, spread_over_cluster

MAX_JOBS = 1024
Task = TypeVar("Task")
Reply = TypeVar("Reply")


def check_jobs(jobs: int | None) -> None:
    if jobs is not None and not (isinstance(jobs, int) and (jobs == -1 or 1 <= jobs <= MAX_JOBS)):
        raise InputError(f"jobs is {jobs!r}. Ask for 1 to {MAX_JOBS}, or leave it out to use every core.")


def _backend(prefer: str = "threads") -> Any:
    from joblib.parallel import get_active_backend  # slow to import, and a short command never needs it

    return get_active_backend(prefer=prefer)[0]


def uses_threads(prefer: str = "threads") -> bool:
    return bool(getattr(_backend(prefer), "uses_threads", False))


def _client() -> Any:
    """Dask's, if its backend is in use."""
    return getattr(_backend(), "client", None)


def is_on_cluster() -> bool:
    return _client() is not None


def worker_count(jobs: int | None, prefer: str = "threads") -> int:
    if is_on_cluster():
        return cluster_threads(_client())
    return int(_backend(prefer).effective_n_jobs(jobs or -1))


def spread(
    function: Callable[[Task], Reply],
    tasks: Iterable[Task],
    *,
    jobs: int,
    prefer: str = "threads",
    in_order: bool = True,
) -> Iterator[Reply]:
    from joblib import Parallel, delayed

    function = partial(with_one_blas_thread, function)
    if is_on_cluster():
        yield from spread_over_cluster(_client(), function, tasks, in_order=in_order)
        return
    return_as = "generator" if in_order else "generator_unordered"
    if not _backend(prefer).supports_return_generator:
        return_as = "list"
    warnings.filterwarnings("ignore", r"\d+ tasks", module="joblib")  # that stopping early wastes finished work
    warnings.filterwarnings("ignore", "A worker stopped while", module="joblib")  # loky renews one that has grown
    yield from Parallel(n_jobs=jobs, prefer=prefer, return_as=return_as, batch_size=1)(map(delayed(function), tasks))


def bundled(tasks: Iterator[Task], size: int) -> Iterator[list[Task]]:
    while bundle := list(islice(tasks, size)):
        yield bundle


def with_one_blas_thread(function: Callable[[Task], Reply], task: Task) -> Reply:
    with one_blas_thread():
        return function(task)


def is_orphan(launcher: int, first_parent: int) -> bool:
    """Whether this is a local worker of the process `launcher`, which has died."""
    if sys.platform == "win32":  # a dead parent's id stays as it was there
        parent = multiprocessing.parent_process()
        return parent is not None and parent.pid == launcher and not parent.is_alive()
    return first_parent == launcher != os.getppid()


def on_threads(function: Callable[..., Reply], *arguments: Iterable[Any], jobs: int | None = None) -> list[Reply]:
    """Map a function over threads. A closure over compiled code needs no other process, and cannot be sent to one."""
    from joblib import cpu_count

    with ThreadPoolExecutor(cpu_count() if jobs in (None, -1) else jobs) as threads:
        return list(threads.map(function, *arguments))
