"""A run can read what it writes, no output replaces an input, and work that cannot fit in memory is refused."""

import subprocess
import sys
import threading
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

from evolution import Arena, InputError, Outcome, Run, Space, compare, evaluate, evolve, export, register, resume
from evolution.core.spaces import Role
from evolution.files import disk
from evolution.runs.launching import stored_config
from evolution.runs.memory_needs import bytes_needed

TABLE = ",a,b\na,0,1\nb,-1,0\n"


def test_a_run_reads_its_own_files_past_the_limits_for_other_files(evopoker, monkeypatch):
    monkeypatch.setattr(disk, "MAX_BYTES", {".json": 100, ".toml": 100})
    run = evolve("kuhn", table=["Max", "Amadeus"], population=4, generations=1, plots=None)
    assert resume(Run(run.path), generations=2, plots=None).result.generations == 2
    assert evolve("kuhn", config=run.path / "config.toml", plots=None).result == run.result
    Path("copy.json").write_bytes((run.path / "champion.json").read_bytes())
    assert evaluate("copy.json", against="Max").figures["mean"] == evaluate(run, against="Max").figures["mean"]
    Path("other.json").write_text(str([0] * 100))
    assert evopoker("export other.json").refuses("the limit for its kind")
    monkeypatch.setattr("evolution.core.memory.memory_limit", lambda: 200)
    assert evopoker("export copy.json").refuses("Reading copy.json needs about")


@pytest.mark.parametrize("name", ["robot.json", "robot.csv", "robot.tsv"])
def test_an_export_is_read_whole_past_any_limit(tmp_path, name):
    export("Max", out=tmp_path / name)
    assert disk.read_bytes(tmp_path / name, limit=10) == (tmp_path / name).read_bytes()


@pytest.mark.parametrize("player", ["a --game matrix --config game.toml", "run"])
@pytest.mark.parametrize("out", ["table.csv", "link.csv"])
def test_an_export_never_replaces_the_games_table(evopoker, player, out):
    Path("table.csv").write_text(TABLE)
    Path("link.csv").symlink_to("table.csv")
    Path("game.toml").write_text('[game]\nfile = "table.csv"\n')
    evolve("matrix", config="game.toml", method="league", population=4, generations=1, out="run", plots=None)
    assert evopoker(f"export {player} --force --out {out}").refuses("also an input")
    assert Path("table.csv").read_text() == TABLE


def test_what_one_call_read_the_next_may_replace(evopoker):
    export("Max", out="robot.json")
    evaluate("robot.json", against="Max")
    assert export("Amadeus", out="robot.json") == Path("robot.json").read_text()


def long_game(genes):
    class Long(Arena):
        name, seats, is_exact, roles = "long", (0, 0), True, (Role("player", Space(size=genes)),)

        def play(self, batch):
            first = np.array([entrant.genomes[:, 0] @ entrant.weights for entrant in batch.entrants])[batch.tables]
            return Outcome.of_exact_duels(first[:, 0] - first[:, 1], batch.games)

    return register(Long)


@pytest.mark.parametrize(
    "settings",
    [
        {"method": "league", "population": 5000, "generations": 1},
        {"method": "league", "population": 100, "generations": 3000, "memory": 1000},
        {"method": "hall-of-fame", "population": 4, "generations": 1000, "answer": "hall"},
    ],
)
def test_a_run_that_would_outgrow_the_memory_is_refused_before_it_starts(evopoker, monkeypatch, settings):
    monkeypatch.setattr("evolution.core.memory.memory_limit", lambda: 4e9)
    long_game(100_000)
    with pytest.raises(InputError, match=r"needs about \d+\.\d GB of memory, and 4\.0 GB can be used here\. Lower pop"):
        evolve("long", config={"evolution": settings}, out="run")
    assert not Path("run").exists()


def test_a_part_that_runs_out_of_memory_stops_with_the_cure(evopoker):
    register(lambda child: np.zeros(2**58), kind="mutation", name="greedy")
    with pytest.raises(InputError, match="not enough memory") as refusal:
        evolve("kuhn", method="league", config={"evolution": {"mutation_operator": "greedy"}})
    assert "evopoker resume" in refusal.value.__notes__[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    "settings",
    [
        {"method": "league", "optimiser": "es", "population": 400, "generations": 2},
        {"method": "league", "optimiser": "ga", "population": 200, "generations": 2},
        {"method": "league", "optimiser": "ga", "population": 40, "generations": 60, "answer": "mixture"},
        {"method": "hall-of-fame", "optimiser": "ga", "population": 4, "generations": 200, "answer": "hall"},
    ],
)
def test_the_memory_foretold_is_near_the_memory_used(evopoker, settings):
    long_game(2000)
    evolve("long", config={"evolution": settings}, population=4, generations=1, plots=None)  # imports what it needs
    tracemalloc.start()
    try:
        run = evolve("long", config={"evolution": settings}, jobs=1, plots=None)
        used = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    config = stored_config(run)
    assert 0.7 < bytes_needed(config.arena, config.plan, config.recipe) / used < 1.3


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this cap")
def test_a_huge_population_of_networks_is_refused_under_a_cap(tmp_path):
    command = "ulimit -v 4000000; exec $0 -m evolution evolve --genome network-128-128-128 --population 5000"
    done = subprocess.run(["sh", "-c", command, sys.executable], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, "GB of memory" in done.stderr, list(tmp_path.iterdir())) == (2, True, [])


def test_a_round_robin_is_refused_before_it_plays_if_it_would_replace_its_table(evopoker):
    assert evopoker("round-robin rock paper scissors --game matrix --out class").code == 0
    table = Path("class/round-robin.json").read_bytes()
    Path("game.toml").write_text('[game]\nfile = "class/round-robin.json"\n')
    answer = evopoker("round-robin rock paper --game matrix --config game.toml --out class")
    assert answer.refuses("also an input") and not answer.out
    assert Path("class/round-robin.json").read_bytes() == table


def test_a_comparison_plays_no_more_runs_at_once_than_fit(evopoker, monkeypatch):
    monkeypatch.setattr("evolution.runs.memory_needs.memory_limit", lambda: 1)
    threads = set()
    register(lambda child: threads.add(threading.get_ident()), kind="mutation", name="mine")
    arm = {"method": "league", "population": 6, "mutation": 1.0, "mutation_operator": "mine"}
    compare(arms={"a": arm}, game="kuhn", seeds=4, budget=130, jobs=2)
    assert threads == {threading.get_ident()}
