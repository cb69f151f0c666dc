"""Learning from credit: what a game reckons that each single decision gained or lost.

A matchmaking rule asks for credit with its games and sums it over the run. Before the next genomes play, the game moves
them towards what it favours. Some genomes end in *learned* genes, which only credit sets, and breeding leaves alone.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar, NamedTuple

import numpy as np

from evolution.core.arena import Arena
from evolution.core.arrays import Array
from evolution.core.errors import InputError
from evolution.core.players import Player
from evolution.core.settings import Rate, Settings
from evolution.core.spaces import Space
from evolution.search.parts import Matchmaking, Optimiser, Scored

_RECENCY = 3  # a generation's credit weighs as this power of its number, so early play fades but rare spots keep theirs


class CreditSettings(Settings):
    improve_rate: Rate = 0.0  # how far genomes move towards what the credit favours, before they play


class Credit(NamedTuple):
    """Sums over the run, or None while there are none."""

    credit: Array | None = None
    visits: Array | None = None  # how often each situation came up


class Crediting(Matchmaking[Credit]):
    """A rule that can learn from credit. If `improve_rate` is set, its `score` asks for it, and gives it as `totals`."""

    settings_model: ClassVar[type[Settings]] = CreditSettings
    settings: CreditSettings

    def check(self) -> None:
        if self.settings.improve_rate and self.arena.evolved.learner is None:
            raise InputError(
                f"improve_rate needs credit for single decisions, which {self.arena.name} with {self.arena.genome} "
                "does not give. Leave it at 0."
            )

    def check_optimiser(self, optimiser: Optimiser[Any]) -> None:
        super().check_optimiser(optimiser)
        if self.settings.improve_rate and optimiser.needs_unchanged_genomes:
            raise InputError(
                f"improve_rate moves genomes after they are drawn, and {optimiser.name} must learn from its own draws. "
                "Set improve_rate to 0, or choose --optimiser ga."
            )

    @classmethod
    def may_keep_genomes(cls) -> bool:
        return cls.has_archive()

    def start(self) -> Credit:
        return Credit()

    def adjusted(self, state: Credit, populations: Sequence[Array]) -> Sequence[Array]:
        if state.credit is None or self.arena.evolved.learner is None:
            return populations
        return [self.arena.evolved.learner.improve(populations[0], state.credit, self.settings.improve_rate)]

    def remember(self, state: Credit, scored: Sequence[Scored], generation: int) -> Credit:
        totals = scored[0].totals
        if "credit" not in totals:
            return state
        if state.credit is None or state.visits is None:
            return Credit(totals["credit"], totals["visits"])
        fading = (1 - 1 / generation) ** _RECENCY
        return Credit(fading * state.credit + totals["credit"], state.visits + totals["visits"])

    def annotated(self, state: Credit, player: Player) -> Player:
        return replace(player, visits=state.visits)


def learned_genes(arena: Arena) -> int:
    return arena.evolved.learner.learned_genes if arena.evolved.learner else 0


def bred_space(arena: Arena, space: Space) -> Space:
    """The part of a role's space that crossover and mutation work on."""
    learned = learned_genes(arena)
    return replace(space, size=space.size - learned, labels=()) if learned else space


def with_learned_genes(children: Array, parents: Array) -> Array:
    """Whole genomes, from children's bred genes. Each child takes the rest from one parent, in turn."""
    learned = parents[:, children.shape[1] :]
    return np.hstack([children, learned[np.arange(len(children)) % len(parents)]])
