"""Making offspring and choosing parents with the operators that a run names."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from pydantic import Field

from evolution.core.arrays import Array
from evolution.core.errors import shorten
from evolution.core.seeds import Seed
from evolution.core.settings import Count, Rate, Settings
from evolution.core.spaces import Space
from evolution.search.operators import (
    Genes,
    Individual,
    Operator,
    drawing_from,
    flip,
    individuals,
    step,
    truncation,
    uniform_crossover,
)
from evolution.search.parts import best_first

_LONG_GENOME = 64  # genes, from which lists are too slow


class Breeding(Settings):
    """The defaults are those of Thompson, Levine and Wotherspoon."""

    crossover: Rate = 0.7
    crossover_operator: str = "one-point"
    mutation: Rate = 0.2
    mutation_operator: str = "redraw"
    gene_rate: Rate = 0.2  # step and flip: the chance that each gene of a mutating child moves
    step_size: Rate = 0.1  # step: the standard deviation of a move, as a share of the gene's span
    selection: str = "truncation"
    selection_size: Count = Field(default=3, le=100)  # tournament: the genomes in each
    elitism: bool = Field(default=False, strict=True)  # parents stay in the population


class Breeder:
    def __init__(self, space: Space, settings: Breeding) -> None:
        self.space, self.settings = space, settings
        self.crossover = Operator.named("crossover", settings.crossover_operator)
        self.mutation = Operator.named("mutation", settings.mutation_operator)
        self.selection = Operator.named("selection", settings.selection)

    def offspring(self, parents: Array, count: int, seed: Seed, couples: Array | None = None) -> Array:
        """(count, genes): the children of random pairs of parents, or one of each of the (count, 2) `couples` of indices."""
        breed = self._in_arrays if self._takes_arrays else self._in_lists
        return self.space.nearest(breed(parents, count, seed, couples))

    def mutants(self, parents: Array, seed: Seed) -> Array:
        """One child of each parent, with no crossover."""
        children = parents.astype(float)
        with drawing_from(seed, globals_too=self.mutation.may_use_globals) as rng:
            mutate = self.mutation.bound(space=self.space, settings=self.settings, rng=rng)
            for child in children:
                if rng.random() < self.settings.mutation:
                    genes = (child.astype(int) if self.space.whole else child).tolist()
                    (child[:],) = self._children(self.mutation, mutate(genes), [genes])
        return self.space.nearest(self._finite(children))

    @property
    def _takes_arrays(self) -> bool:
        is_stock = self.crossover.function.func is uniform_crossover and self.mutation.function.func in (flip, step)
        return is_stock and self.space.size >= _LONG_GENOME

    def _in_arrays(self, parents: Array, count: int, seed: Seed, couples: Array | None) -> Array:
        """What the stock operators do, to all the children at once."""
        generator, settings, space = seed.generator(), self.settings, self.space
        first, second = generator.integers(len(parents), size=(2, count)) if couples is None else couples.T
        second = np.where(generator.random(count) < settings.crossover, second, first)
        coins = np.unpackbits(generator.integers(256, size=(count, space.size // 8 + 1), dtype=np.uint8), axis=1)
        children: Array = np.where(coins[:, : space.size].view(bool), parents[first], parents[second])
        cells = generator.choice(children.size, generator.binomial(children.size, settings.gene_rate), replace=False)
        cells = cells[(generator.random(count) < settings.mutation)[cells // space.size]]
        genes = children.reshape(-1)
        low, high = space.lows[cells % space.size], space.highs[cells % space.size]
        if self.mutation.function.func is flip:
            genes[cells] = np.where(2 * genes[cells] > low + high, low, high)
        else:
            genes[cells] += generator.normal(0, settings.step_size * (high - low))
        return children

    def _in_lists(self, parents: Array, count: int, seed: Seed, couples: Array | None) -> Array:
        pool = (parents.astype(int) if self.space.whole else parents).tolist()  # DEAP's swaps go wrong on NumPy views
        children: list[Genes] = []
        with drawing_from(seed, globals_too=self.crossover.may_use_globals or self.mutation.may_use_globals) as rng:
            cross = self.crossover.bound(space=self.space, settings=self.settings, rng=rng)
            mutate = self.mutation.bound(space=self.space, settings=self.settings, rng=rng)
            while len(children) < count:
                places = rng.choices(range(len(pool)), k=2) if couples is None else couples[len(children)]
                pair = [list(pool[place]) for place in places]
                if rng.random() < self.settings.crossover and self.space.size > 1:
                    pair = self._children(self.crossover, cross(*pair), pair)
                for child in pair if couples is None else pair[:1]:
                    mutates = rng.random() < self.settings.mutation
                    children += self._children(self.mutation, mutate(child), [child]) if mutates else [child]
        return self._finite(np.array(children[:count], float))

    def _finite(self, genomes: Array) -> Array:
        if not np.isfinite(genomes).all():
            raise self.mutation.fault(f"or the crossover {self.crossover.name} made a gene NaN or infinite", "Mend it.")
        return genomes

    def _children(self, operator: Operator, returned: Any, given: list[Genes]) -> list[Genes]:
        """An operator changes its arguments, or returns new genes. A mutation's may come in a tuple, as DEAP's do."""
        try:
            made: list[Any] = given if returned is None else list(returned)
            if len(given) == 1 and not hasattr(made[0], "__len__"):
                made = [made]
            if [len(child) for child in made] == [self.space.size] * len(given):
                return [list(child) for child in made]
        except (TypeError, IndexError):
            pass
        wanted = "two children" if len(given) == 2 else "one child"
        raise operator.fault(f"gave {shorten(repr(returned))}", f"Return {wanted} of {self.space.size} genes.")

    def select(self, genomes: Array, fitness: Array, count: int, seed: Seed) -> Array:
        """The parents' indices, the best first."""
        if self.selection.function.func is truncation:  # the same, without making lists of long genomes
            return best_first(fitness)[:count]
        with drawing_from(seed, globals_too=self.selection.may_use_globals) as rng:
            select = self.selection.bound(space=self.space, settings=self.settings, rng=rng)
            chosen = select(individuals(genomes, fitness), count)
        if not isinstance(chosen, Sequence) or not chosen or not all(isinstance(one, Individual) for one in chosen):
            raise self.selection.fault(
                f"gave {shorten(repr(chosen))}", "Return a list of the individuals that it was given."
            )
        places = np.array([individual.place for individual in chosen])
        return np.asarray(places[best_first(fitness[places])])
