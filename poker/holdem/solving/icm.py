"""The independent chip model (Malmuth and Harville), for many tables at once."""

from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from poker.arrays import Floats, Ints

_CELLS = 16_384  # sets times tables at once, which the processor's cache holds


def icm_values(stacks: Floats | Ints, prizes: Floats, before: Ints | None = None) -> Floats:
    """What each of (..., players) stacks is worth, if places are drawn from the first down in proportion to chips.

    Players with no chips are placed by what they had `before`, and equals share.
    """
    players = stacks.shape[-1]
    prizes = _for_places(prizes, players)
    chips = np.array(stacks.reshape(-1, players).T, float, order="C")
    values = _of_survivors(chips, prizes) + prizes_of_busted(chips == 0, prizes, before)
    return values.T.reshape(stacks.shape)


def prizes_of_busted(is_out: np.ndarray, prizes: Floats, before: Ints | None) -> Floats:
    """(players, tables): the prizes of the busted. They finish below the survivors, ranked by `before`; equals share."""
    if not is_out.any():
        return np.zeros(is_out.shape)
    earlier = np.zeros(len(is_out)) if before is None else before
    ahead = (~is_out).sum(axis=0) + np.less.outer(earlier, earlier).astype(float) @ is_out
    equals = np.maximum(np.equal.outer(earlier, earlier).astype(float) @ is_out, 1)
    paid = np.concatenate([[0], _for_places(prizes, len(is_out) + 1).cumsum()])
    return np.asarray(is_out * (paid[(ahead + equals).astype(int)] - paid[ahead.astype(int)]) / equals)


def _for_places(prizes: Floats, places: int) -> Floats:
    return np.pad(np.asarray(prizes, float)[:places], (0, max(places - len(prizes), 0)))


def _of_survivors(chips: Floats, prizes: Floats) -> Floats:
    """The survivors' values, for (players, tables) `chips`. A place follows from the chance of each set taking those above."""
    steps = [_sets_of_size(len(chips), place) for place in range(np.count_nonzero(prizes))]
    values, width = np.zeros_like(chips), _CELLS // max((len(step.members) for step in steps), default=1)
    for first in range(0, chips.shape[1], width):
        some = chips[:, first : first + width]
        per_chip = np.ones((1, some.shape[1]))
        for prize, step in zip(prizes, steps, strict=False):
            chance = per_chip if not step.members.size else (per_chip[step.without] * some[step.members]).sum(axis=1)
            left = step.is_waiting @ some
            per_chip = np.divide(chance, left, out=np.zeros_like(left), where=left > 0)
            values[:, first : first + width] += prize * some * (step.is_waiting.T @ per_chip)
    return values


class _Sets(NamedTuple):
    """Every set of players of one size."""

    members: Ints  # (sets, size)
    without: Ints  # (sets, size): the set without that member, among those of the size below
    is_waiting: Floats  # (sets, players): 1 for each player outside the set


@cache
def _sets_of_size(players: int, size: int) -> _Sets:
    sets = list(combinations(range(players), size))
    smaller = {members: number for number, members in enumerate(combinations(range(players), max(size - 1, 0)))}
    without = [[smaller[members[:out] + members[out + 1 :]] for out in range(size)] for members in sets]
    is_waiting = [[player not in members for player in range(players)] for members in sets]
    return _Sets(np.array(sets, int), np.array(without, int), np.array(is_waiting, float))
