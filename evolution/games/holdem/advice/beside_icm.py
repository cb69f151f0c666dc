"""Where a hand that is solved under a run's values differs from the same hand under the independent chip model."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from evolution.core.arrays import Array
from evolution.core.findings import Section, TextTable
from evolution.games.holdem.spots import decision_name
from poker.holdem.cards.deck import HAND_NAMES, share_of_holdings
from poker.holdem.cards.notation import format_range
from poker.holdem.solving.equilibrium import Solution, solve_hand
from poker.holdem.solving.worth import Icm
from poker.holdem.text.names import PUSH, seat_name

_ROUGH_GOAL = 3e-5  # of the prizes: ICM's ranges are only a yardstick, and must not double the wait
_SLIGHT = 1e-4  # of the prizes: a hand that gains or loses less is no difference to speak of
_RARE = 0.005  # of hands: a decision that comes up less often is not listed


class BesideIcm:
    def __init__(self, solution: Solution, prizes: list[float], locked: Mapping[int, Array], asked: int | None) -> None:
        self._solution, self._tree, self._asked = solution, solution.tree, asked
        icm = Icm(np.divide(prizes, sum(prizes)))
        self._icm = solve_hand(solution.tree, icm, locked, asked=asked, goal=_ROUGH_GOAL)
        change, matters = solution.ranges - self._icm.ranges, np.abs(solution.gains - self._icm.gains) > _SLIGHT
        self._added, self._dropped = (change > 0.5) & matters, (change < -0.5) & matters
        self.by_decision: list[dict[str, Any]] = [
            {"icm_share": share_of_holdings(by_icm), "added": _listed(added), "dropped": _listed(dropped)}
            for by_icm, added, dropped in zip(self._icm.ranges, self._added, self._dropped, strict=True)
        ]

    @property
    def figures(self) -> dict[str, list[float]]:
        return {"values_before": self._solution.values_before.tolist(), "icm_before": self._icm.values_before.tolist()}

    def section(self, hands: Sequence[int] | None) -> Section:
        """About what was asked: every decision, one of them, or some hands there."""
        if self._asked is None:
            return self._of_every_decision()
        return Section(text=[self._of_hands(self._asked, hands) if hands else self._of_decision(self._asked)])

    def _of_decision(self, number: int) -> str:
        figures = self.by_decision[number]
        changes = [f"{verb} {figures[key]}" for verb, key in (("add", "added"), ("drop", "dropped")) if figures[key]]
        return (
            f"Under ICM it is about {figures['icm_share']:.0%} of holdings. "
            f"These values {', and '.join(changes) or 'change no hand that matters'}."
        )

    def _of_hands(self, number: int, hands: Sequence[int]) -> str:
        verb = "call" if PUSH in self._tree.decisions[number].after else "push"
        changed = [hand for hand in hands if self._added[number, hand] or self._dropped[number, hand]]
        clauses = [f"{'fold' if self._added[number, hand] else verb} {HAND_NAMES[hand]}" for hand in changed]
        return f"ICM would {', and '.join(clauses)}." if clauses else "ICM would do much the same."

    def _of_every_decision(self) -> Section:
        rows, players = [], self._tree.players
        for number, decision in enumerate(self._tree.decisions):
            figures = self.by_decision[number]
            if (figures["added"] or figures["dropped"]) and self._solution.reach[number].sum() >= _RARE:
                shares = f"{share_of_holdings(self._solution.ranges[number]):.0%}", f"{figures['icm_share']:.0%}"
                rows.append([decision_name(players, decision.after), *shares, figures["added"], figures["dropped"]])
        ranges = TextTable(columns=["Decision", "All-in", "Under ICM", "Added", "Dropped"], rows=rows)
        worths = [
            [seat_name(players, turn), f"{value:.2%}", f"{icm:.2%}", f"{value - icm:+z.2%}"]
            for turn, (value, icm) in enumerate(zip(self._solution.values_before, self._icm.values_before, strict=True))
        ]
        values = TextTable(columns=["Seat", "Worth before the hand", "Under ICM", "Difference"], rows=worths)
        text = f"Of the decisions that come up in at least {_RARE:.1%} of hands, {len(rows)} differ from ICM's."
        return Section(text=[text], tables=[ranges, values] if rows else [values])


def _listed(hands: Array) -> str:
    return format_range(hands.astype(float)) if hands.any() else ""
