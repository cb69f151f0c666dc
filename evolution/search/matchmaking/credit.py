"""The setting of the matchmaking rules that can ask a game to credit single decisions."""

from evolution.core.abilities import Improvable
from evolution.core.arena import BaseArena
from evolution.core.errors import InputError
from evolution.core.settings import Rate, Settings


class CreditSettings(Settings):
    improve_rate: Rate = 0.0  # how far genomes move towards what the credit favours, before they play

    def check_game(self, arena: BaseArena) -> None:
        if self.improve_rate and not isinstance(arena, Improvable):
            raise InputError(
                f"improve_rate needs credit for single decisions, which {arena.name} with {arena.genome} does not give. "
                "Leave it at 0."
            )
