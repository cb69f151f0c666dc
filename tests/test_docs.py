"""The manual's examples, run page by page. Only the amount of play is cut down."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from evolution import registry
from evolution.api import session

ROOT = Path(__file__).parents[1]
PAGES = sorted(ROOT.glob("docs/*.md"))
BLOCK = re.compile(r"^```(console|python|toml|csv)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.fixture
def little_play(monkeypatch):
    done = session._done
    monkeypatch.setattr(session, "_done", lambda plan, reached: 1 if reached.generation >= 2 else done(plan, reached))
    monkeypatch.setattr("evolution.dealer.Dealer.games", lambda self, wanted: 1)
    monkeypatch.setattr("evolution.analysis.exploiter._SEARCH", ((0.5, 2, {"population": 4}),))
    monkeypatch.setattr("evolution.analysis.exploiter._LEARNING", ((0.5, 2, {"population": 2, "improve_rate": 0.5}),))


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda page: page.stem
)
def test_examples(page, evopoker, little_play, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(registry, "_registered", {})
    for language, text in BLOCK.findall(page.read_text("utf-8")):
        if language == "csv":
            Path("class.csv").write_text(text)
        elif named := re.match(r"# (\S+\.\w+)\n", text):
            Path(named[1]).write_text(text)
        elif language == "python":
            exec(text, {})
        elif language == "console":
            for line in text.splitlines():
                answer = evopoker("", *shlex.split(line.removeprefix("$ evopoker ")))
                assert answer.code == 0, (line, answer.err)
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


@pytest.mark.parametrize("page", [ROOT / "README.md", *PAGES], ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
