"""Against given opponents. Everyone is scored afresh each generation, on the same deals as its rivals."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from evolution.core.arena import Wanted
from evolution.core.arrays import Array
from evolution.core.errors import InputError
from evolution.core.players import Opposition
from evolution.core.seeds import Seed
from evolution.play.scoring import Challenge
from evolution.search.credit import Credit, Crediting, CreditSettings
from evolution.search.parts import Scores

_TIE_BREAK = 0.25  # of the mean; the worst table alone says nothing while it is always lost


class FixedSettings(CreditSettings):
    objective: Literal["mean", "worst"] = "mean"  # over the tables, where one cannot seat every opponent


class Fixed(Crediting):
    name = "fixed"
    settings_model = FixedSettings
    uses_opponents = True
    settings: FixedSettings

    def check(self) -> None:
        super().check()
        if self.settings.objective == "worst" and any(opposition.tables for opposition in self.problem.opponents):
            raise InputError(
                'objective = "worst" needs a score at every table, and --table draws them. Leave it at "mean", or '
                "choose --method pareto with an --against for each table."
            )

    def score(self, state: Credit, populations: Sequence[Array], seed: Seed) -> list[Scores]:
        opposition, scores = Opposition.joined(self.problem.opponents), []
        wanted = Wanted.CANDIDATE_CREDIT if self.wants_credit else Wanted.NOTHING
        for role, genomes in enumerate(populations):
            result = self.challenge(genomes, opposition, role=role, seed=seed / "deals" / role, wanted=wanted)
            # The run's own tally would not weigh an exact game's tables.
            behaviour = result.behaviour(self.arena) if self.runner.counts_behaviour else {}
            scores.append(Scores(self.fitness_of(result), totals=result.totals, behaviour=behaviour))
        return scores

    def fitness_of(self, result: Challenge) -> Array:
        if self.settings.objective == "mean":
            return result.fitness
        worst = result.means.min(axis=1)
        return np.asarray(worst + _TIE_BREAK * (result.fitness - worst))
