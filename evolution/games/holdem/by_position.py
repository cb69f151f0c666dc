"""Any player's ranges by position and stack, at a full table of equal stacks: pictures, short text and a page to print."""

import itertools
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from evolution.core.arrays import Array
from evolution.core.findings import Figure, Grid, LinePlot, Series
from evolution.core.text import printable
from poker.holdem.cards.deck import HAND_NAMES, PRIOR
from poker.holdem.cards.notation import format_range
from poker.holdem.engine import forms
from poker.holdem.engine.chart_situations import ALL_IN, NO_BET, ChartSpot
from poker.holdem.engine.spot import Spot, push_chances_at
from poker.holdem.engine.structure import Structure

_LISTED_STACKS = (2, 4, 6, 8, 10, 13, 16, 20, 25)
_SHOWN_STACK, _DEEPEST_PRINTED = 10, 20


def _spots(seats: int, turns: Iterable[int]) -> dict[str, list[ChartSpot]]:
    turns = sorted(set(turns))
    return {
        "Pushing": [ChartSpot(seats, turn, 0, NO_BET) for turn in turns],
        "Calling": [ChartSpot(seats, seats - 1, turn, ALL_IN) for turn in turns],
    }


def _by_stack(player: forms.Player, structure: Structure, spot: ChartSpot, stacks: Iterable[float]) -> Array:
    """(stacks, 169), at the level at which each is the average stack."""
    levels = [(structure.level_as_deep(spot.players, stack), stack) for stack in stacks]
    after = [spot.facing == ALL_IN and turn == spot.pusher for turn in range(spot.turn)]
    spots = [
        Spot(level, [round(stack * structure.blinds_at(level).big)] * spot.players, after) for level, stack in levels
    ]
    chances, asked = push_chances_at(player, structure, spots)
    return np.where(asked[:, None], chances, 1)


def range_figures(player: forms.Player, structure: Structure) -> list[Figure]:
    seats, stacks = structure.seats, np.arange(2, 31)
    grids, plots = [], []
    for title, spots in _spots(seats, (0, max(seats - 4, 0), max(seats - 3, 0), seats - 2)).items():
        series = []
        for spot in spots:
            chances, name = _by_stack(player, structure, spot, stacks), f"{spot.seat}, {spot.action}"
            shown = chances[stacks == _SHOWN_STACK][0]
            grids.append(Grid(title=f"{name}: {shown @ PRIOR:.0%}", names=list(HAND_NAMES), values=shown))
            series.append(Series(label=name, x=stacks, y=chances @ PRIOR))
        plots.append(
            LinePlot(title=title, x_label="big blinds", y_label="share of holdings", series=series, percent="y")
        )
    where = f"with {seats} equal stacks"
    return [
        Figure(
            name="ranges",
            caption=f"All-in at {_SHOWN_STACK} big blinds, {where}.",
            panels=list(grids),
            columns=len(grids) // 2,
        ),
        Figure(name="shares", caption=f"How much of the deck goes all-in, {where}.", panels=list(plots), columns=2),
    ]


def short_ranges_text(player: forms.Player, structure: Structure) -> str:
    lines = []
    for spot in itertools.chain.from_iterable(_spots(structure.seats, range(structure.seats - 1)).values()):
        for stack, chances in zip(_LISTED_STACKS, _by_stack(player, structure, spot, _LISTED_STACKS), strict=True):
            lines += [f"# {spot}, {stack} BB each: {chances @ PRIOR:.1%} of holdings", format_range(chances)]
    return "\n".join(lines) + "\n"


def printed_chart(name: str, player: forms.Player, structure: Structure) -> str:
    """A grid for each position. A cell has the stack up to which that hand always goes all-in."""
    stacks, pages = np.arange(2, _DEEPEST_PRINTED + 1), {}
    for title, spots in _spots(structure.seats, range(structure.seats - 1)).items():
        held = [np.cumprod(_by_stack(player, structure, spot, stacks) >= 0.5, axis=0).sum(axis=0) for spot in spots]
        pages[title] = {
            f"{spot.seat}, {spot.action}": np.where(own, own + stacks[0] - 1, 0).tolist()
            for spot, own in zip(spots, held, strict=True)
        }
    template = (Path(__file__).parent / "printed_chart.html").read_text(encoding="utf-8")
    values = {
        "name": name,
        "structure": str(structure),
        "pages": pages,
        "hands": HAND_NAMES,
        "deepest": _DEEPEST_PRINTED,
    }
    from evolution.reporting.pages import templates  # matplotlib is slow to import

    return printable(templates().from_string(template).render(**values))
