"""What earlier releases stored, brought up to date as it is loaded. No other module knows their formats.

Release 0.1 wrote runs and comparisons in format 1, and release 0.2 in format 2. Resuming a run rewrites only some of
its files, so each function goes by what it finds, and not by the format's number. It leaves alone what is up to date,
and what is damaged, which its reader then reports.
"""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from evolution.core.arrays import Array
from evolution.core.players import distinct
from evolution.core.registry import is_users_part

Document = dict[str, Any]

# Release 0.1 stored only a method's name, which stood for these.
_PARTS_OF_METHOD: dict[str, Document] = {
    "league": {"answer": "centre"},
    "nash-memory": {"answer": "equilibrium", "elitism": True},
    "pareto": {"answer": "all-rounder"},
}
_NAMES_OF_THE_MEAN = ("prize_share", "win_rate", "mean")


def export(document: Document) -> Document:
    """Migrate a stored player, whether it is in a file of its own or inside a run's file."""
    game = document.get("game")
    structures = {key: _structure(document[key], game) for key in ("settings", "trained_for") if key in document}
    return _with_genome_renamed(document, game) | structures


def _structure(settings: Any, game: object) -> Any:
    """Migrate a game's settings. Up to release 0.3, Hold'em's big-blind ante always went first, and that was not stored."""
    if game == "holdem" and isinstance(settings, dict) and settings.get("ante") == "big-blind":
        return settings | {"ante_first": settings.get("ante_first", True)}
    return settings


def _with_genome_renamed(table: Document, game: object) -> Document:
    """Rename the stored genome `chart`, which in every format means the banded chart. A valued one is `valued-chart`."""
    if (game, table.get("genome")) == ("holdem", "chart") and not is_users_part("genome", "chart"):
        return table | {"genome": "banded-chart"}
    return table


def manifest(document: Document) -> Document:
    """Migrate a run.json."""
    try:
        evolution = _with_genome_renamed(document["config"]["evolution"], document["game"])
        if "matchmaking" not in evolution:
            parts = {"matchmaking": evolution["method"], "optimiser": "ga", "answer": "champion"}
            evolution = parts | _PARTS_OF_METHOD.get(evolution["method"], {}) | evolution
        players = {name: list(map(export, table)) for name, table in document["players"].items()}
        tables = {"evolution": evolution, "game": _structure(document["config"]["game"], document["game"])}
        return document | {"config": document["config"] | tables, "players": players}
    except (KeyError, TypeError, AttributeError):
        return document


def result(document: Document) -> Document:
    """Migrate a result.json. Releases 0.1 and 0.2 called its portrait's pictures `figures`.

    Release 0.1 kept a score's mean only among its figures, under the game's name for it.
    """
    try:
        scores = [{"mean": _mean_among(score["figures"])} | score for score in document["scores"]]
        portrait = {"pictures" if key == "figures" else key: part for key, part in document["portrait"].items()}
        # A judgement's digest covers the player, so the rest of its migration waits until the player is loaded.
        player = _with_genome_renamed(document["player"], document["player"].get("game"))
        return document | {"player": player, "scores": scores, "portrait": portrait}
    except (KeyError, TypeError, AttributeError):
        return document


def _mean_among(figures: Mapping[str, float]) -> float | None:
    return next((figures[name] for name in _NAMES_OF_THE_MEAN if name in figures), None)


def history(lines: list[str]) -> list[str]:
    """Migrate the lines of a history.csv. Release 0.1 had no column of diversity, and 0.2 had none for each role."""
    columns, missing = "".join(lines[:1]).split(","), []
    if "diversity" not in columns and columns[-1].endswith(("exploitability", "_high")):
        missing = ["diversity"]
    elif columns[-1].startswith("local_mean_") and columns[-2] == columns[-1].replace("mean", "best", 1):
        roles = [column.removeprefix("local_best_") for column in columns if column.startswith("local_best_")]
        missing = [f"diversity_{role}" for role in roles if len(roles) > 1 and f"diversity_{role}" not in columns]
    if not missing:
        return lines
    return [",".join([lines[0], *missing]), *(line + "," * len(missing) for line in lines[1:])]


def checkpoint(arrays: dict[str, Array]) -> dict[str, Array]:
    """Migrate a checkpoint.npz. Release 0.1 did not record the population's size."""
    if "_population" in arrays:
        return arrays
    added = {"_population": np.array(len(arrays.get("population0", ())))}
    if "objectives" in arrays:  # pareto kept its survivors apart from their offspring
        added["population0"] = distinct(np.vstack([arrays["population0"], arrays["parents0"]]))
    return arrays | added


def judgement(document: Document, par: float, is_at_par: Callable[[], bool]) -> Document | None:
    """Add the gain to a judged.json of release 0.1 or 0.2. Return None for any other, or if the gain is unknown.

    They kept only the exploiter's payoff, which gives its gain if the run's result gets `par` among its copies.
    """
    payoff = [document.get(key) for key in ("mean", "low", "high")]
    if "digest" in document or not all(isinstance(value, int | float) for value in payoff) or not is_at_par():
        return None
    gain = {"gain": document["mean"] - par, "gain_low": document["low"] - par, "gain_high": document["high"] - par}
    return document | gain | {"target_payoff": par}


def arm_names(terms: Document) -> list[str]:
    """The names of the arms in a terms.json, which in format 1 listed methods."""
    return list(terms.get("arms") or terms.get("methods", ()))


def terms(document: Document, manifest_of: Callable[[str], Document]) -> Document:
    """Migrate a terms.json. Format 1 kept only each arm's settings, so `manifest_of(name)` supplies an arm's players."""
    try:
        if document["format"] == 1:
            arms, judge = {}, {"judge_budget": document["judge_budget"]}
            for name, config in document["methods"].items():
                arms[name] = {"manifest": manifest_of(name) | {"config": config, "digests": None}} | judge
            document = {"game": document["game"], "arms": arms}
        return document | {"arms": {name: _arm(arm) for name, arm in document["arms"].items()}}
    except (KeyError, TypeError, AttributeError):
        return document


def _arm(arm: Document) -> Document:
    stated = _inferred_command(arm["manifest"]) if arm.get("stated") is None else arm["stated"]
    return arm | {"stated": stated, "manifest": manifest(arm["manifest"])}


def _inferred_command(manifest: Document) -> Document:
    """The settings that a comparison of release 0.1 must have stated: those that differ from that release's defaults."""
    config = manifest["config"]
    evolution = config["evolution"]
    by_case = json.loads((Path(__file__).parent / "format_1_defaults.json").read_text(encoding="utf-8"))
    case = f"{manifest['game']} {evolution.get('genome')} {evolution['method']}"
    defaults = by_case.get(case) or by_case.get(f"other {evolution['method']}", {})
    settings = evolution | {
        f"{table}.{key}": value for table in ("game", "awareness") for key, value in config[table].items()
    }
    return {key: value for key, value in settings.items() if value not in defaults.get(key, ())}
