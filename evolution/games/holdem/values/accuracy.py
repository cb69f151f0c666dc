"""How far fitted values, and ICM's, are from what the players go on to win, in tournaments that the fit never saw.

One hand is drawn from each tournament and played out twice. The two estimates of a value's error have independent
noise, so their product has the squared error as its mean.
"""

from functools import partial

import numpy as np
from pydantic import BaseModel

from evolution.core.arrays import Array
from evolution.core.intervals import Estimate, student
from evolution.core.seeds import Seed
from evolution.games.holdem.values.contest import Contest, Starts, first_hands
from evolution.games.holdem.values.model import StackValues
from evolution.games.holdem.values.playing import batch_sizes, play_out, work_of
from evolution.play.workers import on_threads
from poker.holdem.values.features import NO_HERO

_WORK = 20.0  # at an effort of 1
_TASKS, _PILOT, _FEWEST_A_TASK = 8, 8, 5


class Accuracy(BaseModel):
    """Root mean squares, as shares of the prizes. Against a field, they are of the run's own player's value."""

    tournaments: int
    error: Estimate
    icm_error: Estimate
    improvement: Estimate  # ICM's mean squared error, less the fit's


def measure_accuracy(
    contest: Contest, fitted: StackValues, seed: Seed, *, effort: float = 1, jobs: int | None = None
) -> Accuracy:
    work = _squared_errors(contest, fitted, _PILOT, seed / "pilot")[1] / _PILOT
    each = max(round(effort * _WORK / work / _TASKS), _FEWEST_A_TASK)
    tasks = [(count, seed / task / batch) for task in range(_TASKS) for batch, count in enumerate(batch_sizes(each))]
    found = on_threads(partial(_squared_errors, contest, fitted), *zip(*tasks, strict=True), jobs=jobs)
    of_fit, of_icm = np.hstack([squares for squares, _ in found])
    error, icm_error = _root(student(of_fit)), _root(student(of_icm))
    return Accuracy(tournaments=len(of_fit), error=error, icm_error=icm_error, improvement=student(of_icm - of_fit))


def _root(square: Estimate) -> Estimate:
    return Estimate(*np.sqrt(np.maximum(square, 0)).tolist())


def _squared_errors(contest: Contest, fitted: StackValues, count: int, seed: Seed) -> tuple[Array, float]:
    """(2, count): the fit's and ICM's, each a mean over a table's players. And the work that it took."""
    generator = seed.generator()
    starts, work = _drawn_hands(contest, fitted, count, generator)
    errors = np.zeros((2, *starts.tables.stacks.shape))
    for found in errors:
        for hand in play_out(contest, fitted, starts, contest.deals, generator):
            found[hand.tournaments] += hand.drifts
            work += work_of(contest, hand)
    values, icm = fitted.of(starts.tables, contest.hero)
    counts = starts.tables.stacks > 0
    if contest.hero != NO_HERO:
        counts &= np.arange(contest.structure.seats) == contest.hero
    products = np.array([errors.prod(axis=0), (errors + values - icm).prod(axis=0)])
    return (products * counts).sum(axis=2) / counts.sum(axis=1), work


def _drawn_hands(
    contest: Contest, fitted: StackValues, count: int, generator: np.random.Generator
) -> tuple[Starts, float]:
    """Any hand of each tournament is as likely, as long as the first seat is in it if that is the hero."""
    starts, work = first_hands(contest, count, generator), 0.0
    drawn = starts.take(np.arange(count))
    for number, hand in enumerate(play_out(contest, fitted, starts, 1, generator), 1):
        replaces = generator.random(len(hand.tournaments)) < 1 / number
        if contest.hero != NO_HERO:
            replaces &= hand.tables.stacks[:, contest.hero] > 0
        for kept, offered in zip(drawn.tables, hand.tables, strict=True):
            kept[hand.tournaments[replaces]] = offered[replaces]
        work += work_of(contest, hand)
    return drawn, work
