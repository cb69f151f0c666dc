"""The figures and the picture of docs/flop.md: `python scripts/flop.py evolve [ARM...]`, then `python scripts/flop.py judge`.

Runs go to runs/flop. Each has one worker, so that its processor time can be read off.
"""

import argparse
import time
from pathlib import Path
from typing import Any

import numpy as np

from evolution import Mixture, Player, Run, evolve, exploit
from evolution.core.findings import LinePlot, Picture, Series
from evolution.core.seeds import Seed
from evolution.games.flop.arena import FlopArena
from evolution.play.runner import GameRunner
from evolution.reporting.diagnostics import run_course
from evolution.reporting.drawing import render

ARMS: dict[str, tuple[str, dict[str, Any]]] = {
    "sampling": ("thresholds: sampling", {"genome": "thresholds"}),
    "hall": ("thresholds: hall of fame", {"genome": "thresholds", "method": "hall-of-fame"}),
    "archive": ("thresholds: archive", {"genome": "thresholds", "method": "nash-memory"}),
    "es": ("network: no credit", {"improve_rate": 0}),
    "credit": ("network: credit", {}),
}
PUBLISHED = {"Deep CFR, as published": 0.037}  # Brown, Lerer, Gross and Sandholm (2019), section 6
SNAPSHOTS = 20


def evolve_arm(arm: str, seed: int, folder: Path) -> None:
    started = time.process_time()
    evolve("flop", config={"evolution": ARMS[arm][1]}, seed=seed, out=folder / f"{arm}-{seed}", jobs=1, plots=None)
    print(f"{arm}, seed {seed}: {time.process_time() - started:.0f} s", flush=True)


def nash_conv(run: Run) -> float:
    return float(exploit(run).figures["nash_conv"])


def curve(run: Run, **style: Any) -> Series:
    history = run.history()
    is_judged = ~np.isnan(history["exploitability"])
    return Series(x=history["games"][is_judged], y=2 * history["exploitability"][is_judged], **style)


def course_of_sampling(run: Run) -> Series:
    """Print whether the run cycles, and return the NashConv of its best parent over the generations."""
    arena = FlopArena().with_genome("thresholds")
    course = run_course(GameRunner(arena, 1), run, games=20_000_000, seed=Seed(0)).figures
    bests = np.array([run.parents(generation + 1).genomes[0] for generation in range(run.generations)])
    print(
        f"  {course['verdict']}: of {course['pairs']} pairs, the later won {course['gains']} and lost {course['losses']};"
    )
    print(f"  {len(course['trios'])} cycles of three; trend {course['trend']}")
    generations = np.linspace(0, run.generations, SNAPSHOTS + 1, dtype=int)[1:]
    alone = [2 * arena.exploitability(Player.of_genes("best", bests[generation - 1])) for generation in generations]
    mixed = 2 * arena.exploitability(Player("all", Mixture.even(bests)))
    print(f"  the best parent ranges from {min(alone):.2f} to {max(alone):.2f}; all of them mixed: {mixed:.2f}")
    return Series(x=generations, y=alone, style="marked")


def judge(folder: Path) -> None:
    curves, swings = [], []
    for colour, (arm, (label, _)) in enumerate(ARMS.items()):
        for place, path in enumerate(sorted(folder.glob(f"{arm}-*"))):
            run, seed = Run(path), path.name.rpartition("-")[2]
            print(f"{arm}, seed {seed}: NashConv {nash_conv(run):.4f} after {run.history()['games'][-1]:.2g} hands")
            curves.append(curve(run, label="" if place else label, colour=colour))
            if arm == "sampling":
                swings.append(course_of_sampling(run).model_copy(update={"label": f"seed {seed}"}))
    axis = "NashConv, in big blinds a hand"
    panels = [
        LinePlot(
            title="What each run would hand in",
            x_label="hands",
            y_label=axis,
            series=curves,
            levels=PUBLISHED,
            log="xy",
        ),
        LinePlot(title="Sampling's best parent", x_label="generation", y_label=axis, series=swings),
    ]
    picture = Picture(name="flop", caption="Each line is one seed. Lower is better.", panels=list(panels), columns=2)
    (folder / "flop.png").write_bytes(render(picture, "png"))
    print(f"Wrote {folder / 'flop.png'}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["evolve", "judge"])
    parser.add_argument("arms", nargs="*", metavar="ARM", help=", ".join(ARMS))
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--folder", type=Path, default=Path("runs/flop"))
    given = parser.parse_args()
    if given.step == "judge":
        judge(given.folder)
        return
    for arm in given.arms or ARMS:
        for seed in given.seeds:
            evolve_arm(arm, seed, given.folder)


if __name__ == "__main__":
    main()
