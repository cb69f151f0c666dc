"""What a valued chart sees of the table: its spot, its depth, and prices under its own valuation.

The gain of pushing is a weighted sum of these features, times the curves of the hand. Depth is shared between the two
nearest of eight knots, so ranges change smoothly with the stack.
"""

from typing import NamedTuple

import numpy as np

from poker.arrays import Floats, Ints
from poker.chance import Word
from poker.holdem.engine.structure import MAX_SEATS
from poker.holdem.engine.table import Betting, Table, after_folding, antes, dead_ante, live_stack, orbit_cost, posted
from poker.holdem.engine.worth import CELLS, ENDINGS, ExactIcm, value_endings
from poker.holdem.strategies.chart_situations import ALL_IN, NO_BET, SEVERAL, SPOTS
from poker.holdem.strategies.valuation import Valuation, winners_chances
from poker.jit import called, highest_bit, inline, scratch, signed
from poker.vectors import filled, lane_of, larger, load, of_four, store

KNOTS = 8  # at 1, 2, 4 ... 128 big blinds
AT_KNOTS = 3 * KNOTS  # the rows that depth chooses among: a constant, the price and the steal, at each knot
_PER_KNOT = 0.5 ** np.arange(KNOTS)
BY_DEPTH = 6  # how many of those count in one situation
NARROW, WIDE, WIDEST = AT_KNOTS + 4, AT_KNOTS + 32, AT_KNOTS + 56  # the rows of each view
MOST_FEATURES = WIDEST - AT_KNOTS + BY_DEPTH

# The features, in order. This is a stored format: a chart's weights are listed by it.
(
    LOWER_KNOT,  # its share of the depth, then that times the price, and times the steal
    UPPER_KNOT,  # the same
    _STACK_RATIOS,  # four. The narrow view ends after them
    _BY_RIVAL,  # `_PER_RIVAL` for each of three
    _UNOPPOSED_STEAL,  # the steal, times the chance that nobody calls
    _FIGHT,  # what the player gains when rivals A and B are all-in without it
    _LIKELY_FIGHT,  # that, times the larger of their `_SWING_IF_SURE`
    _A_WINS_FIGHT,  # the player's gain from A winning that fight, and not B
    _BEATING_BOTH,  # over beating A alone
    _LOSING_TO_B,  # over losing to A, when both are all-in with it
    _SHORTNESS,  # ten. The wide view ends after them
    _STACK_KNOTS,  # `KNOTS` for each of three stacks
) = 0, 3, 6, 10, 22, 23, 24, 25, 26, 27, 28, 38
# One rival's features. The first three are weighted by how often that rival calls.
_SWING, _RISK, _SWING_IF_SURE, _SHOWDOWN_COST, _PER_RIVAL = range(5)

VIEW_SPOTS = [
    spot for spot in SPOTS if spot.facing in (NO_BET, ALL_IN) or (spot.facing == SEVERAL and spot.pusher == 0)
]
_SPOT_NUMBERS = np.zeros((MAX_SEATS + 1, 16, 16, 4), np.uint16)
_SPOT_NUMBERS[tuple(np.transpose(VIEW_SPOTS))] = range(len(VIEW_SPOTS))

# The showdowns that are valued, as a winner and two losers. 0 is the player, 1 to 3 are its rivals, and -1 is nobody.
_FOLD, _STEAL, _A_BEATS_B, _B_BEATS_A, _BEATS_BOTH, _A_BEATS_BOTH, _B_BEATS_BOTH, _DUELS = range(8)
_SHOWDOWNS = np.array(
    [
        (1, -1, -1),
        (0, -1, -1),
        (1, 2, -1),
        (2, 1, -1),
        (0, 1, 2),
        (1, 0, 2),
        (2, 0, 1),
        *((winner, rival - winner, -1) for rival in (1, 2, 3) for winner in (0, rival)),
    ]
)
_PADDED = np.vstack([_SHOWDOWNS, np.full((ENDINGS - len(_SHOWDOWNS), 3), -1)])
_WINS = np.array([_PADDED[:, 0] == role for role in range(4)], float)
_LOSES = np.array([(_PADDED[:, 1:] == role).any(axis=1) for role in range(4)], float)


