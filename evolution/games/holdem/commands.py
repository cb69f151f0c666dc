"""Commands for a Hold'em player."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from evolution.cli import options
from evolution.cli.output import note, tell
from evolution.cli.progress import metered

commands = Typer()
Stacks = Annotated[
    str | None,
    Option(metavar="A,B,C", help="Before posting, in order of action, the big blind last. Chips, 96k or 7.5bb."),
]
Payouts = Annotated[
    str | None,
    Option(
        metavar="50,30,20", help='The prizes that are left, from first place down. Also "1: 50; 2-3: 25", or a sheet.'
    ),
]
Hand = Annotated[
    str | None, Option(metavar="AKs", help="Say what to do with this hand. Also AhKd, or AK for both kinds.")
]
Values = Annotated[
    str | None, Option(metavar="RUN", help="Value stacks by this run's own play, in its structure, and not by ICM.")
]
HandsLeft = Annotated[int | None, Option(metavar="N", help="With --values: hands until the blinds rise.")]
Seat = Annotated[
    str | None, Option(metavar="BTN", help="With --values: who has the run's edge over its field. Also a number.")
]


@commands.command()
def ranges(
    player: options.Player,
    stacks: Stacks = None,
    level: Annotated[int, Option(help="From 1.")] = 1,
    after: Annotated[str, Option(metavar="fold,push", help='The actions so far, or seats: "BB facing CO".')] = "",
    hand: Hand = None,
    config: options.Config = None,
    as_json: options.Json = False,
) -> None:
    """What a Hold'em player goes all-in with in one spot."""
    from evolution.games.holdem.advice.ranges import ranges

    with metered(what="Asking the player"):
        finding = ranges(player, stacks, level, after, config, hand=hand)
    if as_json and "warning" in finding.figures:
        note(f"Warning: {finding.figures['warning']}")
    tell(finding, as_json)


@commands.command()
def solve(
    stacks: Stacks = None,
    blinds: Annotated[str | None, Option(metavar="200/400", help="Not needed if every stack is in bb.")] = None,
    ante: Annotated[str | None, Option(metavar="N", help="Each player's. Chips, 0.125bb or 12.5%.")] = None,
    big_blind_ante: Annotated[str | None, Option(metavar="N", help="Posted by the big blind for the table.")] = None,
    ante_first: Annotated[
        bool | None,
        Option("--ante-first/--blind-first", help="Which a short big blind posts first. By default, its blind."),
    ] = None,
    payouts: Payouts = None,
    others: Annotated[str | None, Option(metavar="A,B,C", help="The stacks at the other tables, or a sheet.")] = None,
    includes_table: Annotated[
        bool | None, Option("--includes-table/--excludes-table", help="Whether --others has this table's players too.")
    ] = None,
    players_left: Annotated[int | None, Option(metavar="N", help="At all the tables, this one included.")] = None,
    average_stack: Annotated[str | None, Option(metavar="N", help="Of all the players who are left.")] = None,
    bounties: Annotated[
        str | None,
        Option(metavar="A,B,C", help="On each head, in order of action, in the payouts' unit. Or one for all."),
    ] = None,
    progressive: Annotated[
        bool, Option("--progressive", help="Half of a bounty is paid, and half goes on the winner's head.")
    ] = False,
    other_bounty: Annotated[
        str | None, Option(metavar="N", help="The average at the other tables. Needed if this table's differ.")
    ] = None,
    values: Values = None,
    hands_left: HandsLeft = None,
    seat: Seat = None,
    after: Annotated[
        str | None, Option(metavar="fold,push", help='Show one decision. "" is the first. Also "BB facing CO".')
    ] = None,
    hand: Hand = None,
    lock: Annotated[
        list[str] | None, Option(metavar="SB=22+,A2+", help="Fix a seat's decision, or the one after some actions.")
    ] = None,
    player: Annotated[str | None, Option("--player", metavar="PLAYER", help="Show what its ranges lose.")] = None,
    level: Annotated[int | None, Option(help="Of --config, --values or --player, from 1.")] = None,
    config: options.Config = None,
    as_json: options.Json = False,
) -> None:
    """The equilibrium of one all-in-or-fold hand, for 2 to 10 players, with any prizes, other tables and bounties."""
    arguments = options.for_python(locals())
    from evolution.games.holdem.advice.solving import solve

    with metered(what="Solving") as meter:
        finding = solve(**arguments, progress=meter.step)
    tell(finding, as_json)


@commands.command()
def icm(
    stacks: Annotated[
        str | None, Option(metavar="A,B,C", help="Up to 10,000, or a sheet. Chips, 96k or 7.5bb.")
    ] = None,
    payouts: Payouts = None,
    values: Values = None,
    level: Annotated[int | None, Option(help="With --values: the level, from 1.")] = None,
    hands_left: HandsLeft = None,
    seat: Seat = None,
    show_all: Annotated[bool, Option("--all", help="List every stack, however many there are.")] = False,
    config: options.Config = None,
    as_json: options.Json = False,
) -> None:
    """What each stack is worth, as for a deal."""
    arguments = options.for_python(locals(), "show_all")
    from evolution.games.holdem.advice.deals import icm

    with metered(what="Valuing the stacks") as meter:
        finding = icm(**arguments, progress=meter.step)
    tell(replace(finding, summary=None) if show_all else finding, as_json)


@commands.command()
def equity(
    ranges: Annotated[list[str], Argument(metavar="RANGE RANGE...", help="Such as 'QQ+, AKs:0.5' or AhKd.")],
    board: Annotated[str, Option(metavar="CARDS", help="Such as 6sJc5h.")] = "",
    dead: Annotated[str, Option(metavar="CARDS", help="Cards that are out of play.")] = "",
    config: options.Config = None,
    as_json: options.Json = False,
) -> None:
    """Each range's share of an all-in pot."""
    from evolution.files.config_file import read_config
    from evolution.games.holdem.advice.equity import equity

    read_config(config)  # no structure changes an equity, but a bad file is still an error
    with metered(what="Dealing boards"):
        finding = equity(ranges, board=board, dead=dead)
    tell(finding, as_json)


@commands.command("heads-up")
def heads_up(
    stack: Annotated[str, Option(metavar="BIG_BLINDS", help="The smaller stack, before posting.")],
    ante: Annotated[str, Option(metavar="BIG_BLINDS", help="Each player's: 0.125 or 12.5%.")] = "0",
    player: Annotated[str | None, Option("--player", metavar="PLAYER", help="Also measure this player's gap.")] = None,
    level: Annotated[int | None, Option(help="The level at which to ask the player.")] = None,
    config: options.Config = None,
    as_json: options.Json = False,
) -> None:
    """The equilibrium of one heads-up hand of all-in or fold."""
    from evolution.games.holdem.advice.heads_up import heads_up

    with metered(what="Solving"):
        finding = heads_up(stack, ante, player, level, config)
    tell(finding, as_json)


@commands.command()
def history(
    player: options.Player,
    out: Annotated[Path, Option(metavar="FILE.phhs", help="Where to write.")],
    against: options.Against = None,
    tournaments: Annotated[int, Option(help="Tournaments to play.")] = 1,
    seed: options.Seed = 0,
    config: options.Config = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Write tournaments as PHH hand histories."""
    from evolution.games.holdem.histories import write_history

    with metered(what="Writing hands"):
        finding = write_history(
            player, against or (), tournaments=tournaments, seed=seed, config=config, out=out, force=force
        )
    tell(finding, as_json)
