"""An edited table, or anything else that a part reads, is never passed over in silence."""

import json
import os
import shutil
from pathlib import Path

import pytest

from evolution import InputError, Optimiser, Run, Settings, compare, evaluate, evolve, exploit, register, resume
from evolution.core.errors import IgnoredSettingWarning

TABLE = {"game": {"file": "table.csv"}}
QUICK = {"method": "league", "population": 4, "generations": 1}
OWN = {"method": "league", "population": 6, "mutation": 1.0, "mutation_operator": "mine"}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_table(stake):
    """`b` is exploitable by the stake."""
    Path("table.csv").write_text(f",a,b\na,0,{stake}\nb,-{stake},0\n")


def kept(run):
    return Run(run).manifest.config["game"]["kept"]


def test_a_comparison_plays_an_edited_table_in_a_new_folder():
    def judged(**more):
        found = compare(arms={"a": QUICK}, game="matrix", config=TABLE, jobs=1, **{"seeds": 2} | more).figures
        return Path(found["page"]).parent, found["methods"][0]["by_seed"]

    write_table(1)
    folder, before = judged()
    Path("table.csv").write_text(",a,b\r\na,0,1.0\r\nb,-1.0,0\r\n")  # saved again, and the same
    assert judged() == (folder, before)
    write_table(5)
    assert judged(seeds=3)[1][:2] == pytest.approx([5 * gain for gain in before]) and all(before)
    with pytest.raises(InputError, match="its game's file has changed"):
        judged(out=folder)


def test_new_work_reads_the_edited_table_though_its_settings_keep_the_old_one():
    write_table(1)
    old = evolve("matrix", config=TABLE, **QUICK, plots=None)
    shutil.copy(old.path / "config.toml", "copy.toml")
    write_table(5)
    fresh = evolve("matrix", config=TABLE, **QUICK, plots=None)
    assert kept(evolve("matrix", config="copy.toml", plots=None)) == kept(fresh) != kept(old)
    assert kept(evolve(start_from=old, **QUICK, plots=None)) == kept(fresh)
    assert exploit("b", game="matrix", config="copy.toml").figures["exploitability"] == 5
    Path("table.csv").unlink()
    with pytest.warns(IgnoredSettingWarning, match="There is no table.csv here"):
        assert kept(evolve("matrix", config="copy.toml", plots=None)) == kept(old)


def test_a_stored_run_keeps_its_table_and_says_that_the_file_has_changed():
    write_table(1)
    run = evolve("matrix", config=TABLE, **QUICK, plots=None)
    before = evaluate(run, against="b").figures["mean"]
    write_table(5)
    with pytest.warns(IgnoredSettingWarning, match="table.csv, which has changed"):
        assert evaluate(run, against="b").figures["mean"] == before
    with pytest.warns(IgnoredSettingWarning, match="table.csv, which has changed"):
        resume(run, generations=2, plots=None)


def by_name(child):
    child[0] = float(Path("data/step1.txt").read_text())


def by_a_path_worked_out(child):
    child[0] = float(Path("data", f"step{min(len(child), 1)}.txt").read_text())


def by_listing(child):
    child[0] = len(os.listdir("da" + "ta"[: len(child)])) / 10  # noqa: PTH208


def by_environment(child):
    child[0] = float(os.environ.get("MY_STEP", 0))


def by_a_variable_worked_out(child):
    child[0] = float(os.getenv(f"MY_{'STEP'[: len(child)]}", 0))


def logging(child):
    with Path("log.txt").open("a") as log:
        log.write("called\n")


def one_arm(**more):
    return compare(arms={"a": OWN}, game="kuhn", seeds=2, budget=130, jobs=1, **more).figures


@pytest.mark.parametrize(
    ("operator", "changed"),
    [
        (by_name, "the file step1.txt of the mutation mine has"),
        (by_a_path_worked_out, r"the file data.step1\.txt has"),
        (by_listing, "the folder data has"),
        (by_environment, "the environment variable MY_STEP has"),
        (by_a_variable_worked_out, "the environment variable MY_STEP has"),
    ],
)
def test_nothing_is_reused_after_a_change_to_what_an_operator_reads(operator, changed, monkeypatch):
    Path("data").mkdir()
    Path("data/step1.txt").write_text("0.1")
    register(operator, kind="mutation", name="mine")
    first = one_arm()
    folder = Path(first["page"]).parent
    monkeypatch.setenv("UNRELATED", "1")
    assert one_arm()["page"] == first["page"]
    Path("data/step1.txt").write_text("0.9")
    Path("data/step2.txt").write_text("")
    monkeypatch.setenv("MY_STEP", "0.9")
    assert one_arm()["methods"][0]["by_seed"] != first["methods"][0]["by_seed"]
    with pytest.raises(InputError, match=f"in the arm 'a', {changed}"):
        one_arm(out=folder)
    with pytest.raises(InputError, match=f"began, {changed}"):
        resume(folder / "a-0", generations=9, plots=None)
    resume(folder / "a-0", generations=9, plots=None, allow_changes=True)
    assert resume(folder / "a-0", generations=10, plots=None).result.generations == 10


