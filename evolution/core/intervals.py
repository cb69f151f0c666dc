"""Means with their 95% intervals."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from evolution.core.arrays import Array

Z95 = 1.959964
FEW_GAMES = 30  # below this, an interval is rough, and a note says so
# x ± this times |x - a guess| covers a normal mean 95% of the time (Wall, Boen and Tweedie, 2001).
_ONE_SAMPLE_REACH = 9.68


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

    def less(self, amount: float) -> "Estimate":
        return Estimate(self.mean - amount, self.low - amount, self.high - amount)

    def widened(self, factor: float) -> "Estimate":
        return Estimate(self.mean, *(self.mean + factor * (end - self.mean) for end in (self.low, self.high)))

    def within(self, lowest: float, highest: float) -> "Estimate":
        """Cut to the values that are possible."""
        return Estimate(self.mean, min(max(self.low, lowest), self.mean), max(min(self.high, highest), self.mean))

    def as_json(self) -> dict[str, float]:
        return self._asdict()

    def named(self, name: str) -> dict[str, float]:
        """The mean and the interval's ends, under the keys NAME, NAME_low and NAME_high."""
        return {name: self.mean, f"{name}_low": self.low, f"{name}_high": self.high}


def t95(freedom: float) -> float:
    """Student's two-sided 95% point."""
    from scipy.special import stdtrit  # slow to import, and exact games never need it

    return float(stdtrit(freedom, 0.975))


def from_sums(
    totals: ArrayLike, squares: ArrayLike, games: int, *, is_share: bool = False, par: float = 0, effects: ArrayLike = 1
) -> Estimate:
    """The mean over some cells, such as opponents, each of which played `games`. Each array has a value a cell.

    The cells were chosen and not drawn, so the gaps between them add no noise. `effects` multiply their variances,
    where games are not independent.
    """
    totals, squares, effects = np.ravel(totals), np.ravel(squares), np.ravel(effects)
    count = len(totals) * games
    mean = float(totals.sum() / count)
    if games == 1:  # no cell shows its own spread, so all must count as one
        totals, squares = totals.sum(keepdims=True), squares.sum(keepdims=True)
        games, effects = count, effects.mean(keepdims=True)
    freedom = count - len(totals)
    spreads = np.maximum(squares - totals**2 / games, 0)  # each cell's sum of squared deviations
    if is_share:
        variance = float(np.sum(spreads * effects)) / count**2
        if len(totals) > 1:  # small cells understate their spread, and cells that never varied may yet
            variance = variance * count / freedom + (1 / count**2 if 0 < mean < 1 else 0)
        return _wilson(mean, variance, count / float(effects.mean()))
    if not freedom:
        margin = _ONE_SAMPLE_REACH * (abs(mean - par) or 1)
    elif spreads.sum() <= 1e-12 * squares.sum():  # all alike, but three games in `count` might have gone the other way
        margin = 3 / count * 2 * (float(np.abs(totals / games - par).max()) or 1)
    else:
        # A cell that never varied may yet, so one game is allowed to have gone the other way.
        is_constant = spreads <= 1e-12 * squares
        unseen = 2 * np.abs(totals / games - par)[is_constant].max(initial=0) / count
        # If few cells varied, the spread rests on a few rare games, and a sample that lacks some understates it.
        rarity = 1 + Z95**2 * is_constant.mean() / max(np.count_nonzero(~is_constant), 1)
        margin = t95(freedom) * math.sqrt(rarity * float(np.sum(spreads * effects)) / freedom / count + unseen**2)
    return Estimate(mean, mean - margin, mean + margin)


def _wilson(mean: float, variance: float, games: float) -> Estimate:
    """Wilson's interval, which stays honest near 0 and 1, on as many coin flips as would give this variance."""
    spread = max(mean * (1 - mean), 0.0)
    flips = spread / variance if variance * games > 1e-12 and spread else games
    if flips > games * (1 + 1e-9) and games > 1:  # a variance below a coin's is itself an estimate
        flips = max(games, flips * (1 - 1 / games) * (Z95 / t95(games - 1)) ** 2)
    pull = Z95**2 / flips
    margin = Z95 * math.sqrt((spread + pull / 4) / flips)
    low, high = ((mean + pull / 2 + sign * margin) / (1 + pull) for sign in (-1, 1))
    return Estimate(mean, low, high).within(0, 1)


