"""A tournament player's questions: a range in one spot, an equity, the heads-up solution, and hand histories."""

import re
from typing import Any

import numpy as np

from evolution.core.arrays import Array
from evolution.core.errors import InputError, shorten
from evolution.core.findings import Figure, Finding, Grid, Section
from evolution.games.holdem.amounts import split_amounts
from evolution.games.holdem.arena import load_holdem
from evolution.games.holdem.chart import RARELY
from evolution.runs.config_file import ConfigSource
from poker.holdem.cards.deck import HAND_NAMES, share_of_holdings
from poker.holdem.cards.notation import format_range, parse_holdings
from poker.holdem.engine.chart_situations import seat_name
from poker.holdem.engine.spot import Spot, chart_situation, push_chances
from poker.holdem.strategies.chart import Layout

_ACTIONS = {"fold": False, "f": False, "-": False, "push": True, "p": True, "call": True, "all-in": True}


def _range_section(title: str, chances: Array, *notes: str) -> Section:
    text = f"{title}: {share_of_holdings(chances):.1%} of holdings"
    grid = Grid(names=list(HAND_NAMES), values=chances)
    figure = Figure(name="range", caption=text, panels=[grid])
    return Section(text=[text, format_range(chances) or "No hands.", *notes], figures=[figure])


def _by_name(chances: Array) -> dict[str, float]:
    return dict(zip(HAND_NAMES, chances.tolist(), strict=True))


def _words(text: str) -> list[str]:
    return re.findall(r"[^,;\s]+", text)


def read_stacks(text: str) -> list[int]:
    stacks = split_amounts(text, "--stacks")
    for stack in stacks:
        if not re.fullmatch(r"[1-9][0-9]{0,12}", stack):
            raise InputError(
                f"--stacks has {shorten(stack)!r}. Give whole chips above 0, with no thousands mark: 1500,900,600."
            )
    return list(map(int, stacks))


def read_spot(level: int, stacks: str, after: str) -> Spot:
    for action in _words(after):
        if action.lower() not in _ACTIONS:
            raise InputError(f"--after has {shorten(action)!r}. Give fold or push for each earlier turn: fold,push.")
    return Spot(level, read_stacks(stacks), [_ACTIONS[action.lower()] for action in _words(after)])


def spot_range(player: str, spot: Spot, config: ConfigSource) -> Finding:
    arena, loaded = load_holdem([player], config)
    structure, hero = arena.settings, loaded.hero
    chances, notes = push_chances(arena.engine_player(hero.strategy), structure, spot), []
    figures: dict[str, Any] = {
        "share": share_of_holdings(chances),
        "hands": _by_name(chances),
        "text": format_range(chances),
    }
    if hero.visits is not None:
        situation = chart_situation(structure, spot)
        figures |= {"situation": Layout.of(structure).names()[situation], "visits": int(hero.visits[situation])}
        notes.append(f"The chart's situation: {figures['situation']}.")
        if figures["visits"] < RARELY:
            figures["warning"] = (
                f"Training saw this spot only {figures['visits']:,} times, so the range leans on its neighbours."
            )
            if not hero.visits.any():
                figures["warning"] = (
                    "This chart was trained for other prizes, so it misjudges this structure's bubble. "
                    "Train one with: evopoker evolve --genome chart --config FILE"
                )
            notes.append(f"Warning: {figures['warning']}")
    title = f"{hero.name} in the {seat_name(len(spot.stacks), len(spot.after))} goes all-in with"
    return Finding.of(
        figures | {"notes": [loaded.description]},
        hero.name,
        Section(text=[loaded.description]),
        _range_section(title, chances, *notes),
    )


def equity(first: str, second: str) -> Finding:
    from poker.holdem.cards.equity import range_equity

    share = range_equity(parse_holdings(first), parse_holdings(second))
    text = f"{shorten(first)} has {share:.4%} of the pot against {shorten(second)}, exactly, with a tie counting half."
    return Finding.of({"equity": share}, "Equity", Section(text=[text]))


def heads_up(stack: float, ante: float, player: str | None, level: int | None, config: ConfigSource) -> Finding:
    from poker.holdem.solving.heads_up import HeadsUp

    game = HeadsUp(stack, ante)
    arena, loaded = load_holdem([player] if player else [], config)
    value, push, call = game.solve()
    figures: dict[str, Any] = {"push": share_of_holdings(push), "call": share_of_holdings(call), "value": value}
    figures |= {"push_hands": _by_name(push), "call_hands": _by_name(call)}
    text = [
        f"At {stack:g} big blinds with an ante of {ante:g}, the hand is worth {value:+z.6f} big blinds to the small blind."
    ]
    if player:
        structure = arena.settings
        if level is None:  # where an even split of the chips is nearest this deep
            depths = [structure.all_chips / 2 / big for _, big, _ in structure.levels]
            level = 1 + int(np.abs(np.log(np.divide(depths, stack))).argmin())
        figures["gap"] = game.gap(*game.ranges_of(arena.engine_player(loaded.hero.strategy), structure, level))
        text += [
            loaded.description,
            f"At level {level}, {loaded.hero.name} has a gap of {figures['gap']:.5f} big blinds a hand.",
        ]
    sections = _range_section("The small blind pushes", push), _range_section("The big blind calls", call)
    return Finding.of(figures, "Heads-up", *sections, Section(text=text))
