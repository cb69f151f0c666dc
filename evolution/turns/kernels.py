"""The compiled loops of games of turns. They share one file because numba's cache misses edits to any other.

Each has one signature, so processes that compile at once cannot mix up the cache's entries.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, TypeVar, cast

import numba
import numpy as np
from numba import types
from numba.core.errors import NumbaError
from numba.cpython.unsafe.numbers import trailing_zeros

from evolution.core.arrays import Array
from evolution.turns.rules import CHANCE, OVER

Function = TypeVar("Function", bound=Callable[..., Any])

RANDOM_PLAYER = -1  # in place of a network. Lower numbers are players that Python asks
ENDLESS, NOT_FINITE, NO_ACTION, BAD_TURN, BAD_CHANCES = -1, -2, -3, -4, -5  # faults, in place of a count
OPENING, EXPLORING, DEALING, FIRST_SEAT = 0, 1, 2, 3  # a game's streams of random numbers. Each seat has its own

_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "fastmath": {"reassoc", "contract", "nsz", "arcp"}}
_GOLDEN, _MIX_1, _MIX_2 = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)
_ZERO: Any = np.int64(0)  # numba would compile a part once more for a plain 0
_Index = np.uint64  # numba tests a signed index for being negative, which keeps a loop from using vectors


def _kernel(function: Function) -> Function:
    return cast(Function, numba.njit(cache=True, **_OPTIONS)(function))


def _part(function: Function) -> Function:
    """A part allocates nothing, so counting its arrays' references would only cost time."""
    return cast(Function, numba.njit(_nrt=False, forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function))


# Random numbers


@_part
def _word(source: Any, index: int) -> Any:
    """64 random bits, by SplitMix64. Word `index` of a source needs no earlier word."""
    bits = source + np.uint64(index + 1) * _GOLDEN
    bits = (bits ^ (bits >> np.uint64(30))) * _MIX_1
    bits = (bits ^ (bits >> np.uint64(27))) * _MIX_2
    return bits ^ (bits >> np.uint64(31))


@_part
def _draw(source: Any, stream: int, index: int) -> float:
    """A number from 0 up to 1."""
    return float(np.int64(_word(source, (stream << 32) + index) >> np.uint64(11))) * 2.0**-53


@_part
def _source(seed: Any) -> Any:
    return _word(seed * _GOLDEN, 0)


@_kernel
def draws(seeds: Array, stream: int, index: int) -> Array:
    """(games,): one number from 0 up to 1, from that place in each game's stream."""
    drawn = np.empty(len(seeds))
    for game in range(len(seeds)):
        drawn[game] = _draw(_source(seeds[game]), stream, index)
    return drawn


@_part
def _drawn_place(running_sums: Array, first: int, count: int, drawn: Any) -> int:
    place = 0
    for offset in range(count - 1):
        place += running_sums[_Index(first + offset)] <= drawn
    return place


# Networks


class Networks(NamedTuple):
    """Networks of any shapes, side by side.

    A network's weights are its first layer as (inputs + 1, units), and then each later one as (units, inputs) and its
    biases. Each network begins on a cache line, since a vector that lies across two is slow.
    """

    weights: Array  # of all the networks, in single precision
    starts: Array  # (networks,): where each one's weights begin
    units: Array  # (networks, most hidden layers + 1): the sizes of each one's hidden layers, and then zeros


class Workspace(NamedTuple):
    values: Array  # of one layer's units
    next_values: Array
    running_sums: Array  # (actions,): of the legal actions' weights


@_part
def _unit(weights: Array, start: int, unit: int, units: int, inputs: Array, count: int) -> Any:
    """One of the `units` of a later layer, which begins at `start` and has `count` inputs."""
    total = weights[_Index(start + units * count + unit)]
    for place in range(count):
        total += weights[_Index(start + unit * count + place)] * inputs[_Index(place)]
    return total


