import json

import numpy as np
import pytest
from scipy.stats import ttest_rel

from evolution import Player, Role, SimpleArena, Space, compare, evaluate, exploit, export, reproduce
from evolution.analysis.cross_play import course, cross_play
from evolution.analysis.genes import gene_changes, gene_uses
from evolution.analysis.luck import selection_luck
from evolution.dealer import Dealer
from evolution.errors import InputError
from evolution.methods.league import League, LeagueSettings
from evolution.registry import make_arena
from evolution.seeds import Seed
from evolution.studies.claims import matches
from poker.holdem.genes import SETTLED

TABLE_V = [13, 13, 13, 13, 6, 8, 13, 8, 13, 6, 13, 12, 4, 1, 7, 2]


class Toy(SimpleArena):
    """One gene, and a noisy game whose expected payoff is `edge(mine, theirs)`."""

    name, seats = "toy", (0, 0)
    roles = (Role("player", Space(size=1, low=-100, high=100)),)

    def __init__(self, edge):
        super().__init__()
        self.edge = edge

    def play_game(self, genomes, generator):
        payoff = self.edge(genomes[0][0], genomes[1][0]) + generator.normal()
        return payoff, -payoff


def evolved_course(edge, seed):
    """Twelve snapshots of a league run."""
    settings = LeagueSettings(
        population=20, tournaments=20, mutation=1, mutation_operator="step", gene_rate=1, step_size=0.002
    )
    method = League(dealer=Dealer(Toy(edge), 1), settings=settings, seed=Seed(seed), origin=np.zeros(1))
    state, snapshots = {"population0": np.zeros((20, 1)), "memory": np.zeros((0, 1))}, []
    for generation in range(1, 37):
        state, record = method.step(state, generation)
        snapshots.append(Player.of_genes("", record.parents[0]))
    return course(cross_play(method.dealer, snapshots[2::3], games=60, seed=Seed(seed)))


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 6))])
@pytest.mark.parametrize(
    ("edge", "verdict"),
    [(lambda a, b: np.tanh(a - b), "progresses"), (lambda a, b: np.sin(a - b), "cycles"), (lambda a, b: 0, "drifts")],
)
def test_the_verdict_on_arenas_built_to_do_each(edge, verdict, seed):
    assert evolved_course(edge, seed).verdict == verdict


def test_among_equals_selection_is_all_luck_and_the_best_of_36_shows_13_percent():
    luck = selection_luck(
        Dealer(make_arena("holdem")),
        np.array([SETTLED] * 36, float),
        games=400,
        same_deals=False,
        rounds=20,
        seed=Seed(0),
    )
    assert luck.share > 0.9
    assert luck.apparent_lead.mean == pytest.approx(0.033, abs=0.005)
    assert luck.real_lead.low < 0 < luck.real_lead.high


def test_real_differences_are_not_called_luck():
    genomes = np.linspace(-1, 1, 10)[:, None]
    luck = selection_luck(Dealer(Toy(np.subtract), 1), genomes, games=20, same_deals=False, rounds=20, seed=Seed(0))
    noise = (1 + genomes.var()) / 20
    assert luck.share == pytest.approx(noise / (noise + genomes.var()), abs=0.05)


def test_genes_that_matter_are_told_from_those_that_do_not():
    dealer, genes = Dealer(make_arena("holdem")), np.array(SETTLED, float)
    uses = gene_uses(dealer, genes, games=2000, seed=Seed(0))
    assert uses[1] > 20 * uses[11] > 0
    genes[1] = 4  # too loose with a large stack in an early seat
    changes = gene_changes(dealer, genes, games=15_000, seed=Seed(0))
    assert changes[1][0].effect.low > 0
    assert abs(changes[11][1].effect.mean) < 0.003
    assert changes[8][1] is None


def test_the_exploiter_finds_a_large_leak_and_words_it_as_a_lower_bound():
    found = exploit(TABLE_V, budget=200_000)
    assert found.figures["tournaments"] >= 1_000_000
    assert found.figures["low"] > 0.11
    assert "lower bound" in str(found)


@pytest.mark.slow
def test_the_exploiter_finds_a_leak_planted_to_be_worth_half_a_point():
    leaky = list(SETTLED)
    leaky[1] = 3
    worth = evaluate("settled", against=[leaky], tournaments=2_000_000).figures["win_rate"] - 0.1
    found = exploit(leaky).figures
    print("planted", worth, "found", found["win_rate"] - 0.1)
    assert 0.003 < worth < 0.007
    assert found["low"] > 0.1
    assert found["high"] - 0.1 > worth


@pytest.mark.slow
@pytest.mark.parametrize(("player", "genome"), [("settled", "genes"), ("chart", "chart")])
def test_a_starved_exploiter_does_not_end_below_par(player, genome):
    assert exploit(player, genome=genome, budget=1_000_000).figures["high"] > 0.1


def test_a_comparison_pairs_its_seeds_and_resumes(tmp_path):
    terms = {"game": "kuhn", "seeds": 3, "budget": 12_000}
    whole = compare(["sampling", "nash-memory"], out=tmp_path / "whole", **terms).figures
    by_seed = [method["by_seed"] for method in whole["methods"]]
    assert whole["pairs"][0]["p"] == pytest.approx(ttest_rel(*by_seed).pvalue)
    assert all(12_000 <= method["games"] < 15_000 for method in whole["methods"])

    def stop(what, done):
        if done > 0.4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        compare(["sampling", "nash-memory"], out=tmp_path / "parts", progress=stop, **terms)
    assert compare(["sampling", "nash-memory"], out=tmp_path / "parts", **terms).figures["methods"] == whole["methods"]
    with pytest.raises(InputError, match="other terms"):
        compare(["sampling"], out=tmp_path / "parts", **terms)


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


@pytest.mark.slow
def test_the_chart_exploiter_finds_a_planted_leak(tmp_path):
    leaky = json.loads(export("chart"))
    genes = np.array(leaky["genes"])
    genes[: len(genes) // 2] = genes[: len(genes) // 2] * 0.8  # every range a fifth too tight
    (tmp_path / "leaky.json").write_text(json.dumps(leaky | {"genes": genes.tolist()}))
    worth = evaluate("chart", against=tmp_path / "leaky.json", tournaments=1_000_000).figures["win_rate"] - 0.1
    found = exploit(tmp_path / "leaky.json", budget=4_000_000).figures
    print("planted", worth, "found", found["win_rate"] - 0.1)
    assert worth > 0.001
    assert found["high"] - 0.1 > worth
