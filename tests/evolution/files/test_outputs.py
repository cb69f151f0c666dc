"""Replace only our own earlier output, never an input, and write through links and pipes."""

import csv
import errno
import json
import os
import shutil
import threading
from pathlib import Path

import pytest
from openpyxl import load_workbook
from tiny import RELEASED

from evolution import InputError, compare, evaluate, evolve, export, plot, resume
from evolution.files.run_writer import writing

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")
COMMANDS = ["export settled --out", "history settled --against mixed --out"]


@posix_only
@pytest.mark.parametrize("command", COMMANDS)
def test_a_link_a_pipe_and_a_device_stay_what_they_are(evopoker, command):
    Path("link").symlink_to("target")
    os.mkfifo("pipe")
    piped = []
    reader = threading.Thread(target=lambda: piped.append(Path("pipe").read_bytes()), daemon=True)
    reader.start()
    assert [evopoker(command, name).code for name in ("link", "link", "pipe", os.devnull)] == [0] * 4
    reader.join(10)
    assert Path("link").is_symlink() and Path("pipe").is_fifo() and Path(os.devnull).is_char_device()
    assert piped == [Path("target").read_bytes()] != [b""]


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(
    "text", ['{\n  "format": "A4",\n  "mine": 1\n}\n', "name,grade", "# early seat notes of mine\n"]
)
def test_a_users_file_is_never_overwritten_even_through_a_link(evopoker, command, text):
    Path("mine").write_text(text)
    Path("link").symlink_to("mine")
    assert all(evopoker(command, name).refuses("never overwritten") for name in ("mine", "link"))
    assert Path("mine").read_text() == text
    assert evopoker(command, "link", "--force").code == 0 and Path("mine").read_text() != text


@pytest.mark.parametrize(
    ("command", "file"),
    [
        ("export Max --out e.json", "e.json"),
        ("export Max --out e.csv", "e.csv"),
        ("export Max --out e.xlsx", "e.xlsx"),
        ("kuhn template class.csv", "class.csv"),
        ("kuhn odds Max Amadeus", "runs/odds/odds.html"),
        ("round-robin Max Amadeus", "runs/round-robin/round-robin.png"),
        ("compare league --game kuhn --seeds 2 --budget 500 --jobs 1 --out c", "c/compare.csv"),
        ("plot run --panel local", "run/plots/fitness.png"),
        ("report run --budget 100", "run/report.html"),
    ],
)
def test_an_edited_output_is_replaced_only_by_force(evopoker, command, file):
    if " run " in command:
        evolve("kuhn", method="league", population=6, generations=2, out="run", plots=None)
    assert evopoker(command).code == 0
    edited = Path(file).read_bytes() + b"\n"
    Path(file).write_bytes(edited)
    assert evopoker(command).refuses(file, "--force") and Path(file).read_bytes() == edited
    assert evopoker(command, "--force").code == 0 and Path(file).read_bytes() != edited


def test_an_export_replaces_an_unedited_one_even_after_its_folder_has_moved(tmp_path):
    export("Max", out=tmp_path / "a/e.json")
    moved = (tmp_path / "a").rename(tmp_path / "b") / "e.json"
    assert export("Amadeus", out=moved) == moved.read_text()
    backup = shutil.copy(moved, moved.with_name("backup.json"))
    with pytest.raises(InputError, match="force=True"):
        export("Max", out=backup)


@pytest.mark.parametrize("name", ["champion.json", "config.toml", "report.html"])
def test_extending_a_run_loses_no_edit(tmp_path, name):
    run = evolve("kuhn", method="league", population=6, generations=1, out=tmp_path, plots=None)
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=f"{name} was edited"):
        resume(run, generations=2, plots=None)
    assert run.result.generations == 1 and (tmp_path / name).read_text() == "mine"
    assert resume(run, generations=2, plots=None, force=True).result.generations == 2


@pytest.mark.parametrize("is_finished", [True, False])
def test_an_edited_picture_stops_a_resume_before_it_plays(tmp_path, is_finished):
    run = evolve("kuhn", method="league", population=6, generations=1, out=tmp_path)
    drawn = sorted((tmp_path / "plots").glob("*.png"))
    assert len(drawn) > 4  # the history's, and the champion's
    (tmp_path / "plots/mine.png").write_text("not one of the run's")
    if not is_finished:
        (tmp_path / "result.json").unlink()
    for picture in drawn:
        original = picture.read_bytes()
        picture.write_text("edited")
        with pytest.raises(InputError, match=f"{picture.name} was edited"):
            resume(run, generations=2)
        assert run.generations == 1 and run.is_finished == is_finished
        picture.write_bytes(original)
    assert resume(run, generations=2).result.generations == 2


def test_the_outputs_in_a_released_folder_are_copied_before_they_are_replaced(tmp_path):
    folder = shutil.copytree(RELEASED / "0.2.0/comparison", tmp_path / "old")
    (folder / "plots").mkdir()
    (folder / "plots/fitness.png").write_text("perhaps edited")
    plot(folder, panel="local")
    config = {"evolution": {"method": "league", "population": 8}}
    compare(arms={"rare": {"mutation": 0.1}}, game="kuhn", config=config, budget=500, seeds=3, jobs=1, out=folder)
    assert (folder / "earlier/plots/fitness.png").read_text() == "perhaps edited"
    assert (folder / "earlier/compare.csv").read_bytes() == (RELEASED / "0.2.0/comparison/compare.csv").read_bytes()


