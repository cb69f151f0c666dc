"""Which of two players takes over a population from the other, in a game of any number of seats.

A mutant that spreads meets tables with every number of its own kind. Under strong selection it is favoured if a seat that
switches to it gains on average, over all those mixed tables (Kurokawa and Ihara, 2009). So the seats of a table are
switched from one player to the other, one by one in a random order, and each one's gain from its switch is measured.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from scipy.special import stdtrit

from evolution.core.arena import Batch
from evolution.core.arrays import Array
from evolution.core.players import Player
from evolution.core.seeds import Seed
from evolution.play.runner import GameRunner

_ORDERS = 24  # in which a pair's seats switch. Their spread gives the error
_ROUNDING = 1e-9  # of a payoff


def takeovers(runner: GameRunner, players: Sequence[Player], *, games: int, seed: Seed) -> Array:
    """(players, players): whether the row is favoured over the column, significantly at 5% over all the pairs.

    Each pair plays about `games` games.
    """
    is_favoured = np.zeros((len(players),) * 2, bool)
    pairs = list(combinations(range(len(players)), 2))
    critical_t = stdtrit(_ORDERS - 1, 1 - 0.025 / len(pairs))
    for mutant, resident in pairs:
        pair = players[mutant], players[resident]
        after, before = _payoffs_around_switches(runner, *pair, games, seed / mutant / resident)
        gains = (after - before).mean(axis=1)
        margin = critical_t * gains.std(ddof=1) / np.sqrt(_ORDERS) + _ROUNDING * np.mean(np.abs(after) + np.abs(before))
        is_favoured[mutant, resident], is_favoured[resident, mutant] = gains.mean() > margin, gains.mean() < -margin
    return is_favoured


def _payoffs_around_switches(
    runner: GameRunner, mutant: Player, resident: Player, games: int, seed: Seed
) -> tuple[Array, Array]:
    """Two (orders, seats): each seat's payoff just after it switches to the mutant, and just before, on the same deals."""
    arena, seats = runner.arena, len(runner.arena.seats)
    turns = seed.generator().permuted(np.tile(np.arange(seats), (_ORDERS, 1)), axis=1)  # when each seat switches
    has_switched = turns[:, None, :] < np.arange(seats + 1)[:, None]  # (orders, tables, seats)
    batch = Batch(
        entrants=[*runner.entrants(resident), *runner.entrants(mutant)],
        tables=(has_switched * len(arena.roles) + arena.seats).reshape(-1, seats),
        seeds=np.repeat((seed / "deals").tables(_ORDERS), seats + 1),
        games=runner.games(games // _ORDERS // (seats + 1)),
    )
    payoffs = runner.play(batch).payoffs.reshape(has_switched.shape) / batch.games
    orders, switching = np.arange(_ORDERS)[:, None], np.arange(seats)
    return payoffs[orders, turns + 1, switching], payoffs[orders, turns, switching]
