"""What a fit of values sees of each player: its stack among the others, who posts next, and when the blinds rise.

Values jump where one stack comes to cover another, and where a stack can fold for one hand more. Both have features.
"""

from typing import NamedTuple

import numpy as np

from poker.arrays import Floats, Ints
from poker.chance import Word
from poker.holdem.engine.structure import MAX_SEATS
from poker.holdem.engine.worth import CELLS, ENDINGS, ExactIcm, value_survivors
from poker.holdem.values.tables import Clock, Tables, in_order_of_action, level_after
from poker.jit import inline, kernel, scratch
from poker.vectors import filled

NO_HERO = -1
_SIGHT = 20  # hands: how far ahead the blinds are counted
_FADING = 0.6 ** np.arange(_SIGHT + 1)

# What is told of one stack. `_LASTS` is the hands that it can fold before a blind or an ante puts it all-in.
_CHIPS, _ICM, _SHORT, _SHALLOW, _LASTS, _ALL_IN_SOON, _LEFT_THEN, _OF_A_STACK = range(8)
_OF_A_PAIR, _RIVALS = 4, 4  # the rivals are the next to act, the one before, the shortest and the largest

# Where each group of features starts.
_PLAYERS = 0  # one for each number from 2
_CLOCK = _PLAYERS + MAX_SEATS - 1
_TURN = _CLOCK + 6
_STANDING = _TURN + 6
_HERO = _STANDING + 3
_STACK = _HERO + 5
_BY_RIVAL = _STACK + _OF_A_STACK
FEATURES = _BY_RIVAL + _RIVALS * (_OF_A_STACK + _OF_A_PAIR)
_ALL_TRAITS = MAX_SEATS * _OF_A_STACK


class Description(NamedTuple):
    """The features of some tables, with a row for each player whose prize is still in doubt."""

    icm: Floats  # (tables, seats): shares of the prizes, and 0 for those who are out
    features: Floats  # (rows, FEATURES)
    cells: Ints  # (rows,): each one's place in a flat (tables, seats)
    at_stake: Floats  # (tables,): the first prize less the lowest that is left


class _Seated(NamedTuple):
    players: int
    stacks: Ints  # by turn
    traits: Floats  # `_OF_A_STACK` for each turn
    unit: float  # of depth: a big blind and most of the antes


def describe(tables: Tables, clock: Clock, icm: ExactIcm, hero: int = NO_HERO) -> Description:
    """The features and the ICM values of every player at some tables. `hero` is the seat of a player unlike the others."""
    count, most = len(tables.stacks), np.count_nonzero(tables.stacks)
    features, cells = np.empty((most, FEATURES), np.float32), np.empty(most, np.int64)
    found = Description(np.zeros(tables.stacks.shape), features, cells, np.zeros(count))
    rows = _describe(tables, clock, icm, hero, found)
    return found._replace(features=features[:rows], cells=cells[:rows])


@kernel
def _describe(tables: Tables, clock: Clock, icm: ExactIcm, hero: int, found: Description) -> int:
    seats, stacks, traits = scratch(MAX_SEATS, np.int64), scratch(MAX_SEATS, np.int64), scratch(_ALL_TRAITS, np.float32)
    endings, worths, of_table = scratch(CELLS, np.float64), scratch(CELLS, np.float64), scratch(_TURN, np.float32)
    rows = 0
    for table in range(len(tables.stacks)):
        players = in_order_of_action(tables.stacks[table], tables.first[table], seats, stacks)
        played, heros_turn, chips = tables.played[table], NO_HERO, 0
        for turn in range(players):
            endings[turn * ENDINGS], chips = stacks[turn], chips + stacks[turn]
            heros_turn = turn if seats[turn] == hero else heros_turn
        value_survivors(icm, players, filled(0.0, 1), endings, worths)
        for turn in range(players):
            found.icm[table, seats[turn]] = worths[turn * ENDINGS]
        lowest = icm.prizes[players - 1]
        if lowest == icm.prizes[0] or played >= clock.ends[-1]:
            continue
        at_stake, level = icm.prizes[0] - lowest, level_after(clock, played)
        found.at_stake[table], unit = at_stake, _unit(clock, level, players)
        _describe_table(clock, level, played, players, chips, of_table)
        for turn in range(players):
            of_stack = traits[turn * _OF_A_STACK :]
            of_stack[_CHIPS], of_stack[_ICM] = stacks[turn] / chips, (worths[turn * ENDINGS] - lowest) / at_stake
            of_stack[_SHORT], of_stack[_SHALLOW] = unit / (unit + stacks[turn]), 6 * unit / (6 * unit + stacks[turn])
            _describe_folding(clock, level, played, players, turn, stacks[turn], of_stack)
        for turn in range(players):
            features, found.cells[rows] = found.features[rows], table * found.icm.shape[1] + seats[turn]
            for feature in range(_TURN):
                features[feature] = of_table[feature]
            _describe_player(_Seated(players, stacks, traits, unit), turn, heros_turn, features)
            rows += 1
    return rows


