"""Means with their 95% intervals."""

import math
from typing import NamedTuple

from evolution.core.arrays import Array

Z95 = 1.959964


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float

    @classmethod
    def exact(cls, value: float) -> "Estimate":
        return cls(value, value, value)

    @property
    def error(self) -> float:
        """The standard error that the interval implies."""
        return (self.high - self.low) / (2 * Z95)

    def as_json(self) -> dict[str, float]:
        return self._asdict()


def from_sums(total: float, squares: float, count: float, *, is_share: bool = False) -> Estimate:
    """The normal interval or, for payoffs in [0, 1], Wilson's, which stays honest near the ends."""
    mean = float(total / count)
    variance = max(float(squares / count) - mean**2, 0.0)
    if not is_share:
        margin = Z95 * math.sqrt(variance / max(count - 1, 1))
        return Estimate(mean, mean - margin, mean + margin)
    spread = max(mean * (1 - mean), 0.0)
    trials = count * spread / variance if variance > 1e-12 and spread else count  # coin flips as informative
    pull = Z95**2 / trials
    margin = Z95 * math.sqrt((spread + pull / 4) / trials)
    low, high = ((mean + pull / 2 + sign * margin) / (1 + pull) for sign in (-1, 1))
    return Estimate(mean, min(max(low, 0.0), mean), max(min(high, 1.0), mean))


def proportion(successes: float, count: float) -> Estimate:
    return from_sums(successes, successes, count, is_share=True)


def student(samples: Array) -> Estimate:
    """For a few independent samples, such as one figure a seed."""
    from scipy.special import stdtrit  # slow to import, and `evaluate` never needs it

    mean = float(samples.mean())
    margin = float(stdtrit(len(samples) - 1, 0.975) * samples.std(ddof=1) / math.sqrt(len(samples)))
    return Estimate(mean, mean - margin, mean + margin)


def clustered(rate: float, residue: float, count: int, clusters: int) -> Estimate:
    """A rate whose trials come in related clusters: Wilson's interval, on as many independent trials as they are worth.

    `residue` is the sum over clusters of (successes - rate x trials) squared.
    """
    excess = residue * clusters / (clusters - 1) / (count * rate * (1 - rate)) if clusters > 1 and 0 < rate < 1 else 1
    worth = count / max(excess, 1)
    _, low, high = proportion(rate * worth, worth)
    return Estimate(rate, min(low, rate), max(high, rate))
