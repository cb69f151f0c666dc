"""PettingZoo's environments, in turns and parallel."""

import numpy as np
import pytest
from gymnasium import spaces
from pettingzoo import ParallelEnv

from evolution import ArenaContract, InputError, evaluate, evolve, register, resume
from evolution.core.registry import make_arena


class Harvest(ParallelEnv):
    """Three farmers are paid their action at each of three steps. The last leaves after one, and may not take 3."""

    metadata, possible_agents = {}, ("a", "b", "c")

    def __init__(self, actions=None, shape=(2,)):
        self.actions, self.shape = actions or spaces.Discrete(3, start=1), shape

    def action_space(self, agent):
        return self.actions

    def observation_space(self, agent):
        return spaces.Box(0, 3, (2,))

    def _seen(self):
        infos = {agent: {"action_mask": np.array([1, 1, agent != "c"])} for agent in self.agents}
        return dict.fromkeys(self.agents, np.full(self.shape, self.steps)), infos

    def reset(self, seed=None, options=None):
        self.agents, self.steps = list(self.possible_agents), 0
        return self._seen()

    def step(self, actions):
        assert set(actions) == set(self.agents) and actions.get("c") != 3
        self.steps += 1
        self.agents = ["a", "b"] if self.steps < 3 else []
        observations, infos = self._seen()
        return observations, actions, {}, {}, infos


def in_game(name, **options):
    return {"game": "pettingzoo", "config": {"game": {"name": name, "options": options}}, "jobs": 1}


class TestLeduc(ArenaContract):
    arena, games = make_arena("pettingzoo", {"name": "leduc_holdem_v4"}, genome="network-3"), 2


def test_random_tictactoe_pays_the_first_seat_its_known_edge():
    roles = evaluate("random", against="random", tournaments=800, **in_game("tictactoe_v3")).figures["roles"]
    assert roles["first"]["low"] < 737 / 1260 - 121 / 420 < roles["first"]["high"]
    assert make_arena("pettingzoo").is_zero_sum


def test_a_parallel_game_sums_every_steps_rewards_though_an_agent_leaves_early():
    register(Harvest, kind="environment", name="harvest")
    register(lambda turn: np.flatnonzero(turn.legal)[-1], kind="opponent", name="greedy")
    roles = evaluate("greedy", against="random", tournaments=6, **in_game("harvest")).figures["roles"]
    assert [role["mean"] for role in roles.values()] == [9, 9, 2]


def test_a_users_environment_is_learned_and_a_run_of_it_needs_it_registered(tmp_path, monkeypatch):
    register(Harvest, kind="environment", name="harvest")
    config = {"game": {"name": "harvest"}, "awareness": {"tournaments": 3, "final": 300}}
    run = evolve("pettingzoo", genome="network-4", config=config, budget=1500, out=tmp_path, plots=None, jobs=1)
    assert run.result.scores[0].mean > 5.2 > (6 + 6 + 1.5) / 3
    monkeypatch.setattr("evolution.core.registry._registered", {})
    with pytest.raises(InputError, match='kind="environment"'):
        resume(run, budget=2000)


@pytest.mark.parametrize(
    ("options", "words"),
    [({"actions": spaces.Box(0, 1, (2,))}, "only discrete actions"), ({"shape": (3,)}, "shape of its space")],
)
def test_an_environment_that_cannot_be_played_is_refused(options, words):
    register(lambda: Harvest(**options), kind="environment", name="odd")
    with pytest.raises(InputError, match=words):
        evaluate("random", against="random", **in_game("odd"))


def test_a_misspelt_game_or_option_is_named():
    with pytest.raises(InputError, match="tictactoe_v3"):
        evaluate("random", against="random", **in_game("tictactoe_v2"))
    with pytest.raises(InputError, match="Check its options"):
        evaluate("random", against="random", **in_game("tictactoe_v3", colour=1))


def test_hanabi_takes_every_seed_that_it_is_given():
    figures = evaluate("random", against="random", tournaments=20, **in_game("hanabi_v5")).figures
    assert figures["games"] == 20 and 0 <= figures["mean"] <= 25
