import pytest

from evolution.games.holdem.text.prize_lists import read_payouts
from evolution.games.holdem.text.structure_sheet import TypedStructure
from poker.errors import RulesError


@pytest.mark.parametrize(
    "given",
    [
        "1: 1200; 2: 600; 3-5: 250.5",
        "1:1200,2:600,3-5:250.5",
        "1=1,200, 2=600, 3-5=250.50",
        "1200,600,3-5:250.5",
        "1 200; 600; 3-5: 250,5",
        "1st $1,200, 2nd $600, 3rd-5th $250.50 each",
        "1st - 1.2k / 2nd - 600 / 3rd to 5th - 250.5",
        "1st place: €1 200\n2nd place: €600\n3rd \u2013 5th place: €250,50\n",
        "1\t$1,200\r\n2\t$600\r\n3 - 5\t$250.50",
        "1. 1200\n2. 600\n3. 250.5\n4. 250.5\n5. 250.5",
        "3-5: 250.5; 2: 600; 1: 1200",
        "'1: 1200; 2: 600; 3-5: 250.5'",
        [1200, "2: 600", "3-5: 250.5"],
        {1: 1200, "2nd": "600", "3-5": 250.5},
    ],
)
def test_prizes_by_places(given):
    assert read_payouts(given).prizes == [1200, 600, 250.5, 250.5, 250.5]


def test_thousands_of_places_and_a_structures_prizes():
    assert read_payouts("1-1,000: 5%; 1,001-1,500: 2%")[:2] == ([5] * 1000 + [2] * 500, "%")
    assert read_payouts("1 200 000; 2 500 ; 900").prizes == [1_200_000, 2500, 900]
    assert TypedStructure(payouts="1: 50; 2-3: 25").payouts == (50, 25, 25)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ("1: 50; 3-4: 20", "place 2 has no prize"),
        ("2-4: 20", "place 1 has no prize"),
        ("1-3: 50; 3-4: 20", "place 3 has two prizes"),
        ("1: 50; 4-2: 20", "not a range of places"),
        ("0: 50", "not a range of places"),
        ("1: 50; 2-4: 60", "none larger"),
        ([*range(100, 50, -1), 70], "70 comes after 51"),
        ("1: 50; 2-4: -20", "after '2-4:'.*negative"),
        ("1: 50; 2-4:", "after '2-4:'"),
        ("1: 50%; 2-4: $20", "different units"),
        ("1-999999999: 5", "limit is 100,000"),
        ({"top": 5}, "not a place"),
    ],
)
def test_impossible_prizes_are_refused(given, words):
    with pytest.raises(RulesError, match=words):
        read_payouts(given)
