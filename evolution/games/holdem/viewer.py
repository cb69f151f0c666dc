"""The data behind a report's viewer: a range for each spot, variant and band of the stack."""

from pathlib import Path

import numpy as np

from evolution.core.findings import Section
from evolution.core.players import Player
from evolution.games.holdem.genomes import RARELY, Genome
from poker.holdem.cards.deck import HAND_NAMES, HANDS, share_of_holdings
from poker.holdem.cards.notation import format_range
from poker.holdem.engine.chart_situations import BAND_NAMES
from poker.holdem.strategies.chart import Layout


def viewer_section(genome: Genome, player: Player) -> Section:
    variant, variants, chances = genome.viewer_ranges(player)
    ranges, places = np.unique(np.rint(chances.reshape(-1, HANDS) * 9).astype(np.uint8), axis=0, return_inverse=True)
    data = {
        "hands": HAND_NAMES,
        "spots": [[f"{spot.players} players", spot.seat, spot.action] for spot in Layout.of(genome.structure).spots],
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
    template = (Path(__file__).parent / "viewer.html").read_text(encoding="utf-8")
    return Section(title="Range viewer", text=[text], viewer=data, viewer_template=template)
