"""The independent chip model for thousands of players.

ICM is a race. Each player has a clock that rings after an exponential time whose rate is its stack, and the places go
in the order of ringing. So a stack's worth is one integral over time, of the prize for the number who rang sooner.
"""

from collections.abc import Iterator

import numpy as np

from poker.arrays import Floats

MAX_PLAYERS = 10_000
_NEGLIGIBLE = 32  # a chance of e to the minus this is taken for none
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(12)
_WIDEST_PANEL, _SPREADS_A_PANEL = 1.2, 4.5  # in log time; in standard deviations of the number who have rung
_MOST_INFORMATION = 0.65  # of one clock, whatever its rate


def race_values(stacks: Floats, prizes: Floats) -> Floats:
    """The ICM value of each stack. No stack may be 0, and no prize may be larger than the one before."""
    values = np.zeros(len(stacks))
    for time, weight in moments(stacks, stacks.sum(), stacks.min()):
        is_waiting = stacks * time < _NEGLIGIBLE
        waiting = stacks[is_waiting]
        rung = Rung(waiting * time, prizes[len(stacks) - len(waiting) :])
        if rung.is_past_the_prizes:
            break
        values[is_waiting] += weight * waiting * np.exp(-waiting * time) * rung.prize_of_each()
    return values


def moments(stacks: Floats, total: float, shortest: float, unknown: int = 0) -> Iterator[tuple[float, float]]:
    """Yield (time, weight) for an integral over the whole race: Gauss-Legendre panels, narrow where many clocks ring.

    `total` and `shortest` also cover some `unknown` stacks, which may have any size.
    """
    start, end = 0.0, 1 / total
    while start * shortest < _NEGLIGIBLE:
        half = (end - start) / 2
        yield from zip(start + half * (1 + _NODES), half * _WEIGHTS, strict=True)
        due = np.minimum(stacks * end, 2 * _NEGLIGIBLE)
        information = (due**2 / np.expm1(due)).sum() + unknown * _MOST_INFORMATION  # Fisher's, about log time
        start, end = end, end * np.exp(1 / (1 / _WIDEST_PANEL + np.sqrt(information) / _SPREADS_A_PANEL))


class Rung:
    """The distribution of how many clocks have rung by one time. `due` is each clock's rate times that time.

    The count's generating function has one linear factor a clock. The count lies in a narrow window, and its chances
    there are smooth, so a few dozen Fourier terms hold them.
    """

    def __init__(self, due: Floats, prizes: Floats) -> None:
        self._chances, self._prizes = -np.expm1(-due), prizes
        mean, variance = self._chances.sum(), self._chances @ (1 - self._chances)
        reach = _NEGLIGIBLE / 3 + np.sqrt(_NEGLIGIBLE**2 / 9 + 2 * _NEGLIGIBLE * variance)  # Bernstein's inequality
        self._fewest = max(int(mean - reach) - 1, 0)
        most = min(int(mean + reach) + 1, len(due))
        self._width = (most - self._fewest + 1) | 1  # odd, so that no factor is 0
        angles = 2 * np.pi * np.arange(self._width // 2 + 1) / self._width
        self._angles = angles[(variance - 0.25) * (1 - np.cos(angles)) < _NEGLIGIBLE]  # 0.25: one clock may be left out
        self.is_past_the_prizes = self._fewest >= len(prizes) or not prizes[self._fewest]

    def prize_of_each(self) -> Floats:
        """(clocks,): the prize that each clock's player can expect if that clock rings now."""
        prizes = self._window(0)
        if prizes[0] == prizes[-1]:
            return np.full(len(self._chances), prizes[0])
        factors = self._factors()
        return np.asarray((self._terms(factors, prizes) @ np.reciprocal(factors)).real)

    def prizes_of_outsider(self, outsiders: int) -> Floats:
        """(outsiders,): the prize that one more player can expect if it rings now, after 0, 1, 2... other outsiders."""
        windows = np.array([self._window(ahead) for ahead in range(outsiders)])
        return np.asarray(self._terms(self._factors(), windows).sum(axis=1).real)

    def _window(self, ahead: int) -> Floats:
        """The prize for each likely count, with so many more players `ahead`."""
        window, paid = np.zeros(self._width), self._prizes[self._fewest + ahead :][: self._width]
        window[: len(paid)] = paid
        return window

    def _factors(self) -> np.ndarray:
        """(angles, clocks): each clock's factor of the generating function."""
        factors = np.outer(np.expm1(1j * self._angles), self._chances)
        factors += 1
        return factors

    def _terms(self, factors: np.ndarray, prizes: Floats) -> np.ndarray:
        """(..., angles): Fourier terms whose real parts add up to the expected prize, by Parseval's theorem."""
        of_count = factors.prod(axis=1) * np.exp(-1j * self._angles * self._fewest)
        of_count[1:] *= 2  # each stands for its conjugate too
        return np.asarray(of_count * np.fft.rfft(prizes)[..., : len(self._angles)] / self._width)
