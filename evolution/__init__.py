"""Evolve poker strategies and judge them. The names in `__all__` are the public API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from evolution.api.comparing import compare as compare
    from evolution.api.evaluating import evaluate as evaluate
    from evolution.api.evolving import evolve as evolve
    from evolution.api.evolving import plot as plot
    from evolution.api.evolving import resume as resume
    from evolution.api.exploiting import exploit as exploit
    from evolution.api.exporting import export as export
    from evolution.api.reporting import report as report
    from evolution.api.session import Progress as Progress
    from evolution.content import Finding as Finding
    from evolution.storage.run_folder import Run as Run
    from evolution.studies import reproduce as reproduce

# Imported on first use, so that `evopoker --help` never waits for NumPy.
_HOMES = {
    "api.evaluating": ("evaluate",),
    "content": ("Finding",),
    "studies": ("reproduce",),
    "api.evolving": ("evolve", "plot", "resume"),
    "api.comparing": ("compare",),
    "api.exploiting": ("exploit",),
    "api.reporting": ("report",),
    "api.exporting": ("export",),
    "api.session": ("Progress",),
    "storage.run_folder": ("Run",),
}
__all__ = sorted(name for names in _HOMES.values() for name in names)


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
