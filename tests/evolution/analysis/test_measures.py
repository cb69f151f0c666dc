"""Measures, behaviour, and each role by itself."""

import csv

import numpy as np
import pytest
from own_results import Darts, register_all

from evolution import Behaviour, InputError, compare, evaluate, evolve, plot, register, resume, score
from evolution.cli.progress import metered
from evolution.core.seeds import Seed
from evolution.reporting.diagnostics import diagnose


@pytest.fixture(autouse=True)
def parts(empty_registry, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    register_all()


def run_of(game, *measures, generations=3, progress=None, **evolution):
    evolution = {"method": "league", "population": 8, "playoff": 8} | evolution
    config = {"evolution": evolution, "awareness": {"measures": list(measures)}}
    return evolve(game, config=config, generations=generations, plots=None, jobs=1, progress=progress)


def titles(figure):
    return [axes.get_title(loc=side) for axes in figure.axes for side in ("left", "center") if axes.get_title(loc=side)]


def test_each_role_has_its_measures_and_diversity_in_the_history_and_the_progress_line():
    calls = []
    run = run_of("kuhn", "boldness", progress=calls.append)
    with metered(what="Evolving") as meter:
        meter.follow_run(seen := calls[1])
    history = run.history()
    for role, name in enumerate(("Ann", "Beth")):
        populations = np.array([run.population(generation, role) for generation in (1, 2, 3)])
        assert history[f"boldness_{name}"] == pytest.approx(populations.mean(axis=(1, 2)))
        assert history[f"diversity_{name}"] == pytest.approx(populations.std(axis=1).mean(axis=1) * 12**0.5)
    assert seen.measures["boldness_Beth"] == pytest.approx(history["boldness_Beth"][0])
    assert f"boldness_Beth {history['boldness_Beth'][0]:.3g}" in meter.what


def test_a_measure_gets_what_it_names_and_cannot_change_the_run():
    @register(kind="measure", name="too_high")
    def greedy(population, player, role, arena, fitness):
        value = evaluate(player, against="Max").figures["mean"] + role
        assert population.shape == (len(fitness), arena.roles[role].space.size)
        population[:], fitness[:], player.strategy.genomes[:] = 0, 0, 0
        return value

    run = run_of("kuhn", "too_high")
    assert run.result == run_of("kuhn").result
    assert run.history()["too_high_Beth"][-1] == pytest.approx(evaluate(run, against="Max").figures["mean"] + 1)


def test_measures_resume_and_an_edit_is_noticed():
    whole, resumed = run_of("darts", "aim", "boldness"), run_of("darts", "aim", "boldness", generations=2)
    resume(resumed, generations=3, plots=None)
    assert (whole.path / "history.csv").read_text() == (resumed.path / "history.csv").read_text()
    assert list(whole.history())[-3:] == ["skill", "aim", "boldness"]
    assert whole.history()["skill"][0] == pytest.approx(whole.population(1).prod(axis=1).mean())
    register(lambda genomes: 1, kind="measure", name="boldness")
    with pytest.raises(InputError, match="measure boldness has changed"):
        resume(resumed, generations=4)


def test_pictures_show_each_role_and_need_no_part(monkeypatch):
    register(lambda genomes: float("nan"), kind="measure", name="never")
    runs = [run_of("kuhn", "boldness", "never", seed=seed) for seed in (1, 2)]
    monkeypatch.setattr("evolution.core.registry._registered", {})
    alone, both = plot(runs[0], return_figures=True), plot(runs, return_figures=True)
    drawn = [line.get_ydata().tolist() for line in alone["measures"].axes[0].lines]
    assert drawn == [runs[0].history()[f"boldness_{role}"].tolist() for role in ("Ann", "Beth")]
    assert titles(both["measures"]) == ["Ann: boldness", "Beth: boldness"]
    assert titles(both["diversity"]) == ["Ann: Diversity", "Beth: Diversity"]
    assert sum("Local best" in title for title in titles(both["fitness"])) == 2
    (line,) = plot(runs, panel="boldness", return_figures=True)["measures"].axes[0].lines
    columns = [run.history()[f"boldness_{role}"] for run in runs for role in ("Ann", "Beth")]
    assert line.get_ydata() == pytest.approx(np.mean(columns, axis=0))


@pytest.mark.parametrize(
    ("name", "function", "words"),
    [
        ("mine", lambda genomes: genomes[0], "measure mine returned"),
        ("mine", lambda genomes: None, "measure mine returned None"),
        ("mine", lambda genomes: np.inf, "one finite number"),
        ("mine", lambda genomes, behaviour: 1, "kuhn counts none"),
        ("mine", lambda genomes, other: 1, "cannot be"),
        ("diversity", lambda genomes: 1, "already has 'diversity'"),
    ],
)
def test_a_faulty_measure_is_named(name, function, words):
    with pytest.raises(InputError, match=words):
        register(function, kind="measure", name=name)
        run_of("kuhn", name)


def test_compare_ranks_by_a_measure_in_either_direction(evopoker, tmp_path):
    register(lambda genomes, role: len(genomes) * (role + 1) + genomes.mean() / 1000, kind="measure", name="size")
    settings = '[evolution]\nmethod = "league"\ngenerations = 1\n[awareness]\nmeasures = ["size"]\n'
    (tmp_path / "sizes.toml").write_text(settings + "[sweep]\npopulation = [4, 8]")
    command = "compare --game kuhn --config sizes.toml --seeds 2 --jobs 1 --out sizes"
    assert evopoker(command, "--rank-by", "sise").refuses("'sise'", "size_Ann") and not (tmp_path / "sizes").exists()
    highest = evopoker(command, "--json", "--rank-by", "size").json
    assert highest["best"] == "population=8" and "significantly more" in highest["summary"]
    assert [arm["mean"] for arm in highest["methods"]] == pytest.approx([6, 12], abs=0.01)
    lowest = evopoker(command, "--json", "--rank-by", "size_Beth", "--lower-is-better").json
    assert lowest["best"] == "population=4" and lowest["methods"][0]["mean"] == pytest.approx(8, abs=0.01)
    rows = list(csv.DictReader((tmp_path / "sizes/compare.csv").read_text().splitlines()))
    assert [float(row["measure_size_Ann"]) for row in rows] == pytest.approx([4, 8, 4, 8], abs=0.01)
    assert np.mean([float(row["gain"]) for row in rows[::2]]) == pytest.approx(lowest["methods"][0]["gain"])


def test_a_comparison_says_which_arms_pass_over_an_archive():
    config = {"evolution": {"population": 4, "playoff": 4}}
    with pytest.warns(UserWarning, match="In the arm 'remembering'"):
        found = compare(["remembering", "fictitious"], game="kuhn", config=config, budget=10, seeds=2, jobs=1)
    assert "remembering: The result is the answer 'champion'" in str(found) and "fictitious: The" not in str(found)


def test_an_unknown_measure_is_refused():
    with pytest.raises(InputError, match=r"no measure 'skil'.*skill"):
        run_of("darts", "skil")


@pytest.mark.parametrize("method", ["league", "hall-of-fame", "fixed", "remembering", "sampling"])
def test_an_optimiser_sees_behaviour_under_any_matchmaking(method):
    settings = {"against": ["0.5,0.5"]} if method == "fixed" else {"sampling_rate": 0.5, "answer": "champion"}
    run = run_of("darts", method=method, optimiser="watching", generations=1, tournaments=20, **settings)
    throws, aim = run.checkpoint().state["optimiser0"]
    assert throws[:2].tolist() == [0, 1] and np.isnan(aim[0]) and aim[1] == 1
    assert throws == pytest.approx(run.population(1)[:, 0], abs=0.35)


def test_counting_behaviour_changes_no_result():
    for method in ("league", "nash-memory"):
        small = {"method": method, "tournaments": 4, "generations": 2}
        watched = run_of("darts", "throws", **small)
        assert watched.result == run_of("darts", **small).result and not np.isnan(watched.history()["throws"]).any()


def test_evaluate_and_score_give_behaviour():
    found = evaluate([0.5, 0.8], against=[1, 0], game="darts", tournaments=2000)
    for name, truth in {"throws": 0.5, "aim": 0.8}.items():
        assert truth - 0.15 < found.figures[f"{name}_low"] < truth < found.figures[f"{name}_high"] < truth + 0.15
    assert "How 0.5,0.8 played: throws 0." in str(found)
    assert evaluate([0, 0.8], against=[1, 0], game="darts", tournaments=1).figures["aim"] is None
    scores = score([[1, 1], [0.5, 0], [7, 7]], against=[0, 0], game="darts", tournaments=400)
    assert scores.fitness == pytest.approx([1, 0, 1]) and scores.behaviour["aim"].tolist() == [1, 0, 1]
    assert scores.behaviour["throws"] == pytest.approx([1, 0.5, 1], abs=0.08)


@pytest.mark.slow
@pytest.mark.parametrize("games", [40, 200])
def test_a_behaviours_interval_covers(games):
    rates = [evaluate([0.3, 0.9], against=[1, 0], game="darts", tournaments=games, seed=n).figures for n in range(200)]
    for name, truth in {"throws": 0.3, "aim": 0.9}.items():
        assert np.mean([each[f"{name}_low"] <= truth <= each[f"{name}_high"] for each in rates]) > 0.91


def test_a_count_that_a_game_does_not_give_is_named():
    register(type("Lazy", (Darts,), {"name": "lazy", "behaviours": {"misses": Behaviour("misses")}}))
    with pytest.raises(InputError, match=r"lazy.*'misses'"):
        score([[1, 1]], against=[0, 0], game="lazy")


def test_score_agrees_with_evaluate_in_an_exact_game():
    genomes = np.random.default_rng(0).random((3, 12))
    whole = score(genomes, against="Max").fitness
    assert whole == pytest.approx([evaluate(genes, against="Max").figures["mean"] for genes in genomes])
    ann, beth = (score(part, against="Max", role=role).fitness for role, part in enumerate(np.split(genomes, 2, 1)))
    assert (ann + beth) / 2 == pytest.approx(whole) and not np.allclose(ann, beth)


@pytest.mark.parametrize(
    ("genomes", "more", "words"),
    [
        ([0.5] * 12, {}, "a row of 12 genes"),
        (np.zeros((0, 12)), {}, "shape"),
        ([[0.5] * 12, [0.5]], {}, "rows of 12 numbers"),
        ([[0.5] * 11 + [np.nan]], {}, r"genomes\[0, 11\]"),
        ([[0.5] * 6], {"role": 2}, "1 for Beth"),
        ([[0.5] * 12], {"tournaments": 0}, "tournaments"),
        ([[0.5] * 12], {"against": []}, "nobody"),
    ],
)
def test_score_refuses_bad_input(genomes, more, words):
    with pytest.raises(InputError, match=words):
        score(genomes, **{"against": "Max"} | more)


def test_the_ciao_plot_sets_one_roles_generations_against_the_others():
    run = run_of("kuhn", generations=3)
    found = diagnose(run, games=1000, seed=Seed(0), jobs=1)
    ciao = found.figures["ciao"]
    assert ciao["generations"] == [1, 2, 3]
    for ann, beth in np.ndindex(3, 3):
        plain = score(run.parents(ann + 1).genomes[:, :6], against=run.parents(beth + 1), role=0).fitness.mean()
        assert ciao["payoffs"]["Ann"][ann][beth] == pytest.approx(plain)
    assert "ciao" in [picture.name for section in found.page.sections for picture in section.pictures]
