"""Fitting what stacks are worth, by temporal differences (Sutton, 1988): play, learn from the drifts, and play again."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from evolution.core.arrays import Array
from evolution.core.networks import Trainer, first_layers
from evolution.core.seeds import Seed
from evolution.games.holdem.values.contest import Contest, Starts, first_hands, scattered_hands
from evolution.games.holdem.values.model import StackValues
from evolution.games.holdem.values.playing import batch_sizes, play_out, work_of
from evolution.play.workers import on_threads
from poker.holdem.values.features import FEATURES
from poker.holdem.values.tables import Tables

_PLAYING_WORK, _LEARNING_ROWS = 80.0, 16_000_000  # in all, at an effort of 1
_PASSES, _TASKS = 16, 4  # a pass has so many tasks, however many workers share them
_PILOT = 16  # tournaments, which show how much work one is, and how far off ICM is
_FROM_THE_START = 0.25  # of the tournaments. The rest start from scattered stacks
_TRACE = 0.8  # how much a drift counts for each hand that it lies ahead. Less has less noise, and leans more on the fit
_PASSES_WITH_WHOLE_TRACE = 2
_ROWS_A_STEP, _TABLES_AT_ONCE = 1024, 8192
_FIRST_RATE = 0.004  # it falls in a straight line to 0
_SMALLEST_SCALE = 0.001
_DECIMALS = 6  # of a weight, as it is stored


class _Examples(NamedTuple):
    tables: Tables
    differences: Array  # (tables, seats): what the players go on to win, less ICM's values
    work: float

    @classmethod
    def joined(cls, parts: list["_Examples"]) -> "_Examples":
        tables, differences, works = zip(*parts, strict=True)
        return cls(Tables.joined(tables), np.concatenate(differences), sum(works))


def fit_values(
    contest: Contest, seed: Seed, progress: Callable[[float], None], *, effort: float = 1, jobs: int | None = None
) -> StackValues:
    """`progress` is told the share that is done. The time that it takes is in proportion to `effort`."""
    generator = (seed / "learning").generator()
    fitted = StackValues(contest.structure, first_layers(FEATURES, generator), scale=1)
    if contest.is_settled:
        return fitted
    pilot = _play(contest, fitted, 1, _PILOT, seed / "pilot")
    typical_difference = np.sqrt(np.mean(pilot.differences**2)) / contest.structure.prize_shares[0]
    fitted = replace(fitted, scale=max(float(typical_difference), _SMALLEST_SCALE))
    tournaments = max(round(effort * _PLAYING_WORK / pilot.work * _PILOT / _PASSES / _TASKS), 1)
    steps = max(round(effort * _LEARNING_ROWS / _ROWS_A_STEP / _PASSES), 1)
    rates = np.linspace(_FIRST_RATE, 0, _PASSES * steps, endpoint=False).reshape(_PASSES, steps)
    trainer, recent = Trainer(fitted.layers), list[_Examples]()
    for number in range(_PASSES):
        progress(number / _PASSES)
        trace = 1 if number < _PASSES_WITH_WHOLE_TRACE else _TRACE
        seeds = [seed / number / task for task in range(_TASKS)]
        recent += on_threads(partial(_play, contest, fitted, trace, tournaments), seeds, jobs=jobs)
        recent = recent[-_TASKS * (number // 2 + 1) :]  # the earlier half leant on a poorer fit
        _learn(fitted, trainer, _Examples.joined(recent), contest.hero, rates[number], generator)
    return replace(fitted, layers=[layer.round(_DECIMALS) for layer in fitted.layers])


def _play(contest: Contest, fitted: StackValues, trace: float, tournaments: int, seed: Seed) -> _Examples:
    generator, parts = seed.generator(), []
    for count in batch_sizes(tournaments):
        hands = [
            (hand.tournaments, hand.tables, hand.values - hand.icm, hand.drifts, work_of(contest, hand))
            for hand in play_out(contest, fitted, _mixed_starts(contest, count, generator), contest.deals, generator)
        ]
        errors = np.zeros((count, contest.structure.seats))
        for going, tables, differences, drifts, work in reversed(hands):
            errors[going] = drifts + trace * errors[going]
            parts.append(_Examples(tables, (differences + errors[going]).astype(np.float32), work))
    return _Examples.joined(parts)


def _mixed_starts(contest: Contest, count: int, generator: np.random.Generator) -> Starts:
    starts, scattered = first_hands(contest, count, generator), scattered_hands(contest, count, generator)
    is_scattered = generator.random(count) >= _FROM_THE_START
    for column, scattered_column in zip(starts.tables, scattered.tables, strict=True):
        column[is_scattered] = scattered_column[is_scattered]
    return starts


def _learn(
    fitted: StackValues, trainer: Trainer, examples: _Examples, hero: int, rates: Array, generator: np.random.Generator
) -> None:
    """Take one step of training for each learning rate in `rates`."""
    while len(rates):
        drawn = generator.integers(len(examples.differences), size=min(_TABLES_AT_ONCE, len(rates) * _ROWS_A_STEP))
        seen = fitted.describe(examples.tables.take(drawn), hero)
        scales = fitted.scale * seen.at_stake[seen.cells // fitted.structure.seats]
        targets = (examples.differences[drawn].ravel()[seen.cells] / scales).astype(np.float32)
        steps = min(max(len(targets) // _ROWS_A_STEP, 1), len(rates))
        for step in range(steps):
            rows = slice(step * _ROWS_A_STEP, (step + 1) * _ROWS_A_STEP)
            trainer.step(seen.features[rows], targets[rows], rates[step])
        rates = rates[steps:]
