"""`map-elites` beside pyribs, on the 16 genes against `mixed`: `python scripts/styles.py`. It needs `pip install ribs`.

Every contestant gets the same budget. Each archive's elites then play the same fresh deals, and count in the cells that
they have there, where the best of any that meet is kept. All settings were chosen on other seeds than these.
"""

import argparse
import math
from collections.abc import Callable
from functools import partial
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from ribs.archives import GridArchive
from ribs.emitters import EvolutionStrategyEmitter, GaussianEmitter, IsoLineEmitter
from ribs.schedulers import Scheduler

from evolution import Scores, evolve, score
from evolution.core.arrays import Array
from evolution.core.intervals import student

GENES, HIGHEST, OPPONENTS = 16, 13, "mixed"
BUDGET, TOURNAMENTS_TO_JUDGE, JUDGES_SEED = 500_000, 2000, 10**9
FIRST_GENES, BOUNDS = np.full(GENES, 5), [(0, HIGHEST)] * GENES
Emitters = Callable[[GridArchive, int], list[Any]]


def empty_archive(seed: int) -> GridArchive:
    return GridArchive(solution_dim=GENES, dims=[10, 10], ranges=[(0, 1), (0, 1)], seed=seed)


def rates_of(scores: Scores) -> Array:
    return np.column_stack([np.nan_to_num(scores.behaviour[name]) for name in ("open_rate", "call_rate")])


def gaussian(archive: GridArchive, seed: int) -> list[Any]:
    return [GaussianEmitter(archive, sigma=2, x0=FIRST_GENES, bounds=BOUNDS, batch_size=50, seed=seed)]


def iso_line(archive: GridArchive, seed: int) -> list[Any]:
    first = np.random.default_rng(seed).uniform(0, HIGHEST, (50, GENES))
    steps = {"iso_sigma": 1.5, "line_sigma": 0.4}
    return [IsoLineEmitter(archive, **steps, initial_solutions=first, bounds=BOUNDS, batch_size=50, seed=seed)]


def cma_me(archive: GridArchive, seed: int) -> list[Any]:
    """pyribs's CMA-ME, with no bounds, since `score` clips and the best genes often lie on a bound."""
    emitter = partial(EvolutionStrategyEmitter, archive, x0=FIRST_GENES, sigma0=5, ranker="2imp", batch_size=20)
    return [emitter(seed=3 * seed + number) for number in range(3)]


def by_pyribs(emitters: Emitters, tournaments: int, seed: int) -> Array:
    archive = empty_archive(seed)
    scheduler = Scheduler(archive, emitters(archive, seed))
    population = sum(emitter.batch_size for emitter in scheduler.emitters)
    for generation in range(math.ceil(BUDGET / (population * tournaments))):
        deals = 1000 * seed + generation
        scores = score(scheduler.ask(), against=OPPONENTS, tournaments=tournaments, seed=deals, jobs=1)
        scheduler.tell(scores.fitness, rates_of(scores))
    return np.asarray(archive.data("solution"))


def by_evopoker(seed: int) -> Array:
    """Our `map-elites` with its defaults, except for the play-off and the global tests, which do not touch the map."""
    config = {"evolution": {"playoff": 1}, "awareness": {"against": [], "every": 10**6, "tournaments": 1, "final": 1}}
    with TemporaryDirectory() as folder:
        terms: dict[str, Any] = {"budget": BUDGET, "seed": seed, "jobs": 1, "out": folder, "plots": None}
        run = evolve(optimiser="map-elites", against=OPPONENTS, config=config, **terms)
        cells = run.cell_exports([cell.name for cell in run.result.maps[0].cells])
    return np.array([cell["genes"] for cell in cells])


def judged(elites: Array, seed: int) -> tuple[float, float]:
    """The coverage and the summed fitness."""
    fresh = score(elites, against=OPPONENTS, tournaments=TOURNAMENTS_TO_JUDGE, seed=JUDGES_SEED + seed, jobs=1)
    archive = empty_archive(seed)
    archive.add(elites, fresh.fitness, rates_of(fresh))
    return float(archive.stats.coverage), float(archive.stats.qd_score)


CONTESTANTS: dict[str, Callable[[int], Array]] = {
    "map-elites": by_evopoker,
    "pyribs, the manual's example": partial(by_pyribs, gaussian, 500),
    "pyribs, Iso+LineDD": partial(by_pyribs, iso_line, 200),
    "pyribs, CMA-ME": partial(by_pyribs, cma_me, 200),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5], help="two or more")
    seeds = parser.parse_args().seeds
    for name, search in CONTESTANTS.items():
        coverages, sums = np.transpose([judged(search(seed), seed) for seed in seeds])
        print(name, flush=True)
        for what, values, most, form in (("coverage", coverages, 1, ".1%"), ("summed fitness", sums, 100, ".2f")):
            mean, low, high = (format(value, form) for value in student(values).within(0, most))
            by_seed = ", ".join(format(value, form) for value in values)
            print(f"  {what} {mean} ({low} to {high}); by seed {by_seed}", flush=True)


if __name__ == "__main__":
    main()