class WeightPlace(NamedTuple):
    """Which of a chart's weights the features go with."""

    spot: int
    knot: int  # the lower of the two
    scale: float  # what is at stake, in prizes: gains are measured in this


class Rivals(NamedTuple):
    """Three rivals' turns: any all-ins first, then the big blind, the small blind and the largest other stack behind."""

    a: int
    b: int  # or -1
    c: int
    largest: int  # stack, among all who are still in
    chips: float  # on the table


@inline
def rivals_of(table: Table, betting: Betting, turn: int) -> Rivals:
    big_blind, largest, chips = table.players - 1, 0, 0
    first = second = behind = -1
    for other in range(table.players):
        stack = table.stacks[other]
        chips += stack
        largest = max(largest, stack * (int(other > turn) | betting.staying >> other & 1))
        if betting.pushed >> other & 1:
            if first < 0 or stack > table.stacks[Word(first)]:
                first, second = other, first
            elif second < 0 or stack > table.stacks[Word(second)]:
                second = other
        elif turn < other < big_blind - 1 and (behind < 0 or stack > table.stacks[Word(behind)]):
            behind = other
    big, small = big_blind if turn < big_blind else -1, big_blind - 1 if turn < big_blind - 1 else -1
    if first < 0:
        return Rivals(big_blind, small, behind, largest, float(chips))
    if second < 0:
        return Rivals(first, big, small if behind < 0 else behind, largest, float(chips))
    return Rivals(first, second, big, largest, float(chips))


@inline
def fill_features(
    terms: Floats,
    icm: ExactIcm | None,
    rows: int,
    table: Table,
    betting: Betting,
    turn: int,
    by_choice: Rivals,
    features: Floats,
) -> WeightPlace:
    """Fill in the features: `BY_DEPTH` for the rows from `3 * knot` on, and then one for each row after the knots'."""
    stack, unit = float(table.stacks[Word(turn)]), table.blinds.big + antes(table) * 2 / 3
    forced = _forced_in(table, betting, turn) if icm is not None and rows != NARROW and betting.all_ins == 1 else -1
    all_ins = betting.all_ins + int(forced >= 0)
    rivals = Rivals(
        by_choice.a,
        by_choice.b if forced < 0 else forced,
        by_choice.c if forced < 0 else -1,
        by_choice.largest,
        by_choice.chips,
    )
    if icm is None or rows == NARROW:
        price, steal, scale = _winners_prices(terms, table, betting, turn, rivals)
    else:
        price, steal, scale = _table_prices(terms, icm, table, all_ins, turn, rivals, features)
        _describe_stacks(table, turn, rivals, unit, rows == WIDEST, features)
    # Facing a bet, what matters most is how deep the bettor was, since that tells its range.
    facing = table.stacks[Word(rivals.a)]
    effective = min(stack, rivals.largest)
    knot, upper = _between_knots(min(stack, facing) / unit if betting.all_ins else effective / unit)
    for first, share in ((LOWER_KNOT, 1 - upper), (UPPER_KNOT, upper)):
        features[first], features[first + 1], features[first + 2] = share, share * price, share * steal
    second = table.stacks[Word(rivals.b)] if rivals.b >= 0 else 0
    parts = of_four(facing, second, 4 * unit, 8 * unit)
    others = of_four(stack, stack, facing if betting.all_ins else stack, rivals.chips / table.players)
    store(features, _STACK_RATIOS, parts / (parts + others) - of_four(0.5, 0.5 * (rivals.b >= 0), 0.0, 0.0))
    kind = NO_BET if all_ins == 0 else ALL_IN if all_ins == 1 else SEVERAL
    seat = max(turn, 2) if kind == SEVERAL else turn  # only a blind can make it several any earlier
    pusher = rivals.a if kind == ALL_IN else 0
    return WeightPlace(signed(_SPOT_NUMBERS[Word(table.players), Word(seat), Word(pusher), Word(kind)]), knot, scale)


