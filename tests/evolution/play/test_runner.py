from dataclasses import replace

import numpy as np
import pytest
from joblib import parallel_config

from evolution.core.arena import Batch
from evolution.core.players import Mixture, Opposition
from evolution.core.registry import make_arena
from evolution.core.seeds import Seed
from evolution.core.spaces import Space
from evolution.play.runner import GameRunner
from evolution.play.seating import lineups
from evolution.play.workers import bundled

GENES = Space(size=16, high=13, whole=True)

OPPOSITES = np.array([[0.0] * 16, [13.0] * 16])


@pytest.mark.parametrize("games", [7, 6001])
def test_cutting_a_batch_into_tasks_changes_nothing(games):
    arena, seed = make_arena("holdem"), Seed(3)
    tables = seed.generator().integers(30, size=(15_000 // games, 10))
    entrants = Mixture.each(GENES.sample(30, seed.generator()))
    batch = Batch(entrants=entrants, tables=tables, seeds=seed.tables(len(tables)), games=games)
    np.testing.assert_equal(vars(GameRunner(arena, 2).play(batch)), vars(arena.play(replace(batch))))


def test_a_process_gets_its_share_of_the_tasks_in_one_message():
    arena = make_arena("holdem")

    def messages(tasks):
        return [len(parts) for parts in bundled(iter(range(tasks)), GameRunner(arena, 2)._bundle_size(tasks))]

    assert messages(3) == [1, 1, 1]
    with parallel_config(backend="loky"):
        assert messages(5) == [3, 2]
        assert messages(130) == [64, 64, 2]


def test_opponents_fill_the_seats_in_rotation_and_all_get_one():
    def seating(seats, opponents):
        return lineups(make_arena("holdem", {"seats": seats}), Opposition("", (None,) * opponents)).tolist()

    assert seating(6, 3) == [[0, 1, 2, 0, 1]]
    assert seating(3, 3) == [[0, 1], [2, 0], [1, 2]]
