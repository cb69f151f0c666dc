"""How long users wait: for a command to start, and for the solver. `benchmark.py start-up solver` runs it."""

import os
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from evolution.holdem import ranges, solve

# Its tests are large enough to have their luck subtracted, so it compiles what a whole run does.
_TINY_RUN = (
    "[evolution]\ngenerations = 1\ntournaments = 10\nplayoff = 500\n[awareness]\ntournaments = 300\nfinal = 300\n"
)
_STACKS = [5200, 3100, 8000, 2400, 4400, 1500, 6100, 3800, 2900]


def _seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def _starts(program: str) -> dict[str, float]:
    """Time the commands' starts with an empty compile cache, and then with that cache filled."""
    with TemporaryDirectory() as folder:
        Path(folder, "tiny.toml").write_text(_TINY_RUN)

        def timed(words: str) -> float:
            environment = os.environ | {"NUMBA_CACHE_DIR": folder}
            command = [program, *words.split()]
            return _seconds(
                partial(subprocess.run, command, cwd=folder, env=environment, capture_output=True, check=True)
            )

        first, later = (timed(f"evolve --config tiny.toml --out {name}") for name in ("first", "later"))
        commands = ("ranges settled --stacks 900,900", "evaluate settled --against mixed --tournaments 1000")
        short = {words.split()[0]: min(timed(words) for _ in range(4)) for words in commands}
    return {"compiling for a first evolve": first - later, **short}


def start_up(others: Sequence[str]) -> None:
    """Print the start-up times. `others` are the `evopoker` commands of other installs, which take turns with this one."""
    programs = [str(Path(sys.executable).with_name("evopoker")), *others]
    rounds = [[_starts(program) for program in programs] for _ in range(2)]
    for place, program in enumerate(programs):
        times = (f"{name} {min(timed[place][name] for timed in rounds):.2f} s" for name in rounds[0][place])
        print(f"{program}: {', '.join(times)}")


def solver() -> None:
    for players in (3, 6, 9):
        spot = partial(solve, _STACKS[:players], "200/400", ante=40, payouts=[50, 30, 20])
        gap = spot().figures["gap"]
        print(f"{players} players: {statistics.median(_seconds(spot) for _ in range(9)):.3f} s, to a gap of {gap:.5%}")
    print(f"At most {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000:.0f} MB so far")
    ranges("chart", stacks=[900, 900])
    calls = _seconds(lambda: [ranges("chart", stacks=[500 + more, 900, 2000], level=5) for more in range(1000)])
    print(f"A thousand calls of ranges: {calls:.1f} s")
