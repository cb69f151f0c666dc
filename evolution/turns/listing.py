"""Walking a small game's tree once: into sequence form for the exact judge, and into arrays for playing it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from evolution.core.arrays import Array
from evolution.core.errors import shorten
from evolution.turns.rules import CHANCE, OVER, Rules, State
from evolution.turns.sequence_form import Choices, Endings, InformationState, SequenceForm
from evolution.turns.tree_size import estimated_histories, roughly

MAX_HISTORIES, MAX_GENES = 1_000_000, 20_000  # the latter for each player
_MOVES_TO_GLANCE, _MOVES_TO_MEASURE = 1000, 10_000
_SURELY_TOO_MANY = 10 * MAX_HISTORIES


class Unlisted(NamedTuple):
    """Why a game's tree cannot be listed, as a clause."""

    reason: str


class _UnlistedError(Exception):
    pass


@dataclass(frozen=True, eq=False)
class Edges:
    """One seat's information states and their actions, in the order of its genes. An *edge* is one action in one state."""

    ends: Array  # (states,): where each state's edges end
    actions: Array  # (edges,)
    parents: Array  # (states,): the seat's own edge that leads to each, or -1
    observations: Array  # (states, observation size)

    @cached_property
    def states(self) -> Array:
        """(edges,): the state of each."""
        return np.repeat(np.arange(len(self.ends)), np.diff(self.ends, prepend=0))


@dataclass(frozen=True, eq=False)
class Tree:
    """A listed game."""

    form: SequenceForm
    edges: tuple[Edges, ...]  # by seat
    nodes: tuple[Array, Array, Array]  # as `kernels.Nodes`. A node's edge counts on from the earlier seats' edges

    @cached_property
    def first_edges(self) -> list[int]:
        """Where each seat's edges begin among those of all seats, and then their count."""
        return [0, *accumulate(len(edges.actions) for edges in self.edges)]

    @cached_property
    def all_edges(self) -> Edges:
        """Those of all the seats, one after another."""
        by_seat = list(zip(self.edges, self.first_edges, strict=False))
        return Edges(
            np.concatenate([edges.ends + first for edges, first in by_seat]),
            np.concatenate([edges.actions for edges in self.edges]),
            np.concatenate([np.where(edges.parents < 0, -1, edges.parents + first) for edges, first in by_seat]),
            np.vstack([edges.observations for edges in self.edges]),
        )


def list_tree(rules: Rules, name_of: Callable[[Any, int], str]) -> Tree | Unlisted:
    """`name_of` a state and a seat gives the seat's information state, which must tell all that it has seen and done."""
    try:
        if estimated_histories(rules, moves=_MOVES_TO_GLANCE) > MAX_HISTORIES:
            # An estimate may be too high, so a doubtful game is walked.
            histories = estimated_histories(rules, moves=_MOVES_TO_MEASURE)
            if histories > _SURELY_TOO_MANY:
                raise _UnlistedError(f"its tree has about {roughly(histories)} histories, by a sample of its paths")
        return _walk(rules, name_of)
    except _UnlistedError as fault:
        return Unlisted(str(fault))


class _Forks:
    """One player's choices, as they are found."""

    def __init__(self) -> None:
        self.states: dict[str, InformationState] = {}
        self.found: dict[str, tuple[int, list[int], int]] = {}  # the branch before a state, those after, its first edge
        self.forked: list[int] = []
        self.depths = [0]  # by branch
        self.edge_actions: list[int] = []
        self.edge_of_branch = {0: -1}
        self.parent_edges: list[int] = []
        self.observations: list[Array] = []

    def add(self, name: str, actions: Sequence[int], branch: int, observation: Array) -> None:
        self.states[name], rest, following = InformationState(len(self.forked), tuple(actions)), branch, []
        for _ in actions[1:]:
            self.forked.append(rest)
            self.depths += [self.depths[rest] + 1] * 2
            following.append(len(self.depths) - 2)
            rest = len(self.depths) - 1
        if len(self.forked) > MAX_GENES:
            raise _UnlistedError(f"a table would need over {MAX_GENES:,} genes for one player")
        first_edge = len(self.edge_actions)
        self.found[name] = branch, [*following, rest], first_edge
        self.parent_edges.append(self.edge_of_branch[branch])
        if len(actions) > 1:
            self.edge_of_branch |= {after: first_edge + place for place, after in enumerate([*following, rest])}
        self.edge_actions += actions
        self.observations.append(observation)

    def after(self, name: str, actions: Sequence[int], branch: int) -> tuple[list[int], int]:
        """The branch after each action, and the state's first edge."""
        before, following, first_edge = self.found[name]
        if before != branch or self.states[name].actions != tuple(actions):
            raise _UnlistedError(f"it lacks perfect recall, since a player forgets its way to {shorten(name)!r}")
        return following, first_edge

    def choices(self) -> Choices:
        if not self.forked:
            raise _UnlistedError("one of its players never has a choice")
        depths = np.array(self.depths)[self.forked]
        return Choices(
            self.states, np.array(self.forked), [np.flatnonzero(depths == depth) for depth in np.unique(depths)]
        )

    def edges(self) -> Edges:
        ends = np.cumsum([len(state.actions) for state in self.states.values()])
        return Edges(ends, np.array(self.edge_actions), np.array(self.parent_edges), np.array(self.observations))


