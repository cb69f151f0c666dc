"""Calibrating the exploiter: plant a leak of known size in the target, and see whether the same search finds it.

A search that finds nothing may only be blind. It earns a bound by finding, with the same budget, the hardest kind of leak
that can be planted: every gene slightly off, each in a direction of its own.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from evolution.analysis.exploiter import best_of, invade, try_invader
from evolution.analysis.slope_search import moves
from evolution.core.arena import Arena
from evolution.core.intervals import Estimate
from evolution.core.players import Mixture, Opposition, Player
from evolution.core.progress import OnProgress, silent
from evolution.core.seeds import Seed
from evolution.play.runner import GameRunner
from evolution.play.scoring import copies_get_par

_CLEAR = 10  # standard errors of the exploiter's figure: a smaller leak could be found, or missed, by luck
_LEAST_SHARE = 0.5  # of a planted leak, for it to count as found
_LEAST_REACH, _MOST_REACH = 2.0**-7, 1.0  # how far the genes are moved, as a share of their span
_HALVINGS = 4  # of the range of reaches, in the search for the smallest clear leak
_SECOND_TRY = 3  # times the reach of a leak that was not found
_SIZING = 0.04  # of the budget: to choose a planted leak's known invader, and again to score it
_STRANGERS = 6


class Calibration(NamedTuple):
    """A planted leak that the exploiter found."""

    planted: float  # about the most that any invader was seen to gain on the leaky target
    share_found: float  # of what was added to the leak that the exploiter had already found


class _Plant(NamedTuple):
    leaky: Player
    reach: float
    size: Estimate  # what the best known invader gains on it


def calibrate(
    runner: GameRunner,
    target: Player,
    *,
    gain: float,
    error: float,
    budget: int,
    seed: Seed,
    games_to_score: int | None = None,
    progress: OnProgress = silent,
) -> Calibration | None:
    """Plant a leak and search for it, or return None if that fails. `gain` and `error` are those against the target."""
    if not isinstance(target.strategy, Mixture):
        return None
    progress("Planting a leak, to calibrate the exploiter", None)
    gain = max(gain, 0)

    def searching(_: str, done: float | None) -> None:
        progress("Searching for the planted leak", done)

    search = partial(invade, runner, budget=budget, games_to_score=games_to_score, progress=searching)
    for number, plant in enumerate(_plants(runner, target, 2 * gain + _CLEAR * error, budget, seed / "planting")):
        found = search(plant.leaky, seed=seed / number)
        share_found = min((found.gain.mean - gain) / (plant.size.mean - gain), 1)
        if found.found_leak and share_found >= _LEAST_SHARE:
            return Calibration(max(plant.size.high, found.gain.high), share_found)
    return None


def _plants(runner: GameRunner, target: Player, least_size: float, budget: int, seed: Seed) -> Iterator[_Plant]:
    """The smallest planted leak that is larger than `least_size`, and then a larger one."""
    too_short, long_enough, smallest = _LEAST_REACH, _MOST_REACH, None
    for _ in range(_HALVINGS):
        plant = _plant(runner, target, np.sqrt(too_short * long_enough), budget, seed)
        if plant.size.low > least_size:
            smallest, long_enough = plant, plant.reach
        else:
            too_short = plant.reach
    if smallest is not None:
        yield smallest
    larger = _plant(runner, target, min(_SECOND_TRY * long_enough, _MOST_REACH), budget, seed)
    if larger.size.low > least_size:
        yield larger


def _plant(runner: GameRunner, target: Player, reach: float, budget: int, seed: Seed) -> _Plant:
    """Plant a leak. Its size is the best gain among ready-made invaders: the target, and genomes at the bounds."""
    home, games = runner.arena.for_player(target), max(int(_SIZING * budget), 1)
    leaky = _moved(home, target, reach, seed / "moves")
    invaders = [target, *(_moved(home, target, _MOST_REACH, seed / number) for number in range(_STRANGERS))]
    at_par = copies_get_par(runner, leaky, seed / "par")
    with runner.drawing_members() as drawing:
        invader = best_of(drawing, invaders, Opposition.of(leaky), games, seed / reach.hex() / "race")
    trial = try_invader(runner, invader, leaky, games, seed / reach.hex() / "size", at_par=at_par)
    return _Plant(leaky, reach, trial.gain._replace(low=trial.gain.low - trial.rounding(home)))


def _moved(arena: Arena, player: Player, reach: float, seed: Seed) -> Player:
    """The player, with the same move added to every member's genes. A gene that is on a bound moves away from it."""
    mixture, champion = player.strategy, player.genes
    assert isinstance(mixture, Mixture) and champion is not None
    move = np.concatenate([moves(role.space, reach, 1, seed / number)[0] for number, role in enumerate(arena.roles)])
    move = np.where(arena.nearest(champion + move) == champion, -move, move)
    strategy = replace(mixture, genomes=arena.nearest(mixture.genomes + move))
    return Player("the leaky target", strategy, arena.nearest(champion + move))
