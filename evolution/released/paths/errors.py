"""`evolution.errors`: types that released hooks take or return."""

from evolution.core.errors import InputError

__all__ = ["InputError"]
