"""`evolution.intervals`: types that released hooks take or return."""

from evolution.core.intervals import Estimate

__all__ = ["Estimate"]
