"""Every way that one hand of all-in or fold can go. It settles pots without the engine, so each can check the other."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from poker.arrays import Floats, Ints
from poker.errors import RulesError
from poker.holdem.cards.trios import FINISHES
from poker.holdem.engine.structure import MAX_SEATS, MAX_STACK, Blinds, Structure
from poker.holdem.strategies.forms import Compilable
from poker.holdem.strategies.spot import Spot, push_chances_at
from poker.holdem.text.names import FOLD, NOT_ASKED, PUSH

LISTED_FINISHES: dict[int, list[tuple[int, ...]]] = {1: [(0,)], 2: [(0, 1), (0, 0), (1, 0)], 3: FINISHES}
"""By the number of contenders: each one's place, from 0, where equals tie. More contenders are a *crowd*."""
NO_DECISION = -1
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
        return self.blinds.big_ante_from(self.stacks[-1])

    @cached_property
    def live(self) -> list[int]:
        return [*self.stacks[:-1], self.stacks[-1] - self.dead]

    @cached_property
    def placing_chips(self) -> Ints:
        """The chips by which players who bust together in this hand are ranked."""
        return np.array(self.stacks if self.blinds.ante_first else self.live)

    @cached_property
    def posted(self) -> list[int]:
        due = [0] * (len(self.stacks) - 2) + [self.blinds.small, self.blinds.big]
        return [min(stack, self.blinds.ante + blind) for stack, blind in zip(self.live, due, strict=True)]

    def is_asked(self, after: Actions) -> bool:
        turn, all_ins = len(after), [stack for stack, action in zip(self.live, after, strict=False) if action == PUSH]
        return self.posted[turn] < min(self.live[turn], max(self.posted + all_ins))

    def at_stake(self, after: Actions | None = None) -> int:
        """The effective stack of the player who acts after these actions or, with none given, the deepest of any."""
        if after is None:
            return sorted(self.stacks)[-2]
        rivals = [self.stacks[turn] for turn in contenders(after)] + list(self.stacks[len(after) + 1 :])
        return min(self.stacks[len(after)], max(rivals, default=0))


def contenders(ending: Actions) -> list[int]:
    return [turn for turn, action in enumerate(ending) if action != FOLD]


class Decision(NamedTuple):
    after: Actions
    folding: int  # the ending that follows, if this player and everyone after it folds


class HandTree:
    """The decisions of one hand, in order of action, and its endings.

    In ending 0 everyone folds. In ending `n + 1`, the last to go all-in did so at decision `n`.
    """

    def __init__(self, hand: OneHand) -> None:
        self.hand, self.players = hand, len(hand.stacks)
        self.endings: list[Actions] = [()]
        self.decisions: list[Decision] = []
        self.met = np.full((2**self.players, self.players), NO_DECISION)
        """(endings, players): the decision that each player met on the way."""
        for turn in range(self.players):
            for number, after in enumerate(list(self.endings)):
                is_asked = hand.is_asked(after)
                self.endings[number] = (*after, FOLD if is_asked else NOT_ASKED)
                if is_asked:
                    self.met[number, turn] = len(self.decisions)
                    self.met[len(self.endings)] = self.met[number]
                    self.decisions.append(Decision(after, number))
                    self.endings.append((*after, PUSH))
        self.met = self.met[: len(self.endings)]
        self.numbers = {decision.after: number for number, decision in enumerate(self.decisions)}
        self.turns = np.array([len(decision.after) for decision in self.decisions], int)
        self.folding = np.array([decision.folding for decision in self.decisions], int)
        self.all_ins = np.array([decision.after.count(PUSH) for decision in self.decisions], int)
        actions = np.array(self.endings)
        self.stays = actions != FOLD
        self.stakes = np.where(actions == PUSH, hand.live, hand.posted)
        self.by_stake = np.argsort(np.where(self.stays, -self.stakes, 1), axis=1, kind="stable")
        """(endings, players): turns, from the contender with the most in the pot down, and then those who folded."""

    @cached_property
    def _pots(self) -> Floats:
        """(players, endings), in the order of `by_stake`: the pot for which that contender and those before it play."""
        caps = np.take_along_axis(self.stakes * self.stays, self.by_stake, axis=1)
        reached = np.minimum(self.stakes[:, None, :], caps[:, :, None]).sum(axis=2)
        reached += self.hand.dead * np.take_along_axis(self.stays, self.by_stake, axis=1)
        return np.asarray(-np.diff(reached, axis=1, append=0).T, float)

    def stacks_after(self, endings: Ints, strengths: Floats) -> Floats:
        """(showdowns, players). `strengths` has that shape, in the order of `by_stake`. A split pot is shared evenly."""
        strengths, pots = np.ascontiguousarray(strengths.T), self._pots[:, endings]
        best = np.maximum.accumulate(strengths)
        leads, is_overtaken = strengths == best, np.diff(best, axis=0) > 0
        sharing, won = np.ones_like(pots), np.empty_like(pots)
        for place in range(1, self.players):
            sharing[place] = sharing[place - 1] * ~is_overtaken[place - 1] + leads[place]
        won[-1] = pots[-1] / sharing[-1]
        for place in range(self.players - 2, -1, -1):  # a leader goes on winning pots until a shorter stack beats it
            won[place] = pots[place] / sharing[place] + won[place + 1] * ~is_overtaken[place]
        by_turn = np.empty((len(endings), self.players))
        np.put_along_axis(by_turn, self.by_stake[endings], (won * leads).T, axis=1)
        return np.asarray(by_turn + (self.hand.live - self.stakes)[endings])

    def listed_finishes(self, endings: Ints) -> tuple[Ints, Floats]:
        """The arguments of `stacks_after` for each of `LISTED_FINISHES`, in some endings with as many contenders."""
        stays = self.stays[endings]
        places = np.array(LISTED_FINISHES[stays[0].sum()])
        nth_contender = np.take_along_axis(stays.cumsum(axis=1) - 1, self.by_stake[endings], axis=1)
        return endings.repeat(len(places)), -places[:, nth_contender].transpose(1, 0, 2).reshape(-1, self.players)

    def find(self, actions: Sequence[str]) -> int:
        """The number of the decision that follows some actions. For a player who was not asked, any word will do."""
        after: Actions = ()
        for action in actions[: self.players]:
            if self.hand.is_asked(after) and action == NOT_ASKED:
                raise RulesError(f"Player {len(after) + 1} has a choice here, so write fold or push in place of -.")
            after += (action if self.hand.is_asked(after) else NOT_ASKED,)
        if after in self.numbers:
            return self.numbers[after]
        if len(after) == self.players:
            why = f"none of the {self.players} players is left to act. Give fewer actions"
        else:
            why = (
                f"player {len(after) + 1} is all-in already or owes nothing. Write - for that turn to go on to the next"
            )
        raise RulesError(f"There is no decision after {','.join(actions)[:80] or 'no action'}: {why}.")


def ranges_in(tree: HandTree, player: Compilable, structure: Structure, level: int, scale: int = 1) -> Floats:
    """(decisions, 169): what a player does at each decision.

    The structure's level must have the hand's blinds, where `scale` of the hand's chips are one of the structure's.
    """
    pushes = ([action == PUSH for action in decision.after] for decision in tree.decisions)
    stacks = [max(round(stack / scale), 1) for stack in tree.hand.stacks]
    return push_chances_at(player, structure, [Spot(level, stacks, after) for after in pushes])[0]
