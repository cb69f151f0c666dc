"""A table's genes and what files hold: policies by information state, and tables that were made for other settings."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from evolution.core.arena import Arena
from evolution.core.arrays import Array
from evolution.core.errors import InputError, shorten
from evolution.turns.listing import Tree


def written_policy(tree: Tree, genes_by_seat: Sequence[Array]) -> dict[str, dict[str, float]]:
    """{information state: {action: probability}}"""
    return {
        name: {str(action): chance for action, chance in chances.items()}
        for choices, genes in zip(tree.form.choices, genes_by_seat, strict=True)
        for name, chances in choices.policy(genes).items()
    }


def read_policy(tree: Tree, policy: Mapping[str, Any], place: str, arena: Arena) -> Array:
    """Joined table genes."""
    known = {name for choices in tree.form.choices for name in choices.states}
    if strays := [name for name in policy if name not in known] + [name for name in known if name not in policy]:
        raise InputError(
            f"{place} is no policy for {arena}: they differ in the information state {shorten(str(strays[0]))!r}. "
            "Give every state, and name the policy's own game under [game]."
        )
    return np.concatenate([choices.genes(partial(_chances, policy, place)) for choices in tree.form.choices])


def gene_places(tree: Tree, home_tree: Tree, name: str, home: Arena, arena: Arena) -> list[int]:
    """Where the player of that name keeps each gene. It fits only a game with the same information states and actions."""
    if len(home_tree.edges) != len(tree.edges):
        raise InputError(
            f"{name} was made for {home}, which has {len(home_tree.edges)} players, and {arena} has "
            f"{len(tree.edges)}. Use its own settings, or evolve a player for these."
        )
    places: list[int] = []
    for here, there in zip(tree.form.choices, home_tree.form.choices, strict=True):
        ours, theirs = ({(text, state.actions) for text, state in side.states.items()} for side in (here, there))
        if ours != theirs:
            raise InputError(
                f"{name} was made for {home}, and does not fit {arena}: they differ in the information "
                f"state {shorten(min(ours ^ theirs)[0])!r}. Use its own settings, or evolve a player for these."
            )
        places += (len(places) + here.gene_places(there)).tolist()
    return places


def _chances(policy: Mapping[str, Any], place: str, name: str, actions: tuple[int, ...]) -> Array:
    """From {action: probability}, or from the pairs that OpenSpiel gives."""
    with suppress(TypeError, ValueError):
        given = {int(action): float(chance) for action, chance in dict(policy[name]).items()}
        chances = np.array([given.pop(action, 0.0) for action in actions])
        if chances.min() >= 0 and abs(chances.sum() - 1) < 1e-3 and not any(given.values()):
            return np.asarray(chances / chances.sum())
    raise InputError(
        f"{place}: at {shorten(name)!r} it has {shorten(repr(policy[name]))}. "
        f"Give probabilities that add up to 1 for the actions {', '.join(map(str, actions))}."
    )
