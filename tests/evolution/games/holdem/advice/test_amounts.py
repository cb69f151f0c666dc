import json
from pathlib import Path

import numpy as np
import pytest
from tiny import tiny

from evolution import InputError, evaluate, evolve, export, holdem, resume
from evolution.games.holdem.advice.amounts import read_table

SIX_STACKS = ",".join(["10bb"] * 6)


def share(found, *after):
    return next(decision["share"] for decision in found["decisions"] if decision["after"] == list(after))


def worth(*arguments, **keywords):
    return holdem.icm(*arguments, **keywords).figures["values"]


def test_no_number_is_split_at_a_mark(evopoker):
    assert evopoker("icm --json --payouts 65,35 --stacks", "1 250 400, 315 600").json["values"] == pytest.approx(
        [58.95, 41.05], abs=0.005
    )
    assert worth("1,5k;2k;3k", "65") == pytest.approx([15, 20, 30])
    assert worth("900,900,900", "$1,200 $800 $500") == pytest.approx([2500 / 3] * 3)
    assert worth("900,900,900", "$900,500 $450,250") == pytest.approx([450_250] * 3)


def test_prizes_below_the_last_player_are_paid_already():
    assert worth("5000,3000,2000", "30,20,12,9,7,6,5,4,3,2,2") == worth("5000,3000,2000", "30,20,12")


def test_flags_files_and_python_read_alike():
    stacks, prizes = [12_500, 8000, 1500], [1200, 800]
    forms = [
        ("12,500 8k 1,5k", "$1,200 $800"),
        (["12 500", "8K", 1500.0], ["1'200", 800]),
        (np.array(stacks), np.array(prizes)),
    ]
    for form in forms:
        in_file = worth(config={"game": dict(zip(("stacks", "payouts"), form, strict=True))})
        assert worth(*form) == in_file == worth(stacks, prizes)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("solve --stacks 12,8,10 --blinds 50/100", "nobody can cover a blind"),
        ("ranges settled --stacks 12,8,10", "12bb"),
        ("solve --stacks 96;47;180k --blinds 5k/10k", "96 chips or 96k"),
        ("solve --stacks 900,900", "no blinds"),
        ("solve --stacks 10bb,10bb --ante 25", "25 would be big blinds"),
        ("solve --stacks 10bb,10bb --blinds 50/100 --ante 0.125", "0.125bb"),
        ("solve --stacks 10bb,10bb --blinds 50/100/10 --ante 20", "a flag gives one too"),
        ("solve --stacks 9000M,10 --blinds 0.5/1", "Keep each to"),
        ("solve --stacks 10bb,10bb,10bb --after fold,call", "limp"),
        ("solve --stacks 10bb,10bb,10bb --lock call=AA", "limp"),
        ("ranges settled --stacks 900,900,900 --after limp", "limp"),
        ("icm --stacks 10bb,900 --payouts 1", "one unit"),
        ("icm --stacks 900,900 --payouts 50%,0.3", "different units"),
        ("equity KK:99 AhQd", "KK, 99"),
        ("heads-up --stack 10 --ante 25", "12.5%"),
        ("heads-up --stack nan", "not an amount"),
    ],
)
def test_what_could_be_misread_is_refused(evopoker, command, words):
    assert evopoker(command).refuses(words)


@pytest.mark.parametrize(
    ("game", "words"),
    [
        ("stacks = [412,500, 265,300, 96,200]\nlevels = ['5,000/10,000']", "nobody can cover a blind"),
        ("payouts = ['50%', 0.3, 0.2]", "different units"),
        ("stacks = [9000, 12000, 15000]\nlevels = ['140/600/1200']", "600/1200/140"),
        ("chips = 100000\nlevels = [[5000, 10000, 10000]]", 'ante = "big-blind"'),
    ],
)
@pytest.mark.parametrize(
    "command", ["solve", "ranges settled", "evaluate settled --against settled", "evolve --generations 1"]
)
def test_every_command_refuses_a_structure_with_two_readings(evopoker, command, game, words):
    Path("table.toml").write_text(f"[game]\n{game}")
    assert evopoker(f"{command} --config table.toml").refuses("table.toml", words)


def test_an_ante_is_never_rounded_away(evopoker):
    found = evopoker(f"solve --blinds 1/2 --ante 0.125bb --stacks {SIX_STACKS} --json").json
    assert (found["blinds"], found["ante"], found["stacks"]) == ([1, 2], 0.25, [20] * 6)
    assert share(found, "fold", "fold", "fold") == pytest.approx(0.376, abs=0.015)  # by the plain judge


