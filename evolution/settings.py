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
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)
