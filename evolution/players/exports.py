"""Players as JSON documents, which load again."""

from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, Field

from evolution.core.abilities import Mergeable, ReadsPolicies
from evolution.core.arena import Arena
from evolution.core.arrays import Array
from evolution.core.errors import InputError, choose, shorten, validated
from evolution.core.players import Mixture, Player, Script
from evolution.core.registry import is_users_part, make_arena
from evolution.files import migrations
from evolution.files.disk import check_format

FORMAT = 1
GeneList = list[Annotated[float, Field(strict=True)]]


class _Member(BaseModel):
    weight: float = Field(strict=True, ge=0, le=1e9)
    genes: GeneList


class _Export(BaseModel):
    game: str
    genome: str | None = None
    settings: dict[str, Any] | None = None
    labels: list[str] | None = None
    genes: GeneList | None = None
    mixture: list[_Member] | None = Field(default=None, min_length=1)
    visits: list[Annotated[float, Field(ge=0, le=1e18)]] | None = None
    trained_for: dict[str, Any] | None = None
    built_in: str | None = None
    script: dict[str, Any] | None = None


def to_document(arena: Arena, player: Player) -> dict[str, Any]:
    arena, strategy = arena.for_player(player), player.strategy
    document = {"format": FORMAT, "game": arena.name, "settings": arena.settings.model_dump(mode="json")}
    if isinstance(strategy, Script):
        return document | ({"built_in": player.name} if strategy.document is None else {"script": strategy.document})
    assert player.genes is not None
    document |= {"genome": arena.genome, "genes": _numbers(arena, player.genes)}
    if is_users_part("game", arena.name) and all(role.space.labels for role in arena.roles):  # its author may edit it
        document["labels"] = arena.labels
    if len(strategy.weights) > 1:
        members = zip(strategy.weights.tolist(), strategy.genomes, strict=True)
        document["mixture"] = [{"weight": weight, "genes": _numbers(arena, genes)} for weight, genes in members]
    if player.trained_for is not None:
        document["trained_for"] = player.trained_for
    if player.visits is not None:
        document["visits"] = [int(float(f"{count:.2g}")) for count in player.visits]
    return document | arena.export_extras(player)


def _numbers(arena: Arena, genes: Array) -> list[float]:
    parts = zip(arena.roles, arena.split(genes), strict=True)
    return [gene for role, part in parts for gene in (part.astype(int) if role.space.whole else part).tolist()]


def from_document(document: dict[str, Any], *, name: str, place: str) -> tuple[Arena, Player]:
    check_format(document, FORMAT, place)
    export = validated(_Export, migrations.export(document), place)
    arena = make_arena(export.game, export.settings, genome=export.genome, place=f"{place}, settings")
    arena.check_export(document, place)
    if export.built_in is not None:
        return arena, arena.built_in_players(choose("built-in player", export.built_in, arena.built_in()))[0]
    if export.script is not None:
        return arena, arena.read_script(export.script, place)
    if export.labels is not None:
        export = _in_order_of_labels(export, export.labels, arena, place)
    champion = None if export.genes is None else checked_genes(arena, export.genes, place)
    if champion is None and isinstance(arena, ReadsPolicies) and isinstance(document.get("policy"), dict):
        champion = arena.read_policy(document["policy"], place)
    visits = None if export.visits is None else np.array(export.visits)
    if visits is not None and len(visits) != (situations := arena.evolved.counted_situations):
        raise InputError(f"{place} has {len(visits):,} visits for {situations:,} situations. Export it again.")
    if export.mixture is None:
        if champion is None:
            raise InputError(f"{place} holds no genes. Export the player again.")
        return arena, Player(name, Mixture.even(champion[None], arena.genome_kind), None, visits, export.trained_for)
    members = enumerate(export.mixture, 1)
    genomes = [checked_genes(arena, member.genes, f"{place}, member {number}") for number, member in members]
    weights = np.array([member.weight for member in export.mixture])
    if abs(weights.sum() - 1) > 1e-6:
        raise InputError(f"{place}: the mixture's weights add up to {weights.sum():g}. Make them add up to 1.")
    mixture = Mixture(np.array(genomes), weights, arena.genome_kind)
    if champion is None and isinstance(arena, Mergeable):
        champion = arena.merge(mixture)
    return arena, Player(name, mixture, champion, visits, export.trained_for)


def _in_order_of_labels(export: _Export, labels: list[str], arena: Arena, place: str) -> _Export:
    if (places := arena.places_of_labels(labels)) is None:
        raise InputError(
            f"{place} has genes for {shorten(', '.join(labels))}, and {arena.name} now has {shorten(', '.join(arena.labels))}. "
            'Restore the game or, if its genes were only renamed, rename them under "labels" in that file too.'
        )

    def ordered(genes: list[float]) -> list[float]:
        return [genes[gene] for gene in places] if len(genes) == len(places) else genes  # a wrong count fails later

    members = [_Member(weight=member.weight, genes=ordered(member.genes)) for member in export.mixture or []]
    return export.model_copy(update={"genes": export.genes and ordered(export.genes), "mixture": members or None})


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


def check_champion(arena: Arena, player: Player, place: str) -> None:
    """Refuse an export whose champion was edited. Only its mixture is played, so the edit would be lost in silence."""
    mixture, champion = player.strategy, player.champion
    if champion is None or not isinstance(mixture, Mixture):
        return
    spaces = [role.space for role in arena.roles]
    slack = np.concatenate([0.5 * space.whole + 1e-5 * (space.highs - space.lows) for space in spaces])
    candidates = [mixture.centre, *([arena.merge(mixture)] if isinstance(arena, Mergeable) else []), *mixture.genomes]
    is_near = np.abs(np.array(candidates) - champion) <= slack
    if not all(genes.all(axis=1).any() for genes in arena.split(is_near)):  # each role may have its own best member
        raise InputError(
            f"{place} was edited: its champion no longer stands for its mixture, and only the mixture would play. To play "
            "the champion, delete the mixture (in a sheet, the rows with weights). To play the mixture, delete the champion's genes."
        )
