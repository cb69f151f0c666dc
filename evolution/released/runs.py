"""Where the settings and checkpoints of release 0.1 differ from today's."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from evolution.core.arrays import Array
from evolution.core.players import distinct

_ANSWERS = ("champion", "hall", "centre", "mixture")
# `answer` was a key of two methods, and the rest ignored it, so one file could serve them all.
IGNORED_ANSWERS = {"sampling": ("hall",), "fixed": ("hall",), "nash-memory": _ANSWERS, "pareto": _ANSWERS}


def upgrade_checkpoint(arrays: dict[str, Array]) -> dict[str, Array]:
    """Its arrays have the same names, but it did not record the population's size."""
    if "_population" in arrays:
        return arrays
    added = {"_population": np.array(len(arrays.get("population0", ())))}
    if "objectives" in arrays:  # pareto kept its survivors apart from their offspring
        added["population0"] = distinct(np.vstack([arrays["population0"], arrays["parents0"]]))
    return arrays | added


def was_default(game: str, evolution: Mapping[str, Any], key: str, value: object) -> bool:
    """Whether a comparison's stored value can have come from that release's defaults. It did not store its command."""
    defaults = json.loads((Path(__file__).parent / "defaults.json").read_text(encoding="utf-8"))
    method = evolution.get("method")
    own = defaults.get(f"{game} {evolution.get('genome')} {method}") or defaults.get(f"other {method}", {})
    return value in own.get(key, ())
