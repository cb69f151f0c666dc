"""The time left, in a log's line."""

import numba
from numba.core import event
from rich.progress import Progress as Bar

from evolution.cli import progress
from evolution.cli.compiling import is_compiling
from evolution.core.progress import Work
from evolution.turns import kernels


def meter_with_a_clock(monkeypatch):
    clock = {"now": 0}
    monkeypatch.setattr(progress.time, "monotonic", lambda: clock["now"])
    return progress.Meter(Bar(disable=True), "Starting"), clock


def test_the_time_before_the_first_progress_does_not_count(monkeypatch):
    meter, clock = meter_with_a_clock(monkeypatch)
    for clock["now"], done in [(0, 0), (60, 0.1), (70, 0.2)]:
        meter.step("Training", done)
    assert meter.line() == "Training: 20%, about 80 s left"


def test_earlier_work_does_not_set_the_pace_of_the_next(monkeypatch):
    meter, clock = meter_with_a_clock(monkeypatch)
    for clock["now"], done in [(0, 0.2), (100, 1)]:
        meter.step("Training", done)
    meter.step("Playing", None)
    for clock["now"], games in [(101, 10), (103, 30)]:
        meter.follow_work(Work("games", games, 100))
    assert meter.line() == "Playing: 30 of 100 games, about 7 s left"


def test_a_line_has_one_count_and_one_estimate(monkeypatch):
    meter, clock = meter_with_a_clock(monkeypatch)
    meter.step("Generation 0", 0)
    meter.follow_work(Work("games", 10, 100))
    assert meter.line() == "Generation 0: 10 of 100 games in this step, 0 s so far"
    for what, expected in (
        ("Training", "Training: 50%, about 20 s left"),
        ("2 of 4 runs", "2 of 4 runs: about 20 s left"),
    ):
        for clock["now"], done in [(10, 0.25), (20, 0.5)]:
            meter.step(what, done)
        meter.follow_work(Work("games", 10, 100))
        assert meter.line() == expected


def test_only_our_own_compiling_is_said_to_happen_once(monkeypatch):
    meter, _ = meter_with_a_clock(monkeypatch)
    assert not is_compiling()
    for function, is_ours in ((kernels.draws, True), (numba.njit(lambda: 0), False)):
        with event.trigger_event("numba:compile", data={"dispatcher": function}):
            assert is_compiling() == is_ours
        assert not is_compiling()
    meter.is_compiling = True
    assert meter.line() == "Compiling kernels (first use only; they are then kept): 0 s so far"
