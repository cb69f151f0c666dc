"""One page that tells the story of a run."""

from functools import partial
from pathlib import Path

from evolution.api.arguments import public
from evolution.api.exploiting import SearchBudget, bound_in_words, invaders_arena, search_rehearsals, weakness
from evolution.core.abilities import HasExplorer
from evolution.core.arena import Arena
from evolution.core.errors import validated
from evolution.core.findings import Finding, Section, TextTable
from evolution.core.progress import OnProgress, silent
from evolution.core.seeds import Seed
from evolution.files.outputs import check_output, start_record
from evolution.files.run_folder import Run
from evolution.play.rehearsals import compiling_ahead
from evolution.play.runner import GameRunner
from evolution.players.exports import from_document
from evolution.reporting.diagnostics import diagnose
from evolution.reporting.improvement import improvement
from evolution.reporting.pages import write_page
from evolution.reporting.role_gains import estimate_in, weakest_role
from evolution.reporting.run_pictures import history_pictures
from evolution.reporting.run_summary import opponents_in_words, result_section
from evolution.reporting.style_maps import best_styles, map_sections
from evolution.runs.digests import changed_since, in_words
from evolution.runs.final_scores import final_scores, fresh_scores
from evolution.runs.launching import stored_config, with_stored_players

_ROUNDING = 1e-9


@public
def report(
    run: str | Path | Run,
    *,
    budget: int | None = None,
    seed: int = 0,
    jobs: int | None = None,
    progress: OnProgress = silent,
    force: bool = False,
) -> Finding:
    """Exploit and diagnose a finished run, and write it all as `report.html` in its folder.

    Args:
        run: A run, or its folder.
        budget: Games for the exploiter, as many again for the diagnostics, and a quarter to tell whether the run
            improved. By default, as many as the run itself played, up to half of what `exploit` does.
        seed: One seed gives one result.
        jobs: Workers. By default, one a core.
        progress: Called with a description and the share done.
        force: Replace a file even if it was edited, or evopoker did not write it.

    Returns:
        A finding with the page's path (`report`), whether the run `improved` (None if that is unclear) with the
        `changes` against each opponent, the `verdict` of generation against generation, and the exploiter's figures (`exploit`).

    Raises:
        InputError: The run has not finished, or one of its parts is not registered.

    Example:
        >>> Path(report(evolve("kuhn", generations=2, plots=None)).figures["report"]).name
        'report.html'
    """
    run = Run(run)
    result, config = run.result, stored_config(run)
    arena, player = from_document(result.player, name="the run's player", place=str(run.path / "result.json"))
    invaders = invaders_arena(arena, player)
    if budget is None:
        budget = min(max(result.games, invaders.games_to_exploit // 20), invaders.games_to_exploit // 2)
    validated(SearchBudget, {"budget": budget, "seed": seed}, "The flags")
    start_record(run.path)
    check_output(run.path / "report.html", force=force)
    source, fresh = Seed(seed) / "report", min(budget, invaders.games_to_score_invader)
    exploiter = GameRunner(invaders, jobs)
    with compiling_ahead(exploiter, partial(search_rehearsals, exploiter, player)):
        leak = weakness(
            exploiter, player, budget=budget, seed=source / "exploit", games_to_score=fresh, progress=progress
        )
    progress("Playing generation against generation", None)
    diagnostics = diagnose(run, games=budget, seed=source / "diagnostics", jobs=jobs)
    progress("Playing the result and the first generation", None)
    config = with_stored_players(run, config)
    runner = GameRunner(config.arena, jobs)
    scores = fresh_scores(config, runner, player)  # the verdict and the table below it show these same figures
    improved = improvement(run, config, runner, player, scores, games=budget // 4, seed=source / "improvement")
    answers = [*best_styles(run), str(improved), _beatability(invaders, leak), *weakest_role(invaders, leak.figures)]

    settings = [
        [f"[{name}]", key, str(value)] for name, table in config.tables().items() for key, value in table.items()
    ]
    versions = ", ".join(f"{package} {version}" for package, version in run.manifest.versions.items())
    what = f"{arena.genome.capitalize()} for {arena.name} ({arena}), evolved by {config.plan.method} from seed {config.plan.seed}."
    summary, outdated = result_section(run, final_scores(config, scores)), []
    if changes := changed_since(run.manifest):
        outdated = [
            f"Since this run, {in_words(changes)}. Its champion and curves are from before that, and the rest from after."
        ]
    beatable, *other_judges = leak.page.sections
    judgements = [
        beatable.model_copy(update={"title": "How beatable it is"}),
        *other_judges,
        *diagnostics.page.sections,
    ]
    page, details = run.path / "report.html", [line for line in summary.text if line not in answers]
    details += [what, *run.manifest.changes, *opponents_in_words(run.manifest)]
    judged = [line for section in judgements for line in section.text if line not in answers]
    finding = Finding.of(
        {"report": str(page), "exploit": leak.figures | {"invader": None}, **diagnostics.figures, **improved.figures},
        f"Run {run.path.resolve().name}",
        Section(text=[*answers, *outdated], answers=len(answers)),
        Section(title="Result", text=details, tables=summary.tables),
        *map_sections(run),
        Section(title="Curves", pictures=history_pictures(run)),
        *judgements,
        result.portrait.model_copy(update={"title": "The champion"}),
        *(arena.explorer(player) if isinstance(arena, HasExplorer) else []),
        Section(
            title="What was run",
            text=[f"Rules version {run.manifest.rules_version}; {versions}."],
            tables=[TextTable(columns=["Table", "Setting", "Value"], rows=settings)],
        ),
        summary=[*answers, *outdated, *judged, f"Wrote {page}"],
    )
    write_page(finding.page, page, force=force)
    return finding


def _beatability(arena: Arena, leak: Finding) -> str:
    figures = leak.figures
    if "exploitability" in figures:
        if figures["exploitability"] < _ROUNDING:
            return "Its result cannot be beaten: a best response gains nothing, exactly."
        return f"Its result can be beaten: a best response gains exactly {figures['exploitability']:.3g} {arena.payoff_name}."
    gain = estimate_in(figures, "gain")
    is_copy = figures["invader"] is None and figures["built_in_invader"] is None
    if gain.low > 0 and not is_copy:
        return (
            f"Its result can be beaten: an invader gains {arena.show_estimate(gain)} in {arena.payoff_name} over the "
            "result's own copies, and a better one may gain more."
        )
    return f"The exploiter found no invader that beats its result. {bound_in_words(arena, figures['missable'])}"
