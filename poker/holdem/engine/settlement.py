"""Moving the chips at the end of a hand."""

import numpy as np

from poker.arrays import Floats, Ints
from poker.chance import Word
from poker.holdem.cards.evaluator import Board, read_board, strength
from poker.holdem.engine.dealing import LANES
from poker.holdem.engine.structure import MAX_SEATS
from poker.holdem.engine.table import Action, Table, dead_ante, holding, is_contested, placing_chips, stake
from poker.jit import inline, lowest_bit, scratch


@inline
def settle(table: Table, action: Action) -> int:
    """Update the stacks, and return a bit for each turn that went bust."""
    if not is_contested(action):
        give_uncontested(table, lowest_bit(action.staying))
        return 0
    board = read_board(table.cards, LANES)
    first = lowest_bit(action.staying)
    others = action.staying & (action.staying - 1)
    if others & (others - 1) == 0:
        second = lowest_bit(others)
        lead = _strength(table, board, first) - _strength(table, board, second)
        if lead:
            winner = first if lead > 0 else second
            return settle_duel(table, action, winner, first + second - winner)
    return _settle_side_pots(table, action, board)


@inline
def _strength(table: Table, board: Board, turn: int) -> int:
    first, second = holding(table, turn)
    return strength(board, first, second)


@inline
def _collect_antes(table: Table) -> int:
    """Take the full ante from every stack, and return the sum. The caller gives a short stack its ante back."""
    if table.blinds.ante:
        for turn in range(table.players):
            table.stacks[turn] -= table.blinds.ante
    return table.blinds.ante * table.players


@inline
def give_uncontested(table: Table, winner: int) -> None:
    # Whoever folded could pay in full; a short big blind who wins gets back just what is taken here.
    from_big = table.blinds.big + table.blinds.big_ante
    pot = _collect_antes(table) + table.blinds.small + from_big
    small, big = table.players - 2, table.players - 1
    # The blinds are paid at fixed places: a store to an unknown place would hold up the next hand's loads.
    table.stacks[Word(small)] += pot * (winner == small) - table.blinds.small
    table.stacks[Word(big)] += pot * (winner == big) - from_big
    if small:
        table.stacks[0] += pot * (winner == 0)
        table.stacks[Word(max(winner, 1))] += pot * (0 < winner < small)


@inline
def settle_duel(table: Table, action: Action, winner: int, loser: int) -> int:
    """Settle a showdown of two with no tie, as most are. Chips that the winner's stake cannot reach go to the loser."""
    stacks, blinds, small, big = table.stacks, table.blinds, table.players - 2, table.players - 1
    small_folded, big_folded = ~action.staying >> small & 1, ~action.staying >> big & 1
    reach, big_ante = stake(table, action, winner), dead_ante(table)
    won = (
        big_ante
        + min(reach, stake(table, action, loser))
        + min(reach, blinds.ante + blinds.small) * small_folded
        + min(reach, blinds.ante + blinds.big) * big_folded
        + min(reach, blinds.ante) * (table.players - 2 - small_folded - big_folded)
    )
    dead_small, dead_big = blinds.small * small_folded, blinds.big * big_folded + big_ante
    stacks[Word(small)] -= dead_small
    stacks[Word(big)] -= dead_big
    dead = _collect_antes(table) + dead_small + dead_big
    stacks[Word(winner)] += blinds.ante + won
    stacks[Word(loser)] += dead - blinds.ante - won
    return int(stacks[Word(loser)] == 0) << loser


@inline
def _settle_side_pots(table: Table, action: Action, board: Board) -> int:
    """Pay the best hands all that they can win, then the best of the rest, until nothing is left."""
    strengths, big_ante = scratch(MAX_SEATS, np.int64), dead_ante(table)
    for turn in range(table.players):
        table.staked[turn] = stake(table, action, turn)
        table.stacks[turn] -= table.staked[turn]
    table.stacks[Word(table.players - 1)] -= big_ante
    contenders = remaining = action.staying
    while remaining:
        turn = lowest_bit(remaining)
        strengths[Word(turn)] = _strength(table, board, turn)
        remaining &= remaining - 1

    paid_up_to, pot = 0, big_ante
    while contenders:
        best, winners, cap, remaining = 0, 0, 0, contenders
        while remaining:
            turn = lowest_bit(remaining)
            value, staked = strengths[Word(turn)], table.staked[Word(turn)]
            cap = staked if value > best else min(cap, staked) if value == best else cap
            winners = (0 if value > best else winners) | int(value >= best) << turn
            best = max(best, value)
            remaining &= remaining - 1
        for turn in range(table.players):
            pot += max(min(table.staked[turn], cap) - paid_up_to, 0)
            contenders &= ~(int(table.staked[turn] <= cap) << turn)
        _split(table, winners, pot)
        paid_up_to, pot = cap, 0
    table.staked[Word(table.players - 1)] += big_ante  # so that it holds all that a busted player began with

    busted = 0
    for turn in range(table.players):
        busted |= int(table.stacks[turn] == 0) << turn
    return busted


@inline
def _split(table: Table, winners: int, pot: int) -> None:
    """Share a pot among its winners. The whole remainder goes to the first winner left of the button."""
    if winners & (winners - 1) == 0:
        table.stacks[Word(lowest_bit(winners))] += pot
        return
    sharing = 0
    for turn in range(table.players):
        sharing += winners >> turn & 1
    for turn in range(table.players):
        table.stacks[turn] += (winners >> turn & 1) * (pot // sharing)
    left_of_button = max(table.players - 2, 1)  # heads-up, the small blind has the button
    from_there = winners >> left_of_button << left_of_button
    table.stacks[lowest_bit(from_there if from_there else winners)] += pot % sharing


@inline
def prize_for_bust(table: Table, chips: Ints, busted: int, turn: int, prizes: Floats) -> float:
    """The prize of one of the players who bust together. `prizes` start at the best place among them.

    They began the hand with `chips`, and are placed by `placing_chips`. Equals share.
    """
    ahead, equal, others = 0, 1, busted & ~(1 << turn)
    while others:
        lead = placing_chips(table, chips, lowest_bit(others)) - placing_chips(table, chips, turn)
        ahead += lead > 0
        equal += lead == 0
        others &= others - 1
    shared = 0.0
    for place in range(ahead, ahead + equal):
        shared += prizes[place]
    return shared / equal
