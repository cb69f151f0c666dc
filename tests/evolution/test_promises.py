"""What a release offered and stored must keep working. Add to `released/`; never change or remove what is there."""

import inspect
import json
import shutil
from pathlib import Path

import pytest
from typer.main import get_command

import evolution
from evolution.cli import app

RELEASED = Path(__file__).parents[1] / "released"
RUNS = sorted(path.parent.name for path in RELEASED.glob("*/run.json"))


def surface():
    """Every public name, argument, command and flag, one a line."""
    lines = []
    for name in evolution.__all__:
        lines.append(name)
        if inspect.isfunction(thing := getattr(evolution, name)):
            for place, parameter in enumerate(inspect.signature(thing).parameters.values()):
                position = "" if parameter.kind is parameter.KEYWORD_ONLY else f" at {place}"
                lines.append(
                    f"{name}({parameter.name}{position}{', required' * (parameter.default is parameter.empty)})"
                )
    commands = list(get_command(app).commands.items())
    for name, command in commands:
        commands += [(f"{name} {word}", inner) for word, inner in getattr(command, "commands", {}).items()]
        lines += [f"evopoker {name} {flag}" for parameter in command.params for flag in parameter.opts]
    return sorted(lines)


def test_the_public_api_and_the_flags_are_those_promised():
    assert surface() == (RELEASED / "surface.txt").read_text().splitlines()


def test_there_is_a_released_run_of_every_game():
    assert RUNS == ["chart", "holdem", "kuhn", "newman", "sum"]


@pytest.mark.parametrize("name", RUNS)
def test_a_released_run_opens_and_resumes(tmp_path, name):
    run = evolution.Run(shutil.copytree(RELEASED / name, tmp_path / name))
    stored = json.loads((run.path / "champion.json").read_text())
    for source in (run, run.path / "champion.json", RELEASED / f"{name}.csv"):
        assert json.loads(evolution.export(source))["genes"] == stored["genes"]
    assert all(path.stat().st_size for path in evolution.plot(run))
    before = run.history()["local_best"].tolist()
    assert evolution.resume(run, generations=3, plots=None).history()["local_best"][:-1].tolist() == before
