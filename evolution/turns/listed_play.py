"""Playing a listed game, in which every player is a table: exactly, or game by game in a compiled loop."""

from collections.abc import Iterator, Sequence

import numpy as np

from evolution.core.arena import Batch, Outcome
from evolution.core.arrays import Array
from evolution.core.players import Mixture, mean_forms
from evolution.turns.listing import Tree

_CELLS_AT_ONCE = 2**20
Tables = Sequence[Sequence[Mixture]]  # for each seat, the table genes of those who sit there


def play_exactly(tree: Tree, tables: Tables, occupants: Array, games: int) -> Outcome:
    """`occupants` is (tables, seats): each one's place among its seat's `tables`."""
    form = tree.form
    if duel := form.duel:
        earnings = mean_forms(tables[1], occupants[:, 1], lambda genomes: (duel[0] @ form.choices[1].plans(genomes)).T)
        return Outcome.of_exact_duels(np.einsum("ij,ij->i", _plans(tree, tables, occupants, 0), earnings), games)
    means = np.vstack(
        [np.einsum("te,pe->tp", reach, form.endings.returns) for reach in _reach(tree, tables, occupants)]
    )
    return Outcome(payoffs=games * means, squares=games * means**2)


def _plans(tree: Tree, tables: Tables, occupants: Array, seat: int) -> Array:
    """(tables, branches)"""
    return mean_forms(tables[seat], occupants[:, seat], lambda genomes: tree.form.choices[seat].plans(genomes).T)


def _reach(tree: Tree, tables: Tables, occupants: Array) -> Iterator[Array]:
    """(tables, endings), for some of the tables at a time: how likely each ending is."""
    step = max(_CELLS_AT_ONCE // len(tree.form.endings.chances), 1)
    for first in range(0, len(occupants), step):
        some = occupants[first : first + step]
        yield tree.form.endings.reach([_plans(tree, tables, some, seat) for seat in range(len(tables))])


def play_sampled(tree: Tree, tables: Tables, occupants: Array, batch: Batch) -> Outcome:
    from evolution.turns import kernels  # exact games never need numba, which is slow to import

    sums, starts, stored = [], [], 0
    for seat, (edges, mixtures) in enumerate(zip(tree.edges, tables, strict=True)):
        genomes = np.array([merged(tree, seat, mixture) for mixture in mixtures])
        sums.append(kernels.running_sums(kernels.chances_of_genes(genomes, edges.ends), edges.ends).ravel())
        starts.append(stored + occupants[:, seat] * len(edges.actions) - tree.first_edges[seat])
        stored += len(sums[-1])
    nodes, seeds = kernels.Nodes(*tree.nodes), np.array(batch.seeds, np.uint64)
    payoffs, squares = kernels.play_listed(nodes, np.concatenate(sums), np.column_stack(starts), seeds, batch.games)
    return Outcome(payoffs=payoffs, squares=squares)


def merged(tree: Tree, seat: int, mixture: Mixture) -> Array:
    """One seat's table genes that play exactly as the mixture does."""
    return np.asarray(
        mixture.genomes[0] if len(mixture.weights) == 1 else tree.form.choices[seat].merged(mixture), float
    )


def expected_choices(tree: Tree, tables: Tables, occupants: Array) -> Array:
    """(3, tables, seats): a seat's choices in one game, and those in which it takes its first legal action, or its last."""
    by_ending = []
    for choices, last_branches in zip(tree.form.choices, tree.form.endings.branches, strict=True):
        counts = np.zeros((3, 2 * choices.size + 1))  # on the way to each branch
        for first, actions in (state for state in choices.states.values() if len(state.actions) > 1):
            branches = [*range(2 * first + 1, 2 * (first + len(actions)) - 2, 2), 2 * (first + len(actions) - 1)]
            counts[:, branches] = counts[:, [choices.forked[first]]] + [[1], [0], [0]]
            counts[[1, 2], [branches[0], branches[-1]]] += 1
        by_ending.append(counts[:, last_branches])
    return np.concatenate(
        [np.einsum("te,pke->ktp", reach, by_ending) for reach in _reach(tree, tables, occupants)], axis=1
    )
