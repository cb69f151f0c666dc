import json
import os
import random
import re
import shutil

import numpy as np
import pytest
from joblib import parallel_config
from tiny import StopError, stop_at, stored, tiny, write_tiny

from evolution import Run, evaluate, evolve, export, plot, resume
from evolution.core.errors import InputError
from evolution.files.config_file import ConfigFile, Tables
from evolution.files.run_writer import writing
from evolution.runs.loop import RunLoop
from evolution.runs.resolving import Flags, Request, resolve


def launch(path, config=None, **arguments):
    return evolve(config=config or tiny(), out=path, plots=None, **arguments)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    return launch(tmp_path_factory.mktemp("finished"))


def test_one_seed_gives_one_result_on_any_workers(tmp_path):
    config = tiny({"seats": 6, "payouts": [0.57, 0.31, 0.12]}, tournaments=200)
    alone, threads = (launch(tmp_path / str(jobs), config, jobs=jobs) for jobs in (1, 2))
    with parallel_config(backend="loky"):
        processes = launch(tmp_path / "loky", config, jobs=2)
    assert stored(alone) == stored(threads) == stored(processes)
    assert export(alone) != export(launch(tmp_path / "other", config, seed=2))


@pytest.mark.parametrize("generation", [0, 1, 3])
def test_a_stopped_run_resumes_to_the_same_bytes(tmp_path, finished, generation):
    with pytest.raises(StopError):
        launch(tmp_path, progress=stop_at(generation))
    with pytest.raises(InputError, match="evopoker resume"):
        export(tmp_path)
    assert stored(resume(tmp_path, plots=None)) == stored(finished)


def test_a_cut_off_checkpoint_costs_one_generation(tmp_path, finished):
    with pytest.raises(StopError):
        launch(tmp_path, progress=stop_at(2))
    checkpoint = tmp_path / "checkpoint.npz"
    checkpoint.write_bytes(checkpoint.read_bytes()[:100])
    seen = []
    assert stored(resume(tmp_path, plots=None, progress=lambda now: seen.append(now.generation))) == stored(finished)
    assert seen == [1, 2, 3]


def test_an_extended_run_equals_a_longer_one(tmp_path, finished):
    extended = resume(launch(tmp_path, generations=2), generations=3, plots=None)
    assert stored(extended)[:2] == stored(finished)[:2]
    with pytest.raises(InputError, match="new total"):
        resume(extended, generations=2)
    assert stored(extended)[:2] == stored(finished)[:2]


def test_global_tests_never_feed_selection(tmp_path, finished):
    other = launch(tmp_path, tiny() | {"awareness": {"every": 1, "tournaments": 7, "against": ["random"], "final": 9}})
    assert export(other) == export(finished)
    history = other.history()
    assert (history["global1_mean_low"] < history["global1_mean"]).all()


def test_a_budget_ends_the_run_at_the_last_generation_that_fits_it(tmp_path):
    games = launch(tmp_path, tiny(generations=50), budget=1000).history()["games"]
    assert games[-1] <= 1000 < games[-1] + games[0]


def test_the_preset_is_the_papers_run():
    config = resolve(Request(preset="paper"))
    scheduler = RunLoop(config, jobs=1).scheduler
    _, generation = scheduler.step(scheduler.start(), 1)
    assert (scheduler.runner.games_played, len(generation.parents.genomes), config.plan.generations) == (
        288_000,
        40,
        230,
    )


def test_flags_override_the_file_and_the_file_the_preset():
    tables = Tables(evolution={"population": 100, "generations": 7})
    config = resolve(Request(preset="paper", file=ConfigFile(tables), flags=Flags(generations=9)))
    assert (config.recipe.sizes.population, config.plan.generations, config.awareness.against) == (
        100,
        9,
        ("mixed",),
    )


def test_fixed_learns_to_beat_its_opponents_and_says_that_it_met_them(tmp_path):
    run = launch(tmp_path, tiny(generations=10, tournaments=100, playoff=5000), against="sklansky-basic")
    assert evaluate(run, against="sklansky-basic", tournaments=3000).figures["low"] > 0.55
    assert [score.met_in_selection for score in run.result.scores] == [True, True, False]


def test_a_run_can_start_from_a_player(tmp_path):
    parents = launch(tmp_path, start_from="settled").parents(1).genomes
    assert (parents != json.loads(export("settled"))["genes"]).sum(axis=1).max() == 1


def test_a_run_needs_no_outside_file_again(tmp_path, samples):
    shutil.copy(samples / "my-rules.toml", tmp_path)
    config = write_tiny(tmp_path / "run.toml", against=["my-rules.toml"])
    longer, run = launch(tmp_path / "a", config), launch(tmp_path / "b", config, generations=1)
    (tmp_path / "my-rules.toml").unlink()
    assert export(resume(run, generations=3, plots=None)) == export(longer)


