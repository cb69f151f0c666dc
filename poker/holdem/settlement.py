"""Moving the chips at the end of a hand."""

import numpy as np

from poker.chance import Word
from poker.holdem.dealing import LANES
from poker.holdem.evaluator import Board, read_board, strength
from poker.holdem.structure import MAX_SEATS
from poker.holdem.table import Action, Table, holding, is_contested, posted
from poker.jit import inline, lowest_bit, scratch


@inline
def settle(table: Table, action: Action) -> int:
    """Update the stacks, and return a bit for each turn that went bust."""
    if not is_contested(action):
        _give_uncontested(table, lowest_bit(action.staying))
        return 0
    board = read_board(table.cards, LANES)
    first = lowest_bit(action.staying)
    others = action.staying & (action.staying - 1)
    if action.deep and others & (others - 1) == 0:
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
    """For hands in which everyone can pay in full."""
    if table.blinds.ante:
        for turn in range(table.players):
            table.stacks[turn] -= table.blinds.ante
    return table.blinds.ante * table.players


@inline
def _give_uncontested(table: Table, winner: int) -> None:
    # Whoever folded could pay in full; a short big blind who wins gets back just what is taken here.
    pot = _collect_antes(table) + table.blinds.small + table.blinds.big
    small, big = table.players - 2, table.players - 1
    # The blinds are paid at fixed places: a store to an unknown place would hold up the next hand's loads.
    table.stacks[Word(small)] += pot * (winner == small) - table.blinds.small
    table.stacks[Word(big)] += pot * (winner == big) - table.blinds.big
    if small:
        table.stacks[0] += pot * (winner == 0)
        table.stacks[Word(max(winner, 1))] += pot * (0 < winner < small)


@inline
def settle_duel(table: Table, action: Action, winner: int, loser: int) -> int:
    """Two deep players all-in and no tie: most showdowns, with no side pot to build."""
    stacks, blinds_folded = table.stacks, ~action.staying >> table.players - 2
    dead_small, dead_big = (
        table.blinds.small * (blinds_folded & 1),
        table.blinds.big * (blinds_folded >> 1 & 1),
    )
    dead = _collect_antes(table) + dead_small + dead_big
    stacks[Word(table.players - 2)] -= dead_small
    stacks[Word(table.players - 1)] -= dead_big
    matched = min(stacks[Word(winner)], stacks[Word(loser)])
    stacks[Word(winner)] += matched + dead
    stacks[Word(loser)] -= matched
    return int(stacks[Word(loser)] == 0) << loser


@inline
def _settle_side_pots(table: Table, action: Action, board: Board) -> int:
    """Pay the best hands all that they can win, then the best of the rest, until nothing is left."""
    strengths = scratch(MAX_SEATS, np.int64)
    for turn in range(table.players):
        table.staked[turn] = table.stacks[turn] if action.pushed >> turn & 1 else posted(table, turn)
        table.stacks[turn] -= table.staked[turn]
    contenders = remaining = action.staying
    while remaining:
        turn = lowest_bit(remaining)
        strengths[Word(turn)] = _strength(table, board, turn)
        remaining &= remaining - 1

    paid_up_to = 0
    while contenders:
        best, winners, cap, remaining = 0, 0, 0, contenders
        while remaining:
            turn = lowest_bit(remaining)
            held, stake = strengths[Word(turn)], table.staked[Word(turn)]
            cap = stake if held > best else min(cap, stake) if held == best else cap
            winners = (0 if held > best else winners) | int(held >= best) << turn
            best = max(best, held)
            remaining &= remaining - 1
        pot = 0
        for turn in range(table.players):
            pot += max(min(table.staked[turn], cap) - paid_up_to, 0)
            contenders &= ~(int(table.staked[turn] <= cap) << turn)
        _split(table, winners, pot)
        paid_up_to = cap

    busted = 0
    for turn in range(table.players):
        busted |= int(table.stacks[turn] == 0) << turn
    return busted


@inline
def _split(table: Table, winners: int, pot: int) -> None:
    """The whole remainder goes to the first winner left of the button."""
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
