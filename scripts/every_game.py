"""Two short generations of every game of OpenSpiel's and every classic game of PettingZoo's.

`python scripts/every_game.py [NAME...]` says of each whether it works or why it is refused. Anything else is a fault.
"""

import multiprocessing
import sys
import tempfile
import time
import traceback
from pathlib import Path

import pettingzoo
import pyspiel

from evolution import InputError, evolve

SHORT = {"optimiser": "credit", "generations": 2, "steps": 1, "step_games": 2, "tournaments": 2}
FEW_TESTS = {"against": ["random"], "tournaments": 2, "final": 2}
_MOST_SECONDS = 120


def try_game(library: str, name: str) -> None:
    config = {"game": {"name": name}, "evolution": SHORT, "awareness": FEW_TESTS}
    started = time.process_time()
    with tempfile.TemporaryDirectory() as folder:
        try:
            evolve(library, config=config, out=Path(folder) / "run", plots=None, jobs=1)
            outcome = "works"
        except InputError as refusal:
            outcome = f"is refused: {refusal}"
        except Exception:
            traceback.print_exc()
            sys.exit(1)
    print(f"{name} ({time.process_time() - started:.0f} s) {outcome}", flush=True)


def main() -> None:
    games = [("openspiel", game.short_name) for game in pyspiel.registered_games() if game.default_loadable]
    games += [("pettingzoo", name) for name in pettingzoo.aec_registry if name.startswith("classic/")]
    try_game("openspiel", "connect_four")  # each child then starts with the loops compiled
    faults = []
    for library, name in games:
        if name in sys.argv[1:] or not sys.argv[1:]:
            child = multiprocessing.get_context("fork").Process(target=try_game, args=(library, name))
            child.start()
            child.join(_MOST_SECONDS)
            if child.exitcode != 0:
                child.kill()
                faults.append(name)
                print(f"{name} FAILS, with the exit code {child.exitcode}", flush=True)
    sys.exit(f"Faults in {', '.join(faults)}" if faults else 0)


if __name__ == "__main__":
    main()
