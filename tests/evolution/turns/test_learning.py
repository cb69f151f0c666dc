"""Every method and optimiser in games of turns, and what credit learns from played games."""

from unittest import mock

import numpy as np
import pytest
from connect_four import ConnectFour
from tiny import StopError, stop_at, stored

from evolution import InputError, Player, Seed, evaluate, evolve, exploit, register, report, resume
from evolution.analysis.exploiter import invade
from evolution.core.registry import make_arena
from evolution.play.runner import GameRunner
from evolution.turns import kernels
from evolution.turns.networks import NetworkShape

SMALL = {"tournaments": 4, "playoff": 20}
PRACTICE = SMALL | {"steps": 2, "step_games": 8}
BRED = SMALL | {"population": 4}


def sampled(name, **evolution):
    return {
        "game": {"name": name, "payoffs": "sampled"},
        "evolution": evolution,
        "awareness": {"tournaments": 2, "final": 4},
    }


def short_run(out, name, keys, **more):
    config = sampled(name, **keys)
    config["awareness"]["against"] = ["random"]
    return evolve("openspiel", config=config, **{"generations": 2, "jobs": 1} | more, out=out, plots=None)


@pytest.mark.parametrize(
    ("name", "genome"), [("kuhn_poker", "table"), ("kuhn_poker", "network-3"), ("nim", "shared-network-3")]
)
@pytest.mark.parametrize(
    ("keys", "optimiser"),
    [
        *((PRACTICE | {"method": method, "learners": 2}, "credit") for method in ("league", "hall-of-fame", "pfsp")),
        (PRACTICE | {"method": "nash-memory", "archive_tournaments": 4}, "credit"),
        (PRACTICE | {"against": ["random"]}, "credit"),
        *((BRED | {"method": "league", "optimiser": name}, name) for name in ("ga", "es", "cma-es")),
        (BRED | {"method": "ipca"}, "ga"),
        (BRED | {"method": "sampling", "sampling_rate": 0.5}, "ga"),
        (BRED | {"against": ["random"], "optimiser": "map-elites", "map_tournaments": 2, "cells": 2}, "map-elites"),
    ],
    ids=lambda case: case if isinstance(case, str) else case.get("method", "fixed"),
)
def test_every_method_and_optimiser_plays(tmp_path, name, genome, keys, optimiser):
    run = short_run(tmp_path, name, keys, genome=genome)
    assert run.manifest.config["evolution"]["optimiser"] == optimiser and run.result.generations == 2
    assert (run.result.exploitability is None) == (name == "nim")


@pytest.mark.parametrize(("name", "optimiser"), [("kuhn_poker", "ga"), ("nim", "es")])
def test_no_improving_is_plain_evolution(tmp_path, name, optimiser):
    run = short_run(tmp_path, name, BRED | {"improve_rate": 0, "method": "league"})
    assert run.manifest.config["evolution"]["optimiser"] == optimiser


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("leduc_poker", PRACTICE),
        ("leduc_poker", PRACTICE | {"learners": 3, "genome": "network-4"}),
        pytest.param("nim", PRACTICE, marks=pytest.mark.slow),
        pytest.param("nim", {"optimiser": "es", "population": 4, "tournaments": 3000}, marks=pytest.mark.slow),
    ],
)
def test_a_stopped_run_resumes_to_the_same_bytes_on_any_workers(tmp_path, name, keys):
    unbroken = short_run(tmp_path / "unbroken", name, keys, generations=3)
    with pytest.raises(StopError):
        short_run(tmp_path / "stopped", name, keys, generations=3, jobs=2, progress=stop_at(2))
    assert stored(resume(tmp_path / "stopped", jobs=3, plots=None)) == stored(unbroken)


def test_replay_gives_each_action_its_true_value():
    """In the first state, against the exact payoffs of tables that take each action there."""
    arena, generator = make_arena("openspiel"), np.random.default_rng(0)
    tree, genes = arena.tree, generator.uniform(0.2, 0.8, arena.size)
    ends = tree.all_edges.ends
    sums = kernels.running_sums(kernels.chances_of_genes(genes[None], ends), ends)[0]
    seats = np.zeros((1, 2), np.int64), np.array([0])
    payoffs, tries = kernels.replay_listed(
        kernels.Nodes(*tree.nodes), sums, *seats, 0.3, np.uint64(1), 4_000_000, len(sums)
    )

    def value(first_gene):
        plans = [
            arena.plans(seat, part[None])[0] for seat, part in enumerate(arena.split(np.append(first_gene, genes[1:])))
        ]
        return 6 * plans[0] @ arena.plan_earnings(0, plans)  # one card in six leads to that state

    assert (payoffs[0] - payoffs[1]) / tries[0] == pytest.approx(value(1) - value(0), abs=0.04)


