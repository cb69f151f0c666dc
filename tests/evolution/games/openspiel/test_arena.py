"""OpenSpiel's games, against OpenSpiel's own algorithms."""

import json
import os
import subprocess
import sys

import numpy as np
import pyspiel
import pytest
from open_spiel.python import policy as policies
from open_spiel.python.algorithms import expected_game_score, exploitability

from evolution import ArenaContract, InputError, evaluate, evolve, exploit, export
from evolution.core.players import Mixture, Player
from evolution.core.registry import make_arena
from evolution.turns.tree_size import estimated_histories

GAMES = ["kuhn_poker", "leduc_poker", "liars_dice(dice_sides=3)"]


def settings(name, **evolution):
    return {"game": {"name": name}, "evolution": evolution}


def tabular(name, exported):
    policy = policies.TabularPolicy(pyspiel.load_game(name))
    for state, chances in exported.items():
        row = policy.policy_for_key(state)
        row[:] = 0
        row[[int(action) for action in chances]] = list(chances.values())
    return policy


def random_mixture(arena, seed):
    generator = np.random.default_rng(seed)
    genomes = generator.random((3, arena.size))
    genomes[0] = genomes[0].round()  # a pure member never comes to most states
    return Player("mixture", Mixture(genomes, np.array([0.5, 0.3, 0.2])))


class TestLiarsDice(ArenaContract):
    arena = make_arena("openspiel", {"name": GAMES[2]})


def test_leduc_has_its_published_size_and_uniform_exploitability():
    for choices in make_arena("openspiel").tree.form.choices:
        assert len(choices.states) == 468
        assert 1 + sum(len(state.actions) for state in choices.states.values()) == 1093
    assert exploit("uniform", game="openspiel").figures["exploitability"] == pytest.approx(2.373611, abs=1e-6)


@pytest.mark.parametrize("name", GAMES)
def test_a_merged_mixture_has_openspiels_exploitability_and_payoff(name):
    arena = make_arena("openspiel", {"name": name})
    one, other = random_mixture(arena, 1), random_mixture(arena, 2)
    first, second = (tabular(name, arena.export_extras(player)["policy"]) for player in (one, other))
    assert arena.exploitability(one) == pytest.approx(exploitability.exploitability(first.game, first), abs=1e-9)
    start = first.game.new_initial_state()
    in_each_seat = [
        expected_game_score.policy_value(start, order)[seat]
        for seat, order in enumerate([[first, second], [second, first]])
    ]
    found = evaluate(one, against=other, game="openspiel", config=settings(name))
    assert found.figures["mean"] == pytest.approx(np.mean(in_each_seat), abs=1e-9)


def test_a_solvers_policy_is_a_player_from_python_and_from_a_file(tmp_path):
    game = pyspiel.load_game("leduc_poker")
    solver = pyspiel.CFRPlusSolver(game)
    for _ in range(20):
        solver.evaluate_and_update_policy()
    table = solver.tabular_average_policy().policy_table()
    policy = tabular("leduc_poker", {state: dict(pairs) for state, pairs in table.items()})
    (tmp_path / "cfr.json").write_text(json.dumps({"policy": {state: dict(pairs) for state, pairs in table.items()}}))
    for source in (policy, solver.tabular_average_policy(), tmp_path / "cfr.json"):
        found = exploit(source, game="openspiel").figures["exploitability"]
        assert found == pytest.approx(pyspiel.exploitability(game, solver.average_policy()), abs=1e-9)
    with pytest.raises(InputError, match="no policy for kuhn_poker"):
        exploit(policy, game="openspiel", config=settings("kuhn_poker"))


