"""Any player's ranges by position and depth, when all stacks are equal."""

from typing import NamedTuple

import numpy as np

from evolution.core.arrays import Array
from evolution.core.findings import Grid, LinePlot, Picture, Series
from evolution.games.holdem.spots import DEEPEST_ADVICE, decision_name
from poker.holdem.cards.deck import HAND_NAMES, PRIOR
from poker.holdem.cards.notation import format_range
from poker.holdem.engine.structure import Structure
from poker.holdem.strategies import forms
from poker.holdem.strategies.spot import Spot, push_chances_at
from poker.holdem.text.names import FOLD, PUSH

DEPTHS = range(2, DEEPEST_ADVICE + 1)  # big blinds, before posting
_PICTURED_DEPTH = 10


class Decision(NamedTuple):
    players: int
    after: tuple[str, ...]

    @classmethod
    def first_in(cls, players: int, turn: int) -> "Decision":
        return cls(players, (FOLD,) * turn)

    @classmethod
    def big_blind_facing(cls, players: int, pusher: int) -> "Decision":
        return cls(players, tuple(PUSH if turn == pusher else FOLD for turn in range(players - 1)))

    @property
    def is_call(self) -> bool:
        return PUSH in self.after

    def spot(self, structure: Structure, depth: int) -> Spot:
        """The spot with every stack this deep, at the level where that is the average stack."""
        level = structure.level_as_deep(self.players, depth)
        stacks = [depth * structure.blinds_at(level).big] * self.players
        return Spot(level, stacks, [action == PUSH for action in self.after])

    def __str__(self) -> str:
        return decision_name(self.players, self.after)


def decisions_at(players: int) -> list[Decision]:
    """Each seat's push, followed by the big blind's call of it. With three players or two, every decision."""
    decisions = []
    for turn in range(players - 1):
        decisions += [Decision.first_in(players, turn), Decision.big_blind_facing(players, turn)]
    if players == 3:
        decisions += [Decision(players, (PUSH,)), Decision(players, (PUSH, PUSH))]
    return decisions


def ranges_by_depth(player: forms.Compilable, structure: Structure, decision: Decision) -> dict[int, Array]:
    """The 169 chances, for each depth at which there is a choice."""
    chances, has_choice = push_chances_at(player, structure, [decision.spot(structure, depth) for depth in DEPTHS])
    return {depth: chances[place] for place, depth in enumerate(DEPTHS) if has_choice[place]}


def range_pictures(player: forms.Compilable, structure: Structure) -> list[Picture]:
    seats = structure.seats
    turns = sorted({0, max(seats - 4, 0), max(seats - 3, 0), seats - 2})
    grids, plots = [], []
    for title, decision_of in (("Pushing", Decision.first_in), ("Calling", Decision.big_blind_facing)):
        decisions = [decision_of(seats, turn) for turn in turns]
        by_name = {str(decision): ranges_by_depth(player, structure, decision) for decision in decisions}
        grids += [_grid(name, ranges.get(_PICTURED_DEPTH)) for name, ranges in by_name.items()]
        series = [
            Series(label=name, x=list(ranges), y=[chances @ PRIOR for chances in ranges.values()])
            for name, ranges in by_name.items()
        ]
        plots.append(
            LinePlot(title=title, x_label="big blinds", y_label="share of holdings", series=series, percent="y")
        )
    where = f"with {seats} equal stacks"
    caption = f"All-in at {_PICTURED_DEPTH} big blinds, {where}."
    return [
        Picture(name="ranges", caption=caption, panels=list(grids), columns=len(turns)),
        Picture(name="shares", caption=f"How much of the deck goes all-in, {where}.", panels=list(plots), columns=2),
    ]


def _grid(name: str, chances: Array | None) -> Grid:
    if chances is None:
        return Grid(title=f"{name}: all-in from posting", names=list(HAND_NAMES), values=np.ones(len(HAND_NAMES)))
    return Grid(title=f"{name}: {chances @ PRIOR:.0%}", names=list(HAND_NAMES), values=chances)


def short_ranges_text(player: forms.Compilable, structure: Structure) -> str:
    form, lines = player.compiled(structure), []
    for players in range(structure.seats, 1, -1):
        for decision in decisions_at(players):
            for depth, chances in ranges_by_depth(form, structure, decision).items():
                where = (
                    f"{players} players, {decision}, {depth} BB each, level {structure.level_as_deep(players, depth)}"
                )
                lines += [f"# {where}: {chances @ PRIOR:.1%} of holdings", format_range(chances)]
    return "\n".join(lines) + "\n"
