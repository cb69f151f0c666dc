"""Playing a planned comparison, in one game or in several, and writing its pages."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from evolution.core.abilities import Solvable
from evolution.core.findings import Finding
from evolution.core.progress import OnProgress
from evolution.files.outputs import check_output
from evolution.play.runner import GameRunner
from evolution.reporting.comparison import Failure, comparison, tidy_csv
from evolution.reporting.league_table import (
    GameResult,
    as_game_of_league,
    count_rankings,
    kinds_of_payoffs,
    league_csv,
    league_table,
)
from evolution.reporting.pages import publish
from evolution.reporting.standings import Entry, Standings
from evolution.reporting.yardsticks import Measuring, choose_yardstick
from evolution.runs.arms import Sweep
from evolution.runs.comparisons import opened, run_of
from evolution.runs.digests import ignoring_changes_by_play
from evolution.runs.jobs import Job, carry_out_all
from evolution.runs.league_tables import folder_of, opened_league_table
from evolution.runs.planning import PlannedComparison


@dataclass(frozen=True, kw_only=True)
class Running:
    """What holds for every game of a comparison."""

    seeds: range
    sweep: Sweep
    rank_by: str | None
    lower_is_better: bool
    workers: int | None
    progress: OnProgress
    force: bool

    def measuring(self, planned: PlannedComparison) -> Measuring:
        design, arena = planned.proposal.design, planned.loop.arena
        return choose_yardstick(self.rank_by, design, arena, lower_is_better=self.lower_is_better, jobs=self.workers)


class _Comparison:
    """The comparison in one game. It keeps its folder locked until `stack` closes."""

    def __init__(self, planned: PlannedComparison, folder: Path, running: Running, stack: ExitStack) -> None:
        self.planned, self.folder, self.running = planned, folder, running
        self.design, self.unchecked = stack.enter_context(opened(folder, planned.proposal))
        stack.enter_context(ignoring_changes_by_play(arm.manifest for arm in self.design.arms.values()))
        _check_outputs(folder, force=running.force)
        self.jobs = {
            (name, seed): Job(run_of(folder, name, seed), arm.manifest_for(seed), arm.judge)
            for seed in running.seeds
            for name, arm in self.design.arms.items()
        }
        self.reused = sum(job.run.is_finished for job in self.jobs.values())
        self.failures: list[Failure] = []

    def announce(self, what: str) -> None:
        loop, judge = self.planned.loop, next(iter(self.design.arms.values())).judge
        each = loop.planned_games + (0 if isinstance(loop.arena, Solvable) else judge.budget)
        runner = GameRunner(loop.arena, self.running.workers)
        loop.scheduler.announce(what, runner, None, each, runs=len(self.jobs) - self.reused)

    def standings(self, rankings: int) -> Standings:
        """Rank the arms. Where a lead rests on the exploiter, the exploiter is first tried on planted leaks."""
        entries = self._entries()
        yardstick = self.running.measuring(self.planned)(entries) if entries else None
        standings = Standings(self.design, entries, rankings, yardstick)
        leading_arms = standings.arms_to_calibrate
        unchecked = [entry for entry in entries if entry.arm in leading_arms and not entry.judgement.is_calibrated]
        if not unchecked:
            return standings
        jobs = [replace(self.jobs[entry.arm, entry.seed], calibrates=True) for entry in unchecked]

        def progress(what: str, done: float | None) -> None:
            self.running.progress(f"Trying the exploiter on planted leaks, {what}", done)

        for error in carry_out_all(jobs, self.running.workers, progress).values():
            raise error
        return Standings(self.design, self._entries(), rankings)

    def _entries(self) -> list[Entry]:
        failed = {(failure.arm, failure.seed) for failure in self.failures}
        return [Entry.of(*key, job) for key, job in self.jobs.items() if key not in failed]

    def publish(self, standings: Standings, name_in_league: str | None = None) -> Finding:
        self.running.progress(f"Drawing the page of {name_in_league or 'the comparison'}", None)
        reuse = _reuse_in_words(self.folder, [self])
        finding = comparison(standings, self.running.sweep, self.failures, self.folder, reuse)
        if name_in_league is not None:
            finding = as_game_of_league(finding, name_in_league)
        publish(finding, self.folder, "compare", more={"compare.csv": tidy_csv(standings)}, force=self.running.force)
        return finding


def compare_in_one_game(planned: PlannedComparison, folder: Path, running: Running) -> Finding:
    with ExitStack() as stack:
        game = _Comparison(planned, folder, running, stack)
        game.announce("This comparison")
        _play([game], running)
        return game.publish(game.standings(rankings=1))


def compare_over_games(plans: Mapping[str, PlannedComparison], folder: Path, running: Running) -> Finding:
    kinds = kinds_of_payoffs(plans)
    rankings = count_rankings(list(kinds.values()))
    with opened_league_table(folder, list(plans)), ExitStack() as stack:
        _check_outputs(folder, force=running.force)
        games = {name: _Comparison(planned, folder_of(folder, name), running, stack) for name, planned in plans.items()}
        for name, game in games.items():
            game.announce(f"The comparison in {name}")
        _play(list(games.values()), running)
        results = {}
        for name, game in games.items():
            standings, planned = game.standings(rankings), game.planned
            figures = game.publish(standings, name).figures if standings.entries else {}
            results[name] = GameResult(standings, figures, kinds[name], planned.skipped, game.failures)
        finding = league_table(results, folder, _reuse_in_words(folder, list(games.values())))
        publish(finding, folder, "compare", more={"compare.csv": league_csv(results)}, force=running.force)
        return finding


def _play(games: Sequence[_Comparison], running: Running) -> None:
    """All games' runs share the workers. Each game is told of its failures."""
    runs = [(game, arm, seed) for seed in running.seeds for game in games for arm in game.design.arms]
    errors = carry_out_all([game.jobs[arm, seed] for game, arm, seed in runs], running.workers, running.progress)
    if len(errors) == len(runs):
        raise errors[0]
    for place, error in sorted(errors.items()):
        game, arm, seed = runs[place]
        game.failures.append(Failure(arm, seed, error))


def _check_outputs(folder: Path, *, force: bool) -> None:
    for name in ("compare.html", "compare.json", "compare.csv"):
        check_output(folder / name, force=force)


def _reuse_in_words(folder: Path, games: Sequence[_Comparison]) -> list[str]:
    reused = sum(game.reused for game in games)
    text = [f"{reused} of the runs were already in {folder}, and were not played again."] if reused else []
    if unchecked := dict.fromkeys(part for game in games for part in game.unchecked):
        text.append(
            f"They keep no digest of {' or '.join(unchecked)}. If you have edited that since, choose another --out."
        )
    return text
