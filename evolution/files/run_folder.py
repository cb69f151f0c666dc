"""A run on disk. Every file is replaced whole, and the checkpoint, written last, says what counts."""

import errno
import os
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import tomli_w
from pydantic import BaseModel, Field, model_validator

from evolution.core.arrays import Array
from evolution.core.errors import InputError, resume_command, shorten, validated
from evolution.core.findings import Section
from evolution.core.players import GenomeKind, Mixture
from evolution.core.style_maps import StyleMap
from evolution.files import migrations
from evolution.files.disk import (
    CONFIG_HEAD,
    UNFINISHED,
    check_format,
    read_json,
    read_text,
    replacing,
    to_json,
    write_text,
)
from evolution.files.history import history_columns, parse_history, role_columns
from evolution.files.outputs import CELLS, CHECKPOINTS, RECORD, start_record, write_output

FORMAT = 3
POPULATION_BYTES = 10**8  # the most that a run keeps of its populations' genomes
BUDGET_SLACK = 0.05  # a gap in games, as a share, that is too small to mention
_LOCK, _SOFT_LOCK = ".lock", ".soft-lock"
_CONFIG_HEAD = CONFIG_HEAD + ", for `evopoker evolve {} --config`. `resume` reads run.json instead.\n"
_DAMAGE = (zipfile.BadZipFile, zlib.error, ValueError, KeyError, EOFError, NotImplementedError, RuntimeError)


class Display(BaseModel):
    """What the plots need to know of the game."""

    payoff_name: str
    game_name: str
    is_share: bool
    par: float
    has_par: bool = True  # equals get `par`, as they need not where a table's total varies
    gene_labels: list[str]  # empty where the genes are too many to plot
    gene_lows: list[float]
    gene_highs: list[float]
    awareness: list[str]
    roles: list[str] = Field(default_factory=list)  # those that have columns of their own in the history
    measures: list[str] = Field(default_factory=list)
    answer_note: str = ""  # a sentence, if the result passes over what the matchmaking keeps
    settings: str = ""  # the game's, in words
    about: dict[str, str] = Field(default_factory=dict)  # the built-in players that the run names

    @property
    def columns(self) -> list[str]:
        """Those of the history."""
        return history_columns(len(self.awareness), self.roles, self.measures)

    @property
    def measure_names(self) -> list[str]:
        """Each measure's own and, with several roles, those of its columns."""
        return list(dict.fromkeys(each for name in self.measures for each in (name, *role_columns(name, self.roles))))

    def curve(self, history: Mapping[str, Array], name: str) -> Array | None:
        """A column of the history or, for a measure that has one for each role, their mean."""
        if name in self.measures:
            return np.asarray(np.mean([history[column] for column in role_columns(name, self.roles)], axis=0))
        return history.get(name)

    @model_validator(mode="after")
    def _has_every_bound(self) -> "Display":
        if not len(self.gene_labels) == len(self.gene_lows) == len(self.gene_highs):
            raise ValueError("its genes' labels, lows and highs differ in number. Restore it from a copy of the run")
        return self


class Manifest(BaseModel):
    format: int = FORMAT
    game: str
    rules_version: int
    versions: dict[str, str]
    config: dict[str, Any]
    players: dict[str, list[dict[str, Any]]]  # everyone whom the configuration names, so that no file is needed again
    groups: list[str] = Field(default_factory=list)  # those of the names whose players each fill a table
    display: Display
    digests: dict[str, str] | None = None  # of a user's parts and files, if they were recorded
    opened: dict[str, str] | None = None  # digests by path, of what a user's parts were seen to open
    changes: list[str] = Field(default_factory=list)  # to those, with which it was allowed to go on
    sources: dict[str, str] = Field(default_factory=dict)  # the layer that gave each setting, as in "evolution.seed"

    @property
    def evolution_tables(self) -> list[dict[str, Any]]:
        """[evolution], and each [evolution.roles.NAME]."""
        roles = self.config["evolution"].get("roles")
        by_role = roles.values() if isinstance(roles, dict) else ()
        return [self.config["evolution"], *(table for table in by_role if isinstance(table, dict))]

    def config_text(self) -> str:
        """config.toml: every setting, with a comment that names the layer that gave it."""
        lines, table = [], ""
        for line in tomli_w.dumps(self.config).split("\n"):
            table = line.strip("[]") if line.startswith("[") else table
            source = self.sources.get(f"{table}.{line.partition(' = ')[0]}".replace('"', ""))
            lines.append(f"{line}  # {' '.join(source.split())}" if source else line)
        return _CONFIG_HEAD.format(self.game) + "\n".join(lines)


