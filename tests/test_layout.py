"""A game lives in two folders."""

import json
import os
import shutil
import subprocess
import sys
from importlib.metadata import distribution

import pytest
from tiny import ROOT

GAMES = {
    "flop": "flop",
    "holdem": "holdem",
    "kuhn": "kuhn",
    "newman": "newman",
    "openspiel": "openspiel",
    "sum_poker": "sum",
}
PROGRAM = """
import importlib, json, pkgutil, sys
import evolution, poker
from evolution.cli import make_app
from evolution.core.registry import part_names
from typer.main import get_command

for package in (evolution, poker):
    for module in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
        if module.name not in ("evolution.__main__", "evolution.holdem", "evolution.flop"):  # two are games' public names
            importlib.import_module(module.name)
run = evolution.evolve(sys.argv[1], generations=2, out="run", plots=None)
evolution.exploit(run)
print(json.dumps([evolution.__file__, part_names("game"), list(get_command(make_app()).commands), part_names("paper")]))
"""


@pytest.mark.slow
@pytest.mark.parametrize("folder", GAMES)
def test_the_rest_works_without_one_games_folders_and_entry_points(tmp_path, folder):
    gone = [folder, "flop"] if folder == "holdem" else [folder]  # Flop Hold'em is dealt from Hold'em's cards
    for package in ("evolution", "poker"):
        shutil.copytree(ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns(*gone, "__pycache__"))
    installed = distribution("evopoker")
    points = installed.read_text("entry_points.txt").splitlines()
    points = [line for line in points if not any(f"games.{each}." in line for each in gone)]
    (tmp_path / "evopoker-0.dist-info").mkdir()
    (tmp_path / "evopoker-0.dist-info/METADATA").write_text("Name: evopoker\nVersion: 0\n")
    (tmp_path / "evopoker-0.dist-info/entry_points.txt").write_text("\n".join(points))
    other = "kuhn" if folder == "newman" else "newman"
    printed = subprocess.check_output(
        [sys.executable, "-c", PROGRAM, other],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        timeout=120,
    )
    source, games, commands, papers = json.loads(printed)
    assert source.startswith(str(tmp_path))
    assert set(games) >= set(GAMES.values()) - {GAMES[each] for each in gone} and GAMES[folder] not in games + commands
    assert len(papers) == {"kuhn": 3, "openspiel": 5, "flop": 5}.get(folder, 4)
