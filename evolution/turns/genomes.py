"""The genomes of a game of turns: a table of every information state, and networks."""

from abc import abstractmethod
from typing import Any

import numpy as np

from evolution.core.arrays import Array
from evolution.core.genomes import network_name
from evolution.core.players import Opposition
from evolution.core.practice import PractisingGenome
from evolution.core.seeds import Seed
from evolution.core.spaces import Role, Space
from evolution.turns.host import Host
from evolution.turns.listing import Tree
from evolution.turns.networks import NetworkShape

TABLE, SHARED = "genes", "shared-"  # the table's stored name, and what begins that of one network for all seats
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_LARGEST_WEIGHT = 16.0
_FULL_STEP = 4.0  # of a logit, for credit as large as the payoffs' spread, at an `improve_rate` of 1
_LEAST_CHANCE = 1e-4  # that practice starts an action from, since it could never raise one from 0


def _seat_name(seat: int) -> str:
    return _ORDINALS[seat] if seat < len(_ORDINALS) else f"player {seat + 1}"


class TurnGenome(PractisingGenome):
    """`seats` has the role of each seat."""

    seats: tuple[int, ...]

    def __init__(self, host: Host) -> None:
        self.host, self.seats = host, tuple(range(host.rules.players))

    @property
    def tree(self) -> Tree:
        assert self.host.tree is not None
        return self.host.tree

    def of_seat(self, genomes: Array, seat: int) -> Array:
        """The part of joined genomes that plays in a seat."""
        ends = np.cumsum([0, *(role.space.size for role in self.roles)])
        return genomes[..., ends[self.seats[seat]] : ends[self.seats[seat] + 1]]

    @abstractmethod
    def table_genes(self, genomes: Array, seat: int) -> Array:
        """In a listed game: (genomes, the seat's genes in a table) that play as one role's genomes do."""

    def _learning_seats(self, role: int | None) -> list[int]:
        return [seat for seat, held in enumerate(self.seats) if role in (None, held)]

    def prepared_rivals(self, rivals: Opposition) -> Any:
        from evolution.turns import credit  # exact games never need numba, which is slow to import

        return (credit.listed_rivals if self.host.tree else credit.seated_rivals)(self.host, rivals)


class TableGenome(TurnGenome):
    """A behaviour strategy, as `sequence_form.py` lays it out. Practice steps a logit for each action in each state."""

    name = TABLE

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.roles = [Role(_seat_name(seat), Space(size=each.size)) for seat, each in enumerate(self.tree.form.choices)]

    def table_genes(self, genomes: Array, seat: int) -> Array:
        return genomes

    def blank_genes(self) -> Array:
        by_seat = [choices.genes(lambda _, actions: np.ones(len(actions))) for choices in self.tree.form.choices]
        return np.concatenate(by_seat)

    def weights_of(self, genes: Array) -> Array:
        from evolution.turns import kernels

        chances = kernels.chances_of_genes(genes[None], self.tree.all_edges.ends)[0]
        return np.asarray(np.log(np.maximum(chances, _LEAST_CHANCE)))

    def mean_form(self, weights: Array) -> Array:
        """Sequence form, in which a mean plays as the mixture does."""
        from evolution.turns import kernels

        edges = self.tree.all_edges
        return kernels.plan_of_chances(kernels.softmax_by_state(weights, edges.ends), edges.ends, edges.parents)

    def genes_of(self, mean_form: Array) -> Array:
        from evolution.turns import kernels

        return np.asarray(kernels.genes_of_chances(mean_form[None], self.tree.all_edges.ends)[0])

    def gradient(
        self,
        weights: Array,
        anchor: Array,
        *,
        pull: float,
        done: float,
        games: int,
        seed: Seed,
        rivals: Any = None,
        role: int | None = None,
    ) -> Array:
        from evolution.turns import credit

        terms = pull, games, seed, rivals, self._learning_seats(role), credit.RAREST_IN_A_TABLE
        return _FULL_STEP * credit.by_replay(self.host, weights, anchor, *terms)[0]


class NetworkGenome(TurnGenome):
    """A network for each seat, or one that all seats share."""

    def __init__(self, host: Host, hidden: tuple[int, ...], *, is_shared: bool = False) -> None:
        super().__init__(host)
        rules, self.name = host.rules, SHARED * is_shared + network_name(hidden)
        self.shape = NetworkShape(rules.observation_size, hidden, rules.actions, rules.players if is_shared else 1)
        self.seats = (0,) * rules.players if is_shared else self.seats
        space = Space(size=self.shape.genes, low=-_LARGEST_WEIGHT, high=_LARGEST_WEIGHT)
        self.roles = [Role("player", space)] if is_shared else [Role(_seat_name(seat), space) for seat in self.seats]
        self.layer_shapes = self.shape.layer_shapes * len(self.roles)

    def first_genome(self) -> Array:
        """Its hidden units differ and are about 1 in size, and no output listens to them: it plays at random."""
        genes, generator = np.zeros(self.shape.genes), np.random.default_rng(0)
        first, *middle, _ = self.shape.layers(genes)
        inputs = first[: self.shape.inputs]
        inputs[:] = generator.normal(0, max(self.host.random_play.squared_inputs, 1) ** -0.5, inputs.shape)
        for layer in middle:
            layer[:-1] = generator.normal(0, np.sqrt(2 / len(layer)), layer[:-1].shape)
        return np.tile(genes, len(self.roles))

    def edge_logits(self, genes: Array, seat: int) -> tuple[Array, list[Array]]:
        """In a listed game: (the seat's edges,) from one role's genes, and the network's activations."""
        edges = self.tree.edges[seat]
        activations = self.shape.activations(genes, edges.observations, seat)
        return activations[-1][edges.states, edges.actions].astype(float), activations

    def table_genes(self, genomes: Array, seat: int) -> Array:
        from evolution.turns import kernels

        ends = self.tree.edges[seat].ends
        chances = [kernels.softmax_by_state(self.edge_logits(genes, seat)[0], ends) for genes in genomes]
        return kernels.genes_of_chances(np.array(chances), ends)

    def gradient(
        self,
        weights: Array,
        anchor: Array,
        *,
        pull: float,
        done: float,
        games: int,
        seed: Seed,
        rivals: Any = None,
        role: int | None = None,
    ) -> Array:
        from evolution.turns import credit

        terms = self, weights, anchor, pull, games, seed, rivals, self._learning_seats(role)
        return credit.network_by_replay(*terms) if self.host.tree else credit.by_baseline(*terms, done)
