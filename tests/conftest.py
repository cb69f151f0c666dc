import gc
import io
import json
import os
import shutil
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from joblib import parallel_config
from matplotlib.figure import Figure

from evolution.analysis.invader_training import Stage
from evolution.cli import make_app
from evolution.cli.failures import run_guarded
from evolution.core.findings import LinePlot, Picture
from evolution.reporting.drawing import canvas_of, render
from evolution.runs import loop

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
gc.set_threshold(100_000)  # as the command does: the libraries and the compiler make millions of objects that last

# These compile most of Hold'em's kernels, and those compile none.
COMPILING = (
    "tests/test_docs.py",
    "tests/test_promises.py",
    "tests/poker/holdem/engine",
    "tests/poker/holdem/strategies",
)
NOT_COMPILING = ("kuhn", "newman", "sum_poker", "matrix", "classic", "openspiel", "/text/", "/cards/", "own_results")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Two workers start at the top and at the middle. One compiles Hold'em while the other has no need of it."""
    if any(item.get_closest_marker("slow") for item in items):  # those keep the order that they were asked in
        return
    first = [item for item in items if item.nodeid.startswith(COMPILING)]
    rest = [item for item in items if not item.nodeid.startswith(COMPILING)]
    middle = [item for item in rest if any(word in item.nodeid.split("::")[0] for word in NOT_COMPILING)]
    placed = set(middle)
    others = [item for item in rest if item not in placed]
    gap = max(len(items) // 2 - len(first), 0)
    items[:] = [*first, *others[:gap], *middle, *others[gap:]]


def pytest_sessionfinish():
    gc.freeze()  # or pytest's last collections go through all of those objects, several times


@dataclass
class Answer:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)

    def refuses(self, *words):
        return self.code == 2 and all(word in self.err for word in words)


@pytest.fixture
def evopoker(tmp_path, monkeypatch):
    """The command, run in this process in an empty folder. Text is split on spaces; other arguments are not."""
    monkeypatch.chdir(tmp_path)

    def run(words, *more):
        out, err, code = io.StringIO(), io.StringIO(), 0
        with redirect_stdout(out), redirect_stderr(err):
            try:
                run_guarded(lambda: make_app()([*words.split(), *map(str, more)], prog_name="evopoker"))
            except SystemExit as stop:
                code = stop.code
        return Answer(code, out.getvalue(), err.getvalue())

    return run


@pytest.fixture(autouse=True)
def empty_registry(monkeypatch):
    """What a test registers is forgotten afterwards."""
    monkeypatch.setattr("evolution.core.registry._registered", {})


@pytest.fixture(autouse=True)
def no_waiting_for_the_disk(monkeypatch):
    """Only a power cut could tell. The tests of syncing put in their own."""
    monkeypatch.setattr(os, "fsync", lambda file: None)


@cache
def blank_image(image_format):
    return render(Picture(name="blank", caption="", panels=[LinePlot(series=[])]), image_format)


@pytest.fixture(autouse=True)
def blank_pictures(request, monkeypatch):
    """Pictures are saved blank, since drawing them takes longer than all that most tests do.

    The manual's examples and the tests of reporting still build the first picture of each name.
    """
    marks, is_manual = {mark.name for mark in request.node.iter_markers()}, "little_play" in request.fixturenames
    if "page" in request.fixturenames or "pictures" in marks or ("slow" in marks and not is_manual):
        return
    builds, built = is_manual or request.path.parent.name == "reporting", set()

    def render_blank(picture, image_format):
        if builds and picture.name not in built:
            built.add(picture.name)
            canvas_of(picture)
        return blank_image(image_format)

    for module in ("drawing", "pages"):
        monkeypatch.setattr(f"evolution.reporting.{module}.render", render_blank)
    save = Figure.savefig
    monkeypatch.setattr(Figure, "savefig", lambda _, *where, **how: save(Figure((0.1, 0.1)), *where, **how))


@pytest.fixture
def tiny_fits(monkeypatch):
    """Of the values of a run."""
    values = "evolution.games.holdem.values"
    counts = {"fitting._PASSES": 2, "fitting._TASKS": 1, "accuracy._TASKS": 1, "contest._DEALS": 32}
    for name, size in {"of_run.EFFORT": 1e-4, **counts}.items():
        monkeypatch.setattr(f"{values}.{name}", size)
    # Such a fit, of a run that has hardly been trained, is taken as it is.
    monkeypatch.setattr(f"{values}.soundness.MOST_LOSS", 1)
    monkeypatch.setattr("evolution.games.holdem.advice.deciding.GOOD_ENOUGH", 10)
    monkeypatch.setattr("evolution.games.holdem.advice.deciding.MOST_RISK", 10)


@pytest.fixture
def little_play(monkeypatch, tmp_path, tiny_fits):
    """For the manual's examples, which also import the files that they write."""
    monkeypatch.syspath_prepend(tmp_path)
    done = loop._done
    monkeypatch.setattr(loop, "_done", lambda plan, reached: 1 if reached.generation >= 2 else done(plan, reached))
    monkeypatch.setattr("evolution.play.runner.GameRunner.games", lambda self, wanted: 1)
    monkeypatch.setattr("evolution.api.evaluating.games_for", lambda *_, first: first)  # such pilots would never narrow
    monkeypatch.setattr("evolution.analysis.invader_training._SEARCH", (Stage(0.5, 2, {"population": 4}),))
    for stages in ("_CREDIT_ALONE", "_CREDIT_AND_BREEDING"):
        monkeypatch.setattr(
            f"evolution.analysis.invader_training.{stages}", (Stage(0.5, 2, {"population": 2, "improve_rate": 0.5}),)
        )
    monkeypatch.setattr("evolution.games.holdem.judges._MOST_SPOTS", 3)
    monkeypatch.setattr("evolution.search.matchmaking.nash_memory.NashMemory.rounds", 3)
    with parallel_config(backend="threading"):  # so that a comparison's runs are cut down too
        yield


@pytest.fixture
def quick_exploiter(monkeypatch):
    """Hold'em's exploiter with a shorter fresh score, and without the judges that stand beside it."""
    for genome in ("genome.TournamentGenome", "valued_chart.ValuedChartGenome"):
        monkeypatch.setattr(f"evolution.games.holdem.genomes.{genome}.games_to_score_invader", 100_000)
    monkeypatch.setattr("evolution.games.holdem.arena.HoldemArena.judge", lambda *_, **__: [])


@pytest.fixture(scope="session")
def samples():
    return Path(__file__).parent / "samples"


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("needs Chromium on the PATH")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=quiet)


@pytest.fixture
def page(browser):
    """A browser's page, on which no script may fail and nothing may be fetched."""
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: request.url.startswith(("data:", "file:")) or faults.append(request.url))
    yield page
    page.close()
    assert faults == []
