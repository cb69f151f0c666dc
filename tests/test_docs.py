"""The manual's examples, run page by page. Only the amount of play is cut down.

What an example shows of its output must appear in it, line by line and in order. `...` stands for any text.
"""

import doctest
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from joblib import parallel_config
from tiny import ROOT

from evolution.analysis.exploiter import Stage
from evolution.runs import loop

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(console|python|pycon|toml|csv)\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ evopoker (.*)\n((?:[^$].*\n)*)", re.MULTILINE)


@pytest.fixture
def little_play(monkeypatch):
    done = loop._done
    monkeypatch.setattr(loop, "_done", lambda plan, reached: 1 if reached.generation >= 2 else done(plan, reached))
    monkeypatch.setattr("evolution.play.runner.GameRunner.games", lambda self, wanted: 1)
    monkeypatch.setattr("evolution.analysis.exploiter._SEARCH", (Stage(0.5, 2, {"population": 4}),))
    for stages in ("_LEARNING", "_VALUING"):
        monkeypatch.setattr(
            f"evolution.analysis.exploiter.{stages}", (Stage(0.5, 2, {"population": 2, "improve_rate": 0.5}),)
        )
    monkeypatch.setattr("evolution.games.holdem.judges._MOST_SPOTS", 3)
    with parallel_config(backend="threading"):  # so that a comparison's runs are cut down too
        yield


def shows(printed, expected):
    """Spacing is free, since a table's depends on its figures."""
    lines = iter(" ".join(line.split()) for line in printed.splitlines())
    patterns = (".*".join(map(re.escape, " ".join(line.split()).split("..."))) for line in expected.splitlines())
    return all(any(re.fullmatch(pattern, line) for line in lines) for pattern in patterns)


def test_the_check_of_output_can_fail():
    assert shows("a 1\nb  2\nc", "a ...\nb 2")
    assert not shows("a 1\nb 2", "b 2\na 1") and not shows("a 12", "a 1")


@pytest.mark.filterwarnings("ignore:.*will take about")  # with play cut down, a forecast is far out
@pytest.mark.parametrize("pictures", ["blank", pytest.param("drawn", marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    "doc",
    [
        pytest.param(page, id=page.stem, marks=[pytest.mark.slow] if page.stem == "papers" else [])
        for page in PAGES
        if BLOCK.search(page.read_text("utf-8"))
    ],
)
def test_examples(doc, pictures, evopoker, little_play, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    names, faults = {"__name__": "__main__"}, []
    for language, text in BLOCK.findall(doc.read_text("utf-8")):
        if language == "csv":
            Path("class.csv").write_text(text)
        elif named := re.match(r"# (\S+\.\w+)\n", text):
            Path(named[1]).write_text(text)
        elif language == "python":
            exec(text, names)
        elif language == "pycon":
            example = doctest.DocTestParser().get_doctest(text, names, doc.name, None, 0)
            assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example, clear_globs=False).failed
            names |= example.globs
        elif language == "console":
            for words, expected in COMMAND.findall(text):
                answer = evopoker("", *shlex.split(words))
                if answer.code or not expected.strip(". \n") or not shows(answer.out + answer.err, expected):
                    faults.append(f"$ evopoker {words}\n{(answer.out + answer.err)[:2500]}")
    assert not faults, "\n".join(faults)
    if list(tmp_path.glob("test_*.py")):
        subprocess.run([sys.executable, "-m", "pytest", "-q"], check=True, timeout=120)


def test_the_tutorials_game_is_found_through_its_entry_point(tmp_path):
    example = ROOT / "docs/examples/blotto"
    source = (example / "blotto.py").read_text()
    assert source in (ROOT / "docs/own-game.md").read_text("utf-8")
    (tmp_path / "blotto.py").write_text(source)
    (tmp_path / "blotto-1.0.dist-info").mkdir()
    (tmp_path / "blotto-1.0.dist-info/METADATA").write_text("Name: blotto\nVersion: 1.0\n")
    (tmp_path / "blotto-1.0.dist-info/entry_points.txt").write_text("[evopoker.arenas]\nblotto = blotto:Blotto\n")
    command = [sys.executable, "-m", "evolution", "evolve", "blotto", "--generations", "2", "--out", "run"]
    assert "Champion" in subprocess.check_output(command, cwd=tmp_path, text=True, timeout=120)


def anchors(doc):
    headings = re.findall(r"^#+ (.*)", doc.read_text("utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("doc", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(doc):
    for name, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", doc.read_text("utf-8")):
        target = doc.parent / name if name else doc
        assert target.exists()
        assert not anchor or anchor in anchors(target), (name, anchor)