class FinalScore(BaseModel):
    """The result against one opposition, on fresh deals."""

    against: str
    met_in_selection: bool
    figures: dict[str, int | float]
    summary: str
    remarks: list[str]
    mean: float | None
    share: float | None = None  # of the games in selection, for a table that was drawn
    roles: dict[str, str] = Field(default_factory=dict)  # each role's `summary`, if there are several

    @property
    def is_exact(self) -> bool:
        return self.figures.get("low") == self.figures.get("high")


class Result(BaseModel):
    format: int = FORMAT
    generations: int
    games: int
    player: dict[str, Any]
    exploitability: float | None = None
    scores: list[FinalScore]
    over_tables: FinalScore | None = None  # the weighted mean, if several were drawn from
    portrait: Section
    maps: list[StyleMap] = Field(default_factory=list)  # of `map-elites`: one for each role


@dataclass(frozen=True)
class Checkpoint:
    generation: int
    games: int
    idle: int
    state: dict[str, Array]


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
        """Whether it has a result."""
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
        """The exports of those cells of its maps, each by the `name` that `result.maps` gives it."""
        path = self.path / CELLS
        stored = read_json(path) if path.is_file() else {}
        if missing := [name for name in names if not isinstance(stored.get(name), dict)]:
            raise InputError(
                f"{path} has no cell {shorten(missing[0])}. Restore it from a copy, or delete result.json and go on "
                f"with: {resume_command(self.path)}"
            )
        return [stored[name] for name in names]

    def has_result_for(self, generation: int) -> bool:
        """Whether it finished at this generation."""
        try:
            return self.result.generations == generation
        except InputError:
            return False

    def _read(self, name: str) -> dict[str, Any]:
        document = read_json(self.path / name)
        check_format(document, FORMAT, str(self.path / name))
        return document

    @property
    def generations(self) -> int:
        """How many it has played so far."""
        return max(len(self._history_lines()) - 1, 0)

    def history(self) -> dict[str, Array]:
        """Each column of history.csv, of shape (generations so far,), with NaN where a generation has no figure."""
        return parse_history(self._history_lines(), self.manifest.display.columns, self.path / "history.csv")

    def _history_lines(self) -> list[str]:
        path = self.path / "history.csv"
        *lines, rest = read_text(path, 2**30).split("\n") if path.exists() else [""]
        if self.is_finished:  # otherwise, what follows the last line break is a row that a kill cut short
            lines.append(rest)
        return migrations.history([line.rstrip("\r") for line in lines if line.strip()])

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
        if (
            not isinstance(generation, int | np.integer)
            or generation < 1
            or not self._parents_path(generation).exists()
        ):
            self._check_generation(generation)
        path = self._parents_path(generation)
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

    def _check_generation(self, generation: object) -> None:
        if self.manifest and not (isinstance(generation, int | np.integer) and 1 <= generation <= self.generations):
            raise InputError(
                f"There is no generation {generation!r}: {self.path} has played {self.generations}. Count them from 1."
            )

    def _parents_path(self, generation: int) -> Path:
        return self.path / "parents" / f"{generation:06}.npz"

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

    @contextmanager
    def writing(self, *, new: bool = False) -> Iterator["RunWriter"]:
        """Hold the right to change it, which one process has at a time. A `new` run's folder must be empty."""
        if new:
            check_unused(self.path)
            self.path.mkdir(parents=True, exist_ok=True)
        with locked(self.path):
            if new:
                check_unused(self.path)  # again, now that nobody else can be starting here
            start_record(self.path)
            yield RunWriter(self)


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
    if folder.is_file() or any(
        path.name not in (_LOCK, _SOFT_LOCK, RECORD) and path.suffix != UNFINISHED for path in folder.glob("*")
    ):
        go_on = f", or go on with: {resume_command(folder)}" if (folder / "run.json").exists() else "."
        raise InputError(f"{folder} already exists, and is never overwritten. Choose another --out{go_on}")


def _shrinks(array: Array) -> bool:
    """Whether it is worth compressing. With real genes that all differ, that takes longer than playing them."""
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
        rows = self.run._history_lines()[1 : generation + 1]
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
        with replacing(self.run._parents_path(checkpoint.generation)) as file:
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
        write_text(self.run.path / "history.csv", "\n".join([*self.run._history_lines()[:-1], self._line(row)]))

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
