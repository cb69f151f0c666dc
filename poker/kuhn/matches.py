"""The whole distribution of a match, in which the first robot starts as Ann and the seats alternate."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from poker.arrays import Floats
from poker.errors import RulesError
from poker.kuhn.game import ANN, BETH, Game

MAX_HANDS = 100_000
_MAX_SPAN = 4_000_000  # possible totals of one match
_MAX_WORK = 3 * 10**9  # those, times the pairs of robots
_NOISE = 1e-13  # what the Fourier transform leaves of a zero


def hand_chances(game: Game, anns: Floats, beths: Floats) -> Floats:
    """(anns, beths, 5): the probability that Ann gets each of `game.results`."""
    chances = game.both_plans(anns)[ANN] @ game.result_matrices @ game.both_plans(beths)[BETH].T
    return np.maximum(np.moveaxis(chances, 0, -1), 0)


def match_totals(game: Game, hands: int) -> Floats:
    """Every total that a match can pay, from the lowest up."""
    if not 1 <= hands <= MAX_HANDS:
        raise RulesError(f"A match has 1 to {MAX_HANDS:,} hands, not {hands:,}. Change --hands.")
    unit, reach = math.gcd(game.ante, game.stake), hands * game.stake
    if 2 * reach // unit > _MAX_SPAN:
        raise RulesError(f"{hands:,} hands at a stake of {game.stake} have too many possible totals. Play fewer.")
    return np.arange(-reach, reach + 1, unit, dtype=float)


def match_chances(game: Game, as_ann: Floats, as_beth: Floats, hands: int) -> Floats:
    """The probability of each of `match_totals`, from (..., 5) chances of the robot's own results in each seat."""
    span = len(match_totals(game, hands))
    size = fft.next_fast_len(span, real=True)
    offsets = (game.results + game.stake) / math.gcd(game.ante, game.stake)
    waves = np.exp(-2j * np.pi * np.outer(offsets, np.arange(size // 2 + 1)) / size)
    first, second = as_ann @ waves, as_beth @ waves
    spectrum = _power(first * second, hands // 2) * (first if hands % 2 else 1)
    return np.asarray(fft.irfft(spectrum, size)[..., :span])


def _power(base: NDArray[Any], exponent: int) -> NDArray[Any]:
    """Raise to a power by squaring, which is ten times as fast as NumPy's complex power."""
    result = np.ones_like(base)
    for bit in f"{exponent:b}":
        result *= result
        if bit == "1":
            result *= base
    return result


def _win_draw_loss(chances: Floats) -> Floats:
    even = chances.shape[-1] // 2
    odds = np.stack([chances[..., even + 1 :].sum(-1), chances[..., even], chances[..., :even].sum(-1)], axis=-1)
    return np.where(odds < _NOISE, 0, np.minimum(odds, 1))


def distribution(game: Game, first: Floats, second: Floats, hands: int) -> Floats:
    chances = hand_chances(game, *[np.array([first, second])] * 2)
    return match_chances(game, chances[0, 1], chances[1, 0, ::-1], hands)


def odds(game: Game, first: Floats, second: Floats, hands: int) -> Floats:
    """The first robot's chances to win, draw and lose."""
    return _win_draw_loss(distribution(game, first, second, hands))


def odds_table(game: Game, dnas: Floats, hands: int, progress: Callable[[int, int], None] | None = None) -> Floats:
    """(robots, robots, 3): the row's chances to win, draw and lose. In a match of odd length, a coin picks who starts."""
    span, robots = len(match_totals(game, hands)), len(dnas)
    if robots**2 // 2 * span > _MAX_WORK:
        raise RulesError(f"{robots:,} robots are too many for exact odds over {hands:,} hands. Play fewer hands.")
    chances, table = hand_chances(game, dnas, dnas), np.zeros((robots, robots, 3))
    rows, columns = np.triu_indices(robots)
    block = max(2**16 // span, 1)  # stays in the cache
    for start in range(0, len(rows), block):
        row, column = rows[start : start + block], columns[start : start + block]
        seats = chances[row, column], chances[column, row, ::-1]
        orders = [seats, seats[::-1]] if hands % 2 else [seats]
        table[row, column] = np.mean([_win_draw_loss(match_chances(game, *order, hands)) for order in orders], axis=0)
        table[column, row] = table[row, column, ::-1]
        if progress:
            progress(start + len(row), len(rows))
    return table


def advancing(table: Floats) -> Floats:
    """The chance to win a knock-out match: a draw is replayed, and a match that can only be drawn goes to a coin."""
    decided = table[..., 0] + table[..., 2]
    return np.asarray(np.divide(table[..., 0], decided, np.full(decided.shape, 0.5), where=decided > 0))
