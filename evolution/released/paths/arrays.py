"""`evolution.arrays`: types that released hooks take or return."""

from evolution.core.arrays import Array

__all__ = ["Array"]
