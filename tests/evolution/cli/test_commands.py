import json
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from tiny import ROOT, StopError, stop_at, write_tiny

from evolution import evolve, plot
from evolution.cli.progress import metered
from evolution.core.progress import note_work

SETTLED = "9,1,9,7,2,1,6,5,13,6,8,6,3,1,6,6"


def test_evaluate_prints_the_promised_keys(evopoker, samples):
    figures = evopoker(
        "evaluate settled --against mixed --tournaments 2000 --json --config", samples / "six-max.toml"
    ).json
    assert figures["low"] < figures["win_rate"] < figures["high"]
    assert figures["prize_low"] < figures["prize_share"] < figures["prize_high"]
    assert figures["hands"] > figures["tournaments"] == 2000
    assert "six-max.toml" in figures["notes"][0]


def test_every_way_to_name_a_player_plays_alike(evopoker):
    evopoker("export settled --out s.json")
    names = ["settled", "Settled", "s.json", SETTLED, f"[{SETTLED.replace(',', ', ')}]"]
    rates = {evopoker("evaluate --against random --tournaments 500 --json", name).json["win_rate"] for name in names}
    assert len(rates) == 1


def test_a_run_brings_its_own_structure(evopoker, tmp_path):
    assert evopoker("evolve --out run --config", write_tiny(tmp_path / "c.toml", {"seats": 3})).code == 0
    assert {path.name for path in Path("run/plots").glob("[!.]*")} == {
        "fitness.png",
        "population.png",
        "genes.png",
        "ranges.png",
    }
    assert "3 seats" in evopoker("evaluate settled --against run --tournaments 10").out
    assert "# early seat, no bet" in evopoker("export run --format ranges").out
    manifest = json.loads(Path("run/run.json").read_text())
    Path("run/run.json").write_text(json.dumps(manifest | {"format": 99}))
    for command in ("resume", "plot", "export"):
        assert evopoker(f"{command} run").refuses("newer version", "Upgrade")


def test_a_table_where_nobody_pushes_says_so(evopoker):
    never = ",".join("0" * 16)
    assert "stalled" in evopoker(f"evaluate {never} --against {never} --tournaments 200").out


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[evolution]\npopulaton = 50", ["populaton", "'population'"]),
        ("[evolutoin]\npopulation = 50", ["'evolution'"]),
        ("population = 50", ["outside any table"]),
        ("", ["no settings"]),
        ("[game]\nchips = 0", ["chips: a stack is 0"]),
        ("[evolution]\nmethod = 'league'\npopulation = 1", ["population is 1"]),
        ("[evolution]\nfrom = ''", ["empty"]),
        ("[game]\nseats = '6'", ["no quotes"]),
        ("[evolution]\nmethod = 'sampling'\npopulation = 10", ["too small to sample", "23"]),
        ("[evolution]\npopulation = 1000000", ["population", "5000"]),
        ("[evolution]\nmutation = 1.5", ["mutation is 1.5"]),
        ("[evolution]\nmutation = nan", ["mutation is nan"]),
        ("[evolution]\nmethod = 'samplign'", ["'sampling'"]),
        ("[awareness]\nagainst = ['mixd']", ["'mixed'"]),
        ("[game]\nseats = 24", ["c.toml", "seats is 24", "10"]),
        ("[game]\nchips = 1.000", ["chips: nobody can cover a blind", "thousands marks"]),
        ("[game]\nlevels = [[50, 100], [25, 50]]", ["fall", "level 2"]),
        ("[game]\nseats = 2\npayouts = [5, 3, 2]", ["3 places", "2 seats"]),
        ("[game]\nlevels = [[10, 20], [15,", ["c.toml", "cut off"]),
    ],
)
def test_bad_settings_are_refused_before_anything_is_written(evopoker, text, words):
    Path("c.toml").write_text(text)
    assert evopoker("evolve --config c.toml --out run").refuses(*words)
    assert not Path("run").exists()


