"""Measure what limits a run on many workers, and project from it: `python scripts/scaling.py`.

It times one generation of the paper's run three ways: really played, with play that returns at once, and with that
play sent through a Dask cluster on this machine. It needs the `cluster` extra.
"""

import math
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from distributed import LocalCluster

from evolution import Batch, Outcome, Progress, cluster, evolve, register
from evolution.arenas.holdem import HoldemArena

TASKS = math.ceil(288_000 / HoldemArena.games_per_task)


class Idle(HoldemArena):
    name = "idle"

    def play(self, batch: Batch) -> Outcome:
        nothing = np.zeros(batch.tables.shape)
        counts = {"wins": nothing, "hands": nothing[:, 0], "stalls": nothing[:, 0]}
        return Outcome(payoffs=nothing, squares=nothing, counts=counts)

    def genome_kinds(self) -> dict[str, type["Idle"]]:
        return {"genes": Idle}


def seconds_a_generation(game: str, jobs: int | None) -> float:
    marks: list[float] = []

    def mark(_: Progress) -> None:
        marks.append(time.perf_counter())

    config = {"evolution": {"playoff": 1}, "awareness": {"against": []}}
    with TemporaryDirectory() as folder:
        evolve(game, config=config, generations=12, jobs=jobs, out=Path(folder), plots=None, progress=mark)
    return float(statistics.median(np.diff(marks)))


def main() -> None:
    register(Idle)
    serial = seconds_a_generation("idle", 1)
    play = seconds_a_generation("holdem", 1) - serial
    local = LocalCluster(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None)
    with local, cluster(local.scheduler_address):
        dispatch = seconds_a_generation("idle", None) - serial
    print(f"A generation: {play:.3f} s of play, {serial:.3f} s serial, {dispatch:.3f} s to dispatch {TASKS} tasks.")
    for workers in (2, 8, 16, 64):
        projected = serial + dispatch + play * math.ceil(TASKS / workers) / TASKS
        print(f"Projected for {workers} workers: {(serial + play) / projected:.1f} times one core.")


if __name__ == "__main__":
    main()
