"""Progress on stderr: a bar on a terminal, and now and then a line in a log."""

import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from typing import TYPE_CHECKING, NamedTuple

import evolution
from evolution.cli.compiling import is_compiling
from evolution.cli.failures import INTERRUPTED
from evolution.cli.output import note
from evolution.core.progress import Work, in_words, work_listener
from evolution.core.text import printable

if TYPE_CHECKING:
    from rich.progress import Progress as Bar

    from evolution.runs.progress import Progress

_SECONDS_TO_FIRST_LINE, _SECONDS_BETWEEN_LINES, _SECONDS_BETWEEN_LOOKS = 2, 10, 0.1
_COMPILING = "Compiling kernels (first use only; they are then kept)"
_MOST_MEASURES = 4


class _Mark(NamedTuple):
    time: float
    share: float


class Meter:
    def __init__(self, bar: "Bar", what: str) -> None:
        self.bar, self.task = bar, bar.add_task(what, total=None)
        self.how_to_go_on = ""
        self.interrupted = self.is_compiling = False
        self.what = what
        self.done: float | None = None
        self.work: Work | None = None
        self.started = time.monotonic()
        self.first: _Mark | None = None  # when progress in the present work was first known
        self.last_share = 0.0

    def step(self, what: str, done: float | None) -> None:
        self.what, self.done, self.work = what, done, None
        self._moved()

    def follow_work(self, work: Work) -> None:
        self.work = work
        self._moved()

    def _moved(self) -> None:
        if self.interrupted:  # compiled code can swallow the first KeyboardInterrupt
            raise KeyboardInterrupt
        share = self.share or 0
        if share < self.last_share:  # other work has begun, at a pace of its own
            self.first = None
        if self.first is None and share:  # not from the start, since the first step also compiles
            self.first = _Mark(time.monotonic(), share)
        self.last_share = share
        if not self.bar.disable:
            self._draw()

    def _draw(self) -> None:
        what, total = _COMPILING if self.is_compiling else self.what, None if self.share is None else 1
        self.bar.update(self.task, description=what, total=total, completed=self.share or 0)

    @property
    def share(self) -> float | None:
        """The share done of the whole command, if that is known, and else of the piece of work under way."""
        return self.work.done / self.work.total if self.done is None and self.work else self.done

    def line(self) -> str:
        """What is being done, with one count and one estimate of the time left."""
        now, share = time.monotonic(), self.share
        so_far = f"{in_words(now - self.started)} so far"
        if self.is_compiling:
            return f"{_COMPILING}: {so_far}"
        count = []
        if not self.done and self.work and self.work.done < self.work.total:  # nothing else tells of progress yet
            count = [f"{self.work.done:,} of {self.work.total:,} {self.work.unit}" + " in this step" * (self.done == 0)]
        elif share and share < 1 and not any(map(str.isdigit, self.what)):
            count = [f"{share:.0%}"]
        if not (self.first and share and self.first.share < share < 1):
            return f"{self.what}: {', '.join([*count, so_far])}"
        seconds_left = (now - self.first.time) * (1 - share) / (share - self.first.share)
        return f"{self.what}: {', '.join([*count, f'about {in_words(seconds_left)} left'])}"

    def watch_until(self, finished: threading.Event) -> None:
        """Say when compiling begins and, with no bar, print a line now and then. It has a thread, so no step is silent."""
        next_line, has_said = self.started + _SECONDS_TO_FIRST_LINE, False
        while not finished.wait(_SECONDS_BETWEEN_LOOKS):
            was_compiling, self.is_compiling, now = self.is_compiling, is_compiling(), time.monotonic()
            if self.is_compiling and self.first:  # that time says nothing of the work's pace
                self.first = self.first._replace(time=self.first.time + _SECONDS_BETWEEN_LOOKS)
            if not self.bar.disable:
                if was_compiling != self.is_compiling:
                    self._draw()
            elif now >= next_line or (
                self.is_compiling and not has_said and now > self.started + _SECONDS_TO_FIRST_LINE
            ):
                note(self.line())
                next_line, has_said = now + _SECONDS_BETWEEN_LINES, has_said or self.is_compiling

    def follow_run(self, progress: "Progress") -> None:
        from evolution.core.errors import resume_command, shorten

        self.how_to_go_on = f"Finished generations are saved. Go on with: {resume_command(progress.run.path)}"
        note(*progress.notes[:1])  # the rest come as warnings
        style = "z.1%" if progress.run.manifest.display.is_share else "+z.3f"
        tests = [f"{shorten(name, 20)} {payoff:{style}}" for name, payoff in progress.global_fitness.items()]
        what = f"Generation {progress.generation}"
        if tests:
            what += printable(f", against {', '.join(tests[:3])}")
        for name, value in list(progress.measures.items())[:_MOST_MEASURES]:
            what += printable(f", {shorten(name, 30)} {value:z.3g}")
        self.step("Choosing and scoring the champion" if progress.done == 1 else what, progress.done)

    def follow_comparison(self, what: str, done: float | None) -> None:
        self.how_to_go_on = "Finished work is saved. Repeat the command to go on."
        self.step(what, done)

    def interrupt(self, *_: object) -> None:
        self.interrupted = True
        raise KeyboardInterrupt


@contextmanager
def metered(cluster_address: str | None = None, *, what: str) -> Iterator[Meter]:
    """Show the progress of long work, and stop cleanly on Ctrl-C. With an address, use that cluster's workers."""
    from rich.console import Console  # slow to import, and `--help` does not wait for it
    from rich.progress import BarColumn, TaskProgressColumn, TextColumn, TimeElapsedColumn, TimeRemainingColumn
    from rich.progress import Progress as Bar

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    clocks = TimeElapsedColumn(), TextColumn("left"), TimeRemainingColumn()
    bar = Bar(*columns, *clocks, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())
    meter, finished = Meter(bar, what), threading.Event()
    before, listening = signal.signal(signal.SIGINT, meter.interrupt), work_listener.set(meter.follow_work)
    threading.Thread(target=meter.watch_until, args=[finished], daemon=True).start()
    try:
        workers = nullcontext() if cluster_address is None else evolution.cluster(cluster_address)
        with bar, redirect_stdout(sys.stderr), workers:
            yield meter
    except BaseException as error:
        if meter.interrupted:
            note(f"Stopped. {meter.how_to_go_on}")
            raise SystemExit(INTERRUPTED) from None
        if meter.how_to_go_on and meter.how_to_go_on not in getattr(error, "__notes__", ()):
            error.add_note(meter.how_to_go_on)
        raise
    finally:
        finished.set()
        work_listener.reset(listening)
        signal.signal(signal.SIGINT, before)
