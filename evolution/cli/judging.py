"""Commands that measure players."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import evolution
from evolution.cli import options
from evolution.cli.output import answer, publish

commands = Typer()


@commands.command()
def evaluate(
    player: options.Player,
    against: options.Against = None,
    tournaments: options.Tournaments = None,
    seed: options.Seed = 0,
    game: options.Game = None,
    config: options.Config = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Score a player against given opponents, with a 95% interval."""
    from evolution.cli.progress import metered

    with metered(scheduler) as meter:
        meter.step("Playing", None)
        result = evolution.evaluate(
            player, against=against or (), tournaments=tournaments, seed=seed, game=game, config=config, jobs=jobs
        )
    answer(as_json, result.figures, result.page.sections)


@commands.command()
def exploit(
    player: options.Player,
    genome: options.Genome = None,
    budget: options.Budget = None,
    seed: options.Seed = 0,
    game: options.Game = None,
    config: options.Config = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """How beatable a player is: exactly, or by training an invader."""
    from evolution.cli.progress import metered

    with metered(scheduler) as meter:
        finding = evolution.exploit(
            player, genome=genome, budget=budget, seed=seed, game=game, config=config, jobs=jobs, progress=meter.step
        )
    answer(as_json, finding.figures, finding.page.sections)


@commands.command()
def compare(
    methods: Annotated[list[str], Argument(metavar="METHOD...")],
    seeds: Annotated[int, Option(help="Runs of each method.")] = 5,
    budget: options.Budget = None,
    judge_budget: Annotated[int | None, Option(metavar="GAMES", help="The exploiter's, for each run.")] = None,
    against: options.Against = None,
    genome: options.Genome = None,
    seed: options.Seed = 0,
    game: options.Game = None,
    config: options.Config = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    out: options.OutFolder = None,
    as_json: options.Json = False,
) -> None:
    """Compare methods over seeds at equal budgets. Repeat the command to resume it."""
    from evolution.cli.progress import metered

    with metered(scheduler) as meter:
        finding = evolution.compare(
            methods,
            game=game,
            config=config,
            genome=genome,
            against=against or (),
            seeds=seeds,
            seed=seed,
            budget=budget,
            judge_budget=judge_budget,
            jobs=jobs,
            out=out,
            progress=meter.follow_comparison,
        )
    answer(as_json, finding.figures, [*finding.page.sections, f"The curves are in {finding.figures['page']}."])


@commands.command()
def players(game: options.Game = None, config: options.Config = None, as_json: options.Json = False) -> None:
    """List the built-in players."""
    from evolution.content import Table
    from evolution.registry import game_names, make_arena
    from evolution.storage.config import read_config

    read_config(config)
    rows = [
        [name, player, about]
        for name in ([game] if game else game_names())
        for player, about in make_arena(name).built_in().items()
    ]
    document = {"players": [dict(zip(("game", "name", "about"), row, strict=True)) for row in rows]}
    answer(as_json, document, [Table(columns=["Game", "Player", "About"], rows=rows)])


@commands.command()
def reproduce(
    paper: Annotated[str, Argument(help="thompson, prisner, larkey, newman or lazaric.")],
    quick: Annotated[bool, Option("--quick", help="Smaller samples, and so wider intervals.")] = False,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    out: options.OutFolder = None,
    as_json: options.Json = False,
) -> None:
    """Compute a paper's figures, and set them beside the printed ones."""
    from evolution.cli.progress import metered

    with metered() as meter:
        finding = evolution.reproduce(paper, quick=quick, seed=seed, jobs=jobs, progress=meter.step)
    answer(as_json, finding.figures, finding.page.sections[:1])
    publish(finding, out or Path("runs", paper), paper)
