"""`--hand`, the grid of gains, and the depth that an answer states."""

import pytest
from rich.text import Text
from tiny import RELEASED

from evolution import holdem
from evolution.core.errors import InputError
from evolution.games.holdem.one_holding import read_hand

BUBBLE = "solve --stacks 6000,4000,2500,1000 --blinds 200/400 --ante 25 --payouts 50,30,20"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *((typed, ["AKs"]) for typed in ("AKs", "aks", "KAs", "AsKs", "A♥K♥", "AK suited", " A-K s")),
        *((typed, ["AKo"]) for typed in ("AhKd", "kd ah", "Ah,Kd", "AK off", "AK offsuit", "AKO")),
        *((typed, ["TT"]) for typed in ("TT", "1010", "10h 10d")),
        ("AK", ["AKs", "AKo"]),
        ("109s", ["T9s"]),
        (77, ["77"]),
    ],
)
def test_a_hand_is_read_as_players_write_it(typed, meant):
    assert [holdem.HANDS[hand] for hand in read_hand(typed)] == meant


def test_every_hand_reads_as_itself():
    assert [read_hand(name) for name in holdem.HANDS] == [[hand] for hand in range(169)]


@pytest.mark.parametrize("typed", ["", "A", "As", "AAs", "AhAh", "AhK", "22+", "AA KK", "AKs:0.5", "Ax", "11", "5%"])
def test_anything_but_one_hand_is_refused(typed):
    with pytest.raises(InputError, match="--hand"):
        read_hand(typed)


def test_solve_answers_in_a_sentence(evopoker):
    found = evopoker(f"{BUBBLE} --after push --hand AhKh --json").json
    (advice,) = found["advice"]
    assert advice.pop("gain_amount") == pytest.approx(100 * advice["gain"])
    assert advice == {"hand": "AKs", "action": "fold", "chance": 0, "gain": pytest.approx(-0.024, abs=0.002)}
    sentence = f"BTN facing CO: fold AKs (calling is worse than folding by {-advice['gain']:.3%} of the prizes)."
    assert found["answer"] == sentence == evopoker(f"{BUBBLE} --after push --hand AhKh").out.splitlines()[-1]


def test_with_no_actions_the_first_who_has_a_choice_holds_the_hand():
    found = holdem.solve([10, 1000, 1000, 1000], "50/100", ante=10, hand="AA")
    assert found.figures["answer"].startswith("BTN first in: push AA (pushing is better than folding by ")
    with pytest.raises(InputError, match="Nobody has a choice"):
        holdem.solve([50, 100], "50/100", hand="AA")


def test_a_locked_range_is_told_with_what_it_costs():
    answer = holdem.solve([1000, 1000], "50/100", after="push", lock={"push": "random"}, hand="32o").figures["answer"]
    assert answer.startswith("BB facing SB (locked): call 32o (calling is worse than folding")


def test_ranges_answers_for_both_kinds_and_for_a_mixed_hand(evopoker, samples):
    found = holdem.ranges("sklansky-basic", [900, 900, 900], after="push", hand="AK").figures
    assert found["answer"] == "SB facing BTN: call AKs, and fold AKo."
    assert [(each["action"], each["chance"]) for each in found["advice"]] == [("call", 1), ("fold", 0)]
    mixed = evopoker("ranges --stacks 200,900,900 --hand q9s", samples / "my-rules.toml").out
    assert mixed.endswith("BTN first in: push Q9s about 50% of the time.\n")


def test_a_player_who_had_no_choice_is_not_faced():
    config = {"game": {"levels": [[50, 100, 10]]}}
    found = holdem.ranges("settled", [10, 900, 900, 900], after="push", hand="AA", config=config)
    assert found.figures["answer"] == "BTN first in: push AA."


def test_the_grid_of_gains_names_every_hand(evopoker):
    rows = evopoker(f"{BUBBLE} --after push").out.splitlines()
    first = next(number for number, row in enumerate(rows) if row.split()[:1] == ["AA"])
    assert " ".join(rows[first : first + 26 : 2]).split() == list(holdem.HANDS)


def test_the_grid_of_gains_fits_a_terminal_of_80_columns(evopoker, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("TERM", "xterm")
    rows = [Text.from_ansi(row).plain for row in evopoker(f"{BUBBLE} --after push").out.splitlines() if "\x1b" in row]
    assert [len(row) for row in rows] == [78] * 26


@pytest.mark.parametrize(
    ("chips", "warning"), [(1500, None), (1501, "15.01 big"), (2000, "20 big"), (123_400, "1,234 big")]
)
def test_the_warning_starts_where_advice_ends(chips, warning):
    config = {"game": {"levels": [[50, 100]]}}
    for found in (holdem.solve([chips, 10**6], "50/100"), holdem.ranges("settled", [chips, 10**6], config=config)):
        assert found.figures["is_too_deep"] == bool(warning)
        assert (f"Warning: {warning} blinds are at stake. Above 15" in str(found)) == bool(warning)


@pytest.mark.parametrize("chart", ["chart", RELEASED / "fd3c988/three-seat-chart.json"])
def test_a_charts_situation_has_the_effective_stack(chart):
    assert holdem.ranges(chart, "30bb,11.5bb,20bb", after="fold").figures["situation"].endswith(", 11.5 BB")
    assert holdem.ranges(chart, "5.5bb,30bb,20bb", after="push,fold").figures["situation"].endswith(", 5.5 BB")
