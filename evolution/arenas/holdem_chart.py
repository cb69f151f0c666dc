"""Hold'em tournaments, with charts for genomes and credit for each decision."""

from typing import Any

import numpy as np

from evolution.arenas.holdem import HoldemArena, engine_player
from evolution.arrays import Array
from evolution.content import Chart, Figure, Grid, Section, Series
from evolution.players import Player
from evolution.spaces import Role, Space
from poker.holdem.cards import HAND_NAMES, HOLDINGS_PER_HAND, share_of_holdings
from poker.holdem.chart import ALL_IN, BAND_CENTRES, BAND_EDGES, NO_BET, TOP, ChartSpot, Layout, cell_hands
from poker.holdem.notation import format_range
from poker.holdem.structure import Structure

RARELY = 1000  # visits in training, below which a situation leans on its neighbours
_SHOWN_STACK = 10


class ChartArena(HoldemArena):
    genome = "chart"
    games_per_task = 2000
    games_to_compare = 1_000_000
    games_to_exploit = 8_000_000

    def __init__(self, settings: Structure | None = None) -> None:
        super().__init__(settings)
        self.layout = Layout.of(self.settings)
        self.situations = self.layout.situations
        self.roles = (Role("chart", Space(size=self.layout.genes, high=TOP, whole=True)),)

    def notes(self, wanted: str) -> tuple[Any, ...] | None:
        if "credit" not in wanted:
            return super().notes("")
        from poker.holdem.credit import Credit

        return Credit.blank(self.settings, every_seat=wanted == "credit")

    def totals(self, notes: Any) -> dict[str, Array]:
        return {"credit": notes.sums, "visits": notes.sums[:, 0]} if hasattr(notes, "sums") else {}

    def improve(self, genomes: Array, credit: Array, rate: float) -> Array:
        from poker.holdem.chart_fitting import best_reply

        return self.nearest(genomes + rate * (best_reply(self.layout, credit) - genomes))

    def adopt(self, player: Player) -> Array:
        from poker.holdem.chart_fitting import likeness

        own = super().adopt(player)
        return likeness(engine_player(player.strategy), self.settings) if own is None else own

    def defaults(self, method: str | None) -> dict[str, Any]:
        if method is None:
            return {
                "method": "league",
                "awareness": {"every": 10, "tournaments": 5000, "against": ["mixed", "settled"]},
            }
        return {
            "budget": 3_000_000,
            "population": 6,
            "parent_rate": 0.5,
            "tournaments": 8000 * (self.settings.seats if method == "league" else 1),
            "crossover_operator": "two-point",
            "mutation_operator": "step",
            "mutation": 0.5,
            "gene_rate": 0.05,
            "step_size": 0.01,
            "improve_rate": 0.5,
            "memory": 15,
            "playoff": 300_000,
        }

    def _hands(self, player: Player) -> Array:
        """(spots, covers, bands, 169)"""
        assert player.genes is not None
        return cell_hands(self.layout.cells(player.genes)).reshape(*self.layout.shape, -1).astype(float)

    def portrait(self, player: Player) -> Section:
        hands, seats, number = self._hands(player), self.settings.seats, self.layout.spots.index
        turns = sorted({0, max(seats - 4, 0), max(seats - 3, 0), seats - 2})
        pushes = [ChartSpot(seats, turn, 0, NO_BET) for turn in turns]
        calls = [ChartSpot(seats, seats - 1, turn, ALL_IN) for turn in turns]
        band, grids, charts = np.searchsorted(BAND_EDGES, _SHOWN_STACK), [], []
        for title, spots in (("Pushing", pushes), ("Calling", calls)):
            series = []
            for spot in spots:
                own, name = hands[number(spot), 0], str(spot).partition(", ")[2]
                shares = own @ HOLDINGS_PER_HAND / HOLDINGS_PER_HAND.sum()
                grids.append(Grid(title=f"{name}: {shares[band]:.0%}", names=list(HAND_NAMES), values=own[band]))
                series.append(Series(label=name, x=BAND_CENTRES, y=shares, style="marked"))
            labels = {"x_label": "effective stack, in big blinds", "y_label": "share of holdings"}
            charts.append(Chart(title=title, series=series, percent="y", log="x", **labels))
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
        return Section(text=[f"A chart of {self.situations:,} situations."], figures=figures)

    def export_ranges(self, player: Player) -> str:
        ranges, places = np.unique(self._hands(player).reshape(self.situations, -1), axis=0, return_inverse=True)
        texts = [f"{share_of_holdings(own):.1%} of holdings\n{format_range(own)}\n" for own in ranges]
        rare = np.zeros(self.situations, bool) if player.visits is None else player.visits < RARELY
        rows = zip(self.layout.names(), rare.tolist(), places.ravel(), strict=True)
        return "".join(f"# {name}{' (rarely seen)' * is_rare}: {texts[place]}" for name, is_rare, place in rows)
