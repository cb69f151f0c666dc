"""Large fields and bounties, as a player asks about them."""

import numpy as np
import pytest
from openpyxl import Workbook

from evolution import holdem

TABLE = "solve --stacks 6000,4000,2500 --blinds 200/400 --ante 25"
SPOT = f"{TABLE} --payouts 500,300,200,100"
STACKS, PRIZES = [150000, 98750, 45500, 13250], [1425.5, 280, 130, 130]


def test_a_thousand_stacks_are_summed_up_and_all_given_in_json(evopoker):
    ask = f"icm --payouts 1:1000,2-10:300,11-150:20 --stacks {','.join(map(str, range(5000, 0, -5)))}"
    values, lines = evopoker(ask + " --json").json["values"], evopoker(ask).out.splitlines()
    assert len(values) == 1000 and sum(values) == pytest.approx(6500, rel=1e-10) and np.all(np.diff(values) < 0)
    assert len(lines) < 30 and "150 places" in lines[0] and lines[5].split()[:2] == ["1", "5,000"]
    assert len(evopoker("icm --all --payouts 1 --stacks", "1000;" * 40).out.splitlines()) > 40


@pytest.mark.parametrize(
    "text",
    [
        "150000\n98750\n45500\n13250",
        "150000,98750,45500,13250",
        "1,Ann,150000\n2,Bo,98750\n3,Cy,45500\n4,Di,13250",
        'Chip counts\n\nRank,Player,Chips,BB\n1,Sum,"150,000",15\n2,7,98750,9.9\n3,Cy,45.5k,4.6\n4,Di,13250,1.3\nTotal,,307500,',
        "Name;Stack (k)\nAnn, Jr.;150\nBo, Sr.;98,75\nCy;45,5\nDi;13,25\n\nAfter level 12",
        "Spieler\tJetons\nAnn\t150 000\nBo\t98 750\nCy\t45 500\nDi\t13 250",
    ],
)
def test_stacks_from_a_sheet(tmp_path, text):
    (tmp_path / "s.csv").write_text(text)
    found = holdem.icm(tmp_path / "s.csv", PRIZES)
    assert found.figures["values"] == holdem.icm(STACKS, PRIZES).figures["values"]
    assert "150,000" in found.page.sections[0].tables[0].rows[0]


@pytest.mark.parametrize(
    "text",
    [
        "1425.5\n280\n130\n130",
        "1,1425.5\n2,280\n3-4,130",
        'Place,%,Prize\n3rd - 4th,6.6%,$130\n2nd,14.2%,$280\n1st,72.5%,"$1,425.50"',
        "From;To;Prize each\n1;1;1.425,50 €\n2;;280 €\n3;4;130 €\nTotal;;1.965,50 €",
        "Rank,Player,Payout\n1,Ann,1425.5\n2,Bo,280\n3,Cy,130\n4,Di,130\n5,Ed,",
    ],
)
def test_prizes_from_a_sheet(tmp_path, text):
    (tmp_path / "p.csv").write_text(text, "utf-8")
    assert holdem.solve("10bb,10bb", payouts=tmp_path / "p.csv").figures["payouts"] == PRIZES


def test_one_workbook_has_both(evopoker):
    book = Workbook()
    for row in [("Player", "Chips"), *zip("ABCD", STACKS, strict=True)]:
        book.active.append(row)
    prizes = book.create_sheet()
    for row in [("Place", "Prize"), (1, 1425.5), (2, 280), ("3-4", 130)]:
        prizes.append(row)
    book.save("day.xlsx")
    found = evopoker("icm --json --stacks day.xlsx --payouts day.xlsx").json
    assert (found["values"], found["names"]) == (holdem.icm(STACKS, PRIZES).figures["values"], list("ABCD"))


@pytest.mark.parametrize(
    ("flag", "text", "words"),
    [
        ("--stacks", "Player,Chips\nAnn,12,500\nBo,900", "row 2, column C: '500' is under no heading"),
        ("--stacks", "12,500\n8,300", "columns A and B"),
        (
            "--stacks",
            "Player,Chips\nAnn,500\nBo,-900",
            "row 3, column B: '-900' is not an amount: none can be negative",
        ),
        ("--stacks", "Player,Chips\nAnn,500\nBo,900\nCy,", "row 4, column B has no stack"),
        ("--stacks", "Player,Chips\nAnn,500\nBo,900\n,1400", "is the sum of the others"),
        ("--stacks", "#REF!\n500\n900", "row 1, column A"),
        ("--stacks", "Stack,Chips\n1,500\n2,900", "could both be meant"),
        ("--stacks", "Place,Prize\n1,500\n2,300", "no column headed Chips"),
        ("--payouts", "Place,Prize\n1,500\n2-3,300\n04-Jun,100", "is a date"),
        ("--payouts", "Place,Prize\n1,500\n3-4,300", "place 2 has no prize"),
        ("--payouts", "Place,Prize\n1,500\n2-4,", "row 3, column B"),
        ("--payouts", "", "is empty"),
    ],
)
def test_a_sheet_that_could_be_misread_is_refused(evopoker, tmp_path, flag, text, words):
    (tmp_path / "s.csv").write_text(text)
    assert evopoker(f"icm --stacks 900,500 --payouts 2,1 {flag} s.csv").refuses("s.csv", words)


def test_a_short_stack_elsewhere_tightens_a_call_on_the_bubble(evopoker):
    short, deep = (evopoker(f"{SPOT} --json --others {others}").json for others in ("100,9900", "5000,5000"))
    assert short["decisions"][2]["after"] == ["push"] and short["players_left"] == 5
    assert short["decisions"][2]["share"] < 0.7 * deep["decisions"][2]["share"]
    before = holdem.icm([6000, 4000, 2500, 100, 9900], [500, 300, 200, 100]).figures["values"]
    assert sum(short["values"]) == pytest.approx(sum(before[:3]) / 1100, abs=0.01)


