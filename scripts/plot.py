"""Draw a run's pictures as SVG, and read its history: `python scripts/plot.py RUN`."""

import sys

from evolution import Run, plot

run = Run(sys.argv[1])
print(*plot(run, image_format="svg"), sep="\n")
print("Local best in the last generation:", run.history()["local_best"][-1])
