"""Reading a run's folder."""

import os
import zipfile
import zlib
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from evolution.core.arrays import Array
from evolution.core.errors import InputError, resume_command, shorten, validated
from evolution.core.players import GenomeKind, Mixture
from evolution.files import migrations
from evolution.files.disk import read_json, read_text, read_versioned
from evolution.files.history import parse_history
from evolution.files.outputs import CELLS, CHECKPOINTS
from evolution.files.run_records import FORMAT, POPULATION_BYTES, Checkpoint, Manifest, Result

_DAMAGE = (zipfile.BadZipFile, zlib.error, ValueError, KeyError, EOFError, NotImplementedError, RuntimeError)


class Run:
    """A run folder, as `evolve` returns it. Reading it needs none of its parts, nor its game.

    Its properties and methods raise `InputError` if the folder is no run, is damaged, or has not got that far.

    Args:
        path: The folder. A relative path keeps its meaning when the working folder changes.

    Example:
        >>> run = Run(evolve("kuhn", method="league", generations=3, plots=None).path)
        >>> run.history()["generation"].tolist(), run.parents(3).genomes.shape
        ([1.0, 2.0, 3.0], (8, 12))
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        if not isinstance(path, str | os.PathLike):
            raise InputError(f"The run is {shorten(repr(path))}. Give a run's folder, or a Run.")
        self._given = Path(path)
        self._absolute = self._given.absolute()

    def __reduce__(self) -> tuple[type["Run"], tuple[Path]]:
        return Run, (self._absolute,)  # a worker may have another working folder

    @property
    def path(self) -> Path:
        """The folder as it was given or, from another working folder, in full."""
        with suppress(OSError):  # the working folder may be gone
            if self._given.absolute() == self._absolute:
                return self._given
        return self._absolute

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return f"Run({str(self.path)!r})"

    @cached_property
    def manifest(self) -> Manifest:
        """The keys of run.json, such as `game` and `config`."""
        if not (self.path / "run.json").is_file():
            raise InputError(
                f"{self.path} is not a run: it has no run.json. Name a folder that `evopoker evolve` made."
            )
        return validated(Manifest, migrations.manifest(self._read("run.json")), str(self.path / "run.json"))

    @property
    def is_finished(self) -> bool:
        """Whether the run has a result."""
        return (self.path / "result.json").is_file()

    @property
    def result(self) -> Result:
        """The keys of result.json, such as `player`, `generations` and `scores`."""
        if not self.is_finished and self.manifest:
            reached = max(self.generations, 1)
            raise InputError(
                f"The run {self.path} has not finished. Go on with: {resume_command(self.path)}\n"
                f"To end it where it stands, add --generations {reached}."
            )
        return validated(Result, migrations.result(self._read("result.json")), str(self.path / "result.json"))

    def cell_exports(self, names: Sequence[str]) -> list[dict[str, Any]]:
        """The exports of some cells of the run's maps. Each is named as in `result.maps`."""
        path = self.path / CELLS
        stored = read_json(path) if path.is_file() else {}
        if missing := [name for name in names if not isinstance(stored.get(name), dict)]:
            raise InputError(
                f"{path} has no cell {shorten(missing[0])}. Restore it from a copy, or delete result.json and go on "
                f"with: {resume_command(self.path)}"
            )
        return [stored[name] for name in names]

    def has_result_for(self, generation: int) -> bool:
        """Whether the run finished at this generation."""
        try:
            return self.result.generations == generation
        except InputError:
            return False

    def _read(self, name: str) -> dict[str, Any]:
        return read_versioned(self.path / name, FORMAT)

    @property
    def generations(self) -> int:
        """How many generations the run has played so far."""
        return max(len(history_lines(self)) - 1, 0)

    def history(self) -> dict[str, Array]:
        """Each column of history.csv, of shape (generations so far,), with NaN where a generation has no figure."""
        return parse_history(history_lines(self), self.manifest.display.columns, self.path / "history.csv")

    def parents(self, generation: int) -> Mixture:
        """The parents that a generation chose, from 1 up, the best first. They can be used as a player."""
        config = self.manifest.config
        kind = GenomeKind(self.manifest.game, config.get("evolution", {}).get("genome"), config.get("game", {}))
        return Mixture(self._stored(generation, "parents"), self._stored(generation, "weights"), kind)

    def population(self, generation: int, role: int = 0) -> Array:
        """(genomes, genes): one role's genomes in a generation. Past 50 MB, only generations 64, 128, 256... are kept."""
        return self._stored(generation, f"population{role}").astype(float)

    def fitness(self, generation: int, role: int = 0) -> Array:
        """(genomes,): what selection saw of each row of `population`."""
        return self._stored(generation, f"fitness{role}")

    def diversity(self) -> Array:
        """(generations so far,): the genes' mean spread, which is 1 for random genomes and 0 for clones."""
        return self.history()["diversity"]

    def _stored(self, generation: int, name: str) -> Array:
        is_counted = isinstance(generation, int | np.integer) and generation >= 1
        is_stored = is_counted and parents_path(self, generation).exists()
        if not is_stored and self.manifest and not (is_counted and generation <= self.generations):
            raise InputError(
                f"There is no generation {generation!r}: {self.path} has played {self.generations}. Count them from 1."
            )
        path = parents_path(self, generation)
        try:
            with np.load(path) as archive:
                array: Array | None = archive.get(name) if "parents" in archive else archive["parents"]
        except (OSError, *_DAMAGE):
            raise InputError(f"{path} is missing or cut off. Restore it from a copy of the run.") from None
        if array is None:
            raise InputError(
                f"Generation {generation} of {self.path} keeps no {name[:-1]} for role {name[-1]}. Roles count from 0, a run "
                f"keeps at most {POPULATION_BYTES // 10**6} MB of genomes, and one in format 1 has only parents."
            )
        return array

    def checkpoint(self) -> Checkpoint | None:
        """The newest whole checkpoint that the history reaches, or none to start from the beginning."""
        recorded = len(self.history()["generation"])
        for name in CHECKPOINTS:
            try:
                with (self.path / name).open("rb") as file, np.load(file) as archive:
                    state = dict(archive)
                generation, games, idle = state.pop("_counters").tolist()
            except (OSError, *_DAMAGE):
                continue
            if generation <= recorded:
                return Checkpoint(generation, games, idle, migrations.checkpoint(state))
        if recorded > 1:
            raise InputError(
                f"{self.path} has no whole checkpoint.npz that matches its history. Restore it from a copy, or "
                "delete history.csv and resume: the run then plays again from the start, to the same result."
            )
        return None


def history_lines(run: Run) -> list[str]:
    path = run.path / "history.csv"
    *lines, rest = read_text(path, 2**30).split("\n") if path.exists() else [""]
    if run.is_finished:  # otherwise, what follows the last line break is a row that a kill cut short
        lines.append(rest)
    return migrations.history([line.rstrip("\r") for line in lines if line.strip()])


def parents_path(run: Run, generation: int) -> Path:
    return run.path / "parents" / f"{generation:06}.npz"
