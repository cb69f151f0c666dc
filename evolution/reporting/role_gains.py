"""What can be gained against a player in each role, which the mean over the roles may hide."""

from collections.abc import Mapping
from typing import Any

from evolution.core.arena import Arena
from evolution.core.findings import TextTable
from evolution.core.intervals import Estimate

_ROUNDING = 1e-9


def gain_figures(gain: Estimate, target_payoff: Estimate) -> dict[str, float]:
    return gain.named("gain") | target_payoff.named("target_payoff")


def estimate_in(figures: Mapping[str, Any], name: str) -> Estimate:
    return Estimate(figures[name], figures[f"{name}_low"], figures[f"{name}_high"])


def role_tables(arena: Arena, figures: Mapping[str, Any]) -> list[TextTable]:
    """A table of the `roles` in `exploit`'s figures, if there are several."""
    rows = [
        [role, arena.show_estimate(estimate_in(own, "target_payoff")), _gain_in_words(arena, own)]
        for role, own in figures["roles"].items()
    ]
    return [TextTable(columns=["Role", "Among its copies", "Gain against it"], rows=rows)] if len(rows) > 1 else []


def weakest_role(arena: Arena, figures: Mapping[str, Any]) -> list[str]:
    """A sentence on the role with the largest gain, if there are several roles and that gain is significant."""
    roles = figures["roles"]
    leaky = [role for role in roles if roles[role]["gain_low"] > _ROUNDING * arena.payoff_scale]
    if len(roles) < 2 or not leaky:
        return []
    worst = max(leaky, key=lambda role: roles[role]["gain"])
    return [f"The largest gain in one role is as {worst}: {_gain_in_words(arena, roles[worst])}."]


def _gain_in_words(arena: Arena, own: Mapping[str, Any]) -> str:
    if "exploitability" in own:
        return f"exactly {own['gain']:.6g}"
    return f"at least {arena.show_estimate(estimate_in(own, 'gain'))}"
