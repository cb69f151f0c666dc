"""`evolution.spaces`: types that released hooks take or return."""

from evolution.core.spaces import Role, Space

__all__ = ["Role", "Space"]
