"""A finished run in words."""

from evolution.core.findings import Section, TextTable
from evolution.files.run_folder import Run
from evolution.files.run_records import BUDGET_SLACK, FinalScore, Manifest
from evolution.reporting.style_maps import map_sentences

MOST_GENES_SHOWN = 52


def result_section(run: Run, rescored: tuple[list[FinalScore], FinalScore | None] | None = None) -> Section:
    """`rescored` are `final_scores` to show in place of the stored ones."""
    result, display = run.result, run.manifest.display
    if rescored:
        result = result.model_copy(update={"scores": rescored[0], "over_tables": rescored[1]})
    par = f"{display.par:.2%}" if display.is_share else f"{display.par:g}"
    text = _missed_budget(run) + [
        f"The result's {display.payoff_name} against {score.against} is {score.summary}"
        + (f", where par is {par}." if display.has_par else ".")
        for score in ([result.over_tables] if result.over_tables else result.scores[:1])
    ]
    generations = "1 generation" if result.generations == 1 else f"{result.generations:,} generations"
    text.append(f"{generations} and {result.games:,} {display.game_name}s.")
    if len(genes := result.player["genes"]) <= MOST_GENES_SHOWN:
        text.append("Champion: " + ",".join(f"{gene:.4g}" for gene in genes))
    if members := result.player.get("mixture"):
        text.append(f"The run plays as a mixture of {len(members)} genomes.")
    if display.answer_note:
        text.append(display.answer_note)
    if result.exploitability is not None:
        text.append(f"Exploitability: {result.exploitability:.3g} {display.payoff_name}, exactly.")
    text += map_sentences(run)
    text += [f"Against {score.against}: {remark}" for score in result.scores for remark in score.remarks]
    roles = list(dict.fromkeys(role for score in result.scores for role in score.roles))
    rows = [
        [score.against, score.summary, *(score.roles.get(role, "") for role in roles), _met_in_selection(score)]
        for score in result.scores
    ]
    basis = "(exact)" if all(score.is_exact for score in result.scores) else "on fresh deals (95% interval)"
    overall = f"{display.payoff_name.capitalize()} {basis}"
    columns = ["Against", overall, *(f"As {role}" for role in roles), "Met in selection"]
    return Section(text=text, tables=[TextTable(columns=columns, rows=rows)] if rows else [])


def _met_in_selection(score: FinalScore) -> str:
    if score.share is not None:
        return f"yes, in {100 * score.share:.3g}% of the games"
    return "yes" if score.met_in_selection else "no"


def _missed_budget(run: Run) -> list[str]:
    """A run plays whole generations, and at least one."""
    result, budget = run.result, run.manifest.config["evolution"].get("budget")
    if not budget:
        return []
    each = result.games // result.generations
    is_over = result.games > budget
    is_short = budget - each - BUDGET_SLACK * budget < result.games < (1 - BUDGET_SLACK) * budget
    if not (is_over or is_short):
        return []
    return [
        f"The run played {result.games:,} {run.manifest.display.game_name}s, {'over' if is_over else 'under'} its "
        f"budget of {budget:,}, because one generation takes about {each:,}."
    ]


def game_in_words(manifest: Manifest) -> str:
    settings = manifest.display.settings or ", ".join(
        f"{key} {value}" for key, value in manifest.config["game"].items()
    )
    return f"The game is {manifest.game} ({settings})."


def opponents_in_words(manifest: Manifest) -> list[str]:
    return [f"The opponent {name}: {about}" for name, about in manifest.display.about.items()]
