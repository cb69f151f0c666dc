"""How much memory this process may still use, so that work which cannot fit is refused before it starts."""

import math
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


def memory_limit() -> float:
    """Bytes: the least of the machine's memory, a container's or a job's limit, and what a `ulimit` leaves."""
    if sys.platform == "win32":
        return math.inf
    import resource

    page = os.sysconf("SC_PAGE_SIZE")
    limits = [os.sysconf("SC_PHYS_PAGES") * page, *_control_group_limits()]
    pages_in_use = [int(count) for count in _words_in(Path("/proc/self/statm"))] or [0] * 6
    for kind, pages in ((resource.RLIMIT_AS, pages_in_use[0]), (resource.RLIMIT_DATA, pages_in_use[5])):
        if (cap := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
            limits.append(max(cap - pages * page, 0))
    return min(limits)


def _control_group_limits() -> Iterator[int]:
    """Linux's limits on this process's group and on those above it, as Docker and Slurm set them."""
    for line in _words_in(Path("/proc/self/cgroup")):
        group = Path(line.rpartition(":")[2].lstrip("/"))
        for folder in (group, *group.parents):
            for file in (folder / "memory.max", "memory" / folder / "memory.limit_in_bytes"):
                yield from (int(word) for word in _words_in("/sys/fs/cgroup" / file) if word.isdecimal())


def _words_in(path: Path) -> list[str]:
    with suppress(OSError):
        return path.read_text(encoding="utf-8").split()
    return []


def _refusal(message: str) -> ValueError:
    from evolution.core.errors import InputError  # it loads NumPy, which `--help` does not wait for

    return InputError(message)


def check_memory(needed: float, work: str, cure: str) -> None:
    """Refuse `work`, such as "This run", if it needs more bytes than this process may use."""
    if needed > (limit := memory_limit()):
        raise _refusal(
            f"{work} needs about {needed / 1e9:,.1f} GB of memory, and {limit / 1e9:,.1f} GB can be used here. {cure}"
        )


@contextmanager
def explaining_lack_of_memory() -> Iterator[None]:
    """Turn a `MemoryError` into a refusal, for work whose size could not be foreseen, such as a user's own part."""
    try:
        yield
    except MemoryError as error:
        refusal = _refusal(
            f"There is not enough memory for this work{f' ({error})' if str(error) else ''}. "
            "Ask for fewer genomes, genes, players or workers, or use a machine with more memory."
        )
        for note in getattr(error, "__notes__", ()):
            refusal.add_note(note)
        raise refusal from error
