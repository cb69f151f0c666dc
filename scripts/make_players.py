"""Evolve the built-in players again: `python scripts/make_players.py [NAME...]`. Each takes a few minutes.

Each is `evopoker evolve GAME --config scripts/players/NAME.toml`, exported into the package.
"""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from evolution import Player, Run, evolve, export
from poker.holdem.cards.groups import GROUPS
from poker.holdem.strategies.genes import SETTLED

PACKAGE = Path(__file__).parents[1] / "evolution"
GAMES = {
    "script-beater": "holdem",
    "chart": "holdem",
    "generalist": "holdem",
    "sum-champion": "sum",
    "flop-champion": "flop",
}
FOLDERS = {"holdem": "holdem", "sum": "sum_poker", "flop": "flop"}
NEAR_SETTLED, LARGEST_MOVE = 64, 3


def write_near_settled(folder: Path) -> None:
    """Copies of `settled`, each with every gene moved by up to three groups."""
    folder.mkdir()
    moves = np.random.default_rng(0).integers(-LARGEST_MOVE, LARGEST_MOVE + 1, (NEAR_SETTLED, len(SETTLED)))
    for number, genes in enumerate(np.clip(SETTLED + moves, 0, GROUPS)):
        export(Player.of_genes(str(number), genes), out=folder / f"{number:02}.json")


for name in sys.argv[1:] or GAMES:
    with TemporaryDirectory() as temporary:
        folder, game = Path(temporary), GAMES[name]
        write_near_settled(folder / "near-settled")
        config = shutil.copy(Path(__file__).parent / "players" / f"{name}.toml", folder)
        run = evolve(game, config=config, out=folder / "run", plots=None)
        player: Run | Player = run
        if game == "flop":  # four decimals make its file far smaller
            genes = np.round(run.result.player["genes"], 4)
            player = Player.of_genes(name, genes, run.parents(run.generations).kind)
        export(player, out=PACKAGE / "games" / FOLDERS[game] / "players" / f"{name}.json", force=True)
        print(name, *(f"\n  against {score.against}: {score.summary}" for score in run.result.scores))
