"""A genetic algorithm on DEAP's operators. With several objectives it is NSGA-II (Deb and others, 2002)."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from evolution.core.arena import Arena
from evolution.core.arrays import Array
from evolution.core.players import distinct
from evolution.core.seeds import Seed
from evolution.search.breeding import Breeder, Breeding
from evolution.search.credit import bred_space, learned_genes, with_learned_genes
from evolution.search.operators import select_fronts
from evolution.search.parts import Optimiser, Scored, Scores, best_first


class Population(NamedTuple):
    population: Array  # (genomes, genes)


class GeneticAlgorithm(Optimiser[Population]):
    name = "ga"
    settings_model = Breeding
    takes_objectives = takes_couples = True
    settings: Breeding

    @cached_property
    def breeder(self) -> Breeder:
        return Breeder(bred_space(self.arena, self.problem.role), self.settings)

    def check(self) -> None:
        assert self.breeder  # finds the operators now, before anything is written

    def idle_settings(self) -> list[str]:
        rule = self.matchmaking
        is_idle = {
            ("selection", "selection_size"): rule.chooses_parents or rule.has_objectives,
            ("selection_size",): not self.breeder.selection.takes("settings"),
            ("gene_rate", "step_size"): not self.breeder.mutation.takes("settings"),
            ("elitism", "parent_rate"): rule.has_objectives or rule.copies_parents or rule.chooses_couples,
            ("crossover", "crossover_operator"): rule.copies_parents,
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
            return Population(distinct(np.vstack([self._offspring(parents, size, seed), parents])))
        if self.matchmaking.copies_parents:
            children = self.breeder.mutants(parents[:, : self.breeder.space.size], seed)
            return Population(with_learned_genes(children, parents))
        if self.matchmaking.chooses_couples:
            couples = scored.totals["couples"]
            children = self.breeder.offspring(scored.genomes[:, : self.breeder.space.size], size, seed, couples)
            return Population(with_learned_genes(children, scored.genomes[couples[:, 0]]))
        if self.settings.elitism:  # children come first: of equals they win, which lets the search drift
            parents = parents[: size - 1]
            return Population(np.vstack([self._offspring(parents, size - len(parents), seed), parents]))
        return Population(self._offspring(parents, size, seed))

    def _offspring(self, parents: Array, count: int, seed: Seed) -> Array:
        children = self.breeder.offspring(parents[:, : self.breeder.space.size], count, seed)
        return with_learned_genes(children, parents)


def variants(arena: Arena, genomes: Array, *, role: int, count: int, seed: Seed) -> Array:
    """One role's population from some of its genomes: an exact copy of each, and the rest with one gene redrawn."""
    if learned_genes(arena, role):  # a redrawn gene that made up for what is not yet learned would take over
        return np.resize(genomes, (count, genomes.shape[1]))
    population = Breeder(arena.roles[role].space, Breeding(crossover=0, mutation=1)).offspring(genomes, count, seed)
    population[: len(genomes)] = genomes
    return population
