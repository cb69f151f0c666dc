"""Commands that measure players."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import evolution
from evolution.cli import options
from evolution.cli.failures import FAULT
from evolution.cli.output import answer, tell
from evolution.cli.progress import metered
from evolution.cli.publishing import publish

commands = Typer()


@commands.command()
def evaluate(
    player: options.Player,
    against: options.Against = None,
    table: options.Table = None,
    versus: Annotated[str | None, Option(metavar="PLAYER", help="A second player, on the same deals.")] = None,
    tournaments: options.Tournaments = None,
    precision: Annotated[str | None, Option(metavar="0.1%", help="Play until the interval is ± this.")] = None,
    raw: options.Raw = False,
    seat: Annotated[int | None, Option(help="The starting stack to take, from 1. By default, each in turn.")] = None,
    seed: options.Seed = 0,
    game: options.Game = None,
    config: options.Config = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Score a player against given opponents, with a 95% interval."""
    arguments = options.for_python(locals())
    with metered(scheduler, what="Playing"):
        result = evolution.evaluate(**arguments)
    tell(result, as_json)


@commands.command("round-robin")
def round_robin(
    players: Annotated[list[str], Argument(metavar="PLAYER...", help=options.PLAYER_HELP)],
    tournaments: options.Tournaments = None,
    raw: options.Raw = False,
    seed: options.Seed = 0,
    game: options.Game = None,
    config: options.Config = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    out: options.OutFolder = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Play each player at a table of each, and draw the heat map."""
    arguments = options.for_python(locals(), "out", "force")
    from evolution.files.outputs import check_page_folder

    folder = out or Path("runs", "round-robin")
    check_page_folder(folder, "round-robin", force=force)
    with metered(scheduler, what="Loading the players") as meter:
        finding = evolution.round_robin(**arguments, progress=meter.step)
    tell(finding, as_json)
    publish(finding, folder, "round-robin", force=force)


@commands.command()
def exploit(
    player: options.Player,
    genome: options.Genome = None,
    budget: options.Budget = None,
    values: Annotated[
        bool, Option("--values", help="Judge `solve --values` with this run, in Hold'em at three seats.")
    ] = False,
    seed: options.Seed = 0,
    game: options.Game = None,
    config: options.Config = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """How beatable a player is: exactly, or by training an invader."""
    arguments = options.for_python(locals())
    with metered(scheduler, what="Preparing the search for a leak") as meter:
        finding = evolution.exploit(**arguments, progress=meter.step)
    tell(finding, as_json)


@commands.command()
def compare(
    methods: Annotated[
        list[str] | None, Argument(metavar="[METHOD]...", help="Or give --config arms or a sweep.")
    ] = None,
    seeds: Annotated[int | None, Option(help="Runs of each arm. By default, the file's or 5.")] = None,
    budget: options.Budget = None,
    judge_budget: Annotated[int | None, Option(metavar="GAMES", help="The exploiter's, for each run.")] = None,
    rank_by: Annotated[
        str | None, Option(metavar="YARDSTICK", help="exploitability, cross-play, an opponent or a measure.")
    ] = None,
    lower_is_better: Annotated[bool, Option("--lower-is-better", help="For a measure.")] = False,
    against: options.Against = None,
    table: options.Table = None,
    genome: options.Genome = None,
    seed: options.Seed = 0,
    game: Annotated[list[str] | None, Option(help="The game. Repeat it for a league table of several.")] = None,
    config: options.Config = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    out: options.OutFolder = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Compare methods or settings over seeds. Repeat the command to resume it, or to add seeds, arms or games."""
    arguments = options.for_python(locals())
    with metered(scheduler, what="Checking every arm's settings") as meter:
        finding = evolution.compare(**arguments, progress=meter.follow_comparison)
    tell(finding, as_json)
    if finding.figures["failed"]:
        raise SystemExit(FAULT)


@commands.command()
def players(game: options.Game = None, config: options.Config = None, as_json: options.Json = False) -> None:
    """List the built-in players."""
    from evolution.core.findings import TextTable
    from evolution.core.registry import all_parts, make_arena
    from evolution.files.config_file import read_config

    read_config(config)
    rows = [
        [name, player, about]
        for name in ([game] if game else dict(all_parts("game")))
        for player, about in make_arena(name).built_in().items()
    ]
    document = {"players": [dict(zip(("game", "name", "about"), row, strict=True)) for row in rows]}
    answer(as_json, document, [TextTable(columns=["Game", "Player", "About"], rows=rows)])


@commands.command()
def reproduce(
    paper: Annotated[str, Argument(help="thompson, prisner, larkey, newman or lazaric.")],
    quick: Annotated[bool, Option("--quick", help="Smaller samples, and so wider intervals.")] = False,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    out: options.OutFolder = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Compute a paper's figures, and set them beside the printed ones."""
    from evolution.files.outputs import check_page_folder

    check_page_folder(out or Path("runs", paper), paper, force=force)
    with metered(what="Reproducing the paper") as meter:
        finding = evolution.reproduce(paper, quick=quick, seed=seed, jobs=jobs, progress=meter.step)
    tell(finding, as_json)
    publish(finding, out or Path("runs", paper), paper, force=force)
