import errno
import itertools
import multiprocessing
import os
import random
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from joblib import parallel_config
from joblib.externals.loky.process_executor import TerminatedWorkerError
from tiny import EVERY_METHOD, stored, tiny, write_tiny

from evolution import evolve, export, resume
from evolution.play import pools

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and fork")


def go_on(game, config, path):
    if (path / "run.json").exists():
        resume(path, plots=None, jobs=1)
    else:
        evolve(game, config=config, generations=8, out=path, plots=None, jobs=1)


@posix_only
@pytest.mark.parametrize(
    ("game", "config"), [EVERY_METHOD[0], *(pytest.param(*case, marks=pytest.mark.slow) for case in EVERY_METHOD[1:])]
)
@pytest.mark.filterwarnings("ignore:.*fork")
def test_runs_killed_at_random_moments_end_with_the_same_bytes(tmp_path, game, config):
    """Ten kills a case, and so 150 in all."""
    go_on(game, config, tmp_path / "warm")
    started = time.perf_counter()
    go_on(game, config, tmp_path / "unbroken")
    span, source, kills = time.perf_counter() - started, random.Random(0), 0
    for attempt in range(100):
        path, exit_code = tmp_path / str(attempt), None
        while exit_code != 0:
            child = multiprocessing.get_context("fork").Process(target=go_on, args=(game, config, path))
            child.start()
            child.join(source.uniform(0, span) if kills < 10 else 120)
            child.kill()
            child.join()
            exit_code, kills = child.exitcode, kills + (child.exitcode != 0)
            assert exit_code in (0, -signal.SIGKILL) and kills <= 10
        assert stored(path) == stored(tmp_path / "unbroken")
        if kills == 10:
            return
    pytest.fail("the runs always finished before their kills")


def test_a_full_disk_at_any_write_loses_at_most_a_generation(evopoker, tmp_path, monkeypatch):
    config, sync = write_tiny(tmp_path / "c.toml", generations=2), os.fsync
    expected = stored(evolve(config=config, out=tmp_path / "unbroken", plots=None).path)
    for failing in range(3, 11):
        calls = itertools.count()

        def fsync(file, calls=calls, failing=failing):
            if next(calls) == failing:
                raise OSError(errno.ENOSPC, "No space left on device")
            sync(file)

        monkeypatch.setattr(os, "fsync", fsync)
        answer = evopoker(f"evolve --config c.toml --out {failing}")
        assert (answer.code, "No space left" in answer.err, f"evopoker resume {failing}" in answer.err) == (
            1,
            True,
            True,
        )
        assert stored(resume(Path(str(failing)), plots=None).path) == expected


@posix_only
def test_ctrl_c_stops_cleanly(tmp_path):
    write_tiny(tmp_path / "c.toml", generations=100_000)
    command = [sys.executable, "-m", "evolution", "evolve", "--config", "c.toml", "--out", "run"]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        deadline = time.monotonic() + 120
        while not (tmp_path / "run/checkpoint.npz").exists() and time.monotonic() < deadline:
            time.sleep(0.05)
        child.send_signal(signal.SIGINT)
        _, err = child.communicate(timeout=60)
    assert (child.returncode, "evopoker resume run" in err, "Traceback" in err) == (130, True, False)
    reached = len((tmp_path / "run/history.csv").read_text().splitlines())
    assert resume(tmp_path / "run", generations=reached, plots=None).result.generations == reached


@pytest.mark.slow
def test_a_killed_local_worker_stops_the_run_and_says_how_to_go_on(tmp_path):
    config = tiny(tournaments=3000, generations=30)
    for workers in list(pools._processes):  # the idle processes of an earlier test are no workers of this run
        pools.end_processes(workers)

    def kill_a_worker(progress):
        """In every generation, since a worker that dies while it is idle is only replaced."""
        if progress.generation >= 2:
            threading.Timer(0.01, multiprocessing.active_children()[0].terminate).start()

    with parallel_config(backend="loky"), pytest.raises(TerminatedWorkerError) as error:
        evolve(config=config, out=tmp_path / "run", jobs=2, progress=kill_a_worker)
    assert "evopoker resume" in error.value.__notes__[0]
    assert export(resume(tmp_path / "run", plots=None)) == export(
        evolve(config=config, out=tmp_path / "unbroken", plots=None)
    )


@pytest.mark.slow
def test_kernels_compile_where_no_cache_can_be_written(tmp_path):
    code = (
        "import tempfile\n"
        "def refuse(*arguments, **options): raise PermissionError\n"
        "tempfile.TemporaryFile = refuse\n"  # how numba probes each place for its cache
        "from poker.holdem.cards.evaluator import strengths, _rate\n"
        "print(strengths([[48, 44, 40, 36, 32, 1, 2]])[0], type(_rate._cache).__name__)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True, timeout=120).split() == [
        "7462",
        "NullCache",
    ]


STRENGTH = "from poker.holdem.cards.evaluator import strengths; print(strengths([[48, 44, 40, 36, 32, 1, 2]])[0])"


@pytest.mark.slow
def test_a_damaged_or_full_compile_cache_only_costs_time(tmp_path):
    def strength(before=""):
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
        return subprocess.check_output(
            [sys.executable, "-c", before + STRENGTH], env=environment, text=True, timeout=120
        )

    assert strength() == "7462\n"
    (cached,) = tmp_path.rglob("*.nb?")
    cached.write_bytes(cached.read_bytes()[:500])
    full = "import resource, signal; signal.signal(signal.SIGXFSZ, signal.SIG_IGN); resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99)); "
    assert (strength(full if os.name == "posix" else ""), strength()) == ("7462\n",) * 2
    assert cached.stat().st_size > 500
