"""Commands for Kuhn poker."""

import unicodedata
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option, Typer

from evolution.cli import options
from evolution.cli.output import answer, note, say, tell
from evolution.cli.progress import metered
from evolution.cli.publishing import publish

if TYPE_CHECKING:
    from evolution.core.arrays import Array
    from evolution.games.kuhn.arena import KuhnArena

commands = Typer(name="kuhn", help="Kuhn poker: class tournaments, odds, leaks and the solution.", no_args_is_help=True)

Ranks = Annotated[int | None, Option(metavar="S", help="Ranks in the deck, up to 13. By default 3.")]
Copies = Annotated[int | None, Option(metavar="R", help="Copies of each rank. By default 4.")]
Ante = Annotated[int | None, Option(metavar="M", help="By default 2.")]
Stake = Annotated[int | None, Option(metavar="N", help="What a raise goes to. By default 3.")]
Variant = Annotated[str | None, Option(help="kuhn (the default), vnm or simultaneous.")]
Risk = Annotated[float | None, Option(help="Chips a hand that `adaptive` may risk. By default 0.05.")]
Hands = Annotated[int, Option(help="Hands in a match.")]
Robot = Annotated[str, Argument(help="A built-in name, a run, an export, a DNA with commas, or a name in --sheet.")]
Sheet = Annotated[Path | None, Option(metavar="FILE", help="A class's sheet, to name its robots.")]
Tab = Annotated[str | None, Option(metavar="NAME", help="A workbook's tab. By default, the first with a table.")]
_MOST_COLUMNS, _MOST_IN_BRACKET = 10, 16  # the robots of a cross table and of a bracket, in a terminal


def _arena(context: Context, robots: tuple[str, ...] = ()) -> "KuhnArena":
    """The game that the flags describe or, if there are none, the game of the first stored robot."""
    from evolution.games.kuhn.arena import KuhnArena
    from evolution.players.loading import load_players

    given = {key: context.params.get(key) for key in ("ranks", "copies", "ante", "stake", "variant", "risk")}
    flags = {key: value for key, value in given.items() if value is not None}
    arena = load_players(robots, game="kuhn", config={"game": flags} if flags else None).arena
    assert isinstance(arena, KuhnArena)
    return arena


def _robots(context: Context, sheet: Path | None, *texts: str) -> tuple["KuhnArena", list[tuple[str, "Array"]]]:
    from evolution.games.kuhn.arena import ADAPTIVE
    from evolution.games.kuhn.class_sheet import read_class, refusal
    from evolution.players.loading import load_player, lone_player

    arena = _arena(context, () if sheet else texts)
    keys = [unicodedata.normalize("NFC", " ".join(text.split())).casefold() for text in texts]
    rows: dict[str, Array | None] = {}
    if sheet:  # only the robots that are asked about need be sound
        genes, tab = arena.settings.gene_names, context.params["tab"]
        rows, left_out = read_class(sheet, genes, by_name_alone=ADAPTIVE, tab=tab, skip_faulty=True)
        if asked := [row for row in left_out if row.name.casefold() in keys]:
            raise refusal(sheet, asked)
    on_sheet = {name.casefold(): (name, dna) for name, dna in rows.items() if dna is not None}
    built_in = {name.casefold() for name in arena.built_in()}
    robots = []
    for text, key in zip(texts, keys, strict=True):
        if key in on_sheet:
            robots.append(on_sheet[key])
            if key in built_in:
                note(f"{on_sheet[key][0]} is the robot on the sheet, and not the built-in one of that name.")
        else:
            player = lone_player(load_player(arena, text, also=rows))
            robots.append((player.name, arena.dna(player)))
    return arena, robots


