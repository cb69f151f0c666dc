"""Commands for Newman's game."""

from pathlib import Path

from typer import Typer

from evolution.cli import options
from evolution.cli.output import answer, publish

commands = Typer(help="Newman's no-limit game.", no_args_is_help=True)


@commands.command()
def solve(config: options.Config = None, out: options.OutFolder = None, as_json: options.Json = False) -> None:
    """The finite game's value and optimal strategies, by linear programming."""
    from evolution.content import Finding
    from evolution.storage.roster import assemble

    cast = assemble(["equilibrium"], game="newman", config=config)
    figures = {"value": cast.arena.settings.solve().value, **cast.arena.export_extras(cast.hero)}
    finding = Finding.of(figures, str(cast.arena), cast.arena.portrait(cast.hero))
    answer(as_json, figures, [cast.setting, *finding.page.sections])
    publish(finding, out or Path("runs", "newman-solution"), "solution")
