"""The chart genome: a range for every spot of one structure."""

from dataclasses import replace

import numpy as np

from evolution.core.arrays import Array
from evolution.core.findings import Figure, Grid, LinePlot, Section, Series
from evolution.core.players import Mixture, Player
from evolution.core.spaces import Role, Space
from evolution.games.holdem.genomes import Genome, ViewerRanges
from poker.holdem.cards.deck import HAND_NAMES, HOLDINGS_PER_HAND, share_of_holdings
from poker.holdem.cards.notation import format_range
from poker.holdem.engine import forms
from poker.holdem.engine.chart_situations import ALL_IN, BAND_CENTRES, BAND_EDGES, COVERS, NO_BET, ChartSpot
from poker.holdem.engine.structure import Structure
from poker.holdem.strategies.chart import TOP, Charts, Layout, cell_hands
from poker.holdem.strategies.chart_fitting import likeness

RARELY = 1000  # visits in training, below which a situation leans on its neighbours
_SHOWN_STACK = 10


class ChartGenome(Genome):
    name = "chart"

    def __init__(self, structure: Structure) -> None:
        super().__init__(structure)
        self.layout = Layout.of(structure)

    @property
    def role(self) -> Role:
        return Role("chart", Space(size=self.layout.genes, high=TOP, whole=True))

    def player(self, mixture: Mixture) -> Charts:
        return Charts(mixture.genomes, mixture.weights)

    def receive(self, player: Player, home: Structure) -> Player:
        """A chart keeps the situations that this structure has."""
        assert isinstance(player.strategy, Mixture) and player.genes is not None
        here, there = self.layout, Layout.of(home)
        strategy = replace(player.strategy, genomes=here.taken_from(there, player.strategy.genomes))
        visits = (
            None if player.visits is None else here.taken_from(there, player.visits) * (here.covers == there.covers)
        )
        return Player(player.name, strategy, here.taken_from(there, player.genes), visits)

    def imitate(self, player: forms.Player) -> Array:
        return likeness(player, self.structure)

    def viewer_ranges(self, player: Player) -> ViewerRanges:
        return ViewerRanges("Cover", list(COVERS) if self.layout.covers > 1 else ["any"], self._hands(player))

    def _hands(self, player: Player) -> Array:
        """(spots, covers, bands, 169)"""
        assert player.genes is not None
        return cell_hands(self.layout.cells(player.genes)).reshape(*self.layout.shape, -1).astype(float)

    def portrait(self, player: Player) -> Section:
        hands, seats, number = self._hands(player), self.structure.seats, self.layout.spots.index
        turns = sorted({0, max(seats - 4, 0), max(seats - 3, 0), seats - 2})
        pushes = [ChartSpot(seats, turn, 0, NO_BET) for turn in turns]
        calls = [ChartSpot(seats, seats - 1, turn, ALL_IN) for turn in turns]
        band, grids, charts = np.searchsorted(BAND_EDGES, _SHOWN_STACK), [], []
        for title, spots in (("Pushing", pushes), ("Calling", calls)):
            series = []
            for spot in spots:
                own, name = hands[number(spot), 0], f"{spot.seat}, {spot.action}"
                shares = own @ HOLDINGS_PER_HAND / HOLDINGS_PER_HAND.sum()
                grids.append(Grid(title=f"{name}: {shares[band]:.0%}", names=list(HAND_NAMES), values=own[band]))
                series.append(Series(label=name, x=BAND_CENTRES, y=shares, style="marked"))
            labels = {"x_label": "effective stack, in big blinds", "y_label": "share of holdings"}
            charts.append(LinePlot(title=title, series=series, percent="y", log="x", **labels))
        where = f"{seats} players" + ", covering everyone still in" * (self.layout.covers > 1)
        figures = [
            Figure(
                name="ranges",
                caption=f"All-in at {_SHOWN_STACK} big blinds, with {where}.",
                panels=list(grids),
                columns=len(turns),
            ),
            Figure(
                name="shares",
                caption=f"How much of the deck goes all-in, with {where}.",
                panels=list(charts),
                columns=2,
            ),
        ]
        return Section(text=[f"A chart of {self.layout.situations:,} situations."], figures=figures)

    def ranges_text(self, player: Player) -> str:
        ranges, places = np.unique(self._hands(player).reshape(self.layout.situations, -1), axis=0, return_inverse=True)
        texts = [f"{share_of_holdings(own):.1%} of holdings\n{format_range(own)}\n" for own in ranges]
        rare = np.zeros(self.layout.situations, bool) if player.visits is None else player.visits < RARELY
        rows = zip(self.layout.names(), rare.tolist(), places.ravel(), strict=True)
        return "".join(f"# {name}{' (rarely seen)' * is_rare}: {texts[place]}" for name, is_rare, place in rows)