@pytest.mark.parametrize("was_there", [False, True])
def test_a_file_that_an_operator_writes_is_no_edit(was_there):
    if was_there:
        Path("log.txt").write_text("an earlier log\n")
    register(logging, kind="mutation", name="mine")
    page = one_arm()["page"]
    calls = Path("log.txt").read_text()
    assert (one_arm()["page"], Path("log.txt").read_text()) == (page, calls)
    assert resume(Path(page).parent / "a-0", generations=9, plots=None).manifest.changes == []


def test_a_file_that_the_progress_callback_reads_is_no_input():
    Path("note.txt").write_text("1")
    register(by_environment, kind="mutation", name="mine")
    terms = {"config": {"evolution": OWN}, "generations": 1, "plots": None}
    run = evolve("kuhn", **terms, progress=lambda _: Path("note.txt").read_text())
    Path("note.txt").write_text("2")
    assert resume(run, generations=2, plots=None).result.generations == 2


class StartSettings(Settings):
    table: int = 1  # also a key of a run's own


class FromTable(Optimiser):
    name, settings_model = "from-table", StartSettings

    def start(self, genomes):
        return genomes * 0 + float(Path(f"start{self.settings.table}.txt").read_text())

    def ask(self, state, seed):
        return state

    def tell(self, state, scored, seed):
        return state


def test_a_file_that_a_part_opens_as_it_starts_counts():
    register(FromTable)
    Path("start1.txt").write_text("0.5")
    run = evolve("kuhn", optimiser="from-table", **QUICK, plots=None)
    Path("start1.txt").write_text("0.25")
    with pytest.raises(InputError, match=r"the file start1\.txt has changed"):
        resume(run, generations=2, plots=None)


@pytest.mark.parametrize("opponents", [{"method": "league"}, {"against": "Max"}])
def test_a_parts_setting_called_table_is_its_own(opponents):
    register(FromTable)
    Path("start7.txt").write_text("0.25")
    terms = {"config": {"evolution": {"table": 7}}, "optimiser": "from-table", "population": 4, "plots": None}
    run = resume(evolve("kuhn", **terms, **opponents, generations=1), generations=2, plots=None)
    assert set(run.result.player["genes"]) == {0.25}
    assert set(evolve("kuhn", config=run.path / "config.toml", plots=None).result.player["genes"]) == {0.25}
    with pytest.raises(InputError, match="a part of yours has the setting 'table'"):
        evolve("kuhn", **terms, table="Max")


def test_a_comparison_from_before_files_were_recorded_says_so_and_is_checked_from_then_on():
    Path("data").mkdir()
    Path("data/step1.txt").write_text("0.1")
    register(by_name, kind="mutation", name="mine")
    one_arm(out="c")
    for path in [Path("c/terms.json"), *Path("c").glob("*/run.json")]:
        document = json.loads(path.read_text())
        manifest = document["arms"]["a"]["manifest"] if "arms" in document else document
        manifest["digests"] = {key: manifest["digests"][key] for key in ("the mutation mine", "the version of Python")}
        del manifest["opened"]
        path.write_text(json.dumps(document))
    found = compare(arms={"a": OWN}, game="kuhn", seeds=2, budget=130, jobs=1, out="c")
    assert any("keep no digest of the file step1.txt" in str(line) for line in found.summary)
    Path("data/step1.txt").write_text("0.9")
    with pytest.raises(InputError, match=r"step1\.txt of the mutation mine has changed"):
        one_arm(out="c")


def test_a_parts_setting_called_table_reaches_it_in_a_comparison_with_opponents():
    register(FromTable)
    Path("start7.txt").write_text("0.25")
    config = {"evolution": {"optimiser": "from-table", "table": 7, "population": 4, "generations": 1}}
    arms = {"a": {"method": "league"}, "b": {"method": "fixed", "table": 7}}
    compare(arms=arms, config=config, against="Max", seeds=2, jobs=1, out="c")
    assert {*Run("c/a-0").result.player["genes"], *Run("c/b-0").result.player["genes"]} == {0.25}
