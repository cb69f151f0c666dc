"""A run on disk. Every file is replaced whole, and the checkpoint, written last, says what counts."""

import csv
import math
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import tomli_w
from filelock import FileLock, Timeout
from pydantic import BaseModel

from evolution.arrays import Array
from evolution.content import Section
from evolution.errors import InputError, validated
from evolution.method import State
from evolution.players import Mixture
from evolution.storage.files import (
    UNFINISHED,
    check_format,
    read_json,
    read_text,
    replacing,
    to_json,
    write_text,
)

FORMAT = 1
_LOCK = ".lock"
_CHECKPOINTS = ("checkpoint.npz", "checkpoint.previous.npz")
_OWN_FILES = ("run.json", "result.json", "champion.json", "config.toml", "history.csv", *_CHECKPOINTS)
_OUTPUT_STARTS = (b'{\n  "format"', b"format,game,", b"# early seat", b"# 2 players", b"[1]\nvariant")
_CONFIG_HEAD = "# Every setting of this run, for `evopoker evolve {} --config`. `resume` reads run.json instead.\n"
_DAMAGE = (zipfile.BadZipFile, zlib.error, ValueError, KeyError, EOFError, NotImplementedError, RuntimeError)


class Display(BaseModel):
    """What the plots need to know of the game."""

    payoff_name: str
    game_name: str
    is_share: bool
    par: float
    gene_labels: list[str]  # empty where the genes are too many to plot
    gene_lows: list[float]
    gene_highs: list[float]
    awareness: list[str]


class Manifest(BaseModel):
    format: int = FORMAT
    game: str
    rules_version: int
    versions: dict[str, str]
    config: dict[str, Any]
    players: dict[str, list[dict[str, Any]]]  # everyone whom the configuration names, so that no file is needed again
    display: Display


class Verdict(BaseModel):
    """The result against one opposition, on fresh deals."""

    against: str
    met_in_selection: bool
    figures: dict[str, int | float]
    summary: str
    remarks: list[str]


class Result(BaseModel):
    format: int = FORMAT
    generations: int
    games: int
    player: dict[str, Any]
    exploitability: float | None = None
    scores: list[Verdict]
    portrait: Section


@dataclass(frozen=True)
class Checkpoint:
    generation: int
    games: int
    idle: int
    state: State


