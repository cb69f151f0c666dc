"""An OpenSpiel game, as evolution sees it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from evolution.core.errors import InputError
from evolution.core.players import Player, Script
from evolution.games.openspiel.game_files import SpielSettings
from evolution.games.openspiel.loading import is_perfect_information
from evolution.turns.arena import TurnArena
from evolution.turns.listing import Tree, Unlisted
from evolution.turns.rules import Rules, Turn

_MCTS, _MOST_SIMULATIONS = re.compile(r"mcts-([1-9]\d{0,8})"), 1_000_000
_QUICK_FOR_MCTS = 50  # decisions in a random game. Each of its simulations plays one out


@dataclass(frozen=True)
class _Mcts:
    """OpenSpiel's tree search as its examples set it: UCT at 2, one random play-out a leaf, and solved nodes backed up."""

    simulations: int

    def choose(self, state: Any, turn: Turn, drawn: float) -> int:
        import pyspiel

        seed = int(drawn * 2**31)
        evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
        return int(
            pyspiel.MCTSBot(state.get_game(), evaluator, 2.0, self.simulations, 1000, True, seed, False).step(state)
        )


class OpenSpielArena(TurnArena):
    name = "openspiel"
    settings_model = SpielSettings
    settings: SpielSettings

    def load(self) -> tuple[Rules, Tree | Unlisted]:
        return self.settings.loaded[1:]

    def built_in(self) -> Mapping[str, str]:
        return {**super().built_in(), "mcts-100": "Tree search with 100 simulations a move, or any other number."}

    def is_built_in(self, name: str) -> bool:
        return super().is_built_in(name) or bool(_MCTS.fullmatch(name))

    def built_in_players(self, name: str) -> Sequence[Player]:
        if not (match := _MCTS.fullmatch(name)):
            return super().built_in_players(name)
        if why_not := self._why_no_search():
            raise InputError(f"{name} cannot play {self}, since {why_not}. Choose another opponent.")
        if int(match[1]) > _MOST_SIMULATIONS:
            raise InputError(f"{name} has over {_MOST_SIMULATIONS:,} simulations a move. Choose fewer.")
        return [Player(name, Script(_Mcts(int(match[1])), {"mcts": int(match[1])}, is_python=True))]

    def read_script(self, document: dict[str, Any], place: str) -> Player:
        if _MCTS.fullmatch(name := f"mcts-{document.get('mcts')}"):
            return self.built_in_players(name)[0]
        return super().read_script(document, place)

    def _why_no_search(self) -> str:
        game = self.settings.loaded[0]
        if not is_perfect_information(game):
            return "its search would see hidden information, or another's simultaneous move"
        if game.get_type().reward_model.name != "TERMINAL":
            return "its search needs a game that pays only at the end"
        return "that game is listed, and `exploit` judges it exactly" if self.tree else ""

    def judges(self) -> list[str]:
        can_search = not self._why_no_search() and self.random_play.decisions < _QUICK_FOR_MCTS
        return [*super().judges(), "mcts-100"] if can_search else super().judges()

    def __str__(self) -> str:
        return self.settings.name + (", sampled payoffs" if self.settings.payoffs == "sampled" else "")