def _walk(rules: Rules, name_of: Callable[[Any, int], str]) -> Tree:
    players, observer = [_Forks() for _ in range(rules.players)], rules.new_observer()
    ending_chances = defaultdict[tuple[tuple[int, ...], tuple[float, ...]], float](float)
    nodes: list[tuple[int, int, int, int]] = [(OVER, 0, 0, 0)]
    chance_sums: list[float] = [0.0]
    payoff_rows: dict[tuple[float, ...], int] = {}
    waiting: list[tuple[int, State, float, tuple[int, ...]]] = [(0, rules.new_state(0), 1.0, (0,) * len(players))]
    while waiting:
        node, state, chance, branches = waiting.pop()
        if (turn := state.current_player()) == OVER:
            payoffs = tuple(state.returns())
            ending_chances[branches, payoffs] += chance
            nodes[node] = OVER, 0, payoff_rows.setdefault(payoffs, len(payoff_rows)), 0
            continue
        if turn == CHANCE:
            outcomes, first_edge = state.chance_outcomes(), len(chance_sums)
            chance_sums += accumulate(odds for _, odds in outcomes)
            children = [(action, chance * odds, branches) for action, odds in outcomes]
        else:
            name, actions = name_of(state, turn), state.legal_actions()
            if not actions:
                raise rules.no_action()
            if name not in players[turn].states:
                observer.set_from(state, turn)
                players[turn].add(name, actions, branches[turn], observer.tensor.copy())
            following, first_edge = players[turn].after(name, actions, branches[turn])
            children = [
                (action, chance, (*branches[:turn], branch, *branches[turn + 1 :]))
                for action, branch in zip(actions, following, strict=True)
            ]
        nodes[node] = turn, len(children), len(nodes), first_edge
        for action, reach, after in children:
            waiting.append((len(nodes), state.child(action), reach, after))
            nodes.append((OVER, 0, 0, 0))
        if len(nodes) > MAX_HISTORIES:
            raise _UnlistedError(f"its tree has over {MAX_HISTORIES:,} histories")
    last_branches, returns = (np.array(column).T.copy() for column in zip(*ending_chances, strict=True))
    endings = Endings(last_branches, np.array(list(ending_chances.values())), returns)
    duel = _duel(endings, players) if len(players) == 2 and rules.total == 0 else ()
    form = SequenceForm(tuple(player.choices() for player in players), endings, rules.total, duel)
    tree = Tree(
        form,
        tuple(player.edges() for player in players),
        (np.array(nodes, np.int32), np.array(chance_sums), np.array(list(payoff_rows), float)),
    )
    if not all(np.isfinite(edges.observations).all() for edges in tree.edges):
        raise rules.not_finite()
    turns, *_, first_edges = tree.nodes[0].T
    first_edges += np.where(turns >= 0, np.take(tree.first_edges, turns, mode="clip"), 0).astype(np.int32)
    return tree


def _duel(endings: Endings, players: list[_Forks]) -> tuple[Any, ...]:
    """Each player's payoffs by its branches and the other's. Endings with the same two branches add up."""
    from scipy.sparse import csr_array  # slow to import

    shape = len(players[0].depths), len(players[1].depths)
    payoffs = csr_array((endings.chances * endings.returns[0], tuple(endings.branches)), shape=shape)
    return payoffs, csr_array(-payoffs.T)
