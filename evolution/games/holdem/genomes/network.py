"""The genome that `--genome network` trains: two small networks over the situation, which learn from results alone."""

from typing import Any, Self

import numpy as np

from evolution.core.arrays import Array
from evolution.core.errors import InputError
from evolution.core.genomes import network_name
from evolution.core.players import Mixture, Player
from evolution.core.presets import UNIFORM_STEPS
from evolution.core.settings import Defaults
from evolution.core.spaces import Role, Space
from evolution.games.holdem.genomes.genome import TournamentGenome
from poker.holdem.engine.structure import Structure
from poker.holdem.strategies import forms
from poker.holdem.strategies.network import Networks, NetworkShape
from poker.holdem.strategies.network_inputs import SHORT_ORBITS
from poker.holdem.strategies.network_lookup import (
    CALLING,
    HAND_LOGITS,
    OPENING,
    ORDERS_A_UNIT,
)

_LARGEST_WEIGHT = 4.0
_USUAL_HIDDEN = (16,)
_ES_STEPS = {"noise": 0.08, "learning_rate": 0.02}
_FIRST_LOGITS = {OPENING: -1.0, CALLING: -2.0}  # about 27% and 12% of holdings, whatever the situation


class NetworkGenome(TournamentGenome):
    """A network's weights. The genome's name lists its hidden sizes, so whatever stores the name stores the shape."""

    gives_advice = True
    es_steps = _ES_STEPS
    games_per_task = 2500
    games_to_compare = games_to_exploit = 4_000_000
    games_to_score_invader = 500_000

    def __init__(self, structure: Structure, hidden: tuple[int, ...] = _USUAL_HIDDEN) -> None:
        super().__init__(structure)
        self.shape = NetworkShape(hidden)
        self.name = network_name(hidden)

    def for_structure(self, structure: Structure) -> Self:
        return type(self)(structure, self.shape.hidden)

    @property
    def role(self) -> Role:
        return Role("network", Space(size=self.shape.genes, low=-_LARGEST_WEIGHT, high=_LARGEST_WEIGHT))

    def player(self, mixture: Mixture) -> forms.Compilable:
        return Networks(self.shape, mixture.genomes, mixture.weights)

    def defaults(self) -> Defaults:
        return Defaults(
            method="league",
            evolution={"optimiser": "es", "population": 500},
            by_method={
                "fixed": {"budget": 8_000_000, "tournaments": 20, "correct_luck": True},
                "pareto": {"optimiser": "ga", "budget": 4_000_000, "population": 60, "tournaments": 500},
                "league": {"budget": 2_000_000, "tournaments": 100},  # every seat plays a network, and counts
            },
            other_methods={"budget": 4_000_000, "tournaments": 20},
            by_optimiser={
                "es": _ES_STEPS,
                "ga": {**UNIFORM_STEPS, "gene_rate": 1.0, "step_size": 0.005},
                "cma-es": {"sigma": 0.01},
            },
            awareness={"every": 50, "tournaments": 5000, "against": ["mixed", "settled"]},
        )

    def first_genome(self) -> Array:
        """The hidden units start out different from each other, and unheard: all that it knows of poker is evolved."""
        genes, generator = np.zeros(self.shape.genes), np.random.default_rng(0)
        *hidden, outputs = self.shape.layers(genes)
        for layer in hidden:
            sources = layer[:, :-1]
            sources[:] = generator.normal(0, sources.shape[1] ** -0.5, sources.shape)
        for network, logit in _FIRST_LOGITS.items():
            outputs[network, -1, 0] = logit
        return genes

    def receive(self, player: Player, home: Structure) -> Player:
        if home.seats < self.structure.seats:
            raise InputError(
                f"A network for {home.seats} seats has learnt nothing about {self.structure.seats}. "
                "Use its own structure, or train one for this."
            )
        return player

    def reads_genes_of(self, other: TournamentGenome) -> bool:
        return isinstance(other, NetworkGenome) and other.shape == self.shape

    def viewer_data(self, player: Player) -> dict[str, Any]:
        assert player.genes is not None
        return {
            "kind": "network",
            "layers": [layer.tolist() for layer in self.shape.layers(player.genes)],
            "hand_logits": HAND_LOGITS.tolist(),
            "orders_a_unit": ORDERS_A_UNIT,
            "short_orbits": SHORT_ORBITS,
        }
