"""A search for a better reply among many genes: measure the slope of the payoff, and try steps along it.

Breeding learns about one thing from each genome that it tries, and each of its mutations spoils genes that were right.
Mirrored probes on shared deals measure every gene's slope at once, and a step is only taken if play confirms it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from evolution.core.arrays import Array
from evolution.core.players import Mixture, Opposition
from evolution.core.seeds import Seed
from evolution.core.spaces import Space
from evolution.play.runner import GameRunner
from evolution.play.scoring import challenge

_PILOT_SHARE, _STEPPING_SHARE = 0.04, 0.2  # of the games. The rest go to the slopes
_WIDEST_REACH, _NARROWEST_REACH = 0.25, 0.02  # how far a probe moves each gene, as a share of its span
_MOST_ROUNDS = 24
_PAIRS_A_GENE = 0.4  # in a round without noise
_FIRST_STEPS = np.geomspace(0.004, 4, 16)  # how far the genes move, in spans, as a root mean square
_FINE_STEPS = np.linspace(0, 1.6, 9)  # as multiples of the longest first step that may be the best
_CLEARLY_WORSE = 4  # standard errors
_LITTLE_LUCK = 0.1  # as a share of the variance
_PAIRS_AT_ONCE, _GENES_AT_ONCE = 512, 2**21


def moves(space: Space, reach: float, count: int, seed: Seed) -> Array:
    """(count, genes): each gene goes up or down by `reach` of its span. A whole gene goes that far on average."""
    generator, shape = seed.generator(), (count, space.size)
    lengths = np.broadcast_to(reach * space.span, shape)
    if space.whole:
        lengths = np.floor(lengths + generator.random(shape))
    return np.asarray(lengths * generator.choice([-1.0, 1.0], shape))


class _Luck(NamedTuple):
    """What is left of luck when two genomes play the same deals."""

    share: float  # of the variance in the differences between mirrored probes
    deviation: float  # in one game


@dataclass(frozen=True)
class SlopeSearch:
    """The search for one role's best genes at a table of the target."""

    runner: GameRunner
    table: Opposition
    role: int

    @property
    def space(self) -> Space:
        return self.runner.arena.roles[self.role].space

    def climb(self, genes: Array, games: int, seed: Seed, on_round: Callable[[], None]) -> Array:
        """(rounds, genes): where the search stands after each round."""
        trials = games // self.runner.fewest_games
        luck = self._luck(genes, max(int(_PILOT_SHARE * trials) // 4, 1), seed / "pilot")
        all_pairs = int((1 - _PILOT_SHARE - _STEPPING_SHARE) * trials) // 2
        # Where luck drowns the slope, each round needs more pairs, and its probes must stay wide.
        most_rounds = min(all_pairs * (1 - luck.share) / (_PAIRS_A_GENE * self.space.size), 2 / (luck.share or 1e-9))
        affordable_rounds = _STEPPING_SHARE * trials / (len(_FIRST_STEPS) + len(_FINE_STEPS))
        rounds = max(int(min(most_rounds, affordable_rounds, _MOST_ROUNDS)), 1)
        narrowest = max(_NARROWEST_REACH, _WIDEST_REACH * np.sqrt(luck.share))
        path = []
        for number, reach in enumerate(np.geomspace(_WIDEST_REACH, narrowest, rounds)):
            slope = self._slope(genes, reach, max(all_pairs // rounds, 1), seed / number / "slope")
            genes = self._best_along(genes, slope, luck, int(_STEPPING_SHARE * games / rounds), seed / number)
            path.append(genes)
            on_round()
        return np.array(path)

    def _payoffs(self, genomes: Array, games: int, seed: Seed, sharing_deals: int | None = None) -> Array:
        entrants = Mixture.each(genomes)
        return challenge(
            self.runner, entrants, self.table, role=self.role, games=games, seed=seed, sharing_deals=sharing_deals
        ).fitness

    def _probes(self, genes: Array, reach: float, pairs: int, seed: Seed) -> Array:
        """(2 * pairs, genes): each move away from the genes, and then its opposite."""
        offsets = moves(self.space, reach, pairs, seed)
        return self.space.nearest(np.stack([genes + offsets, genes - offsets], axis=1).reshape(2 * pairs, -1))

    def _differences(self, probes: Array, seed: Seed) -> Array:
        """(pairs,): the first probe's payoff less the second's, on deals that only those two share."""
        payoffs = self._payoffs(probes, 1, seed, sharing_deals=2)
        return np.asarray(payoffs[::2] - payoffs[1::2])

    def _luck(self, genes: Array, pairs: int, seed: Seed) -> _Luck:
        """Measure the luck by playing the same pairs of probes twice, on different deals."""
        probes = self._probes(genes, _WIDEST_REACH, min(pairs, _PAIRS_AT_ONCE), seed)
        first, second = (self._differences(probes, seed / deals) for deals in range(2))
        by_luck, in_all = np.mean((first - second) ** 2), np.mean(first**2 + second**2)
        return _Luck(min(by_luck / (in_all or 1), 1), np.sqrt(by_luck / 4 * self.runner.fewest_games))

    def _slope(self, genes: Array, reach: float, pairs: int, seed: Seed) -> Array:
        """(genes,): the direction in which the payoff rises, with a root mean square of one span."""
        slope, at_once = np.zeros(len(genes)), max(min(_PAIRS_AT_ONCE, _GENES_AT_ONCE // len(genes)), 1)
        for first in range(0, pairs, at_once):
            probes = self._probes(genes, reach, min(at_once, pairs - first), seed / first)
            gains = self._differences(probes, seed / first / "deals")
            slope += np.einsum("p,pg->g", gains, probes[::2] - probes[1::2])  # BLAS's last digits would vary
        span = self.space.span
        # A wide gene's probes were longer, and must not weigh more.
        slope /= np.where(span, span / (np.max(span) or 1), 1)
        return np.asarray(slope * span / (np.sqrt(np.mean(slope**2)) or 1))

    def _best_along(self, genes: Array, slope: Array, luck: _Luck, games: int, seed: Seed) -> Array:
        """The genes after the best step along the slope, which may be none: a coarse search, and then a fine one."""
        fewest = self.runner.fewest_games
        each = fewest * max(games // (len(_FIRST_STEPS) + len(_FINE_STEPS)) // fewest, 1)

        def after(steps: Array) -> Array:
            return self.space.nearest(genes + steps[:, None] * slope)

        payoffs = self._payoffs(after(_FIRST_STEPS), each, seed / "coarse")
        may_be_best = payoffs >= payoffs.max() - _CLEARLY_WORSE * luck.deviation / np.sqrt(each)
        steps = _FIRST_STEPS[may_be_best].max() * _FINE_STEPS
        payoffs = self._payoffs(after(steps), each, seed / "fine")
        if luck.share > _LITTLE_LUCK:  # the highest payoff would only be the luckiest, so a parabola smooths them
            parabola, steps = np.polynomial.Polynomial.fit(steps, payoffs, 2), np.linspace(0, steps[-1], 50)
            payoffs = parabola(steps)
        return np.asarray(after(steps)[payoffs.argmax()])
