"""Commands for Sum Poker."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from evolution.cli import options
from evolution.cli.output import say, tell
from evolution.cli.progress import metered
from evolution.cli.publishing import publish

commands = Typer(name="sum", help="Sum Poker: round robins, and hands to read.", no_args_is_help=True)


@commands.command()
def tournament(
    players: Annotated[
        list[str] | None, Argument(metavar="[PLAYER]...", help="Also FILE.py:Class. By default, the paper's twelve.")
    ] = None,
    games: options.Tournaments = None,
    refusal: Annotated[bool, Option("--refusal", help="A player who wins under 10% may leave the match.")] = False,
    seed: options.Seed = 0,
    config: options.Config = None,
    jobs: options.Jobs = None,
    out: options.OutFolder = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Everyone against everyone, with intervals, dollars and intransitive trios."""
    from evolution.files.outputs import check_page_folder
    from evolution.games.sum_poker import tournament as sum_tournament

    folder = out or Path("runs", "sum-tournament")
    check_page_folder(folder, "tournament", force=force)
    with metered(what="Playing"):
        finding = sum_tournament.tournament(
            players or (), games=games, seed=seed, may_refuse=refusal, config=config, jobs=jobs
        )
    tell(finding, as_json)
    publish(finding, folder, "tournament", force=force)


@commands.command()
def trace(
    first: options.Player,
    second: options.Player,
    start: Annotated[int, Option(help="The first hand to show, counted through the match.")] = 1,
    hands: Annotated[int, Option(help="How many to show.")] = 5,
    seed: options.Seed = 0,
    config: options.Config = None,
) -> None:
    """Hands of one match, in words."""
    from evolution.games.sum_poker import tournament as sum_tournament

    with metered(what="Playing"):
        lines = sum_tournament.trace(first, second, start=start, hands=hands, seed=seed, config=config)
    say(*lines)