@inline
def _unit(clock: Clock, level: int, players: int) -> float:
    return float(clock.blinds[level, 1] + (clock.blinds[level, 2] * players + clock.blinds[level, 3]) * 2 / 3)


@inline
def _describe_table(clock: Clock, level: int, played: int, players: int, chips: int, features: Floats) -> None:
    for count in range(2, MAX_SEATS + 1):
        features[_PLAYERS + count - 2] = players == count
    unit, last = _unit(clock, level, players), len(clock.ends) - 1
    rise, left = 1 - unit / _unit(clock, min(level + 1, last), players), max(clock.ends[level] - played, 1)
    features[_CLOCK] = 10 * unit / (10 * unit + chips / players)
    features[_CLOCK + 1] = 1 - clock.blinds[level, 1] / unit  # how much the antes count
    features[_CLOCK + 2] = min(played / clock.ends[last - 1], 1) if last else 0
    features[_CLOCK + 3] = rise / left
    features[_CLOCK + 4] = rise * players / (players + left)
    features[_CLOCK + 5] = 1 - unit / _unit(clock, level_after(clock, played + _SIGHT), players)


@inline
def _describe_folding(
    clock: Clock, level: int, played: int, players: int, turn: int, stack: int, traits: Floats
) -> None:
    """Fill in how long a stack lasts if its player folds every hand and nobody busts."""
    hands, left_then = 0, 0.0
    while hands < _SIGHT:
        level += level < len(clock.ends) - 1 and played + hands >= clock.ends[level]
        amounts, behind = clock.blinds[Word(level)], players - 1 - turn
        due = amounts[2] + amounts[0] * (behind == 1) + (amounts[1] + amounts[3]) * (behind == 0)
        if stack <= due:
            left_then = stack / due
            break
        stack, hands, turn = stack - due, hands + 1, turn - 1 if turn else players - 1
    traits[_LASTS], traits[_ALL_IN_SOON] = hands / _SIGHT, _FADING[hands]
    traits[_LEFT_THEN] = left_then * (1 - hands / _SIGHT) ** 2


@inline
def _describe_player(table: _Seated, turn: int, hero: int, features: Floats) -> None:
    players, stacks, traits = table.players, table.stacks, table.traits
    mine, behind = traits[turn * _OF_A_STACK :], players - 1 - turn
    after, before = turn + 1 if behind else 0, turn - 1 if turn else players - 1
    shortest = largest = after
    covered = outlasted = others_short = 0.0
    for step in range(1, players):
        other = turn + step if step <= behind else turn + step - players
        shortest = other if stacks[Word(other)] < stacks[Word(shortest)] else shortest
        largest = other if stacks[Word(other)] > stacks[Word(largest)] else largest
        covered += _sign(stacks[turn] - stacks[Word(other)])
        outlasted += _sign(mine[_LASTS] - traits[Word(other * _OF_A_STACK + _LASTS)])
        others_short += traits[Word(other * _OF_A_STACK + _SHORT)]
    features[_TURN], features[_TURN + 1], features[_TURN + 2] = behind == 0, behind == 1, behind == 2
    features[_TURN + 3], features[_TURN + 4], features[_TURN + 5] = turn == 0, turn == 1, turn / (players - 1)
    features[_STANDING], features[_STANDING + 1] = covered / (players - 1), outlasted / (players - 1)
    features[_STANDING + 2] = others_short / (players - 1)
    is_hero, faces_hero = hero == turn, hero != NO_HERO and hero != turn
    heros_chips = traits[Word(max(hero, 0) * _OF_A_STACK + _CHIPS)]
    features[_HERO], features[_HERO + 1] = is_hero, faces_hero
    features[_HERO + 2], features[_HERO + 3] = is_hero * heros_chips, faces_hero * heros_chips
    features[_HERO + 4] = faces_hero * (hero - turn + players * (hero < turn)) / players
    for trait in range(_OF_A_STACK):
        features[_STACK + trait] = mine[trait]
    rivals = after, before, shortest, largest
    for number in range(_RIVALS):
        theirs, rival = traits[rivals[number] * _OF_A_STACK :], stacks[Word(rivals[number])]
        of_rival, lead = features[_BY_RIVAL + number * (_OF_A_STACK + _OF_A_PAIR) :], stacks[turn] - rival
        for trait in range(_OF_A_STACK):
            of_rival[_OF_A_PAIR + trait] = theirs[trait]
        of_rival[0], of_rival[1] = lead / (stacks[turn] + rival), lead / (abs(lead) + table.unit)
        of_rival[2], of_rival[3] = _sign(lead), _sign(mine[_LASTS] - theirs[_LASTS]) * theirs[_SHALLOW] * mine[_SHALLOW]


@inline
def _sign(number: float) -> int:
    return int(number > 0) - int(number < 0)
