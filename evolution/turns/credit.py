"""Credit for single decisions, from played games: by replay in a listed game, and by a learned baseline in any other.

A listed tree serves only as a fast way to play. Credit and pulls are in units of the payoffs' spread under random play.
"""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from evolution.core.arrays import Array
from evolution.core.players import Mixture, Opposition
from evolution.core.seeds import Seed
from evolution.turns import kernels
from evolution.turns.engines import play_games
from evolution.turns.host import Host
from evolution.turns.listed_play import merged
from evolution.turns.networks import NetworkShape
from evolution.turns.seating import Occupant, SeatedNetworks, Seating

_EXPLORING = 0.3  # the share of decisions after which replay follows a random action's line
_PRIOR_TRIES = 10  # a state that came up rarely moves less, since its credit is mostly luck
# An action this rare is pushed no further, so that it can come back soon, and so that a network's weights stay small.
RAREST_IN_A_TABLE, _RAREST_IN_A_NETWORK = 1e-4, 1e-2
_TRACE = 0.7  # how much of the next decision's credit a decision shares
# A pull towards random play, so that no action is given up before it is understood. It is gone by the end of training.
_FIRST_SPREADING = 0.1


class Networks(Protocol):
    """What credit needs of a genome of networks."""

    host: Host
    shape: NetworkShape
    seats: tuple[int, ...]

    def of_seat(self, genomes: Array, seat: int) -> Array: ...

    def edge_logits(self, genes: Array, seat: int) -> tuple[Array, list[Array]]: ...


def _shares(rivals: Opposition) -> Array:
    """(players,): how often each fills a seat."""
    return np.concatenate([np.full(len(table.players), share / len(table.players)) for table, share in rivals.parts])


def listed_rivals(host: Host, rivals: Opposition) -> Array:
    """(edges,): the running sums of the probabilities of one table that plays as the rivals do."""
    tree, by_seat = host.tree, []
    assert tree is not None
    for seat in range(len(tree.edges)):
        tables = [host.table_of(player, seat) for player in rivals.players]
        weights = np.concatenate([share * table.weights for share, table in zip(_shares(rivals), tables, strict=True)])
        by_seat.append(merged(tree, seat, Mixture(np.vstack([table.genomes for table in tables]), weights)))
    ends = tree.all_edges.ends
    return np.asarray(kernels.running_sums(kernels.chances_of_genes(np.concatenate(by_seat)[None], ends), ends)[0])


def by_replay(
    host: Host,
    logits: Array,
    anchor: Array,
    pull: float,
    games: int,
    seed: Seed,
    rivals: Array | None,
    seats: Sequence[int],
    rarest: float,
) -> tuple[Array, Array]:
    """Two (edges,): each action's credit less its pull, and how often its state came up."""
    tree = host.tree
    assert tree is not None
    ends, players = tree.all_edges.ends, len(tree.edges)
    chances = kernels.softmax_by_state(logits, ends)
    sums = kernels.running_sums(chances[None], ends)[0]
    seated = np.zeros((len(seats), players), np.int64)
    if rivals is not None:
        sums, seated = np.append(sums, rivals), len(sums) * (np.array(seats)[:, None] != np.arange(players))
    nodes, deals = kernels.Nodes(*tree.nodes), np.uint64(seed.value % 2**64)
    payoffs, tries = kernels.replay_listed(nodes, sums, seated, np.array(seats), _EXPLORING, deals, games, len(logits))
    gains = (payoffs / host.random_play.spread - pull * tries * (logits - anchor)) / (tries + _PRIOR_TRIES)
    gains = kernels.centred_by_state(gains, chances, ends)
    return gains * ((chances > rarest) | (gains > 0)), tries


def network_by_replay(
    genome: Networks,
    weights: Array,
    anchor: Array,
    pull: float,
    games: int,
    seed: Seed,
    rivals: Array | None,
    seats: Sequence[int],
) -> Array:
    tree, every_seat = genome.host.tree, range(len(genome.seats))
    assert tree is not None
    logits, activations = zip(
        *(genome.edge_logits(genome.of_seat(weights, seat), seat) for seat in every_seat), strict=True
    )
    anchors = np.concatenate([genome.edge_logits(genome.of_seat(anchor, seat), seat)[0] for seat in every_seat])
    terms = pull, games, seed, rivals, seats, _RAREST_IN_A_NETWORK
    gains, tries = by_replay(genome.host, np.concatenate(logits), anchors, *terms)
    gains *= np.sqrt(tries / games)
    evenly = 1 / np.diff(tree.all_edges.ends, prepend=0)[tree.all_edges.states]
    gains = kernels.centred_by_state(gains, evenly, tree.all_edges.ends)  # or all of a state's logits would drift
    gradient = np.zeros_like(weights)
    for seat in seats:
        edges, directions = tree.edges[seat], np.zeros_like(activations[seat][-1])
        directions[edges.states, edges.actions] = gains[tree.first_edges[seat] : tree.first_edges[seat + 1]]
        own = genome.of_seat(gradient, seat)
        own += genome.shape.gradient(genome.of_seat(weights, seat), activations[seat], seat, directions)
    return gradient


class SeatedRivals(NamedTuple):
    by_seat: list[list[Occupant]]
    shares: Array


def seated_rivals(host: Host, rivals: Opposition) -> SeatedRivals:
    by_seat = [[host.occupant_of(player, seat) for player in rivals.players] for seat in range(host.rules.players)]
    return SeatedRivals(by_seat, _shares(rivals))


def by_baseline(
    genome: Networks,
    weights: Array,
    anchor: Array,
    pull: float,
    games: int,
    seed: Seed,
    rivals: SeatedRivals | None,
    seats: Sequence[int],
    done: float,
) -> Array:
    host, shape, players = genome.host, genome.shape, len(genome.seats)
    by_seat: list[list[Occupant]] = [
        [
            SeatedNetworks(shape, Mixture.even(genome.of_seat(weights, seat)[None])),
            *(rivals.by_seat[seat] if rivals else ()),
        ]
        for seat in range(players)
    ]
    occupants = np.zeros((games, players), np.int64)
    if rivals:  # the learner takes each of its seats in turn
        occupants = 1 + seed.generator().choice(len(rivals.shares), occupants.shape, p=rivals.shares)
        occupants[np.arange(games), np.resize(seats, games)] = 0
    room = int(2 * games * host.random_play.decisions) + 1
    payoffs, record = play_games(
        host.rules,
        Seating(by_seat),
        occupants,
        seed.tables(games),
        most_openings=host.most_openings,
        expected_decisions=room,
    )
    payoffs = (payoffs - (host.rules.total or 0) / players) / host.random_play.spread
    roles, is_own = np.take(genome.seats, record.seats), occupants[record.games, record.seats] == 0
    gradient, spreading = np.zeros_like(weights), _FIRST_SPREADING * (1 - done)
    for seat in {genome.seats[seat]: seat for seat in seats}.values():  # one of each role
        rows = np.flatnonzero(is_own & (roles == genome.seats[seat]))
        own = (
            record if len(rows) == len(roles) else kernels.Decisions(*(column.take(rows, axis=0) for column in record))
        )
        genes = genome.of_seat(weights, seat)
        activations = shape.activations(genes, own.observations, own.seats)
        anchors = shape.activations(genome.of_seat(anchor, seat), own.observations, own.seats)[-1]
        directions = kernels.baseline_credit(activations[-1], anchors, own, payoffs, _TRACE, pull, spreading)
        genome.of_seat(gradient, seat)[:] = shape.gradient(genes, activations, own.seats, directions) / games
    return gradient
