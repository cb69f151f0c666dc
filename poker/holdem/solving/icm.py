"""The independent chip model (Malmuth and Harville), for many tables at once."""

import numpy as np

from poker.arrays import Floats, Ints


def icm_values(stacks: Floats | Ints, prizes: Floats, before: Ints | None = None) -> Floats:
    """What each of (..., players) stacks is worth, if places are drawn from the first down in proportion to chips.

    Players with no chips are placed by what they had `before`, and equals share.
    """
    players = stacks.shape[-1]
    prizes = np.pad(np.asarray(prizes, float)[:players], (0, max(players - len(prizes), 0)))
    chips = np.array(stacks.reshape(-1, players).T, float, order="C")
    values = _of_survivors(chips, prizes)
    is_out = chips == 0
    if is_out.any():
        earlier = np.zeros(players) if before is None else before
        ahead = (~is_out).sum(axis=0) + np.less.outer(earlier, earlier).astype(float) @ is_out
        equals = np.maximum(np.equal.outer(earlier, earlier).astype(float) @ is_out, 1)
        paid = np.concatenate([[0], prizes.cumsum(), [prizes.sum()]])
        values += is_out * (paid[(ahead + equals).astype(int)] - paid[ahead.astype(int)]) / equals
    return values.T.reshape(stacks.shape)


def _of_survivors(chips: Floats, prizes: Floats) -> Floats:
    """`chips` is (players, tables). Each place follows from the chance of each set of players taking those above it."""
    players, total = len(chips), chips.sum(axis=0)
    values, paid = np.zeros_like(chips), np.count_nonzero(prizes)
    reach, left = {0: np.ones_like(total)}, {0: total}
    for place in range(paid):
        following: dict[int, Floats] = {}
        for placed, chance in reach.items():
            per_chip = chance / np.maximum(left[placed], 1e-300)
            for player in (own for own in range(players) if not placed >> own & 1):
                takes, now_placed = per_chip * chips[player], placed | 1 << player
                values[player] += prizes[place] * takes
                if place + 1 < paid:
                    following[now_placed] = following.get(now_placed, 0) + takes
                    left.setdefault(now_placed, left[placed] - chips[player])
        reach = following
    return values
