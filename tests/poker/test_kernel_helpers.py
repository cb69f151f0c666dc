"""Kernels are compiled side by side, and each only once."""

import json
import os
import subprocess
import sys

import pytest

PROGRAM = """
import json, sys, time
from pathlib import Path
import numpy as np
from poker.holdem.cards import evaluator
from poker.holdem.engine.structure import Structure
from poker.holdem.strategies import spot
from poker.kernel_helpers import compiling_ahead

listed = []
def situation():
    return spot.banded_situation(Structure(), spot.Spot(1, [500, 500]))
def rehearsals():
    listed.append(1)
    return [lambda: 1 / 0, situation]

with compiling_ahead(rehearsals, helpers=lambda: 1):
    best = evaluator.strengths(np.array([[51, 47, 43, 39, 35, 0, 1]]))
    assert not spot._situation.overloads
    for _ in range(1200):
        if any(Path(sys.argv[1]).rglob("*_situation*.nbc")):
            break
        time.sleep(0.05)
    situation()
print(json.dumps([int(best[0]), len(listed), *(len(k.stats.cache_misses) for k in (evaluator._rate, spot._situation))]))
"""


def test_a_helper_compiles_what_a_rehearsal_lacks_and_a_full_cache_needs_no_rehearsal(tmp_path):
    def run():
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
        return json.loads(
            subprocess.check_output([sys.executable, "-c", PROGRAM, tmp_path], env=environment, timeout=200)
        )

    assert run() == [7462, 1, 1, 0]
    assert run() == [7462, 0, 0, 0]


@pytest.mark.slow
def test_processes_that_need_one_kernel_at_once_compile_it_once(tmp_path):
    program = (
        "from evolution import evaluate; from poker.holdem.strategies.play import _play_tables as kernel;"
        "evaluate('settled', against='settled', tournaments=5, jobs=1); print(len(kernel.stats.cache_misses), len(kernel.overloads))"
    )
    terms = {"env": os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}, "stdout": subprocess.PIPE}
    children = [subprocess.Popen([sys.executable, "-c", program], **terms) for _ in range(3)]
    compiled, used = zip(*(map(int, child.communicate(timeout=300)[0].split()) for child in children), strict=True)
    assert used == (sum(compiled),) * 3
