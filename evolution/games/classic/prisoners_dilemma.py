"""The endlessly repeated prisoner's dilemma, as in Nowak and Sigmund, "A strategy of win-stay, lose-shift that
outperforms tit-for-tat in the Prisoner's Dilemma game" (1993).

A genome is the chance of cooperating after each outcome of the last round. Two genomes make a Markov chain of the four
outcomes, and a payoff is the mean over its stationary distribution.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import Annotated

import numpy as np
from pydantic import Field

from evolution.core.arrays import Array
from evolution.core.players import Player
from evolution.core.settings import Defaults, Settings
from evolution.core.spaces import Role, Space
from evolution.games.classic.pairwise import PairwiseArena, subjective

_OUTCOMES = ("after CC", "after CD", "after DC", "after DD")  # a player's own move comes first
_AS_THE_OTHER_SEES = [0, 2, 1, 3]
_PURE = np.array(list(product((0.0, 1.0), repeat=4)))
_BUILT_IN = {
    "always-cooperate": ((1, 1, 1, 1), "Cooperates whatever happens."),
    "always-defect": ((0, 0, 0, 0), "Defects whatever happens."),
    "tit-for-tat": ((1, 0, 1, 0), "Copies the other's last move."),
    "win-stay-lose-shift": ((1, 0, 0, 1), "Repeats its move if the other cooperated, and else changes it."),
    "grim": ((1, 0, 0, 0), "Cooperates only after both did."),
}
Payoff = Annotated[float, Field(strict=True, ge=-1e6, le=1e6)]


class DilemmaSettings(Settings):
    reward: Payoff = 3
    sucker: Payoff = 0
    temptation: Payoff = 5
    punishment: Payoff = 1
    noise: float = Field(default=0.01, ge=1e-4, le=0.5)  # the chance of a slip. It makes the first round irrelevant


class PrisonersDilemma(PairwiseArena):
    name = "prisoners-dilemma"
    settings_model = DilemmaSettings
    seats = (0, 0)
    roles = (Role("player", Space(size=4, labels=_OUTCOMES)),)
    payoff_name = "payoff a round"
    is_zero_sum = False
    settings: DilemmaSettings

    def traits(self, genomes: Array) -> Array:
        return self.settings.noise + (1 - 2 * self.settings.noise) * genomes

    def payoffs(self, first: Array, second: Array) -> Array:
        second = second[:, _AS_THE_OTHER_SEES]
        moves = [mine * theirs for mine in (first, 1 - first) for theirs in (second, 1 - second)]
        balance = np.stack(moves, axis=1) - np.eye(4)  # (pairs, next outcome, last outcome)
        balance[:, -1] = 1  # one equation follows from the others, and gives way to "the shares add up to 1"
        shares = np.linalg.solve(balance, np.broadcast_to(np.eye(4)[:, -1:], (len(balance), 4, 1)))[..., 0]
        game = self.settings
        paid = np.array([game.reward, game.sucker, game.temptation, game.punishment])
        return np.asarray(np.einsum("po,so->ps", shares, np.array([paid, paid[_AS_THE_OTHER_SEES]])))

    def _against(self, genomes: Array, rivals: Array) -> Array:
        return self.payoffs(self.traits(genomes), self.traits(rivals))[:, 0]

    def own_payoff(self, genomes: Array) -> float:
        """What a genome gets against its own copy, as a mean over the genomes."""
        return float(self._against(genomes, genomes).mean())

    def gain(self, genomes: Array) -> float:
        """What a best response wins beyond a genome's own payoff. Some pure genome of the same memory is a best response."""
        earned = self._against(np.tile(_PURE, (len(genomes), 1)), np.repeat(genomes, len(_PURE), axis=0))
        return max(float(earned.reshape(len(genomes), -1).max(axis=1).mean()) - self.own_payoff(genomes), 0)

    def measures(self) -> Mapping[str, Callable[..., float]]:
        return {"own_payoff": self.own_payoff, "gain": self.gain, "subjective": subjective}

    def built_in(self) -> Mapping[str, str]:
        return {name: description for name, (_, description) in _BUILT_IN.items()}

    def built_in_players(self, name: str) -> Sequence[Player]:
        return [Player.of_genes(name, _BUILT_IN[name][0], self.genome_kind)]

    def defaults(self) -> Defaults:
        return Defaults(
            method="league",
            evolution={"population": 50, "mutation": 0.5, "mutation_operator": "step", "step_size": 0.5},
            by_method={"league": {"generations": 300, "tournaments": 20, "answer": "champion"}},
        )
