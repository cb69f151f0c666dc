"""Flop Hold'em's built-in players."""

from pathlib import Path

import numpy as np

from evolution.core.players import GenomeKind, Player
from evolution.games.flop.genomes import ThresholdGenome
from evolution.games.shipped import shipped
from poker.flop.network import gene_count
from poker.flop.thresholds import by_bets_faced

# Facing no bet, one, two and so on: the strengths to call from, to raise from, and to bluff below.
_THRESHOLDS = {
    "flop-tight": ([0.6, 0.65, 0.85, 0.93], [0.8, 0.9, 0.96, 0.99], [0.0]),
    "flop-loose": ([0.1, 0.25, 0.45, 0.6], [0.65, 0.85, 0.93, 0.97], [0.05, 0.0]),
    "flop-wild": ([0.0, 0.2, 0.3], [0.3, 0.45, 0.6, 0.7], [0.2, 0.1]),
    "flop-caller": ([0.0], [1.0], [0.0]),
    "flop-raiser": ([0.0], [0.0], [0.0]),
    "flop-folder": ([1.0], [1.0], [0.0]),
}
DESCRIPTIONS = {
    "flop-champion": "A network that learned from credit in self-play.",
    "flop-tight": "Plays its best 40% of hands, bets only strong ones, and never bluffs.",
    "flop-loose": "Plays nine hands in ten, calls with most of them, and seldom bluffs.",
    "flop-wild": "Plays every hand, raises most of them, and often bluffs.",
    "flop-caller": "Always checks or calls.",
    "flop-raiser": "Raises when it may, and else calls.",
    "flop-folder": "Folds when it may, and else checks.",
    "random": "Chooses uniformly among the legal actions.",
}


def built_in_player(name: str) -> Player:
    if name in _THRESHOLDS:
        return Player.of_genes(name, by_bets_faced(*_THRESHOLDS[name]), GenomeKind("flop", ThresholdGenome.name, {}))
    if name == "random":  # a network that prefers nothing
        return Player.of_genes(name, np.zeros(gene_count([1])), GenomeKind("flop", "network-1", {}))
    return shipped(Path(__file__).parent / "players", name)
