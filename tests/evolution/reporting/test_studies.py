import json

import pytest

from evolution import reproduce
from evolution.reporting.claims import matches


def test_printed_figures_match_to_their_own_digits():
    assert matches("56.3%, 1/3, -0.02", [0.5634, 1 / 3, -0.0202])
    assert not any([matches("56.3%", 0.5636), matches("1/3", 0.333), matches("0", 0.01), matches("0.01", 0.1)])


def verdicts(paper):
    claims = reproduce(paper, quick=True).figures["claims"]
    return {
        verdict: [claim["claim"] for claim in claims if claim["verdict"] == verdict]
        for verdict in ("agrees", "differs", "misprint")
    }


def test_prisners_misprints_are_named():
    found = verdicts("prisner")
    assert (len(found["misprint"]), found["differs"]) == (9, ["Beth has just one optimal strategy there"])


def test_newman_reproduces(evopoker, tmp_path):
    claims = evopoker("reproduce newman --quick --json --out study").json["claims"]
    assert {claim["verdict"] for claim in claims} == {"agrees"}
    assert json.loads((tmp_path / "study/newman.json").read_text())["claims"] == claims


@pytest.mark.parametrize(
    ("paper", "agrees", "differs"),
    [
        ("larkey", "T, M, BL are an intransitive trio", "PlayerCalcB comes first"),
        pytest.param(
            "lazaric",
            "Figure 4: a model within 0.1 can be worse than none",
            "Figure 5's ordering holds for opponents in general",
            marks=pytest.mark.slow,
        ),
        pytest.param(
            "thompson",
            "Figure 3: global fitness rises",
            "Figure 1: co-evolution learns nothing",
            marks=pytest.mark.slow,
        ),
    ],
)
def test_a_study_says_what_agrees_and_what_does_not(paper, agrees, differs):
    found = verdicts(paper)
    assert agrees in found["agrees"]
    assert differs in found["differs"]
