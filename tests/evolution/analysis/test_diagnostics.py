from dataclasses import replace

import numpy as np
import pytest
from tiny import tiny

from evolution import Player, Role, SimpleArena, Space, evolve, register, report
from evolution.analysis.cross_play import course, cross_play
from evolution.analysis.genes import gene_changes, gene_uses
from evolution.analysis.luck import selection_luck
from evolution.core.registry import make_arena
from evolution.core.seeds import Seed
from evolution.play.runner import GameRunner
from evolution.play.scoring import among
from evolution.reporting.diagnostics import run_course
from evolution.search.method import Parts, Recipe
from evolution.search.optimisers.genetic import Population
from evolution.search.schedulers.populations import PopulationScheduler
from poker.holdem.strategies.genes import SETTLED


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
    settings = {"population": 20, "tournaments": 20, "mutation": 1, "mutation_operator": "step", "gene_rate": 1}
    recipe = Recipe.of(Parts.named("league", "ga", "centre"), settings | {"step_size": 0.002}, "")
    scheduler = PopulationScheduler(recipe, GameRunner(Toy(edge), 1), seed=Seed(seed))
    state, snapshots = replace(scheduler.start(), optimisers=(Population(np.zeros((20, 1))),)), []
    for number in range(1, 37):
        state, generation = scheduler.step(state, number)
        snapshots.append(Player.of_genes("", generation.parents.genomes[0]))
    return course(cross_play(scheduler.runner, snapshots[2::3], games=60, seed=Seed(seed)), scheduler.arena)


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 6))])
@pytest.mark.parametrize(
    ("edge", "verdict"),
    [(lambda a, b: np.tanh(a - b), "progresses"), (lambda a, b: np.sin(a - b), "cycles")],
)
def test_the_verdict_on_arenas_built_to_do_each(edge, verdict, seed):
    assert evolved_course(edge, seed).verdict == verdict


@pytest.mark.parametrize(("seeds", "most_false"), [(1, 0), pytest.param(200, 17, marks=pytest.mark.slow)])
def test_an_arena_with_no_edges_drifts_at_the_level_of_the_test(seeds, most_false):
    """One run in twenty shows a trend by chance. Over 17 of 200 would happen once in a hundred times."""
    assert sum(evolved_course(lambda a, b: 0, seed).verdict != "drifts" for seed in range(seeds)) <= most_false


def course_of(skills, games, seed=0):
    runner, snapshots = GameRunner(Toy(np.subtract), 1), [Player.of_genes("", [skill]) for skill in skills]
    return course(cross_play(runner, snapshots, games=games, seed=Seed(seed)), runner.arena)


@pytest.mark.parametrize(
    ("skills", "games", "verdict"),
    [
        (np.linspace(3, 0, 12), 40, "regresses"),
        ([0, 0, 0, 8, 6, 7, 5, 3, 4, 2, 0, 1], 40, "regresses"),
        (np.linspace(0, 3, 12), 40, "progresses"),
        (np.linspace(0.4, 0, 12), 40, "regresses"),  # too slowly for single pairs to show it
        ([0, 2] * 6, 40, "drifts"),
        ([0] * 12, 40, "drifts"),
        ([0] * 12, 4, "unclear"),
        (np.linspace(0, 0.1, 12), 4, "unclear"),
    ],
)
def test_the_verdict_on_snapshots_built_to_earn_it(skills, games, verdict):
    assert course_of(skills, games).verdict == verdict


def test_a_report_on_too_few_games_says_so(tmp_path):
    register(type("Flat", (Toy,), {"__init__": lambda self, settings=None: Toy.__init__(self, lambda a, b: 0)}))
    run = evolve("toy", config=tiny(generations=12), out=tmp_path, plots=None)
    found = run_course(GameRunner(make_arena("toy"), 1), run, games=300, seed=Seed(0))
    assert found.figures["verdict"] == "unclear" and str(found).startswith("There were too few games")


def test_among_equals_selection_is_all_luck_and_the_best_of_36_shows_13_percent():
    runner = GameRunner(make_arena("holdem"))
    runner.raw = True
    luck = selection_luck(
        runner,
        np.array([SETTLED] * 36, float),
        among(np.array([SETTLED], float)),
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
    luck = selection_luck(
        GameRunner(Toy(np.subtract), 1), genomes, among(genomes), games=20, same_deals=False, rounds=20, seed=Seed(0)
    )
    noise = (1 + genomes.var()) / 20
    assert luck.share == pytest.approx(noise / (noise + genomes.var()), abs=0.05)


def test_genes_that_matter_are_told_from_those_that_do_not():
    runner, genes = GameRunner(make_arena("holdem")), np.array(SETTLED, float)
    uses = gene_uses(runner, genes, games=2000, seed=Seed(0))
    assert uses[1] > 20 * uses[11] > 0
    genes[1] = 4  # too loose with a large stack in an early seat
    changes = gene_changes(runner, genes, games=15_000, seed=Seed(0))
    assert changes[1][0].effect.low > 0
    assert abs(changes[11][1].effect.mean) < 0.003
    assert changes[8][1] is None


@pytest.mark.slow
def test_luck_is_replayed_against_the_runs_own_opponents(tmp_path):
    run = evolve(config=tiny({"seats": 3}, against=["kill-phil"], population=6), out=tmp_path, plots=None)
    assert "each against kill-phil" in str(report(run, budget=200))