@pytest.mark.parametrize(
    ("player", "content", "words"),
    [
        ("setled", None, ["'settled'"]),
        ("1,2,3", None, ["3 genes", "16"]),
        (SETTLED.replace("13", "14"), None, ["gene 9 is 14", "0 to 13"]),
        (SETTLED.replace("13", "1.5"), None, ["gene 9", "whole"]),
        (SETTLED.replace("13", "x"), None, ["gene 9"]),
        ("mixed", None, ["whole table"]),
        ("p.toml", "[[rule]]\npush = 'AA'\nprior_bet = false\nall_ins_at_least = 1", ["never fits"]),
        ("gone.json", None, ["no file"]),
        ("p.json", '{"format": 1, "game": "hol', ["p.json", "cut off"]),
        ("p.toml", "[[rule]]\npush = 'AA'\n[[rule]]\npush = 'AZ+'", ["p.toml", "rule #2", "AZ+"]),
        ("p.toml", "[[rule]]\npush = 'AA'\nm_at_mots = 3", ["rule #1", "'m_at_most'"]),
        ("p.toml", "[[rule]]\npush = 'AA'\nm_at_most = 3\nm_over = 5", ["nothing has"]),
    ],
)
def test_bad_players_are_refused(evopoker, player, content, words):
    if content:
        Path(player).write_text(content)
    assert evopoker("evaluate --against settled", player).refuses(*words)


def test_a_players_name_cannot_steer_the_terminal(evopoker):
    Path("p.toml").write_bytes(b'\xef\xbb\xbfname = "[red]\\u001b[2J"\r\n[[rule]]\r\npush = "AA"\r\n')
    out = evopoker("evaluate p.toml --against settled --tournaments 5").out
    assert "[red]" in out
    assert "\x1b" not in out


def test_help_loads_nothing_heavy():
    code = "import sys, evolution.cli; evolution.cli.make_app(); print(*sorted({'numpy', 'numba', 'pydantic'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_the_scripts_launch_plot_and_export(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["", str(tmp_path / "run"), str(write_tiny(tmp_path / "c.toml"))])
    for name in ("launch", "plot", "export"):
        runpy.run_path(ROOT / "scripts" / f"{name}.py")
    assert all((tmp_path / "run" / name).stat().st_size for name in ("plots/fitness.svg", "player.csv", "ranges.txt"))


def test_an_output_replaces_only_an_earlier_output(evopoker):
    Path("mine.csv").write_text("name,grade")
    for command in ("export settled --out", "history settled --against mixed --out"):
        assert evopoker(command, "mine.csv").refuses("never overwritten")
    for options in ("", "--format csv", "--format ranges", ""):
        assert evopoker(f"export settled --out again {options}").code == 0
    assert Path("mine.csv").read_text() == "name,grade"


def test_a_comparison_refuses_what_it_cannot_use(evopoker):
    assert evopoker("compare sampling --game kuhn --seeds 1").refuses("seeds is 1")
    assert evopoker("compare sampling --against settled").refuses("None of these methods")


@pytest.mark.slow
def test_a_notebooks_backend_and_a_users_matplotlibrc_change_no_picture(tmp_path):
    run = shutil.copytree(ROOT / "tests/released/kuhn", tmp_path / "run")
    expected = [path.read_bytes() for path in plot(run)]
    (tmp_path / "matplotlibrc").write_text("text.usetex: True\naxes.facecolor: black\nsavefig.bbox: tight\n")
    for backend in ("module://matplotlib_inline.backend_inline", "inline"):
        command, environment = [sys.executable, "-m", "evolution", "plot", "run"], os.environ | {"MPLBACKEND": backend}
        paths = subprocess.check_output(command, cwd=tmp_path, env=environment, text=True, timeout=120).split()
        assert [(tmp_path / path).read_bytes() for path in paths] == expected


def test_one_long_step_is_not_silent(capsys, monkeypatch):
    monkeypatch.setattr("evolution.cli.progress._SECONDS_TO_FIRST_LINE", 0.05)
    with metered(what="Playing every pair"):
        note_work("pairs", 300, 1000)
        deadline, printed = time.monotonic() + 30, ""
        while not printed and time.monotonic() < deadline:
            time.sleep(0.05)
            printed = capsys.readouterr().err
    assert printed.startswith("Playing every pair: 300 of 1,000 pairs")


@pytest.mark.slow
def test_a_long_run_says_so_before_it_starts(tmp_path):
    with (
        pytest.warns(UserWarning, match=r"This run, with [\d,]+ tournaments, will take about \d+ (hours|days)"),
        pytest.raises(StopError),
    ):
        evolve(method="sampling", population=5000, out=tmp_path, progress=stop_at(0))


def test_a_hint_can_be_pasted(evopoker):
    with pytest.raises(StopError):
        evolve("kuhn", generations=2, out="my run's $HOME", progress=stop_at(1))
    hint = re.search("evopoker (resume .*)", evopoker("export", "my run's $HOME").err)[1]
    assert evopoker("", *shlex.split(hint)).code == 0
