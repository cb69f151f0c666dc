import csv
import datetime
import json
from pathlib import Path

import numpy as np
import pytest
from openpyxl import Workbook, load_workbook
from pokerkit import HandHistory

from evolution.errors import InputError
from evolution.storage.class_sheet import read_class
from poker.holdem.notation import parse_range
from poker.kuhn.game import Game

GENES = Game().gene_names
CLASS = {
    "Café bot": [0.25, 0, 1, 0, 0.5, 1, 0, 0.5, 1, 0.25, 0, 1],
    "Thirds": [1 / 3, 0, 1, 0, 1, 1, 0, 1, 1, 1 / 3, 0, 1],
    "Percent": [0.2, 0.5, 1, 0, 0.6, 1, 0, 0.4, 1, 0.1, 0.5, 1],
}
HEAD, ROWS = ["name", *GENES], [[name, *genes] for name, genes in CLASS.items()]
EXAMPLES = Path(__file__).parents[2] / "docs/examples"


def save(path, rows):
    if path.suffix == ".xlsx":
        book = Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
    else:
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, delimiter="\t" if path.suffix == ".tsv" else ",").writerows(rows)
    return path


def read(path):
    return {name: genes.tolist() for name, genes in read_class(path, GENES).items()}


@pytest.mark.parametrize("name", ["class-clean.csv", "class-from-excel.csv"])
def test_both_sample_sheets_are_one_class(samples, name):
    assert read(samples / name) == CLASS


STAMP = datetime.datetime(2026, 3, 1, 9, 30)
SHAPES = {
    "no header": ROWS,
    "title and blank rows": [["Spring 2026", 3], [], HEAD, [], *ROWS, [""] * 13],
    "columns shuffled": [row[::-1] for row in (HEAD, *ROWS)],
    "a form's answers": [
        ["Timestamp", "Your name", "Robot name", *"abcdefghijkl", "Comment"],
        *([STAMP, "Al", *row, "ok"] for row in ROWS),
    ],
    "numbered": [["no.", "who", *"abcdefghijkl", "id"], *([n + 1, *row, 4711] for n, row in enumerate(ROWS))],
    "some named": [["name", *GENES[6:], *"abcdef"], *([row[0], *row[7:], *row[1:7]] for row in ROWS)],
    "decimal commas": [HEAD, *([row[0], *(f" {gene!r} ".replace(".", ",") for gene in row[1:])] for row in ROWS)],
}


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
@pytest.mark.parametrize("shape", SHAPES)
def test_sheets_as_teachers_save_them(tmp_path, shape, suffix):
    assert read(save(tmp_path / f"class{suffix}", SHAPES[shape])) == CLASS


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize("head", [HEAD, ["Robot", *"abcdefghijkl"]])
def test_every_bad_cell_is_reported_at_once(tmp_path, suffix, head):
    rows = [list(row) for row in (head, *ROWS, ROWS[0])]
    rows[1][1], rows[2][1], rows[2][3], rows[3][12] = 1.5, datetime.date(2026, 1, 3), None, "03-Jan"
    with pytest.raises(InputError) as error:
        read(save(tmp_path / f"class{suffix}", rows))
    expected = [
        ("row 2, column B", "outside"),
        ("row 3, column B", "date"),
        ("row 3, column D", "empty"),
        ("row 4, column M", "date"),
        ("row 5, column A", "already in row 2"),
    ]
    lines = str(error.value).splitlines()[1:]
    assert all(place in line and cause in line for line, (place, cause) in zip(lines, expected, strict=True))


def test_a_decimal_comma_that_splits_a_cell_is_not_misread(tmp_path):
    (tmp_path / "class.csv").write_text(",".join(HEAD) + "\nA,0,1,0,1,0,1,1,0,1,1,0,0,1\n")
    with pytest.raises(InputError, match="more numbers than"):
        read(tmp_path / "class.csv")


def test_a_filled_template_plays(evopoker):
    assert evopoker("kuhn template class.xlsx --ranks 2").code == 0
    assert evopoker("kuhn template class.xlsx").refuses("already exists")
    book = load_workbook("class.xlsx")
    for row in (["A", *["1/3"] * 8], ["B", *[1] * 8], ["adaptive"]):
        book.worksheets[0].append(row)
    book.save("class.xlsx")
    robots = evopoker("kuhn tournament class.xlsx --ranks 2 --hands 20 --json").json["robots"]
    assert {robot["name"]: robot["sampled"] for robot in robots} == {"A": False, "B": False, "adaptive": True}
    assert sum(robot["title"] for robot in robots) == pytest.approx(1)
    assert evopoker("kuhn tournament class.xlsx").refuses("--ranks")


def test_a_large_class_gets_sampled_titles_and_names_stay_text(evopoker, tmp_path):
    names = ["=1+1", "<script>x</script>", "$\\frac{$", "[bold]", "_x", *(f"r{n}" for n in range(14))]
    save(
        tmp_path / "c.csv",
        [HEAD, *([name, *genes] for name, genes in zip(names, np.random.default_rng(0).random((19, 12)), strict=True))],
    )
    assert "[bold]" in evopoker("kuhn tournament c.csv --out out").out
    assert "<script>" not in Path("out/tournament.html").read_text(encoding="utf-8")
    assert "\n'=1+1," in Path("out/cross-table.csv").read_text(encoding="utf-8")
    figures = json.loads(Path("out/tournament.json").read_text())
    assert all(robot["title_low"] < robot["title_high"] for robot in figures["robots"])
    assert sum(match["loser"] is not None for match in figures["bracket"]) == 18


