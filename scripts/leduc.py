"""Our co-evolution beside OpenSpiel's PSRO and CFR+, in Leduc poker. `benchmark.py leduc` runs it.

It needs the `benchmark` extra. The others' clocks stop while they are judged, and ours does not.
"""

import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyspiel
from open_spiel.python import policy
from open_spiel.python.algorithms import exploitability, policy_aggregator
from open_spiel.python.algorithms.psro_v2 import best_response_oracle, psro_v2

from evolution import evolve
from evolution.core.findings import LinePlot, Picture, Series
from evolution.reporting.drawing import render

GAME = "leduc_poker"
SECONDS = 50
Curve = list[tuple[float, float]]  # seconds, and the exploitability by then


def ours(seed: int) -> Curve:
    started, seconds = time.perf_counter(), list[float]()
    with TemporaryDirectory() as folder:
        run = evolve(
            "openspiel",
            config={"game": {"name": GAME}},
            seed=seed,
            out=folder,
            plots=None,
            progress=lambda now: seconds.append(time.perf_counter() - started),
        )
        judged = run.history()["exploitability"]
    return list(zip(seconds[-len(judged) :], judged.tolist(), strict=True))


def _curve(step: Callable[[], None], judge: Callable[[], float], seconds: float) -> Curve:
    curve, spent = [], 0.0
    while spent < seconds:
        started = time.perf_counter()
        step()
        spent += time.perf_counter() - started
        curve.append((spent, judge()))
    return curve


def psro() -> Curve:
    """OpenSpiel's PSRO, set as in its own example: exact best responses, and payoffs from 1,000 games a cell."""
    np.random.seed(1)
    game = pyspiel.load_game(GAME)
    uniform = policy.TabularPolicy(game)
    solver = psro_v2.PSROSolver(
        game,
        best_response_oracle.BestResponseOracle(game=game, policy=uniform),
        initial_policies=[uniform.__copy__() for _ in range(2)],
        training_strategy_selector="probabilistic",
        sims_per_entry=1000,
        meta_strategy_method="alpharank",
        sample_from_marginals=True,
    )

    def judge() -> float:
        merged = policy_aggregator.PolicyAggregator(game).aggregate(
            range(2), solver.get_policies(), solver.get_meta_strategies()
        )
        return float(exploitability.nash_conv(game, merged)) / 2

    return _curve(solver.iteration, judge, SECONDS)


def cfr_plus() -> Curve:
    game = pyspiel.load_game(GAME)
    solver = pyspiel.CFRPlusSolver(game)

    def ten_iterations() -> None:
        for _ in range(10):
            solver.evaluate_and_update_policy()

    return _curve(ten_iterations, lambda: float(pyspiel.exploitability(game, solver.average_policy())), SECONDS / 10)


def leduc(picture: Path = Path("runs/leduc.png")) -> None:
    by_seed = [ours(seed) for seed in range(3)]
    curves = {"evopoker": by_seed[0], "OpenSpiel's PSRO": psro(), "OpenSpiel's CFR+": cfr_plus()}
    for name, curve in [*curves.items(), *((f"evopoker, seed {seed}", by_seed[seed]) for seed in (1, 2))]:
        reached = next((f"{seconds:.1f} s" for seconds, value in curve if value <= 0.05), "never")
        print(f"{name}: {curve[-1][1]:.4f} after {curve[-1][0]:.0f} s; at 0.05: {reached}")
    series = [Series(label=name, x=np.array(curve)[:, 0], y=np.array(curve)[:, 1]) for name, curve in curves.items()]
    plot = LinePlot(title="Leduc poker", x_label="seconds", y_label="exploitability", series=series, log="y")
    picture.parent.mkdir(exist_ok=True)
    picture.write_bytes(render(Picture(name="leduc", caption="", panels=[plot]), "png"))
    print(f"Wrote {picture}")
