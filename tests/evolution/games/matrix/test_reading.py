import json

import numpy as np
import pytest
from openpyxl import Workbook

from evolution import InputError
from evolution.core.registry import make_arena

NAMES = ("rock", "paper", "scissors")
PAYOFFS = [[0, -1, 2.5], [1, 0, -1], [-2.5, 1, 0]]
CLEAN = ",rock,paper,scissors\nrock,0,-1,2.5\npaper,1,0,-1\nscissors,-2.5,1,0\n"
DILEMMA = [[3, 0], [5, 1]]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def game(text, file="table.csv", **settings):
    with open(file, "w", encoding="utf-8", newline="") as table:  # noqa: PTH123
        table.write(text)
    return make_arena("matrix", {"file": file, **settings})


def save_book(**tabs):
    book = Workbook()
    book.remove(book.active)
    for title, rows in tabs.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save("book.xlsx")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("2.5,", '2,5",').replace("-2,5", '"-2,5').replace("2.5", '"2,5"'),
        CLEAN.replace("-", "\N{MINUS SIGN}"),
        CLEAN.replace("2.5", "5/2").replace("-1", "-100%"),
        CLEAN.replace("\n", ",,\n\n"),
        CLEAN[1:],
        CLEAN.replace("-2.5", "(2.5)"),
        "row \\ column" + CLEAN,
        "My game\n\n" + CLEAN + "\nMade in class\n",
        "".join(f",{line}\n" for line in CLEAN.splitlines()),
        ",Scissors,rock,paper\nrock,2.5,0,-1\npaper,-1,1,0\nscissors,0,-2.5,1\n",
    ],
)
def test_a_table_is_the_same_however_it_was_saved(text):
    arena = game(text)
    assert arena.names == (NAMES, NAMES) and arena.payoffs[0].tolist() == PAYOFFS
    assert arena.seats == (0, 0) and arena.is_zero_sum


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (CLEAN.replace("1,0,-1", "1,,-1"), r"row 3, column C \(paper against paper\): the payoff is missing"),
        (CLEAN.replace("1,0,-1", "1,0"), "row 3, column D .* missing"),
        (CLEAN.replace("scissors,-2.5,1,0", "scissors"), "row 4, column B .* missing"),
        (CLEAN.replace("1,0,-1", "1,draw,-1"), "row 3, column C .* 'draw' is not a payoff. Write one number"),
        (CLEAN.replace("1,0,-1", "1,nan,-1"), "'nan' is not a payoff"),
        (CLEAN.replace("1,0,-1", "1,1e999,-1"), "'1e999' is not a payoff"),
        (CLEAN.replace("1,0,-1", '1,"0,5",-1'), "'0,5' and '2.5' .* same decimal mark"),
        (CLEAN.replace("1,0,-1", "1,0,-1,7"), "row 3, column E: '7' is under no heading"),
        (CLEAN.replace("\npaper", "\npapre"), "the row 'papre' has no column .* 'paper' has no row .* agree"),
        (CLEAN.replace("scissors,-2.5,1,0\n", ""), "the column 'scissors' has no row"),
        (",a,b\na,0,-1\nb,1,0\nc,-2,1\n", "the row 'c' has no column .* symmetric = false"),
        (',C,D\nC,"3, 3","0, 5"\nE,"5, 0","1, 1"\n', "the row 'E' has no column"),
        (CLEAN.replace("\npaper", "\nrock"), "row 3, column A: a second strategy is called 'rock'"),
        (CLEAN.replace("\npaper", "\n"), "row 3, column A: the strategy has no name"),
        ("0,-1,2\n1,0,-1\n-2,1,0\n", "numbers stand where .* Add a first row"),
        ("rock,paper,scissors\n0,-1,2\n1,0,-1\n-2,1,0\n", "numbers stand where"),
        (CLEAN.partition("\n")[2], "numbers stand where"),
        (',a,b\na,"1,250",0\nb,0,1\n', "row 2, column B .* thousands or decimals"),
        (',C,D\nC,"3,3","0,5"\nD,"5,0","1,1"\n', r"Write 3.3 or \(3, 3\)"),
        (',C,D\nC,"3, 3","0, 5"\nD,"5, 0",1\n', "row 3, column C .* not a pair"),
        (CLEAN + "Total,-1.5,0,7\n", "row 5, column A: 'Total' is named like a total"),
        ("", "has no table"),
        (",a,b\n" + "".join(f"s{row},1,2\n" for row in range(2001)), "2,001 rows and 2 columns.* limit is 2,000"),
        (",a,b\n" + "s,1,2\n" * 5000, "too many rows.* limit is 2,000"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_faulty_table_gets_the_place_and_the_cure(text, words):
    with pytest.raises(InputError, match=f"table.csv.*{words}"):
        game(text)


def test_a_table_may_have_a_single_row_or_column():
    assert game(",only\nonly,3\n").payoffs[0].tolist() == [[3]]
    assert game("My game\n,wait\nup,3\ndown,-1\n").payoffs[0].tolist() == [[3], [-1]]
    assert game(",up,down\nwait,3,-1\n").payoffs[0].tolist() == [[3, -1]]


def test_a_name_is_the_same_however_its_accent_is_stored():
    assert game(",caf\xe9,tea\ncafe\u0301,0,1\ntea,-1,0\n").seats == (0, 0)


def test_a_general_sum_game_is_the_same_in_each_way_of_giving_it():
    save_book(mine=[[None, "C", "D"], ["C", 3, 0], ["D", 5, 1]], yours=[[None, "D", "C"], ["D", 1, 0], ["C", 5, 3]])
    game(",C,D\nC,3,5\nD,0,1\n", file="column.csv")
    for arena in (
        game(",C,D\nC,3,0\nD,5,1\n", symmetric=True),
        game(",C,D\nC,3,0\nD,5,1\n", column_file="column.csv"),
        game(',C,D\nC,"(3,3)","0, 5"\nD,"(5, 0)","1;1"\n'),
        make_arena("matrix", {"file": "book.xlsx", "tab": "mine", "column_tab": "yours"}),
    ):
        assert np.array_equal(arena.payoffs, [DILEMMA, np.transpose(DILEMMA)])
        assert arena.seats == (0, 0) and not arena.is_zero_sum
    with pytest.raises(InputError, match=r'several tabs.* column_tab = "yours"'):
        make_arena("matrix", {"file": "book.xlsx"})
    with pytest.raises(InputError, match=r"has the row 'X', and column.csv does not"):
        game(",C,D\nC,3,0\nX,5,1\n", column_file="column.csv")


def test_a_workbooks_notes_are_passed_over_and_a_wide_one_is_refused():
    save_book(notes=[["From the lecture"]], game=[[None, "C", "D"], ["C", 3, 0], ["D", 5, 1]])
    assert make_arena("matrix", {"file": "book.xlsx"}).payoffs[0].tolist() == DILEMMA
    save_book(game=[["", *range(2100)]])
    with pytest.raises(InputError, match=r"2,100 columns.* 2,000 strategies"):
        make_arena("matrix", {"file": "book.xlsx"})


@pytest.mark.parametrize("text", [";a;b\na;1.200,5;0,5\nb;1 200,5;0", ',a,b\na,"1,200.5",0.5\nb,1200.5,0'])
def test_thousands_may_be_marked(text):
    assert game(text).payoffs[0].tolist() == [[1200.5, 0.5], [1200.5, 0]]


def test_a_table_of_win_rates_is_symmetric_and_constant_sum():
    arena = game(",a,b\na,50%,70%\nb,30%,50%\n")
    assert (arena.seats, arena.is_zero_sum, arena.par) == ((0, 0), True, 0.5)


def test_a_table_that_is_not_symmetric_has_two_roles():
    assert game(",left,right,middle\nup,1,2,3\ndown,4,5,6\n").labels[1:3] == ["row down", "column left"]
    assert game(CLEAN, symmetric=False).seats == (0, 1)
    with pytest.raises(InputError, match="is not symmetric"):
        game(',a,b\na,"2, 1","0, 0"\nb,"0, 0","1, 2"\n', symmetric=True)


def test_a_noisy_round_robin_of_a_zero_sum_game_stays_zero_sum():
    results = {"players": ["a", "b"], "payoffs": [[0.1, 1.5], [-0.5, 0]], "par": 0}
    assert game(json.dumps(results | {"nash": [1, 0]}), file="r.json").payoffs[0].tolist() == [[0, 1], [-1, 0]]
    assert not game(json.dumps(results | {"nash": None}), file="r.json").is_zero_sum


def test_damaged_payoffs_are_refused():
    settings = game(CLEAN).settings.model_dump()
    settings["kept"]["payoffs"] = settings["kept"]["payoffs"][:-8]
    with pytest.raises(InputError, match="cut off or changed"):
        make_arena("matrix", settings)


def test_one_huge_payoff_does_not_hide_the_small_ones():
    arena = game(',a,b\na,"0.5, 0.25","1e9, -1e9"\nb,"-1e9, 1e9","0, 0"\n')
    assert not arena.is_zero_sum and arena.seats == (0, 1)
