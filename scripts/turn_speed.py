"""Games of turns among 64 different networks of 64 units, beside pgx and beside each library's bare loop.

`benchmark.py turns` runs it. The contestants take turns, and each figure is the median of the rounds. One core's figures
are by processor time, so they hold for JAX too, which uses more threads if it can.
"""

import random
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from runpy import run_path
from typing import Any

import numpy as np

from evolution import register
from evolution.core.arena import Arena, Batch
from evolution.core.blas import one_blas_thread
from evolution.core.players import Mixture
from evolution.core.registry import make_arena
from evolution.core.seeds import Seed
from evolution.play.runner import GameRunner

NETWORKS, UNITS = 64, 64
Contestant = Callable[[], int]  # plays some games, and says how many


def ours(arena: Arena, games: int, jobs: int = 1) -> Contestant:
    generator, roles = np.random.default_rng(0), len(arena.roles)
    by_role = [
        role.space.sample(NETWORKS, generator)
        if arena.genome == "genes"
        else generator.normal(0, 0.1, (NETWORKS, role.space.size))
        for role in arena.roles
    ]
    entrants = [entrant for genomes in by_role for entrant in Mixture.each(genomes)]
    tables = np.column_stack([generator.permutation(NETWORKS) + NETWORKS * (role % roles) for role in arena.seats])

    def play() -> int:
        runner, seeds = GameRunner(arena, jobs), Seed(random.getrandbits(32)).tables(NETWORKS)
        runner.play(Batch(entrants=entrants, tables=tables, seeds=seeds, games=games // NETWORKS))
        return runner.games_played

    return play


def in_pgx(name: str, batches: int, size: int = 4096) -> Contestant:
    """Each network meets another at a block of the batch, so that its layers are matrix products."""
    import jax
    import jax.numpy as jnp
    import pgx

    env, generator = pgx.make(name), np.random.default_rng(0)
    inputs, each = int(np.prod(env.observation_shape)), size // NETWORKS
    hidden, output = (
        generator.normal(0, 0.1, (NETWORKS, *shape)).astype(np.float32)
        for shape in ((inputs, UNITS), (UNITS, env.num_actions))
    )

    def move(carried: Any) -> Any:
        state, key = carried
        key, for_action, for_step = jax.random.split(key, 3)
        seen = state.observation.reshape(NETWORKS, each, inputs).astype(jnp.float32)
        first, second = (
            jax.nn.relu(seen @ np.roll(hidden, shift, 0)) @ np.roll(output, shift, 0) for shift in range(2)
        )
        logits = jnp.where(state.current_player[:, None] == 0, first.reshape(size, -1), second.reshape(size, -1))
        actions = jax.random.categorical(for_action, jnp.where(state.legal_action_mask, logits, -1e9))
        return jax.vmap(env.step)(state, actions, jax.random.split(for_step, size)), key

    def batch(key: Any) -> Any:
        first_states = jax.vmap(env.init)(jax.random.split(key, size))
        return jax.lax.while_loop(lambda carried: ~carried[0].terminated.all(), move, (first_states, key))[0].rewards

    compiled = jax.jit(batch)
    return lambda: sum(
        len(compiled(jax.random.PRNGKey(random.getrandbits(31))).block_until_ready()) for _ in range(batches)
    )


def bare_openspiel(name: str, games: int) -> int:
    """Random moves, with each observation written in place: the fastest loop that the library has."""
    import pyspiel
    from open_spiel.python.observation import make_observation

    game = pyspiel.load_game(name)
    observer = make_observation(game)
    for _ in range(games):
        state = game.new_initial_state()
        while not state.is_terminal():
            observer.set_from(state, state.current_player())
            state.apply_action(random.choice(state.legal_actions()))
        state.returns()
    return games


def bare_pettingzoo(name: str, games: int) -> int:
    import pettingzoo

    env = pettingzoo.make("aec", name)
    for seed in range(games):
        env.reset(seed=seed)
        for _ in env.agent_iter():
            observation, _, is_terminated, is_truncated, _ = env.last()
            env.step(
                None if is_terminated or is_truncated else random.choice(np.flatnonzero(observation["action_mask"]))
            )
    return games


def games_a_second(contestants: dict[str, Contestant], rounds: int, clock: Callable[[], float]) -> None:
    rates: dict[str, list[float]] = {name: [] for name in contestants}
    for _ in range(rounds + 1):
        for name, play in contestants.items():
            started = clock()
            rates[name].append(play() / (clock() - started))
    for name, (_compiling, *timed) in rates.items():
        print(f"{name:48}{statistics.median(timed):14,.0f}", flush=True)


def turn_speed(rounds: int) -> None:
    register(run_path(str(Path(__file__).parents[1] / "docs/examples/connect_four.py"))["ConnectFour"])
    network, sampled = f"network-{UNITS}", {"payoffs": "sampled"}
    arenas = {
        "Connect Four, compiled": (make_arena("connect-four", genome=network), 2**17),
        "Leduc, networks": (make_arena("openspiel", sampled, genome=network), 2**23),
        "Leduc, tables": (make_arena("openspiel", sampled), 2**23),
        "Connect Four, OpenSpiel": (make_arena("openspiel", {"name": "connect_four"}, genome=network), 2**14),
        "Connect Four, PettingZoo": (make_arena("pettingzoo", {"name": "connect_four_v3"}, genome=network), 2**9),
    }
    peers: dict[str, Contestant] = {
        "Connect Four, pgx": in_pgx("connect_four", 4),
        "Leduc, pgx": in_pgx("leduc_holdem", 30),
        "Connect Four, OpenSpiel's bare loop": partial(bare_openspiel, "connect_four", 2**14),
        "Connect Four, PettingZoo's bare loop": partial(bare_pettingzoo, "classic/connect_four-v3", 2**9),
    }
    print("Games a second of processor time")
    with one_blas_thread():
        games_a_second({name: ours(*case) for name, case in arenas.items()} | peers, rounds, time.process_time)
        print("Games a second, by the clock")
        for name, (arena, games) in arenas.items():  # a game at a time, since processes start afresh for another
            on_cores = {f"{name}, {jobs} of 2 cores": ours(arena, 2 * games, jobs) for jobs in (1, 2)}
            games_a_second(on_cores, rounds, time.perf_counter)
