"""Writing a run's folder. Every file is replaced whole, and the checkpoint, written last, says what counts."""

import errno
import os
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from evolution.core.arrays import Array
from evolution.core.errors import InputError, resume_command
from evolution.core.players import Mixture
from evolution.files.disk import (
    UNFINISHED,
    replacing,
    to_json,
    write_text,
)
from evolution.files.outputs import CELLS, CHECKPOINTS, RECORD, start_record, write_output
from evolution.files.run_folder import Run, history_lines, parents_path
from evolution.files.run_records import Checkpoint, Manifest, Result

_LOCK, _SOFT_LOCK = ".lock", ".soft-lock"


@contextmanager
def writing(run: Run, *, new: bool = False) -> Iterator["RunWriter"]:
    """Hold the right to change the run, which one process has at a time. A `new` run's folder must be empty."""
    if new:
        check_unused(run.path)
        run.path.mkdir(parents=True, exist_ok=True)
    with locked(run.path):
        if new:
            check_unused(run.path)  # again, now that nobody else can be starting here
        start_record(run.path)
        yield RunWriter(run)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    from filelock import BaseFileLock, FileLock, SoftFileLock, Timeout  # slow to import, and only writers need it

    lock: BaseFileLock = FileLock(folder / _LOCK)
    try:
        try:
            lock.acquire(timeout=0)
        except OSError as error:
            if error.errno not in (errno.ENOLCK, errno.EOPNOTSUPP):  # network file systems that keep no locks
                raise
            lock = SoftFileLock(folder / _SOFT_LOCK)
            lock.acquire(timeout=0)
    except Timeout:
        raise InputError(f"Another process is writing {folder}. Wait for it, or stop it first.") from None
    try:
        yield
    finally:
        lock.release()


def check_unused(folder: Path) -> None:
    contents = (path for path in folder.glob("*") if path.name not in (_LOCK, _SOFT_LOCK, RECORD))
    if folder.is_file() or any(path.suffix != UNFINISHED for path in contents):
        go_on = f", or go on with: {resume_command(folder)}" if (folder / "run.json").exists() else "."
        raise InputError(f"{folder} already exists, and is never overwritten. Choose another --out{go_on}")


def _shrinks(array: Array) -> bool:
    """Whether an array is worth compressing. With real genes that all differ, compressing takes longer than playing them."""
    sample = array.ravel()[:2048].tobytes()
    return len(zlib.compress(sample, level=1)) < 2 / 3 * len(sample)


@dataclass(frozen=True)
class RunWriter:
    """The right to change a run, which one process holds at a time."""

    run: Run

    def describe(self, manifest: Manifest) -> None:
        self.write_manifest(manifest)
        write_output(self.run.path / "config.toml", manifest.config_text(), sync=True)

    def write_manifest(self, manifest: Manifest) -> None:
        write_text(self.run.path / "run.json", to_json(manifest.model_dump(mode="json")))
        self.run.manifest = manifest

    def rewind(self, generation: int) -> None:
        """Drop whatever a stopped run wrote after this generation, and any result that it would outdate."""
        for name in ("result.json", "report.html"):  # the old champion stays until there is a new one
            (self.run.path / name).unlink(missing_ok=True)
        rows = history_lines(self.run)[1 : generation + 1]
        lines = [",".join(self._columns), *rows]
        write_text(self.run.path / "history.csv", "\n".join(lines) + "\n")
        (self.run.path / "parents").mkdir(exist_ok=True)

    @property
    def _columns(self) -> list[str]:
        return self.run.manifest.display.columns

    def add_generation(
        self, checkpoint: Checkpoint, parents: Mixture, populations: Mapping[str, Array], row: Mapping[str, float]
    ) -> None:
        arrays = {"parents": parents.genomes, "weights": parents.weights, **populations}
        save = np.savez_compressed if _shrinks(max(arrays.values(), key=np.size)) else np.savez
        with replacing(parents_path(self.run, checkpoint.generation)) as file:
            save(file, **arrays)  # type: ignore[arg-type]
        with (self.run.path / "history.csv").open("a", newline="", encoding="utf-8") as history:
            history.write(self._line(row))
            history.flush()
            os.fsync(history.fileno())  # or a power cut could leave a checkpoint that the history does not reach
        newest, previous = (self.run.path / name for name in CHECKPOINTS)
        if newest.exists():
            newest.replace(previous)
        counters = np.array([checkpoint.generation, checkpoint.games, checkpoint.idle])
        with replacing(newest) as file:  # uncompressed: it is soon replaced, and a chart's is large
            np.savez(file, _counters=counters, **checkpoint.state)  # type: ignore[arg-type]

    def replace_last_row(self, row: Mapping[str, float]) -> None:
        write_text(self.run.path / "history.csv", "\n".join([*history_lines(self.run)[:-1], self._line(row)]))

    def _line(self, row: Mapping[str, float]) -> str:
        return ",".join(f"{row[name]:.12g}" if name in row else "" for name in self._columns) + "\n"

    def restore_champion(self) -> None:
        if not (self.run.path / "champion.json").exists():
            write_output(self.run.path / "champion.json", to_json(self.run.result.player), sync=True)

    def finish(self, result: Result, cell_exports: Mapping[str, Any]) -> None:
        if cell_exports:
            write_text(self.run.path / CELLS, to_json(dict(cell_exports)))
        write_output(self.run.path / "champion.json", to_json(result.player), sync=True)
        write_text(self.run.path / "result.json", to_json(result.model_dump(mode="json")))
