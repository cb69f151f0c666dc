from pathlib import Path

import pytest

from evolution import InputError, compare, evolve, exploit, export, resume

pyspiel = pytest.importorskip("pyspiel")
CONFIG = {"game": {"name": "efg_game(filename=my.efg)"}}


def write_pennies(both_heads):
    """Matching pennies, in which `uniform` is exploitable by (both_heads - 1) / 4."""
    Path("my.efg").write_text(
        'EFG 2 R "" { "A" "B" } ""\np "" 1 1 "a" { "h" "t" } 0\n'
        f'p "" 2 1 "b" {{ "h" "t" }} 0\nt "" 1 "" {{ {both_heads} -{both_heads} }}\nt "" 2 "" {{ -1 1 }}\n'
        'p "" 2 1 "b" { "h" "t" } 0\nt "" 3 "" { -1 1 }\nt "" 4 "" { 1 -1 }\n'
    )


@pytest.fixture(autouse=True)
def in_this_process(tmp_path, monkeypatch):
    """These games do not crash OpenSpiel, and a process for each would take seconds."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("evolution.games.openspiel.loading.call_in_child", lambda *_, **__: None, raising=False)


def test_an_edited_file_is_read_again_and_a_run_keeps_the_game_that_it_played(tmp_path, monkeypatch):
    write_pennies(3)
    run = evolve("openspiel", config=CONFIG, method="league", population=4, generations=1, plots=None)
    export(run, out="player.csv")
    assert exploit("uniform", game="openspiel", config=CONFIG).figures["exploitability"] == pytest.approx(0.5)
    write_pennies(9)
    assert exploit("uniform", game="openspiel", config=CONFIG).figures["exploitability"] == pytest.approx(2)
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path / "elsewhere")
    for player in (run, tmp_path / "player.csv"):
        assert exploit(player).figures["exploitability"] == pytest.approx(run.result.exploitability)
    assert resume(run, generations=2, plots=None).result.generations == 2
    with pytest.raises(InputError, match=r"Cannot read my\.efg"):
        evolve("openspiel", config=CONFIG)


def test_a_comparison_is_not_reused_for_an_edited_file():
    terms = {"game": "openspiel", "config": CONFIG | {"evolution": {"population": 4}}, "budget": 10, "out": "c"}
    write_pennies(3)
    compare(["league"], seeds=2, jobs=1, **terms)
    write_pennies(9)
    with pytest.raises(InputError, match="its game's file has changed"):
        compare(["league"], seeds=2, jobs=1, **terms)


GUESS = """EFG 2 R "guess" { "A" "B" }
""

p "" 1 1 "" { "up" "down" } 0
p "" 2 1 "" { "left" "right" } 0
t "" 1 "" { 3, -3 }
t "" 2 "" { 0, 0 }
p "t" 2 1 "" { "left" "right" } 0
t "" 3 "" { 0, 0 }
t "" 4 "" { 1, -1 }
"""


@pytest.mark.parametrize(
    ("full", "short", "words"),
    [
        ('"t" 2 1 "" { "left" "right" } 0', '"" 2 1 0', "line 8, leaves out its information set's .* as line 5 does"),
        ('3 "" { 0, 0 }', "2", "line 9, leaves out its outcome's .* as line 7 does"),
        ('"down" } 0', '"down" } 9 "" { 5, -5 }', "line 4, has an outcome before the end"),
        ('"down" } 0', '"down" } 1', "line 4, has an outcome before the end"),  # OpenSpiel would drop its payoffs
        (GUESS, "", "holds no game tree"),
        ('t "" 4 "" { 1, -1 }\n', "", "Check that the file is whole"),
    ],
)
def test_what_openspiel_cannot_read_of_gambits_format_is_refused_with_its_line(full, short, words):
    Path("my.efg").write_text(GUESS.replace(full, short))
    with pytest.raises(InputError, match=words):
        evolve("openspiel", config=CONFIG)


def test_the_same_game_written_in_full_has_its_value():
    Path("my.efg").write_text(GUESS)
    run = evolve("openspiel", config=CONFIG, population=8, generations=4, plots=None)
    up = next(iter(run.result.player["policy"].values()))["0"]
    assert min(3 * up, 1 - up) == pytest.approx(0.75)


def test_openspiels_own_files_are_written_in_full():
    for text in (pyspiel.get_sample_efg_data(), pyspiel.get_kuhn_poker_efg_data()):
        Path("my.efg").write_text(text)
        assert exploit("uniform", game="openspiel", config=CONFIG).figures["exploitability"] > 0


def test_a_copy_of_a_runs_settings_plays_the_edited_file():
    write_pennies(3)
    run = evolve("openspiel", config=CONFIG, method="league", population=4, generations=1, plots=None)
    write_pennies(9)
    found = exploit("uniform", game="openspiel", config=run.path / "config.toml")
    assert found.figures["exploitability"] == pytest.approx(2)
