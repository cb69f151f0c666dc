"""Methods side by side: the same seeds, the same budget, and a judge from outside the populations."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import Field

from evolution.analysis.exploiter import invade
from evolution.api.evolving import prepare, resume, start
from evolution.arena import Arena, Solvable
from evolution.content import Finding
from evolution.dealer import Dealer
from evolution.errors import InputError, validated
from evolution.methods import method_class
from evolution.plots.comparison import Entry, comparison
from evolution.plots.pages import publish
from evolution.seeds import Seed
from evolution.settings import MAX_GAMES, Count, Settings
from evolution.steps import Steps, silent
from evolution.storage.config import ConfigSource
from evolution.storage.exports import from_document
from evolution.storage.files import read_json, to_json, write_text
from evolution.storage.roster import PlayerSource
from evolution.storage.run_folder import Run, check_unused, locked


class _Terms(Settings):
    seeds: int = Field(strict=True, ge=2, le=1000)
    seed: int = Field(strict=True, ge=0, lt=2**62)
    budget: Count = Field(le=MAX_GAMES)
    judge_budget: Count = Field(le=MAX_GAMES)


def compare(
    methods: Sequence[str],
    *,
    game: str | None = None,
    config: ConfigSource = None,
    genome: str | None = None,
    against: Sequence[PlayerSource] = (),
    seeds: int = 5,
    seed: int = 0,
    budget: int | None = None,
    judge_budget: int | None = None,
    jobs: int | None = None,
    out: str | Path | None = None,
    progress: Steps = silent,
) -> Finding:
    """Run each method on `seeds` seeds from `seed` up, and judge each result by how exploitable it is.

    The same call again goes on from where it stopped. `against` is for the methods that need opponents.
    """
    if not methods or len(set(methods)) < len(methods):
        raise InputError("Name each method to compare once, such as: evopoker compare sampling league")
    launches: dict[str, dict[str, Any]] = {
        name: {"game": game, "config": config, "method": name, "genome": genome, "jobs": jobs}
        | {"against": against if method_class(name).uses_opponents else ()}
        for name in methods
    }
    first = max(methods, key=lambda name: method_class(name).uses_opponents)  # its opponents can tell the game
    if against and not method_class(first).uses_opponents:
        raise InputError(
            "None of these methods uses --against. Add fixed or pareto, or list opponents under [awareness]."
        )
    arena = prepare(**launches[first], numbers={}).config.arena
    budget = arena.games_to_compare if budget is None else budget
    judge_budget = min(budget, arena.games_to_exploit) if judge_budget is None else judge_budget
    terms = validated(
        _Terms, {"seeds": seeds, "seed": seed, "budget": budget, "judge_budget": judge_budget}, "The flags"
    )
    for launch in launches.values():
        launch["game"] = arena.name
    numbers = {"budget": budget, "seed": seed}
    plans = {name: prepare(**launch, numbers=numbers).config.tables() for name, launch in launches.items()}
    spec = json.loads(json.dumps({"game": arena.name, "judge_budget": judge_budget, "methods": plans}))
    name = "-".join(["compare", arena.name, hashlib.sha256(json.dumps(spec).encode()).hexdigest()[:8]])
    folder = Path("runs", name) if out is None else Path(out)

    with locked(_claim(folder, spec)):
        entries: dict[str, list[Entry]] = {method: [] for method in methods}
        for number in range(seeds):
            for place, method in enumerate(methods):
                what, done = f"{method}, seed {seed + number}", (number + place / len(methods)) / seeds
                bout = _Bout(Run(folder / f"{method}-{seed + number}"), arena, terms, seed + number, jobs)
                entries[method].append(
                    bout.entry(launches[method], lambda *_, what=what, done=done: progress(what, done))
                )
        finding = comparison(entries, Run(folder / f"{methods[0]}-{seed}").manifest.display, terms.model_dump())
        finding.figures["page"] = str(folder / "compare.html")
        publish(finding.page, folder, "compare", finding.figures)
    return finding


def _claim(folder: Path, spec: dict[str, Any]) -> Path:
    marker = folder / "terms.json"
    if not marker.exists():
        check_unused(folder)
        write_text(marker, to_json({"format": 1, **spec}))
    elif read_json(marker) != {"format": 1, **spec}:
        raise InputError(f"{folder} holds a comparison on other terms. Repeat its command, or choose another --out.")
    return folder


@dataclass(frozen=True)
class _Bout:
    """One method on one seed."""

    run: Run
    arena: Arena
    terms: _Terms
    seed: int
    jobs: int | None

    def entry(self, launch: dict[str, Any], tick: Any) -> Entry:
        if (self.run.path / "run.json").exists():
            resume(self.run, jobs=self.jobs, plots=None, progress=tick)
        else:
            start(prepare(**launch, numbers={"budget": self.terms.budget, "seed": self.seed}), self.run, tick)
        return Entry(self.run.history(), self._judged(tick))

    def _judged(self, tick: Any) -> float:
        result, path = self.run.result, self.run.path / "judged.json"
        if isinstance(self.arena, Solvable):
            return float(result.exploitability or 0)
        if not path.exists():
            arena, player = from_document(result.player, name="result", place=str(self.run.path))
            budget, seed = self.terms.judge_budget, Seed(self.seed) / "judge"
            fresh = min(budget, arena.games_to_score_invader)
            invasion = invade(
                Dealer(arena, self.jobs), player, budget=budget, seed=seed, games_to_score=fresh, progress=tick
            )
            write_text(path, to_json({"format": 1, **invasion.score.payoff.as_json()}))
        return float(read_json(path)["mean"])
