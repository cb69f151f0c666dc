"""Calling a function on joblib's workers, whichever backend is in use."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from joblib import Parallel, delayed
from joblib.parallel import get_active_backend

from evolution.core.errors import InputError

MAX_JOBS = 1024
Task = TypeVar("Task")
Reply = TypeVar("Reply")


def check_jobs(jobs: int | None) -> None:
    if jobs is not None and not (isinstance(jobs, int) and (jobs == -1 or 1 <= jobs <= MAX_JOBS)):
        raise InputError(f"jobs is {jobs!r}. Ask for 1 to {MAX_JOBS}, or leave it out to use every core.")


def uses_threads() -> bool:
    return bool(getattr(get_active_backend(prefer="threads")[0], "uses_threads", False))


def is_on_cluster() -> bool:
    return hasattr(get_active_backend(prefer="threads")[0], "client")


def spread(
    function: Callable[[Task], Reply],
    tasks: Iterable[Task],
    *,
    jobs: int,
    prefer: str = "threads",
    in_order: bool = True,
) -> Iterator[Reply]:
    return_as = "generator" if in_order else "generator_unordered"
    yield from Parallel(n_jobs=jobs, prefer=prefer, return_as=return_as, batch_size=1)(map(delayed(function), tasks))
