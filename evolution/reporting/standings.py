"""Which arm of a comparison is best, and whether that is established."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from evolution.core.arrays import Array
from evolution.core.intervals import Estimate, student
from evolution.core.text import capitalised
from evolution.files.run_folder import Run
from evolution.files.run_records import BUDGET_SLACK
from evolution.runs.comparisons import Design
from evolution.runs.jobs import Job
from evolution.runs.judgements import Judgement

LEVEL, POWER = 0.05, 0.8
_ROUNDING = 1e-9  # an exploitability, or a gap between two, that is no larger counts as 0


class Entry(NamedTuple):
    """A judged run."""

    arm: str
    seed: int
    run: Run
    judgement: Judgement
    generations: int
    games: int
    payoffs: dict[str, float | None]  # by opponent
    measures: dict[str, float]  # in its last generation, but for those that had no value

    @classmethod
    def of(cls, arm: str, seed: int, job: Job) -> "Entry":
        result, judgement = job.run.result, job.judge.stored_judgement(job.run)
        assert judgement is not None
        payoffs = {score.against: score.mean for score in result.scores}
        return cls(arm, seed, job.run, judgement, result.generations, result.games, payoffs, _last_measures(job.run))


def _last_measures(run: Run) -> dict[str, float]:
    display = run.manifest.display
    history = run.history() if display.measures else {}
    curves = {name: display.curve(history, name) for name in display.measure_names}
    return {name: float(curve[-1]) for name, curve in curves.items() if curve is not None and np.isfinite(curve[-1])}


class Pair(NamedTuple):
    """A paired t test, on the seeds that both arms have."""

    first: str
    second: str
    difference: Estimate  # the first less the second
    p: float  # two-sided
    p_adjusted: float
    detectable: float  # about the least true difference that would be established four times in five
    is_seen: bool = True  # the judge was shown able to see such a difference

    @property
    def is_significant(self) -> bool:
        return self.p_adjusted < LEVEL

    @property
    def is_established(self) -> bool:
        return self.is_significant and self.is_seen

    @property
    def lower_first(self) -> tuple[str, str]:
        """The arm with the lower figure, and the other."""
        return (self.first, self.second) if self.difference.mean < 0 else (self.second, self.first)


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjust p values by Holm's method, so that the chance of any false finding is what one test would have alone."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum(np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1)), 1)
    return list(adjusted.tolist())


def paired_tests(figures: Mapping[str, Mapping[int, float]], rankings: int = 1) -> Iterator[Pair]:
    """Test each two arms that share two seeds, from each arm's figure by seed. The level is shared among `rankings`."""
    names, seeds = list(figures), sorted({seed for by_seed in figures.values() for seed in by_seed})
    if len(names) < 2:
        return
    table = np.array([[by_seed.get(seed, np.nan) for seed in seeds] for by_seed in figures.values()])
    firsts, seconds = np.triu_indices(len(names), 1)
    differences = table[firsts] - table[seconds]
    counts = np.isfinite(differences).sum(axis=1)
    firsts, seconds, differences, counts = (part[counts >= 2] for part in (firsts, seconds, differences, counts))
    means, errors = np.nanmean(differences, axis=1), np.nanstd(differences, axis=1, ddof=1) / np.sqrt(counts)
    t = np.divide(np.abs(means), errors, out=np.where(means == 0, 0, np.inf), where=errors > 0)
    freedom = counts - 1
    p_values = (2 * stdtr(freedom, -t)).tolist()
    margins = (stdtrit(freedom, 1 - LEVEL / 2) * errors).tolist()
    detectable = (stdtrit(freedom, 1 - LEVEL / 2 / max(len(t), 1) / rankings) + stdtrit(freedom, POWER)) * errors
    for pair, (mean, margin, adjusted) in enumerate(zip(means.tolist(), margins, holm(p_values), strict=True)):
        arms, gap = (names[firsts[pair]], names[seconds[pair]]), Estimate(mean, mean - margin, mean + margin)
        yield Pair(*arms, gap, p_values[pair], min(adjusted * rankings, 1.0), float(detectable[pair]))


class Yardstick(NamedTuple):
    """What ranks the runs, where that is not how exploitable they are."""

    name: str  # as in "the payoff against rock"
    method: str  # a sentence on how it was measured
    figures: Mapping[tuple[str, int], Estimate]  # by arm and seed
    lower_is_better: bool = False
    is_share: bool = False


