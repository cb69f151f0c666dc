"""`evolution.seeds`: types that released hooks take or return."""

from evolution.core.seeds import Seed

__all__ = ["Seed"]
