"""Flop Hold'em's genomes: thresholds to breed, and networks that learn from credit."""

from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Any

import numpy as np

from evolution.core.arrays import Array
from evolution.core.genomes import Genome, hidden_sizes, network_name
from evolution.core.players import Mixture, Opposition
from evolution.core.practice import PractisingGenome
from evolution.core.presets import UNIFORM_REDRAWS, UNIFORM_STEPS, WHOLE_HALL
from evolution.core.seeds import Seed
from evolution.core.settings import Defaults
from evolution.core.spaces import Role, Space
from evolution.turns.defaults import credit_defaults
from poker.flop.credit import DEALS_A_FLOP, credit_gradient, deal_views
from poker.flop.flops import full_deck
from poker.flop.network import Network, Networks, gene_count, layer_shapes
from poker.flop.strategy import Strategy
from poker.flop.thresholds import GENE_LABELS, Thresholds

_MOST_LAYERS, _MOST_UNITS = 4, 512
_USUAL_HIDDEN = 96, 96, 96
_LARGEST_WEIGHT = 16
_FIRST_SPREADING, _LAST_SPREADING = 0.03, 0.01  # in big blinds: the pull towards uniform play
_AWARENESS = {"against": ["flop-tight", "flop-loose", "flop-wild"], "tournaments": 10_000, "every": 10}


class FlopGenome(Genome, ABC):
    @abstractmethod
    def strategy(self, mixture: Mixture) -> Strategy:
        """The player that a mixture of these genomes makes."""

    def strategy_of(self, mixture: Mixture) -> Strategy:
        """The player that any mixture makes. One that names no genome is of this one."""
        if mixture.kind is None:
            return self.strategy(mixture)
        return (named_network(mixture.kind.genome) or ThresholdGenome()).strategy(mixture)


class ThresholdGenome(FlopGenome):
    name = "thresholds"
    roles = (Role("player", Space(size=len(GENE_LABELS), labels=GENE_LABELS)),)

    def strategy(self, mixture: Mixture) -> Strategy:
        return Thresholds(full_deck(), mixture.genomes, mixture.weights)

    def defaults(self) -> Defaults:
        """Every method breeds alike, and plays about 160 million hands."""
        archive = {"generations": 80, "response_generations": 10, "tournaments": 2000, "archive_tournaments": 10_000}
        return Defaults(
            method="sampling",
            evolution=UNIFORM_REDRAWS | {"population": 60, "generations": 400, "gene_rate": 0.06, "tournaments": 6500},
            by_method={
                "sampling": {"tournaments": 350, "parent_rate": 0.25},
                "hall-of-fame": WHOLE_HALL | {"recency": 1},
                "nash-memory": archive,
            },
            awareness=_AWARENESS | {"every": 20},
        )


class NetworkGenome(FlopGenome, PractisingGenome):
    def __init__(self, hidden: tuple[int, ...] = _USUAL_HIDDEN) -> None:
        self.hidden, self.name = hidden, network_name(hidden)
        self.roles = (Role("player", Space(size=gene_count(hidden), low=-_LARGEST_WEIGHT, high=_LARGEST_WEIGHT)),)
        (hands, preferences), *layers = layer_shapes(hidden)
        self.layer_shapes = [
            (1, hands * preferences),
            *layers,
        ]  # as one long row, each of the table's genes steps alone

    def strategy(self, mixture: Mixture) -> Strategy:
        return Networks(full_deck(), mixture.genomes, mixture.weights, self.hidden)

    def first_genome(self) -> Array:
        """Its hidden units differ, and no output listens to them yet, so it plays at random."""
        genes, generator = np.zeros(gene_count(self.hidden), np.float32), np.random.default_rng(0)
        for layer in Network(genes, self.hidden).layers[:-1]:
            layer[:] = generator.normal(0, np.sqrt(2 / len(layer)), layer.shape)
        return genes.astype(float)

    def weights_of(self, genes: Array) -> Array:
        return genes.astype(np.float32)

    def prepared_rivals(self, rivals: Opposition) -> list[tuple[float, Mixture]]:
        """Each member of each rival, with its share of the games."""
        return [
            (share / len(table.players) * weight, Mixture.even(genes[None], player.kind))
            for table, share in rivals.parts
            for player in table.players
            if isinstance(player.strategy, Mixture)
            for genes, weight in zip(player.strategy.genomes, player.strategy.weights, strict=True)
        ]

    def gradient(
        self,
        weights: Array,
        anchor: Array,
        *,
        pull: float,
        done: float,
        games: int,
        seed: Seed,
        rivals: Any = None,
        role: int | None = None,
    ) -> Array:
        flops, generator, rival = full_deck(), seed.generator(), None
        dealt = deal_views(flops, games, generator)
        if rivals:  # one member for each call, so that a large archive costs no more than one rival
            shares, members = zip(*rivals, strict=True)
            rival = self.strategy_of(members[generator.choice(len(members), p=np.divide(shares, sum(shares)))])
        return credit_gradient(
            flops,
            dealt,
            Network(weights, self.hidden),
            Network(anchor, self.hidden),
            pull=pull,
            spreading=_FIRST_SPREADING * (_LAST_SPREADING / _FIRST_SPREADING) ** done,
            rival=rival,
        )

    def defaults(self) -> Defaults:
        rates = {"improve_rate": 0.003, "step_decay": 0.95, "pull": 0.5, "anchor_rate": 0.03, "mean_power": 2}
        credit = credit_defaults(rates | {"steps": 750, "step_games": 12 * DEALS_A_FLOP})
        return Defaults(
            method="league",
            evolution={"optimiser": "es", "population": 40, "tournaments": 4000, "generations": 200},
            by_optimiser={
                "es": {"noise": 0.02, "learning_rate": 0.01},
                "ga": UNIFORM_STEPS | {"gene_rate": 1.0, "step_size": 0.001},
            },
            awareness=_AWARENESS,
            with_credit=replace(credit, evolution={**credit.evolution, "tournaments": 10_000}, awareness=_AWARENESS),
            prefers_credit=True,
        )


def named_network(name: str) -> NetworkGenome | None:
    """The genome of a name such as network-64-32. None for any other name."""
    hidden = hidden_sizes(name, most_layers=_MOST_LAYERS, most_units=_MOST_UNITS)
    return NetworkGenome(hidden) if hidden else None
