"""Playing tournaments out, to find how far some values are from what the players go on to win.

Before each hand, the values expected after it are found over many deals. True values would not drift. So the drifts
along a tournament add up to an estimate of the values' error that has no bias, and little of the luck of the cards.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from evolution.core.arrays import Array
from evolution.games.holdem.values.contest import Contest, Starts
from evolution.games.holdem.values.model import StackValues
from poker.holdem.engine.worth import ExactIcm
from poker.holdem.strategies.forms import Callback, ValuedWeights, compiled
from poker.holdem.values.outcomes import HandDealer, Outcomes
from poker.holdem.values.tables import Tables

_MOST_IN_STEP = 256  # tournaments

# Work is counted, and not timed, so that a fit does not depend on the machine's load. These are about microseconds.
_A_STEP, _A_VALUE, _A_SET_OF_PLACES, _A_TURN = 300, 0.8, 0.002, 0.03
_AN_ANSWER, _A_COMPILED_CALL, _A_PYTHON_CALL = 0.03, 0.15, 8
_A_CHARTS_SET, _SETS_IN_AN_ANSWER = 0.025, 7
_ANSWERS_A_PAIR = 100  # of players, if every decision that often comes up is asked about every hand


class Round(NamedTuple):
    """One hand of each tournament that is still going."""

    tournaments: Array  # (tables,): rows of the starts
    tables: Tables
    values: Array  # (tables, seats)
    icm: Array  # (tables, seats)
    drifts: Array  # (tables, seats): what the hand is expected to add to the values, prizes included
    outcomes: Outcomes
    played: Array  # (tables,): the outcomes that the tournaments go on from
    deals: int


def play_out(
    contest: Contest, fitted: StackValues, starts: Starts, deals: int, generator: np.random.Generator
) -> Iterator[Round]:
    """All the tournaments in step, until their prizes are no longer in doubt. Each hand is dealt `deals` times."""
    tables, prizes = starts.tables, contest.structure.prize_shares
    tournaments, (values, icm) = np.arange(len(tables.stacks)), fitted.of(tables, contest.hero)
    with compiled(contest.players, contest.structure) as forms:
        dealer = HandDealer(contest.structure, forms)
        while len(tournaments):
            seeds = generator.bit_generator.random_raw(len(tournaments))
            outcomes = dealer.outcomes(tables, starts.seating.take(tournaments), seeds, deals)
            later, later_icm = fitted.of(outcomes.after, contest.hero)
            expected = np.add.reduceat(outcomes.chances[:, None] * (later + outcomes.prizes), outcomes.starts[:-1])
            played = _drawn(outcomes, generator)
            yield Round(tournaments, tables, values, icm, expected - values, outcomes, played, deals)
            after = outcomes.after.take(played)
            is_in_doubt = prizes[np.count_nonzero(after.stacks, axis=1) - 1] < prizes[0]
            goes_on = np.flatnonzero(is_in_doubt & (after.played < fitted.clock.ends[-1]))
            tournaments, tables = tournaments[goes_on], after.take(goes_on)
            values, icm = later[played[goes_on]], later_icm[played[goes_on]]


def _drawn(outcomes: Outcomes, generator: np.random.Generator) -> Array:
    tables = len(outcomes.starts) - 1
    drawn = np.searchsorted(outcomes.chances.cumsum(), np.arange(tables) + generator.random(tables))
    return np.asarray(np.clip(drawn, outcomes.starts[:-1], outcomes.starts[1:] - 1))


def batch_sizes(tournaments: int) -> list[int]:
    return [len(batch) for batch in np.array_split(np.arange(tournaments), -(-tournaments // _MOST_IN_STEP))]


def work_of(contest: Contest, hand: Round) -> float:
    """About the seconds that it took."""
    players, survivors = (np.count_nonzero(tables.stacks, axis=1) for tables in (hand.tables, hand.outcomes.after))
    sets_of_places = ExactIcm.of(contest.structure).set_counts
    valuing = survivors @ (_A_VALUE + _A_SET_OF_PLACES * sets_of_places[survivors])
    an_answer = _A_PYTHON_CALL if contest.calls_python else _A_COMPILED_CALL if contest.has(Callback) else _AN_ANSWER
    asking = an_answer * np.minimum(players * hand.deals, _ANSWERS_A_PAIR * players**2).sum()
    if contest.has(ValuedWeights):  # it works out ICM at each decision, which is slow where many places are paid
        asking += _A_CHARTS_SET * np.maximum(sets_of_places[players] - _SETS_IN_AN_ANSWER, 0) @ players**3
    return float(_A_STEP + valuing + _A_TURN * hand.deals * players.sum() + asking) / 1e6
