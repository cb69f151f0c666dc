import numpy as np
import pytest

from evolution import evaluate, evolve, exploit
from evolution.core.arena import Batch
from evolution.core.players import Mixture, Opposition, Player
from evolution.core.seeds import Seed
from evolution.games.contract import ArenaContract
from evolution.games.flop.arena import FlopArena


class TestThresholds(ArenaContract):
    arena = FlopArena().with_genome("thresholds")


class TestNetworks(ArenaContract):
    arena = FlopArena().with_genome("network-4")


def test_a_folder_loses_its_blind_to_a_raiser():
    figures = evaluate("flop-folder", against="flop-raiser", tournaments=4000).figures
    assert figures["low"] < -0.75 < figures["high"] < figures["low"] + 0.02


def test_players_of_different_genomes_meet_in_one_batch():
    arena = FlopArena()
    entrants = [arena.built_in_players(name)[0].strategy for name in ("flop-champion", "random", "flop-wild")]
    batch = Batch(entrants=entrants, tables=np.array([[0, 1], [2, 1]]), seeds=Seed(0).tables(2), games=3000)
    assert (arena.play(batch).payoffs[:, 0] > 0.2 * 3000).all()


def test_a_start_of_another_genome_is_not_adopted():
    tight = FlopArena().built_in_players("flop-tight")[0]
    assert FlopArena().adopt(tight) is None
    assert np.array_equal(FlopArena().with_genome("thresholds").adopt(tight), tight.genes)


def test_credit_against_a_folder_teaches_raising():
    arena = FlopArena().with_genome("network-4")
    genome, folder = arena.evolved, Opposition.of(arena.built_in_players("flop-folder")[0])
    genes, rivals = genome.weights_of(genome.first_genome()), genome.prepared_rivals(folder)
    gradient = genome.gradient(genes, genes, pull=0, done=1, games=200_000, seed=Seed(0), rivals=rivals)
    strategy = genome.strategy(Mixture.even((genes + 0.2 * np.sign(gradient))[None]))
    assert strategy.chances(strategy.flops.example_views)[:, 0, 2].mean() > 0.9


def test_a_rival_that_names_no_genome_is_of_the_learners_own():
    genome = FlopArena().with_genome("network-4").evolved
    genes = genome.weights_of(genome.first_genome())
    copy = genome.prepared_rivals(Opposition.of(Player.of_genes("copy", genes)))
    terms = {"pull": 0, "done": 0, "games": 1000, "seed": Seed(0)}
    assert np.array_equal(genome.gradient(genes, genes, rivals=copy, **terms), genome.gradient(genes, genes, **terms))


@pytest.mark.slow
def test_exploit_gives_the_sum_over_both_blinds():
    assert exploit("flop-caller").figures["nash_conv"] == pytest.approx(0.77661, abs=1e-5)


@pytest.mark.slow
def test_the_champion_is_as_hard_to_beat_as_the_manual_says():
    assert exploit("flop-champion").figures["nash_conv"] == pytest.approx(0.0104, abs=5e-5)


@pytest.mark.slow
def test_a_short_run_learns_and_is_the_same_on_two_workers(tmp_path):
    config = {"evolution": {"generations": 4, "steps": 400}}
    one, two = (evolve("flop", config=config, out=tmp_path / str(jobs), jobs=jobs, plots=None) for jobs in (1, 2))
    assert 2 * one.history()["exploitability"][-1] < 0.04
    assert (one.path / "champion.json").read_bytes() == (two.path / "champion.json").read_bytes()
