"""A real scheduler and real workers, on loopback."""

import json
import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack

import own_results
import pytest
from distributed import Client
from own_parts import USES, register_all
from tiny import TESTS, stored, tiny, write_tiny

from evolution import cluster, compare, evaluate, evolve, export, register, score

WITH_TESTS = os.pathsep.join([str(TESTS), str(TESTS.parent)])  # for a worker: this tree's code and its kernels


class Cluster:
    def __init__(self, folder, stack):
        self.folder, self.stack = folder, stack
        self.scheduler = self.start(
            "scheduler", "--port", "0", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", "s.json"
        )
        for _ in range(600):
            if (folder / "s.json").exists() and (text := (folder / "s.json").read_text()).endswith("}"):
                break
            time.sleep(0.1)
        self.address = json.loads(text)["address"]
        self.client = stack.enter_context(Client(self.address, set_as_default=False))

    def start(self, *words, **environment):
        command = [sys.executable, "-m", "dask", *words, "--host", "127.0.0.1", "--no-dashboard"]
        child = subprocess.Popen(command, cwd=self.folder, env=os.environ | environment, stderr=subprocess.DEVNULL)
        self.stack.callback(child.wait)
        self.stack.callback(child.kill)
        return child

    def add_worker(self, **environment):
        known = set(self.client.nthreads())  # by address and not by count, since one of them may be dying
        options = ["--nthreads", "1", "--no-nanny", "--dashboard-address", "127.0.0.1:0"]
        worker = self.start("worker", self.address, *options, **environment)
        for _ in range(600):
            if set(self.client.nthreads()) - known:
                return worker
            time.sleep(0.1)
        raise TimeoutError("the worker did not join")


@pytest.fixture
def dask(tmp_path_factory):
    with ExitStack() as stack:
        yield Cluster(tmp_path_factory.mktemp("cluster"), stack)


@pytest.mark.slow
def test_the_export_is_the_local_one_when_workers_die_and_join(dask, tmp_path):
    config = tiny({"payouts": [0.57, 0.31, 0.12]}, method="sampling", tournaments=600, generations=4)
    local, workers = evolve(config=config, out=tmp_path / "local", plots=None), [dask.add_worker(), dask.add_worker()]

    def upset(progress):
        if progress.generation == 1:
            threading.Timer(0.05, workers[0].kill).start()
        if progress.generation == 2:
            dask.add_worker()

    with cluster(dask.address):
        remote = evolve(config=config, out=tmp_path / "remote", plots=None, progress=upset)
    assert export(remote) == export(local)
    assert all(dask.client.run(lambda dask_worker: dask_worker.state.executed_count).values())


@pytest.mark.slow
def test_a_users_parts_play_on_workers_that_never_registered_them(dask, tmp_path, monkeypatch):
    monkeypatch.setattr("evolution.games.holdem.genomes.genome.TournamentGenome.games_per_task", 50)
    register_all()
    dask.add_worker(PYTHONPATH=WITH_TESTS)
    rival = evolve(config=tiny({"seats": 3}, **USES["three-stacks"]), out=tmp_path / "rival", plots=None)
    config = tiny({"seats": 3}, method="fixed", population=8, against=["bully", str(rival.path)], optimiser="normal")
    terms = {"arms": USES, "config": tiny({"seats": 3}, population=8), "seed": 1, "seeds": 2, "judge_budget": 100}
    local = evolve(config=config, out=tmp_path / "local", plots=None)
    with cluster(dask.address):
        assert stored(evolve(config=config, out=tmp_path / "remote", plots=None)) == stored(local)
        assert not compare(**terms, out=tmp_path / "compared").figures["failed"]
    assert export(tmp_path / "compared/three-stacks-1") == export(
        evolve(config=tiny({"seats": 3}, population=8, **USES["three-stacks"]), out=tmp_path / "alone", plots=None)
    )


@pytest.mark.slow
def test_a_users_results_measures_and_behaviour_are_the_local_ones(dask, tmp_path, monkeypatch):
    monkeypatch.setattr(own_results.Darts, "games_per_task", 20)
    own_results.register_all()
    dask.add_worker(PYTHONPATH=WITH_TESTS)
    arms = {
        "solver": {"method": "nash-memory", "meta_solver": "recent"},
        "archive": {"method": "fictitious", "population": [6, 4]},
        "answer": {"method": "league", "answer": "populations"},
    }
    small = {"population": 6, "generations": 2, "tournaments": 10}

    def everything(out):
        config = {"evolution": small, "awareness": {"measures": ["boldness"]}}
        found = compare(arms=arms, config=config, game="kuhn", seeds=2, out=out / "compared").figures
        assert not found["failed"]
        config = {"evolution": small | {"optimiser": "watching"}, "awareness": {"measures": ["aim"]}}
        evolve("darts", config=config, out=out / "darts", plots=None)
        scores = score([[0.5, 0.5], [1, 0.2]], against=[1, 1], game="darts", tournaments=100)
        histories = [path.read_text() for path in sorted(out.rglob("history.csv"))]
        return found["methods"], histories, scores.fitness.tolist(), scores.behaviour["aim"].tolist()

    local = everything(tmp_path / "local")
    with cluster(dask.address):
        assert everything(tmp_path / "remote") == local


