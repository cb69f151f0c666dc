"""A part's state as named arrays, and back, which is all that a checkpoint needs.

A state is an array, a number or None, or a dataclass, named tuple or tuple of those. A record's arrays take its
fields' names, and a tuple adds each item's place: `population0`.
"""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from evolution.core.arrays import Array

_NUMBERS = "biuf"  # NumPy's kinds of dtype


def _fields(state: Any) -> dict[str, Any] | None:
    if is_dataclass(state):
        return {field.name: getattr(state, field.name) for field in fields(state)}
    return state._asdict() if isinstance(state, tuple) and hasattr(state, "_asdict") else None


def _inner_name(name: str, field: str, depth: int) -> str:
    return f"{name}.{field}" if depth else field


def to_arrays(state: Any, name: str, suffix: str = "", depth: int = 0) -> dict[str, Array]:
    """Raises `TypeError`, with the array's name, for what cannot be stored."""
    arrays: dict[str, Array] = {}
    if (record := _fields(state)) is not None:
        for field, value in record.items():
            arrays |= to_arrays(value, _inner_name(name, field, depth), suffix, depth + 1)
    elif isinstance(state, tuple):
        for place, value in enumerate(state):
            arrays |= to_arrays(value, f"{name}{place}", suffix, depth + 1)
    elif isinstance(state, int | float | np.generic | np.ndarray) and np.asarray(state).dtype.kind in _NUMBERS:
        arrays[name + suffix] = np.array(state, order="C")
    elif state is not None:
        raise TypeError(f"{name} is a {type(state).__name__}")
    return arrays


def from_arrays(arrays: Mapping[str, Array], like: Any, name: str, suffix: str = "", depth: int = 0) -> Any:
    """A state built as `like` is. Raises `KeyError` for a missing array, unless `like` has None there."""
    if (record := _fields(like)) is not None:
        values = {
            field: from_arrays(arrays, value, _inner_name(name, field, depth), suffix, depth + 1)
            for field, value in record.items()
        }
        return type(like)(**values)
    if isinstance(like, tuple):
        return tuple(
            from_arrays(arrays, value, f"{name}{place}", suffix, depth + 1) for place, value in enumerate(like)
        )
    if like is None and name + suffix not in arrays:
        return None
    array = arrays[name + suffix]
    return array if array.ndim else array.item()
