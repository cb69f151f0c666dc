"""Commands that make runs and read them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

import evolution
from evolution.cli import options
from evolution.cli.output import answer, note, tell
from evolution.cli.progress import metered

if TYPE_CHECKING:
    from evolution import Run

commands = Typer()


@commands.command()
def evolve(
    game: Annotated[str | None, Argument(help="holdem (the default), kuhn, newman, sum, or an installed game.")] = None,
    config: options.Config = None,
    preset: Annotated[str | None, Option(help="Settings by name: paper.")] = None,
    method: Annotated[
        str | None,
        Option(
            help="sampling, fixed, hall-of-fame, nash-memory, league, pareto, pfsp, ipca, pdcoea, "
            "fitness-sharing or spatial."
        ),
    ] = None,
    optimiser: Annotated[
        str | None, Option(help="ga (the default), cma-es, es, map-elites or an installed one.")
    ] = None,
    matchmaking: Annotated[str | None, Option(help="In place of the method's own.")] = None,
    genome: options.Genome = None,
    against: options.Against = None,
    table: options.Table = None,
    start_from: Annotated[str | None, Option("--from", metavar="PLAYER", help="Seed the population.")] = None,
    population: Annotated[int | None, Option(help="Genomes in each role.")] = None,
    generations: Annotated[int | None, Option(help="Stop after so many.")] = None,
    budget: options.Budget = None,
    seed: Annotated[int | None, Option(help="One seed, one result. The default is 0.")] = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    out: options.OutFolder = None,
    plots: options.ImageFormat = "png",
    as_json: options.Json = False,
) -> None:
    """Evolve a player, and leave its history, plots and champion in a run folder."""
    arguments = options.for_python(locals())
    with metered(scheduler, what="Preparing the run") as meter:
        run = evolution.evolve(**arguments, progress=meter.follow_run)
    _show_result(run, as_json)


@commands.command()
def resume(
    run: options.RunFolder,
    generations: Annotated[int | None, Option(metavar="TOTAL", help="Extend the run to this many.")] = None,
    budget: options.Budget = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    plots: options.ImageFormat = "png",
    allow_changes: Annotated[bool, Option("--allow-changes", help="Go on though a part of yours has changed.")] = False,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Finish a stopped run, or extend a finished one."""
    arguments = options.for_python(locals())
    with metered(scheduler, what="Opening the run") as meter:
        finished = evolution.resume(**arguments, progress=meter.follow_run)
    _show_result(finished, as_json)


def _show_result(run: "Run", as_json: bool) -> None:
    from evolution.reporting.run_summary import result_section

    document = {"run": str(run.path), **run.result.model_dump(mode="json", exclude={"portrait"})}
    files = f"The champion is in {run.path / 'champion.json'}, and the pictures are in {run.path / 'plots'}."
    answer(as_json, document, [result_section(run), files])


@commands.command()
def plot(
    runs: Annotated[list[Path], Argument(metavar="RUN...", help="Runs, a comparison's folder, or a page.")],
    image_format: Annotated[str | None, Option("--format", help="png (the default), svg, pdf or jpg.")] = None,
    by: Annotated[str, Option(help="Along the x axis: generation or games.")] = "generation",
    panel: Annotated[
        str | None, Option(help="Only this: exploitability, local, diversity, sweep, map, a measure or an opponent.")
    ] = None,
    bare: Annotated[bool, Option("--bare", help="Leave out titles and captions, as for a paper.")] = False,
    out: Annotated[Path | None, Option(help="A folder, or one picture's file.")] = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Draw a run's pictures, finished or not, overlay several runs, or draw a page's pictures."""
    with metered(what="Drawing"):
        drawn = evolution.plot(runs, image_format=image_format, by=by, panel=panel, bare=bare, out=out, force=force)
    paths = list(map(str, drawn))
    answer(as_json, {"pictures": paths}, paths)


@commands.command("runs")
def list_runs(
    folder: Annotated[Path, Argument(help="Where to look.")] = Path("runs"), as_json: options.Json = False
) -> None:
    """List the runs in a folder."""
    tell(evolution.list_runs(folder), as_json)


@commands.command()
def report(
    run: options.RunFolder,
    budget: options.Budget = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Exploit and diagnose a run, and write it all as RUN/report.html."""
    with metered(what="Preparing the search for a leak") as meter:
        finding = evolution.report(run, budget=budget, seed=seed, jobs=jobs, progress=meter.step, force=force)
    tell(finding, as_json)


@commands.command()
def export(
    player: options.Player,
    export_format: Annotated[str | None, Option("--format", help="json (the default), csv, ranges or chart.")] = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="Write here instead of printing.")] = None,
    game: options.Game = None,
    config: options.Config = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Write a player out. JSON and CSV load again as a PLAYER."""
    export_format = export_format or ("json" if as_json else None)
    text = evolution.export(player, format=export_format, out=out, game=game, config=config, force=force)
    if out is None or as_json:
        print(text, end="")
    else:
        note(f"Wrote {out}")