@pytest.mark.parametrize(
    ("stacks", "blinds", "ante"),
    [
        ("10bb,7.5bb", None, "12.5%"),
        ("10bb,7.5bb", None, 0.125),
        ([10, 7.5], "0.5/1", "0.125bb"),
        ("$10 $7.50", (0.5, 1), 0.125),
        ("10 BB; 7,5 BB", "25/50", "12,5 %"),
    ],
)
def test_one_spot_in_any_unit(stacks, blinds, ante):
    table = read_table(stacks, blinds, ante=ante)
    assert [chips / table.blinds.big for chips in (*table.stacks, *table.blinds.amounts)] == [10, 7.5, 0.5, 1, 0.125, 0]


def test_an_endless_fraction_is_rounded_by_little():
    table = read_table([10 / 3, 20], (0.5, 1), ante=1 / 9)
    assert [table.stacks[0] / table.scale, table.blinds.ante / table.scale] == pytest.approx([10 / 3, 1 / 9], rel=5e-4)


def test_some_stacks_may_be_under_the_ante():
    assert read_table("5,1200,30,100", "50/100", ante=10).stacks == [5, 1200, 30, 100]


def test_typed_blinds_keep_the_structures_ante(samples):
    def antes(file, blinds, **more):
        return read_table(None, blinds, config=samples / f"{file}.toml", **more).blinds[3:5]

    assert antes("live-final-table", "10k/20k") == (0, 20_000)
    assert antes("live-final-table", "12k/24k") == (0, 24_000)
    assert antes("live-final-table", "12k/24k/10k") == (0, 10_000)
    assert antes("live-final-table", "10k/20k", ante=0) == (0, 0)
    assert antes("six-max", "100/200") == (20, 0)
    assert antes("six-max", "15/30") == (0, 0)
    with pytest.raises(InputError, match=r"no level at 60/120\. Give --ante"):
        antes("six-max", "60/120")


def test_a_big_blind_ante_is_not_dropped():
    table = read_table(None, None, config={"game": {"ante": "big-blind", "levels": ["100/200"]}})
    assert table.blinds.big_ante == 200


def test_a_file_with_no_levels_means_big_blinds_at_the_typed_blinds():
    assert read_table(None, "25/50", config={"game": {"stacks": ["10bb", "8bb"]}}).stacks == [500, 400]


def test_a_players_words_for_all_in():
    def text(after):
        return holdem.ranges("sklansky-basic", [900] * 4, after=after).figures["text"]

    assert text("shove,call") == text("Jam, all in") == text("push,push") != text("fold,fold")


def test_heads_up_takes_units(evopoker):
    assert evopoker("heads-up --stack 10bb --ante 12.5% --json").json == (
        evopoker("heads-up --stack 10 --ante 0.125 --json").json
    )


def test_a_win_rates_precision_is_not_taken_for_fifty_points(evopoker):
    assert evopoker("evaluate settled --against mixed --precision 0.5").refuses("0.5%", "50%")


def test_a_run_with_levels_of_different_length(tmp_path):
    game = {"seats": 3, "levels": ["10/20", "break", "50/100", "200/400"], "hands_per_level": [3, 7, 5]}
    evolve(config=tiny(game), out=tmp_path / "run", plots=None)
    assert json.loads(export(tmp_path / "run"))["settings"]["hands_per_level"] == [3, 7, 5]


@pytest.mark.parametrize(
    "stored", [{"levels": [[50, 100, 100]]}, {"levels": [[14, 60, 120]]}, {"levels": [[1000, 2000, 0]]}]
)
def test_a_stored_structure_opens_though_it_could_no_longer_be_typed(tmp_path, stored):
    evolve(config=tiny({"seats": 3}), out=tmp_path / "run", plots=None)
    for name, keys in (("run.json", ("config", "game")), ("result.json", ("player", "settings"))):
        document = json.loads((tmp_path / "run" / name).read_text())
        document[keys[0]][keys[1]] |= stored
        (tmp_path / "run" / name).write_text(json.dumps(document))
    small, big, ante = stored["levels"][0]
    assert f"{small:,}/{big:,} with {f'an ante of {ante}' if ante else 'no ante'}" in str(
        evaluate(tmp_path / "run", against="settled", tournaments=20)
    )
    assert resume(tmp_path / "run", generations=4, plots=None).result.generations == 4


@pytest.mark.parametrize("cell", ["1.0", '"1,00"'])
def test_a_sheets_format_may_have_decimals(evopoker, cell):
    assert evopoker("export settled --out clean.csv").code == 0
    Path("saved.csv").write_text(Path("clean.csv").read_text().replace("\n1,", f"\n{cell},"))
    assert cell in Path("saved.csv").read_text()
    assert evopoker("export saved.csv").json["genes"] == evopoker("export settled").json["genes"]


def test_a_pictures_name_never_becomes_a_folder(evopoker):
    evolve("kuhn", generations=2, out="run", plots=None)
    for name in ("fig.jpg", "fig.JPEG"):
        assert evopoker(f"plot run --out {name}").code == 0 and Path(name).read_bytes().startswith(b"\xff\xd8")
    assert evopoker("plot run --out fig.tiff").refuses("png, svg") and not Path("fig.tiff").exists()