@posix_only
@pytest.mark.parametrize("code", [errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP])
@pytest.mark.filterwarnings("ignore:flock")
def test_a_run_has_one_writer_on_a_file_system_without_flock(tmp_path, monkeypatch, code):
    def flock(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr("fcntl.flock", flock)
    run = evolve("kuhn", method="league", population=6, generations=1, out=tmp_path, plots=None)
    with writing(run), pytest.raises(InputError, match="Another process"):
        resume(run, generations=2, plots=None)
    assert resume(run, generations=2, plots=None).result.generations == 2


def test_an_input_is_never_overwritten(evopoker, samples):
    evopoker("export settled --out s.json")
    assert evopoker("export s.json --format ranges --out s.json --force").refuses("also an input")
    assert evopoker("history settled --against s.json --out s.json").refuses("also an input")
    assert evopoker("kuhn tournament --out out", samples / "class-clean.csv").code == 0
    shutil.copy(samples / "class-clean.csv", "out/cross-table.csv")
    assert evopoker("kuhn tournament out/cross-table.csv --out out").refuses("also an input")


@pytest.mark.parametrize("name", ["tournament.html", "tournament.json", "cross-table.csv", "titles.png"])
def test_a_page_replaces_only_its_own_earlier_files(evopoker, samples, name):
    for _ in range(2):
        assert evopoker("kuhn tournament --out out", samples / "class-clean.csv").code == 0
    Path("out", name).write_text('{"mine": 1}')
    before = {path: path.read_bytes() for path in Path("out").iterdir()}
    assert evopoker("kuhn tournament --seed 1 --out out", samples / "class-clean.csv").refuses(
        name, "never overwritten"
    )
    assert before == {path: path.read_bytes() for path in Path("out").iterdir()}


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx"])
@pytest.mark.parametrize("player", ["settled", "sum-champion", RELEASED / "newman"], ids=["holdem", "sum", "mixture"])
def test_a_sheet_is_what_its_ending_says_and_loads_again(tmp_path, player, suffix):
    for _ in range(2):
        export(player, out=tmp_path / f"e.{suffix}")
    assert export(tmp_path / f"e.{suffix}") == export(player)
    assert suffix != "xlsx" or load_workbook(tmp_path / "e.xlsx").active["A1"].value == "format"


def test_a_charts_sheet_loads_again(tmp_path):
    export("chart", out=tmp_path / "chart.csv")
    assert json.loads(export(tmp_path / "chart.csv"))["genes"] == json.loads(export("chart"))["genes"]
    with pytest.raises(InputError, match="cannot hold an export as json"):
        export("settled", format="json", out=tmp_path / "e.xlsx")


def edited(tmp_path, player, edit):
    rows = list(csv.reader(export(player, format="csv").splitlines()))
    with (tmp_path / "edited.csv").open("w", newline="") as file:
        csv.writer(file).writerows(edit(rows))
    return tmp_path / "edited.csv"


def test_an_edit_to_a_mixtures_champion_is_not_ignored(tmp_path):
    def change(rows):
        rows[1][5:] = [4] * 7 + rows[1][12:]
        return rows

    with pytest.raises(InputError, match="only the mixture would play"):
        evaluate(edited(tmp_path, RELEASED / "newman", change), against="honest")
    alone = edited(tmp_path, RELEASED / "newman", lambda rows: change(rows)[:2])
    assert json.loads(export(alone))["genes"][:7] == [4] * 7
    members = edited(tmp_path, RELEASED / "newman", lambda rows: rows[:1] + rows[2:])
    assert json.loads(export(members))["mixture"] == json.loads(export(RELEASED / "newman"))["mixture"]


def test_gene_columns_are_read_by_their_headers(tmp_path):
    backwards = edited(tmp_path, "settled", lambda rows: [row[:5] + row[:4:-1] for row in rows])
    assert export(backwards) == export("settled")
    renamed = edited(tmp_path, "settled", lambda rows: [[*rows[0][:6], "mine", *rows[0][7:]], rows[1]])
    with pytest.raises(InputError, match="column G is headed 'mine'"):
        export(renamed)


def test_a_workbook_keeps_the_names_of_strategies_that_look_like_numbers(tmp_path):
    (tmp_path / "prices.csv").write_text(",0.10,0.20,007\n0.10,0,1,-1\n0.20,-1,0,1\n007,1,-1,0\n")
    config, out = {"game": {"file": str(tmp_path / "prices.csv")}}, tmp_path / "e.xlsx"
    export("0.5,0.3,0.2", game="matrix", config=config, out=out)
    assert [cell.value for cell in load_workbook(out).active[1][5:]] == ["0.10", "0.20", "007"]
    assert json.loads(export(out))["genes"] == [0.5, 0.3, 0.2]
