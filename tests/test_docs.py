"""The manual's examples, run page by page. Only the amount of play is cut down.

What an example shows of its output must appear in it, line by line and in order. `...` stands for any text.
"""

import re
import subprocess
import sys

import pytest
from manual import BLOCK, run_examples
from tiny import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
WITH_EXAMPLES = [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))]
DRAWN = [pytest.mark.slow, pytest.mark.pictures]
SLOW_COMMANDS = ("reproduce newman",)  # cutting down the play does not shorten these


def shows(printed, expected):
    """Spacing is free, since a table's depends on its figures."""
    lines = iter(" ".join(line.split()) for line in printed.splitlines())
    patterns = (".*".join(map(re.escape, " ".join(line.split()).split("..."))) for line in expected.splitlines())
    return all(any(re.fullmatch(pattern, line) for line in lines) for pattern in patterns)


def test_the_check_of_output_can_fail():
    assert shows("a 1\nb  2\nc", "a ...\nb 2")
    assert not shows("a 1\nb 2", "b 2\na 1") and not shows("a 12", "a 1")


@pytest.mark.filterwarnings("ignore:.*will take about")  # with play cut down, a forecast is far out
@pytest.mark.parametrize(
    ("doc", "leave_out"),
    [
        *(pytest.param(page, SLOW_COMMANDS, id=f"{page.stem}-blank") for page in WITH_EXAMPLES),
        *(pytest.param(page, (), id=f"{page.stem}-drawn", marks=DRAWN) for page in WITH_EXAMPLES),
    ],
)
def test_examples(doc, leave_out, evopoker, little_play):
    faults = [
        str(command)
        for command in run_examples(doc, evopoker, leave_out=leave_out)
        if command.code or not command.expected.strip(". \n") or not shows(command.printed, command.expected)
    ]
    assert not faults, "\n".join(faults)


def test_the_tutorials_game_is_found_through_its_entry_point(tmp_path):
    example = ROOT / "docs/examples/blotto"
    source = (example / "blotto.py").read_text()
    assert source in (ROOT / "docs/own-game.md").read_text("utf-8")
    (tmp_path / "blotto.py").write_text(source)
    (tmp_path / "blotto-1.0.dist-info").mkdir()
    (tmp_path / "blotto-1.0.dist-info/METADATA").write_text("Name: blotto\nVersion: 1.0\n")
    (tmp_path / "blotto-1.0.dist-info/entry_points.txt").write_text("[evopoker.arenas]\nblotto = blotto:Blotto\n")
    command = [sys.executable, "-m", "evolution", "players", "--game", "blotto"]
    assert "The same force on every field." in subprocess.check_output(command, cwd=tmp_path, text=True, timeout=120)


def anchors(doc):
    headings = re.findall(r"^#+ (.*)", doc.read_text("utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("doc", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(doc):
    for name, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", doc.read_text("utf-8")):
        target = doc.parent / name if name else doc
        assert target.exists()
        assert not anchor or anchor in anchors(target), (name, anchor)


def test_the_readme_links_to_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert not [page.name for page in ROOT.glob("docs/*.md") if f"](docs/{page.name})" not in readme]


def test_the_manuals_connect_four_is_the_one_that_is_tested():
    assert (ROOT / "docs/examples/connect_four.py").read_text() in (ROOT / "docs/turn-games.md").read_text("utf-8")
