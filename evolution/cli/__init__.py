"""The `evopoker` command: parse, call, print. Commands import what they need when they run."""

import io
import sys

import typer

from evolution.cli import holdem, judging, kuhn, newman, runs, sum_poker
from evolution.cli.failures import run_guarded

app = typer.Typer(
    help="Evolve and co-evolve poker strategies, then prove how good they are.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.add_typer(runs.commands)
app.add_typer(judging.commands)
app.add_typer(holdem.commands)
app.add_typer(kuhn.commands, name="kuhn")
app.add_typer(newman.commands, name="newman")
app.add_typer(sum_poker.commands, name="sum")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name must not crash a terminal that cannot show it
    run_guarded(app)
