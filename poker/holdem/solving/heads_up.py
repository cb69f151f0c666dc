"""One heads-up hand of all-in or fold, solved exactly. Amounts are in big blinds, and stacks are before posting."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import linprog

from poker.arrays import Floats
from poker.errors import RulesError
from poker.holdem.cards.deck import HANDS
from poker.holdem.cards.equity import DEALS, EQUITIES
from poker.holdem.engine.structure import Blinds, Structure
from poker.holdem.strategies.forms import Compilable
from poker.holdem.strategies.spot import Spot, push_chances_at

MAX_BIG_BLINDS = 10_000
_BIG_BLIND = 10_000  # chips, when asking a player


class Equilibrium(NamedTuple):
    value: float  # to the small blind
    push: Floats
    call: Floats


@dataclass(frozen=True)
class HeadsUp:
    stack: float
    ante: float = 0

    def __post_init__(self) -> None:
        if not (0 < self.stack <= MAX_BIG_BLINDS and 0 <= self.ante <= MAX_BIG_BLINDS):
            raise RulesError(
                f"The stack is {self.stack:g} and the ante {self.ante:g}. Give a stack above 0 and an ante of 0 or "
                f"more, each at most {MAX_BIG_BLINDS:,} big blinds."
            )

    def _terms(self) -> tuple[float, Floats, Floats]:
        """Return (folding, steals, calls), so that the small blind gets `folding + push @ steals + push @ calls @ call`."""
        small, big = min(self.stack, self.ante + 0.5), min(self.stack, self.ante + 1)
        return -small, DEALS.sum(axis=1) * (big + small), DEALS * (self.stack * (2 * EQUITIES - 1) - big)

    def solve(self) -> Equilibrium:
        """Solve by a linear program: the big blind minimises the sum of each hand's gain by pushing; the duals are the pushes."""
        folding, steals, calls = self._terms()
        result = linprog(
            np.repeat([0, 1], HANDS),
            A_ub=np.hstack([calls * HANDS, -np.eye(HANDS)]),
            b_ub=-steals * HANDS,
            bounds=[(0, 1)] * HANDS + [(0, None)] * HANDS,
        )
        assert result.fun is not None and result.x is not None
        push, call = (
            np.clip(chances, 0, 1).round(9) + 0.0 for chances in (-result.ineqlin.marginals, result.x[:HANDS])
        )
        return Equilibrium(folding + result.fun / HANDS, push, call)

    def gap(self, push: Floats, call: Floats) -> float:
        """The mean of what a best response gains over the game's value in each seat."""
        _, steals, calls = self._terms()
        as_small_blind = np.maximum(steals + calls @ call, 0).sum()
        as_big_blind = -push @ steals - np.minimum(push @ calls, 0).sum()
        return max(float(as_small_blind + as_big_blind) / 2, 0.0)

    def ranges_of(self, player: Compilable, structure: Structure, level: int) -> tuple[Floats, Floats]:
        """The ranges with which a player pushes and calls in this game. `level` matters only if the player looks at it."""
        blinds = Blinds(0, _BIG_BLIND // 2, _BIG_BLIND, round(self.ante * _BIG_BLIND), 0)
        scaled = structure.at_blinds(blinds, level)
        stacks = [max(round(self.stack * _BIG_BLIND), 1)] * 2
        chances, asked = push_chances_at(player, scaled, [Spot(level, stacks), Spot(level, stacks, [True])])
        push, call = np.where(asked[:, None], chances, 1)
        return push, call
