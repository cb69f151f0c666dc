"""PettingZoo's environments, in turns or parallel, behind the engine's `State` and `Observer`."""

import json
import random
import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np

from evolution.core.errors import InputError, shorten, suggestion
from evolution.core.registry import find_part, is_users_part, part_names
from evolution.turns.rules import OVER, Rules

_MASK = "action_mask"
_GAMES_AT_ONCE = 16  # each needs an environment of its own
_MOVES_TO_CHECK_THE_SUM = 600


def users_maker(name: str) -> Callable[..., Any] | None:
    return find_part("environment", name) if is_users_part("environment", name) else None


@lru_cache(maxsize=4)
def rules_of(name: str, maker: Callable[..., Any] | None, options: str, longest: int) -> Rules:
    try:
        import pettingzoo  # noqa: F401
    except ImportError:
        raise InputError('This game needs PettingZoo. In the checkout, run: pip install ".[pettingzoo]"') from None
    zoo = _Zoo(name, partial(maker or _shipped_maker(name), **json.loads(options)))
    return Rules(
        name=name,
        players=len(zoo.agents),
        actions=max(space.n for space in zoo.action_spaces).item(),
        observation_size=max(zoo.sizes),
        longest=longest,
        total=_constant_total(zoo, longest),
        microseconds=60,
        new_state=zoo.new_state,
        new_observer=partial(_Observer, zoo),
        most_at_once=_GAMES_AT_ONCE,
    )


def _shipped_maker(name: str) -> Callable[..., Any]:
    """For a name such as tictactoe_v3 or classic/tictactoe-v3. Only PettingZoo's own registry says what to import."""
    import pettingzoo

    known = {
        re.sub(r".*/|-(?=v\d+$)", lambda part: "_" * (part[0] == "-"), key): key for key in pettingzoo.aec_registry
    }
    if name not in known and name not in pettingzoo.aec_registry:
        raise InputError(
            f"There is no PettingZoo game {shorten(name)!r}. {suggestion(name, [*part_names('environment'), *known])} If it is "
            'your own, pass a function that makes it to evolution.register, with kind="environment".'
        )
    return partial(pettingzoo.make, "aec", known.get(name, name))


class _Zoo:
    """Environments of one game. Making one is slow, so each is used again once its game is over."""

    def __init__(self, name: str, make: Callable[[], Any]) -> None:
        from gymnasium import spaces
        from pettingzoo import ParallelEnv

        self.name, self.make = name, make
        try:
            env = make()
            self.agents = list(env.possible_agents)
            self.action_spaces, observed = (
                [space(agent) for agent in self.agents] for space in (env.action_space, env.observation_space)
            )
        except Exception as error:
            raise InputError(
                f"PettingZoo cannot make {name}: {shorten(repr(error), 300)}. Check its options, and install what it needs."
            ) from error
        self.idle, self.is_parallel = [env], isinstance(env, ParallelEnv)
        if len(self.agents) < 2:
            raise self.refusal("it is not a game of two players or more")
        for space in self.action_spaces:
            if not isinstance(space, spaces.Discrete):
                raise self.refusal(f"its actions are {shorten(str(space))}, and only discrete actions can be evolved")
        self.seats = {agent: seat for seat, agent in enumerate(self.agents)}
        self.observed = [
            spaces.Dict({key: part for key, part in space.items() if key != _MASK})
            if isinstance(space, spaces.Dict)
            else space
            for space in observed
        ]
        if not all(space.is_np_flattenable for space in self.observed):
            raise self.refusal("its observations have no fixed size")
        self.sizes = [spaces.flatdim(space) for space in self.observed]

    def refusal(self, reason: str) -> InputError:
        return InputError(f"evopoker cannot evolve {self.name}: {reason}. Choose another game, or other options.")

    def new_state(self, seed: int) -> "_Game":
        try:
            env = self.idle.pop()
        except IndexError:
            env = self.make()
        return (_ParallelGame if self.is_parallel else _TurnsGame)(self, env, seed)


