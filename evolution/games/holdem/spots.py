"""Saying a spot and a range back to the player who asked."""

from collections.abc import Sequence
from typing import Any

from evolution.core.arrays import Array
from evolution.core.findings import Grid, Picture, Section
from poker.holdem.cards.deck import HAND_NAMES, share_of_holdings
from poker.holdem.cards.notation import format_range
from poker.holdem.engine.structure import Blinds
from poker.holdem.text.names import PUSH, seat_name

DEEPEST_ADVICE = 15  # big blinds
TINY_STACK = 1.5  # big blinds. Beside a stack of so few, trained ranges and fitted values are at their worst


def described_table(
    stacks: Sequence[int], blinds: Blinds, depth: float, scale: int = 1
) -> tuple[dict[str, Any], list[str]]:
    """What an answer used, as figures and as sentences. `depth` is the effective stack. `scale` chips are shown as one."""

    def as_typed(chips: int) -> float:
        return chips / scale if chips % scale else chips // scale

    in_blinds, warnings = [stack / blinds.big for stack in stacks], depth_warnings(depth / blinds.big)
    seats = ", ".join(
        f"{seat_name(len(stacks), turn)} {as_typed(stack):,} ({depth_text(in_blinds[turn])} big blinds)"
        for turn, stack in enumerate(stacks)
    )
    figures = {
        "blinds": [as_typed(blinds.small), as_typed(blinds.big)],
        "ante": as_typed(blinds.ante),
        "big_blind_ante": as_typed(blinds.big_ante),
        "stacks": list(map(as_typed, stacks)),
        "big_blinds": in_blinds,
        "is_too_deep": bool(warnings),
    }
    return figures, [f"Blinds {blinds.in_words(scale)}. Stacks before posting: {seats}.", *warnings]


def depth_text(big_blinds: float) -> str:
    if big_blinds >= 100:
        return f"{big_blinds:,.0f}"
    is_just_too_deep = DEEPEST_ADVICE < big_blinds < DEEPEST_ADVICE + 0.1  # which must not round to the limit
    return f"{big_blinds:.6g}" if is_just_too_deep else f"{big_blinds:.3g}"


def depth_warnings(big_blinds: float) -> list[str]:
    text = (
        f"Warning: {depth_text(big_blinds)} big blinds are at stake. Above {DEEPEST_ADVICE}, smaller raises do better, so all-in "
        "or fold is too deep to be advice for real play."
    )
    return [text] if big_blinds > DEEPEST_ADVICE else []


def range_section(title: str, chances: Array, *notes: str, gains: Array | None = None) -> Section:
    text = f"{title}: {share_of_holdings(chances):.1%} of holdings"
    labels = [] if gains is None else [f"{100 * gain:+z.2f}" for gain in gains]
    picture = Picture(name="range", caption=text, panels=[Grid(names=list(HAND_NAMES), values=chances, labels=labels)])
    return Section(text=[text, format_range(chances) or "No hands.", *notes], pictures=[picture])


def by_name(values: Array) -> dict[str, float]:
    return dict(zip(HAND_NAMES, values.tolist(), strict=True))


def decision_name(players: int, after: Sequence[str]) -> str:
    pushers = [seat_name(players, turn) for turn, action in enumerate(after) if action == PUSH]
    return seat_name(players, len(after)) + (f" facing {' and '.join(pushers)}" if pushers else " first in")