@_part
def _choose(networks: Networks, network: int, observation: Array, legal: Array, drawn: float, work: Workspace) -> int:
    """The place among the `legal` actions of the one that the network takes, or `NOT_FINITE`."""
    if len(legal) == 1 or network < 0:
        return int(drawn * len(legal))
    weights, start, units = networks.weights, networks.starts[network], networks.units[network, 0]
    values, next_values = work.values, work.next_values
    for unit in range(units):
        values[_Index(unit)] = weights[_Index(start + len(observation) * units + unit)]
    for first in range(0, len(observation), 32):  # most inputs are 0, and a branch for each would be mispredicted
        active = np.uint32(0)
        for offset in range(min(32, len(observation) - first)):
            active = np.uint32(active | np.uint32(observation[_Index(first + offset)] != 0) << np.uint32(offset))
        while active:
            place, active = first + int(trailing_zeros(active)), np.uint32(active & (active - np.uint32(1)))
            seen, row = observation[_Index(place)], start + place * units
            for unit in range(units):
                values[_Index(unit)] += seen * weights[_Index(row + unit)]
    if not np.isfinite(values[0]):
        return NOT_FINITE
    start, layer = start + (len(observation) + 1) * units, 1
    while True:
        for unit in range(units):
            values[_Index(unit)] = max(values[_Index(unit)], np.float32(0))
        next_units = networks.units[network, layer]
        if not next_units:
            break
        for unit in range(next_units):
            next_values[_Index(unit)] = _unit(weights, start, unit, next_units, values, units)
        start, layer = start + next_units * (units + 1), layer + 1
        values, next_values, units = next_values, values, next_units

    sums, largest = work.running_sums, np.float32(-np.inf)
    for place in range(len(legal)):
        sums[place] = _unit(weights, start, legal[place], len(sums), values, units)
        largest = max(largest, sums[place])
    total = np.float32(0)
    for place in range(len(legal)):
        total += np.exp(sums[place] - largest)
        sums[place] = total
    return _drawn_place(sums, 0, len(legal), drawn * total)


@_kernel
def choose_actions(
    networks: Networks,
    choosers: Array,
    observations: Array,
    legal: Array,
    ends: Array,
    seeds: Array,
    seats: Array,
    move: int,
    work: Workspace,
) -> Array:
    """For games that wait side by side: each one's action, or a fault. `legal` lists their actions one after another."""
    actions, first = np.empty(len(choosers), np.int64), 0
    for game in range(len(choosers)):
        own = legal[first : ends[game]]
        drawn, first = _draw(_source(seeds[game]), FIRST_SEAT + seats[game], move), ends[game]
        place = _choose(networks, choosers[game], observations[game], own, drawn, work) if len(own) else NO_ACTION
        actions[game] = place if place < 0 else own[place]
    return actions


# A compiled game


class Decisions(NamedTuple):
    """The choices of some games, each between two actions or more. Those of one game are in their order."""

    games: Array  # (decisions,)
    seats: Array
    actions: Array
    observations: Array  # (decisions, observation size)
    legal: Array  # (decisions, actions)


def _play_compiled(
    turn: Any,
    observe: Any,
    find_legal: Any,
    step: Any,
    find_chances: Any,
    pay: Any,
    first_state: Array,
    outcomes: int,
    longest: int,
    networks: Networks,
    seated: Array,
    seeds: Array,
    openings: Array,
    work: Workspace,
    payoffs: Array,
    record: Decisions,
) -> int:
    """Fills in the payoffs, and as many decisions as the record has room for. Returns their whole count, or a fault."""
    state, chances, decisions = first_state.copy(), np.zeros(outcomes), 0
    observation, is_legal = (
        np.zeros(record.observations.shape[1], np.float32),
        np.zeros(record.legal.shape[1], np.bool_),
    )
    legal, paid = np.zeros(len(is_legal) + 1, np.int64), np.zeros(payoffs.shape[1])
    for game in range(len(seeds)):
        source, moves, deals = _source(seeds[game]), 0, 0
        _copy(first_state, state)
        while True:
            seat = turn(state)
            if seat == OVER:
                break
            if moves + deals >= longest:
                return ENDLESS
            if seat == CHANCE:
                chances.fill(0)
                find_chances(state, chances)
                for outcome in range(1, outcomes):
                    chances[outcome] += chances[outcome - 1]
                if not (outcomes and abs(chances[-1] - 1) < 1e-6):
                    return BAD_CHANCES
                step(state, _drawn_place(chances, 0, outcomes, _draw(source, DEALING, deals) * chances[-1]))
                deals += 1
                continue
            if not 0 <= seat < len(paid):
                return BAD_TURN
            is_legal.fill(False)
            find_legal(state, is_legal)
            count = 0
            for action in range(len(is_legal)):
                legal[_Index(count)] = action
                count += is_legal[_Index(action)]
            if not count:
                return NO_ACTION
            is_choice = count > 1 and moves >= openings[game]
            if is_choice:
                observation.fill(0)
                observe(state, seat, observation)
            network, drawn = seated[game, seat] if is_choice else RANDOM_PLAYER, _draw(source, FIRST_SEAT + seat, moves)
            place = _choose(networks, network, observation, legal[:count], drawn, work)
            if place < 0:
                return place
            if is_choice and decisions < len(record.games):
                record.games[decisions], record.seats[decisions], record.actions[decisions] = game, seat, legal[place]
                _copy(observation, record.observations[decisions])
                _copy(is_legal, record.legal[decisions])
            step(state, legal[place])
            moves, decisions = moves + 1, decisions + is_choice
        paid.fill(0)
        pay(state, paid)
        _copy(paid, payoffs[game])
    return decisions


