"""Commands for Newman's game."""

from pathlib import Path

from typer import Typer

from evolution.cli import options
from evolution.cli.output import answer
from evolution.cli.progress import metered
from evolution.cli.publishing import publish

commands = Typer(name="newman", help="Newman's no-limit game.", no_args_is_help=True)


@commands.command()
def solve(
    config: options.Config = None,
    out: options.OutFolder = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """The finite game's value and optimal strategies, by linear programming."""
    from evolution.core.findings import Finding
    from evolution.games.newman.arena import NewmanArena, solution_of
    from evolution.players.loading import load_players

    with metered(what="Solving"):
        loaded = load_players(["equilibrium"], game="newman", config=config)
        assert isinstance(loaded.arena, NewmanArena)
        figures = {"value": solution_of(loaded.arena.settings).value, **loaded.arena.export_extras(loaded.hero)}
        finding = Finding.of(figures, str(loaded.arena), loaded.arena.portrait(loaded.hero))
    answer(as_json, figures, [loaded.description, *finding.page.sections])
    publish(finding, out or Path("runs", "newman-solution"), "solution", force=force)
