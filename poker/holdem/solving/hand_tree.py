"""Every way that one hand of all-in or fold can go. It settles pots without the engine, so each can check the other."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from poker.arrays import Floats
from poker.errors import RulesError
from poker.holdem.cards.trios import FINISHES
from poker.holdem.engine.forms import Player
from poker.holdem.engine.spot import MAX_STACK, Spot, push_chances_at
from poker.holdem.engine.structure import MAX_SEATS, Blinds, Structure
from poker.holdem.engine.trace import FOLD, NOT_ASKED, PUSH

MOST_ALL_INS = 3
DUEL_FINISHES = [(0, 1), (0, 0), (1, 0)]
Actions = tuple[str, ...]


@dataclass(frozen=True)
class OneHand:
    stacks: tuple[int, ...]  # before posting, in order of action, the big blind last
    blinds: Blinds

    def __post_init__(self) -> None:
        if not 2 <= len(self.stacks) <= MAX_SEATS:
            raise RulesError(f"Give 2 to {MAX_SEATS} stacks, not {len(self.stacks)}.")
        if not all(1 <= stack <= MAX_STACK for stack in self.stacks):
            raise RulesError(f"Each stack must be from 1 to {MAX_STACK:,} chips. Leave out busted players.")

    @cached_property
    def dead(self) -> int:
        return min(self.stacks[-1], self.blinds.big_ante)

    @cached_property
    def live(self) -> list[int]:
        return [*self.stacks[:-1], self.stacks[-1] - self.dead]

    @cached_property
    def posted(self) -> list[int]:
        due = [0] * (len(self.stacks) - 2) + [self.blinds.small, self.blinds.big]
        return [min(stack, self.blinds.ante + blind) for stack, blind in zip(self.live, due, strict=True)]

    def is_asked(self, after: Actions) -> bool:
        turn, all_ins = len(after), [stack for stack, action in zip(self.live, after, strict=False) if action == PUSH]
        return self.posted[turn] < min(self.live[turn], max(self.posted + all_ins))

    def if_all_fold(self, after: Actions) -> Actions:
        """The whole hand's actions."""
        while len(after) < len(self.stacks):
            after += (FOLD if self.is_asked(after) else NOT_ASKED,)
        return after

    def stacks_after(self, ending: Actions, places: Sequence[int]) -> list[float]:
        """`places` has one for each player who stayed in. A split pot is shared evenly."""
        stakes = [self.live[turn] if action == PUSH else self.posted[turn] for turn, action in enumerate(ending)]
        stacks: list[float] = [live - stake for live, stake in zip(self.live, stakes, strict=True)]
        staying, paid_up_to, pot = dict(zip(contenders(ending), places, strict=True)), 0, self.dead
        for cap in sorted({stakes[turn] for turn in staying}):
            pot += sum(min(stake, cap) - paid_up_to for stake in stakes if stake > paid_up_to)
            best = min(place for turn, place in staying.items() if stakes[turn] >= cap)
            winners = [turn for turn, place in staying.items() if stakes[turn] >= cap and place == best]
            for turn in winners:
                stacks[turn] += pot / len(winners)
            paid_up_to, pot = cap, 0
        return stacks


def contenders(ending: Actions) -> list[int]:
    return [turn for turn, action in enumerate(ending) if action != FOLD]


def finishes_of(ending: Actions) -> Sequence[tuple[int, ...]]:
    return ([(0,)], DUEL_FINISHES, FINISHES)[len(contenders(ending)) - 1]


class Decision(NamedTuple):
    after: Actions
    pushing: int  # the ending that follows, if everyone after this player folds
    folding: int


class HandTree:
    """Decisions in order of action, and endings. A player who would be the fourth all-in folds, and has no decision."""

    def __init__(self, hand: OneHand) -> None:
        self.hand, self.players = hand, len(hand.stacks)
        self.endings: list[Actions] = [hand.if_all_fold(())]
        self.decisions: list[Decision] = []
        if len(contenders(self.endings[0])) > MOST_ALL_INS:
            raise RulesError(
                f"The blinds and antes alone leave {len(contenders(self.endings[0]))} players in the pot, and the "
                f"solver takes at most {MOST_ALL_INS}. Leave out a stack that cannot pay its ante."
            )
        for turn in range(self.players):
            for number, ending in enumerate(list(self.endings)):
                pushing = hand.if_all_fold((*ending[:turn], PUSH))
                if ending[turn] == FOLD and len(contenders(pushing)) <= MOST_ALL_INS:
                    self.decisions.append(Decision(ending[:turn], len(self.endings), number))
                    self.endings.append(pushing)
        self.numbers = {decision.after: number for number, decision in enumerate(self.decisions)}

    def range_rows(self, ending: Actions) -> list[int]:
        """Each contender's decision, or -1 for one who was not asked."""
        return [self.numbers[ending[:turn]] if ending[turn] == PUSH else -1 for turn in contenders(ending)]

    def find(self, actions: Sequence[str]) -> int:
        """The decision after some actions. For a player who was not asked, any word will do."""
        after: Actions = ()
        for action in actions[: self.players]:
            if self.hand.is_asked(after) and action == NOT_ASKED:
                raise RulesError(f"Player {len(after) + 1} has a choice here, so write fold or push in place of -.")
            after += (action if self.hand.is_asked(after) else NOT_ASKED,)
        if after in self.numbers:
            return self.numbers[after]
        if len(after) == self.players:
            why = f"none of the {self.players} players is left to act. Give fewer actions"
        elif self.hand.is_asked(after):
            why = f"the solver allows only {MOST_ALL_INS} all-ins, so the next player folds"
        else:
            why = (
                f"player {len(after) + 1} is all-in already or owes nothing. Write - for that turn to go on to the next"
            )
        raise RulesError(f"There is no decision after {','.join(actions)[:80] or 'no action'}: {why}.")


def ranges_in(tree: HandTree, player: Player, structure: Structure, level: int) -> Floats:
    """(decisions, 169): what a player does at each decision. The structure's level must have the hand's blinds."""
    spots = [Spot(level, tree.hand.stacks, [action == PUSH for action in own.after]) for own in tree.decisions]
    return push_chances_at(player, structure, spots)[0]
