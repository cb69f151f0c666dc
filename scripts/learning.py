"""Learning Leduc poker from played games alone: credit beside OpenSpiel's outcome-sampling MCCFR.

`benchmark.py credit` runs it. Both are timed by processor time. MCCFR's clock stops while it is judged, and ours does not.
"""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyspiel

from evolution import evolve
from evolution.core.arrays import Array
from evolution.core.findings import LinePlot, Picture, Series
from evolution.reporting.drawing import render

GAME, MCCFR_SECONDS, POINTS = "leduc_poker", 60, 30


def credit() -> Array:
    """(points, 3): the seconds, the games and the exploitability by then."""
    config, seconds, started = {"game": {"name": GAME, "payoffs": "sampled"}}, list[float](), time.process_time()
    with TemporaryDirectory() as folder:
        run = evolve(
            "openspiel",
            config=config,
            out=folder,
            plots=None,
            jobs=1,
            progress=lambda _: seconds.append(time.process_time() - started),
        )
        history = run.history()
    return np.column_stack([seconds[1:], history["games"], history["exploitability"]])


def mccfr() -> Array:
    """The same columns. An iteration plays one game for each seat."""
    game = pyspiel.load_game(GAME)
    solver, points, spent, games = pyspiel.OutcomeSamplingMCCFRSolver(game), [], 0.0, 0
    for due in np.linspace(0, MCCFR_SECONDS, POINTS + 1)[1:]:
        started = time.process_time() - spent
        while spent < due:
            for _ in range(1000):
                solver.run_iteration()
            spent, games = time.process_time() - started, games + 2000
        points.append((spent, games, pyspiel.exploitability(game, solver.average_policy())))
    return np.array(points)


def learning(picture: Path = Path("runs/credit.png")) -> None:
    theirs, ours = mccfr(), credit()
    first_ahead = ours[np.argmax(ours[:, 2] <= theirs[:, 2].min())]
    for name, (seconds, games, reached) in {
        "MCCFR": theirs[-1],
        "Credit, once past MCCFR's best": first_ahead,
        "Credit": ours[-1],
    }.items():
        print(f"{name}: {reached:.4f} after {seconds:.1f} s and {games:,.0f} games")
    curves = {"evopoker's credit": ours, "OpenSpiel's outcome-sampling MCCFR": theirs}
    panels = [
        LinePlot(
            title="Leduc poker, from played games",
            x_label=unit,
            y_label="exploitability",
            series=[Series(label=name, x=curve[:, column], y=curve[:, 2]) for name, curve in curves.items()],
            log="xy",
        )
        for column, unit in enumerate(("seconds", "games"))
    ]
    picture.parent.mkdir(exist_ok=True)
    picture.write_bytes(render(Picture(name="credit", caption="", panels=panels), "png"))
    print(f"Wrote {picture}")
