"""What a release offered and stored must keep working. Add to `released/`; never change or remove what is there."""

import inspect
import json
import re
import shutil
from importlib import import_module

import numpy as np
import pytest
from manual import NearlyTheSame, run_examples
from matplotlib.image import imread
from tiny import RELEASED, ROOT
from typer.main import get_command

import evolution
from evolution.cli import make_app
from evolution.holdem import ranges
from poker.holdem.cards.orders import NEVER_BEHIND

RUNS = sorted(path.parent for path in [*RELEASED.glob("*/run.json"), *RELEASED.glob("*/*/run.json")])
SURFACES = sorted(RELEASED.rglob("surface.txt"))
ARGUMENT = re.compile(r"([\w.]+)\((\w+)(?: at (\d+))?(, required)?\)")
NEWEST_MANUAL = max(RELEASED.glob("*/manual"), key=lambda manual: list(map(int, manual.parent.name.split("."))))
MANUAL = sorted(NEWEST_MANUAL.glob("*.md"))
QUICK_PAGES = ("own-game", "api")
LONG_RUN = RELEASED / "0.2.0/valued-chart"  # it has a kernel to itself. The chart with several prizes is quick
# Commands of that manual that are now refused, and words of each one's step in the changelog.
BREAKS = {}


@pytest.mark.filterwarnings("ignore:.*will take about")  # with play cut down, a forecast is far out
@pytest.mark.parametrize(
    "doc", [pytest.param(doc, id=doc.stem, marks=[] if doc.stem in QUICK_PAGES else pytest.mark.slow) for doc in MANUAL]
)
def test_the_last_releases_manual_runs(doc, evopoker, little_play):
    """Its programs give what they gave. A command's wording and sampled figures are no promise."""
    failed = [command for command in run_examples(doc, evopoker, NearlyTheSame()) if command.code]
    breaks = BREAKS.get(doc.stem, {})
    assert [command.words for command in failed] == list(breaks), "\n".join(map(str, failed))
    assert all(command.code == 2 for command in failed)
    assert all(step in (ROOT / "CHANGELOG.md").read_text("utf-8") for step in breaks.values())


def public(name):
    module, _, attribute = f"evolution.{name}".rpartition(".")
    return getattr(import_module(module), attribute)


def released_calls(surface):
    """For each function: its fewest arguments and all of them, by position and by keyword."""
    by_function = {}
    for match in filter(None, map(ARGUMENT.fullmatch, surface.read_text().splitlines())):
        by_function.setdefault(match[1], []).append((match[2], match[3], bool(match[4])))
    for function, everything in by_function.items():
        for arguments in (everything, [(name, place, True) for name, place, is_required in everything if is_required]):
            placed = sorted((int(place), name) for name, place, _ in arguments if place)
            yield function, [], {name: name for name, _, _ in arguments}
            yield function, [name for _, name in placed], {name: name for name, place, _ in arguments if not place}


@pytest.mark.parametrize("surface", SURFACES, ids=lambda path: path.parent.name)
def test_every_released_name_and_call_is_still_accepted(surface):
    for name in re.findall(r"^[\w.]+$", surface.read_text(), re.MULTILINE):
        module, _, attribute = f"evolution.{name}".rpartition(".")
        assert hasattr(import_module(module), attribute), name
        assert "." in name or name in evolution.__all__
    for function, placed, keywords in released_calls(surface):
        bound = inspect.signature(public(function)).bind(*placed, **keywords)
        assert all(name == value for name, value in bound.arguments.items() if name != "options"), function
        assert "options" not in bound.arguments or "options" in keywords


@pytest.mark.parametrize("surface", SURFACES, ids=lambda path: path.parent.name)
def test_every_released_command_and_flag_is_still_accepted(surface):
    flags = {}
    for words in re.findall(r"^evopoker (.+) (\S+)$", surface.read_text(), re.MULTILINE):
        flags.setdefault(words[0], set()).add(words[1])
    for name, released in flags.items():
        command = get_command(make_app())
        for word in name.split():
            command = command.commands[word]
        options = [parameter for parameter in command.params if parameter.param_type_name == "option"]
        arguments = [parameter for parameter in command.params if parameter not in options]
        placed = {word for word in released if not word.startswith("-")}  # a user types their values, not their names
        assert released - placed <= {flag for option in options for flag in option.opts}, name
        assert all(released & set(option.opts) for option in options if option.required), name
        assert sum(argument.required for argument in arguments) <= len(placed), name
        assert len(placed) <= len(arguments) or any(argument.nargs == -1 for argument in arguments), name


def test_there_is_a_released_run_of_every_game_and_method():
    manifests = [json.loads((run / "run.json").read_text()) for run in RUNS]
    assert {manifest["game"] for manifest in manifests} >= {"holdem", "kuhn", "newman", "sum", "flop", "pettingzoo"}
    assert len({manifest["config"]["evolution"]["method"] for manifest in manifests}) == 11


@pytest.mark.parametrize(
    "folder",
    [pytest.param(run, marks=pytest.mark.slow if run == LONG_RUN else []) for run in RUNS],
    ids=lambda path: str(path.relative_to(RELEASED)),
)
def test_a_released_run_opens_and_resumes(tmp_path, folder):
    run = evolution.Run(shutil.copytree(folder, tmp_path / "run"))
    stored = json.loads((run.path / "champion.json").read_text())
    for source in (run, run.path / "champion.json", *folder.parent.glob(f"{folder.name}.csv")):
        assert json.loads(evolution.export(source))["genes"] == stored["genes"]
    assert "fitness.png" in [path.name for path in evolution.plot(run)]
    assert json.loads(evolution.export(run.parents(1)))["game"] == stored["game"]
    before = run.history()["local_best"].tolist()
    resumed = evolution.resume(run, generations=len(before) + 1, plots=None)
    assert resumed.history()["local_best"][:-1].tolist() == before


