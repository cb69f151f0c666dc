"""The orders in which a chart takes hands, and the curves that its credit is fitted with."""

from pathlib import Path

import numpy as np

from poker.arrays import Floats, Ints

ORDERS = 10  # for calling, and as many for pushing: from facing a tight range to facing any two cards

ORDER_TABLES = Path(__file__).parent / "data" / "orders.npz"
with np.load(ORDER_TABLES) as _tables:
    PLACES: Ints = _tables["places"]
    CURVES: Floats = _tables["curves"]
