"""Evolve the built-in players again: `python scripts/make_players.py [NAME...]`. Each takes a few minutes.

Each is `evopoker evolve GAME --config scripts/players/NAME.toml`, exported into the package.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from evolution import evolve, export

PACKAGE = Path(__file__).parents[1] / "evolution"
GAMES = {"script-beater": "holdem", "chart": "holdem", "sum-champion": "sum"}

for name in sys.argv[1:] or GAMES:
    with TemporaryDirectory() as folder:
        run = evolve(GAMES[name], config=Path(__file__).parent / "players" / f"{name}.toml", out=folder, plots=None)
        export(run, out=next(PACKAGE.glob(f"games/*/players/{name}.json")))
        print(name, *(f"\n  against {score.against}: {score.summary}" for score in run.result.scores))
