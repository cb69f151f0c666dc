"""Tournaments hand by hand, written down by the kernel that plays them."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from poker.arrays import Ints
from poker.holdem.cards.deck import CARD_NAMES
from poker.holdem.engine.dealing import LANES
from poker.holdem.engine.settlement import settle
from poker.holdem.engine.structure import MAX_SEATS, Blinds, Structure
from poker.holdem.engine.table import Action, Table, holding
from poker.holdem.engine.tournament import finish_hand
from poker.holdem.text.names import FOLD, NOT_ASKED, PUSH
from poker.jit import implements


@dataclass(frozen=True)
class Hand:
    """One hand of a trace. Its tuples are in order of action, with the big blind last."""

    number: int
    level: int
    blinds: tuple[int, ...]  # small blind, big blind, ante
    seats: tuple[int, ...]  # indices into the tournament's players
    stacks: tuple[int, ...]
    holdings: tuple[str, ...]
    choices: tuple[str, ...]
    board: str  # dealt even when nobody saw it
    stacks_after: tuple[int, ...]
    is_big_ante: bool = False  # the big blind posts the ante for the table
    ante_first: bool = False  # and posts that ante before its blind

    @property
    def big_ante_paid(self) -> int:
        small, big, ante = self.blinds
        return Blinds(0, small, big, 0, ante * self.is_big_ante, self.ante_first).big_ante_from(self.stacks[-1])


class HandLog(NamedTuple):
    length: Ints  # (1,)
    summaries: Ints  # (hands, 4): level, players, pushed, staying
    turns: Ints  # (hands, 10, 5): seat, stack, two cards, stack after
    boards: Ints  # (hands, 5)

    @classmethod
    def blank(cls, structure: Structure) -> "HandLog":
        """An empty log with room for one tournament."""
        longest = int(structure.schedule().levels[:, -1].sum())
        shapes = [(1,), (longest, 4), (longest, MAX_SEATS, 5), (longest, 5)]
        return cls(*(np.zeros(shape, np.int64) for shape in shapes))


@implements(finish_hand, HandLog)
def _finish_and_log(log: HandLog, lineup: Any, table: Table, action: Action) -> int:
    hand = log.length[0]
    log.length[0] += 1
    summary, turns = log.summaries[hand], log.turns[hand]
    summary[0], summary[1], summary[2], summary[3] = table.blinds.level, table.players, action.pushed, action.staying
    for index in range(5):
        log.boards[hand, index] = table.cards[LANES * index]
    for turn in range(table.players):
        turns[turn, 0], turns[turn, 1] = table.seats[turn], table.stacks[turn]
        turns[turn, 2], turns[turn, 3] = holding(table, turn)
    busted = settle(table, action)
    for turn in range(table.players):
        turns[turn, 4] = table.stacks[turn]
    return busted


def read_hands(structure: Structure, log: HandLog) -> list[Hand]:
    return [_read_hand(structure, log, hand) for hand in range(log.length[0])]


def _read_hand(structure: Structure, log: HandLog, hand: int) -> Hand:
    level, players, pushed, staying = log.summaries[hand].tolist()
    seats, stacks, firsts, seconds, after = map(tuple, log.turns[hand, :players].T.tolist())
    return Hand(
        number=hand + 1,
        level=level + 1,
        blinds=structure.levels[level],
        seats=seats,
        stacks=stacks,
        holdings=tuple(CARD_NAMES[a] + CARD_NAMES[b] for a, b in zip(firsts, seconds, strict=True)),
        choices=tuple(
            PUSH if pushed >> turn & 1 else NOT_ASKED if staying >> turn & 1 else FOLD for turn in range(players)
        ),
        board="".join(CARD_NAMES[card] for card in log.boards[hand]),
        stacks_after=after,
        is_big_ante=structure.ante == "big-blind",
        ante_first=structure.ante_first,
    )
