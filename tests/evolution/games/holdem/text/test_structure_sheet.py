import pytest

from evolution.games.holdem.text.structure_sheet import TypedStructure
from poker.holdem.engine.structure import HANDS_BEFORE_STALL

SHEET = ["100/200", "200/400/50", "Break (15 min)", "300/600/75", "colour up 25s", "400/800/100"]


def typed(**table):
    return TypedStructure.model_validate(table, context={"is_typed": True})


def test_breaks_are_no_levels():
    assert typed(levels=SHEET).levels == ((100, 200, 0), (200, 400, 50), (300, 600, 75), (400, 800, 100))


@pytest.mark.parametrize(
    "clock",
    [
        {"hands_per_level": [20, 15, 10, 10]},
        {"minutes_per_level": [40, 30, 20, 20], "hands_per_hour": 30},
        {"minutes_per_level": [40, 30, 15, 20, 5, 20], "hands_per_hour": 30},
        {
            "levels": ["100/200 (40 min)", "200/400/50, 30 minutes", "break", "300/600/75", "400/800/100"],
            "minutes_per_level": 20,
            "hands_per_hour": 30,
        },
    ],
)
def test_levels_may_differ_in_length(clock):
    structure = typed(**{"levels": SHEET} | clock)
    assert structure.schedule().levels[:, -1].tolist() == [20, 15, 10, HANDS_BEFORE_STALL]
    assert "4 levels of 10 to 20 hands" in str(structure)
    assert typed(**structure.model_dump(mode="json")) == structure


def test_a_big_blind_ante_is_a_big_blind_unless_the_levels_say_otherwise():
    assert typed(ante="big-blind", levels=["100/200", [200, 400]]).levels == ((100, 200, 200), (200, 400, 400))
    assert typed(ante="big-blind", levels=["100/200", "200/400/300"]).levels == ((100, 200, 0), (200, 400, 300))
    assert typed(levels=["100/200 (200 BB ante)"]).blinds(0).big_ante == 200


def test_any_amount_may_be_text():
    structure = typed(stacks="12,500; 7.5bb; 1,5k", payouts="$1,200 $800", levels=[["0.2k", "400", "12.5%"]])
    assert structure == typed(stacks=[12_500, 3000, 1500], payouts=[1200, 800], levels=[[200, 400, 50]])


def test_some_stacks_may_be_under_a_blind():
    assert typed(stacks=[5, 30, 1200, 90], levels=["50/100/10"]).stacks == (5, 30, 1200, 90)
    assert typed(stacks=["0.5bb", "0.8bb"], levels=["50/100"]).stacks == (50, 80)


TWO_READINGS = [
    ({"stacks": [412, 500, 265, 300, 96, 200], "levels": ["5,000/10,000"]}, "nobody can cover a blind"),
    ({"chips": 25, "levels": [[50, 100]]}, "25bb"),
    ({"stacks": [12, 500, 8, 300], "levels": [[200, 400]]}, "two stacks, or one of 12500"),
    ({"levels": ["140/600/1200"]}, '"600/1200/140"'),
    ({"levels": [[140, 600, 1200]], "ante": "each"}, '"600/1200/140"'),
    ({"levels": [[5000, 10000, 10000]], "chips": 10**5}, 'ante = "big-blind"'),
    ({"levels": ["100/200/25", "200/400"]}, 'level 2: .* "200/400/0"'),
]


@pytest.mark.parametrize(("table", "words"), TWO_READINGS)
def test_what_could_mean_something_else_is_refused_when_typed_but_opens_when_stored(table, words):
    with pytest.raises(ValueError, match=words):
        typed(**table)
    stored = TypedStructure(**table)
    assert stored.ante == "each" and TypedStructure(**stored.model_dump(mode="json")) == stored


@pytest.mark.parametrize("levels", [["100/200/200"], ["100/200 ante 300"]])
def test_a_dump_can_be_typed_back(levels):
    structure = typed(levels=levels, ante="each")
    assert typed(**structure.model_dump(mode="json")) == structure


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ({"levels": ["1/2/12.5%"]}, "1/2/0.25 is not in whole chips"),
        ({"levels": ["1/2"], "chips": "7.3bb"}, "14.6 chips"),
        ({"stacks": [12.000, 900]}, "12 or 12000"),
        ({"stacks": [412.500, 900]}, "whole number"),
        ({"stacks": [True, 900]}, "not an amount"),
        ({"levels": ["5/10k"]}, "both blinds in full"),
        ({"levels": ["100/200", "lunsh"]}, "level 2: 'lunsh' is not a level"),
        ({"ante": "big-blind"}, "no levels"),
        ({"ante": 25}, "third figure"),
        ({"levels": SHEET, "hands_per_level": [5, 5]}, "2 figures, and levels has 4"),
        ({"levels": ["1/2 20 min", "2/4"], "hands_per_hour": 30}, "level 2 has no minutes"),
        ({"levels": ["1/2 20 min"]}, "hands_per_hour"),
        ({"minutes_per_level": float("nan"), "hands_per_hour": 30}, "above 0"),
        ({"hands_per_level": True}, "whole number"),
    ],
)
def test_a_faulty_sheet_is_refused_with_its_cure(table, words):
    with pytest.raises(ValueError, match=words):
        typed(**table)
