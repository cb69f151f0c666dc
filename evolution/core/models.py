"""The base of pydantic models that cost nothing until they are used."""

from typing import Any

from pydantic import BaseModel, ConfigDict


class LazyModel(BaseModel):
    """A frozen model that takes no unknown key. It is built at its first use, so that commands start sooner."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @classmethod
    def model_rebuild(cls, **options: Any) -> bool | None:
        """Build the model without reading the caller's local names. Inside a comprehension, that crashes Python 3.13.0."""
        options["_parent_namespace_depth"] = 0
        return super().model_rebuild(**options)
