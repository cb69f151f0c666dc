"""Replace only our own earlier output, never an input, and write through links and pipes."""

import csv
import json
import os
import shutil
import threading
from pathlib import Path

import pytest
from openpyxl import load_workbook
from tiny import RELEASED

from evolution import InputError, evaluate, export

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


def test_an_input_is_never_overwritten(evopoker, samples):
    evopoker("export settled --out s.json")
    assert evopoker("export s.json --format ranges --out s.json").refuses("also an input")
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
