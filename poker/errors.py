"""The one error that the games raise for bad input."""


class RulesError(ValueError):
    """Input that a game's rules do not allow. The message names the cause and the cure."""
