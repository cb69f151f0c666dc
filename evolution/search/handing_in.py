"""Checking what an answer returns, and making one player of it."""

from dataclasses import replace

import numpy as np

from evolution.core.arena import Arena
from evolution.core.errors import InputError, shorten
from evolution.core.players import Mixture, Player, as_weights, join_mixtures
from evolution.core.spaces import Space


def as_player(returned: object, arena: Arena, name: str, place: str) -> Player:
    """From a `Player`, a mixture of joined genomes, or a list with a mixture for each role."""
    spaces = [role.space for role in arena.roles]
    if isinstance(returned, Player) and isinstance(returned.strategy, Mixture):
        champion = returned.champion
        if champion is not None:
            champion = _checked(Mixture.even(np.array([champion])), spaces, place).genomes[0]
        return replace(returned, strategy=_checked(returned.strategy, spaces, place), champion=champion)
    if isinstance(returned, Mixture):
        return Player(name, _checked(returned, spaces, place))
    mixtures = returned if isinstance(returned, list | tuple) else []
    if len(mixtures) == len(spaces) and all(isinstance(each, Mixture) for each in mixtures):
        by_role = [
            _checked(mixture, [role.space], f"{place}, for the role {role.name},")
            for mixture, role in zip(mixtures, arena.roles, strict=True)
        ]
        return Player(name, join_mixtures(by_role))
    raise InputError(
        f"{place} returned {shorten(repr(returned))}. Return a list with a Mixture for each role, of which {arena.name} "
        f"has {len(spaces)}, or one Mixture or Player of joined genomes."
    )


def by_role(archive: object, arena: Arena, place: str) -> list[Mixture]:
    """From whatever `as_player` takes, each role's distinct members that have weight."""
    joined, mixtures = as_player(archive, arena, "archive", place).strategy, []
    assert isinstance(joined, Mixture)
    for genomes in arena.split(joined.genomes):
        _, first_rows, member_of_row = np.unique(genomes, axis=0, return_index=True, return_inverse=True)
        as_listed = np.argsort(first_rows)
        mixtures.append(Mixture(genomes[first_rows[as_listed]], np.bincount(member_of_row, joined.weights)[as_listed]))
    return mixtures


def _checked(mixture: Mixture, spaces: list[Space], place: str) -> Mixture:
    """A mixture of only the played members, clipped and rounded into the spaces, with weights that add up to 1."""
    genomes, ends = np.asarray(mixture.genomes, float), np.cumsum([space.size for space in spaces])
    if genomes.ndim != 2 or genomes.shape[1] != ends[-1] or not len(genomes):
        raise InputError(
            f"{place} gave genomes of shape {genomes.shape}. Give at least one row, with {ends[-1]} genes in each."
        )
    if not np.isfinite(genomes).all():
        raise InputError(f"{place} gave a gene that is NaN or infinite. Mend it.")
    weights = as_weights(mixture.weights, len(genomes), place)
    parts = np.split(genomes[weights > 0], ends[:-1], axis=1)
    genomes = np.hstack([space.nearest(part) for space, part in zip(spaces, parts, strict=True)])
    return Mixture(genomes, weights[weights > 0], mixture.kind)
