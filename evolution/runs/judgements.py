"""Judging a comparison's run from outside, and keeping what was found in its judged.json."""

import hashlib
import json
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel

from evolution.analysis.exploiter import invade
from evolution.analysis.invader_training import search_for
from evolution.analysis.planted_leaks import calibrate
from evolution.core.errors import validated
from evolution.core.intervals import Z95, Estimate
from evolution.core.players import Player
from evolution.core.seeds import Seed
from evolution.files import migrations
from evolution.files.disk import read_json, to_json, write_text
from evolution.files.run_folder import Run
from evolution.files.run_records import Result
from evolution.play.runner import GameRunner
from evolution.play.scoring import copies_get_par
from evolution.players.exports import from_document

FORMAT = 2
_SEARCHES_OF_FORMAT_1 = ("ga", "es")  # where another search suits a game, a judgement in that format is made again


class Judgement(BaseModel):
    """What the judge won against a run's result."""

    format: int = FORMAT
    mean: float
    low: float
    high: float
    is_copy: bool | None = None  # the exploiter found nothing, and played a copy of the result. None if not recorded
    gain: float  # over `target_payoff`
    gain_low: float
    gain_high: float
    target_payoff: float | None  # what the result gets among its own copies. An exact judge does not say
    error: float | None = None  # the largest standard error among the exploiter's tests, if it was recorded
    is_calibrated: bool = False  # the exploiter was tried on a leak that was planted in this result
    ceiling: float | None = None  # the most that the true gain can then be, if the exploiter found that leak
    digest: str = ""  # of the result and the judge

    @classmethod
    def of(cls, payoff: Estimate, gain: Estimate, target_payoff: float | None, is_copy: bool | None) -> "Judgement":
        return cls(**payoff.as_json(), **gain.named("gain"), target_payoff=target_payoff, is_copy=is_copy)

    @property
    def found_gain(self) -> float:
        """The gain if it is significant, and otherwise 0."""
        return self.gain if self.gain_low > 0 and not self.is_copy else 0.0


class Judge(NamedTuple):
    """The exact best response where the game has one, and otherwise an exploiter."""

    budget: int
    genome: str | None  # by default, the result's

    def stored_judgement(self, run: Run) -> Judgement | None:
        """The run's stored judgement, if this judge made it of this very result."""
        result = run.result
        if result.exploitability is not None:
            exact = Estimate.exact(result.exploitability)
            calibrated = {"is_calibrated": True, "ceiling": result.exploitability}
            return Judgement.of(exact, exact, None, is_copy=False).model_copy(update=calibrated)
        document = _read(run)
        is_current = (document.get("format"), document.get("digest")) == (FORMAT, self._digest(result))
        return validated(Judgement, document, str(_path(run))) if is_current else None

    def judge(self, run: Run, jobs: int, tick: Callable[..., None], *, calibrates: bool) -> None:
        """Add to the run's judged.json whatever it lacks."""
        arena, player = from_document(run.result.player, name="result", place=str(run.path))
        arena = arena.with_genome(self.genome or arena.genome)
        runner, seed = GameRunner(arena, jobs), Seed(run.manifest.config["evolution"]["seed"]) / "judge"
        fresh = min(self.budget, arena.games_to_score_invader)
        search: dict[str, Any] = {"budget": self.budget, "games_to_score": fresh, "progress": tick}
        judgement = self.stored_judgement(run) or self._from_an_earlier_release(run, runner, player, seed)
        if judgement is None:
            found = invade(runner, player, seed=seed, **search)
            judgement = Judgement.of(found.score.payoff, found.gain, found.target_payoff.mean, found.is_copy)
            judgement.error = found.error
            if stored := _read(run):
                write_text(run.path / "earlier" / _path(run).name, to_json(stored))
        if calibrates:
            gain, error = judgement.found_gain, judgement.error
            if error is None:  # the test that chose the invader had a tenth of the fresh games, or more
                error = (judgement.gain_high - judgement.gain) / Z95 * math.sqrt(10)
            calibration = calibrate(runner, player, gain=gain, error=error, seed=seed / "calibration", **search)
            judgement.is_calibrated = True
            if calibration:
                judgement.ceiling = judgement.gain_high / calibration.share_found if gain else calibration.planted
        write_text(_path(run), to_json(judgement.model_dump() | {"format": FORMAT, "digest": self._digest(run.result)}))

    def _from_an_earlier_release(self, run: Run, runner: GameRunner, player: Player, seed: Seed) -> Judgement | None:
        """A stored judgement that today's exploiter would have reached by the same search."""
        if search_for(runner.arena) not in _SEARCHES_OF_FORMAT_1:
            return None
        stored: dict[str, Any] | None = _read(run)
        if stored and stored.get("digest") != self._digest(run.result):
            arena, deals = runner.arena, seed / "par"
            stored = migrations.judgement(stored, arena.par, lambda: copies_get_par(runner, player, deals))
        return validated(Judgement, stored, str(_path(run))) if stored else None

    def _digest(self, result: Result) -> str:
        return hashlib.sha256(json.dumps([result.player, *self], sort_keys=True).encode()).hexdigest()


def _path(run: Run) -> Path:
    return run.path / "judged.json"


def _read(run: Run) -> dict[str, Any]:
    return read_json(_path(run)) if _path(run).exists() else {}
