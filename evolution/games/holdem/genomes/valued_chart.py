"""The genome that `--genome chart` trains: an evolved valuation of stacks, and ranges that credit fits to it."""

from dataclasses import replace
from typing import Any

import numpy as np

from evolution.core.arena import Wanted
from evolution.core.arrays import Array
from evolution.core.errors import InputError
from evolution.core.findings import Section
from evolution.core.players import Mixture, Player
from evolution.core.settings import Defaults
from evolution.core.spaces import Role, Space
from evolution.games.holdem.genomes.genome import Recorder, TournamentGenome, Training
from evolution.games.holdem.genomes.valuation_picture import valuation_section
from evolution.games.holdem.genomes.valued_training import practice_hands, valued_chart_defaults
from poker.holdem.cards.orders import NEVER_BEHIND
from poker.holdem.engine.structure import Structure
from poker.holdem.strategies import forms
from poker.holdem.strategies.chart_situations import SEVERAL
from poker.holdem.strategies.spot import Spot
from poker.holdem.strategies.valued_chart import BRED, SPAN, WEIGHT_SCALE, ValuedCharts, View, valuations_of
from poker.holdem.strategies.valued_credit import ValuedCredit, features_at
from poker.holdem.strategies.valued_features import KNOTS, WIDEST
from poker.holdem.strategies.valued_fitting import first_guess, fitted, valued_likeness
from poker.holdem.strategies.valued_lookup import HAND_CURVES

_SEATS_CREDITED = 3  # replaying every seat's hands would leave selection few tournaments


class ValuedChartGenome(TournamentGenome):
    """Selection chooses the valuation, and credit fits the ranges to it."""

    name = "valued-chart"
    gives_advice = True
    games_to_compare = 1_500_000
    games_to_exploit = 2_000_000
    games_to_score_invader = 500_000

    def __init__(self, structure: Structure) -> None:
        super().__init__(structure)
        self.view = self.view_for(structure)
        self.learner, self.counted_situations = self, len(self.view.spots) * KNOTS

    @staticmethod
    def view_for(structure: Structure) -> View:
        return View.of(structure)

    @property
    def role(self) -> Role:
        return Role("chart", Space(size=self.view.genes, low=-SPAN, high=SPAN, whole=True))

    def player(self, mixture: Mixture) -> ValuedCharts:
        return ValuedCharts(self.view, mixture.genomes, mixture.weights)

    def genes_of(self, valuation: Array, weights: Array) -> Array:
        return self.role.space.nearest(self.view.joined(valuation, weights * WEIGHT_SCALE))

    def defaults(self) -> Defaults:
        return valued_chart_defaults(self.structure)

    def first_genome(self) -> Array:
        return self.genes_of(np.zeros(BRED), first_guess(self.view))

    def learned_genes(self, role: int) -> int:
        return self.view.genes - BRED

    def recorder(self, wanted: Wanted, tournaments: int) -> Recorder:
        if wanted not in (Wanted.CREDIT, Wanted.CANDIDATE_CREDIT):
            return Recorder()
        seats = min(self.structure.seats, _SEATS_CREDITED) if wanted == Wanted.CREDIT else 1
        credit = ValuedCredit.blank(self.view, seats)
        practice = round(tournaments * practice_hands(self.structure))
        return Recorder(credit, {"credit": credit.sums, "visits": credit.visits.reshape(-1)}, practice)

    def improve(self, genomes: Array, credit: Array, rate: float, role: int) -> Array:
        valuations, weights = genomes[:, :BRED], genomes[:, BRED:]
        target = self.genes_of(np.zeros(BRED), fitted(self.view, credit))[BRED:]
        return self.role.space.nearest(np.hstack([valuations, weights + rate * (target - weights)]))

    def receive(self, player: Player, home: Structure) -> Player:
        """A chart keeps the spots that this structure has. Its prices follow the new prizes, but were not fitted to them."""
        assert isinstance(player.strategy, Mixture) and player.genes is not None
        here, there = self.view, self.view_for(home)
        if there.seats < here.seats:
            raise InputError(
                f"A chart for {there.seats} seats has no ranges for {here.seats}. Use its own structure, or train one for this."
            )

        def converted(genomes: Array) -> Array:
            weights = there.weights(genomes)[..., : len(here.spots), : here.rows, :]
            padding = [(0, 0)] * (weights.ndim - 2) + [(0, here.rows - weights.shape[-2]), (0, 0)]
            return here.joined(genomes[..., :BRED], np.pad(weights, padding))

        visits = None if player.visits is None else player.visits[: len(here.spots) * KNOTS]
        strategy = replace(player.strategy, genomes=converted(player.strategy.genomes))
        return Player(player.name, strategy, converted(player.genes), visits)

    def imitate(self, player: forms.Compilable) -> Array:
        if isinstance(player, ValuedCharts) and player.view.rows <= self.view.rows:
            genes = player.genomes[player.weights.argmax()]
            weights = np.pad(player.view.weights(genes), [(0, 0), (0, self.view.rows - player.view.rows), (0, 0)])
            return self.view.joined(genes[:BRED], weights)
        return self.genes_of(np.zeros(BRED), valued_likeness(player, self.view, self.structure))

    def training_at(self, player: Player, spot: Spot) -> Training | None:
        if player.visits is None:
            return None
        (number,), (knot,), _ = features_at(self.view, np.zeros(BRED), self.structure, [spot])
        seen = self.view.spots[number]
        action = "several all-ins" if seen.facing == SEVERAL else seen.action
        return Training(f"{seen.players} players, {seen.seat}, {action}", int(player.visits[number * KNOTS + knot]))

    def portrait(self, player: Player) -> Section:
        assert player.genes is not None
        valuation = valuation_section(player.genes[:BRED], self.structure)
        return valuation.model_copy(update={"pictures": valuation.pictures + super().portrait(player).pictures})

    def viewer_data(self, player: Player) -> dict[str, Any]:
        assert player.genes is not None
        return {
            "kind": "valued",
            "rows": self.view.rows,
            "spots": self.view.spots,
            "curves": HAND_CURVES.tolist(),
            "never_behind": [np.flatnonzero(hands).tolist() for hands in NEVER_BEHIND],
            "prizes": self.structure.prize_shares.tolist(),
            "valuations": valuations_of(player.genes[None, :BRED], self.structure)[0].tolist(),
            "depths": [self.structure.all_chips / blinds.big for blinds in self.structure.all_blinds],
            "weights": player.genes[BRED:].astype(int).tolist(),
        }


class WideChartGenome(ValuedChartGenome):
    """The exploiter's: it sees more of the stacks than any other player does."""

    name = "wide-chart"

    @staticmethod
    def view_for(structure: Structure) -> View:
        return View(structure.seats, WIDEST)
