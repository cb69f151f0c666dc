"""The banded chart: a range for each spot and band of the stack."""

from dataclasses import replace
from typing import Any

import numpy as np

from evolution.core.arena import Wanted
from evolution.core.arrays import Array
from evolution.core.findings import Section
from evolution.core.players import Mixture, Player
from evolution.core.settings import Defaults
from evolution.core.spaces import Role, Space
from evolution.games.holdem.genomes.by_position import range_pictures
from evolution.games.holdem.genomes.genome import RARELY, Recorder, TournamentGenome, Training
from poker.holdem.cards.deck import share_of_holdings
from poker.holdem.cards.notation import format_range
from poker.holdem.cards.orders import PLACES
from poker.holdem.engine.structure import Structure
from poker.holdem.strategies import forms
from poker.holdem.strategies.banded_chart import TOP, BandedCharts, Layout, cell_hands
from poker.holdem.strategies.banded_credit import BandedCredit
from poker.holdem.strategies.banded_fitting import best_reply, likeness
from poker.holdem.strategies.chart_situations import BAND_EDGES, COVERS
from poker.holdem.strategies.spot import Spot, banded_situation


class BandedChartGenome(TournamentGenome):
    name = "banded-chart"
    gives_advice = True
    games_per_task = 2000
    games_to_compare = 1_000_000
    games_to_exploit = 8_000_000

    def __init__(self, structure: Structure) -> None:
        super().__init__(structure)
        self.layout = Layout.of(structure)
        self.learner, self.counted_situations = self, self.layout.situations

    @property
    def role(self) -> Role:
        return Role("chart", Space(size=self.layout.genes, high=TOP, whole=True))

    def player(self, mixture: Mixture) -> BandedCharts:
        return BandedCharts(mixture.genomes, mixture.weights)

    def defaults(self) -> Defaults:
        return Defaults(
            method="league",
            evolution={
                "budget": 3_000_000,
                "population": 6,
                "parent_rate": 0.5,
                "tournaments": 8000,
                "crossover_operator": "two-point",
                "mutation_operator": "step",
                "mutation": 0.5,
                "gene_rate": 0.05,
                "step_size": 0.01,
                "improve_rate": 0.5,
                "memory": 15,
                "playoff": 300_000,
            },
            by_method={"league": {"tournaments": 8000 * self.structure.seats}},
            awareness={"every": 10, "tournaments": 5000, "against": ["mixed", "settled"]},
        )

    def recorder(self, wanted: Wanted, tournaments: int) -> Recorder:
        if wanted not in (Wanted.CREDIT, Wanted.CANDIDATE_CREDIT):
            return Recorder()
        credit = BandedCredit.blank(self.structure, every_seat=wanted == Wanted.CREDIT)
        return Recorder(credit, {"credit": credit.sums, "visits": credit.sums[:, 0]})

    def learned_genes(self, role: int) -> int:
        return 0  # credit moves every gene, and so may breeding

    def improve(self, genomes: Array, credit: Array, rate: float, role: int) -> Array:
        return self.role.space.nearest(genomes + rate * (best_reply(self.layout, credit) - genomes))

    def receive(self, player: Player, home: Structure) -> Player:
        """A chart keeps the situations that this structure has."""
        assert isinstance(player.strategy, Mixture) and player.genes is not None
        here, there = self.layout, Layout.of(home)
        strategy = replace(player.strategy, genomes=here.taken_from(there, player.strategy.genomes))
        visits = None if player.visits is None else here.taken_from(there, player.visits)
        return Player(player.name, strategy, here.taken_from(there, player.genes), visits)

    def training_at(self, player: Player, spot: Spot) -> Training | None:
        if player.visits is None:
            return None
        situation = banded_situation(self.structure, spot)
        return Training(self._without_band(situation), int(player.visits[situation]))

    def _without_band(self, situation: int) -> str:
        spot, cover, _ = np.unravel_index(situation, self.layout.shape)
        name = str(self.layout.spots[spot])
        return f"{name}, {COVERS[cover]}" if self.layout.covers > 1 else name

    def imitate(self, player: forms.Compilable) -> Array:
        return likeness(player, self.structure)

    def viewer_data(self, player: Player) -> dict[str, Any]:
        assert player.genes is not None
        cells = self.layout.cells(player.genes).tolist()
        return {
            "kind": "banded",
            "spots": self.layout.spots,
            "covers": self.layout.covers,
            "edges": BAND_EDGES,
            "cells": cells,
            "places": PLACES.tolist(),
        }

    def _hands(self, player: Player) -> Array:
        """(spots, covers, bands, 169)"""
        assert player.genes is not None
        return cell_hands(self.layout.cells(player.genes)).reshape(*self.layout.shape, -1).astype(float)

    def portrait(self, player: Player) -> Section:
        assert player.genes is not None
        pictures = range_pictures(BandedCharts.of(player.genes), self.structure)
        return Section(text=[f"A chart of {self.layout.situations:,} situations."], pictures=pictures)

    def ranges_text(self, player: Player) -> str:
        ranges, places = np.unique(self._hands(player).reshape(self.layout.situations, -1), axis=0, return_inverse=True)
        texts = [f"{share_of_holdings(chances):.1%} of holdings\n{format_range(chances)}\n" for chances in ranges]
        has_antes = any(blinds.ante or blinds.big_ante for blinds in self.structure.all_blinds)
        unit = ", each counted with two thirds of the antes" if has_antes else ""
        rare = np.zeros(self.layout.situations, bool) if player.visits is None else player.visits < RARELY
        lines = []
        for situation, place in enumerate(places.ravel()):
            remark = " (rarely seen)" if rare[situation] else ""
            lines.append(f"# {self.layout.name(situation)}{unit}{remark}: {texts[place]}")
        return "".join(lines)