def test_the_defaults_solve_a_small_game_and_its_export_loads_into_openspiel(tmp_path):
    run = evolve("openspiel", config=settings("kuhn_poker"), out=tmp_path / "run", plots=None)
    document = json.loads(export(run))
    policy = tabular("kuhn_poker", document["policy"])
    assert exploitability.exploitability(policy.game, policy) < 0.02

    document["policy"]["0"] = {"0": 0.0, "1": 1.0}
    (tmp_path / "edited.json").write_text(json.dumps(document))
    with pytest.raises(InputError, match="was edited"):
        exploit(tmp_path / "edited.json")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "target"),
    [("leduc_poker", 0.05), (GAMES[2], 0.02), ("leduc_poker(suit_isomorphism=True)", 0.02)],
)
def test_the_defaults_reach_their_target(name, target, tmp_path):
    run = evolve("openspiel", config=settings(name), out=tmp_path, plots=None)
    policy = tabular(name, json.loads(export(run))["policy"])
    assert exploitability.exploitability(policy.game, policy) < target


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("leduc_pokr", "leduc_poker"),
        ("catch", "two players or more"),
        pytest.param("leduc_poker(colour=2)", "cannot load", marks=pytest.mark.slow),
        ("universal_poker(numRanks=14)", "Check its parameters"),
        pytest.param("leduc_poker(starting_player=2)", "Check its parameters", marks=pytest.mark.slow),
        ("negotiation", "draws its own chance outcomes"),
        ("liars_dice_ir(dice_sides=4)", "perfect recall.* no observation tensor"),
    ],
)
def test_another_kind_of_game_is_refused_before_anything_is_written(name, words, tmp_path):
    with pytest.raises(InputError, match=words):
        evolve("openspiel", config=settings(name), out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("chess", r"about 10\^\d{3} histories"),
        ("tic_tac_toe", "over 20,000 genes"),
    ],
)
def test_a_game_that_cannot_be_listed_gets_a_network_and_refuses_a_table(name, words, tmp_path):
    assert make_arena("openspiel", {"name": name}).genome.startswith("network-")
    with pytest.raises(InputError, match=words):
        evolve("openspiel", genome="table", config=settings(name), out=tmp_path / "run")


@pytest.mark.parametrize(("name", "histories"), [("kuhn_poker", 58), ("leduc_poker", 9457), ("tic_tac_toe", 549_946)])
def test_a_trees_size_is_estimated_from_random_paths(name, histories):
    assert estimated_histories(make_arena("openspiel", {"name": name}).rules, moves=20_000) == pytest.approx(
        histories, rel=0.1
    )


def test_the_missing_extra_is_named(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    with pytest.raises(InputError, match=r"pip install .*openspiel"):
        evolve("openspiel", config=settings("kuhn_poker(players=2)"), out=tmp_path)


def test_a_player_of_a_game_with_as_many_genes_but_other_states_is_refused():
    with pytest.raises(InputError, match=r"made for leduc_poker, .* differ in the information state"):
        exploit(export("uniform", game="openspiel"), config=settings("leduc_poker(starting_player=1)"))


@pytest.mark.slow
def test_genes_follow_their_information_states_into_a_tree_in_another_order(tmp_path):
    def after(card):
        number, sign = (1, "") if card == "high" else (2, "-")
        return (
            f'p "" 1 {number} "{card}" {{ "bet" "fold" }} 0\np "" 2 1 "bet" {{ "call" "fold" }} 0\n'
            f't "" {number} "" {{ {sign}2 {"" if sign else "-"}2 }}\nt "" 3 "" {{ 1 -1 }}\nt "" 4 "" {{ -1 1 }}\n'
        )

    names = []
    for cards in (("high", "low"), ("low", "high")):
        head = 'EFG 2 R "" { "A" "B" } ""\nc "" 1 "" { "one" 0.5 "other" 0.5 } 0\n'
        (tmp_path / f"{cards[0]}.efg").write_text(head + "".join(map(after, cards)))
        names.append(f"efg_game(filename={tmp_path / cards[0]}.efg)")
    player = export([0.9, 0.2, 0.5], game="openspiel", config=settings(names[0]))
    at_home, away = (exploit(player, config=settings(name)).figures["exploitability"] for name in names)
    assert away == pytest.approx(at_home)


@pytest.mark.slow
def test_leduc_gives_the_same_player_under_two_blas_kernels(tmp_path):
    code = (
        "import sys, evolution as e; print(e.export(e.evolve('openspiel', generations=4, out=sys.argv[1], plots=None)))"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", code, tmp_path / kernel], env=os.environ | {"OPENBLAS_CORETYPE": kernel}, timeout=120
        )
        for kernel in ("Nehalem", "Haswell")
    )
    assert first == second
