import datetime
from pathlib import Path

import pytest
from class_sheets import CLASS, GENES, HEAD, ROWS, save
from openpyxl import Workbook

from evolution.core.errors import InputError
from evolution.games.kuhn.class_sheet import read_class


def read(path):
    return {name: genes.tolist() for name, genes in read_class(path, GENES).robots.items()}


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
    with pytest.raises(InputError, match="row 2, column N: '1' is under no heading"):
        read(tmp_path / "class.csv")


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


CAREFUL, BOLD = [0, 0, 1, 0, 0.5, 1, 0, 0.5, 1, 0, 0, 1], [0.75, 1, 1, 0, 1, 1, 0.25, 1, 1, 0.5, 1, 1]


@pytest.mark.parametrize("name", ["class-swapped-headers.csv", "class-from-a-form.csv"])
def test_columns_are_read_by_their_meaning_and_addresses_are_no_names(samples, name):
    assert read(samples / name) == {"Careful": CAREFUL, "Bold": BOLD}


def test_titles_over_groups_of_columns_count_as_headers(tmp_path):
    heads = [f"{verb} {card}" for verb in ("calls", "bets", "bets", "calls") for card in ("Jack", "Queen", "King")]
    rows = [["", "Beth", *[""] * 5, "Ann"], ["Robot", *heads], ["Careful", *CAREFUL[6:], *CAREFUL[:6]]]
    assert read(save(tmp_path / "class.csv", rows)) == {"Careful": CAREFUL}


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        (
            [["Robot", *(f"{seat} {n}." for seat in ("Beth", "Ann") for n in "uvwxyz")], ["A", *BOLD]],
            "column B, is headed 'Beth u.'",
        ),
        ([["Robot", *(gene.replace("call", "folds with") for gene in GENES)], ["A", *BOLD]], "column E, is headed"),
        ([["Username", *GENES], ["one@example.org", *BOLD]], "no column of robots' names"),
    ],
)
def test_a_sheet_that_would_be_misread_is_refused(tmp_path, rows, words):
    with pytest.raises(InputError, match=words):
        read(save(tmp_path / "class.csv", rows))


def test_an_open_quote_is_named_but_a_comment_may_have_several_lines(samples, tmp_path):
    with pytest.raises(InputError, match="row 3, column N: a quote is opened"):
        read(samples / "class-open-quote.csv")
    assert read(save(tmp_path / "class.csv", [[*HEAD, "note"], *([*row, "one,\ntwo, 3"] for row in ROWS)])) == CLASS


@pytest.mark.parametrize("name", ["class-hidden-tab.xlsx", "class-stale-dimension.xlsx"])
def test_every_robot_on_the_visible_tab_is_read(samples, name):
    robots = read(samples / name)
    assert list(robots) == ["Café bot", "Thirds", "Percent"]


def test_with_several_tabs_it_says_which_it_read_and_how_to_choose(evopoker):
    book = Workbook()
    for sheet, name in ((book.active, "Old"), (book.create_sheet("This year"), "New")):
        sheet.append(HEAD), sheet.append([name, *BOLD])
    book.save("class.xlsx")
    assert (
        "'Sheet' was read. To choose another, add --tab 'This year'"
        in evopoker("kuhn leaks Old --sheet class.xlsx").err
    )
    assert evopoker("kuhn leaks New --sheet class.xlsx --json --tab", "This year").json["name"] == "New"
    assert evopoker("kuhn tournament class.xlsx --tab", "This yaer").refuses("'This year'")


def test_a_formula_with_no_saved_value_is_named(tmp_path):
    with pytest.raises(InputError, match="row 2, column B: the formula =1/3 has no saved value"):
        read(save(tmp_path / "class.xlsx", [HEAD, ["A", "=1/3", *BOLD[1:]]]))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_sheet_that_is_not_utf8_is_told_how_to_save(samples, tmp_path, encoding):
    (tmp_path / "class.csv").write_bytes((samples / "class-clean.csv").read_text("utf-8").encode(encoding))
    with pytest.raises(InputError, match='"CSV UTF-8"'):
        read(tmp_path / "class.csv")


def test_a_robot_on_the_sheet_is_not_taken_for_a_built_in_one(evopoker):
    save(Path("class.csv"), [HEAD, ["MAX", *BOLD], ["Other", *CAREFUL]])
    named, typed = (evopoker("kuhn leaks --json --sheet class.csv", name) for name in ("Max", ",".join(map(str, BOLD))))
    assert named.json["exploitability"] == typed.json["exploitability"] and "not the built-in one" in named.err
    robots = evopoker("kuhn tournament class.csv --with Max --json").json["robots"]
    assert {robot["name"] for robot in robots} == {"MAX", "Max (guest)", "Other"}


def test_control_characters_in_names_reach_no_csv_file(evopoker):
    save(Path("class.csv"), [HEAD, ["a\x1b[2J\u202eb", *BOLD], ["c\x07", *CAREFUL]])
    assert evopoker("kuhn tournament class.csv --out out").code == 0
    assert not {"\x1b", "\u202e", "\x07"} & set(Path("out/cross-table.csv").read_text("utf-8"))


def test_a_teacher_can_go_on_without_the_faulty_rows(evopoker):
    rows = [["Bold", *BOLD], ["<Late>", "", *BOLD[1:]], ["Careful", *CAREFUL], ["bold", *CAREFUL], ["Long", *BOLD, 1]]
    save(Path("class.csv"), [HEAD, *rows])
    assert evopoker("kuhn tournament class.csv").refuses("3 cells", "--skip-faulty")
    found = evopoker("kuhn tournament class.csv --skip-faulty --out out --json").json
    assert {robot["name"] for robot in found["robots"]} == {"Bold", "Careful"}
    assert [(row["row"], row["name"]) for row in found["left_out"]] == [(3, "<Late>"), (5, "bold"), (6, "Long")]
    assert "Left out: &lt;Late&gt;, in row 3, column B" in Path("out/tournament.html").read_text("utf-8")
    assert evopoker("kuhn leaks Careful --sheet class.csv").code == 0
    assert evopoker("kuhn leaks Long --sheet class.csv").refuses("row 6, column N")


def test_a_robot_called_average_plays_and_the_mean_of_the_class_does_not(tmp_path):
    mean = [(one + other) / 2 for one, other in zip(BOLD, CAREFUL, strict=True)]
    rows = [HEAD, ["Bold", *BOLD], ["Careful", *CAREFUL]]
    assert list(read(save(tmp_path / "class.csv", [*rows, ["Average", *mean]]))) == ["Bold", "Careful"]
    assert len(read(save(tmp_path / "class.csv", [*rows, ["Average", *BOLD]]))) == 3