@_part
def _copy(source: Array, target: Array) -> None:
    """Assigning to a slice takes several times as long, and longer to compile."""
    for place in range(len(source)):
        target[_Index(place)] = source[_Index(place)]


_STATE, _WHOLE, _REAL = types.int64[::1], types.int64, types.float64[::1]
RULE_SIGNATURES = {
    "turn": _WHOLE(_STATE),
    "observe": types.void(_STATE, _WHOLE, types.float32[::1]),
    "legal": types.void(_STATE, types.boolean[::1]),
    "step": types.void(_STATE, _WHOLE),
    "chances": types.void(_STATE, _REAL),
    "payoffs": types.void(_STATE, _REAL),
}


def compiled_rules(functions: dict[str, Any]) -> tuple[Any, ...]:
    """A game's functions in the loop's order, each compiled. Raises a `TypeError` that names one that cannot be."""
    compiled = []
    for name, signature in RULE_SIGNATURES.items():
        rule = getattr(functions.get(name), "py_func", _no_chances)
        try:  # a rule's own options are kept out, so that no index can write past the end of an array
            compiled.append(numba.njit(signature, nogil=True, boundscheck=True)(rule))
        except (NumbaError, TypeError) as error:
            raise TypeError(f"numba cannot compile {name}: {' '.join(str(error).split())[:400]}") from None
    return tuple(compiled)


def _no_chances(state: Array, chances: Array) -> None:
    pass


def play_compiled(functions: tuple[Any, ...], *arguments: Any) -> int:
    """The loop calls a game's functions by address, so it is compiled once for all games."""
    return int(_compiled_loop(tuple(map(numba.typeof, arguments)))(*functions, *arguments))


@cache
def _compiled_loop(argument_types: tuple[Any, ...]) -> Any:
    signature = _WHOLE(*map(types.FunctionType, RULE_SIGNATURES.values()), *argument_types)
    return numba.njit(signature, cache=True, **_OPTIONS)(_play_compiled)


# A listed game

TURN, BRANCHES, FIRST_CHILD, FIRST_EDGE = range(4)  # a node's columns. An ending's first child is its row of payoffs


class Nodes(NamedTuple):
    """A game's tree. An *edge* is one action in one information state."""

    nodes: Array  # (nodes, 4)
    chance_sums: Array  # the running sums of each chance node's probabilities, from its `FIRST_EDGE`
    payoffs: Array  # (endings, players)


@_part
def _drawn_branch(tree: Nodes, node: int, sums: Array, seated: Array, source: Any, depth: int, deals: int) -> int:
    """Chance draws by how often it has dealt, so that a replay on another line gets the same cards."""
    turn, count, first = tree.nodes[node, TURN], tree.nodes[node, BRANCHES], tree.nodes[node, FIRST_EDGE]
    if turn == CHANCE:
        return _drawn_place(tree.chance_sums, first, count, _draw(source, DEALING, deals))
    return _drawn_place(sums, seated[_Index(turn)] + first, count, _draw(source, FIRST_SEAT + turn, depth))


