"""Whole runs, each played and judged by one worker. A cluster's workers need no shared disk."""

import os
import uuid
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, nullcontext, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from joblib.externals.loky import get_reusable_executor
from joblib.externals.loky.process_executor import BrokenProcessPool

from evolution.core.progress import OnProgress
from evolution.core.registry import add_part, registered_parts
from evolution.files.disk import replacing
from evolution.files.run_folder import Run
from evolution.files.run_records import Manifest
from evolution.files.run_writer import writing
from evolution.play.cluster import check_version, installed_version
from evolution.play.workers import check_jobs, is_on_cluster, is_orphan, spread, worker_count
from evolution.runs.judgements import Judge
from evolution.runs.launching import go_on, reopen
from evolution.runs.memory_needs import runs_that_fit

_ATTEMPTS = 3  # when local workers keep being killed
_stopped: set[str] = set()  # comparisons whose threads must give up
Files = dict[str, bytes]


@dataclass(frozen=True)
class Job:
    run: Run
    manifest: Manifest
    judge: Judge
    calibrates: bool = False  # the judge must also be tried on a leak that is planted in the result

    @property
    def is_done(self) -> bool:
        judgement = self.judge.stored_judgement(self.run) if self.run.is_finished else None
        return judgement is not None and (judgement.is_calibrated or not self.calibrates)

    def carry_out(self, jobs: int, tick: Callable[..., None]) -> None:
        is_new = not (self.run.path / "run.json").exists()
        if is_new or not self.run.generations:  # one that failed at once may be for a part that has been mended since
            with writing(self.run, new=is_new) as writer:
                writer.describe(self.manifest)
        if not self.run.is_finished:
            go_on(self.run, reopen(self.run, {}, jobs), self.run.manifest, {}, tick)
        if not self.is_done:
            self.judge.judge(self.run, jobs, tick, calibrates=self.calibrates)

    def registered_parts(self) -> dict[tuple[str, str], Any]:
        """The parts that it needs and that were registered in this process."""
        documents = [document for table in self.manifest.players.values() for document in table]
        names = [self.manifest.game, self.judge.genome]
        names += [value for table in self.manifest.evolution_tables for value in table.values()]
        names += [*self.manifest.display.measures, *self.manifest.config["game"].values()]
        names += [name for player in documents for name in (player.get("genome"), *player.get("script", {}).values())]
        return registered_parts([name for name in names if isinstance(name, str)])


@dataclass(frozen=True)
class Shipment:
    """A job, as it is sent to a worker."""

    number: int
    job: Job
    parts: dict[tuple[str, str], Any]
    files: Files | None  # what the run's folder holds so far, for a worker on another machine
    jobs: int
    version: str
    launcher: int  # its process
    comparison: str  # an id, by which its threads are stopped


class Reply(NamedTuple):
    number: int
    files: Files
    error: Exception | None


def carry_out_all(jobs: Sequence[Job], workers: int | None, progress: OnProgress) -> dict[int, Exception]:
    """Play and judge the jobs, and return the failures by each job's place. One failure does not stop the others."""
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
                if error:
                    failures[number] = error
                waiting.remove(number)
                report()
    return failures | {number: RuntimeError(f"its worker was killed {_ATTEMPTS} times") for number in waiting}


def _replies(jobs: Sequence[Job], numbers: list[int], workers: int | None) -> Generator[Reply, None, None]:
    if not numbers:
        return
    parts = {number: jobs[number].registered_parts() for number in numbers}
    # Processes let Python run in parallel too, but cannot be sure to import a class that was registered here.
    prefer = "threads" if any(parts.values()) else "processes"
    is_remote, comparison = is_on_cluster(), uuid.uuid4().hex
    available = worker_count(workers, prefer)
    at_once = min(available, len(numbers))
    if not is_remote and any(getattr(part, "python_code", None) for part in parts[numbers[0]].values()):
        at_once = 1  # a game in Python gains nothing from threads, so each run in turn shares it among processes
    elif not is_remote:
        at_once = runs_that_fit([jobs[number].manifest for number in numbers], at_once)
    jobs_each = 1 if is_remote else max(available // at_once, 1)

    def shipment(number: int) -> Shipment:
        files = _read(jobs[number].run.path) if is_remote else None
        return Shipment(
            number, jobs[number], parts[number], files, jobs_each, installed_version(), os.getpid(), comparison
        )

    try:
        yield from spread(_carry_out, map(shipment, numbers), jobs=at_once, prefer=prefer, in_order=False)
    except BaseException:
        _stopped.add(comparison)
        raise
    finally:
        has_processes = prefer == "processes" and not is_remote and at_once > 1
        if has_processes and any(jobs[number].manifest.digests for number in numbers):
            get_reusable_executor(reuse=True).shutdown()  # or it would keep a user's module as it was before an edit


def _carry_out(shipment: Shipment) -> Reply:
    parent = os.getppid()

    def tick(*_: object) -> None:
        if shipment.comparison in _stopped:
            raise InterruptedError("the comparison was stopped")
        if is_orphan(shipment.launcher, parent):  # nobody would ever stop this process
            os._exit(1)

    with TemporaryDirectory() if shipment.files is not None else nullcontext() as folder:
        job = replace(shipment.job, run=Run(folder)) if folder else shipment.job
        try:
            check_version(shipment.version, installed_version())
            for (kind, name), part in shipment.parts.items():
                add_part(kind, name, part)
            _store(job.run.path, shipment.files or {})
            job.carry_out(shipment.jobs, tick)
            failure = None
        except Exception as error:
            failure = error
        return Reply(shipment.number, _read(job.run.path) if folder else {}, failure)


def _read(folder: Path) -> Files:
    paths = (path for path in folder.rglob("*") if path.is_file() and not path.name.startswith("."))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _store(folder: Path, files: Files) -> None:
    """Write a worker's files, in an order that leaves a run that can be resumed wherever the writing is cut short."""
    if not files:
        return
    last = ["history.csv", "checkpoint.previous.npz", "checkpoint.npz", "champion.json", "result.json", "judged.json"]
    for name in sorted(files, key=lambda name: (name != "run.json", last.index(name) if name in last else -1)):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with replacing(folder / name, sync=name in last) as file:
            file.write(files[name])
