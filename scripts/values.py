"""The figures of docs/values.md, for a run that played its own kind: `python scripts/values.py RUN [CHECK...]`."""

import argparse
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.interpolate import NearestNDInterpolator

from evolution import evaluate
from evolution.core.arrays import Array
from evolution.core.blas import one_blas_thread
from evolution.core.intervals import Estimate, student
from evolution.core.progress import silent
from evolution.core.seeds import Seed
from evolution.games.holdem.values.contest import first_hands
from evolution.games.holdem.values.of_run import ValuedRun
from evolution.games.holdem.values.playing import play_out
from evolution.games.holdem.values.worth import FittedWorth
from evolution.holdem import solve
from poker.holdem.engine.structure import Structure
from poker.holdem.engine.trace import HandLog
from poker.holdem.solving.equilibrium import solve_hand
from poker.holdem.solving.icm import icm_values
from poker.holdem.solving.three_seats import Strategy, all_states, exact_values, gain_against
from poker.holdem.solving.worth import Icm, Worth
from poker.holdem.strategies.play import play
from poker.holdem.values.features import NO_HERO
from poker.holdem.values.tables import Tables

_BATCHES, _A_BATCH = 100, 500  # of the engine's tournaments
_SPOTS = 8
_LUCK_BATCHES, _A_LUCK_BATCH, _LUCK_DEALS = 8, 200, 512


def error(run: ValuedRun) -> None:
    accuracy = run.values(silent).accuracy
    print(f"On {accuracy.tournaments:,} fresh tournaments, the error is {_shown(accuracy.error, '.3%')}")
    print(f"ICM's is {_shown(accuracy.icm_error, '.3%')}")


def prizes(run: ValuedRun) -> None:
    """Check the values against the prizes that the engine pays, luck and all. Every player of every hand counts once."""
    cases, saved, surprise, claimed = np.transpose([_against_prizes(run, batch) for batch in range(_BATCHES)])
    print(f"In {_BATCHES * _A_BATCH:,} tournaments of the engine:")
    print(
        f"the mean squared error is below ICM's by {_shown(student(1e4 * saved / cases.mean()), '.3f')} square points"
    )
    print(f"of each point claimed over ICM, {_shown(student(surprise / claimed.mean()), '.2f')} is won")


def _against_prizes(run: ValuedRun, batch: int) -> Array:
    structure, seeds = run.structure, (Seed(batch) / "prizes").tables(_A_BATCH)
    one = HandLog.blank(structure)
    log = HandLog(one.length, *(np.zeros((_A_BATCH * len(part), *part.shape[1:]), np.int64) for part in one[1:]))
    tables = np.zeros((_A_BATCH, structure.seats), int)
    tally = play(structure, run.contest().players, tables, seeds, tournaments=1, watcher=log)
    seats, stacks = (log.turns[: log.length[0], : structure.seats, column].copy() for column in range(2))
    tournaments, played = np.arange(_A_BATCH).repeat(tally.hands), np.concatenate([*map(np.arange, tally.hands)])
    values, icm = run.values(silent).fitted.of(Tables(stacks, np.zeros_like(played), played), NO_HERO)
    won, values, icm = (array[stacks > 0] for array in (tally.prizes[tournaments[:, None], seats], values, icm))
    saved = (won - icm) ** 2 - (won - values) ** 2
    return np.array([len(won), saved.sum(), (won - icm) @ (values - icm), (values - icm) @ (values - icm)])


def exact(run: ValuedRun) -> None:
    """Check the values against the exact ones of the three-seat game, as `evopoker exploit RUN --values` does."""
    _judge("ICM", Icm(run.structure.prize_shares), run.structure)


def second_round(run: ValuedRun) -> None:
    """In the three-seat game: solve every state under the run's values, and then again under the values of that play."""
    fitted = FittedWorth(run.values(silent).fitted, run.structure.prize_shares)
    values = exact_values(_solving_under(fitted), run.structure)
    _judge("the exact values of the first round's play", _WorthByState(run.structure, values), run.structure)


class _WorthByState(Worth):
    def __init__(self, structure: Structure, values: Array) -> None:
        self.prizes, states = structure.prize_shares, np.array(all_states(structure))
        self.beyond_icm = NearestNDInterpolator(states, values - icm_values(states, self.prizes))

    def of_stacks(self, stacks: Array, before: Array | None = None) -> Array:
        moved = int(before is not None)  # the blinds, once the hand is over
        beyond_icm = np.roll(self.beyond_icm(np.roll(stacks, -moved, axis=-1)), moved, axis=-1)
        all_are_in = (stacks > 0).all(axis=-1, keepdims=True)
        return np.asarray(icm_values(stacks, self.prizes, before) + all_are_in * beyond_icm)


def _solving_under(worth: Worth) -> Strategy:
    return lambda tree: solve_hand(tree, worth).ranges


