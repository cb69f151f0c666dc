"""Rebuild the tables that ship as package data: `python scripts/make_tables.py`. It takes a few minutes."""

from importlib import import_module
from pathlib import Path

import numpy as np

from poker import holdem

DATA = Path(holdem.__file__).parent / "cards" / "data"

# Each builder reads the table before it when imported, so they are imported in turn.
for file, kind in (("ranks", "rank"), ("equities", "equity"), ("orders", "order"), ("trios", "trio")):
    build = getattr(import_module(f"poker.holdem.cards.{kind}_tables"), f"build_{kind}_tables")
    np.savez_compressed(DATA / f"{file}.npz", **build())