@inline
def _forced_in(table: Table, betting: Betting, turn: int) -> int:
    """The last other player whose blind or ante takes it to the showdown whatever the player at `turn` does, or -1."""
    forced = -1
    for other in range(table.players):
        if other < turn:
            is_forced = (betting.staying & ~betting.pushed) >> other & 1 == 1
        else:
            highest = max(betting.highest, live_stack(table, turn))
            is_forced = other > turn and posted(table, other) >= min(live_stack(table, other), highest)
        forced = other if is_forced else forced
    return forced


@inline
def _between_knots(depth: float) -> tuple[int, float]:
    depth = min(max(depth, 1.0), 2.0 ** (KNOTS - 1) - 1e-9)
    knot = highest_bit(int(depth))
    return knot, depth * _PER_KNOT[Word(knot)] - 1


@inline
def _winners_prices(
    terms: Floats, table: Table, betting: Betting, turn: int, rivals: Rivals
) -> tuple[float, float, float]:
    """With one prize: the equity that a showdown needs, less a half; the worth of a steal; and the swing, their unit."""
    blinds, stack = table.blinds, live_stack(table, turn)
    folded, pot = after_folding(table, turn), orbit_cost(table)
    matched = min(stack, table.stacks[Word(rivals.a)] if betting.all_ins else rivals.largest)
    won = max(matched - posted(table, rivals.a), 0)
    if betting.all_ins > 1:
        won += max(min(stack, table.stacks[Word(rivals.b)]) - posted(table, rivals.b), 0)
    pot, lost = min(pot, (stack + 1) * table.players + blinds.big_ante), min(stack - matched, folded)
    stacks = of_four(folded, lost, folded + pot, folded + pot + won)
    worths = winners_chances(terms, table.players, stacks, blinds.big, rivals.chips)
    scale = max(lane_of(worths, 3) - lane_of(worths, 1), 1e-9)
    changes = (worths - lane_of(worths, 0)) / scale
    return -lane_of(changes, 1) - 0.5, lane_of(changes, 2), scale


@called
def _table_prices(
    terms: Floats, icm: ExactIcm, table: Table, all_ins: int, turn: int, rivals: Rivals, features: Floats
) -> tuple[float, float, float]:
    """Return what `_winners_prices` does, from whole endings, and fill in the features of rivals' risks and fights."""
    endings, values, roles = scratch(CELLS, np.float64), scratch(CELLS, np.float64), scratch(5, np.int64)
    roles[0], roles[1], roles[2], roles[3], roles[4] = turn, rivals.a, rivals.b, rivals.c, -1
    _play_out(table, roles, endings)
    value_endings(Valuation(terms, icm, rivals.chips), table, turn, endings, len(_SHOWDOWNS), values)
    worth = values[turn * ENDINGS :]
    others_fight = (worth[_A_BEATS_B] + worth[_B_BEATS_A]) / 2
    folded, won, lost, scale = worth[_FOLD], worth[_DUELS], worth[_DUELS + 1], 1e-4 * icm.prizes[0]
    if all_ins > 1:
        folded, won, lost = others_fight, worth[_BEATS_BOTH], (worth[_A_BEATS_BOTH] + worth[_B_BEATS_BOTH]) / 2
    for rival in range(3):
        if_won, if_lost = worth[_DUELS + 2 * rival], worth[_DUELS + 2 * rival + 1]
        if roles[1 + rival] >= 0 and all_ins == 0 and if_won - if_lost > won - lost:
            won, lost = if_won, if_lost
    scale += abs(won - lost) + abs(others_fight - worth[_FOLD]) / 2
    steal, unopposed = (worth[_STEAL] - folded) / scale, 1.0
    for rival in range(3):
        rivals_worth, is_there = values[max(roles[1 + rival], 0) * ENDINGS :], roles[1 + rival] >= 0
        win, loss, first = _DUELS + 2 * rival, _DUELS + 2 * rival + 1, _BY_RIVAL + _PER_RIVAL * rival
        price = (rivals_worth[_STEAL] - rivals_worth[win]) / (abs(rivals_worth[loss] - rivals_worth[win]) + 1e-9)
        calls = _calling_share(price) * is_there
        swing, risk = (worth[win] - worth[loss]) / scale, (folded - worth[loss]) / scale
        features[first + _SWING] = calls * swing
        features[first + _RISK] = calls * (risk + steal)
        features[first + _SWING_IF_SURE] = calls * calls * swing
        features[first + _SHOWDOWN_COST] = (risk - swing / 2) * is_there
        unopposed *= 1 - calls
    fight, of_a = (others_fight - worth[_FOLD]) / scale, _BY_RIVAL + _SWING_IF_SURE
    features[_UNOPPOSED_STEAL] = steal * unopposed
    features[_FIGHT] = fight
    features[_LIKELY_FIGHT] = fight * max(features[of_a], features[of_a + _PER_RIVAL])
    features[_A_WINS_FIGHT] = (worth[_A_BEATS_B] - worth[_B_BEATS_A]) / scale
    features[_BEATING_BOTH] = (worth[_BEATS_BOTH] - worth[_DUELS]) / scale
    features[_LOSING_TO_B] = (worth[_B_BEATS_BOTH] - worth[_A_BEATS_BOTH]) / scale
    for feature in range(_BY_RIVAL, _SHORTNESS):
        features[feature] = min(max(features[feature], -2.0), 2.0)
    return (folded - (won + lost) / 2) / scale, min(max(steal, -2.0), 2.0), scale


