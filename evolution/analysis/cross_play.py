"""Generation against generation (the CIAO plot of Cliff and Miller), and what it says of a run."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.special import ndtri

from evolution.core.arena import Arena
from evolution.core.arrays import Array
from evolution.core.intervals import FEW_GAMES, Z95, Estimate
from evolution.core.matrix_games import typical_size
from evolution.core.players import Opposition, Player
from evolution.core.seeds import Seed
from evolution.play.runner import GameRunner
from evolution.play.scoring import challenge, challenge_in_every_role, copies_get_par, counting_for, estimate, score

_NEGLIGIBLE = 0.01  # of the largest edge: exact payoffs would otherwise make every speck significant
_ROUNDING = 1e-9  # of a payoff
_GAINS_PER_LOSS = 5
_POWER = 0.8
_SLIGHT_TREND = 0.05  # of the largest edge, which is usually what the whole run gained
_COARSE_TREND = 0.1  # of par, in a game of shares: a sample that could miss this much has not shown drift


@dataclass(frozen=True)
class CrossPlay:
    """`payoffs[i, j]` is what player `i` gets at a table of player `j`."""

    payoffs: Array
    errors: Array
    negligible: float = _NEGLIGIBLE
    games: int = 0  # behind each payoff, where that is known

    @property
    def gains(self) -> Array:
        """What `i` gets at a table of `j`, above what `j` gets there itself."""
        return np.asarray(self.payoffs - self.payoffs.diagonal())

    @property
    def gain_errors(self) -> Array:
        return np.asarray(np.hypot(self.errors, self.errors.diagonal()))

    @property
    def edges(self) -> Array:
        """How much more `i` gains among `j` than `j` gains among `i`, halved."""
        return np.asarray((self.gains - self.gains.T) / 2)

    @property
    def edge_errors(self) -> Array:
        return np.asarray(np.hypot(self.gain_errors, self.gain_errors.T) / 2)

    def mean_edge(self, rows: Array, columns: Array) -> Estimate:
        """The mean edge of each row's player over its column's. Pairs that share a player share its table's luck."""
        weights = np.zeros(self.payoffs.shape)
        weights[rows, columns], weights[columns, rows] = 0.5 / len(rows), -0.5 / len(rows)
        np.fill_diagonal(weights, weights.sum(axis=1))
        mean, margin = float(self.edges[rows, columns].mean()), Z95 * float(np.linalg.norm(weights * self.errors))
        return Estimate(mean, mean - margin, mean + margin)

    @property
    def rounding(self) -> Array:
        """For each pair, the gap that may be only the rounding of its own payoffs."""
        sizes = np.abs(self.payoffs) + np.abs(self.payoffs.diagonal())
        return np.asarray(_ROUNDING * (sizes + sizes.T + typical_size(self.payoffs)))

    @property
    def critical_z(self) -> float:
        """The standard errors that are significant at 5% over all the pairs together (Bonferroni)."""
        pairs = max(len(self.payoffs) * (len(self.payoffs) - 1) // 2, 1)
        return float(ndtri(1 - 0.025 / pairs))

    @property
    def _least_significant(self) -> Array:
        floor = np.maximum(self.negligible * self.edges.max(), self.rounding)
        return np.asarray(np.maximum(self.critical_z * self.edge_errors, floor))

    @property
    def beats(self) -> Array:
        return np.asarray(self.edges > self._least_significant)

    @property
    def smallest_cycle(self) -> float:
        """The edge at which all three sides of a trio, even the noisiest, are significant four times in five."""
        return float((self._least_significant + ndtri(_POWER ** (1 / 3)) * self.edge_errors).max())

    @property
    def invades(self) -> Array:
        """Whether `i` gains among `j`, significantly at 5% over all the pairs together, in both their orders."""
        return np.asarray(self.gains > self._least_gain)

    @property
    def is_repelled(self) -> Array:
        """Whether `i` is shown, by the same test, to gain nothing among `j`."""
        return np.asarray(self.gains <= np.where(self.gain_errors > 0, -self._least_gain, self.rounding))

    @property
    def _least_gain(self) -> Array:
        critical_z = ndtri(1 - 0.025 / (len(self.payoffs) * (len(self.payoffs) - 1)))
        return np.asarray(critical_z * self.gain_errors + self.rounding)


def trios(beats: Array) -> list[tuple[int, int, int]]:
    """Each (a, b, c) in which a beats b, b beats c and c beats a."""
    orders = combinations(range(len(beats)), 3)
    return [(a, b, c) for a, x, y in orders for b, c in ((x, y), (y, x)) if beats[a, b] and beats[b, c] and beats[c, a]]


def cross_play(runner: GameRunner, players: Sequence[Player], *, games: int, seed: Seed) -> CrossPlay:
    """Play each player at a table of each other, with `games` games for each ordered pair."""
    payoffs, errors = np.full((len(players),) * 2, runner.arena.par), np.zeros((len(players),) * 2)
    for column, host in enumerate(players):
        rows = [row for row in range(len(players)) if row != column]
        visitors = [players[row] for row in rows]
        with counting_for(runner, games):
            result = challenge_in_every_role(
                runner, visitors, Opposition.of(host), games=games, seed=seed / column, same_deals=False
            )
        for number, row in enumerate(rows):
            whole = runner.arena.whole_score(players[row], Opposition.of(host), games=games, seed=seed / column / row)
            cell = whole.payoff if whole else estimate(runner.arena, result, number)
            payoffs[row, column], errors[row, column] = cell.mean, cell.error
        if not copies_get_par(runner, host, seed / column / "par"):
            own_games = games * math.isqrt(len(players))  # every other player's gain is measured from this
            own = score(runner, host, Opposition.of(host), games=own_games, seed=seed / column / "own").payoff
            payoffs[column, column], errors[column, column] = own.mean, own.error
    return CrossPlay(payoffs, errors, games=result.games * result.payoffs.shape[1])


def role_against_others(runner: GameRunner, players: Sequence[Player], role: int, *, games: int, seed: Seed) -> Array:
    """`[i, j]` is what player `i` gets in this role, with player `j` in all other seats. Every pair has the same deals."""
    entrants = [runner.arena.entrant(player, role) for player in players]
    tables = map(Opposition.of, players)
    results = [challenge(runner, entrants, table, role=role, games=games, seed=seed) for table in tables]
    return np.column_stack([result.fitness for result in results])


@dataclass(frozen=True)
class Course:
    """A run's verdict, from its snapshots in order. The first quarter is left out: every run gains there."""

    verdict: str  # "progresses", "regresses", "cycles", "drifts", or "unclear" if the games were too few to tell
    first: int  # the first snapshot judged
    trios: list[tuple[int, int, int]]
    gains: int  # pairs in which the later snapshot is significantly better
    losses: int
    pairs: int
    trend: Estimate  # the mean edge of later over earlier
    has_trend: bool  # that edge is significant
    smallest_trend: float  # that would be significant four times in five


def course(table: CrossPlay, arena: Arena) -> Course:
    first = len(table.payoffs) // 4
    later, earlier = (index + first for index in np.tril_indices(len(table.payoffs) - first, -1))
    gains, losses = int(table.beats[later, earlier].sum()), int(table.beats[earlier, later].sum())
    trend, cycles = table.mean_edge(later, earlier), [trio for trio in trios(table.beats) if min(trio) >= first]
    smallest_trend = float(Z95 + ndtri(_POWER)) * trend.error

    rounding = float(table.rounding[later, earlier].mean())
    has_trend = trend.low > rounding or trend.high < -rounding
    backing, against = (gains, losses) if trend.mean > 0 else (losses, gains)
    is_plain = not against and abs(trend.mean) > _SLIGHT_TREND * table.edges.max()
    is_coarse = table.games < FEW_GAMES or (arena.is_share and smallest_trend > _COARSE_TREND * arena.par > 0)
    if cycles:
        verdict = "cycles"
    elif has_trend and (backing > _GAINS_PER_LOSS * against or is_plain):
        verdict = "progresses" if trend.mean > 0 else "regresses"
    else:
        verdict = "unclear" if trend.error and is_coarse and not has_trend and not (gains and losses) else "drifts"
    return Course(verdict, first, cycles, gains, losses, len(later), trend, has_trend, smallest_trend)
