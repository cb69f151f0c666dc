"""One page that tells the story of a run."""

from pathlib import Path

from evolution.api.diagnosing import diagnose
from evolution.api.evolving import stored_config
from evolution.api.exploiting import Search, weakness
from evolution.content import Finding, Section, Table
from evolution.dealer import Dealer
from evolution.errors import validated
from evolution.plots.pages import write_page
from evolution.plots.run_figures import history_figures
from evolution.plots.run_summary import result_section
from evolution.seeds import Seed
from evolution.steps import Steps, silent
from evolution.storage.exports import from_document
from evolution.storage.run_folder import Run


def report(
    run: str | Path | Run,
    *,
    budget: int | None = None,
    seed: int = 0,
    jobs: int | None = None,
    progress: Steps = silent,
) -> Finding:
    """Write `report.html` in a finished run's folder.

    The exploiter trains for `budget` games, and the diagnostics play as many again. By default that is as many
    as the run itself played, up to half of what `exploit` does.
    """
    run = Run(Path(run))
    result, config = run.result, stored_config(run)
    arena, player = from_document(result.player, name="the run's player", place=str(run.path / "result.json"))
    if budget is None:
        budget = min(max(result.games, arena.games_to_exploit // 20), arena.games_to_exploit // 2)
    validated(Search, {"budget": budget, "seed": seed}, "The flags")
    source, fresh = Seed(seed) / "report", min(budget, arena.games_to_score_invader)
    leak = weakness(
        Dealer(arena, jobs), player, budget=budget, seed=source / "exploit", games_to_score=fresh, progress=progress
    )
    progress("Playing generation against generation", None)
    diagnostics = diagnose(run, games=budget, seed=source / "diagnostics", jobs=jobs)

    settings = [
        [f"[{name}]", key, str(value)] for name, table in config.tables().items() for key, value in table.items()
    ]
    versions = ", ".join(f"{package} {version}" for package, version in run.manifest.versions.items())
    what = f"{arena.genome.capitalize()} for {arena.name} ({arena}), evolved by {config.plan.method} from seed {config.plan.seed}."
    summary = result_section(run)
    finding = Finding.of(
        {"report": str(run.path / "report.html"), "exploit": leak.figures | {"invader": None}, **diagnostics.figures},
        f"Run {run.path.resolve().name}",
        Section(title="Result", text=[what, *summary.text], tables=summary.tables),
        Section(title="Curves", figures=history_figures(run)),
        result.portrait.model_copy(update={"title": "The champion"}),
        *arena.explorer(player),
        leak.page.sections[0].model_copy(update={"title": "How beatable it is"}),
        *diagnostics.page.sections,
        Section(
            title="What was run",
            text=[f"Rules version {run.manifest.rules_version}; {versions}."],
            tables=[Table(columns=["Table", "Setting", "Value"], rows=settings)],
        ),
    )
    write_page(finding.page, run.path / "report.html")
    return finding
