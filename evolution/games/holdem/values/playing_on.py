"""Correcting fitted values at the stacks that one question turns on, by playing tournaments on from there."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from evolution.core.arrays import Array
from evolution.core.seeds import Seed
from evolution.games.holdem.values.contest import Contest, drawn_seating
from evolution.games.holdem.values.worth import FittedWorth
from evolution.play.workers import on_threads
from poker.holdem.solving.worth import Worth
from poker.holdem.strategies.forms import Callback, ValuedWeights
from poker.holdem.strategies.play import Position, play
from poker.holdem.values.features import NO_HERO

# Work is counted, and not timed, so that an answer does not depend on the machine's load. These are about seconds.
_MOST_WORK = 30.0
_A_TURN, _A_COMPILED_CALL, _A_CHARTS_TURN, _A_PYTHON_CALL = 4e-8, 2e-7, 1.5e-6, 8e-6
_FIRST_WORK, _TURNS_A_TOURNAMENT = 0.5, 100  # the first round is sized by this guess, and the later ones by the first
_GROWTH = 3  # of each round over the one before
_A_LINEUP, _FEWEST_LINEUPS = 8, 8  # tournaments that one drawn lineup plays, and lineups at each set of stacks
_OUT_OR_IN = 1.0  # the distance between a player who is out and one with a single chip


@dataclass(frozen=True, eq=False)
class CorrectedWorth(Worth):
    """The fit, plus the correction that was measured at the nearest stacks."""

    fitted: FittedWorth
    stacks: Array  # (measured, players)
    corrections: Array  # (measured, players)
    errors: Array  # (measured,): the standard error of a value there, once corrected

    def of_stacks(self, stacks: Array, before: Array | None = None) -> Array:
        rows = stacks.reshape(-1, stacks.shape[-1])
        asked, measured = _coordinates(rows), _coordinates(self.stacks)
        nearest = ((measured**2).sum(axis=1) - 2 * asked @ measured.T).argmin(axis=1)
        corrections = self.corrections[nearest] * (rows > 0) * self.fitted.is_in_doubt(rows)[:, None]
        return np.asarray(self.fitted.of_stacks(stacks, before) + corrections.reshape(stacks.shape))


def _coordinates(stacks: Array) -> Array:
    """Square roots, since a chip matters more to a short stack."""
    return np.asarray(np.sqrt(stacks / stacks.sum(axis=1, keepdims=True)) + _OUT_OR_IN * (stacks > 0))


class _Played(NamedTuple):
    prizes: Array  # (lineups, players): each lineup's mean, and 0 for a player who was out already
    turns: int  # at most so many decisions were made


def ever_better(
    contest: Contest, fitted: FittedWorth, stacks: Array, weights: Array, before: Array | None, error: float, seed: Seed
) -> Iterator[CorrectedWorth]:
    """Yield corrected values after each round of play, until the work that is allowed has been done.

    `stacks` is (measured, players), and `weights` has each row's share of the work. `before` is as in
    `Worth.of_stacks`. `error` is how far off the fit is thought to be: a noisier measurement counts for less.
    """
    is_doubtful, cost = fitted.is_in_doubt(stacks), _cost_of_a_turn(contest)
    counts = (stacks > 0) if fitted.hero == NO_HERO else (stacks > 0) & (np.arange(stacks.shape[1]) == fitted.hero)
    rows = np.flatnonzero(is_doubtful & counts.any(axis=1)).tolist()
    results, values = [np.zeros((0, stacks.shape[1]))] * len(rows), fitted.of_stacks(stacks, before)
    tournaments, work, number = _FIRST_WORK / cost / _TURNS_A_TOURNAMENT, 0.0, 0
    while tournaments:
        lineups = np.maximum(tournaments * weights[rows] / _A_LINEUP, _FEWEST_LINEUPS).astype(int).tolist()
        seeds, jobs = [seed / number / row for row in rows], 1 if contest.calls_python else None
        played = on_threads(
            partial(_play_on, contest, fitted, before is not None), stacks[rows], lineups, seeds, jobs=jobs
        )
        results = [np.vstack([earlier, new.prizes]) for earlier, new in zip(results, played, strict=True)]
        corrections, errors = np.zeros(stacks.shape), np.zeros(len(stacks))
        for row, prizes in zip(rows, results, strict=True):
            is_in, found = stacks[row] > 0, prizes.mean(axis=0) - values[row]
            found = (found - found[is_in].mean()) * is_in  # with luck taken out, prizes add up only on average
            noise = prizes[:, counts[row]].var(axis=0, ddof=1).mean() / len(prizes)
            noise += (fitted.prizes[0] / (_A_LINEUP * len(prizes))) ** 2  # for a result too rare to have come up yet
            doubt = max(
                error**2, np.mean(found[counts[row]] ** 2) - 4 * noise, 1e-18
            )  # the fit is far off at some stacks
            trust = doubt / (doubt + noise)
            corrections[row], errors[row] = trust * found, np.sqrt(trust * noise)
        yield CorrectedWorth(fitted, stacks, corrections, errors)
        spent = cost * sum(new.turns for new in played)
        work, number = work + spent, number + 1
        growth = min(_GROWTH, (_MOST_WORK * weights.sum() - work) / spent) if spent else 0
        tournaments = tournaments * growth if growth >= 1 else 0


def _cost_of_a_turn(contest: Contest) -> float:
    if contest.calls_python:
        return _A_PYTHON_CALL
    return _A_CHARTS_TURN if contest.has(ValuedWeights) else _A_COMPILED_CALL if contest.has(Callback) else _A_TURN


def _play_on(contest: Contest, fitted: FittedWorth, is_over: bool, stacks: Array, lineups: int, seed: Seed) -> _Played:
    """Play tournaments on from these stacks. If the hand `is_over`, the blinds and the clock move on first."""
    order = np.roll(np.flatnonzero(stacks), -int(is_over))
    players, seeds = drawn_seating(contest, lineups, seed.generator())
    tables = np.roll(players[:, : len(order)], (order == fitted.hero).argmax(), axis=1)
    start = Position(fitted.in_whole_chips(stacks[order]), fitted.played + is_over)
    corrected = len(order) * contest.has(ValuedWeights)  # taking out luck repays its cost only where play is slow
    tally = play(
        contest.structure, contest.forms, tables, seeds, tournaments=_A_LINEUP, corrected=corrected, start=start
    )
    prizes = np.zeros((lineups, len(stacks)))
    prizes[:, order] = tally.prizes / _A_LINEUP * fitted.pool(len(stacks))
    return _Played(prizes, int(tally.hands.sum()) * len(order))
