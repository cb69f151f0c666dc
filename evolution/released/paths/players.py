"""`evolution.players`: types that released hooks take or return."""

from evolution.core.players import Entrant, Mixture, Opposition, Player, Script

__all__ = ["Entrant", "Mixture", "Opposition", "Player", "Script"]
