"""Playing a hand again with one choice changed, on the same cards. Credit is the difference that it makes."""

import numpy as np

from poker.arrays import Floats
from poker.chance import Word
from poker.holdem.cards.equity import EQUITIES
from poker.holdem.engine.betting import act
from poker.holdem.engine.settlement import settle, settle_duel
from poker.holdem.engine.structure import MAX_SEATS
from poker.holdem.engine.table import Action, Betting, Table, after_folding, hand_at
from poker.holdem.engine.worth import ENDINGS
from poker.holdem.strategies.lineup import Lineup, play_from
from poker.jit import inline, lowest_bit, scratch

REPLAYED = 4  # endings: two after a fold, then two after a push


@inline
def both_lines(lineup: Lineup, table: Table, betting: Betting, turn: int, played: Action) -> tuple[Action, Action]:
    """The hand's action if this player folds, and its action if this player pushes."""
    pushed = played.pushed >> turn & 1 == 1
    other = play_from(lineup, table, act(table, betting, turn, not pushed), turn + 1)
    return (other, played) if pushed else (played, other)


@inline
def settle_lines(
    table: Table,
    lines: tuple[Action, Action],
    turn: int,
    by_equity: bool,
    needs_rivals: bool,
    endings: Floats,
    chances: Floats,
) -> None:
    """Fill in the `REPLAYED` endings and their chances. The other players' stacks are filled in only if `needs_rivals`.

    `by_equity` gives a duel two endings, which is far less noisy than its one board. Any other line's second has no chance.
    """
    stacks = scratch(MAX_SEATS, np.int64)
    copy = Table(table.players, table.blinds, stacks, table.seats, table.staked, table.cards, table.coins)
    for ending in range(REPLAYED):
        line, is_second = lines[ending >> 1], ending & 1
        first, others = lowest_bit(line.staying), line.staying & (line.staying - 1)
        chances[ending] = 1 - is_second
        if not needs_rivals and not line.staying >> turn & 1:
            endings[Word(turn * ENDINGS + ending)] = after_folding(table, turn)
            continue
        for other in range(table.players):
            stacks[other] = table.stacks[other]
        if by_equity and others and others & (others - 1) == 0:
            winner, loser = (first, lowest_bit(others)) if is_second else (lowest_bit(others), first)
            chances[ending] = EQUITIES[Word(hand_at(table, winner)), Word(hand_at(table, loser))]
            settle_duel(copy, line, winner, loser)
        elif not is_second:
            settle(copy, line)
        endings[Word(turn * ENDINGS + ending)] = stacks[Word(turn)]
        for other in range(table.players if needs_rivals else 0):
            endings[other * ENDINGS + ending] = stacks[other]
