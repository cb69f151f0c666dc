"""Players as JSON documents and CSV sheets, both of which load again."""

import csv
import io
import json
from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, Field

from evolution.core.abilities import CountsVisits, ExportsExtras
from evolution.core.arena import BaseArena
from evolution.core.arrays import Array
from evolution.core.errors import InputError, validated
from evolution.core.fallbacks import built_in_players, read_script, with_genome
from evolution.core.players import Mixture, Player, Script
from evolution.core.registry import make_arena
from evolution.released.arena import unlabelled_genome
from evolution.runs.files import check_format

FORMAT = 1
GeneList = list[Annotated[float, Field(strict=True)]]
_SHEET_HEAD = ["format", "game", "genome", "settings", "weight"]


class _Member(BaseModel):
    weight: float = Field(strict=True, ge=0, le=1e9)
    genes: GeneList


class _Export(BaseModel):
    game: str
    genome: str | None = None
    settings: dict[str, Any] | None = None
    genes: GeneList | None = None
    mixture: list[_Member] | None = Field(default=None, min_length=1)
    visits: list[Annotated[float, Field(ge=0, le=1e18)]] | None = None
    built_in: str | None = None
    script: dict[str, Any] | None = None


def own_arena(arena: BaseArena, player: Player) -> BaseArena:
    """The arena of this game that evolves the player's kind of genome."""
    return with_genome(arena, player.kind.genome if player.kind else unlabelled_genome(arena, player))


def to_document(arena: BaseArena, player: Player) -> dict[str, Any]:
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
    return document | (arena.export_extras(player) if isinstance(arena, ExportsExtras) else {})


def _numbers(arena: BaseArena, genes: Array) -> list[float]:
    parts = zip(arena.roles, arena.split(genes), strict=True)
    return [gene for role, part in parts for gene in (part.astype(int) if role.space.whole else part).tolist()]


def from_document(document: dict[str, Any], *, name: str, place: str) -> tuple[BaseArena, Player]:
    check_format(document, FORMAT, place)
    export = validated(_Export, document, place)
    arena = make_arena(export.game, export.settings, genome=export.genome, place=f"{place}, settings")
    if export.built_in is not None:
        return arena, built_in_players(arena, export.built_in)[0]
    if export.script is not None:
        return arena, read_script(arena, export.script, place)
    if export.genes is None:
        raise InputError(f"{place} holds no genes. Export the player again.")
    champion = checked_genes(arena, export.genes, place)
    visits = None if export.visits is None else np.array(export.visits)
    situations = arena.situations if isinstance(arena, CountsVisits) else 0
    if visits is not None and len(visits) != situations:
        raise InputError(f"{place} has {len(visits):,} visits for {situations:,} situations. Export it again.")
    if export.mixture is None:
        return arena, Player(name, Mixture.even(champion[None], arena.genome_kind), visits=visits)
    genomes = [checked_genes(arena, m.genes, f"{place}, member {n}") for n, m in enumerate(export.mixture, 1)]
    weights = np.array([member.weight for member in export.mixture])
    if abs(weights.sum() - 1) > 1e-6:
        raise InputError(f"{place}: the mixture's weights add up to {weights.sum():g}. Make them add up to 1.")
    return arena, Player(name, Mixture(np.array(genomes), weights, arena.genome_kind), champion, visits)


def checked_genes(arena: BaseArena, numbers: list[float], place: str) -> Array:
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


def to_sheet(document: dict[str, Any], labels: Sequence[str]) -> str:
    """A row a genome: the champion, with no weight, and then any mixture's members."""
    if "genes" not in document:
        raise InputError("A scripted player has no genes to put in a sheet. Export it as json.")
    head = [document["format"], document["game"], document["genome"], json.dumps(document["settings"])]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*_SHEET_HEAD, *labels])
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