def test_a_networks_gradient_is_the_slope_of_its_outputs():
    shape, generator = NetworkShape(5, (4, 3), 2, seats=2), np.random.default_rng(0)
    genes, seen, directions = (generator.normal(size=size) for size in (shape.genes, (6, 5), (6, 3)))
    seats = np.arange(6) % 2
    gradient = shape.gradient(genes, shape.activations(genes, seen, seats), seats, directions)
    heights = [
        np.sum(shape.activations(genes + step, seen, seats)[-1] * directions)
        for step in 1e-7 * np.eye(len(genes) + 1, len(genes))
    ]
    assert gradient == pytest.approx((np.array(heights[:-1]) - heights[-1]) / 1e-7, abs=1e-4)


@pytest.mark.parametrize(
    ("name", "most"), [("leduc_poker", 0.1), ("kuhn_poker(players=3)", 0.02), ("matrix_brps", 0.15)]
)
def test_a_table_learns_from_played_games_within_its_budget(tmp_path, name, most):
    run = evolve("openspiel", config=sampled(name), budget=5_000_000, out=tmp_path, plots=None, jobs=1)
    assert run.result.exploitability < most and 4_750_000 < run.result.games <= 5_000_000


def test_credit_follows_the_payoffs_scale(tmp_path):
    from turn_games import Kuhn

    def exploitability(scale):
        register(
            type(
                "Scaled",
                (Kuhn,),
                {"payoffs": lambda self, state, paid: (Kuhn.payoffs(self, state, paid), paid.__imul__(scale))[1]},
            )
        )
        config = {"game": {"payoffs": "sampled"}}
        return (
            evolve(
                "my-kuhn", config=config, budget=200_000, out=tmp_path / str(scale), plots=None
            ).result.exploitability
            / scale
        )

    assert exploitability(2**-10) == pytest.approx(exploitability(2**20)) and exploitability(1) < 0.03


def test_a_compiled_game_learns_and_varies_its_openings_only_in_training(tmp_path):
    arena = register(ConnectFour)()
    assert (arena.most_openings, arena.in_training().most_openings) == (0, pytest.approx(10, abs=2))
    run = evolve("connect-four", genome="shared-network-16", budget=40_000, out=tmp_path, plots=None, jobs=1)
    assert evaluate(run, against="random").figures["mean"] > 0.7
    assert report(run, budget=4000, jobs=1).figures["improved"]


@pytest.mark.parametrize(
    "name", ["kuhn_poker", "leduc_poker", pytest.param("liars_dice(dice_sides=4)", marks=pytest.mark.slow)]
)
def test_the_exploiter_finds_most_of_the_exact_gain_from_credit(name):
    arena = make_arena("openspiel", {"name": name, "payoffs": "sampled"})
    target = Player.of_genes("target", np.random.default_rng(0).uniform(0.3, 0.7, arena.size), arena.genome_kind)
    found = invade(GameRunner(arena, 1), target, budget=arena.games_to_exploit, seed=Seed(0))
    truth = evaluate(found.invader, against=target, game="openspiel", config={"game": {"name": name}}).figures["mean"]
    assert truth > 0.8 * exploit(target).figures["gain"] and found.games <= arena.games_to_exploit


def test_credit_is_refused_where_it_has_nothing_to_learn_from(tmp_path):
    with pytest.raises(InputError, match="no rivals to practise against"):
        short_run(tmp_path, "kuhn_poker", {"method": "ipca", "optimiser": "credit"})
    with pytest.raises(InputError, match="needs a table or a network"):
        evolve("kuhn", optimiser="credit", out=tmp_path)


def test_a_run_that_learns_from_credit_needs_memory_for_its_learners_and_not_for_a_population(tmp_path):
    def run(name, **keys):
        config = {
            "game": {"name": "connect_four"},
            "evolution": {"steps": 1, "step_games": 2, "tournaments": 2, **keys},
        }
        config["awareness"] = {"against": ["random"], "tournaments": 2, "final": 2}
        return evolve("openspiel", config=config, generations=1, out=tmp_path / name, plots=None, jobs=1)

    with mock.patch("evolution.runs.memory_needs.check_memory") as check:
        genes = len(run("one").result.player["genes"])
    assert check.call_args.args[0] < 200 * 8 * genes
    with pytest.raises(InputError, match="Lower learners"):
        run("many", learners=1000, genome="network-1024-1024-1024")


@pytest.mark.slow
def test_the_exploiter_finds_the_leak_of_a_player_that_trained_for_far_longer(tmp_path):
    """A blank learner with this budget loses to the target. Connect Four's first player can always win."""
    register(ConnectFour)
    run = evolve("connect-four", genome="shared-network-128", budget=300_000, out=tmp_path, plots=None)
    assert exploit(run, budget=30_000).figures["gain_low"] > 0.15
