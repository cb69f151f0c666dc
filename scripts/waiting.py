"""How long users wait: for a command to start, and for the solver. `benchmark.py start-up solver` runs it."""

import os
import resource
import shlex
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from evolution.holdem import ranges, solve

# Its tests are large enough to have their luck subtracted, so it compiles what a whole run does.
_TINY_RUN = (
    "[evolution]\ngenerations = 1\ntournaments = 300\npopulation = 10\n[awareness]\ntournaments = 300\nfinal = 300\n"
)
_FIRST_USES = {
    **{
        f"evolve of {genome}": f"evolve --config tiny.toml --genome {genome}"
        for genome in ("genes", "network", "chart")
    },
    "exploit": "exploit settled --budget 100000",
}
_SHORT_COMMANDS = (
    "ranges settled --stacks 900,900",
    "evaluate settled --against mixed --tournaments 1000",
    "equity AK QJ T9",
    "icm --stacks 5000,3000,2000 --payouts 50,30,20",
)
_STACKS = [5200, 3100, 8000, 2400, 4400, 1500, 6100, 3800, 2900]


def _seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def _cold_and_warm(program: str, words: str, *, repeats: int) -> tuple[float, float]:
    """A command's seconds with an empty compile cache, and its fewest once that cache is filled."""
    with TemporaryDirectory() as folder:
        Path(folder, "tiny.toml").write_text(_TINY_RUN)
        command, environment = [*shlex.split(program), *words.split()], os.environ | {"NUMBA_CACHE_DIR": folder}
        run = partial(subprocess.run, command, cwd=folder, env=environment, capture_output=True, check=True)
        return _seconds(run), min(_seconds(run) for _ in range(repeats))


def start_up(others: Sequence[str]) -> None:
    """Print the start-up times. `others` are the `evopoker` commands of other installs, which take turns with this one."""
    programs = [shlex.quote(str(Path(sys.executable).with_name("evopoker"))), *others]
    for (name, words), program in product(_FIRST_USES.items(), programs):
        cold, warm = _cold_and_warm(program, words, repeats=1)
        print(f"{program}: a first {name} takes {cold:.1f} s, of which compiling is {cold - warm:.1f} s", flush=True)
    for words, program in product(_SHORT_COMMANDS, programs):
        cold, warm = _cold_and_warm(program, words, repeats=3)
        print(f"{program}: {words.split()[0]} takes {warm:.2f} s, and {cold:.1f} s at its first use", flush=True)


def solver() -> None:
    for players in (3, 6, 9):
        spot = partial(solve, _STACKS[:players], "200/400", ante=40, payouts=[50, 30, 20])
        gap = spot().figures["gap"]
        print(f"{players} players: {statistics.median(_seconds(spot) for _ in range(9)):.3f} s, to a gap of {gap:.5%}")
    print(f"At most {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000:.0f} MB so far")
    ranges("chart", stacks=[900, 900])
    calls = _seconds(lambda: [ranges("chart", stacks=[500 + more, 900, 2000], level=5) for more in range(1000)])
    print(f"A thousand calls of ranges: {calls:.1f} s")
