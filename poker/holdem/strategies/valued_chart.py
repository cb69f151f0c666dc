"""The valued chart's genome: a few genes that say what stacks are worth, then the weights that credit fits to them."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from poker.arrays import Floats
from poker.errors import RulesError
from poker.holdem.engine.structure import MAX_SEATS, Structure
from poker.holdem.strategies.chart_situations import ChartSpot
from poker.holdem.strategies.forms import ValuedWeights
from poker.holdem.strategies.valued_features import NARROW, VIEW_SPOTS, WIDE
from poker.holdem.strategies.valued_lookup import CURVE_COUNT

SPAN = 30_000  # genes are whole numbers, from minus this to this
WEIGHT_SCALE = 4000  # the gene for a weight of 1


class ValuationGene(NamedTuple):
    label: str
    reach: float  # its value at the end of its span. At 0, all the genes give the plain independent chip model


VALUATION_GENES = (
    ValuationGene("edge", 3.0),  # the logarithm of how many times the player's own chips count
    ValuationGene("more edge at a full table", 3.0),
    ValuationGene("more edge when stacks are deep", 1.5),
    ValuationGene("worth of still being in, in big blinds", 4.0),
    ValuationGene("extra worth of a big stack's chips", 2.0),
    ValuationGene("cost of the next big blind", 4.0),
    ValuationGene("cost of the next small blind", 3.0),
    ValuationGene("cost of the big blind after next", 3.0),
)
BRED = len(VALUATION_GENES)
_USUAL_DEPTH = 10  # big blinds


@dataclass(frozen=True)
class View:
    """Which weights a valued chart has. The spots of fewer players come first."""

    seats: int
    rows: int

    @classmethod
    def of(cls, structure: Structure) -> "View":
        return cls(structure.seats, NARROW if structure.paid_places == 1 else WIDE)

    @cached_property
    def spots(self) -> list[ChartSpot]:
        return [spot for spot in VIEW_SPOTS if spot.players <= self.seats]

    @property
    def shape(self) -> tuple[int, int, int]:
        return len(self.spots), self.rows, CURVE_COUNT

    @property
    def genes(self) -> int:
        return BRED + math.prod(self.shape)

    def weights(self, genomes: Floats) -> Floats:
        """(..., spots, rows, curves): the genomes' weights, in the genes' units."""
        return genomes[..., BRED:].reshape(*genomes.shape[:-1], *self.shape)

    def joined(self, valuations: Floats, weights: Floats) -> Floats:
        return np.concatenate([valuations, weights.reshape(*valuations.shape[:-1], -1)], axis=-1)


def valuations_of(genes: Floats, structure: Structure) -> Floats:
    """(members, levels, terms): the valuations that (members, BRED) genes stand for."""
    values = genes / SPAN * [gene.reach for gene in VALUATION_GENES]
    edge, with_players, with_depth = values[:, :3].T[..., None, None]
    players, bigs = np.maximum(np.arange(MAX_SEATS + 1), 2), np.array(structure.levels)[:, 1:2]
    depth = np.log(np.clip(structure.all_chips / players / bigs / _USUAL_DEPTH, 0.1, 10))
    edges = np.exp(edge + with_players * (players - 2) / (MAX_SEATS - 2) + with_depth * depth)
    return np.concatenate([np.repeat(values[:, None, 3:], len(bigs), axis=1), edges], axis=2)


@dataclass(frozen=True)
class ValuedCharts:
    """A mixture of valued charts. Each seat draws one member in each tournament."""

    view: View
    genomes: Floats  # (members, genes)
    weights: Floats

    def compiled(self, structure: Structure) -> ValuedWeights:
        if self.genomes.shape[1] != self.view.genes or self.view.seats < structure.seats:
            raise RulesError(
                f"A chart for {structure.seats} seats has {replace(self.view, seats=structure.seats).genes:,} genes."
            )
        feature_weights = self.view.weights(self.genomes).astype(np.float32)
        return ValuedWeights(valuations_of(self.genomes[:, :BRED], structure), feature_weights, self.weights)