def test_a_run_is_never_overwritten_or_shared(finished):
    before = stored(finished)
    with pytest.raises(InputError, match="never overwritten"):
        launch(finished.path)
    with pytest.raises(InputError, match="never overwritten"):
        export("settled", out=finished.path / "result.json")
    with writing(Run(finished.path)), pytest.raises(InputError, match="Another process"):
        resume(finished)
    assert stored(finished) == before


@pytest.mark.parametrize("suffix", ["json", "csv"])
def test_an_export_loads_again(tmp_path, finished, suffix):
    export(finished, out=tmp_path / f"player.{suffix}")
    assert export(tmp_path / f"player.{suffix}") == export(finished)


def test_the_resolved_configuration_repeats_the_run(tmp_path, finished):
    assert stored(launch(tmp_path, finished.path / "config.toml")) == stored(finished)


@pytest.mark.pictures
@pytest.mark.slow
def test_plots_need_the_folder_alone(tmp_path, finished, monkeypatch):
    monkeypatch.setattr("evolution.core.registry._installed", lambda kind: {})
    paths = plot(shutil.copytree(finished.path, tmp_path / "moved"), image_format="svg")
    assert [path.name for path in paths] == ["fitness.svg", "population.svg", "genes.svg", "ranges.svg"]
    assert "late seat, prior bet" in paths[2].read_text()


def test_a_run_leaves_the_callers_random_state_alone(tmp_path):
    before = random.getstate(), np.random.get_state()[1].tolist()
    launch(tmp_path)
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before


def test_an_opponent_is_one_player_or_several_in_any_form(finished):
    genes = json.loads(export(finished))["genes"]
    forms = [finished, finished.path, [finished.path], genes, [genes, genes]]
    assert len({evaluate("settled", against=form, tournaments=300).figures["win_rate"] for form in forms}) == 1


def test_a_player_named_in_a_file_brings_its_structure(tmp_path):
    launch(tmp_path / "six", tiny({"seats": 6}))
    run = launch(tmp_path / "next", write_tiny(tmp_path / "c.toml", **{"from": "six"}))
    assert run.manifest.config["game"]["seats"] == 6


def test_the_against_flag_overrides_a_method_that_cannot_use_it():
    assert resolve(Request(preset="paper", against=["mixed"])).plan.method == "fixed"


def test_a_resume_that_cannot_work_loses_nothing(tmp_path, finished):
    run = Run(shutil.copytree(finished.path, tmp_path / "copy"))
    with pytest.raises(InputError, match="already played"):
        resume(run, budget=5)
    shutil.copy(launch(tmp_path / "other", population=60).path / "checkpoint.npz", run.path)
    with pytest.raises(InputError, match="does not fit"):
        resume(run, generations=5)
    assert stored(run) == stored(finished)


def test_resume_restores_a_missing_champion(tmp_path, finished):
    run = Run(shutil.copytree(finished.path, tmp_path / "copy"))
    (run.path / "champion.json").unlink()
    assert stored(resume(run, plots=None)) == stored(finished)


def test_the_history_reaches_the_disk_before_its_checkpoint(tmp_path, monkeypatch):
    synced = []
    monkeypatch.setattr(os, "fsync", lambda file: synced.append(os.fstat(file).st_ino))
    run = launch(tmp_path, generations=1)
    history, checkpoint = ((run.path / name).stat().st_ino for name in ("history.csv", "checkpoint.npz"))
    assert [file for file in synced if file in (history, checkpoint)][-3:] == [history, history, checkpoint]


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda text: text.replace(",", ";"), "separated by ';'"),
        (lambda text: text.replace("local_best", "best"), "column 3 is 'best', where 'local_best'"),
        (lambda text: text.replace("\n2,", "\ntwo,"), "row 3 has 'two' under generation"),
        (lambda text: re.sub(r"\n2,.*", "", text), "row 3 is generation 3, and not 2"),
        (lambda text: re.sub(r"\n3,.*", "", text), "2 rows for 3 generations"),
    ],
)
def test_a_hand_edited_history_is_named_with_the_cause(tmp_path, finished, edit, words):
    run = Run(shutil.copytree(finished.path, tmp_path / "copy"))
    (run.path / "history.csv").write_text(edit((run.path / "history.csv").read_text()))
    with pytest.raises(InputError, match=words):
        plot(run)
    (run.path / "history.csv").unlink()
    assert stored(resume(run, plots=None)) == stored(finished)


def test_a_history_that_a_spreadsheet_saved_again_is_read_whole(tmp_path, finished):
    run = Run(shutil.copytree(finished.path, tmp_path / "copy"))
    (run.path / "history.csv").write_bytes(b"\xef\xbb\xbf" + stored(run)[2].strip().replace(b"\n", b"\r\n"))
    np.testing.assert_equal(run.history(), finished.history())


def test_joblibs_multiprocessing_backend_gives_the_same_bytes(tmp_path):
    config = tiny({"seats": 3}, tournaments=200)
    with parallel_config(backend="multiprocessing"):
        run = launch(tmp_path / "forked", config, jobs=2)
    assert stored(run) == stored(launch(tmp_path / "alone", config, jobs=1))
