"""The one error that the games raise for bad input."""


class RulesError(ValueError):
    """Input that a game's rules do not allow. The message names the cause and the cure."""

    is_bad_input = True  # lets a command line tell it from a bug without importing this package
