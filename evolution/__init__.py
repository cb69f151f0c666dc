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
    from evolution.arena import Arena as Arena
    from evolution.arena import Batch as Batch
    from evolution.arena import Outcome as Outcome
    from evolution.content import Finding as Finding
    from evolution.contract import ArenaContract as ArenaContract
    from evolution.errors import InputError as InputError
    from evolution.players import Mixture as Mixture
    from evolution.players import Player as Player
    from evolution.registry import register as register
    from evolution.settings import Settings as Settings
    from evolution.simple_arena import SimpleArena as SimpleArena
    from evolution.spaces import Role as Role
    from evolution.spaces import Space as Space
    from evolution.storage.run_folder import Run as Run
    from evolution.studies import reproduce as reproduce
    from evolution.workers import cluster as cluster

# Imported on first use, so that `evopoker --help` never waits for NumPy.
_HOMES = {
    "api.comparing": ("compare",),
    "api.evaluating": ("evaluate",),
    "api.evolving": ("evolve", "plot", "resume"),
    "api.exploiting": ("exploit",),
    "api.exporting": ("export",),
    "api.reporting": ("report",),
    "api.session": ("Progress",),
    "arena": ("Arena", "Batch", "Outcome"),
    "content": ("Finding",),
    "contract": ("ArenaContract",),
    "errors": ("InputError",),
    "players": ("Mixture", "Player"),
    "registry": ("register",),
    "settings": ("Settings",),
    "simple_arena": ("SimpleArena",),
    "spaces": ("Role", "Space"),
    "storage.run_folder": ("Run",),
    "studies": ("reproduce",),
    "workers": ("cluster",),
}
__all__ = sorted(name for names in _HOMES.values() for name in names)


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