@inline
def _calling_share(price: float) -> float:
    """About the share of hands that call when they need this equity."""
    beyond = max(price - 0.28, 0.0) / 0.15
    return 1 / (1 + beyond * beyond * beyond)


@inline
def _play_out(table: Table, roles: Ints, endings: Floats) -> None:
    """Fill in the stacks after each of `_SHOWDOWNS`. If nobody has a winner's role, the first rival takes the pot."""
    reach, unclaimed, pot = filled(0.0, ENDINGS), filled(1.0, ENDINGS), filled(dead_ante(table), ENDINGS)
    for role in range(4):
        if roles[role] >= 0:
            reach += load(_WINS, role * ENDINGS, ENDINGS) * live_stack(table, roles[role])
            unclaimed = unclaimed - load(_WINS, role * ENDINGS, ENDINGS)
    reach += unclaimed * live_stack(table, roles[1])
    for turn in range(table.players):
        stack, staked = live_stack(table, turn), filled(posted(table, turn), ENDINGS)
        for role in range(4):
            if roles[role] == turn:
                staked = larger(staked, load(_LOSES, role * ENDINGS, ENDINGS) * (1.0 - unclaimed) * stack)
        lost = staked - larger(staked - reach, 0.0)
        store(endings, turn * ENDINGS, stack - lost)
        pot += lost
    for role in range(4):
        if roles[role] >= 0:
            wins, row = load(_WINS, role * ENDINGS, ENDINGS) + unclaimed * int(role == 1), roles[role] * ENDINGS
            store(endings, row, load(endings, row, ENDINGS) + pot * wins)


@called
def _describe_stacks(table: Table, turn: int, rivals: Rivals, unit: float, is_widest: bool, features: Floats) -> None:
    """Fill in how short the player, two rivals and the shortest other stack are, alone and in pairs."""
    short, stacks = scratch(4, np.float64), scratch(4, np.float64)
    stacks[0], stacks[1], stacks[3] = table.stacks[Word(turn)], table.stacks[Word(rivals.a)], rivals.chips
    for other in range(table.players):
        if other != turn and other != rivals.a:
            stacks[3] = min(stacks[3], table.stacks[other])
    stacks[2] = table.stacks[Word(rivals.b)] if rivals.b >= 0 else stacks[3]
    feature = _SHORTNESS
    for one in range(4):
        short[one] = 2 * unit / (2 * unit + stacks[one])
        for other in range(one + 1):
            features[feature] = short[one] * (short[other] if other < one else 1)
            feature += 1
    for one in range(3 if is_widest else 0):
        knot, upper = _between_knots(2 * stacks[one] / unit)
        for other in range(KNOTS):
            features[_STACK_KNOTS + KNOTS * one + other] = (1 - upper) * (other == knot) + upper * (other == knot + 1)
