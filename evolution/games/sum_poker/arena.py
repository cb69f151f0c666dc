"""Sum Poker: games to ruin between two players, who remember through each match."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from evolution.core.arena import Arena, Batch, Outcome, Score
from evolution.core.arrays import Array
from evolution.core.errors import InputError
from evolution.core.findings import LinePlot, Picture, Section, Series
from evolution.core.intervals import Z95, t95
from evolution.core.players import Entrant, Player, Script
from evolution.core.presets import UNIFORM_STEPS
from evolution.core.settings import Defaults
from evolution.core.spaces import Role, Space
from evolution.games.shipped import shipped
from poker import sum_poker
from poker.sum_poker import engine
from poker.sum_poker.games import Entry
from poker.sum_poker.players import (
    BLUFFS,
    CHARACTERS,
    GENE_LABELS,
    PMC,
    THRESHOLD_SPOTS,
    TMB,
    TWELVE,
    Character,
    genome_traits,
)
from poker.sum_poker.rules import Rules

PLAYERS = Path(__file__).parent / "players"
_GAMES_A_TASK = 200
_ENOUGH_MATCHES = 20  # to measure how much they differ
_MOST_CORRELATION = 0.15  # between two games of a match. TMB's against Middle, the largest, is about 0.1
FEW_MATCHES = (
    "A player here can keep to one way of playing through a match. The interval allows for it, and is widened "
    f"where a pairing has under {_ENOUGH_MATCHES} matches, too few to measure it."
)


def engine_player(entrant: Entrant) -> engine.Contestant:
    if isinstance(entrant, Script):
        body: engine.Contestant = entrant.body
        return body
    return Entry(genome_traits(entrant.genomes), entrant.weights.cumsum())


def _can_commit(player: engine.Contestant) -> bool:
    """Whether early luck can fix its way of playing for a whole match. What the others learn is soon the same in all."""
    return isinstance(player, engine.UserClass) or (isinstance(player, Character) and player.style in (TMB, PMC))


class SumArena(Arena):
    name = "sum"
    rules_version = sum_poker.RULES_VERSION
    settings_model = Rules
    roles = (Role("player", Space(size=len(GENE_LABELS), labels=GENE_LABELS)),)
    seats = (0, 0)
    par = 0.5
    payoff_name = "win rate"
    is_share = True
    draws_seats = True  # a coin picks who acts first
    games_to_score = 2400
    games_to_compare = 100_000
    games_to_exploit = 200_000
    games_to_score_invader = 10_000
    may_refuse = False
    settings: Rules

    def __init__(self, settings: Rules | None = None) -> None:
        super().__init__(settings)
        self.games_per_match = self.settings.match
        self.games_per_task = self.settings.match * max(_GAMES_A_TASK // self.settings.match, 1)  # never cuts a match

    def play(self, batch: Batch) -> Outcome:
        players, length = [engine_player(entrant) for entrant in batch.entrants], self.settings.match
        scores = np.array(
            [
                [
                    engine.play_match(
                        self.settings,
                        players[first],
                        players[second],
                        seed=(int(seed) + start) % 2**64,
                        games=min(length, batch.games - start),
                        may_refuse=self.may_refuse,
                    )
                    for start in range(0, batch.games, length)
                ]
                for (first, second), seed in zip(batch.tables, batch.seeds, strict=True)
            ]
        )
        wins, games = scores["wins"], scores["games"]
        counts = {name: scores[name].sum(axis=1) for name in ("hands", "stalls", "games")}
        counts["dollars"] = np.outer(scores["dollars"].sum(axis=1), [1, -1])
        # Sums of products by match, for an interval that allows for what players carry from game to game.
        counts["wins_by_wins"], counts["wins_by_games"] = (wins**2).sum(axis=1), (wins * games[..., None]).sum(axis=1)
        counts["games_by_games"], counts["matches"] = (games**2).sum(axis=1), np.full(len(games), games.shape[1])
        can_commit = np.array([_can_commit(player) for player in players])[batch.tables].any(axis=1)
        counts["wins"], counts["committing_matches"] = wins.sum(axis=1), counts["matches"] * can_commit
        return Outcome(payoffs=wins.sum(axis=1).astype(float), squares=wins.sum(axis=1).astype(float), counts=counts)

    def variance_effects(self, counts: Mapping[str, Array]) -> Array:
        """Measured from the spread between matches if there are enough, and else assumed from who plays."""
        wins, games, matches = counts["wins"], counts["games"], counts["matches"]
        rate = wins / games
        residue = counts["wins_by_wins"] - 2 * rate * counts["wins_by_games"] + rate**2 * counts["games_by_games"]
        independent = np.maximum(games * rate * (1 - rate), 1e-9)
        measured = residue * matches / np.maximum(matches - 1, 1) / independent
        assumed = 1 + _MOST_CORRELATION * (counts["games_by_games"] / games - 1)
        caution = (np.vectorize(t95)(np.maximum(matches - 1, 1)) / Z95) ** 2
        has_enough, can_commit = matches >= _ENOUGH_MATCHES, counts["committing_matches"] > 0
        if_few = np.where(can_commit, np.maximum(measured, assumed), 1)
        return np.where(has_enough, np.maximum(measured * np.where(can_commit, caution, 1), 1), if_few)

    def defaults(self) -> Defaults:
        return Defaults(
            method="league",
            evolution=UNIFORM_STEPS | {"population": 40, "generations": 60, "tournaments": 100, "playoff": 20_000},
            by_method={
                "league": {"generations": 100, "population": 60, "tournaments": 200},
                "fixed": {"generations": 80, "tournaments": 240, "objective": "worst"},
                "sampling": {"tournaments": 5},
                "nash-memory": {"generations": 20, "response_generations": 10, "tournaments": 50},
            },
            awareness={"every": 10, "tournaments": 48, "against": ["twelve"]},
        )

    def built_in(self) -> Mapping[str, str]:
        return {
            **{character.name: f"{character.short}: {character.about}" for character in CHARACTERS.values()},
            "twelve": "The paper's twelve players, each in turn.",
            "sum-champion": "Evolved against the twelve.",
        }

    def aliases(self) -> Mapping[str, str]:
        return {short: character.name for short, character in CHARACTERS.items()}

    def built_in_players(self, name: str) -> Sequence[Player]:
        if name == "sum-champion":
            return [shipped(PLAYERS, name)]
        chosen = TWELVE if name == "twelve" else [each for each in CHARACTERS.values() if each.name == name]
        return [Player(character.name, Script(character)) for character in chosen]

    def read_class(self, player_class: type, name: str) -> Player:
        if not callable(getattr(player_class, "act", None)):
            raise InputError(
                f"{name} has no method act(self, situation). Add one that returns 'raise', 'call' or 'fold'."
            )
        return Player(name, Script(engine.UserClass(name, player_class), is_code=True))

    def figures(self, score: Score) -> dict[str, float]:
        rates = dict(zip(("win_rate", "low", "high"), score.payoff, strict=True))
        counts = {name: score.counts[name] for name in ("hands", "dollars", "stalls")}
        return rates | {"games": score.games, "tournaments": score.games} | counts

    def remarks(self, score: Score) -> list[str]:
        remarks, stalls, matches = [], score.counts["stalls"], score.counts["committing_matches"]
        if stalls:
            remarks.append(
                f"{stalls:,} games reached {self.settings.max_hands:,} hands, so their winner was drawn in proportion to money."
            )
        if matches:
            remarks.append(FEW_MATCHES)
        return remarks + super().remarks(score)

    def portrait(self, player: Player) -> Section:
        assert player.genes is not None
        raises, calls = player.genes[:BLUFFS].reshape(-1, 2).T
        chart = LinePlot(
            title="Thresholds",
            y_label="chance of being ahead",
            series=[
                Series(label=label, x=range(6), y=y, style="bars")
                for label, y in (("raise from", raises), ("call from", calls))
            ],
            x_names=list(THRESHOLD_SPOTS),
            percent="y",
        )
        caption = "With no bet pending, a raise opens for the maximum and a call for the minimum."
        return Section(
            tables=super().portrait(player).tables,
            pictures=[Picture(name="thresholds", caption=caption, panels=[chart])],
        )

    def __str__(self) -> str:
        return str(self.settings)
