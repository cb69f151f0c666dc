"""A player's ranges as pages to print: a grid for each decision, whose cells say at which depths a hand goes all-in."""

from collections.abc import Callable
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from evolution.core.text import printable
from evolution.games.holdem.genomes.by_position import DEPTHS, Decision, decisions_at, ranges_by_depth
from evolution.games.holdem.one_holding import NEGLIGIBLE
from poker.holdem.cards.deck import HAND_NAMES
from poker.holdem.engine.structure import Structure
from poker.holdem.strategies import forms
from poker.holdem.strategies.spot import Spot

_TABLE_NAMES = {2: "Heads-up", 3: "Three-handed"}


class _Span(NamedTuple):
    depths: list[int]
    is_mixed: bool = False

    def __str__(self) -> str:
        first, last = self.depths[0], self.depths[-1]
        text = f"{first}\N{EN DASH}{last}" if last > first else str(first)
        return f"{text}*" if self.is_mixed else text


class _Cell(NamedTuple):
    hand: str
    span: _Span | None  # the longest, since a cell has room for one
    other_spans: list[_Span]  # listed under the grid
    shade: float  # the share of the depths at which it goes all-in


class _Grid(NamedTuple):
    decision: Decision
    cells: list[_Cell]
    no_choice: list[_Span]  # where the player is all-in from posting
    rarely_seen: list[_Span]  # in training


class _Table(NamedTuple):
    title: str
    levels: str
    grids: list[_Grid]


def printed_chart(
    name: str, player: forms.Compilable, structure: Structure, is_rarely_seen: Callable[[Spot], bool]
) -> str:
    from evolution.reporting.pages import templates  # matplotlib is slow to import

    form = player.compiled(structure)
    tables = []
    for players in range(structure.seats, 1, -1):
        grids = [_grid(form, structure, decision, is_rarely_seen) for decision in decisions_at(players)]
        tables.append(
            _Table(_TABLE_NAMES.get(players, f"{players} players"), _levels_in_words(structure, players), grids)
        )
    template = templates().from_string(Path(__file__).with_suffix(".html").read_text(encoding="utf-8"))
    return printable(template.render(name=name, structure=str(structure), tables=tables, depths=DEPTHS))


def _grid(form: forms.Form, structure: Structure, decision: Decision, is_rarely_seen: Callable[[Spot], bool]) -> _Grid:
    ranges = ranges_by_depth(form, structure, decision)
    cells = [
        _cell(name, {depth: float(chances[hand]) for depth, chances in ranges.items()})
        for hand, name in enumerate(HAND_NAMES)
    ]
    no_choice = _spans_where(lambda depth: depth not in ranges)
    rarely_seen = _spans_where(lambda depth: depth in ranges and is_rarely_seen(decision.spot(structure, depth)))
    return _Grid(decision, cells, no_choice, rarely_seen)


def _spans_where(holds: Callable[[int], bool]) -> list[_Span]:
    return [_Span(list(depths)) for is_held, depths in groupby(DEPTHS, holds) if is_held]


def _cell(hand: str, chance_at: dict[int, float]) -> _Cell:
    def how_often(depth: int) -> str:
        chance = chance_at.get(depth, 0)
        return "never" if chance < NEGLIGIBLE else "always" if chance > 1 - NEGLIGIBLE else "sometimes"

    spans = [
        _Span(list(depths), often == "sometimes") for often, depths in groupby(DEPTHS, how_often) if often != "never"
    ]
    longest = max(spans, key=lambda span: len(span.depths), default=None)
    return _Cell(hand, longest, [span for span in spans if span is not longest], sum(chance_at.values()) / len(DEPTHS))


def _levels_in_words(structure: Structure, players: int) -> str:
    runs = groupby(DEPTHS, lambda depth: structure.level_as_deep(players, depth))
    return ", ".join(f"{_Span(list(depths))} at level {level}" for level, depths in runs)
