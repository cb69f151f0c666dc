"""Where a chart's ranges are advice: at the prizes and the kind of ante that it was trained for.

Prizes and antes shape every range, and a chart has learnt nothing about others. It may still play under them.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from evolution.core.errors import InputError, validated
from evolution.core.players import Player
from evolution.games.holdem.text.structure_sheet import TypedStructure
from poker.holdem.engine.structure import Structure

_ROUNDING = 0.002  # of the prize pool: what paying each place in whole money can change


def trained_elsewhere(chart: Player, home: Structure, structure: Structure) -> Mapping[str, Any] | None:
    """The chart's `trained_for`, once it has moved from `home` to `structure`.

    Moving can drop genes, so a chart that comes back to its first structure is not the chart that left.
    """
    if chart.trained_for is not None:
        return chart.trained_for
    return home.model_dump(mode="json") if _differences(home, structure) else None


def check_gives_advice(chart: Player, structure: Structure) -> None:
    if chart.trained_for is not None:
        trained = validated(TypedStructure, chart.trained_for, f"{chart.name}, trained_for")
        why = "; and ".join(_differences(trained, structure)) or (
            "for these prizes and antes, but has since been exported under others, which changed it"
        )
    elif chart.visits is not None and not chart.visits.any():
        why = "for other prizes: its training met none of this structure's situations"
    else:
        return
    raise InputError(
        f"{chart.name} was trained {why}. Its ranges would be wrong here. Answer one spot with `evopoker solve`, "
        "or train a chart for this structure: evopoker evolve --genome chart --config FILE"
    )


def _differences(trained: Structure, structure: Structure) -> list[str]:
    differences = []
    shares, trained_shares = _prize_shares(structure), _prize_shares(trained)
    if len(shares) != len(trained_shares) or not np.allclose(shares, trained_shares, rtol=0, atol=_ROUNDING):
        differences.append(f"for other prizes: {_in_words(trained_shares)}, not {_in_words(shares)}")
    if _kind_of_ante(trained) != _kind_of_ante(structure):
        differences.append(f"for another kind of ante: {_kind_of_ante(trained)}, not {_kind_of_ante(structure)}")
    return differences


def _prize_shares(structure: Structure) -> list[float]:
    return [float(share) for share in structure.prize_shares if share > 0]


def _in_words(shares: list[float]) -> str:
    return "/".join(f"{100 * share:.3g}" for share in shares) if len(shares) > 1 else "winner takes all"


def _kind_of_ante(structure: Structure) -> str:
    if any(blinds.big_ante for blinds in structure.all_blinds):
        return "a big-blind ante"
    return "an ante from each player" if any(blinds.ante for blinds in structure.all_blinds) else "no ante"
