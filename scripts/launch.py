"""Launch a run: `python scripts/launch.py [FOLDER [SETTINGS.toml]]`."""

import sys

from evolution import evaluate, evolve

folder, settings = [*sys.argv[1:], None, None][:2]
run = evolve("holdem", config=settings, out=folder, progress=lambda now: print(f"generation {now.generation}"))
print(evaluate(run, against="mixed"))
print(f"The run is in {run.path}")
