"""The data behind a report's viewer: a range for each spot, variant and band of the stack."""

import numpy as np

from evolution.arenas.holdem import engine_player
from evolution.arenas.holdem_chart import RARELY
from evolution.content import Section
from evolution.players import Player
from poker.holdem.cards import HAND_NAMES, HANDS, share_of_holdings
from poker.holdem.chart import BAND_CENTRES, BAND_NAMES, COVERS, Layout, cell_hands
from poker.holdem.chart_fitting import example
from poker.holdem.genes import FIRST_LATE_LEVEL, GENES
from poker.holdem.notation import format_range
from poker.holdem.spot import push_chances_at
from poker.holdem.structure import Structure


def viewer_section(structure: Structure, player: Player) -> Section:
    layout = Layout.of(structure)
    assert player.genes is not None
    if len(player.genes) == GENES:
        levels = [level for level in (1, FIRST_LATE_LEVEL) if level <= len(structure.levels)]
        variant, variants = "Stage", ["early", "late"][: len(levels)]
        spots = [
            example(structure, spot, stack, level)
            for spot in layout.spots
            for level in levels
            for stack in BAND_CENTRES
        ]
        chances = push_chances_at(engine_player(player.strategy), structure, spots)[0]
    else:
        variant, variants = "Cover", list(COVERS) if layout.covers > 1 else ["any"]
        chances = cell_hands(layout.cells(player.genes))
    ranges, places = np.unique(np.rint(chances.reshape(-1, HANDS) * 9).astype(np.uint8), axis=0, return_inverse=True)
    data = {
        "hands": HAND_NAMES,
        "spots": [str(spot).split(", ", 2) for spot in layout.spots],
        "variant": variant,
        "variants": variants,
        "bands": BAND_NAMES,
        "places": places.ravel().tolist(),
        "ranges": [
            ["".join(map(str, own)), f"{share_of_holdings(own / 9):.1%}", format_range(own / 9)] for own in ranges
        ],
        "rare": "" if player.visits is None else "".join(str(int(count < RARELY)) for count in player.visits),
    }
    text = "Choose a spot. The stack is in big blinds, where a big blind includes two thirds of the antes."
    return Section(title="Range viewer", text=[text], viewer=data)