def test_other_stacks_are_in_the_tables_unit_however_it_is_typed():
    in_chips = holdem.solve([1000, 750], "50/100", others=[250, "12bb"], payouts=[5, 3, 2]).figures
    for stacks, blinds, others in [("10bb,7.5bb", None, "2.5bb,12bb"), ("10,7.5", "0.5/1", "2.5;12")]:
        found = holdem.solve(stacks, blinds, others=others, payouts=[5, 3, 2]).figures
        assert found["values"] == pytest.approx(in_chips["values"], abs=1e-6) and found["others"] == [2.5, 12]


def test_a_sheet_of_the_whole_field_does_not_count_this_table_twice(evopoker, tmp_path):
    (tmp_path / "all.csv").write_text("Chips\n9000\n6000\n4000\n4000\n2500")
    ask = f"{SPOT} --json --others all.csv"
    assert evopoker(ask).refuses("--players-left 5", "--players-left 8")
    assert evopoker(ask + " --players-left 5").json["others"] == [9000, 4000]
    assert evopoker(ask + " --players-left 8").json["players_left"] == 8


def test_stacks_that_are_assumed_keep_the_average_and_are_told(evopoker):
    found = evopoker(f"{SPOT} --json --players-left 180 --average-stack 10bb --others 300").json
    assert found["others"][0] == 300 and sum(found["others"]) + 12_500 == pytest.approx(180 * 4000)
    assert found["assumed_stacks"] == 176 and any(note.startswith("Assumed: the 176") for note in found["notes"])


def test_a_structures_prizes_may_outnumber_its_seats_if_there_are_other_tables(evopoker, tmp_path):
    (tmp_path / "t.toml").write_text('[game]\nseats = 2\npayouts = "1: 50; 2-5: 10"')
    assert evopoker("solve --config t.toml").refuses("prizes for 5 places", "--others")
    assert len(evopoker("solve --json --config t.toml --others 900,900,900,900").json["payouts"]) == 5


def test_bounties_at_other_tables_are_shared_by_chips(evopoker):
    ask = f"{SPOT} --json --others 7500,5000 --bounties 100"
    assumed, none = evopoker(ask).json, evopoker(ask + " --other-bounty 0").json
    assert (assumed["other_bounties"], none["other_bounties"]) == (200, 0)
    assert sum(assumed["values"]) - sum(none["values"]) == pytest.approx(0.5 * 200 / 1100, abs=0.003)
    assert "vendors dispute" in "".join(none["notes"]) and "Assumed" not in "".join(none["notes"])
    assert "Assumed: every bounty at the other tables is 100" in assumed["notes"][-1]


def test_a_gain_in_a_large_field_has_decimals_enough(evopoker):
    answer = evopoker(f"{SPOT} --players-left 5000 --average-stack 9000 --hand AA").out
    assert float(answer.split("better than folding by ")[1].split("%")[0]) > 0


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("--payouts 1-9:5 --others 900,900", "prizes for 9 places, but --stacks and --others have only 5"),
        ("--others 900,-900", "--others: '-900' is not an amount: none can be negative"),
        ("--others 900,0", "leave out busted players"),
        ("--others 12,8,10", "nobody can cover a blind"),
        ("--others 12;8;10bb", "--others: only the last"),
        ("--players-left 2", "3 stacks are given"),
        ("--players-left 50", "Add --average-stack"),
        ("--average-stack 5000", "needs --players-left"),
        ("--players-left 5 --average-stack 2500", "leave no chips"),
        ("--players-left 900 --average-stack 25", "25bb"),
        ("--players-left 10001 --average-stack 5000", "the limit is 10,000"),
        ("--payouts 5,3 --bounties 1,1", "there are 2 for 3 stacks"),
        ("--payouts 5,3 --bounties 1,-1,1", "negative"),
        ("--payouts 60%,40% --bounties 25,25,25", "unit of the prizes"),
        ("--payouts $60,$40 --bounties €5,€5,€5", "unit of the prizes"),
        ("--payouts 5,3 --bounties 1500,40,40 --others 900,900", "Give the average there as --other-bounty"),
        ("--includes-table", "describe --others"),
        ("--others 900,900 --includes-table", "cannot include this table's 3"),
        ("--others 900,900,900,900 --includes-table", "this table cannot be found there"),
        ("--ante 400", '--big-blind-ante 400 if the big blind posts it for the table, or --ante "400 each"'),
        ("--bounties 1,1,1", "needs --payouts"),
        ("--progressive", "needs --bounties"),
        ("--payouts 5,3 --bounties 1,1,1 --other-bounty 1", "there are none"),
    ],
)
def test_an_impossible_field_is_refused(evopoker, more, words):
    assert evopoker(f"{TABLE} {more}").refuses(words)


def test_in_the_money_the_count_says_that_lower_places_are_paid(evopoker):
    found = evopoker(f"{TABLE} --json --payouts 1:20,2-9:5 --others 900,900 --players-left 5").json
    assert "below place 5 are taken as paid already" in found["notes"][-1]


def test_too_many_stacks_are_refused():
    with pytest.raises(ValueError, match="2 to 10,000 stacks, not 10,001"):
        holdem.icm([5] * 10_001, [1])


def test_an_average_that_changes_nothing_is_reported():
    with pytest.warns(UserWarning, match="every player's stack is given"):
        holdem.solve([6000, 4000], "200/400", payouts=[5, 3], others=[3000], players_left=3, average_stack=9000)
