"""Whole runs, each played and judged by one worker. A cluster's workers need no shared disk."""

import os
import uuid
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, nullcontext, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from joblib.externals.loky.process_executor import BrokenProcessPool
from pydantic import BaseModel

from evolution.analysis.exploiter import invade
from evolution.core.errors import validated
from evolution.core.fallbacks import with_genome
from evolution.core.progress import OnProgress
from evolution.core.registry import add_part, registered_parts
from evolution.core.seeds import Seed
from evolution.play.cluster import check_version, own_version
from evolution.play.runner import GameRunner
from evolution.play.workers import check_jobs, is_on_cluster, spread, worker_count
from evolution.runs.exports import from_document
from evolution.runs.files import read_json, replacing, to_json, write_text
from evolution.runs.folder import Manifest, Run
from evolution.runs.launching import go_on

_ATTEMPTS = 3  # when local workers keep being killed
_stopped: set[str] = set()  # comparisons whose threads must give up
Files = dict[str, bytes]


class Judgement(BaseModel):
    """What the judge won against a run's result."""

    format: int = 1
    mean: float
    low: float
    high: float
    is_copy: bool | None = None  # the exploiter found nothing, and played a copy of the result. Release 0.1 did not say


@dataclass(frozen=True)
class Job:
    run: Run
    manifest: Manifest
    judge_budget: int
    judge_genome: str | None

    @property
    def is_done(self) -> bool:
        return self.run.is_finished and (
            self.run.result.exploitability is not None or (self.run.path / "judged.json").exists()
        )

    def judgement(self) -> Judgement:
        if (exact := self.run.result.exploitability) is not None:
            return Judgement(mean=exact, low=exact, high=exact, is_copy=False)
        path = self.run.path / "judged.json"
        return validated(Judgement, read_json(path), str(path))

    def carry_out(self, jobs: int, tick: Callable[..., None]) -> None:
        if not (self.run.path / "run.json").exists():
            with self.run.writing(new=True) as writer:
                writer.describe(self.manifest)
        if not self.run.is_finished:
            go_on(self.run, {}, jobs, tick)
        if not self.is_done:
            arena, player = from_document(self.run.result.player, name="result", place=str(self.run.path))
            arena = with_genome(arena, self.judge_genome or arena.genome)
            seed, fresh = (
                Seed(self.manifest.config["evolution"]["seed"]) / "judge",
                min(self.judge_budget, arena.games_to_score_invader),
            )
            found = invade(
                GameRunner(arena, jobs),
                player,
                budget=self.judge_budget,
                seed=seed,
                games_to_score=fresh,
                progress=tick,
            )
            judgement = Judgement(**found.score.payoff.as_json(), is_copy=found.is_copy)
            write_text(self.run.path / "judged.json", to_json(judgement.model_dump()))

    def own_parts(self) -> dict[tuple[str, str], Any]:
        """The parts that it needs and that were registered in this process."""
        documents = [document for side in self.manifest.players.values() for document in side]
        names = [self.manifest.game, self.judge_genome, *self.manifest.config["evolution"].values()]
        names += [name for own in documents for name in (own.get("genome"), *own.get("script", {}).values())]
        return registered_parts([name for name in names if isinstance(name, str)])


@dataclass(frozen=True)
class Order:
    """A job, as it is sent to a worker."""

    number: int
    job: Job
    parts: dict[tuple[str, str], Any]
    files: Files | None  # what the run's folder holds so far, for a worker on another machine
    jobs: int
    version: str
    launcher: int  # its process
    batch: str


class Reply(NamedTuple):
    number: int
    files: Files
    error: Exception | None


def carry_out_all(jobs: Sequence[Job], workers: int | None, progress: OnProgress) -> dict[int, Exception]:
    """Returns the failures, by the job's place. One failure does not stop the other jobs."""
    check_jobs(workers)
    failures: dict[int, Exception] = {}
    waiting = {number for number, job in enumerate(jobs) if not job.is_done}

    def report() -> None:
        progress(f"{len(jobs) - len(waiting)} of {len(jobs)} runs finished", 1 - len(waiting) / len(jobs))

    report()
    for _ in range(_ATTEMPTS):
        # A killed process takes joblib's whole pool with it. The other runs go on from their checkpoints.
        with suppress(BrokenProcessPool), closing(_replies(jobs, sorted(waiting), workers)) as replies:
            for number, files, error in replies:
                _store(jobs[number].run.path, files)
                failures |= {number: error} if error else {}
                waiting.remove(number)
                report()
    return failures | {number: RuntimeError(f"its worker was killed {_ATTEMPTS} times") for number in waiting}


def _replies(jobs: Sequence[Job], numbers: list[int], workers: int | None) -> Generator[Reply, None, None]:
    if not numbers:
        return
    parts = {number: jobs[number].own_parts() for number in numbers}
    # Processes let Python run in parallel too, but cannot be sure to import a class that was registered here.
    prefer, is_remote, batch = "threads" if any(parts.values()) else "processes", is_on_cluster(), uuid.uuid4().hex
    available = worker_count(workers, prefer)
    each = 1 if is_remote else max(available // len(numbers), 1)

    def order(number: int) -> Order:
        files = _read(jobs[number].run.path) if is_remote else None
        return Order(number, jobs[number], parts[number], files, each, own_version(), os.getpid(), batch)

    try:
        yield from spread(
            _carry_out, map(order, numbers), jobs=min(available, len(numbers)), prefer=prefer, in_order=False
        )
    except BaseException:
        _stopped.add(batch)
        raise


def _carry_out(order: Order) -> Reply:
    parent = os.getppid()

    def tick(*_: object) -> None:
        if order.batch in _stopped:
            raise InterruptedError("the comparison was stopped")
        if parent == order.launcher != os.getppid():  # it was killed, and nobody would ever stop this process
            os._exit(1)

    with TemporaryDirectory() if order.files is not None else nullcontext() as folder:
        job = replace(order.job, run=Run(folder)) if folder else order.job
        try:
            check_version(order.version, own_version())
            for (kind, name), part in order.parts.items():
                add_part(kind, name, part)
            _store(job.run.path, order.files or {})
            job.carry_out(order.jobs, tick)
            failure = None
        except Exception as error:
            failure = error
        return Reply(order.number, _read(job.run.path) if folder else {}, failure)


def _read(folder: Path) -> Files:
    paths = (path for path in folder.rglob("*") if path.is_file() and not path.name.startswith("."))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _store(folder: Path, files: Files) -> None:
    """In an order that leaves a run that can be resumed, wherever it is cut short."""
    if not files:
        return
    last = ["history.csv", "checkpoint.previous.npz", "checkpoint.npz", "champion.json", "result.json", "judged.json"]
    for name in sorted(files, key=lambda name: (name != "run.json", last.index(name) if name in last else -1)):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with replacing(folder / name, sync=name in last) as file:
            file.write(files[name])