@commands.command()
def tournament(
    context: Context,
    file: Annotated[Path, Argument(help="The class's sheet: CSV, TSV or xlsx.")],
    guests: Annotated[
        list[str] | None, Option("--with", metavar="ROBOT", help="Add a robot, `field` or `adaptive`.")
    ] = None,
    skip_faulty: Annotated[
        bool, Option("--skip-faulty", help="Play without the rows that have faults. The page names them.")
    ] = False,
    tab: Tab = None,
    hands: Hands = 200,
    risk: Risk = None,
    seed: options.Seed = 0,
    ranks: Ranks = None,
    copies: Copies = None,
    ante: Ante = None,
    stake: Stake = None,
    variant: Variant = None,
    out: options.OutFolder = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Rank a class's robots, and write a page to show the class."""
    from evolution.files.outputs import check_page_folder
    from evolution.games.kuhn.class_tournament import class_tournament, cross_table_sheet, enrol

    folder = out or Path("runs", f"class-{file.stem}")
    check_page_folder(folder, "tournament", force=force)
    with metered(what="Playing every pair"):
        field = enrol(_arena(context), file, guests or [], hands, seed, tab, skip_faulty=skip_faulty)
        finding = class_tournament(field, title=file.stem, seed=seed)
        sheet = cross_table_sheet(finding)
    winners, ranking, bracket, cross_table = finding.page.sections
    robots = len(finding.figures["robots"])
    shown = [winners, ranking, *([cross_table] if robots <= _MOST_COLUMNS else [])]
    publish(finding, folder, "tournament", more={"cross-table.csv": sheet}, force=force)
    answer(as_json, finding.figures, [*shown, bracket if robots <= _MOST_IN_BRACKET else bracket.text[0]])


@commands.command()
def odds(
    context: Context,
    first: Robot,
    second: Robot,
    sheet: Sheet = None,
    tab: Tab = None,
    hands: Hands = 200,
    ranks: Ranks = None,
    copies: Copies = None,
    ante: Ante = None,
    stake: Stake = None,
    variant: Variant = None,
    out: options.OutFolder = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """The exact odds of a match, with a plot against its length."""
    from evolution.games.kuhn.robots import match_odds

    arena, ((one, one_dna), (other, other_dna)) = _robots(context, sheet, first, second)
    with metered(what="Computing the odds"):
        finding = match_odds(arena.settings, (one, other), one_dna, other_dna, hands)
    publish(finding, out or Path("runs", "odds"), "odds", force=force)
    tell(finding, as_json)


@commands.command()
def leaks(
    context: Context,
    robot: Robot,
    sheet: Sheet = None,
    tab: Tab = None,
    ranks: Ranks = None,
    copies: Copies = None,
    ante: Ante = None,
    stake: Stake = None,
    variant: Variant = None,
    as_json: options.Json = False,
) -> None:
    """Which of a robot's decisions cost how much, and how to beat it."""
    from evolution.games.kuhn.robots import robot_leaks

    arena, ((name, dna),) = _robots(context, sheet, robot)
    with metered(what="Finding leaks"):
        finding = robot_leaks(arena.settings, name, dna)
    tell(finding, as_json)


@commands.command()
def solve(
    context: Context,
    matrix: Annotated[bool, Option("--matrix", help="Also list the normal form.")] = False,
    ranks: Ranks = None,
    copies: Copies = None,
    ante: Ante = None,
    stake: Stake = None,
    variant: Variant = None,
    as_json: options.Json = False,
) -> None:
    """The game's value and an optimal DNA."""
    from evolution.games.kuhn.robots import solution

    with metered(what="Solving"):
        finding = solution(_arena(context).settings, with_matrix=matrix)
    tell(finding, as_json)


@commands.command()
def template(
    context: Context,
    file: Annotated[Path, Argument(help="The sheet to write: .xlsx, .csv or .tsv.")],
    ranks: Ranks = None,
    copies: Copies = None,
    ante: Ante = None,
    stake: Stake = None,
    variant: Variant = None,
    force: options.Force = False,
) -> None:
    """Write an empty sheet to hand out."""
    from evolution.games.kuhn.template import write_template

    game = _arena(context).settings
    write_template(file, game.gene_names, game.gene_words, force=force)
    say(f"Wrote {file} for {game}. Give each robot a row: its name, then probabilities such as 0.25, 1/4 or 25%.")


@commands.command()
def adapt(
    context: Context,
    robot: Annotated[str | None, Argument(help="Its opponent. With none, measure its gain against its risk.")] = None,
    sheet: Sheet = None,
    tab: Tab = None,
    hands: Hands = 200,
    risk: Risk = None,
    seed: options.Seed = 0,
    ranks: Ranks = None,
    copies: Copies = None,
    ante: Ante = None,
    stake: Stake = None,
    out: options.OutFolder = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Plot what the adaptive player believes and earns over a match."""
    from evolution.games.kuhn.adaptive import gain_against_risk, one_opponent

    arena, robots = _robots(context, sheet, *filter(None, [robot]))
    with metered(what="Playing") as meter:
        if robots:
            finding = one_opponent(arena.settings, *robots[0], risk=arena.settings.risk, hands=hands, seed=seed)
        else:
            finding = gain_against_risk(arena.settings, hands=hands, seed=seed, progress=meter.step)
    tell(finding, as_json)
    publish(finding, out or Path("runs", "adaptive"), "adaptive", force=force)
