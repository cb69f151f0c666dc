"""Measure what limits a run on many workers, and project from it: `python scripts/scaling.py`.

It times one generation of the paper's run three ways: really played, with play that returns at once, and with that
play sent to Dask clusters of several sizes on this machine. It needs the `cluster` extra.
"""

import math
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from distributed import LocalCluster
from idle_arena import Idle

from evolution import Progress, cluster, evolve, register

TASKS = math.ceil(288_000 / Idle.games_per_task)


def seconds_a_generation(game: str, jobs: int | None) -> float:
    marks: list[float] = []

    def mark(_: Progress) -> None:
        marks.append(time.perf_counter())

    config = {"evolution": {"playoff": 1}, "awareness": {"against": []}}
    with TemporaryDirectory() as folder:
        evolve(game, config=config, generations=20, jobs=jobs, out=Path(folder), plots=None, progress=mark)
    return float(statistics.median(np.diff(marks)))


def main() -> None:
    register(Idle)
    serial = seconds_a_generation("idle", 1)
    play = seconds_a_generation("holdem", 1) - serial
    print(f"A generation: {play:.3f} s of play in {TASKS} tasks, and {serial:.3f} s serial.")
    for workers in (2, 4, 8, 16, 32):
        local = LocalCluster(n_workers=1, threads_per_worker=workers, host="127.0.0.1", dashboard_address=None)
        with local, cluster(local.scheduler_address):
            dispatch = seconds_a_generation("idle", None) - serial
        projected = serial + dispatch + play * math.ceil(TASKS / workers) / TASKS
        print(
            f"{workers} workers: {dispatch:.3f} s to dispatch; projected {(serial + play) / projected:.1f} times one core."
        )


if __name__ == "__main__":
    main()
