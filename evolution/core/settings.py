"""The base of every table of settings, and the limits that they share."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from evolution.core.models import LazyModel

MAX_GAMES = 10**10
MAX_POPULATION = 5000

Rate = Annotated[float, Field(strict=True, ge=0, le=1)]
Count = Annotated[int, Field(strict=True, ge=1)]
Games = Annotated[int, Field(strict=True, ge=1, le=10**8)]
SeedNumber = Annotated[int, Field(strict=True, ge=0, lt=2**63)]


class Settings(LazyModel):
    """The base of a game's or a part's own settings: a frozen pydantic model that refuses unknown keys.

    Give every field a default, and a type that TOML can hold. A value that fails its field is an `InputError`.

    Example:
        >>> class DuelSettings(Settings):
        ...     paces: int = 10
        >>> DuelSettings().paces
        10
    """

    model_config = ConfigDict(allow_inf_nan=False)


@dataclass(frozen=True, kw_only=True)
class Defaults:
    """The settings that suit a game, as `Arena.defaults` returns them. A user's file and flags override them.

    Attributes:
        method: The method to use, unless there are opponents to play against. By default, the game's seats and
            payoffs decide, as docs/league.md says.
        evolution: Keys of `[evolution]`, for every method.
        by_method: Keys that override `evolution`, by the name of the method's matchmaking.
        other_methods: Keys that override `evolution`, for any method that `by_method` lacks.
        by_optimiser: Keys that override all of the above, by the optimiser's name. Without them, an optimiser that a
            user swaps in keeps its own defaults.
        awareness: Keys of `[awareness]`.
        with_credit: The defaults in place of all these, for a run that learns from credit by practice.
        prefers_credit: Whether a run does that, unless its settings ask for plain evolution.

    Example:
        >>> Defaults(evolution={"population": 40}, by_method={"league": {"memory": 5}}).for_method("league")
        {'population': 40, 'memory': 5}
    """

    method: str | None = None
    evolution: Mapping[str, Any] = field(default_factory=dict)
    by_method: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    other_methods: Mapping[str, Any] = field(default_factory=dict)
    by_optimiser: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    awareness: Mapping[str, Any] = field(default_factory=dict)
    with_credit: "Defaults | None" = None
    prefers_credit: bool = False

    def for_method(self, matchmaking: str) -> dict[str, Any]:
        """The keys of `[evolution]` under a method with this matchmaking."""
        return {**self.evolution, **self.by_method.get(matchmaking, self.other_methods)}


def keys_of(model: type[BaseModel]) -> list[str]:
    return [info.alias or name for name, info in model.model_fields.items()]
