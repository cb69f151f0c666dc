"""Networks, functions and searches as players of OpenSpiel's games, and taking a player out."""

import json

import numpy as np
import pyspiel
import pytest
from open_spiel.python import policy as policies
from open_spiel.python.algorithms import expected_game_score, exploitability

from evolution import ArenaContract, InputError, Mixture, Player, evaluate, exploit, export, policy, register
from evolution.core.registry import make_arena


def random_network(name, genome="network-7", members=1, **settings):
    arena = make_arena("openspiel", {"name": name, **settings}, genome=genome)
    genomes = np.random.default_rng(members).normal(0, 0.6, (members, arena.size))
    return Player("network", Mixture.even(genomes, arena.genome_kind))


def tabular(game, player):
    table, taken_out = policies.TabularPolicy(game), policy(player)
    for state, row in zip(table.states, table.action_probability_array, strict=True):
        chances = taken_out.action_probabilities(state)
        row[list(chances)] = list(chances.values())
    return table


class TestSampledLeduc(ArenaContract):
    arena = make_arena("openspiel", {"payoffs": "sampled"}, genome="shared-network-3")


class TestPig(ArenaContract):
    arena, games = make_arena("openspiel", {"name": "pig"}, genome="network-2"), 1


@pytest.mark.parametrize(("genome", "members"), [("network-7", 1), ("shared-network-5-4", 3)])
def test_a_network_in_a_listed_game_is_judged_and_scored_as_openspiel_does(genome, members):
    game, player = pyspiel.load_game("kuhn_poker"), random_network("kuhn_poker", genome, members)
    table, uniform = tabular(game, player), policies.UniformRandomPolicy(game)
    assert exploit(player).figures["exploitability"] == pytest.approx(
        exploitability.exploitability(game, table), abs=1e-6
    )
    seatings = [[table, uniform], [uniform, table]]
    truth = np.mean(
        [expected_game_score.policy_value(game.new_initial_state(), seatings[seat])[seat] for seat in (0, 1)]
    )
    assert evaluate(player, against="random").figures["mean"] == pytest.approx(truth, abs=1e-6)
    sampled = {"game": {"name": "kuhn_poker", "payoffs": "sampled"}}
    assert evaluate(player, against="random", config=sampled, tournaments=10**6).figures["mean"] == pytest.approx(
        truth, abs=0.005
    )
    assert exploit(json.loads(export(player))["policy"], config=sampled, game="openspiel").figures[
        "gain"
    ] == pytest.approx(exploit(player).figures["gain"])


def test_an_exports_layers_give_the_policys_probabilities(tmp_path):
    player, state = (
        random_network("connect_four", "shared-network-6-5"),
        pyspiel.load_game("connect_four").new_initial_state(),
    )
    for action in [3] * 6 + [2]:
        state.apply_action(action)
    document, values, legal = (
        json.loads(export(player)),
        np.array(state.observation_tensor()),
        np.array(state.legal_actions_mask()),
    )
    for layer in document["layers"][1]:
        logits = values @ layer["weights"] + layer["biases"]
        values = np.maximum(logits, 0)
    chances = np.exp(logits) * legal / (np.exp(logits) @ legal)
    assert (
        policy(player).probabilities(state.observation_tensor(), legal, 1) == pytest.approx(chances) and chances[3] == 0
    )
    assert policy(player).action_probabilities(state) == pytest.approx(
        {action: chances[action] for action in state.legal_actions()}
    )
    document["layers"][0][0]["biases"][0] += 1
    (tmp_path / "edited.json").write_text(json.dumps(document))
    with pytest.raises(InputError, match="was edited"):
        policy(tmp_path / "edited.json")


def test_a_mixture_of_networks_must_be_told_when_a_game_begins():
    mixture, start = (
        policy(random_network("connect_four", members=2)),
        pyspiel.load_game("connect_four").new_initial_state(),
    )
    with pytest.raises(InputError, match="new_game"):
        mixture.action_probabilities(start)
    assert len({mixture.new_game(seed) or mixture.action_probabilities(start)[0] for seed in range(9)}) == 2
    for observation, legal, seat in [([0] * 5, [1] * 7, 0), ([0] * 126, [0, 1, 2], 0), ([0] * 126, [1] * 7, 2)]:
        with pytest.raises(InputError):
            mixture.probabilities(observation, legal, seat)


@pytest.mark.parametrize("name", ["leduc_poker", "connect_four"])
def test_a_function_plays_its_action_and_an_illegal_one_is_refused(name):
    register(lambda turn: int(np.flatnonzero(turn.legal)[-1]), kind="opponent", name="last")
    register(lambda turn: 0, kind="opponent", name="stubborn")
    where = {"game": "openspiel", "config": {"game": {"name": name}}, "jobs": 1}
    figures = evaluate("last", against="random", **where).figures
    assert (figures["last_action_rate"], figures["first_action_rate"]) == (1, 0)
    with pytest.raises(InputError, match="stubborn answered 0, where the legal actions are"):
        evaluate("stubborn", against="stubborn", **where)


def test_search_beats_random_play_and_is_refused_where_it_would_cheat():
    def against_random(name):
        return evaluate("mcts-37", against="random", config={"game": {"name": name}}, tournaments=20, jobs=1).figures

    assert against_random("connect_four")["mean"] > 0.7
    with pytest.raises(InputError, match="hidden information"):
        against_random("goofspiel")


def test_a_network_is_refused_in_another_game_with_as_many_genes():
    with pytest.raises(InputError, match="does not fit"):
        exploit(random_network("leduc_poker"), config={"game": {"name": "leduc_poker(starting_player=1)"}})
