"""Writing a player out."""

from pathlib import Path
from typing import Any

from evolution.api.arguments import public
from evolution.core.abilities import HasExporters
from evolution.core.errors import InputError, MissingPartError, choose
from evolution.files.config_file import ConfigSource
from evolution.files.disk import to_json
from evolution.files.outputs import write_outputs
from evolution.files.run_folder import Run
from evolution.files.sheets import SHEET_SUFFIXES, UNREAD_SUFFIXES, WORKBOOK_SUFFIXES, saved_as
from evolution.players.export_sheets import to_sheet
from evolution.players.exports import to_document
from evolution.players.loading import load_players
from evolution.players.sources import Form, PlayerSource, Source, classify

_STORED_FORMATS = ("json", "csv")  # a game may add its own


@public
def export(
    player: PlayerSource,
    *,
    format: str | None = None,
    out: str | Path | None = None,
    game: str | None = None,
    config: ConfigSource = None,
    force: bool = False,
) -> str:
    """Write a player out. JSON and CSV load again as a player, and need none of a stored player's parts.

    Args:
        player: As for `evaluate`.
        format: "json", "csv", or one of the game's own, such as Hold'em's "ranges" and "chart". By default JSON,
            unless `out` ends in .csv, .tsv or .xlsx.
        out: A file to write it to as well. A sheet is saved as that file's ending says.
        game: Needed only if the player does not tell it.
        config: A file or mapping whose `[game]` table replaces the player's own settings.
        force: Replace a file even if it was edited, or evopoker did not write it.

    Returns:
        The text.

    Raises:
        InputError: The player has no such format, or `out` holds something that evopoker did not write.

    Example:
        >>> json.loads(export("settled"))["genes"]
        [9, 1, 9, 7, 2, 1, 6, 5, 13, 6, 8, 6, 3, 1, 6, 6]
    """
    suffix = Path(out or "").suffix.lower()
    format = format or ("csv" if suffix in SHEET_SUFFIXES else "json")
    if suffix in UNREAD_SUFFIXES or (suffix in WORKBOOK_SUFFIXES and (format, suffix) != ("csv", ".xlsx")):
        raise InputError(
            f"{out} cannot hold an export as {format}. End its name in .json, .csv, .tsv or .xlsx, to suit the format."
        )
    try:
        text = _text(player, format, game, config)
    except MissingPartError:
        source = classify(player)
        if source.document is None or format not in _STORED_FORMATS or game or config:
            raise
        text = to_json(source.document) if format == "json" else _stored_sheet(source, source.document)
    if out is not None:
        content = saved_as(text, Path(out)) if format == "csv" else text
        write_outputs({Path(out): content}, force=force)
    return text


def _text(source: PlayerSource, format: str, game: str | None, config: ConfigSource) -> str:
    loaded = load_players([source], game=game, config=config)
    arena, player = loaded.arena.for_player(loaded.hero), loaded.hero
    if format == "json":
        return to_json(to_document(arena, player))
    if format == "csv":
        return to_sheet(to_document(arena, player), arena.labels)
    own = arena.exporters() if isinstance(arena, HasExporters) else {}
    return own[choose(f"{arena.name} format", format, [*_STORED_FORMATS, *own])](player)


def _stored_sheet(source: Source, document: dict[str, Any]) -> str:
    labels = Run(source.name).manifest.display.gene_labels if source.form is Form.RUN else []
    return to_sheet(document, labels or [f"gene {number}" for number in range(1, len(document.get("genes", ())) + 1)])
