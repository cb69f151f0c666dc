"""Export a Hold'em run's champion in every format: `python scripts/export.py RUN`."""

import sys
from pathlib import Path

from evolution import export

run = Path(sys.argv[1])
export(run, out=run / "player.json")
export(run, out=run / "player.csv")
print(export(run, format="ranges", out=run / "ranges.txt"))
