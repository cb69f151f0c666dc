"""Rebuild the tables that ship as package data: `python scripts/make_tables.py`."""

from pathlib import Path

import numpy as np

from poker import holdem
from poker.holdem.rank_tables import build_rank_tables

DATA = Path(holdem.__file__).parent / "data"

np.savez_compressed(DATA / "ranks.npz", allow_pickle=False, **build_rank_tables())
