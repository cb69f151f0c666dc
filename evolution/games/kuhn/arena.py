"""Kuhn poker: Ann and Beth evolve as two roles, and a robot is their genes joined."""

import math
from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np
from pydantic import Field

from evolution.core.arena import Arena, Batch, Outcome, Score
from evolution.core.arrays import Array
from evolution.core.errors import InputError
from evolution.core.findings import LinePlot, Picture, Section, Series
from evolution.core.intervals import student
from evolution.core.players import Entrant, Mixture, Opposition, Player, Script, mean_forms
from evolution.core.presets import GENTLE_STEPS, WHOLE_HALL
from evolution.core.seeds import Seed
from evolution.core.settings import Defaults
from evolution.core.spaces import Role, Space
from poker import kuhn
from poker.kuhn import robots
from poker.kuhn.game import ANN, BETH, Game
from poker.kuhn.matches import MAX_HANDS
from poker.kuhn.responses import best_values, exploitability


class KuhnSettings(Game):
    payoffs: Literal["exact", "sampled"] = "exact"
    hands: int = Field(default=200, strict=True, ge=1, le=MAX_HANDS)  # of a sampled match
    risk: float = Field(default=0.05, strict=True, ge=0, le=1000)  # chips a hand, for the player `adaptive`


ADAPTIVE = {"adaptive": None, "adaptive-cautious": 0.02, "adaptive-safe": 0.0}  # each one's risk, if not the setting


class KuhnArena(Arena):
    name = "kuhn"
    rules_version = kuhn.RULES_VERSION
    settings_model = KuhnSettings
    seats = (ANN, BETH)
    payoff_name = "chips a hand"
    games_per_task = 50_000
    games_to_score = 800
    settings: KuhnSettings

    def __init__(self, settings: KuhnSettings | None = None) -> None:
        super().__init__(settings)
        size, names = self.settings.seat_size, tuple(self.settings.gene_names)
        ann, beth = (Space(size=size, labels=labels) for labels in (names[:size], names[size:]))
        self.roles = Role("Ann", ann), Role("Beth", beth)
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
        return self.merge(_of_genes(player))

    def entrant(self, player: Player, role: int) -> Entrant:
        _of_genes(player)
        return super().entrant(player, role)

    def whole_score(self, player: Player, opposition: Opposition, *, games: int, seed: Seed) -> Score | None:
        """The adaptive player learns in both seats at once, so its games are whole matches."""
        if not any(isinstance(each.strategy, Script) for each in (player, *opposition.players)):
            return None
        game, count = self.settings, max(math.ceil(games / len(opposition.players)), 2)
        results = []
        for other, match_seed in zip(opposition.players, seed.tables(len(opposition.players)).tolist(), strict=True):
            if isinstance(player.strategy, Script):
                results.append(self._adapting(player.strategy.body, other, count, match_seed))
            elif isinstance(other.strategy, Script):
                results.append(-self._adapting(other.strategy.body, player, count, match_seed))
            else:
                results.append(
                    np.full(count, game.cross_table(np.array([self.dna(player), self.dna(other)]), 2)[0, 1] / 2)
                )
        return Score(payoff=student(np.mean(results, axis=0)), games=count * len(results), counts={})

    def _adapting(self, risk: float, robot: Player, matches: int, seed: int) -> Array:
        from poker.kuhn.adaptive import play_matches

        played = play_matches(
            self.settings, self.dna(robot), risk=risk, hands=self.settings.hands, matches=matches, seed=seed
        )
        return np.asarray(played.expected.mean(axis=1))

    def exploitability(self, player: Player) -> float:
        return float(exploitability(self.settings, self.dna(player)))

    def role_gains(self, player: Player) -> tuple[float, float]:
        game = self.settings
        ann, beth = game.both_plans(self.dna(player))
        value = float(ann @ game.matrix @ beth)
        return float(best_values(game, ANN, beth)) - value, float(best_values(game, BETH, ann)) + value

    def defaults(self) -> Defaults:
        search: dict[str, float] = {"generations": 1000, "patience": 8, "tournaments": 100}
        if not self.is_exact:  # some response is always lucky, so patience would never end it
            search = {"generations": 25, "response_generations": 6}
        return Defaults(
            method="nash-memory",
            evolution=GENTLE_STEPS | {"gene_rate": 0.3, "population": 40, "tournaments": 10, "playoff": 10_000},
            by_method={
                "nash-memory": search | {"step_size": 0.3},
                "hall-of-fame": {"generations": 200, **WHOLE_HALL, "step_size": 0.3},
                "sampling": {"sampling_rate": 0.25},
            },
            awareness={"every": 5, "tournaments": 100, "against": ["field"]},
        )

    def built_in(self) -> Mapping[str, str]:
        field = robots.field(self.settings)
        about = {name: "Prisner's robot " + ",".join(f"{gene:.2g}" for gene in dna) for name, dna in field.items()}
        about["field"] = f"Prisner's {len(field)} robots, each in turn."
        about["equilibrium"] = "An optimal DNA for the game's settings, by linear programming."
        for name in ADAPTIVE:
            about[name] = f"Learns its opponent within a match, risking {self._risk(name):g} chips a hand."
        return about

    def _risk(self, name: str) -> float:
        return self.settings.risk if (risk := ADAPTIVE[name]) is None else risk

    def built_in_players(self, name: str) -> Sequence[Player]:
        if name in ADAPTIVE:
            return [Player(name, Script(self._risk(name)))]
        if name == "equilibrium":
            from poker.kuhn.equilibrium import solve

            return [Player.of_genes(name, solve(self.settings).dna)]
        field = robots.field(self.settings)
        return [Player.of_genes(robot, dna) for robot, dna in field.items() if name in (robot, "field")]

    def portrait(self, player: Player) -> Section:
        game, dna = self.settings, self.dna(player)
        choices = [choice for seat in game.choices for choice in seat]
        series = [
            Series(label=choice.words, x=range(game.ranks), y=genes, style="bars")
            for choice, genes in zip(choices, dna.reshape(-1, game.ranks), strict=True)
        ]
        chart = LinePlot(
            title="The DNA", x_label="card", y_label="probability", series=series, x_names=list(game.cards)
        )
        picture = Picture(name="dna", caption="How often the robot says yes to each choice.", panels=[chart])
        return Section(tables=super().portrait(player).tables, pictures=[picture])

    def __str__(self) -> str:
        return f"{self.settings}, " + (
            "exact payoffs" if self.is_exact else f"{self.settings.hands} sampled hands a game"
        )


def _of_genes(player: Player) -> Mixture:
    if isinstance(player.strategy, Script):
        raise InputError(
            f"{player.name} changes its play during a match, so it has no DNA to use here. "
            "Set it against a robot with `evaluate`, `kuhn adapt` or `kuhn tournament`."
        )
    return player.strategy
