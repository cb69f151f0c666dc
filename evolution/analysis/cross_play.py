"""Generation against generation (the CIAO plot of Cliff and Miller), and what it says of a run."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.special import ndtri

from evolution.core.arrays import Array
from evolution.core.intervals import Z95, Estimate
from evolution.core.players import Opposition, Player
from evolution.core.seeds import Seed
from evolution.play.runner import GameRunner
from evolution.play.scoring import challenge_in_every_role, counting_for, estimate

_NEGLIGIBLE = 0.01  # of the largest edge: exact payoffs would otherwise make every speck significant
_ROUNDING = 1e-9  # of the largest payoff
_GAINS_PER_LOSS = 5
_POWER = 0.8


@dataclass(frozen=True)
class CrossPlay:
    """`payoffs[i, j]` is what player `i` gets at a table of player `j`."""

    payoffs: Array
    errors: Array
    negligible: float = _NEGLIGIBLE

    @property
    def edges(self) -> Array:
        """How much better `i` does among `j` than `j` among `i`, halved."""
        return np.asarray((self.payoffs - self.payoffs.T) / 2)

    @property
    def edge_errors(self) -> Array:
        return np.asarray(np.hypot(self.errors, self.errors.T) / 2)

    @property
    def _least_significant(self) -> Array:
        """At 5% over all the pairs together (Bonferroni)."""
        pairs = max(len(self.payoffs) * (len(self.payoffs) - 1) // 2, 1)
        floor = max(self.negligible * self.edges.max(), _ROUNDING * np.abs(self.payoffs).max())
        return np.asarray(np.maximum(ndtri(1 - 0.025 / pairs) * self.edge_errors, floor))

    @property
    def beats(self) -> Array:
        return np.asarray(self.edges > self._least_significant)

    @property
    def smallest_cycle(self) -> float:
        """The edge at which all three sides of a trio, even the noisiest, are significant four times in five."""
        return float((self._least_significant + ndtri(_POWER ** (1 / 3)) * self.edge_errors).max())

    def trios(self) -> list[tuple[int, int, int]]:
        """Each (a, b, c) in which a beats b, b beats c and c beats a."""
        beats, orders = self.beats, combinations(range(len(self.payoffs)), 3)
        return [
            (a, b, c) for a, x, y in orders for b, c in ((x, y), (y, x)) if beats[a, b] and beats[b, c] and beats[c, a]
        ]


def cross_play(runner: GameRunner, players: Sequence[Player], *, games: int, seed: Seed) -> CrossPlay:
    """`games` for each ordered pair."""
    payoffs, errors = np.full((len(players),) * 2, runner.arena.par), np.zeros((len(players),) * 2)
    for column, host in enumerate(players):
        rows = [row for row in range(len(players)) if row != column]
        visitors = [players[row] for row in rows]
        with counting_for(runner, games):
            result = challenge_in_every_role(
                runner, visitors, Opposition.of(host), games=games, seed=seed / column, same_deals=False
            )
        for number, row in enumerate(rows):
            own = estimate(runner.arena, result, number)
            payoffs[row, column], errors[row, column] = own.mean, own.error
    return CrossPlay(payoffs, errors)


@dataclass(frozen=True)
class Course:
    """A run's verdict, from its snapshots in order. The first quarter is left out: every run gains there."""

    verdict: str  # "progresses", "cycles" or "drifts"
    first: int  # the first snapshot judged
    trios: list[tuple[int, int, int]]
    gains: int  # pairs in which the later snapshot is significantly better
    losses: int
    pairs: int
    trend: Estimate  # the mean edge of later over earlier


def course(table: CrossPlay) -> Course:
    first = len(table.payoffs) // 4
    later, earlier = (index + first for index in np.tril_indices(len(table.payoffs) - first, -1))
    gains, losses = int(table.beats[later, earlier].sum()), int(table.beats[earlier, later].sum())
    mean = float(table.edges[later, earlier].mean())
    margin = Z95 * float(np.linalg.norm(table.edge_errors[later, earlier])) / len(later)
    trios = [trio for trio in table.trios() if min(trio) >= first]
    is_rising = mean > margin + _ROUNDING * np.abs(table.payoffs).max() and gains > _GAINS_PER_LOSS * losses
    verdict = "cycles" if trios else "progresses" if is_rising else "drifts"
    return Course(verdict, first, trios, gains, losses, len(later), Estimate(mean, mean - margin, mean + margin))