@_part
def _ending(tree: Nodes, node: int, sums: Array, seated: Array, source: Any, depth: int, deals: int) -> int:
    """Play on from a node. `seated` has where each seat's running sums of probabilities begin in `sums`."""
    turn = tree.nodes[node, TURN]
    while turn != OVER:
        node = tree.nodes[node, FIRST_CHILD] + _drawn_branch(tree, node, sums, seated, source, depth, deals)
        depth, deals = depth + (turn != CHANCE), deals + (turn == CHANCE)
        turn = tree.nodes[node, TURN]
    return int(tree.nodes[node, FIRST_CHILD])


@_kernel
def play_listed(tree: Nodes, sums: Array, seated: Array, seeds: Array, games: int) -> tuple[Array, Array]:
    """(tables, seats): the sums of the payoffs, and of their squares."""
    payoffs, squares = np.zeros(seated.shape), np.zeros(seated.shape)
    for table in range(len(seeds)):
        players = seated[table]
        for game in range(games):
            ending = _ending(tree, _ZERO, sums, players, _source(seeds[table] + np.uint64(game)), _ZERO, _ZERO)
            for seat in range(len(players)):
                payoff = tree.payoffs[ending, seat]
                payoffs[table, seat] += payoff
                squares[table, seat] += payoff * payoff
    return payoffs, squares


