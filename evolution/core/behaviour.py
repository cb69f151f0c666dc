"""What a game counts of each player's play."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass

import numpy as np

from evolution.core.arrays import Array
from evolution.core.errors import InputError


@dataclass(frozen=True)
class Behaviour:
    """One count of what a player did, over another. A game lists these by name in its `behaviours`.

    Attributes:
        count: The name of a count for each seat, among the `counts` of the game's `Outcome`.
        per: The name of the count to divide by, such as the chances to do it. By default, the games played.
        is_share: It lies from 0 to 1, and is shown as a percentage.
        range: Its lowest and highest value, which a map's grid spans. For a share, 0 and 1 by default.
        about: What it measures, for a map's report, such as "how often a bet is a bluff".

    Example:
        >>> Behaviour("bluffs", per="bets").fraction({"bluffs": np.array([3]), "bets": np.array([12])}, games=40)
        array([[ 3., 12.]])
    """

    count: str
    per: str | None = None
    _: KW_ONLY
    is_share: bool = False
    range: tuple[float, float] | None = None
    about: str = ""

    def __post_init__(self) -> None:
        if self.range is None and self.is_share:
            object.__setattr__(self, "range", (0, 1))
        if self.range is not None and np.shape(self.range) != (2,):
            raise InputError(f"The Behaviour of {self.count!r} has the range {self.range!r}. Give (lowest, highest).")

    @property
    def meaning(self) -> str:
        """The behaviour's `about`, or else its two counts in words."""
        counts = f"a player's {self.count}, divided by its {self.per or 'games'}"
        return self.about or counts.replace("_", " ")

    def fraction(self, counts: Mapping[str, Array], games: int) -> Array:
        """The rate's numerator and denominator, along a new last axis. Unlike rates, these can be added up."""
        done = counts[self.count]
        return np.stack([done, counts[self.per] if self.per else np.full(done.shape, games)], axis=-1, dtype=float)


def rate_of(fractions: Array) -> Array:
    """Rates from numerators and denominators along the last axis, with NaN where there was no chance."""
    done, chances = fractions[..., 0], fractions[..., 1]
    return np.asarray(np.divide(done, chances, out=np.full(done.shape, np.nan), where=chances != 0))
