"""Progress on stderr: a bar on a terminal, and now and then a line in a log."""

import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from typing import TYPE_CHECKING

from rich.console import Console
from rich.progress import BarColumn, TaskProgressColumn, TextColumn, TimeElapsedColumn, TimeRemainingColumn
from rich.progress import Progress as Bar

import evolution
from evolution.cli.failures import INTERRUPTED
from evolution.cli.output import note

if TYPE_CHECKING:
    from evolution.runs.loop import Progress

_SECONDS_BETWEEN_LINES = 10


class Meter:
    def __init__(self, bar: Bar) -> None:
        self.bar, self.task = bar, bar.add_task("Starting", total=None)
        self.how_to_go_on = ""
        self.interrupted = False
        self.first: tuple[float, float] | None = None  # when progress was first known, and how far it was
        self.last_line = time.monotonic()

    def step(self, what: str, done: float | None) -> None:
        if self.interrupted:  # compiled code can swallow the first KeyboardInterrupt
            raise KeyboardInterrupt
        self.bar.update(self.task, description=what, total=None if done is None else 1, completed=done or 0)
        now = time.monotonic()
        self.first = self.first or ((now, done) if done else None)  # the first step also compiles
        if self.bar.disable and now - self.last_line >= _SECONDS_BETWEEN_LINES:
            self.last_line, left = now, ""
            if self.first and done and self.first[1] < done < 1:
                left = f": {done:.0%}, about {(now - self.first[0]) * (1 - done) / (done - self.first[1]):.0f} s left"
            note(what + left)

    def follow_run(self, progress: "Progress") -> None:
        self.how_to_go_on = f"Finished generations are saved. Go on with: evopoker resume {progress.run.path}"
        note(*progress.notes[:1])  # the rest come as warnings
        what = f"Generation {progress.generation}, {progress.games:,} games"
        self.step("Choosing and scoring the champion" if progress.done == 1 else what, progress.done)

    def follow_comparison(self, what: str, done: float | None) -> None:
        self.how_to_go_on = "Finished work is saved. Repeat the command to go on."
        self.step(what, done)

    def interrupt(self, *_: object) -> None:
        self.interrupted = True
        raise KeyboardInterrupt


@contextmanager
def metered(scheduler: str | None = None) -> Iterator[Meter]:
    """Long work: a bar, a clean stop on Ctrl-C and, with an address, a cluster's workers."""
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    clocks = TimeElapsedColumn(), TextColumn("left"), TimeRemainingColumn()
    bar = Bar(*columns, *clocks, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())
    meter = Meter(bar)
    before = signal.signal(signal.SIGINT, meter.interrupt)
    try:
        with bar, redirect_stdout(sys.stderr), nullcontext() if scheduler is None else evolution.cluster(scheduler):
            yield meter
    except BaseException as error:
        if meter.interrupted:
            note(f"Stopped. {meter.how_to_go_on}")
            raise SystemExit(INTERRUPTED) from None
        if meter.how_to_go_on:
            error.__notes__ = [meter.how_to_go_on]
        raise
    finally:
        signal.signal(signal.SIGINT, before)
