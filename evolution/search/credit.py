"""Learning from credit: what a game reckons that each single decision gained or lost.

A matchmaking rule asks for credit with its games and sums it over the run. Before the next genomes play, the game moves
them towards what it favours. Some genomes end in *learned* genes, which only credit sets, and breeding leaves alone.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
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
    """A rule that can learn from credit. With an `improve_rate`, `score` returns each batch's credit once, in `totals`."""

    settings_model: ClassVar[type[Settings]] = CreditSettings
    settings: CreditSettings
    serves_practice = True

    @property
    def wants_credit(self) -> bool:
        """Whether it asks the game for totals of credit. Learners that practise get theirs in their own games."""
        return bool(self.settings.improve_rate) and self.problem.respond is None

    def check(self) -> None:
        if self.wants_credit and self.arena.evolved.learner is None:
            cure = "Leave it at 0" + (", or choose --optimiser credit." if self.arena.defaults().with_credit else ".")
            raise InputError(
                f"improve_rate needs credit for single decisions, which {self.arena.name} with {self.arena.genome} "
                f"does not give to this optimiser. {cure}"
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
        learner, rate = self.arena.evolved.learner, self.settings.improve_rate
        if state.credit is None or learner is None:
            return populations
        return [learner.improve(genomes, state.credit, rate, role) for role, genomes in enumerate(populations)]

    def remember(self, state: Credit, scored: Sequence[Scored], generation: int) -> Credit:
        credited = [of_role.totals for of_role in scored if "credit" in of_role.totals]
        if not credited:
            return state
        credit, visits = (reduce(np.add, [totals[name] for totals in credited]) for name in Credit._fields)
        if state.credit is None or state.visits is None:
            return Credit(credit, visits)
        fading = (1 - 1 / generation) ** _RECENCY
        return Credit(fading * state.credit + credit, state.visits + visits)

    def annotated(self, state: Credit, player: Player) -> Player:
        return replace(player, visits=state.visits)


def learned_genes(arena: Arena, role: int) -> int:
    return arena.evolved.learner.learned_genes(role) if arena.evolved.learner else 0


def bred_space(arena: Arena, role: int) -> Space:
    """The part of a role's space that crossover and mutation work on."""
    space, learned = arena.roles[role].space, learned_genes(arena, role)
    return space.first(space.size - learned) if learned else space


def with_learned_genes(children: Array, parents: Array) -> Array:
    """Whole genomes, from children's bred genes. Each child takes the rest from one parent, in turn."""
    learned = parents[:, children.shape[1] :]
    return np.hstack([children, learned[np.arange(len(children)) % len(parents)]])