def test_kuhn_commands(evopoker, samples):
    assert evopoker("kuhn solve --copies 1 --ante 1 --stake 2 --json").json["value"] == pytest.approx(-1 / 18)
    assert evopoker("kuhn odds thirds max --json").refuses("no kuhn player")
    odds = evopoker("kuhn odds Thirds max --json --sheet", samples / "class-clean.csv").json
    assert odds["win"] == pytest.approx(0.5634, abs=5e-5)
    assert "To beat Max" in evopoker("kuhn leaks Max").out
    assert evopoker("kuhn leaks 1,1,1,1,1,1,1,1,1,1,1,2").refuses("gene 12", "0 to 1")
    assert evopoker("kuhn solve --stake 2").refuses("above ante")
    assert evopoker("kuhn adapt Venus --hands 20 --json").json["mean"] > 0
    assert evopoker("evaluate Max --against adaptive --games 20 --json").json["high"] < 0


def test_ranges_for_any_kind_of_player(evopoker, samples):
    assert evopoker("ranges sklansky-basic --level 1 --stacks 900,900,900 --json").json["share"] == pytest.approx(
        174 / 1326
    )
    assert evopoker("ranges --stacks 200,900,900 --json", samples / "my-rules.toml").json["hands"]["Q9s"] == 0.5
    assert evopoker("ranges random --stacks 900,900 --json").json["hands"]["AA"] == pytest.approx(13 / 14)
    assert "Warning" not in evopoker("ranges chart --level 9 --stacks 6000,4000").out
    assert "Warning" in evopoker("ranges chart --level 1 --stacks 40,40,40,40,40,40,40,40,40,40 --after push,push").out
    assert evopoker("ranges chart --stacks 900,900 --after fold").refuses("no choice")
    assert evopoker("ranges chart --stacks 1,000,900").refuses("thousands")
    assert evopoker("ranges chart --stacks 900,900 --level 12").refuses("1 to 11")
    assert evopoker("ranges chart --stacks 900,900 --config", samples / "six-max.toml").code == 0


def test_exported_ranges_are_plain_range_text(evopoker):
    lines = evopoker("export chart --format ranges").out.splitlines()
    assert all(line.startswith("# ") for line in lines[::2])
    assert all(set(parse_range(line)) <= {0, 1} for line in set(lines[1::2]))


def test_a_history_loads_in_pokerkit(evopoker, samples):
    written = evopoker("history chart --against mixed --out h.phhs --json --config", samples / "six-max.toml").json
    with Path("h.phhs").open("rb") as file:
        histories = list(HandHistory.load_all(file))
    assert len(histories) == written["hands"]
    assert sorted(histories[-1].finishing_stacks)[-1] == 9000


def test_a_users_class_plays_only_where_code_is_allowed(evopoker):
    guest = f"{EXAMPLES / 'counter.py'}:Counter"
    figures = evopoker("sum tournament loose S --games 4 --json", guest).json
    assert (figures["players"], figures["wins"][2][1]) == (["L", "S", "counter.py:Counter"], 1)
    assert evopoker("evaluate --against Simple --games 2 --json", guest).json["win_rate"] == 1
    assert evopoker("exploit", guest).refuses("is code")
    assert evopoker("evolve sum --against", guest).refuses("is code")
    assert evopoker("evaluate --against S", guest + "s").refuses("'Counter'")
    assert "hand 3" in evopoker("sum trace PC BL --start 3 --hands 1").out


def test_columns_whose_heads_contradict_their_position_are_refused(tmp_path):
    heads = [" ".join(gene.split("_")[1:]) for gene in GENES]
    assert read(save(tmp_path / "a.csv", [["Robot", *heads, "Note"], *ROWS, [""] * 13 + ["late"]])) == CLASS
    with pytest.raises(InputError, match="column B, is headed 'raise K'"):
        read(save(tmp_path / "b.csv", [["Robot", *heads[::-1]], *ROWS]))


@pytest.mark.parametrize(
    "rows",
    [
        [["Robot", *"abcdefghijkl"], ["Alice", *["yes", "no"] * 6], *ROWS],
        [["Alice", 0, 0, 1], *ROWS],
        [[*HEAD, "Comment"], ["Alice", *[0] * 13], *ROWS],
        [["name", "Ann raise T", *GENES], *([row[0], 0, *row[1:]] for row in ROWS)],
    ],
)
def test_no_student_or_cell_is_dropped_in_silence(tmp_path, rows):
    with pytest.raises(InputError, match=r"row [12], column|Ann raise T"):
        read(save(tmp_path / "class.csv", rows))


@pytest.mark.parametrize("heads", [["Your robot", "Comment"], ["Student name", "Group"]])
def test_names_come_from_the_column_that_says_so(tmp_path, heads):
    assert read(save(tmp_path / "class.csv", [[*heads, *GENES], *([row[0], "A", *row[1:]] for row in ROWS)])) == CLASS


def test_a_winner_takes_all_chart_warns_on_a_bubble(evopoker, samples):
    assert (
        "other prizes" in evopoker("ranges chart --level 7 --stacks 5000,4000 --config", samples / "six-max.toml").out
    )


def test_a_guest_may_print_and_import_its_neighbours(evopoker):
    Path("lib").mkdir()
    Path("lib/guests_helper.py").write_text("MOVE = 'raise'")
    Path("lib/g.py").write_text(
        "import guests_helper\nclass P:\n def act(self, s):\n  print(s)\n  return guests_helper.MOVE"
    )
    assert evopoker("evaluate lib/g.py:P --against S --games 1 --json").json["games"] == 1
