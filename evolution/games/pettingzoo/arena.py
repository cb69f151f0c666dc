"""A PettingZoo environment, as evolution sees it."""

import json
from typing import Any

from pydantic import Field

from evolution.turns.arena import TurnArena
from evolution.turns.listing import Tree, Unlisted
from evolution.turns.rules import Rules
from evolution.turns.settings import TurnSettings


class ZooSettings(TurnSettings):
    name: str = Field(default="tictactoe_v3", max_length=200)  # one of PettingZoo's, or a registered environment
    options: dict[str, Any] = Field(default_factory=dict)  # keyword arguments for making it
    longest: int = Field(default=10_000, strict=True, ge=1, le=10**7)  # moves, after which a game is a fault


class PettingZooArena(TurnArena):
    name = "pettingzoo"
    settings_model = ZooSettings
    settings: ZooSettings
    _maker: Any = (
        None  # a user's function. It goes to each worker with the arena, since only this process registered it
    )

    def load(self) -> tuple[Rules, Tree | Unlisted]:
        from evolution.games.pettingzoo.environments import rules_of, users_maker

        name, options = self.settings.name, json.dumps(self.settings.options, sort_keys=True, default=str)
        self._maker = self._maker or users_maker(name)
        return rules_of(name, self._maker, options, self.settings.longest), Unlisted(
            "PettingZoo's states cannot be copied"
        )

    @property
    def python_code(self) -> object:  # type: ignore[override]
        return self.rules and (self._maker or type(self))

    def __str__(self) -> str:
        return self.settings.name + "".join(f", {key} {value}" for key, value in self.settings.options.items())
