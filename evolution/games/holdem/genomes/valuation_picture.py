"""An evolved valuation, as pictures that a player can learn from."""

from functools import partial

import numpy as np

from evolution.core.arrays import Array
from evolution.core.findings import LinePlot, Picture, Section, Series, TextTable
from poker.holdem.engine.structure import Structure
from poker.holdem.solving.icm import icm_values
from poker.holdem.strategies.valuation import BIG_STACK, EDGES_BY_PLAYERS, LEAST_WORTH, STILL_IN
from poker.holdem.strategies.valued_chart import SPAN, VALUATION_GENES, valuations_of


def valuation_section(genes: Array, structure: Structure) -> Section:
    seats, chips = structure.seats, structure.all_chips
    worth_curves, price_curves = [], []
    for colour, players in enumerate(
        sorted({seats, max(seats // 2, 2), min(structure.paid_places + 1, seats)}, reverse=True)
    ):
        level = structure.level_as_deep(players, 25 if players == seats else 10)
        label, stack = f"{players} players, level {level}", np.linspace(0.01, 0.99, 99) * chips
        rival = (chips - stack) / (players - 1)
        risked = np.minimum(stack, rival)
        for name, valuation, style in ((label, genes, "line"), ("", 0 * genes, "dashed")):
            worth = partial(_worths, valuation, structure, level, players)
            now, won, lost = (worth(stack + change, rival - change) for change in (0, risked, -risked))
            series = partial(Series, label=name, x=stack / chips, colour=colour, style=style)
            worth_curves.append(series(y=now))
            price_curves.append(series(y=(now - lost) / np.maximum(won - lost, 1e-9)))
    plot = partial(LinePlot, x_label="its share of the chips", percent="xy")
    panels = [
        plot(title="What its stack is worth", y_label="share of the prizes", series=worth_curves),
        plot(title="The equity that it needs for an even all-in", series=price_curves, levels={"a coin flip": 0.5}),
    ]
    caption = (
        "The evolved valuation, when the other stacks are equal. Dashed lines are the plain independent chip model. "
        "Where the equity needed is above the dashed line, the player shuns close gambles."
    )
    rows = [
        [gene.label, f"{value / SPAN * gene.reach:+z.2f}"] for gene, value in zip(VALUATION_GENES, genes, strict=True)
    ]
    return Section(
        text=["A chart whose ranges follow from what it thinks stacks are worth. With every gene at 0, that is ICM."],
        tables=[TextTable(columns=["Valuation gene", "Value"], rows=rows)],
        pictures=[Picture(name="valuation", caption=caption, panels=list(panels), columns=2)],
    )


def _worths(genes: Array, structure: Structure, level: int, players: int, stack: Array, rival: Array) -> Array:
    """What the player's stack is worth, with one rival's stack given and the others equal. Position is left out."""
    valuation, chips = valuations_of(genes[None], structure)[0, level - 1], structure.all_chips
    rest = (chips - stack - rival) / max(players - 2, 1)
    stacks, big = np.column_stack([stack, rival, *[rest] * (players - 2)]), structure.blinds_at(level).big
    counted = stacks * np.maximum(
        1 + valuation[STILL_IN] * big / (stacks + big) + valuation[BIG_STACK] * stacks / chips, LEAST_WORTH
    )
    if structure.paid_places == 1:
        counted[:, 1:] = stacks[:, 1:]
    elif players == 2:
        counted = stacks
    counted[:, 0] *= valuation[EDGES_BY_PLAYERS + players]
    return icm_values(counted, structure.prize_shares)[:, 0]
