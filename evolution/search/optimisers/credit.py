"""Learners that practise on credit. If there are several, selection and mutation set their steps and pulls."""

from typing import Any

import numpy as np

from evolution.core.arrays import Array
from evolution.core.errors import InputError
from evolution.core.practice import PractisingGenome
from evolution.core.seeds import Seed
from evolution.search.parts import Optimiser, Scored, best_first
from evolution.search.practice import Learner, Practice, PracticeSettings

_MUTATION = 0.3  # the standard deviation of the logarithm of a child's step and pull


class CreditOptimiser(Optimiser[tuple[Learner, ...]]):
    """All roles learn from the same games, so its genomes are joined ones. `PracticeScheduler` drives it."""

    name = "credit"
    settings_model = PracticeSettings
    settings: PracticeSettings

    @property
    def genome(self) -> PractisingGenome:
        return self.practice().genome

    def check(self) -> None:
        if not isinstance(self.arena.evolved, PractisingGenome):
            raise InputError(
                f"The optimiser credit needs a table or a network in a game of turns, and {self.arena.name} with "
                f"{self.arena.genome} is neither. Choose another optimiser."
            )
        if not self.matchmaking.serves_practice:
            raise InputError(
                f"The method {self.matchmaking.name} has no rivals to practise against. Set improve_rate = 0, or choose "
                "league, hall-of-fame, pfsp, nash-memory or fixed."
            )
        if not self.settings.improve_rate:
            raise InputError("The optimiser credit learns nothing with improve_rate = 0. Leave out one of the two.")

    def idle_settings(self) -> list[str]:
        return ["population", "parent_rate", "response_generations", "first_responses"]

    def practice(self, **terms: Any) -> Practice:
        return Practice(arena=self.arena, settings=self.settings, **terms)

    def start(self, genomes: Array) -> tuple[Learner, ...]:
        learners = [
            self.practice().new_learner(genes)
            for genes in np.resize(genomes, (self.settings.learners, genomes.shape[1]))
        ]
        return learners[0], *(_mutated(learner, Seed(number)) for number, learner in enumerate(learners[1:]))

    def ask(self, state: tuple[Learner, ...], seed: Seed) -> Array:
        """Each learner's mean over time."""
        return self.arena.nearest(np.array([self.genome.genes_of(learner.mean) for learner in state]))

    def tell(self, state: tuple[Learner, ...], scored: Scored, seed: Seed) -> tuple[Learner, ...]:
        """The best comes first, and the worst quarter give way to mutated copies of the best."""
        ranked = [state[place] for place in best_first(scored.fitness)]
        replaced = int(self.settings.selects and len(ranked) > 1) and max(len(ranked) // 4, 1)
        children = [_mutated(parent, seed / number) for number, parent in enumerate(ranked[:replaced])]
        return *ranked[: len(ranked) - replaced], *children

    def centre(self, state: tuple[Learner, ...]) -> Array:
        return self.genome.genes_of(state[0].mean)


def _mutated(learner: Learner, seed: Seed) -> Learner:
    step_factor, pull_factor = np.exp(seed.generator().normal(0, _MUTATION, 2)).tolist()
    return learner._replace(step_size=learner.step_size * step_factor, pull=learner.pull * pull_factor)
