"""Evolved players that ship with the package. `scripts/make_players.py` has the settings and seeds that made them."""

import json
from pathlib import Path

import numpy as np

from evolution.players import Mixture, Player

FOLDER = Path(__file__).parent / "players"


def shipped(name: str) -> Player:
    export = json.loads((FOLDER / f"{name}.json").read_text(encoding="utf-8"))
    visits = np.array(export["visits"], float) if "visits" in export else None
    return Player(name, Mixture.even(np.array([export["genes"]], float)), visits=visits)
