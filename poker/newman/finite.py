"""The game on equally likely hands and a menu of bets.

`bets[i, m]` is the probability of bet `m` with hand `i`, and `calls[j, m]` that of calling it with hand `j`.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, field_validator

from poker.arrays import Floats
from poker.errors import RulesError


class Solution(NamedTuple):
    value: float  # to A
    bets: Floats
    calls: Floats


class Game(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    hands: int = Field(default=28, strict=True, ge=2, le=400)
    bets: tuple[Annotated[float, Field(strict=True, ge=0, le=10_000)], ...] = Field(
        default=(0.0, 1.0, 2.0, 4.0, 8.0), min_length=1, max_length=32
    )

    @field_validator("bets")
    @classmethod
    def _each_once(cls, bets: tuple[float, ...]) -> tuple[float, ...]:
        if repeated := [bet for bet in bets if bets.count(bet) > 1]:
            raise ValueError(f"the bet {repeated[0]:g} is repeated. List each bet once")
        return tuple(sorted(bets))

    def __str__(self) -> str:
        return f"{self.hands} hands, bets of {', '.join(f'{bet:g}' for bet in self.bets)}"

    def _checked(self, chances: Floats) -> Floats:
        if chances.shape != (self.hands, len(self.bets)) or not ((chances >= -1e-9) & (chances <= 1 + 1e-9)).all():
            raise RulesError(f"A strategy here is {self.hands} x {len(self.bets)} probabilities, each from 0 to 1.")
        return chances

    def _showdowns(self, chances: Floats) -> Floats:
        """(hands, bets): what each hand wins at showdown from the other side's hands, weighted by `chances`."""
        weaker = chances.cumsum(axis=0) - chances
        return np.asarray((1 + np.array(self.bets)) * (2 * weaker + chances - chances.sum(axis=0)))

    def earnings(self, calls: Floats) -> Floats:
        """(hands, bets): what A expects from each hand and bet."""
        return np.asarray((self.hands - self._checked(calls).sum(axis=0) + self._showdowns(calls)) / self.hands)

    def payoff(self, bets: Floats, calls: Floats) -> float:
        return float((self._checked(bets) * self.earnings(calls)).sum() / self.hands)

    def best_bets(self, calls: Floats) -> Floats:
        return np.asarray(np.eye(len(self.bets))[self.earnings(calls).argmax(axis=1)])

    def best_calls(self, bets: Floats) -> Floats:
        return np.asarray(self._showdowns(self._checked(bets)) > -bets.sum(axis=0), float)

    def floor(self, bets: Floats) -> float:
        """What A is sure to win with these bets, whatever B does."""
        return self.payoff(bets, self.best_calls(bets))

    def ceiling(self, calls: Floats) -> float:
        """The most that A can win against these calls."""
        return self.payoff(self.best_bets(calls), calls)

    def exploitability(self, bets: Floats, calls: Floats) -> float:
        return max((self.ceiling(calls) - self.floor(bets)) / 2, 0.0)

    def solve(self) -> Solution:
        """Solve the game by maximising A's floor. The variables are running sums of `bets`, which keeps the program sparse."""
        from scipy import sparse  # slow to import
        from scipy.optimize import linprog

        hands, menu = self.hands, len(self.bets)
        same, before, each_bet = np.eye(hands), np.eye(hands, k=-1), sparse.eye(menu)
        total, cells = np.outer(np.ones(hands), same[-1]), sparse.eye(hands * menu)
        if_folded = sparse.kron(total, each_bet)
        if_called = sparse.kron(total - same - before, sparse.diags(1 + np.array(self.bets)))
        blocks: Any = [[-if_called, cells], [-if_folded, cells], [sparse.kron(before - same, each_bet), None]]
        limits: Any = sparse.bmat(blocks)
        sums: Any = sparse.kron(np.eye(hands, 2 * hands), np.ones(menu))
        result = linprog(
            np.repeat([0, -1], hands * menu),
            A_ub=limits,
            b_ub=np.zeros(3 * hands * menu),
            A_eq=sums,
            b_eq=np.arange(1, hands + 1),
            bounds=(None, None),
        )
        assert result.fun is not None and result.x is not None, result.message
        bets = np.diff(result.x[: hands * menu].reshape(hands, menu), axis=0, prepend=0)
        calls = -result.ineqlin.marginals[: hands * menu].reshape(hands, menu)
        return Solution(-result.fun / hands**2, np.clip(bets, 0, 1), np.clip(calls, 0, 1))
