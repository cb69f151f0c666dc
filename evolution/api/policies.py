"""Taking a player of a game of turns out to a user's own code."""

from evolution.api.arguments import public
from evolution.core.errors import InputError
from evolution.files.config_file import ConfigSource
from evolution.players.loading import load_players
from evolution.players.sources import PlayerSource
from evolution.turns.arena import TurnArena
from evolution.turns.policy import Policy


@public
def policy(player: PlayerSource, *, game: str | None = None, config: ConfigSource = None) -> Policy:
    """A player of a game of turns, as an object that gives its probabilities for any observation.

    Args:
        player: As for `evaluate`.
        game: Needed only if the player does not tell it.
        config: A file or mapping whose `[game]` table replaces the player's own settings.

    Returns:
        A policy with `probabilities(observation, legal, seat)` and, for OpenSpiel's games, `action_probabilities(state)`.

    Raises:
        InputError: The player is unknown, or its game is no `TurnGame` and none of OpenSpiel's or PettingZoo's.

    Example:
        >>> uniform = policy("uniform", game="openspiel", config={"game": {"name": "tic_tac_toe"}})
        >>> uniform.probabilities(np.zeros(27), legal=[True] * 4 + [False] * 5, seat=0).tolist()[:5]
        [0.25, 0.25, 0.25, 0.25, 0.0]
    """
    loaded = load_players([player], game=game, config=config)
    if not isinstance(loaded.arena, TurnArena):
        raise InputError(
            f"{loaded.arena.name} is no game of turns with observations, so it has no policy. Use `export`."
        )
    return Policy(loaded.arena.for_player(loaded.hero), loaded.hero)
