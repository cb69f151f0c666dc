"""Variation and selection with DEAP, on arrays of genomes."""

import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

import numpy as np
from deap import base, tools
from pydantic import Field

from evolution.arrays import Array
from evolution.seeds import Seed
from evolution.settings import MAX_POPULATION, Rate, Settings
from evolution.spaces import Space

_GLOBAL_RANDOM = threading.Lock()
_BLEND_REACH = 0.5


class Breeding(Settings):
    """The defaults are those of Thompson, Levine and Wotherspoon."""

    population: int = Field(default=200, strict=True, ge=2, le=MAX_POPULATION)
    parent_rate: Rate = Field(default=0.2, gt=0)
    crossover: Rate = 0.7
    crossover_operator: Literal["one-point", "two-point", "uniform", "blend"] = "one-point"
    mutation: Rate = 0.2
    mutation_operator: Literal["redraw", "step"] = "redraw"
    gene_rate: Rate = 0.2  # step: the chance that each gene of a mutating child moves
    step_size: Rate = 0.1  # step: the standard deviation of a move, as a share of the gene's span

    @property
    def parents(self) -> int:
        return max(round(self.population * self.parent_rate), 1)


class _Fitness(base.Fitness):  # type: ignore[misc]
    def __init__(self, values: tuple[float, ...]) -> None:
        self.weights = (1.0,) * len(values)
        super().__init__(values)


class _Ranked:
    """What DEAP's selection needs of an individual."""

    def __init__(self, index: int, values: tuple[float, ...]) -> None:
        self.index, self.fitness = index, _Fitness(values)


@contextmanager
def _seeded(seed: Seed) -> Iterator[None]:
    """DEAP draws from the global `random`: borrow it, and give it back as it was."""
    with _GLOBAL_RANDOM:
        state = random.getstate()
        random.seed(seed.value)
        try:
            yield
        finally:
            random.setstate(state)


def breed(parents: Array, space: Space, settings: Breeding, *, count: int, seed: Seed) -> Array:
    """(count, genes): the offspring of random pairs of parents."""
    pool: list[list[float]] = parents.tolist()  # DEAP's swaps go wrong on NumPy views
    children = []
    with _seeded(seed):
        for _ in range((count + 1) // 2):
            pair = [list(parent) for parent in random.choices(pool, k=2)]
            if random.random() < settings.crossover and space.size > 1:
                _cross(pair, settings)
            for child in pair:
                if random.random() < settings.mutation:
                    _mutate(child, space, settings)
            children += pair
    return space.nearest(np.array(children[:count]))


def variants(genome: Array, space: Space, *, count: int, seed: Seed) -> Array:
    """A seeded population: one exact copy, and the rest with one gene redrawn."""
    settings = Breeding(crossover=0, mutation=1)
    population = breed(genome[None], space, settings, count=count, seed=seed)
    population[0] = genome
    return population


def _cross(pair: list[list[float]], settings: Breeding) -> None:
    match settings.crossover_operator:
        case "one-point":
            tools.cxOnePoint(*pair)
        case "two-point":
            tools.cxTwoPoint(*pair)
        case "uniform":
            tools.cxUniform(*pair, indpb=0.5)
        case "blend":
            tools.cxBlend(*pair, alpha=_BLEND_REACH)


def _mutate(child: list[float], space: Space, settings: Breeding) -> None:
    if settings.mutation_operator == "step":
        sigma = settings.step_size * (space.high - space.low)
        tools.mutGaussian(child, mu=0, sigma=sigma, indpb=settings.gene_rate)
    elif space.whole:
        (redrawn,) = tools.mutUniformInt([0], int(space.low), int(space.high), indpb=1)
        child[random.randrange(space.size)] = redrawn[0]
    else:
        child[random.randrange(space.size)] = random.uniform(space.low, space.high)


def _ranked(fitness: Array) -> list[_Ranked]:
    return [_Ranked(index, tuple(row)) for index, row in enumerate(fitness.reshape(len(fitness), -1).tolist())]


def select_best(fitness: Array, count: int) -> Array:
    """The indices of the fittest, best first. Of equals, the earlier wins."""
    return np.array([chosen.index for chosen in tools.selBest(_ranked(fitness), count)])


def select_by_tournament(fitness: Array, count: int, *, size: int, seed: Seed) -> Array:
    with _seeded(seed):
        chosen = np.array([winner.index for winner in tools.selTournament(_ranked(fitness), count, size)])
    return np.asarray(chosen[select_best(fitness[chosen], count)])


def select_fronts(objectives: Array, count: int) -> Array:
    """NSGA-II on (genomes, objectives): whole fronts first, then the least crowded."""
    return np.array([chosen.index for chosen in tools.selNSGA2(_ranked(objectives), count)])


def first_front(objectives: Array) -> Array:
    (front,) = tools.sortNondominated(_ranked(objectives), len(objectives), first_front_only=True)
    return np.array(sorted(member.index for member in front))
