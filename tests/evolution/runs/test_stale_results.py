"""A stored result is reused only if nothing behind it has changed."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from deap import tools
from tiny import RELEASED, ROOT, StopError, stop_at

from evolution import InputError, Method, Run, Settings, SimpleArena, Space, compare, evolve, plot, register, resume
from evolution.core.spaces import Role

SMALL = {"method": "league", "population": 6, "mutation": 1.0, "mutation_operator": "mine"}
KUHN = {"game": "kuhn", "seeds": 2, "budget": 130, "jobs": 1}
IDEA = """
from dataclasses import dataclass
from functools import cache
import numpy as np

SIZES, WEIGHTS, NAMES = {"step": 0.25}, np.ones(3), {"a", "b", "c"}

@dataclass
class Rule:
    gene: int = 0

    @property
    def sign(self):
        return +1

@cache
def scale(factor=1.0):
    return factor * SIZES["step"] * WEIGHTS[0]

def made(offset):
    def mine(child):
        '''Move one gene.'''
        child[Rule().gene] += Rule().sign * scale() + offset + sum(0 for name in NAMES if name in {"x", "y"})
    return mine

mine = made(0.0)
"""
EDITS = {
    "the code": ("] +=", "] -="),
    "a constant": ("sum(0 for", "sum(1 for"),
    "a helper's default": ("factor=1.0", "factor=2.0"),
    "a global": ("0.25", "0.5"),
    "an array": ("np.ones", "np.zeros"),
    "a closure": ("made(0.0)", "made(0.1)"),
    "a field": ("gene: int = 0", "gene: int = 1"),
    "a property": ("+1", "-1"),
}


def register_idea(source=IDEA):
    scope = {"__name__": "__main__"}
    exec(source, scope)
    register(scope["mine"], kind="mutation", name="mine")


def one_arm(**terms):
    return compare(arms={"a": SMALL}, **KUHN | terms)


def one_run(out, **more):
    return evolve("kuhn", config={"evolution": SMALL}, generations=2, out=out, plots=None, **more)


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.parametrize("edit", EDITS)
def test_a_run_does_not_resume_after_an_edit_to_anything_that_its_operator_reaches(tmp_path, edit):
    register_idea()
    run = one_run(tmp_path)
    register_idea(IDEA.replace(*EDITS[edit]))
    with pytest.raises(InputError, match="the mutation mine has changed"):
        resume(run, generations=3, plots=None)
    register_idea("# A comment.\n\n" + IDEA.replace("Move one gene.", "Other words."))
    assert resume(run, generations=3, plots=None).result.generations == 3


def test_a_comparison_is_played_again_after_an_edit_and_the_old_one_is_kept(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    register_idea()
    first = one_arm().figures
    folder = Path(first["page"]).parent
    before = contents(folder)
    register_idea(IDEA.replace(*EDITS["the code"]))
    assert one_arm().figures["methods"][0]["by_seed"] != first["methods"][0]["by_seed"]
    with pytest.raises(InputError, match="in the arm 'a', the mutation mine has changed"):
        one_arm(out=folder)
    assert contents(folder) == before


def test_keywords_and_a_methods_settings_count(tmp_path):
    def terms(indpb, step_size):
        register(tools.mutShuffleIndexes, kind="mutation", name="mine", indpb=indpb)
        register(Method("idea", "league", answer="centre", settings={"step_size": step_size}))
        return {"arms": {"a": SMALL | {"method": "idea"}}, "out": tmp_path, **KUHN}

    compare(**terms(0.1, 0.1))
    with pytest.raises(InputError, match="the mutation mine has changed"):
        compare(**terms(0.9, 0.1))
    with pytest.raises(InputError, match="the method idea has changed"):
        compare(**terms(0.1, 0.2))


def test_what_a_part_changes_by_playing_is_no_edit(tmp_path):
    calls = []
    register(lambda child: calls.append(1), kind="mutation", name="mine")
    one_arm(out=tmp_path)
    played = len(calls)
    one_arm(out=tmp_path)
    assert len(calls) == played > 0


def test_an_arm_that_failed_at_once_can_be_mended_in_its_folder(tmp_path):
    register(lambda child: 1 / 0, kind="mutation", name="mine")
    with pytest.raises((ZeroDivisionError, InputError)):
        one_arm(out=tmp_path)
    register_idea()
    assert one_arm(out=tmp_path).figures["failed"] == []


def test_a_run_may_go_on_with_a_changed_part_when_asked_and_is_then_drawn_apart(tmp_path):
    register_idea()
    whole = one_run(tmp_path / "whole")
    with pytest.raises(StopError):
        one_run(tmp_path / "mixed", seed=1, progress=stop_at(1))
    register_idea(IDEA.replace(*EDITS["the code"]))
    mixed = resume(tmp_path / "mixed", plots=None, allow_changes=True)
    assert Run(mixed).manifest.changes == ["After generation 1, the mutation mine has changed."]
    assert len(plot([whole, mixed], panel="local", return_figures=True)["fitness"].axes[0].get_legend().texts) >= 2


@pytest.mark.parametrize("total", [{"budget": 600}, {"generations": 4}])
def test_an_arms_run_that_was_taken_further_is_refused_and_can_be_played_again(tmp_path, total):
    register_idea()
    first = one_arm(out=tmp_path / "c").figures
    resume(tmp_path / "c/a-1", **total, plots=None)
    with pytest.raises(InputError, match="a-1 is no longer a run of the arm 'a'"):
        one_arm(out=tmp_path / "c")
    assert len(plot(tmp_path / "c", return_figures=True)["exploitability"].axes[0].get_legend().texts) == 2
    (tmp_path / "c/a-1").rename(tmp_path / "longer")
    assert one_arm(out=tmp_path / "c").figures["methods"] == first["methods"]


class TableSettings(Settings):
    file: str = "table.txt"


class FromFile(SimpleArena):
    name, seats, roles, settings_model = "from-file", (0, 0), (Role("aim", Space(size=1)),), TableSettings
    is_exact = True

    def play_game(self, genomes, generator):
        payoff = float(Path(self.settings.file).read_text()) * (genomes[0][0] - genomes[1][0])
        return payoff, -payoff


def test_a_file_that_a_game_reads_counts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    register(FromFile)
    Path("table.txt").write_text("1")
    run = evolve("from-file", population=4, generations=1, config={"evolution": {"tournaments": 1}}, plots=None)
    Path("table.txt").write_text("-1")
    with pytest.raises(InputError, match=r"the file table\.txt has changed"):
        resume(run, generations=2, plots=None)


def test_a_judgement_of_another_result_is_not_reused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    register(FromFile)
    Path("table.txt").write_text("1")
    arm = {"method": "league", "population": 4, "tournaments": 1, "generations": 1}  # too weak to solve the game
    terms = {"arms": {"a": arm}, "judge_budget": 50, "jobs": 1}
    first = compare(game="from-file", seeds=2, out="c", **terms).figures["methods"][0]["by_seed"]
    shutil.copy("c/a-0/judged.json", "c/a-1/judged.json")
    assert compare(game="from-file", seeds=2, out="c", **terms).figures["methods"][0]["by_seed"] == first
    assert not np.isclose(*first)


def test_a_released_comparison_of_a_users_part_opens_and_is_checked_from_then_on(tmp_path):
    folder = shutil.copytree(RELEASED / "0.2.0/comparison", tmp_path / "old")
    config = {"evolution": {"method": "league", "population": 8}}
    terms = {"arms": {"rare": {"mutation": 0.1}}, "config": config, **KUHN | {"budget": 500}, "out": folder}
    stored = json.loads((folder / "compare.json").read_text())["methods"][0]["by_seed"]
    register(lambda child: child, kind="mutation", name="step")
    found = compare(**terms)
    assert found.figures["methods"][0]["by_seed"] == stored
    assert any("keep no digest of the mutation step" in str(line) for line in found.summary)
    register(lambda child: child[::-1], kind="mutation", name="step")
    with pytest.raises(InputError, match="the mutation step has changed"):
        compare(**terms)


@pytest.mark.slow
def test_the_same_code_resumes_in_another_process(tmp_path):
    (tmp_path / "idea.py").write_text(IDEA)
    program = (
        "import evolution, idea, own_parts; own_parts.register_all()\n"
        "evolution.register(lambda child: idea.mine(child), kind='mutation', name='mine')\n"
        "for name, keys in {'mine': {'mutation_operator': 'mine'}, 'parts': {'optimiser': 'normal', 'method': 'elders'}}.items():\n"
        "    CALL\n"
    )

    def run(call, hash_seed):
        environment = {"PYTHONPATH": os.pathsep.join(map(str, [ROOT, ROOT / "tests"])), "PYTHONHASHSEED": hash_seed}
        command = [sys.executable, "-B", "-c", program.replace("CALL", call)]
        return subprocess.run(command, cwd=tmp_path, env=os.environ | environment, capture_output=True, text=True)

    run("evolution.evolve('kuhn', config={'evolution': keys}, generations=1, out=name, plots=None)", "1")
    assert run("evolution.resume(name, generations=2, plots=None)", "2").stderr == ""
    (tmp_path / "idea.py").write_text(IDEA.replace(*EDITS["a global"]))
    assert "the mutation mine has changed" in run("evolution.resume(name, generations=3, plots=None)", "3").stderr


def test_the_manuals_game_resumes_when_its_file_is_loaded_afresh(tmp_path):
    """From Python 3.14, an annotated class holds a function whose closure is all that the class has cached."""

    def load(source):
        scope = {"__name__": "__main__"}
        exec(source, scope)
        return register(scope["Blotto"]).name

    source = (ROOT / "docs/examples/blotto/blotto.py").read_text()
    config = {"evolution": {"method": "league", "population": 4, "tournaments": 2}, "awareness": {"final": 2}}
    run = evolve(load(source), config=config, generations=1, out=tmp_path, plots=None)
    load(source)
    assert resume(run, generations=2, plots=None).result.generations == 2
    load(source.replace("np.sign(", "-np.sign("))
    with pytest.raises(InputError, match="the game blotto has changed"):
        resume(run, generations=3, plots=None)
