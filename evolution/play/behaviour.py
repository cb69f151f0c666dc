"""What players did as they played: each genome's over a generation, and one player's with intervals."""

import math

import numpy as np

from evolution.core.arena import Arena, Batch, Outcome
from evolution.core.arrays import Array
from evolution.core.behaviour import rate_of
from evolution.core.intervals import Estimate, proportion, t95
from evolution.core.players import Mixture


class BehaviourTally:
    """Adds up what lone genomes do in some batches. It knows them by their genes, so it serves any matchmaking."""

    def __init__(self, arena: Arena) -> None:
        self.arena = arena
        self._fractions: dict[tuple[int, bytes], Array] = {}  # (behaviours, 2), by role and genes

    def add(self, batch: Batch, outcome: Outcome) -> None:
        fractions = [behaviour.fraction(outcome.counts, batch.games) for behaviour in self.arena.behaviours.values()]
        by_seat, roles = np.stack(fractions, axis=2), np.array(self.arena.seats[: batch.counted_seats])
        for role in np.unique(roles).tolist():
            seats = np.flatnonzero(roles == role)
            sums = np.zeros((len(batch.entrants), len(fractions), 2))
            np.add.at(sums, batch.tables[:, seats], by_seat[:, seats])
            for index in np.unique(batch.tables[:, seats]).tolist():
                entrant = batch.entrants[index]
                if isinstance(entrant, Mixture) and len(entrant.genomes) == 1:
                    key = role, entrant.genomes[0].tobytes()
                    self._fractions[key] = self._fractions.get(key, 0) + sums[index]

    def of(self, genomes: Array, role: int) -> dict[str, Array]:
        """Each behaviour's (genomes,). NaN for a genome that had no chance to show it."""
        return dict(zip(self.arena.behaviours, rate_of(self._sums(genomes, role)).T, strict=True))

    def chances(self, genomes: Array, role: int) -> dict[str, Array]:
        """Each behaviour's (genomes,): what its rate is a share of."""
        return dict(zip(self.arena.behaviours, self._sums(genomes, role)[..., 1].T, strict=True))

    def _sums(self, genomes: Array, role: int) -> Array:
        unplayed = np.zeros((len(self.arena.behaviours), 2))
        return np.array([self._fractions.get((role, genes.tobytes()), unplayed) for genes in genomes])


def estimate_rate(blocks: Array, *, is_share: bool) -> Estimate:
    """A rate from (blocks, 2) numerators and denominators. Games go in blocks, since a game's choices hang together."""
    done, chances = np.transpose(blocks)
    rate, seen = float(done.sum() / chances.sum()), int(np.count_nonzero(chances))
    margin = math.inf
    if seen > 1:
        variance = ((done - rate * chances) ** 2).sum() * seen / (seen - 1)
        margin = t95(seen - 1) * math.sqrt(variance) / abs(float(chances.sum()))
    if not is_share:
        return Estimate(rate, rate - margin, rate + margin)
    # A rare choice may show no spread at all, so the interval is at least that of independent choices.
    independent = proportion(round(done.sum()), max(round(chances.sum()), 1))
    return Estimate(rate, min(rate - margin, independent.low), max(rate + margin, independent.high)).within(0, 1)
