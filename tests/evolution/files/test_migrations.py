"""`tests/test_promises.py` opens whole folders of each release. These are the migrations' finer points."""

import json
import shutil

import pytest
from tiny import RELEASED

from evolution import InputError, Run, compare, export
from evolution.core.registry import make_arena
from evolution.files import migrations


@pytest.mark.parametrize("stored", ["chart", "chart/champion.json", "chart.csv"])
def test_a_stored_chart_is_the_banded_one_and_is_exported_under_its_full_name(stored):
    assert json.loads(export(RELEASED / stored))["genome"] == "banded-chart"


def test_a_chart_that_is_asked_for_is_the_valued_one_and_has_its_full_name():
    assert make_arena("holdem", {"seats": 2}, genome="chart").genome_kind.genome == "valued-chart"


@pytest.mark.parametrize("stored", ["live-table", "live-table/champion.json", "live-table.csv"])
def test_a_stored_big_blind_ante_still_goes_in_first_and_a_new_one_does_not(stored, tmp_path):
    old = RELEASED / "0.3.0" / stored
    settings = json.loads(export(old))["settings"]
    assert settings.pop("ante_first") is True
    export(old, config={"game": settings}, out=tmp_path / "new.csv")
    assert json.loads(export(tmp_path / "new.csv"))["settings"]["ante_first"] is False


def test_a_stored_run_resumes_with_its_big_blind_ante_first():
    manifest = Run(RELEASED / "0.3.0/live-table").manifest
    assert manifest.config["game"]["ante_first"] and manifest.players["settled"][0]["settings"]["ante_first"]


def test_only_holdems_chart_is_renamed():
    assert migrations.export({"game": "mine", "genome": "chart"})["genome"] == "chart"


@pytest.mark.parametrize("path", sorted(RELEASED.glob("*/run.json")), ids=lambda path: path.parent.name)
def test_migrating_twice_changes_nothing_more(path):
    for migrate, stored in (
        (migrations.manifest, json.loads(path.read_text())),
        (migrations.result, json.loads(path.with_name("result.json").read_text())),
        (migrations.history, path.with_name("history.csv").read_text().splitlines()),
    ):
        assert migrate(migrate(stored)) == migrate(stored) != stored


@pytest.mark.parametrize("damage", [{"config": None}, {"players": []}, {"players": {"mixed": [1]}}])
def test_damage_is_left_for_the_reader_to_report(tmp_path, damage):
    (tmp_path / "run.json").write_text(json.dumps(json.loads((RELEASED / "chart/run.json").read_text()) | damage))
    with pytest.raises(InputError, match=f"run.json: {next(iter(damage))}"):
        _ = Run(tmp_path).manifest


@pytest.mark.slow
def test_a_comparison_of_banded_charts_reopens_under_the_name_that_began_it(tmp_path):
    run = shutil.copytree(RELEASED / "chart", tmp_path / "league-1")
    (run / "run.json").write_text((run / "run.json").read_text().replace('"generations": 2', '"budget": 2000'))
    config = json.loads((run / "run.json").read_text())["config"]
    terms = {"format": 1, "game": "holdem", "judge_budget": 100, "methods": {"league": config}}
    (tmp_path / "terms.json").write_text(json.dumps(terms))
    (run / "judged.json").write_text(json.dumps({"format": 1, "mean": 0.5, "low": 0.4, "high": 0.6}))
    evolution = {key: config["evolution"][key] for key in ("budget", "population", "tournaments", "playoff")}
    typed = config | {"evolution": evolution}
    with pytest.raises(InputError, match="genome differs"):
        compare(["league"], config=typed, genome="valued-chart", seed=1, seeds=2, out=tmp_path, jobs=1)
    compare(["league"], config=typed, genome="chart", seed=1, seeds=2, out=tmp_path, jobs=1)
    assert Run(tmp_path / "league-2").result.player["genome"] == "banded-chart"
    assert json.loads((run / "judged.json").read_text())["gain_high"] == pytest.approx(0.1)