class Run:
    """A run folder. Reading needs no game installed."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return f"Run({str(self.path)!r})"

    @cached_property
    def manifest(self) -> Manifest:
        if not (self.path / "run.json").is_file():
            raise InputError(
                f"{self.path} is not a run: it has no run.json. Name a folder that `evopoker evolve` made."
            )
        return validated(Manifest, self._read("run.json"), str(self.path / "run.json"))

    @property
    def is_finished(self) -> bool:
        return (self.path / "result.json").is_file()

    @property
    def result(self) -> Result:
        if self.manifest and not self.is_finished:
            reached = max(len(self._history_lines()) - 1, 1)
            raise InputError(
                f"The run {self.path} has not finished. Go on with: evopoker resume {self.path}\n"
                f"To end it where it stands, add --generations {reached}."
            )
        return validated(Result, self._read("result.json"), str(self.path / "result.json"))

    def has_result_for(self, generation: int) -> bool:
        try:
            return self.result.generations == generation
        except InputError:
            return False

    def _read(self, name: str) -> dict[str, Any]:
        document = read_json(self.path / name)
        check_format(document, FORMAT, str(self.path / name))
        return document

    def history(self) -> dict[str, Array]:
        """Each column of history.csv, with NaN where a generation has no figure."""
        path, lines = self.path / "history.csv", self._history_lines()
        if len(lines) < 2:
            raise InputError(f"The run {self.path} has no generation yet. Go on with: evopoker resume {self.path}")
        try:
            names, *rows = csv.reader(lines)
            table = np.array([[float(cell) if cell else math.nan for cell in row] for row in rows])
            columns = dict(zip(names, table.T, strict=True))
        except (ValueError, csv.Error):
            columns = {}
        if list(columns) != history_columns(len(self.manifest.display.awareness)):
            raise InputError(f"{path} was changed: its rows or columns are not as written. Restore it from a copy.")
        return columns

    def _history_lines(self) -> list[str]:
        path = self.path / "history.csv"
        # What follows the last line break is a row that a kill cut short.
        return read_text(path, 2**30).split("\n")[:-1] if path.exists() else []

    def parents(self, generation: int) -> Mixture:
        path = self._parents_path(generation)
        try:
            with np.load(path) as archive:
                return Mixture(archive["parents"], archive["weights"])
        except (OSError, *_DAMAGE):
            raise InputError(f"{path} is missing or cut off. Restore it from a copy of the run.") from None

    def _parents_path(self, generation: int) -> Path:
        return self.path / "parents" / f"{generation:06}.npz"

    def checkpoint(self) -> Checkpoint | None:
        """The newest whole checkpoint that the history reaches, or none to start from the beginning."""
        recorded = len(self._history_lines()) - 1
        for name in _CHECKPOINTS:
            try:
                with (self.path / name).open("rb") as file, np.load(file) as archive:
                    state = dict(archive)
                generation, games, idle = state.pop("_counters").tolist()
            except (OSError, *_DAMAGE):
                continue
            if generation <= recorded:
                return Checkpoint(generation, games, idle, state)
        if recorded > 1:
            raise InputError(
                f"{self.path} has no whole checkpoint.npz that matches its history. Restore it from a copy, or "
                "delete history.csv and resume: the run then plays again from the start, to the same result."
            )
        return None

    @contextmanager
    def writing(self, *, new: bool = False) -> Iterator["RunWriter"]:
        if new:
            check_unused(self.path)
            self.path.mkdir(parents=True, exist_ok=True)
        with locked(self.path):
            if new:
                check_unused(self.path)  # again, now that nobody else can be starting here
            yield RunWriter(self)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    lock = FileLock(folder / _LOCK)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise InputError(f"Another process is writing {folder}. Wait for it, or stop it first.") from None
    try:
        yield
    finally:
        lock.release()


def check_unused(folder: Path) -> None:
    if folder.is_file() or any(path.name != _LOCK and path.suffix != UNFINISHED for path in folder.glob("*")):
        go_on = f", or go on with: evopoker resume {folder}" if (folder / "run.json").exists() else "."
        raise InputError(f"{folder} already exists, and is never overwritten. Choose another --out{go_on}")


def history_columns(oppositions: int) -> list[str]:
    tests = [f"global{number + 1}_{which}" for number in range(oppositions) for which in ("best", "mean")]
    outside = [test + end for test in tests for end in ("", "_low", "_high")]
    return ["generation", "games", "local_best", "local_mean", "exploitability", *outside]


@dataclass(frozen=True)
class RunWriter:
    """The right to change a run, which one process holds at a time."""

    run: Run

    def describe(self, manifest: Manifest) -> None:
        write_text(self.run.path / "run.json", to_json(manifest.model_dump(mode="json")))
        write_text(self.run.path / "config.toml", _CONFIG_HEAD.format(manifest.game) + tomli_w.dumps(manifest.config))
        self.run.manifest = manifest

    def rewind(self, generation: int) -> None:
        """Drop whatever a stopped run wrote after this generation, and any result that it would outdate."""
        for name in ("result.json", "report.html"):  # the old champion stays until there is a new one
            (self.run.path / name).unlink(missing_ok=True)
        lines = [",".join(self._columns), *self.run._history_lines()[1 : generation + 1]]
        write_text(self.run.path / "history.csv", "\n".join(lines) + "\n")
        (self.run.path / "parents").mkdir(exist_ok=True)

    @property
    def _columns(self) -> list[str]:
        return history_columns(len(self.run.manifest.display.awareness))

    def add_generation(self, checkpoint: Checkpoint, parents: Mixture, row: Mapping[str, float]) -> None:
        with replacing(self.run._parents_path(checkpoint.generation)) as file:
            np.savez_compressed(file, parents=parents.genomes, weights=parents.weights)
        with (self.run.path / "history.csv").open("a", newline="", encoding="utf-8") as history:
            history.write(",".join(f"{row[name]:.12g}" if name in row else "" for name in self._columns) + "\n")
        newest, previous = (self.run.path / name for name in _CHECKPOINTS)
        if newest.exists():
            newest.replace(previous)
        counters = np.array([checkpoint.generation, checkpoint.games, checkpoint.idle])
        with replacing(newest) as file:  # uncompressed: it is soon replaced, and a chart's is large
            np.savez(file, _counters=counters, **checkpoint.state)  # type: ignore[arg-type]

    def finish(self, result: Result) -> None:
        write_text(self.run.path / "champion.json", to_json(result.player))
        write_text(self.run.path / "result.json", to_json(result.model_dump(mode="json")))


def check_replaceable(path: Path) -> None:
    """An output may replace an earlier output, but never a run's own file or anything else of the user's."""
    is_runs = (path.name in _OWN_FILES and (path.parent / "run.json").exists()) or path.parent.name == "parents"
    if path.is_dir() or (is_runs and path.exists()):
        raise InputError(f"{path} is a folder or part of a run, and is never overwritten. Choose another file.")
    if path.is_file():
        with path.open("rb") as file:
            start = file.read(20)
        if start and not start.startswith(_OUTPUT_STARTS):
            raise InputError(
                f"{path} holds something that evopoker did not export, and is never overwritten. Choose another file."
            )
