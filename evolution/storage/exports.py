"""Players as JSON documents and CSV sheets, both of which load again."""

import csv
import io
import json
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, Field

from evolution.arena import Arena
from evolution.arrays import Array
from evolution.errors import InputError, choose, validated
from evolution.players import Mixture, Player, Script
from evolution.registry import make_arena
from evolution.storage.files import check_format

FORMAT = 1
Genes = list[Annotated[float, Field(strict=True)]]
_SHEET_HEAD = ["format", "game", "genome", "settings", "weight"]


class _Member(BaseModel):
    weight: float = Field(strict=True, ge=0, le=1e9)
    genes: Genes


class _Export(BaseModel):
    game: str
    genome: str | None = None
    settings: dict[str, Any] | None = None
    genes: Genes | None = None
    mixture: list[_Member] | None = Field(default=None, min_length=1)
    visits: list[Annotated[float, Field(ge=0, le=1e18)]] | None = None
    built_in: str | None = None
    script: dict[str, Any] | None = None


def own_arena(arena: Arena, player: Player) -> Arena:
    """The arena of this game that evolves the player's kind of genome."""
    kinds = (kind(arena.settings) for kind in arena.genome_kinds().values())
    return next((kind for kind in kinds if player.genes is not None and kind.size == len(player.genes)), arena)


def to_document(arena: Arena, player: Player) -> dict[str, Any]:
    arena, strategy = own_arena(arena, player), player.strategy
    document = {"format": FORMAT, "game": arena.name, "settings": arena.settings.model_dump(mode="json")}
    if isinstance(strategy, Script):
        return document | ({"built_in": player.name} if strategy.document is None else {"script": strategy.document})
    assert player.genes is not None
    document |= {"genome": arena.genome, "genes": _numbers(arena, player.genes)}
    if len(strategy.weights) > 1:
        members = zip(strategy.weights.tolist(), strategy.genomes, strict=True)
        document["mixture"] = [{"weight": weight, "genes": _numbers(arena, genes)} for weight, genes in members]
    if player.visits is not None:
        document["visits"] = [int(float(f"{count:.2g}")) for count in player.visits]
    return document | arena.export_extras(player)


def _numbers(arena: Arena, genes: Array) -> list[float]:
    parts = zip(arena.roles, arena.split(genes), strict=True)
    return [gene for role, part in parts for gene in (part.astype(int) if role.space.whole else part).tolist()]


def from_document(document: dict[str, Any], *, name: str, place: str) -> tuple[Arena, Player]:
    check_format(document, FORMAT, place)
    export = validated(_Export, document, place)
    arena = make_arena(export.game, export.settings, genome=export.genome, place=f"{place}, settings")
    if export.built_in is not None:
        return arena, arena.built_in_players(choose("built-in player", export.built_in, arena.built_in()))[0]
    if export.script is not None:
        return arena, arena.read_script(export.script, place)
    if export.genes is None:
        raise InputError(f"{place} holds no genes. Export the player again.")
    champion = checked_genes(arena, export.genes, place)
    visits = None if export.visits is None else np.array(export.visits)
    if visits is not None and len(visits) != arena.situations:
        raise InputError(f"{place} has {len(visits):,} visits for {arena.situations:,} situations. Export it again.")
    if export.mixture is None:
        return arena, Player(name, Mixture.even(champion[None]), visits=visits)
    genomes = [checked_genes(arena, m.genes, f"{place}, member {n}") for n, m in enumerate(export.mixture, 1)]
    weights = np.array([member.weight for member in export.mixture])
    if abs(weights.sum() - 1) > 1e-6:
        raise InputError(f"{place}: the mixture's weights add up to {weights.sum():g}. Make them add up to 1.")
    return arena, Player(name, Mixture(np.array(genomes), weights), champion, visits)


def checked_genes(arena: Arena, numbers: list[float], place: str) -> Array:
    if len(numbers) != arena.size:
        raise InputError(
            f"{place} has {len(numbers)} genes, but a {arena.name} player has {arena.size} here. "
            f"Give {arena.size}, or check the game and its settings."
        )
    genes, first = np.array(numbers, float), 1
    for role, part in zip(arena.roles, arena.split(genes), strict=True):
        role.space.check(part, place, first=first)
        first += len(part)
    return genes


def to_sheet(arena: Arena, player: Player) -> str:
    """A row a genome: the champion, with no weight, and then any mixture's members."""
    document = to_document(arena, player)
    if "genes" not in document:
        raise InputError(f"{player.name} has no genes to put in a sheet. Export it as json.")
    head = [document["format"], document["game"], document["genome"], json.dumps(document["settings"])]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(_SHEET_HEAD + own_arena(arena, player).labels)
    writer.writerow([*head, "", *document["genes"]])
    writer.writerows([*head, member["weight"], *member["genes"]] for member in document.get("mixture", []))
    return text.getvalue()


def sheet_document(rows: list[list[str]], place: str) -> dict[str, Any]:
    """The JSON document that says what an exported sheet does."""
    rows = [row for row in rows if any(row)]
    if len(rows) < 2 or rows[0][:5] != _SHEET_HEAD:
        raise InputError(
            f"{place} is not an exported player: that starts with {','.join(_SHEET_HEAD)}. Export it again."
        )
    try:
        version, game, genome, settings, _, *genes = rows[1]
        members = [{"weight": _cell(row[4]), "genes": list(map(_cell, row[5:]))} for row in rows[2:]]
        document = {"format": int(version), "game": game, "genome": genome, "settings": json.loads(settings)}
        return document | {"genes": list(map(_cell, genes)), "mixture": members or None}
    except (ValueError, IndexError, RecursionError) as error:
        raise InputError(f"{place} is cut off or changed: {error}. Export it again.") from None


def _cell(text: str) -> float:
    return float(text.replace(",", "."))
