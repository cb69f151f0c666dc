"""Time the engine beside plain Python on treys and beside PokerKit: `python scripts/benchmark.py`.

The workload is ten players, each with all genes equal to a value drawn from 1 to 7. The contestants take
turns, so that a busy moment on the machine costs them alike, and each figure is the median of the rounds.
It needs the `test` extra, for PokerKit.
"""

import argparse
import random
import statistics
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from baselines import PlayHand, play_tournament, pokerkit_hand, treys_hand

from evolution.core.arena import Batch
from evolution.core.players import Mixture
from evolution.core.registry import make_arena
from evolution.core.seeds import Seed
from evolution.games.holdem.arena import HoldemArena
from evolution.play.runner import GameRunner

GENES = Mixture.each(np.repeat(np.arange(1.0, 8.0)[:, None], 16, axis=1))


def engine(entrants: list[Mixture], jobs: int) -> int:
    seed = Seed(random.getrandbits(32))
    tables = seed.generator().integers(len(entrants), size=(3000 * jobs, 10))
    batch = Batch(entrants=entrants, tables=tables, seeds=seed.tables(len(tables)), games=100)
    return int(GameRunner(make_arena("holdem"), jobs).play(batch).counts["hands"].sum())


def self_play(name: str) -> int:
    arena, seed = HoldemArena(), Seed(random.getrandbits(32))
    entrants = [arena.built_in_players(name)[0].strategy]
    batch = Batch(entrants=entrants, tables=np.zeros((1, 10), int), seeds=seed.tables(1), games=150_000)
    return int(GameRunner(arena, 1).play(batch).counts["hands"].sum())


def in_python(play_hand: PlayHand, tournaments: int) -> int:
    return sum(play_tournament(play_hand, random.choices(range(1, 8), k=10)) for _ in range(tournaments))


def hands_a_second(play: Callable[[], int]) -> float:
    started = time.perf_counter()
    return play() / (time.perf_counter() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    rounds = parser.parse_args().rounds
    contestants = {
        "PokerKit": partial(in_python, pokerkit_hand, 10),
        "Python on treys": partial(in_python, treys_hand, 600),
        "evopoker, one core": partial(engine, GENES, 1),
        "evopoker, two cores": partial(engine, GENES, 2),
        "ten settled, one core": partial(self_play, "settled"),
        "ten charts, one core": partial(self_play, "chart"),
    }
    random.seed(0)
    for play in contestants.values():
        play()  # compiles, and warms the caches
    timings = [{name: hands_a_second(play) for name, play in contestants.items()} for _ in range(rounds)]
    speed = {name: statistics.median(timing[name] for timing in timings) for name in contestants}
    print(f"{'':28}{'hands a second':>16}{'times treys':>14}")
    for name, hands in speed.items():
        print(f"{name:28}{hands:16,.0f}{hands / speed['Python on treys']:14,.2f}")
    print(f"Two cores are {speed['evopoker, two cores'] / speed['evopoker, one core']:.2f} times one.")


if __name__ == "__main__":
    main()
