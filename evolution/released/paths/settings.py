"""`evolution.settings`: types that released hooks take or return."""

from evolution.core.settings import Settings

__all__ = ["Settings"]
