"""Writing a player out."""

from pathlib import Path

from evolution.errors import choose
from evolution.storage.config import ConfigSource
from evolution.storage.exports import own_arena, to_document, to_sheet
from evolution.storage.files import to_json, write_text
from evolution.storage.roster import PlayerSource, assemble
from evolution.storage.run_folder import check_replaceable

FORMATS = ("json", "csv", "ranges")


def export(
    player: PlayerSource,
    *,
    format: str | None = None,
    out: str | Path | None = None,
    game: str | None = None,
    config: ConfigSource = None,
) -> str:
    """A player as "json" (the default, unless `out` ends in .csv), "csv" or "ranges", also written to `out`."""
    format = format or ("csv" if str(out).lower().endswith(".csv") else "json")
    choose("format", format, FORMATS)
    cast = assemble([player], game=game, config=config)
    arena = own_arena(cast.arena, cast.hero)
    if format == "json":
        text = to_json(to_document(arena, cast.hero))
    else:
        text = to_sheet(arena, cast.hero) if format == "csv" else arena.export_ranges(cast.hero)
    if out is not None:
        check_replaceable(Path(out))
        write_text(Path(out), text)
    return text
