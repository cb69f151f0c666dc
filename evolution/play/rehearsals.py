"""Telling a game what a command will play later, so that a first run can compile it on the other cores."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from functools import partial

import numpy as np

from evolution.core.abilities import CompilesAhead
from evolution.core.players import Opposition, Player
from evolution.core.seeds import Seed
from evolution.play.runner import GameRunner
from evolution.play.scoring import challenge_in_every_role
from evolution.play.workers import is_on_cluster, worker_count

Rehearsal = Callable[[], object]


def compiling_ahead(runner: GameRunner, rehearsals: Callable[[], Iterable[Rehearsal]]) -> AbstractContextManager[None]:
    """The rehearsals are listed and run only if a kernel is missing. None of their games counts, or is used."""
    if runner.jobs == 1 or not isinstance(runner.arena, CompilesAhead):
        return nullcontext()
    return runner.arena.compiling_ahead(
        rehearsals, helpers=lambda: 0 if is_on_cluster() else worker_count(runner.jobs) - 1
    )


def scoring(runner: GameRunner, player: Player, opposition: Opposition) -> Rehearsal:
    """One game of a player's score, counted as many games would be."""
    alone = GameRunner(runner.arena, 1, raw=runner.raw)
    return partial(challenge_in_every_role, alone, [player], opposition, games=1, seed=Seed(0))


def stand_in(runner: GameRunner) -> Player:
    """Any player of the genome that the runner's arena evolves."""
    arena, genes = runner.arena, runner.arena.first_genome()
    if genes is None:
        genes = arena.nearest(np.zeros(arena.size))
    return Player.of_genes("stand-in", genes)