@pytest.mark.pictures
@pytest.mark.parametrize(
    "folder",
    [pytest.param(run, marks=[] if run == RELEASED / "newman" else pytest.mark.slow) for run in RUNS],
    ids=lambda path: str(path.relative_to(RELEASED)),
)
def test_a_released_runs_pictures_are_drawn(tmp_path, folder):
    pictures = [imread(path)[..., :3] for path in evolution.plot(folder, out=tmp_path)]
    assert len(pictures) >= 2
    for pixels in pictures:  # axes and text are grey, so colour is data
        assert min(pixels.shape[:2]) > 200 and (np.ptp(pixels, axis=2) > 0.1).sum() > 100


@pytest.mark.parametrize("record", sorted(RELEASED.glob("*/turns.json")), ids=lambda path: path.parent.name)
def test_a_stored_network_of_a_game_of_turns_plays_as_it_did_in_its_release(record):
    for turn in json.loads(record.read_text()):
        player, legal = evolution.policy(record.parent / turn["player"]), np.ones(len(turn["chances"]), bool)
        assert player.probabilities(turn["observation"], legal, turn["seat"]) == pytest.approx(
            turn["chances"], abs=1e-6
        )


# The records of a range that played some hand and folded one that is never behind it. Such a range now plays both.
OUT_OF_ORDER = {"0.2.0": {1, 10, 19, 21, 22, 23, 32, 33, 39}}


@pytest.mark.parametrize("record", sorted(RELEASED.glob("*/ranges.json")), ids=lambda path: path.parent.name)
def test_a_stored_chart_or_network_plays_as_it_did_in_its_release(record):
    for number, spot in enumerate(json.loads(record.read_text())):
        found = ranges(record.parent / spot["player"], spot["stacks"], spot["level"], spot["after"]).figures
        if number in OUT_OF_ORDER.get(record.parent.name, ()):
            chances = np.array(list(found["hands"].values()))
            assert not (NEVER_BEHIND & (chances[:, None] < chances)).any(), spot
            assert spot["share"] < found["share"] < spot["share"] + 0.05, spot
        else:
            assert found["share"] == pytest.approx(spot["share"]), spot


HOLDEM = {
    "game": {"seats": 3},
    "evolution": {"population": 10, "tournaments": 30},
    "awareness": {"tournaments": 20, "final": 200},
}
COMPARISONS = {
    "compare-kuhn-*": {"methods": ["sampling", "hall-of-fame"], "game": "kuhn", "budget": 3000},
    "holdem-comparison": {
        "methods": ["league"],
        "config": HOLDEM,
        "budget": 200,
        "judge_budget": 2000,
        "out": "runs/holdem-comparison",
    },
}


@pytest.mark.parametrize("pattern", COMPARISONS)
def test_repeating_a_released_comparison_reopens_it_after_the_defaults_change(tmp_path, monkeypatch, pattern):
    (released,) = (RELEASED / "fd3c988").glob(pattern)
    folder = shutil.copytree(released, tmp_path / "runs" / released.name)
    expected = json.loads((folder / "compare.json").read_text())
    monkeypatch.chdir(tmp_path)
    for game in ("kuhn.arena.KuhnArena", "holdem.arena.HoldemArena"):
        monkeypatch.setattr(
            f"evolution.games.{game}.defaults", lambda self: evolution.Defaults(evolution={"mutation": 0.55})
        )
    found = evolution.compare(**COMPARISONS[pattern], seeds=3, jobs=1).figures
    assert list((tmp_path / "runs").iterdir()) == [folder]
    assert [arm["by_seed"][:2] for arm in found["methods"]] == [arm["by_seed"] for arm in expected["methods"]]
    assert found.keys() >= expected.keys() and found["methods"][0].keys() >= expected["methods"][0].keys()
    added = evolution.Run(folder / f"{found['methods'][0]['method']}-2")
    assert added.manifest.config["evolution"]["mutation"] == 1


def test_a_released_comparison_of_arms_takes_another_seed(tmp_path):
    folder = shutil.copytree(RELEASED / "0.2.0/comparison", tmp_path / "comparison")
    stored = json.loads((folder / "compare.json").read_text())
    config = {"evolution": {"method": "league", "population": 8}}
    terms = {"arms": {"rare": {"mutation": 0.1}}, "game": "kuhn", "config": config, "budget": 500}
    found = evolution.compare(**terms, seeds=3, jobs=1, out=folder).figures
    assert found["methods"][0]["by_seed"][:2] == stored["methods"][0]["by_seed"] and found.keys() >= stored.keys()


def test_a_released_comparison_over_games_takes_another_seed(tmp_path):
    folder = shutil.copytree(RELEASED / "0.3.0/over-games", tmp_path / "over-games")
    stored = {path: path.read_bytes() for path in folder.rglob("result.json")}
    config = {"evolution": {"method": "league", "population": 8}}
    terms = {"arms": {"rare": {"mutation": 0.1}}, "game": ["kuhn", "matrix"], "config": config, "budget": 500}
    evolution.compare(**terms, seeds=3, jobs=1, out=folder)
    assert (len(stored), len(list(folder.rglob("result.json")))) == (4, 6)
    assert all(path.read_bytes() == content for path, content in stored.items())


def test_a_released_comparison_is_not_taken_for_another(tmp_path):
    folder = shutil.copytree(RELEASED / "fd3c988/holdem-comparison", tmp_path / "old")
    fewer = HOLDEM | {"evolution": {"tournaments": 30}}
    with pytest.raises(evolution.InputError, match="population differs"):
        evolution.compare(["league"], config=fewer, seeds=2, budget=200, out=folder)
