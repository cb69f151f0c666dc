"""A game in sequence form, and behaviour strategies as genes.

An information state of n actions has n - 1 genes: each is the chance of one action, given that no earlier one is
taken. So each gene forks a branch in two. Branch 0 is the root, and gene g makes the branches 2g + 1 and 2g + 2.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from evolution.core.arrays import Array
from evolution.core.players import Mixture


class InformationState(NamedTuple):
    first_gene: int
    actions: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Choices:
    """One player's."""

    states: dict[str, InformationState]
    forked: Array  # (genes,): the branch that each gene forks
    layers: list[Array]  # genes, each layer forking only branches that earlier ones made

    @property
    def size(self) -> int:
        return len(self.forked)

    def plans(self, genomes: Array) -> Array:
        """(branches, genomes): each one's own chance of playing to each branch."""
        genes, plans = np.ascontiguousarray(genomes.T), np.empty((2 * self.size + 1, len(genomes)))
        plans[0] = 1
        for layer in self.layers:
            reached = plans[self.forked[layer]]
            plans[2 * layer + 1] = taken = reached * genes[layer]
            plans[2 * layer + 2] = reached - taken
        return plans

    def mean_plan(self, mixture: Mixture) -> Array:
        """(branches,). `einsum` adds up alike on every CPU, and `@` does not."""
        return np.asarray(np.einsum("bg,g->b", self.plans(mixture.genomes), mixture.weights))

    def gene_places(self, other: "Choices") -> Array:
        """Where `other`, with the same information states and actions, keeps each of these genes."""
        places = np.zeros(self.size, int)
        for name, (first, actions) in self.states.items():
            places[first : first + len(actions) - 1] = other.states[name].first_gene + np.arange(len(actions) - 1)
        return places

    def merged(self, mixture: Mixture) -> Array:
        """The genes that play exactly as a mixture does. Where it never comes, its members' mean."""
        plan = self.mean_plan(mixture)
        reached = plan[self.forked]
        centre = np.einsum("g,gi->i", mixture.weights, mixture.genomes)
        return np.where(reached > 0, plan[1::2] / np.where(reached > 0, reached, 1), centre).clip(0, 1)

    def best_response(self, earnings: Array) -> float:
        """The most that can be won, given what each branch earns by itself."""
        values = earnings.copy()
        for layer in reversed(self.layers):
            np.add.at(values, self.forked[layer], np.maximum(values[2 * layer + 1], values[2 * layer + 2]))
        return float(values[0])

    def policy(self, genes: Array) -> dict[str, dict[int, float]]:
        found = {}
        for name, (first, actions) in self.states.items():
            if_reached = np.append(genes[first : first + len(actions) - 1], 1)
            found[name] = dict(
                zip(actions, (if_reached * np.cumprod([1, *(1 - if_reached[:-1])])).tolist(), strict=True)
            )
        return found

    def genes(self, chances_at: Callable[[str, tuple[int, ...]], Array]) -> Array:
        genes = np.zeros(self.size)
        for name, (first, actions) in self.states.items():
            chances = chances_at(name, actions)
            left = np.cumsum(chances[::-1])[::-1]
            genes[first : first + len(actions) - 1] = (chances / np.where(left > 0, left, 1))[:-1]
        return genes


@dataclass(frozen=True, eq=False)
class Endings:
    """The ways in which a game can end. Those that differ only by chance and pay alike are one."""

    branches: Array  # (players, endings): each one's last branch on the way
    chances: Array  # (endings,): chance's share of the way
    returns: Array  # (players, endings)

    def reach(self, plans: Sequence[Array], without: int | None = None) -> Array:
        """(..., endings): how likely each is, from each player's (..., branches), or if one player makes for it."""
        reach = self.chances
        for player, plan in enumerate(plans):
            if player != without:
                reach = reach * plan.take(self.branches[player], axis=-1)
        return reach


@dataclass(frozen=True, eq=False)
class SequenceForm:
    choices: tuple[Choices, ...]  # by player
    endings: Endings
    total: float | None  # what the players' payoffs always add up to, if they do
    duel: tuple[
        Any, ...
    ] = ()  # in a zero-sum game of two, each one's payoffs as a sparse array: (its branches, the other's)

    def earnings(self, player: int, plans: Sequence[Array]) -> Array:
        """(branches,): what each of a player's branches earns by itself, against the others' (branches,)."""
        if self.duel:
            return np.asarray(self.duel[player] @ plans[1 - player])
        earned = self.endings.reach(plans, without=player) * self.endings.returns[player]
        return np.bincount(self.endings.branches[player], earned, 2 * self.choices[player].size + 1)

    def gains(self, plans: Sequence[Array]) -> list[float]:
        """What a best response gains for each player. NashConv is their sum."""
        earnings = [self.earnings(player, plans) for player in range(len(plans))]
        by_player = zip(self.choices, earnings, plans, strict=True)
        return [choices.best_response(earned) - float((earned * plan).sum()) for choices, earned, plan in by_player]
