"""Which arm is best over several games. Their payoffs share no scale, so only who did better counts."""

import math
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.special import bdtr, ndtri, stdtr, stdtrit

from evolution.core.arrays import Array
from evolution.core.text import listed_or_counted
from evolution.reporting.standings import LEVEL, POWER, Standings, holm


class Record(NamedTuple):
    """The meetings of two arms, one for each shared game and seed. `first` has the higher score, but may have lost more."""

    first: str
    second: str
    wins: int  # the first's
    ties: int
    losses: int
    p: float  # two-sided
    p_adjusted: float
    detectable: float | None  # about the least share of the meetings that would be established four times in five

    @property
    def lead(self) -> tuple[str, str] | None:
        """The arm that is established to do better, and the other."""
        if self.p_adjusted >= LEVEL:
            return None
        return (self.first, self.second) if self.wins > self.losses else (self.second, self.first)


def scores_in(game: Standings) -> dict[str, float]:
    """The share of its meetings with the other arms that each arm won. A tie counts half."""
    scores = {}
    for arm in game.arms:
        results = [result for other in game.arms if other != arm for result in game.meetings(arm, other).values()]
        if results:
            scores[arm] = (1 + float(np.mean(results))) / 2
    return scores


def p_of_meetings(results: Array) -> float:
    """The p of two arms' meetings, which are (games, seeds) of 1, 0 and -1, with NaN where the arms did not meet.

    It is the larger of two tests' p. The sign test stays true with few meetings, and the t test over seeds stays true
    where a seed brings the same luck to several games.
    """
    wins, losses = int(np.sum(results > 0)), int(np.sum(results < 0))
    margins = _margins_by_seed(results)
    if wins == losses or len(margins) < 2:
        return 1.0
    error = float(margins.std(ddof=1)) / math.sqrt(len(margins))
    by_seeds = 2 * stdtr(len(margins) - 1, -abs(margins.mean()) / error) if error else 0
    return float(min(max(2 * bdtr(min(wins, losses), wins + losses, 0.5), by_seeds), 1))


def detectable_share(results: Array, level: float) -> float | None:
    """The least true share of wins that both tests would probably show at this level. None if the seeds are too few."""
    meetings, margins = int(np.isfinite(results).sum()), _margins_by_seed(results)
    if len(margins) < 2 or 2 * 0.5**meetings >= level:
        return None
    freedom = len(margins) - 1
    by_signs = (ndtri(1 - level / 2) + ndtri(POWER)) / math.sqrt(meetings)
    by_seeds = (
        (stdtrit(freedom, 1 - level / 2) + stdtrit(freedom, POWER)) * margins.std(ddof=1) / math.sqrt(len(margins))
    )
    share = float(1 + max(by_signs, by_seeds)) / 2
    return share if share < 1 else None


def _margins_by_seed(results: Array) -> Array:
    return np.asarray(np.nanmean(results[:, np.isfinite(results).any(axis=0)], axis=0))


class Overall:
    """The arms, ranked by their mean score over the games that each played. The level is shared among `rankings`."""

    def __init__(self, games: Sequence[Standings], rankings: int) -> None:
        by_game = list(map(scores_in, games))
        arms = dict.fromkeys(arm for scores in by_game for arm in scores)
        scored = {arm: [scores[arm] for scores in by_game if arm in scores] for arm in arms}
        self.scores = {arm: float(np.mean(scores)) for arm, scores in scored.items()}
        self.played = {arm: len(scores) for arm, scores in scored.items()}
        self.judges = list(dict.fromkeys(game.judge for game in games if game.arms))
        by_score = sorted(arms, key=lambda arm: -self.scores[arm])
        self.records = self._records(by_score, games, rankings)
        self._record_of = {frozenset((record.first, record.second)): record for record in self.records}
        self._leads = {record.lead for record in self.records}
        self.ranked = self._leaders_first(by_score)
        self.best = next(iter(self.ranked), None)
        self.undecided = [arm for arm in self.ranked[1:] if not self.leads(self.ranked[0], arm)]
        self.is_established = len(self.ranked) > 1 and not self.undecided

    def _records(self, arms: Sequence[str], games: Sequence[Standings], rankings: int) -> list[Record]:
        seeds = sorted({entry.seed for game in games for entry in game.entries})
        met = {}
        for pair in combinations(arms, 2):
            if by_game := list(filter(None, (game.meetings(*pair) for game in games))):
                met[pair] = np.array([[results.get(seed, np.nan) for seed in seeds] for results in by_game])
        p_values = list(map(p_of_meetings, met.values()))
        records = []
        for (pair, results), p, adjusted in zip(met.items(), p_values, holm(p_values), strict=True):
            wins, ties, losses = (int(np.sum(np.sign(results) == sign)) for sign in (1, 0, -1))
            detectable = detectable_share(results, LEVEL / rankings / len(met))
            records.append(Record(*pair, wins, ties, losses, p, min(adjusted * rankings, 1), detectable))
        return records

    def _leaders_first(self, by_score: list[str]) -> list[str]:
        """Order the arms by score, but put an established lead first: scores from different games have different rivals."""
        ranked: list[str] = []
        while rest := [arm for arm in by_score if arm not in ranked]:
            ranked.append(next((arm for arm in rest if not any(self.leads(other, arm) for other in rest)), rest[0]))
        return ranked

    def leads(self, arm: str, other: str) -> bool:
        return (arm, other) in self._leads

    def rank(self, arm: str) -> int:
        """An arm's rank, from 1. Neighbours with equal scores share a rank, unless one of them leads the other."""
        place = self.ranked.index(arm)
        above = self.ranked[place - 1]
        is_level = place and self.scores[above] == self.scores[arm] and not self.leads(above, arm)
        return self.rank(above) if is_level else place + 1

    @property
    def detectable(self) -> float | None:
        """The least share of wins that would probably have shown, between the best arm and the nearest not beaten."""
        record = self._record_of.get(frozenset((self.ranked[0], self.undecided[0]))) if self.undecided else None
        return record.detectable if record else None

    def headline(self, where: str) -> str:
        """A sentence on which arm is best. `where` opens it, as in "Over all games"."""
        if self.best is None:
            return f"{where}, no two arms have met, so there is nothing to rank."
        yardstick = self.judges[0] if len(self.judges) == 1 else "each game's own yardstick"
        opening = f"{where}, by {yardstick}, {self.best} is best"
        score = f"it won {self.scores[self.best]:.0%} of its meetings"
        if any(record.ties for record in self.records if self.best in (record.first, record.second)):
            score += ", if ties count as halves"
        upset = [record for record in self.records if record.lead == (record.second, record.first)]
        upsets = "".join(
            f" {each.second} leads {each.first}, though {each.first} has the higher score." for each in upset
        )
        if self.is_established:
            return f"{opening}, and that is established: {score}, and leads every other arm.{upsets}"
        rivals = listed_or_counted(self.undecided, "of the other arms")
        text = f"{opening}, but that is not established: {score}, with no clear lead over {rivals}.{upsets}"
        if self.detectable is None:
            return f"{text} With so few seeds, even a large lead over {self.undecided[0]} might not show. Add more."
        return (
            f"{text} If its true chance of winning a meeting with {self.undecided[0]} were {self.detectable:.0%}, these "
            "seeds would establish its lead four times in five."
        )