@pytest.mark.slow
def test_a_league_table_is_the_local_one(dask, tmp_path, monkeypatch):
    monkeypatch.setattr("evolution.reporting.pages.render", lambda *_: b"")  # nine pages of pictures take long
    dask.add_worker()
    (tmp_path / "table.csv").write_text(",a,b\na,1,-1\nb,-1,2\n")
    games = {"kuhn": {}, "matrix": {"file": str(tmp_path / "table.csv")}}

    def table(out, seeds):
        found = compare(["league", "pfsp"], games=games, seeds=seeds, budget=1000, jobs=1, out=out).figures
        return found["failed"], found["pairs"], (out / "compare.csv").read_text()

    local = table(tmp_path / "local", seeds=3)
    with cluster(dask.address):
        table(tmp_path / "remote", seeds=2)
        assert table(tmp_path / "remote", seeds=3) == local
    assert local[0] == [] and dask.client.run(lambda dask_worker: dask_worker.state.executed_count).popitem()[1] > 0


@pytest.mark.slow
def test_every_long_command_takes_a_scheduler(dask, evopoker, tmp_path, quick_exploiter):
    dask.add_worker()
    write_tiny(tmp_path / "c.toml", tournaments=200)
    commands = [
        "evolve --config c.toml --out {}",
        "resume {} --generations 4",
        "evaluate {} --against mixed --tournaments 20000",
        "exploit {} --genome genes --budget 100000",
        "compare league --config c.toml --seeds 2 --budget 20000 --out {}-comparison",
    ]
    for command in commands:
        local, remote = (
            evopoker(command.format("a") + " --json").json,
            evopoker(command.format("b") + " --json --scheduler", dask.address).json,
        )
        ignored = dict.fromkeys(["run", "seconds", "notes", "page", "csv"])
        assert local | ignored == remote | ignored


def test_a_worker_of_another_version_is_named(dask, evopoker, tmp_path):
    (tmp_path / "evopoker-9.9.dist-info").mkdir()
    (tmp_path / "evopoker-9.9.dist-info/METADATA").write_text("Name: evopoker\nVersion: 9.9\n")
    dask.add_worker(PYTHONPATH=str(tmp_path))
    assert evopoker("evolve --out run --scheduler", dask.address).refuses("evopoker 9.9", "Install the same")
    assert not (tmp_path / "run").exists()


def test_a_scheduler_that_does_not_answer_is_named(evopoker, monkeypatch):
    monkeypatch.setattr("evolution.play.cluster.PATIENCE", 1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        assert evopoker("evaluate settled --against mixed --scheduler", address).refuses(
            "No Dask scheduler answers", address
        )


def test_one_thread_plays_on_the_worker_and_its_error_comes_back(dask, tmp_path):
    dask.add_worker(PYTHONPATH=WITH_TESTS)
    launcher = os.getpid()
    register(lambda situation: 1 / (os.getpid() == launcher), kind="opponent", name="homebound")
    with cluster(dask.address), pytest.raises(ValueError, match="homebound failed with ZeroDivisionError"):
        evaluate("settled", against="homebound", tournaments=5001, config={"game": {"seats": 2}})


@pytest.mark.slow
def test_a_scheduler_that_dies_gives_a_message_and_a_run_that_resumes(dask, tmp_path):
    dask.add_worker()
    write_tiny(tmp_path / "c.toml", method="sampling", tournaments=600, generations=10_000)
    command = [
        sys.executable,
        "-m",
        "evolution",
        "evolve",
        "--config",
        "c.toml",
        "--out",
        "run",
        "--scheduler",
        dask.address,
    ]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as child:
        deadline = time.monotonic() + 120
        while not (tmp_path / "run/checkpoint.npz").exists() and time.monotonic() < deadline:
            time.sleep(0.05)
        dask.client.close()
        dask.scheduler.kill()
        try:
            _, err = child.communicate(timeout=60)
        finally:
            child.kill()
    assert (child.returncode, "scheduler was lost" in err, "evopoker resume run" in err, "Traceback" in err) == (
        1,
        True,
        True,
        False,
    ), err


@pytest.mark.slow
@pytest.mark.parametrize(("game", "name"), [("openspiel", "connect_four"), ("pettingzoo", "tictactoe_v3")])
def test_a_network_learns_a_game_of_turns_on_workers_as_it_does_here(dask, tmp_path, game, name):
    config = {
        "game": {"name": name},
        "evolution": {
            "genome": "network-4",
            "generations": 2,
            "steps": 2,
            "step_games": 4,
            "learners": 2,
            "tournaments": 4,
        },
        "awareness": {"against": ["random"], "tournaments": 2, "final": 2},
    }
    local = evolve(game, config=config, out=tmp_path / "local", plots=None, jobs=1)
    dask.add_worker(PYTHONPATH=WITH_TESTS)
    with cluster(dask.address):
        remote = evolve(game, config=config, out=tmp_path / "remote", plots=None)
    assert export(remote) == export(local)
    assert all(dask.client.run(lambda dask_worker: dask_worker.state.executed_count).values())
