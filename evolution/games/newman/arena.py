"""Newman's finite game. The bettor's genes are a bet for each hand; the caller's are a threshold for each bet."""

from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from evolution.core.arena import Arena, Batch, Outcome
from evolution.core.arrays import Array
from evolution.core.errors import InputError
from evolution.core.findings import LinePlot, Picture, Section, Series
from evolution.core.players import Mixture, Player, join_mixtures, mean_forms
from evolution.core.presets import UNIFORM_REDRAWS, WHOLE_HALL
from evolution.core.settings import Defaults
from evolution.core.spaces import Role, Space
from evolution.players.exports import from_document
from poker import newman
from poker.newman import continuous
from poker.newman.finite import Game, Solution

BETTOR, CALLER = 0, 1


@lru_cache(maxsize=4)
def solution_of(game: Game) -> Solution:
    return game.solve()


def _is_near(stated: Any, matrix: list[list[float]]) -> bool:
    try:
        return np.shape(stated) == np.shape(matrix) and np.allclose(stated, matrix, atol=1e-4)
    except (TypeError, ValueError):  # no table of numbers
        return False


class NewmanArena(Arena):
    name = "newman"
    rules_version = newman.RULES_VERSION
    settings_model = Game
    seats = (BETTOR, CALLER)
    payoff_name = "antes a hand"
    game_name = "pairing"
    is_exact = True
    settings: Game

    def __init__(self, settings: Game | None = None) -> None:
        super().__init__(settings)
        hands, bets = self.settings.hands, self.settings.bets
        by_hand = tuple(f"bet with hand {hand + 1}" for hand in range(hands))
        by_bet = tuple(f"hands folded to {bet:g}" for bet in bets)
        self.roles = (
            Role("bettor", Space(size=hands, high=len(bets) - 1, whole=True, labels=by_hand)),
            Role("caller", Space(size=len(bets), high=hands, whole=True, labels=by_bet)),
        )
        self.games_per_task = max(2**21 // (hands * len(bets)), 1)

    @cached_property
    def _earnings(self) -> Array:
        """(bets, thresholds, hands): each hand's part of the bettor's payoff."""
        game, folded = self.settings, np.arange(self.settings.hands + 1)
        by_threshold = [game.earnings(self._calls(np.full(len(game.bets), count))) for count in folded]
        return np.ascontiguousarray(np.transpose(by_threshold, (2, 0, 1)) / game.hands)

    def _calls(self, thresholds: Array) -> Array:
        return np.asarray(np.arange(self.settings.hands)[:, None] >= thresholds[..., None, :], float)

    def play(self, batch: Batch) -> Outcome:
        menu = np.arange(len(self.settings.bets))

        def chosen(genes: Array) -> Array:
            return np.asarray(genes[:, None, :] == menu[:, None], float).reshape(len(genes), -1)

        def earned(genes: Array) -> Array:
            return np.asarray(self._earnings[menu, genes.astype(int)].reshape(len(genes), -1))

        bets = mean_forms(batch.entrants, batch.tables[:, BETTOR], chosen)
        earnings = mean_forms(batch.entrants, batch.tables[:, CALLER], earned)
        return Outcome.of_exact_duels(np.einsum("ij,ij->i", bets, earnings), batch.games)

    def matrices(self, player: Player) -> tuple[Array, Array]:
        """(hands, bets) twice: the probability of each bet, and of calling it."""
        assert isinstance(player.strategy, Mixture)
        bets, thresholds = self.split(player.strategy.genomes)
        pure = (bets[..., None] == np.arange(len(self.settings.bets)), self._calls(thresholds))
        chances, calls = (np.clip(np.tensordot(player.strategy.weights, by_member, 1), 0, 1) for by_member in pure)
        return chances, calls

    def exploitability(self, player: Player) -> float:
        return self.settings.exploitability(*self.matrices(player))

    def role_gains(self, player: Player) -> tuple[float, float]:
        game, (bets, calls) = self.settings, self.matrices(player)
        return game.ceiling(calls) - game.payoff(bets, calls), game.payoff(bets, calls) - game.floor(bets)

    def export_extras(self, player: Player) -> dict[str, Any]:
        bets, calls = self.matrices(player)
        return {"bet": bets.tolist(), "call": calls.tolist()}

    def check_export(self, document: Mapping[str, Any], place: str) -> None:
        """Refuse an export whose matrices were edited. Only the genes play, so the edit would be lost."""
        if not (stated := {key: document[key] for key in ("bet", "call") if key in document}):
            return
        _, player = from_document({key: document[key] for key in document if key not in stated}, name="", place=place)
        played = self.export_extras(player)
        if edited := [key for key in stated if not _is_near(stated[key], played[key])]:
            raise InputError(
                f"{place} was edited: its {edited[0]!r} and its genes disagree, and only the genes would play. "
                "Make the change in the genes or the mixture, and delete 'bet' and 'call'."
            )

    def defaults(self) -> Defaults:
        nash_memory = {"generations": 2000, "patience": 10, "response_generations": 12, "responses": 4, "memory": 300}
        return Defaults(
            method="nash-memory",
            evolution=UNIFORM_REDRAWS | {"population": 40},
            by_method={
                "nash-memory": nash_memory,
                "hall-of-fame": {"generations": 300, **WHOLE_HALL},
                "league": {"answer": "mixture", "memory": 100},
            },
            awareness={"against": ["equilibrium"]},
        )

    def built_in(self) -> Mapping[str, str]:
        return {
            "equilibrium": "An optimal pair of strategies for the game's settings, by linear programming.",
            "rounded": "Newman's strategies, rounded to the grid and the menu, which breaks the bluffs' ratios.",
            "honest": "The same, but it checks instead of bluffing.",
        }

    def built_in_players(self, name: str) -> Sequence[Player]:
        game, hands = self.settings, continuous.midpoints(self.settings.hands)
        if name == "equilibrium":
            _, bets, calls = solution_of(game)
            genes = [Mixture(np.arange(len(chances), dtype=float)[:, None], chances) for chances in bets]
            for folded in game.hands - calls.sum(axis=0):  # calling as often with the best hands is never worse
                low = min(np.floor(folded), game.hands - 1)
                genes.append(Mixture(np.array([[low], [low + 1]]), np.array([low + 1 - folded, folded - low])))
            return [Player(name, join_mixtures(genes))]
        wanted = continuous.bet(hands) * (hands > 0.5 if name == "honest" else 1)
        bets = continuous.nearest_bets(wanted, game.bets)
        return [Player.of_genes(name, np.append(bets, np.rint(game.hands * continuous.threshold(game.bets))))]

    def portrait(self, player: Player) -> Section:
        game, (bets, calls) = self.settings, self.matrices(player)
        hands, menu = continuous.midpoints(game.hands), np.array(game.bets)
        fine, sizes = continuous.midpoints(7000), np.linspace(0, 1.15 * max(menu[-1], 1), 200)
        curve = np.where(continuous.bet(fine) <= sizes[-1], continuous.bet(fine), np.nan)
        rows, columns = np.nonzero(bets > 1e-9)
        made = bets.sum(axis=0) > 1e-9
        label = "this player; area is probability"
        own_bets = Series(label=label, x=hands[rows], y=menu[columns], weights=bets[rows, columns], style="dots")
        newmans_bets = Series(label="Newman", x=fine[::5], y=curve[::5], colour=6)
        betting = LinePlot(title="Bets by hand", x_label="hand", y_label="bet", series=[newmans_bets, own_bets])
        own_calls = Series(label="this player", x=menu[made], y=1 - calls.mean(axis=0)[made], style="dots")
        thresholds = [Series(label="Newman", x=sizes, y=continuous.threshold(sizes), colour=6), own_calls]
        calling = LinePlot(title="Calling thresholds", x_label="bet", y_label="calls above", series=thresholds)
        bluffs = (bets * (menu > 0))[hands < 0.5].sum() / game.hands
        text = (
            f"The bettor is sure of {game.floor(bets):.6f} antes a hand, and the caller holds it to {game.ceiling(calls):.6f}. "
            f"In {bluffs:.1%} of hands it bets with one from the weaker half; Newman's bluffs are {1 / 7:.1%}."
        )
        caption = "Over Newman's curves for the continuous game. Which weak hand makes which bluff is free."
        return Section(
            text=[text], pictures=[Picture(name="strategies", caption=caption, panels=[betting, calling], columns=2)]
        )

    def __str__(self) -> str:
        return str(self.settings)
