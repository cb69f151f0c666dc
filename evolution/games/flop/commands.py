"""Commands for Flop Hold'em."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from evolution.cli import options
from evolution.cli.output import tell

commands = Typer(
    name="flop", help="Flop Hold'em: what a player does with a hand, and hands to read.", no_args_is_help=True
)


@commands.command()
def ask(
    player: options.Player,
    hand: Annotated[str, Argument(metavar="HAND", help="Two cards, such as AhKd. Before the flop, also AKo or 77.")],
    board: Annotated[str, Option(metavar="CARDS", help="The flop, such as 2c7dKh.")] = "",
    betting: Annotated[
        str, Option(help="So far: c checks or calls, r bets or raises, and / is the flop, as in rc/cr.")
    ] = "",
    as_json: options.Json = False,
) -> None:
    """How often a player folds, calls and raises with a hand, a board and the betting so far."""
    from evolution.cli.progress import metered
    from evolution.games.flop import asking

    with metered(what="Asking the player"):
        finding = asking.ask(player, hand, board=board, betting=betting)
    tell(finding, as_json)


@commands.command()
def history(
    player: options.Player,
    against: Annotated[str, Option(metavar="PLAYER", help="The opponent.")],
    out: Annotated[Path, Option(metavar="FILE.phhs", help="Where to write.")],
    hands: Annotated[int, Option("--hands", "--games", help="Hands to play.")] = 100,
    seed: options.Seed = 0,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Write hands as PHH hand histories."""
    from evolution.cli.progress import metered
    from evolution.games.flop.histories import write_history

    with metered(what="Writing hands"):
        finding = write_history(player, against, hands=hands, seed=seed, out=out, force=force)
    tell(finding, as_json)