class _Game:
    """One game, which stands at a seat's turn or is over. The environment deals its own chance, from the seed."""

    def __init__(self, zoo: _Zoo, env: Any) -> None:
        self.zoo, self.env, self.payoffs = zoo, env, [0.0] * len(zoo.agents)
        self.seat = OVER
        self.observation: Any = None
        self.info: Any = None

    def _stand_at(self, agent: Any, observation: Any, info: Any) -> None:
        self.seat, self.observation, self.info = self.zoo.seats[agent], observation, info

    def _end(self) -> None:
        self.seat = OVER
        self.zoo.idle.append(self.env)

    def _action(self, action: int) -> int:
        return action + int(self.zoo.action_spaces[self.seat].start)

    def current_player(self) -> int:
        return self.seat

    def legal_actions(self) -> Sequence[int]:
        actions = int(self.zoo.action_spaces[self.seat].n)
        has_mask = isinstance(self.observation, Mapping) and _MASK in self.observation
        mask = self.observation[_MASK] if has_mask else (self.info or {}).get(_MASK)
        if mask is not None and np.shape(mask) != (actions,):
            raise self.zoo.refusal(f"an action mask has the shape {np.shape(mask)}, for {actions} actions")
        return range(actions) if mask is None else list(np.flatnonzero(mask).tolist())

    def returns(self) -> Sequence[float]:
        return self.payoffs

    def chance_outcomes(self) -> Sequence[tuple[int, float]]:
        raise NotImplementedError

    def apply_action(self, action: int) -> None:
        raise NotImplementedError

    def child(self, action: int) -> "_Game":
        raise NotImplementedError


class _TurnsGame(_Game):
    def __init__(self, zoo: _Zoo, env: Any, seed: int) -> None:
        super().__init__(zoo, env)
        env.reset(seed=seed)
        self._find_turn()

    def apply_action(self, action: int) -> None:
        self.env.step(self._action(action))
        self._find_turn()

    def _find_turn(self) -> None:
        """`last` gives what an agent has earned since it acted. One that has left is still stepped once, with no action."""
        env = self.env
        while env.agents:
            agent = env.agent_selection
            _, reward, is_terminated, is_truncated, info = env.last(observe=False)
            self.payoffs[self.zoo.seats[agent]] += float(reward)
            if not (is_terminated or is_truncated):
                self._stand_at(agent, env.observe(agent), info)
                return
            env.step(None)
        self._end()


class _ParallelGame(_Game):
    """The agents choose one after another, each from what it saw before any of them chose."""

    def __init__(self, zoo: _Zoo, env: Any, seed: int) -> None:
        super().__init__(zoo, env)
        self.chosen: dict[Any, int] = {}
        self.observations, self.infos = env.reset(seed=seed)
        self._find_turn()

    def apply_action(self, action: int) -> None:
        self.chosen[self.zoo.agents[self.seat]] = self._action(action)
        if len(self.chosen) == len(self.env.agents):
            self.observations, rewards, _, _, self.infos = self.env.step(self.chosen)
            self.chosen = {}
            for agent, reward in rewards.items():
                self.payoffs[self.zoo.seats[agent]] += float(reward)
        self._find_turn()

    def _find_turn(self) -> None:
        if not self.env.agents:
            return self._end()
        agent = self.env.agents[len(self.chosen)]
        return self._stand_at(agent, self.observations[agent], self.infos.get(agent))


class _Observer:
    """An observation is flattened as Gymnasium does it, without its mask. A shorter one than another seat's ends in zeros."""

    def __init__(self, zoo: _Zoo) -> None:
        from gymnasium.spaces import flatten

        self.zoo, self.tensor = zoo, np.zeros(max(zoo.sizes), np.float32)
        self.flatten: Callable[..., Any] = flatten

    def set_from(self, state: _Game, seat: int) -> None:
        size = self.zoo.sizes[seat]
        try:
            self.tensor[:size], self.tensor[size:] = (
                np.reshape(self.flatten(self.zoo.observed[seat], state.observation), size),
                0,
            )
        except (ValueError, LookupError, TypeError) as error:
            space = shorten(str(self.zoo.observed[seat]))
            raise self.zoo.refusal(f"an observation does not have the shape of its space, {space} ({error})") from None


def _constant_total(zoo: _Zoo, longest: int) -> float | None:
    """An environment does not say whether it is zero-sum. It is taken to be if random games pay, and always add up to 0."""
    generator, payoffs, moves = random.Random(0), list[Sequence[float]](), 0
    while moves < _MOVES_TO_CHECK_THE_SUM:
        state, moves = zoo.new_state(len(payoffs)), moves + 1
        for _ in range(longest):
            if state.current_player() == OVER or not (legal := state.legal_actions()):
                break
            state.apply_action(generator.choice(legal))
            moves += 1
        payoffs.append(state.returns())
    return (
        0.0 if np.any(payoffs) and np.allclose(np.sum(payoffs, axis=1), 0, atol=1e-9 * np.abs(payoffs).max()) else None
    )
