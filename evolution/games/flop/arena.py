"""Flop Hold'em as a game to evolve in. One player takes both blinds, and a coin gives it one for each hand."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from evolution.core.arena import Arena, Batch, Outcome
from evolution.core.arrays import Array
from evolution.core.findings import Section
from evolution.core.genomes import Genome
from evolution.core.players import Entrant, Mixture, Player
from evolution.core.settings import Settings
from evolution.games.flop.genomes import FlopGenome, NetworkGenome, ThresholdGenome, named_network
from evolution.games.flop.players import DESCRIPTIONS, built_in_player
from evolution.games.flop.portrait import portrait
from poker.flop import RULES_VERSION
from poker.flop.best_response import best_response_wins
from poker.flop.flops import full_deck
from poker.flop.play import play_hands
from poker.flop.strategy import Strategy


class FlopArena(Arena):
    name = "flop"
    rules_version = RULES_VERSION
    seats = (0, 0)
    payoff_name = "big blinds a hand"
    game_name = "hand"
    draws_seats = True
    games_per_task = 1 << 15
    games_to_score = 200_000
    exact_judgements = 5
    evolved: FlopGenome

    def __init__(self, settings: Settings | None = None) -> None:
        super().__init__(settings)
        self.set_genome(NetworkGenome())

    def genomes(self) -> Mapping[str, Callable[[], Genome]]:
        return {"network": NetworkGenome, ThresholdGenome.name: ThresholdGenome}

    def make_genome(self, name: str) -> Genome:
        return named_network(name) or super().make_genome(name)

    def strategy_of(self, entrant: Entrant) -> Strategy:
        assert isinstance(entrant, Mixture)
        return self.evolved.strategy_of(entrant)

    def play(self, batch: Batch) -> Outcome:
        strategies = [self.strategy_of(entrant) for entrant in batch.entrants]
        hands = play_hands(full_deck(), strategies, batch.tables, batch.seeds, batch.games)
        payoffs = hands.payoffs.reshape(len(batch.tables), batch.games)
        return Outcome(
            payoffs=np.outer(payoffs.sum(axis=1), [1, -1]), squares=np.outer((payoffs**2).sum(axis=1), [1, 1])
        )

    def exploitability(self, player: Player) -> float:
        return sum(best_response_wins(full_deck(), self.strategy_of(player.strategy).plans)) / 2

    def receive(self, player: Player, home: Arena) -> Player:
        """The game has no settings, and players of any genome can meet."""
        assert isinstance(player.strategy, Mixture)
        return replace(player, strategy=replace(player.strategy, kind=player.kind or home.genome_kind))

    def adopt(self, player: Player) -> Array | None:
        return super().adopt(player) if self.for_player(player).genome == self.genome else None

    def built_in(self) -> Mapping[str, str]:
        return DESCRIPTIONS

    def built_in_players(self, name: str) -> Sequence[Player]:
        return [built_in_player(name)]

    def portrait(self, player: Player) -> Section:
        section = portrait(self.strategy_of(player.strategy))
        if self.roles[0].space.labels:
            return section.model_copy(update={"tables": section.tables + super().portrait(player).tables})
        return section

    def __str__(self) -> str:
        return "Flop Hold'em"
