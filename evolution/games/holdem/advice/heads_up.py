"""The equilibrium of one heads-up hand in chips, from its linear programme."""

from typing import Any

from evolution.core.errors import InputError
from evolution.core.findings import Finding, Section
from evolution.files.config_file import ConfigSource
from evolution.games.holdem.advice.amounts import without_each
from evolution.games.holdem.arena import load_holdem
from evolution.games.holdem.spots import by_name, depth_warnings, range_section
from evolution.games.holdem.text.amounts import naming, read_stack
from evolution.games.holdem.text.structure_sheet import read_ante
from poker.holdem.cards.deck import share_of_holdings
from poker.holdem.solving.heads_up import HeadsUp


def heads_up(
    typed_stack: float | str, typed_ante: float | str, player: str | None, level: int | None, config: ConfigSource
) -> Finding:
    """The stack and the ante are in big blinds, with or without their unit."""
    with naming("--stack", InputError):
        stack = float(read_stack(typed_stack).number)
    amount, says_each = without_each(typed_ante)
    with naming("--ante", InputError):
        ante = float(read_ante(amount).chips(big_blind=1))
    if ante > 1 and ante >= stack:
        raise InputError(
            f"--ante is {ante:g} big blinds, which is the whole stack. Give it in big blinds or percent: 0.125 or 12.5%."
        )
    if ante >= 1 and not says_each:
        raise InputError(
            f"--ante is {amount}, as large as the big blind, so it could be each player's or the big blind's alone. If both "
            f'post it, give --ante "{amount} each". If not, use: evopoker solve --stacks {stack:g}bb,{stack:g}bb '
            f"--big-blind-ante {ante:g}bb"
        )
    game = HeadsUp(stack, ante)
    arena, loaded = load_holdem([player] if player else [], config)
    value, push, call = game.solve()
    figures: dict[str, Any] = {"push": share_of_holdings(push), "call": share_of_holdings(call), "value": value}
    figures |= {"push_hands": by_name(push), "call_hands": by_name(call)}
    text = [
        f"At {stack:g} big blinds with an ante of {ante:g}, the hand is worth {value:+z.6f} big blinds to the small blind."
    ]
    text += depth_warnings(stack)
    if player:
        structure = arena.settings
        level = structure.level_as_deep(2, stack) if level is None else level
        figures["gap"] = game.gap(*game.ranges_of(arena.engine_player(loaded.hero.strategy), structure, level))
        gap = f"At level {level}, {loaded.hero.name} has a gap of {figures['gap']:.5f} big blinds a hand."
        text += [loaded.description, gap]
    sections = range_section("The small blind pushes", push), range_section("The big blind calls", call)
    return Finding.of(figures, "Heads-up", *sections, Section(text=text))
