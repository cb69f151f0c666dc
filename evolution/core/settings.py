"""The base of every table of settings, and the limits that they share."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

MAX_GAMES = 10**10
MAX_POPULATION = 5000

Rate = Annotated[float, Field(strict=True, ge=0, le=1)]
Count = Annotated[int, Field(strict=True, ge=1)]
Games = Annotated[int, Field(strict=True, ge=1, le=10**8)]
SeedNumber = Annotated[int, Field(strict=True, ge=0, lt=2**63)]


class Settings(BaseModel):
    """The base of a game's or a part's own settings: a frozen pydantic model that refuses unknown keys.

    Give every field a default, and a type that TOML can hold. A value that fails its field is an `InputError`.

    Example:
        >>> class DuelSettings(Settings):
        ...     paces: int = 10
        >>> DuelSettings().paces
        10
    """

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


def keys_of(model: type[BaseModel]) -> list[str]:
    return [field.alias or name for name, field in model.model_fields.items()]
