"""Getting more from a sample: two players on the same deals, and as many games as an interval needs."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from evolution.core.arena import Score
from evolution.core.errors import InputError
from evolution.core.intervals import Estimate, difference
from evolution.core.players import Opposition, Player
from evolution.core.seeds import Seed
from evolution.core.settings import MAX_GAMES
from evolution.play.runner import GameRunner
from evolution.play.scoring import (
    block_count,
    challenge_in_every_role,
    counting_for,
    is_scored_whole,
    paired_gap,
    score,
    score_of,
)

_FEWEST_BLOCKS = 5  # with fewer, their spread tells so little that two separate intervals are narrower
PILOT_GAMES = 2000
_PILOT_SHARE = 0.05  # of the games that will be needed
_SAFETY = 1.15  # the pilot's variance is itself an estimate


class Measured(NamedTuple):
    scores: Sequence[Score]  # of one player, or of two
    difference: Estimate | None = None
    role_differences: Sequence[Estimate] = ()  # of those roles that the scores have

    def in_role(self, role: int) -> "Measured":
        gap = self.role_differences[role] if self.role_differences else None
        return Measured([score.roles[role] for score in self.scores], gap)

    @property
    def by_role(self) -> list["Measured"]:
        return list(map(self.in_role, range(min(len(score.roles) for score in self.scores))))


def score_both(
    runner: GameRunner, players: Sequence[Player], opposition: Opposition, *, games: int, seed: Seed
) -> Measured:
    """Score two players on the same deals, so the luck that they share drops out of their difference."""
    arena, started = runner.arena, time.perf_counter()
    blocks = block_count(runner, opposition, games)
    if is_scored_whole(arena, players, opposition) or not (arena.is_exact or blocks >= _FEWEST_BLOCKS):
        first, second = (
            score(runner, player, opposition, games=games, seed=seed / side) for side, player in enumerate(players)
        )
        by_role = [difference(one.payoff, other.payoff) for one, other in zip(first.roles, second.roles, strict=False)]
        return Measured([first, second], difference(first.payoff, second.payoff), by_role)
    with counting_for(runner, games):
        result = challenge_in_every_role(runner, players, opposition, games=games, seed=seed, blocks=blocks)
    first, second = (replace(score_of(arena, result, side), seconds=time.perf_counter() - started) for side in range(2))
    overall, *by_role = (
        paired_gap(arena, (part.means[0] - part.means[1]).reshape(-1, blocks).mean(axis=0), part)
        for part in [result, *result.by_role(len(first.roles))]
    )
    return Measured([first, second], overall, by_role)


def games_for(margin: float, measure: Callable[[int, Seed], Estimate], seed: Seed, *, first: int = PILOT_GAMES) -> int:
    """How many games bring an interval within ± `margin`.

    Pilots are thrown away. A sample that stopped when its own interval looked narrow would lean to quiet results.
    """
    pilot = first
    while True:
        found = measure(pilot, seed / pilot)
        reach = (found.high - found.low) / 2 * math.sqrt(_SAFETY * pilot)  # the margin, times the root of the games
        if margin < (finest := reach / math.sqrt(MAX_GAMES)):
            raise InputError(
                f"That precision needs too many games: the limit is {MAX_GAMES:,}, which gives about ±{finest:.2g}. "
                "Ask for less."
            )
        needed = math.ceil((reach / margin) ** 2)
        if pilot >= min(_PILOT_SHARE * needed, 100 * first):
            return max(needed, first)
        pilot *= 4