@_kernel
def replay_listed(
    tree: Nodes, sums: Array, seated: Array, learners: Array, exploring: float, seed: Any, games: int, edges: int
) -> tuple[Array, Array]:
    """Play exactly `games` games and replays, and sum by edge the payoffs that followed, and how often it was tried.

    Each seat of `learners` in turn plays at its row of `seated`. At each of its decisions, every other action is played
    out on the same random numbers. With the chance `exploring`, the later decisions are those of a random action's line.
    """
    payoffs, tries, games_left, deal = np.zeros(edges), np.zeros(edges), games, 0
    while games_left:
        row, source = deal % len(learners), _source(seed + np.uint64(deal // len(learners)))
        games_left = _replay(tree, sums, seated[row], learners[row], exploring, source, games_left - 1, payoffs, tries)
        deal += 1
    return payoffs, tries


@_part
def _replay(
    tree: Nodes,
    sums: Array,
    seated: Array,
    seat: int,
    exploring: float,
    source: Any,
    games_left: int,
    payoffs: Array,
    tries: Array,
) -> int:
    """One game and its replays, of which there may be `games_left`. Returns how many are left then."""
    node, depth, deals = _ZERO, _ZERO, _ZERO
    own_payoff = tree.payoffs[_ending(tree, node, sums, seated, source, depth, deals), seat]  # of the line being walked
    turn = tree.nodes[node, TURN]
    while turn != OVER:
        count, first_child = tree.nodes[node, BRANCHES], _ZERO + tree.nodes[node, FIRST_CHILD]
        branch = _drawn_branch(tree, node, sums, seated, source, depth, deals)
        if turn == seat and count - 1 <= games_left:
            own_branch, next_payoff, drawn = branch, own_payoff, _draw(source, EXPLORING, depth)
            if drawn < exploring:
                branch = int(drawn / exploring * count)
            for action in range(count):
                payoff = own_payoff
                if action != own_branch:
                    payoff = tree.payoffs[
                        _ending(tree, first_child + action, sums, seated, source, depth + 1, deals), seat
                    ]
                payoffs[tree.nodes[node, FIRST_EDGE] + action] += payoff
                tries[tree.nodes[node, FIRST_EDGE] + action] += 1
                if action == branch:
                    next_payoff = payoff
            own_payoff, games_left = next_payoff, games_left - (count - 1)
        node, depth, deals = first_child + branch, depth + (turn != CHANCE), deals + (turn == CHANCE)
        turn = tree.nodes[node, TURN]
    return games_left


# Probabilities by information state. `ends` has where each state's edges end


@_kernel
def running_sums(chances: Array, ends: Array) -> Array:
    """(rows, edges): the probabilities summed within each state."""
    sums = np.empty(chances.shape)
    for row in range(len(chances)):
        first = 0
        for end in ends:
            total = 0.0
            for edge in range(first, end):
                total += chances[row, edge]
                sums[row, edge] = total
            first = end
    return sums


@_kernel
def chances_of_genes(genomes: Array, ends: Array) -> Array:
    """(genomes, edges), from genes that each give an action's chance if no earlier one is taken."""
    chances = np.empty((len(genomes), ends[-1]))
    for row in range(len(genomes)):
        first = 0
        for state, end in enumerate(ends):
            left = 1.0
            for edge in range(first, end - 1):
                chances[row, edge] = left * genomes[row, edge - state]
                left -= chances[row, edge]
            chances[row, end - 1], first = left, end
    return chances


@_kernel
def genes_of_chances(chances: Array, ends: Array) -> Array:
    """The reverse of `chances_of_genes`. Only the ratios within a state matter."""
    genomes = np.zeros((len(chances), ends[-1] - len(ends)))
    for row in range(len(chances)):
        first = 0
        for state, end in enumerate(ends):
            left = chances[row, end - 1]
            for edge in range(end - 2, first - 1, -1):
                left += chances[row, edge]
                genomes[row, edge - state] = min(chances[row, edge] / left, 1.0) if left > 0 else 0.0
            first = end
    return genomes


@_kernel
def softmax_by_state(logits: Array, ends: Array) -> Array:
    """(edges,) of probabilities."""
    chances, first = np.empty(len(logits)), 0
    for end in ends:
        largest, total = logits[first], 0.0
        for edge in range(first, end):
            largest = max(largest, logits[edge])
        for edge in range(first, end):
            chances[edge] = np.exp(logits[edge] - largest)
            total += chances[edge]
        for edge in range(first, end):
            chances[edge] /= total
        first = end
    return chances


@_kernel
def centred_by_state(values: Array, weights: Array, ends: Array) -> Array:
    """(edges,): the values less their state's mean, under weights that add up to 1 in each state."""
    centred, first = np.empty(len(values)), 0
    for end in ends:
        mean = 0.0
        for edge in range(first, end):
            mean += weights[edge] * values[edge]
        for edge in range(first, end):
            centred[edge] = values[edge] - mean
        first = end
    return centred


@_kernel
def plan_of_chances(chances: Array, ends: Array, parent_edges: Array) -> Array:
    """(edges,): a seat's own chance of playing to each edge. A state comes after its parent edge, or has -1."""
    plan, first = np.empty(len(chances)), 0
    for state, end in enumerate(ends):
        reached = 1.0 if parent_edges[state] < 0 else plan[parent_edges[state]]
        for edge in range(first, end):
            plan[edge] = reached * chances[edge]
        first = end
    return plan


# Credit by a baseline


@_kernel
def baseline_credit(
    outputs: Array, anchors: Array, record: Decisions, payoffs: Array, trace: float, pull: float, spreading: float
) -> Array:
    """(decisions, actions + 1): the direction in which each output of the network should move.

    The last output predicts the payoff. A decision's credit is what followed less that, where what followed is the same
    seat's next prediction, and by `trace` the credit of its next decision too (Schulman and others, 2016).
    """
    directions, baseline = np.zeros(outputs.shape, np.float32), outputs.shape[1] - 1
    followed, chances = payoffs.copy(), np.empty(baseline, np.float32)
    for decision in range(len(outputs) - 1, -1, -1):
        game, seat, legal = record.games[decision], record.seats[decision], record.legal[decision]
        credit = followed[game, seat] - outputs[decision, baseline]
        followed[game, seat] = outputs[decision, baseline] + trace * credit
        directions[decision, baseline] = credit

        largest, total, mean_charge = np.float32(-np.inf), np.float32(0), 0.0
        for action in range(baseline):
            largest = max(largest, outputs[decision, action] if legal[action] else largest)
        for action in range(baseline):
            chances[action] = np.exp(outputs[decision, action] - largest) if legal[action] else 0
            total += chances[action]
        for action in range(baseline):
            chances[action] /= total
            logit = outputs[decision, action]
            directions[decision, action] = pull * (logit - anchors[decision, action]) + spreading * logit
            mean_charge += chances[action] * directions[decision, action]
        for action in range(baseline):
            is_taken, charge = action == record.actions[decision], directions[decision, action] - mean_charge
            directions[decision, action] = credit * (is_taken - chances[action]) - chances[action] * charge
    return directions
