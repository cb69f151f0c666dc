"""Arguments and flags that several commands share, so that each has one name and one meaning."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

PLAYER_HELP = "A built-in name, a run folder, an export, a rule file, or genes with commas."

Player = Annotated[str, Argument(metavar="PLAYER", help=PLAYER_HELP)]
RunFolder = Annotated[Path, Argument(metavar="RUN", help="A run's folder.")]
Against = Annotated[
    list[str] | None,
    Option("--against", metavar="PLAYER", help="An opponent. Repeat it to fill seats in rotation."),
]
Table = Annotated[
    list[str] | None,
    Option(
        "--table", metavar="PLAYER[=WEIGHT]", help="A whole table of opponents. Repeat it to draw one for each game."
    ),
]
Game = Annotated[str | None, Option("--game", help="The game, where no player tells it.")]
Config = Annotated[Path | None, Option("--config", metavar="FILE", help="Settings, as TOML.")]
Genome = Annotated[
    str | None,
    Option(
        "--genome",
        help="For Hold'em: genes, chart or network. For a game of turns: table, network-64 or shared-network. For flop: network or thresholds. Or an installed one.",
    ),
]
Seed = Annotated[int, Option("--seed", min=0, max=2**63 - 1, help="One seed, one result.")]
Jobs = Annotated[int | None, Option("--jobs", help="Workers. By default, one a core.")]
Budget = Annotated[int | None, Option("--budget", metavar="GAMES", help="The games that may feed selection.")]
Tournaments = Annotated[int | None, Option("--tournaments", "--games", help="Tournaments, or games, to play.")]
ImageFormat = Annotated[str, Option("--format", help="The pictures' format: png, svg, pdf or jpg.")]
Json = Annotated[bool, Option("--json", help="Print one JSON document.")]
OutFolder = Annotated[Path | None, Option("--out", metavar="DIR", help="Where to write. By default, under runs/.")]
Force = Annotated[bool, Option("--force", help="Replace files that were edited, or that evopoker did not write.")]
Scheduler = Annotated[str | None, Option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster.")]
Raw = Annotated[bool, Option("--raw", help="Count results as they fell, with their luck left in.")]


def for_python(parameters: dict[str, Any], *kept_back: str) -> dict[str, Any]:
    """The flags that a command was given, as arguments for its Python function, which has the same words."""
    own = ("as_json", "scheduler", *kept_back)
    return {name: value for name, value in parameters.items() if value is not None and name not in own}
