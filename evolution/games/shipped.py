"""Evolved players that ship with a game. `scripts/make_players.py` has the settings and seeds that made them."""

import json
from pathlib import Path

import numpy as np

from evolution.core.players import GenomeKind, Mixture, Player


def shipped(folder: Path, name: str) -> Player:
    export = json.loads((folder / f"{name}.json").read_text(encoding="utf-8"))
    kind = GenomeKind(export["game"], export["genome"], export["settings"])
    visits = np.array(export["visits"], float) if "visits" in export else None
    return Player(name, Mixture.even(np.array([export["genes"]], float), kind), visits=visits)
