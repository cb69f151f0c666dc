"""The keys of [game] that every game of turns has."""

from typing import Any, Literal

from pydantic import Field, SerializerFunctionWrapHandler, model_serializer

from evolution.core.settings import Settings

TRAINING_KEYS = {"payoffs", "openings"}  # a player plays the same game, whatever these are
_UNUSED: tuple[object, ...] = (("payoffs", "exact"), ("openings", None), ("files", {}))


class TurnSettings(Settings):
    """The base of the settings of a `TurnGame`.

    Attributes:
        payoffs: Whether a game that is small enough to list gives expected payoffs, or only those of played games.
        openings: The most random moves that open a game in training. By default, half of a random game's length.

    Example:
        >>> class BoardSettings(TurnSettings):
        ...     columns: int = 7
        >>> BoardSettings(openings=4).columns
        7
    """

    payoffs: Literal["exact", "sampled"] = "exact"
    openings: int | None = Field(default=None, strict=True, ge=0, le=100_000)

    @model_serializer(mode="wrap")
    def _without_unused_keys(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        return {key: value for key, value in dump(self).items() if (key, value) not in _UNUSED}