class Standings:
    """The arms that have at least two judged runs, ranked by a yardstick or else by what the judge gains against them."""

    def __init__(
        self, design: Design, entries: Sequence[Entry], rankings: int = 1, yardstick: Yardstick | None = None
    ) -> None:
        """These standings are one of `rankings` rankings, and the tests allow for the pairs of them all."""
        self.design, self.entries, self.rankings = design, entries, rankings
        self.display = next(iter(design.arms.values())).manifest.display
        self.is_solved = all(entry.judgement.target_payoff is None for entry in entries)
        self.has_exploiter, self.is_share = not self.is_solved, self.display.is_share
        # Where every result gets par among its copies, the exploiter's payoff is its gain plus par, and is plainer.
        self.shows_gain = any(entry.judgement.target_payoff not in (None, self.display.par) for entry in entries)
        measure = "gain" if self.shows_gain else self.display.payoff_name
        self.judge = "exploitability" if self.is_solved else f"the exploiter's {measure}"
        self.yardstick, self.lower_is_better = yardstick, yardstick is None or yardstick.lower_is_better
        if yardstick:
            self.judge, self.is_share = yardstick.name, yardstick.is_share
            self.is_solved = self.shows_gain = self.has_exploiter = False
        self._judgements = {(entry.arm, entry.seed): entry.judgement for entry in entries}

        by_arm: dict[str, list[Entry]] = {name: [] for name in design.arms}
        for entry in entries:
            by_arm[entry.arm].append(entry)
        self.runs = {name: [entry.run for entry in arm] for name, arm in by_arm.items()}
        self.arms = {name: arm for name, arm in by_arm.items() if len(arm) >= 2}
        by_seed = {name: {entry.seed: self.figure(entry).mean for entry in arm} for name, arm in self.arms.items()}
        self.judged: dict[str, Array] = {name: np.array(list(figures.values())) for name, figures in by_seed.items()}
        self._by_seed = by_seed
        self.pairs = [pair._replace(is_seen=self._is_seen(pair)) for pair in paired_tests(by_seed, rankings)]
        sign = 1 if self.lower_is_better else -1
        merits = {arm: (sign * self.judged[arm].mean(), -(self.target_payoff(arm) or 0)) for arm in self.arms}
        self.ranked = sorted(self.arms, key=merits.__getitem__)
        self.best = next(iter(self.ranked), None)
        self.best_pairs = [pair for pair in self.pairs if self.best in (pair.first, pair.second)]
        self._pair_of = {frozenset((pair.first, pair.second)): pair for pair in self.pairs}
        leading = filter(None, (self.pair(self.ranked[0], arm) for arm in self.ranked[1:]))
        self.undecided = [pair for pair in leading if not pair.is_established]  # the nearest rival's first
        self.is_established = not self.undecided and len(self.best_pairs) == len(self.arms) - 1 > 0

    def pair(self, one: str, other: str) -> Pair | None:
        """The test of two arms, or None if they share too few seeds."""
        return self._pair_of.get(frozenset((one, other)))

    def meetings(self, arm: str, other: str) -> dict[int, int]:
        """For each seed that both have: 1 if the arm did better than the other, 0 for a tie, and -1 if it did worse."""
        figures, rivals = self._by_seed.get(arm, {}), self._by_seed.get(other, {})
        better = -1 if self.lower_is_better else 1
        gaps = {seed: better * (figure - rivals[seed]) for seed, figure in figures.items() if seed in rivals}
        if self.has_exploiter:
            return {seed: self._leaks_less(arm, other, seed) - self._leaks_less(other, arm, seed) for seed in gaps}
        tie = _ROUNDING if self.is_solved else 0
        return {seed: (gap > tie) - (gap < -tie) for seed, gap in gaps.items()}

    def _leaks_less(self, arm: str, other: str, seed: int) -> bool:
        """Whether the arm's ceiling lies below the gain found against the other. An exploiter's gain is only a lower bound."""
        ceiling = self._judgements[arm, seed].ceiling
        return ceiling is not None and ceiling < self._judgements[other, seed].found_gain

    def _is_seen(self, pair: Pair) -> bool:
        """Whether the exploiter, if there is one, shows the lead in most of the pair's meetings."""
        results = self.meetings(*pair.lower_first).values()
        return not self.has_exploiter or 2 * sum(result > 0 for result in results) > len(results)

    @property
    def arms_to_calibrate(self) -> set[str]:
        """The arms whose lead rests on the exploiter finding little against them. In a league table, that may be any arm."""
        if not self.has_exploiter:
            return set()
        leaders = {pair.lower_first[0] for pair in self.pairs if pair.is_significant}
        return set(self.arms) if self.rankings > 1 else leaders

    def rank(self, arm: str) -> int:
        """An arm's rank, from 1. Equal arms share a rank."""
        mean = self.judged[arm].mean()
        return next(place for place, other in enumerate(self.ranked, 1) if self.judged[other].mean() == mean)

    @property
    def leaders(self) -> list[str]:
        """The best arm, and those that are not established to be behind it."""
        behind = {arm for pair in self.best_pairs if pair.is_established for arm in (pair.first, pair.second)}
        return [arm for arm in self.ranked if arm == self.best or arm not in behind]

    @property
    def detectable(self) -> float | None:
        """The least gap that would probably have shown between the best arm and the nearest that it has not beaten."""
        return self.undecided[0].detectable if self.undecided and not self.undecided[0].is_significant else None

    @property
    def direction(self) -> str:
        return "Lower is better." if self.lower_is_better else "Higher is better."

    @property
    def axis_label(self) -> str:
        return f"{self.judge} ({self.display.payoff_name})" if self.is_solved or self.shows_gain else self.judge

    @property
    def levels(self) -> dict[str, float]:
        """What the judge gets against a result that it cannot exploit."""
        if not self.has_exploiter:
            return {}
        return {"no gain": 0} if self.shows_gain else {"par": self.display.par}

    def figure(self, entry: Entry) -> Estimate:
        if self.yardstick:
            return self.yardstick.figures[entry.arm, entry.seed]
        found = entry.judgement
        if self.is_solved and found.mean <= _ROUNDING:
            return Estimate.exact(0.0)
        if self.shows_gain:
            return Estimate(found.gain, found.gain_low, found.gain_high)
        return Estimate(found.mean, found.low, found.high)

    def show(self, value: float) -> str:
        return f"{value:z.2%}" if self.is_share else f"{value:z.3g}"

    def interval(self, estimate: Estimate) -> str:
        return f"{self.show(estimate.mean)} ({self.show(estimate.low)} to {self.show(estimate.high)})"

    def mean(self, arm: str) -> Estimate:
        found = student(self.judged[arm])
        if self.is_solved:
            return found.within(0, np.inf)
        return found.within(-1 if self.shows_gain else 0, 1) if self.is_share else found

    def gain(self, arm: str) -> Estimate:
        if self.yardstick:
            found = student(np.array([entry.judgement.gain for entry in self.arms[arm]]))
            return found.within(0, np.inf) if self.target_payoff(arm) is None else found
        return self.mean(arm) if self.is_solved or self.shows_gain else self.mean(arm).less(self.display.par)

    def target_payoff(self, arm: str) -> float | None:
        """What an arm's results get among their own copies."""
        payoffs = [entry.judgement.target_payoff for entry in self.arms[arm]]
        return None if None in payoffs else float(np.mean(np.array(payoffs, float)))

    def difference(self, pair: Pair) -> Estimate:
        return pair.difference.within(-1, 1) if self.is_share and not self.shows_gain else pair.difference

    def games(self, arm: str) -> int:
        return round(np.mean([entry.games for entry in self.arms[arm]]))

    def copies(self, arm: str) -> int:
        return sum(bool(entry.judgement.is_copy) for entry in self.arms[arm])

    @property
    def has_equal_work(self) -> bool:
        games = list(map(self.games, self.arms))
        return min(games, default=0) >= (1 - BUDGET_SLACK) * max(games, default=0)

    def headline(self) -> str:
        if self.best is None:
            return "No arm has two finished runs, so there is nothing to compare yet."
        figure, fault = f"{self.judge} is {self.interval(self.mean(self.best))}", self.work_fault()
        lead = f"{capitalised(fault)}; with that, {self.best}" if fault else self.best
        less = "less" if self.lower_is_better else "more"
        if not self.best_pairs:
            return f"{lead} has no other arm to be set against: {figure}."
        if self.is_established:
            return f"{lead} is best, and that is established: {figure}, significantly {less} than for every other arm."
        if not self.undecided:
            return f"{lead} is best, but that is not established: {figure}, and it shares too few seeds with some arms."
        rivals = [pair.first if pair.second == self.best else pair.second for pair in self.undecided]
        if self.undecided[0].is_significant:
            return (
                f"{lead} is best, but that is not established: {figure}, which is less than for {rivals[0]}, but the "
                f"exploiter was not shown able to find so large a leak in the results of {self.best}. Raise --judge-budget."
            )
        rivals = [rival for rival, pair in zip(rivals, self.undecided, strict=True) if not pair.is_significant]
        named = " or ".join(rivals) if len(rivals) <= 3 else f"{len(rivals)} of the other arms"
        leaders = "" if len(rivals) == 1 else f" between it and the nearest, {rivals[0]}"
        return (
            f"{lead} is best, but that is not established: {figure}, not significantly {less} than for {named}. These "
            f"seeds would probably have shown a gap of {self.show(self.undecided[0].detectable)} or more{leaders}."
        )

    def work_fault(self) -> str:
        """A clause that says how the arms' work was unequal or over budget, or ""."""
        least, most, unit = min(self.arms, key=self.games), max(self.arms, key=self.games), self.display.game_name
        budget = self.design.arms[most].settings.get("budget")
        of_budget = f" on a budget of {budget:,}" if budget else ""
        if not self.has_equal_work:
            return (
                f"the arms' work was not equal, since {most} played {self.games(most):,} {unit}s a run{of_budget} and "
                f"{least} played {self.games(least):,}"
            )
        if budget and self.games(most) > (1 + BUDGET_SLACK) * budget:
            return f"the runs went over budget, playing up to {self.games(most):,} {unit}s{of_budget}"
        return ""
