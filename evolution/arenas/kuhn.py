"""Kuhn poker: Ann and Beth evolve as two roles, and a robot is their genes joined."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
from pydantic import Field

from evolution.arena import Arena, Batch, Outcome
from evolution.arrays import Array
from evolution.content import Chart, Figure, Section, Series
from evolution.players import Mixture, Player, mean_forms
from evolution.spaces import Role, Space
from poker import kuhn
from poker.kuhn import robots
from poker.kuhn.game import ANN, BETH, Game
from poker.kuhn.matches import MAX_HANDS
from poker.kuhn.responses import exploitability


class KuhnSettings(Game):
    payoffs: Literal["exact", "sampled"] = "exact"
    hands: int = Field(default=200, strict=True, ge=1, le=MAX_HANDS)  # of a sampled match


class KuhnArena(Arena):
    name = "kuhn"
    rules_version = kuhn.RULES_VERSION
    settings_model = KuhnSettings
    seats = (ANN, BETH)
    payoff_name = "chips a hand"
    games_per_task = 50_000
    settings: KuhnSettings

    def __init__(self, settings: KuhnSettings | None = None) -> None:
        super().__init__(settings)
        size, names = self.settings.seat_size, tuple(self.settings.gene_names)
        self.roles = (
            Role("Ann", Space(size=size, labels=names[:size])),
            Role("Beth", Space(size=size, labels=names[size:])),
        )
        self.is_exact = self.settings.payoffs == "exact"
        self.game_name = "pairing" if self.is_exact else "game"

    def play(self, batch: Batch) -> Outcome:
        game = self.settings
        ann = mean_forms(batch.entrants, batch.tables[:, ANN], lambda genes: game.plans(genes, ANN))
        beth = mean_forms(batch.entrants, batch.tables[:, BETH], lambda genes: game.plans(genes, BETH))
        if self.is_exact:
            return Outcome.of_exact_duels(((ann @ game.matrix) * beth).sum(axis=1), batch.games)
        from poker.kuhn.sampled import sample_matches  # exact runs never need numba

        chances = ((ann @ game.result_matrices) * beth).sum(axis=-1).T
        chips, squares = sample_matches(chances, game.results, batch.seeds, matches=batch.games, hands=game.hands)
        return Outcome(payoffs=np.column_stack([chips, -chips]), squares=np.column_stack([squares, squares]))

    def merge(self, mixture: Mixture) -> Array:
        return (
            mixture.genomes[0] if len(mixture.weights) == 1 else self.settings.merge(mixture.genomes, mixture.weights)
        )

    def dna(self, player: Player) -> Array:
        assert isinstance(player.strategy, Mixture)
        return self.merge(player.strategy)

    def exploitability(self, player: Player) -> float:
        return float(exploitability(self.settings, self.dna(player)))

    def defaults(self, method: str | None) -> dict[str, Any]:
        if method is None:
            awareness = {"every": 5, "tournaments": 100, "against": ["field"]}
            return {"method": "nash-memory" if self.is_exact else "hall-of-fame", "awareness": awareness}
        breeding = {"crossover_operator": "uniform", "mutation_operator": "step", "mutation": 1.0, "gene_rate": 0.3}
        own: dict[str, dict[str, Any]] = {
            "nash-memory": {"generations": 1000, "patience": 8, "step_size": 0.3, "tournaments": 100},
            "hall-of-fame": {"generations": 200, "answer": "hall", "hall_rate": 1.0, "step_size": 0.3},
            "sampling": {"sampling_rate": 0.25},
        }
        return breeding | {"population": 40, "tournaments": 10, "playoff": 10_000} | own.get(method, {})

    def built_in(self) -> Mapping[str, str]:
        field = robots.field(self.settings)
        return {
            **{name: "Prisner's robot " + ",".join(f"{gene:.2g}" for gene in dna) for name, dna in field.items()},
            "field": f"Prisner's {len(field)} robots, each in turn.",
            "equilibrium": "An optimal DNA for the game's settings, by linear programming.",
        }

    def built_in_players(self, name: str) -> Sequence[Player]:
        if name == "equilibrium":
            from poker.kuhn.equilibrium import solve

            return [Player.of_genes(name, solve(self.settings).dna)]
        return [Player.of_genes(own, dna) for own, dna in robots.field(self.settings).items() if name in (own, "field")]

    def portrait(self, player: Player) -> Section:
        game, dna = self.settings, self.dna(player)
        choices = [choice for seat in game.choices for choice in seat]
        series = [
            Series(label=choice.words, x=range(game.ranks), y=genes, style="bars")
            for choice, genes in zip(choices, dna.reshape(-1, game.ranks), strict=True)
        ]
        chart = Chart(title="The DNA", x_label="card", y_label="probability", series=series, x_names=list(game.cards))
        figure = Figure(name="dna", caption="How often the robot says yes to each choice.", panels=[chart])
        return Section(tables=super().portrait(player).tables, figures=[figure])

    def __str__(self) -> str:
        return f"{self.settings}, " + (
            "exact payoffs" if self.is_exact else f"{self.settings.hands} sampled hands a game"
        )
