"""Whether a run ended better than it began, by the yardstick that it was run for."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from scipy.special import ndtri

from evolution.analysis.cross_play import cross_play
from evolution.core.arena import Arena, Score
from evolution.core.findings import Finding, Section
from evolution.core.intervals import Z95, Estimate, difference, mean_of
from evolution.core.players import Player
from evolution.core.seeds import Seed
from evolution.core.text import listed
from evolution.files.run_folder import Run
from evolution.play.runner import GameRunner
from evolution.players.loading import short_names
from evolution.runs.config import Config
from evolution.runs.final_scores import fresh_scores

_ROUNDING = 1e-9
_POWER = 0.8
_MOST_LISTED = 6  # opponents in one sentence


class _Change(NamedTuple):
    """The change in the payoff against one opposition, from the first generation to the result."""

    against: str
    before: float
    after: float
    change: Estimate

    @property
    def sign(self) -> int:
        """1 or -1 if the change's interval leaves out 0, and otherwise 0."""
        rounding = _ROUNDING * max(abs(self.before), abs(self.after))
        return (self.change.low > rounding) - (self.change.high < -rounding)

    def in_words(self, arena: Arena) -> str:
        course = f"from {arena.show(self.before)} to {arena.show(self.after)} against {self.against}"
        return f"{course}, a change of {arena.show_estimate(self.change)}"


def improvement(
    run: Run, config: Config, runner: GameRunner, result: Player, scores: Mapping[str, Score], *, games: int, seed: Seed
) -> Finding:
    """Say whether a run improved against the opponents that it trained on. With none, judge it by exact exploitability,
    or else by the global tests' opponents, or else by its first generation. `scores` are the result's `fresh_scores`.

    The figure `improved` is True, False if it got worse or stood still, and None if that is unclear or mixed.
    """
    if run.result.generations < 2:
        return _finding(None, "The run has one generation, so there is no start to set its result against.")
    exploitability = run.history()["exploitability"]
    if not config.opponents and run.result.exploitability is not None and not np.isnan(exploitability[0]):
        return _by_exploitability(run, round(float(exploitability[0]), 12), round(run.result.exploitability, 12))
    start = Player("its first generation", run.parents(1))
    if not scores:
        return _by_cross_play(runner, start, result, games // 3, seed)
    return _by_opponents(config, fresh_scores(config, runner, start, deals="first generation"), scores)


def _finding(has_improved: bool | None, text: str, **more: Any) -> Finding:
    return Finding.of({"improved": has_improved, "changes": [], **more}, "Improvement", Section(text=[text]))


def _by_exploitability(run: Run, first: float, last: float) -> Finding:
    unit = run.manifest.display.payoff_name
    if abs(last - first) <= _ROUNDING:
        return _finding(False, f"The run did not improve: its exploitability began and ended at {last:.3g} {unit}.")
    verdict, move = ("improved", "fell") if last < first else ("got worse", "rose")
    course = f"from {first:.3g} after the first generation to {last:.3g} {unit}"
    return _finding(last < first, f"The run {verdict}: its exploitability {move} {course}, exactly.")


def _by_cross_play(runner: GameRunner, start: Player, result: Player, games: int, seed: Seed) -> Finding:
    """Judge a run that has no outside yardstick: its start and its result each play at a table of the other."""
    arena, table = runner.arena, cross_play(runner, [start, result], games=games, seed=seed)
    edge, rounding = table.mean_edge(np.array([1]), np.array([0])), table.rounding[1, 0]
    lead = f"{arena.show_estimate(edge)} in {arena.payoff_name}"
    evidence = f"its result has an edge of {lead} over its first generation."
    if edge.low > rounding or edge.high < -rounding:
        return _finding(edge.mean > 0, f"The run {'improved' if edge.mean > 0 else 'got worse'}: {evidence}")
    return _not_improved(arena, evidence, edge.error)


def _by_opponents(config: Config, before: Mapping[str, Score], after: Mapping[str, Score]) -> Finding:
    """Judge a run by whether each payoff's change has an interval that leaves out 0. The intervals hold together at 95%."""
    arena, weights = config.arena, config.plan.table_weights
    payoffs = {name: (before[name].payoff, after[name].payoff) for name in after}
    labels = dict(zip(after, short_names(arena, list(after)), strict=True))
    yardstick = list(dict.fromkeys(config.plan.opponent_names)) or list(after)
    if len(weights) > 1:  # it trained for their weighted mean
        shares, drawn = [weight / sum(weights.values()) for weight in weights.values()], config.opponents[0].name
        first, last = (mean_of([scores[name].payoff for name in weights], shares) for scores in (before, after))
        payoffs[drawn], labels[drawn], yardstick = (first, last), drawn, [drawn]
    widening = float(ndtri(1 - 0.025 / len(yardstick))) / Z95
    changes = {
        name: _Change(labels[name], first.mean, last.mean, difference(last, first).widened(widening))
        for name, (first, last) in payoffs.items()
    }
    decisive = [changes[name] for name in yardstick]
    others = [change for name, change in changes.items() if name not in yardstick]
    evidence = f"from the first generation to the result, its {arena.payoff_name} went {_in_words(arena, decisive)}."
    if others:
        evidence += f" It also went {_in_words(arena, others)}."
    figures = [change._asdict() | {"change": change.change.as_json()} for change in changes.values()]
    better, worse = ([change.against for change in decisive if change.sign == sign] for sign in (1, -1))
    if not (better or worse):
        return _not_improved(arena, evidence, max(change.change.error for change in decisive), changes=figures)
    moves = {"improved": better, "got worse": worse}
    is_alone = len(better) == len(changes) or len(worse) == len(changes)
    verdict = " and ".join(
        move + ("" if is_alone else f" against {listed(names)}") for move, names in moves.items() if names
    )
    return _finding(None if better and worse else bool(better), f"The run {verdict}: {evidence}", changes=figures)


def _in_words(arena: Arena, changes: list[_Change]) -> str:
    clauses = [change.in_words(arena) for change in changes[:_MOST_LISTED]]
    return "; ".join(clauses) + (f"; and {len(changes) - _MOST_LISTED} more" if len(changes) > _MOST_LISTED else "")


def _not_improved(arena: Arena, evidence: str, error: float, **more: Any) -> Finding:
    if not error:
        return _finding(False, f"The run did not improve: {evidence}", **more)
    least = arena.show((Z95 + float(ndtri(_POWER))) * error)
    text = f"The run is not shown to have improved: {evidence} A gain of {least} would probably have shown."
    return _finding(None, text, **more)
