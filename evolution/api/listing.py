"""Listing a folder of runs."""

from pathlib import Path

from evolution.core.errors import InputError
from evolution.core.findings import Finding, Section, TextTable
from evolution.runs.finding_runs import runs_in


def list_runs(folder: str | Path = "runs") -> Finding:
    """List the runs in a folder and up to three folders below it. It is the command `runs`.

    Args:
        folder: Where to look.

    Returns:
        A finding with `runs`, each with its `path`, `game`, `method`, `seed`, `generations` and `finished`,
        and with any that cannot be read under `damaged`.

    Raises:
        InputError: There is no such folder.

    Example:
        >>> _ = evolve("kuhn", generations=2, out="mine/first", plots=None)
        >>> [(run["game"], run["generations"]) for run in list_runs("mine").figures["runs"]]
        [('kuhn', 2)]
    """
    found, damaged = [], []
    for run in runs_in(Path(folder)):
        try:
            settings = run.manifest.config.get("evolution", {})
            facts = {"game": run.manifest.game, "method": settings.get("method"), "seed": settings.get("seed")}
            found.append({"path": str(run.path), **facts, "generations": run.generations, "finished": run.is_finished})
        except InputError as error:
            damaged.append({"path": str(run.path), "error": str(error)})
    shown = ("path", "game", "method", "seed", "generations")
    rows = [[*(str(facts[key]) for key in shown), "yes" if facts["finished"] else "no"] for facts in found]
    text = [f"{folder} holds {len(found)} {'run' if len(found) == 1 else 'runs'}."]
    text += [f"Left out: {fault['error']}" for fault in damaged]
    table = TextTable(columns=[*map(str.capitalize, shown), "Finished"], rows=rows)
    return Finding.of({"runs": found, "damaged": damaged}, "Runs", Section(text=text, tables=[table] if rows else []))
