"""Who fills the other seats, at each of the tables that a candidate plays."""

import math
from typing import NamedTuple

import numpy as np

from evolution.core.arena import Arena
from evolution.core.arrays import Array
from evolution.core.players import Opposition
from evolution.core.seeds import Seed
from evolution.play.runner import GameRunner

# A draw serves several games only where there are many. The luck correction learns along a table's games.
_FEWEST_DRAWS, _MOST_DRAWS, _GAMES_A_DRAW = 32, 1000, 100


class Seating(NamedTuple):
    opponents: Array  # (sets of deals, tables, other seats): indices into the opposition's players
    games: int  # at each table
    weights: Array | None = None  # (tables,), with a mean of 1, if the tables do not count alike


def lineups(arena: Arena, opposition: Opposition) -> Array:
    """(lineups, other seats): the rotation, carried on over more tables if one cannot seat everyone.

    In a group, each player has a table to itself.
    """
    players, free = len(opposition.players), len(arena.seats) - 1
    if opposition.is_group:
        return np.repeat(np.arange(players)[:, None], free, axis=1)
    count = 1 if players <= free else players // math.gcd(players, free)
    return np.arange(count * free).reshape(count, free) % players


def seating(
    runner: GameRunner, opposition: Opposition, *, games: int, deals: int, seed: Seed, blocks: int = 1
) -> Seating:
    """For about `games` games on each of so many sets of deals. Lineups that are not drawn play `blocks` times each."""
    arena = runner.arena
    if not opposition.tables:
        tables = np.repeat(lineups(arena, opposition), blocks, axis=0)
        return Seating(np.broadcast_to(tables, (deals, *tables.shape)), runner.games(math.ceil(games / len(tables))))
    tables, chances = lineups_to_draw(arena, opposition)
    if arena.is_exact:  # a draw would only add luck
        return Seating(np.broadcast_to(tables, (deals, *tables.shape)), runner.games(1), chances * len(chances))
    aimed_at = min(max(games // _GAMES_A_DRAW, _FEWEST_DRAWS), _MOST_DRAWS)
    each = runner.games(max(games // aimed_at, min(games, arena.games_per_match * runner.fewest_games)))
    return Seating(tables[_evenly_drawn(chances, deals, math.ceil(games / each), seed)], each)


def lineups_to_draw(arena: Arena, opposition: Opposition) -> tuple[Array, Array]:
    """The line-ups of all the opposition's tables, and the chance of each."""
    found, chances, first = [], [], 0
    for table, share in opposition.tables:
        found.append(first + lineups(arena, table))
        chances.append(np.full(len(found[-1]), share / len(found[-1])))
        first += len(table.players)
    return np.vstack(found), np.concatenate(chances)


def _evenly_drawn(chances: Array, samples: int, draws: int, seed: Seed) -> Array:
    """(samples, draws) of indices, by systematic sampling: each comes up as often as its chance says, to within one."""
    points = (np.arange(draws) + seed.generator().random((samples, 1))) / draws
    return np.searchsorted(chances.cumsum()[:-1], points, "right")