def _judge(name: str, worth: Worth, structure: Structure) -> None:
    gain = gain_against(_solving_under(worth), structure, lambda *_: None)
    print(f"Against hands solved under {name}, a best response gains {gain.start:.3%}, and {gain.worst:.3%} at worst")


def speed(run: ValuedRun) -> None:
    """Time the solver on random stacks of about ten big blinds. Under values, that includes reading them and trying ICM."""
    structure, generator = run.structure, np.random.default_rng(0)
    for players in range(min(3, structure.seats), structure.seats + 1, 3):
        level, seconds = structure.level_as_deep(players, 10), []
        for _ in range(_SPOTS + 1):
            stacks = (generator.dirichlet([3] * players) * structure.all_chips).round().astype(int).tolist()
            spot = partial(solve, stacks, level=level)
            ways = partial(spot, config={"game": structure.model_dump()}), partial(spot, values=run.run)
            seconds.append([_seconds(way) for way in ways])
        by_icm, by_values = np.mean(seconds[1:], axis=0)  # the first also loads the kernels
        print(f"{players} players: {by_values:.3f} s, against {by_icm:.3f} s under ICM: {by_values / by_icm:.2f} times")


def luck(run: ValuedRun) -> None:
    """What subtracting every showdown's luck would gain under these values, beside the correction that the engine has."""
    parts = [_less_luck(run, batch) for batch in range(_LUCK_BATCHES)]
    raw, by_values, by_icm = np.concatenate([results for results, _ in parts], axis=1).var(axis=(1, 2))
    showdowns = Tables.joined([tables for _, tables in parts])
    valuing = _seconds(partial(run.values(silent).fitted.of, showdowns, NO_HERO))
    # The least that it could cost: the one player's two endings, valued in bulk.
    extra = 2 * valuing / np.count_nonzero(showdowns.stacks) * np.count_nonzero(showdowns.stacks[:, 0])
    extra /= _LUCK_BATCHES * _A_LUCK_BATCH
    (raw_error, raw_cost), (error_today, cost_today) = (_evaluated(run, raw=raw) for raw in (True, False))
    gain_today = (raw_error / error_today) ** 2
    print(f"Today the variance is {gain_today:.1f} times smaller: {gain_today * raw_cost / cost_today:.1f} a second")
    print(f"With every showdown under exact ICM it would be {raw / by_icm:.1f} times smaller")
    print(
        f"Under the values it would be {raw / by_values:.1f} times smaller: at best "
        f"{raw / by_values * raw_cost / (cost_today + extra):.1f} a second, once they are fitted"
    )


def _less_luck(run: ValuedRun, batch: int) -> tuple[Array, Tables]:
    """(3, tournaments, seats): the prizes, and those less luck under the values and under ICM. And the showdowns' ends."""
    contest, fitted, generator = run.contest(), run.values(silent).fitted, (Seed(batch) / "luck").generator()
    results, showdowns = np.zeros((3, _A_LUCK_BATCH, run.structure.seats)), []
    for hand in play_out(contest, fitted, first_hands(contest, _A_LUCK_BATCH, generator), _LUCK_DEALS, generator):
        outcomes, counts = hand.outcomes, np.diff(hand.outcomes.starts)
        same_betting = outcomes.chances * (outcomes.pushed == outcomes.pushed[hand.played].repeat(counts))
        by_table = partial(np.add.reduceat, indices=outcomes.starts[:-1])
        values, icm = fitted.of(outcomes.after, NO_HERO)
        won = outcomes.prizes[hand.played] + icm[hand.played] - hand.icm
        results[:, hand.tournaments] += won  # a tournament's changes add up to its prizes, less a constant
        for result, worths in zip(results[1:], (values + outcomes.prizes, icm + outcomes.prizes), strict=True):
            usual = by_table(same_betting[:, None] * worths) / by_table(same_betting)[:, None]
            result[hand.tournaments] -= worths[hand.played] - usual
        showdowns.append(outcomes.after.take(hand.played[by_table(np.sign(same_betting)) > 1]))
    return results, Tables.joined(showdowns)


def _evaluated(run: ValuedRun, *, raw: bool) -> tuple[float, float]:
    """The interval's half-width, and the seconds a tournament."""
    score = partial(evaluate, run.run, against=run.run, raw=raw, jobs=1)
    score(tournaments=1000)
    started = time.process_time()
    figures = score(tournaments=40_000).figures
    return figures["prize_high"] - figures["prize_low"], (time.process_time() - started) / figures["tournaments"]


def _seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def _shown(estimate: Estimate, style: str) -> str:
    return f"{estimate.mean:{style}} ({estimate.low:{style}} to {estimate.high:{style}})"


if __name__ == "__main__":
    checks = {check.__name__: check for check in (error, prizes, speed, luck, exact, second_round)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run")
    parser.add_argument("checks", nargs="*", default=["error", "prizes", "speed", "luck"], help=", ".join(checks))
    arguments = parser.parse_args()
    with one_blas_thread():
        for name in arguments.checks:
            checks[name](ValuedRun(arguments.run))