def as_share(corrected: Estimate, games: int) -> Estimate:
    """A share from games with their luck subtracted, each of which can pay any number. It is cut to lie from 0 to 1.

    Most of a weak player's spread comes from a few wins, so one more that the sample missed is allowed for.
    """
    unseen = Z95 / games
    margin = math.hypot(corrected.high - corrected.mean, unseen)
    low, high = np.clip(corrected.mean - margin, 0, 1 - unseen), np.clip(corrected.mean + margin, unseen, 1)
    return Estimate(float(np.clip(corrected.mean, 0, 1)), float(low), float(high))


def proportion(successes: float, count: int) -> Estimate:
    return from_sums(successes, successes, count, is_share=True)


def student(samples: Array) -> Estimate:
    """Student's interval for the mean of two or more independent samples, such as one figure for each seed."""
    mean = float(samples.mean())
    margin = t95(len(samples) - 1) * float(samples.std(ddof=1)) / math.sqrt(len(samples))
    return Estimate(mean, mean - margin, mean + margin)


def skewed(samples: Array) -> Estimate:
    """For two or more independent samples that are never below 0, of which a few large ones make most of the sum.

    The ends are a gamma distribution's. Much as in Fay and Feuer (1997), the upper one counts the largest sample twice more.
    """
    from scipy.special import gammaincinv  # slow to import

    count, total, largest = len(samples), float(samples.sum()), float(samples.max())
    variance = count * float(samples.var(ddof=1)) * (t95(count - 1) / Z95) ** 2

    def end(mean: float, spread: float, level: float) -> float:
        return float(gammaincinv(mean**2 / spread, level) * spread / mean if spread else mean) / count

    return Estimate(
        total / count, end(total, variance, 0.025), end(total + 2 * largest, variance + 2 * largest**2, 0.975)
    )


def paired(gaps: Array, games: int, *, swing: float, is_share: bool = False) -> Estimate:
    """Two players' difference on the same deals, from its mean in each of two or more blocks of `games` in all.

    Players who rarely differ leave most gaps at 0, and a sample may hold none of the games in which they do. So, as in
    Agresti and Coull's interval, about four more games are counted in the variance. Each differs by `swing`, or by as
    much as a block was seen to.
    """
    if is_share:  # with luck subtracted, a gap is seldom exactly 0, yet the large ones are as rare
        unseen = Z95 * swing / games
    else:
        largest = max(swing, float(np.abs(gaps).max()) * games / len(gaps))
        unseen = Z95 * largest / games * math.sqrt(np.mean(np.abs(gaps) <= 1e-12 * largest))
    seen = student(gaps)
    margin = math.hypot(seen.high - seen.mean, Z95 * unseen)
    return Estimate(seen.mean, seen.mean - margin, seen.mean + margin)


def difference(first: Estimate, second: Estimate) -> Estimate:
    """The difference of two independent estimates. Each end joins the margins on that side (Newcombe, 1998)."""
    mean = first.mean - second.mean
    below = math.hypot(first.mean - first.low, second.high - second.mean)
    above = math.hypot(first.high - first.mean, second.mean - second.low)
    return Estimate(mean, mean - below, mean + above)


def ratio(first: Estimate, second: Estimate) -> Estimate:
    """The ratio of two independent estimates, which must both be above 0."""
    return Estimate(*np.exp(difference(Estimate(*np.log(first)), Estimate(*np.log(second)))).tolist())


def least(estimates: Iterable[Estimate]) -> Estimate:
    """The lowest mean and the lowest of each end, for a claim that every estimate is above a bound."""
    return Estimate(*np.min(list(estimates), axis=0).tolist())


def mean_of(parts: Sequence[Estimate], shares: Sequence[float] | None = None) -> Estimate:
    """The mean of independent estimates, weighted equally or by `shares` that add up to 1."""
    if len(parts) == 1:
        return parts[0]
    means, lows, highs = np.transpose(parts) * (1 / len(parts) if shares is None else np.array(shares))
    mean, below, above = float(means.sum()), math.hypot(*means - lows), math.hypot(*highs - means)
    return Estimate(mean, mean - below, mean + above)
