"""Importing matplotlib, whatever backend the environment names. Our pictures need none."""

import os
import sys
from contextlib import suppress


def _import_matplotlib() -> None:
    # A notebook names its own backend for the commands that it starts, and they may not have it installed.
    backend = None if "matplotlib" in sys.modules else os.environ.pop("MPLBACKEND", None)
    try:
        import matplotlib
    finally:
        if backend is not None:
            os.environ["MPLBACKEND"] = backend
    if backend:
        with suppress(ValueError):
            matplotlib.rcParams["backend"] = backend


_import_matplotlib()
