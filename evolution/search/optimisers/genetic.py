"""A genetic algorithm on DEAP's operators. With several objectives it is NSGA-II (Deb and others, 2002)."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from evolution.core.arrays import Array
from evolution.core.players import distinct
from evolution.core.seeds import Seed
from evolution.search.breeding import Breeder, Breeding
from evolution.search.operators import select_fronts
from evolution.search.parts import Optimiser, Scored, Scores, best_first


class Population(NamedTuple):
    population: Array  # (genomes, genes)


class GeneticAlgorithm(Optimiser[Population]):
    name = "ga"
    settings_model = Breeding
    takes_objectives = True
    settings: Breeding

    @cached_property
    def breeder(self) -> Breeder:
        return Breeder(self.space, self.settings)

    def check(self) -> None:
        assert self.breeder  # finds the operators now, before anything is written

    def idle_settings(self) -> list[str]:
        rule = self.matchmaking
        is_idle = {
            ("selection", "selection_size"): rule.chooses_parents or rule.has_objectives,
            ("selection_size",): not self.breeder.selection.takes("settings"),
            ("gene_rate", "step_size"): not self.breeder.mutation.takes("settings"),
            ("elitism", "parent_rate"): rule.has_objectives,
        }
        return [key for keys, idle in is_idle.items() if idle for key in keys]

    def start(self, genomes: Array) -> Population:
        return Population(distinct(genomes) if self.matchmaking.has_objectives else genomes)

    def ask(self, state: Population, seed: Seed) -> Array:
        return state.population

    def select(self, genomes: Array, scores: Scores, seed: Seed) -> Array:
        if scores.objectives is not None:
            survivors = select_fronts(scores.objectives, self.sizes.population)
            return np.asarray(survivors[best_first(scores.fitness[survivors])])
        if scores.winners is not None:
            return scores.winners
        return self.breeder.select(genomes, scores.fitness, self.sizes.parents, seed)

    def tell(self, state: Population, scored: Scored, seed: Seed) -> Population:
        size, parents = self.sizes.population, scored.parents
        if self.matchmaking.has_objectives:  # survivors play again, or a lucky score would stay on the front for ever
            return Population(distinct(np.vstack([self.breeder.offspring(parents, size, seed), parents])))
        if self.settings.elitism:  # children come first: of equals they win, which lets the search drift
            parents = parents[: size - 1]
            return Population(np.vstack([self.breeder.offspring(parents, size - len(parents), seed), parents]))
        return Population(self.breeder.offspring(parents, size, seed))
