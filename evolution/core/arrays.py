"""Names for the array types that the core passes around."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
"""Genomes and payoffs are float64, indices int64 and seeds uint64. Docstrings give the shapes."""
