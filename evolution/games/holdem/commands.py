"""Commands for a Hold'em player."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from evolution.cli import options
from evolution.cli.output import note, tell

commands = Typer()
Range = Annotated[str, Argument(metavar="RANGE", help="Such as 'QQ+, AKs:0.5' or AhKd.")]


@commands.command()
def ranges(
    player: options.Player,
    stacks: Annotated[str, Option(metavar="A,B,C", help="Before posting, in order of action, the big blind last.")],
    level: Annotated[int, Option(help="From 1.")] = 1,
    after: Annotated[str, Option(metavar="fold,push", help="The actions so far.")] = "",
    config: options.Config = None,
    as_json: options.Json = False,
) -> None:
    """What a Hold'em player goes all-in with in one spot."""
    from evolution.cli.progress import metered
    from evolution.games.holdem.spots import read_spot, spot_range

    with metered(what="Asking the player"):
        finding = spot_range(player, read_spot(level, stacks, after), config)
    if as_json and "warning" in finding.figures:
        note(f"Warning: {finding.figures['warning']}")
    tell(finding, as_json)


@commands.command()
def equity(first: Range, second: Range, config: options.Config = None, as_json: options.Json = False) -> None:
    """One range's exact share of an all-in pot against another."""
    from evolution.games.holdem import spots
    from evolution.runs.config_file import read_config

    read_config(config)  # no structure changes an equity, but a bad file is still an error
    finding = spots.equity(first, second)
    tell(finding, as_json)


@commands.command("heads-up")
def heads_up(
    stack: Annotated[float, Option(metavar="BIG_BLINDS", help="The smaller stack, before posting.")],
    ante: Annotated[float, Option(metavar="BIG_BLINDS", help="Each player's.")] = 0,
    player: Annotated[str | None, Option("--player", metavar="PLAYER", help="Also measure this player's gap.")] = None,
    level: Annotated[int | None, Option(help="The level at which to ask the player.")] = None,
    config: options.Config = None,
    as_json: options.Json = False,
) -> None:
    """The equilibrium of one heads-up hand of all-in or fold."""
    from evolution.cli.progress import metered
    from evolution.games.holdem import spots

    with metered(what="Solving"):
        finding = spots.heads_up(stack, ante, player, level, config)
    tell(finding, as_json)


@commands.command()
def history(
    player: options.Player,
    out: Annotated[Path, Option(metavar="FILE.phhs", help="Where to write.")],
    against: options.Against = None,
    tournaments: Annotated[int, Option(help="Tournaments to play.")] = 1,
    seed: options.Seed = 0,
    config: options.Config = None,
    as_json: options.Json = False,
) -> None:
    """Write tournaments as PHH hand histories."""
    from evolution.cli.progress import metered
    from evolution.games.holdem.histories import write_history

    with metered(what="Writing hands"):
        finding = write_history(player, against or (), tournaments=tournaments, seed=seed, config=config, out=out)
    tell(finding, as_json)
