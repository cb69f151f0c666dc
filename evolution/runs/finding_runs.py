"""Finding the runs in a folder, and grouping runs that differ only in their seed."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from evolution.core.errors import InputError
from evolution.files.run_folder import Run
from evolution.runs.arms import differing_settings, flattened, shown
from evolution.runs.comparisons import read_arms
from evolution.runs.config import STOPPING
from evolution.runs.digests import inputs_of

_DEEPEST = 3  # folders below the one named


def runs_in(folder: Path) -> Iterator[Run]:
    """Yield the runs under a folder one at a time, since a run holds on to what has been read of it."""
    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}. Name one that holds runs.")
    return map(Run, sorted(_run_folders(folder, _DEEPEST)))


def _run_folders(folder: Path, depth: int) -> Iterator[Path]:
    is_run = os.path.exists(folder / "run.json")  # noqa: PTH110 - Path's version raises for a folder that is shut
    if is_run:
        yield folder
    for inner in folder.glob("*/") if depth else ():
        if not (is_run and inner.name == "parents"):  # which has a file for every generation
            yield from _run_folders(inner, depth - 1)


def group_runs(first: Any, more: Sequence[Any]) -> tuple[dict[str, list[Run]], Path]:
    """Each line's name and runs, and the folder that their pictures belong in."""
    if isinstance(first, Mapping):
        return {str(name): list(map(Run, _listed(runs))) for name, runs in first.items()}, Path("runs")
    sources = list(map(Run, [*_listed(first), *more]))
    groups: dict[str, list[Run]] = {}
    alone = []
    for source in sources:
        if (source.path / "terms.json").is_file():
            arms = dict(_by_length(read_arms(source.path)))
            groups |= {f"{source.path.name}: {name}" if name in groups else name: runs for name, runs in arms.items()}
        else:
            alone.append(source)
    return groups | _by_settings(alone), sources[0].path if len(sources) == 1 else Path("runs")


def _by_length(arms: Mapping[str, list[Run]]) -> Iterator[tuple[str, list[Run]]]:
    """A run that was resumed on other terms than the rest of its arm gets a line of its own."""
    for name, runs in arms.items():
        alike: dict[str, list[Run]] = {}
        for run in runs:
            settings = run.manifest.config["evolution"]
            stops = [f"{key}={settings[key]}" for key in STOPPING if key in settings]
            alike.setdefault(", ".join([name, *stops, *run.manifest.changes]), []).append(run)
        yield from alike.items() if len(alike) > 1 else [(name, runs)]


def _listed(sources: Any) -> list[Any]:
    return list(sources) if isinstance(sources, Iterable) and not isinstance(sources, str) else [sources]


def _by_settings(runs: Sequence[Run]) -> dict[str, list[Run]]:
    """A lone run goes by its folder's name, and a group by what sets it apart."""
    settings = [{key: value for key, value in flattened(run.manifest.config).items() if key != "seed"} for run in runs]
    alike: dict[str, list[int]] = {}
    for number, run in enumerate(runs):
        behind = [settings[number], run.manifest.players, inputs_of(run.manifest), run.manifest.changes]
        alike.setdefault(json.dumps(behind, sort_keys=True), []).append(number)
    differing, groups = differing_settings(settings), {}
    for numbers in alike.values():
        first, shared = runs[numbers[0]].path, settings[numbers[0]]
        apart = ", ".join(f"{key}={shown(shared[key])}" for key in differing[:2] if key in shared) or shared["method"]
        name = first.resolve().name if len(numbers) == 1 else f"{apart} ({len(numbers)} runs)"
        groups[f"{name}: {first}" if name in groups else name] = [runs[number] for number in numbers]
    return groups
