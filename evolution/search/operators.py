"""Crossover, mutation and selection, as plain functions with DEAP's signatures.

A function also gets `space`, `settings` and `rng`, if it has parameters of those names. `rng` is a `random.Random` of
the run's own. DEAP's tools draw from it too, so no other thread can change what they do.
"""

import inspect
import random
import threading
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from types import FunctionType
from typing import Any

import numpy as np
from deap import base, tools

from evolution.core.arrays import Array
from evolution.core.errors import InputError
from evolution.core.registry import find_part
from evolution.core.seeds import Seed
from evolution.core.spaces import Space

_BLEND_REACH = 0.5
_GLOBAL_RANDOM = threading.RLock()
EXTRAS = ("space", "settings", "rng")
Genes = list[float]


class _Fitness(base.Fitness):  # type: ignore[misc]
    def __init__(self, values: tuple[float, ...]) -> None:
        self.weights = (1.0,) * len(values)
        super().__init__(values)


class Individual(list[float]):
    """A genome as DEAP's selection expects one: a list of genes, with a `fitness`."""

    def __init__(self, genes: Iterable[float], values: Iterable[float], place: int) -> None:
        super().__init__(genes)
        self.fitness, self.place = _Fitness(tuple(values)), place


def individuals(genomes: Array, fitness: Array) -> list[Individual]:
    """`fitness` is (genomes,) or (genomes, objectives)."""
    rows = zip(genomes.tolist(), fitness.reshape(len(fitness), -1).tolist(), strict=True)
    return [Individual(genes, values, place) for place, (genes, values) in enumerate(rows)]


class _ThreadRandom(threading.local):
    """Stands in for the module `random`, with the generator that this thread is breeding with."""

    def draw_from(self, rng: random.Random) -> None:
        vars(self).update({name: getattr(rng, name) for name in random.__all__ if hasattr(rng, name)})


_THREAD_RANDOM = _ThreadRandom()


@cache
def _with_thread_random(tool: FunctionType) -> Callable[..., Any]:
    """A copy of one of DEAP's tools, and of the neighbours that it calls, that leaves the global `random` alone."""
    scope = tool.__globals__ | {"random": _THREAD_RANDOM}
    for name, value in scope.items():
        if isinstance(value, FunctionType) and value.__globals__ is tool.__globals__:
            scope[name] = FunctionType(value.__code__, scope, name, value.__defaults__)
    return FunctionType(tool.__code__, scope, tool.__name__, tool.__defaults__)


@contextmanager
def drawing_from(seed: Seed, *, globals_too: bool) -> Iterator[random.Random]:
    """With `globals_too`, for a user's function, the global generators are seeded and then put back as they were."""
    rng = random.Random(seed.value)
    _THREAD_RANDOM.draw_from(rng)
    if not globals_too:
        yield rng
        return
    with _GLOBAL_RANDOM:
        before = random.getstate(), np.random.get_state()
        random.seed((seed / "random").value)
        np.random.seed((seed / "numpy").value % 2**32)
        try:
            yield rng
        finally:
            random.setstate(before[0])
            np.random.set_state(before[1])


@dataclass(frozen=True)
class Operator:
    kind: str
    name: str
    function: partial[Any]
    may_use_globals: bool

    @classmethod
    def named(cls, kind: str, name: str) -> "Operator":
        function = partial(find_part(kind, name))
        module = getattr(function.func, "__module__", None) or ""
        if module.startswith("deap.") and isinstance(function.func, FunctionType):
            function = partial(_with_thread_random(function.func), *function.args, **function.keywords)
        return cls(kind, name, function, may_use_globals=not module.startswith(("deap.", __name__)))

    def bound(self, **extras: object) -> Callable[..., Any]:
        return partial(self.function, **{name: value for name, value in extras.items() if self.takes(name)})

    def takes(self, extra: str) -> bool:
        return extra in _parameters(self.function)

    def fault(self, what: str, cure: str) -> InputError:
        return InputError(f"The {self.kind} {self.name} {what}. {cure}")


@lru_cache(maxsize=64)
def _parameters(function: Callable[..., Any]) -> Collection[str]:
    return inspect.signature(function).parameters


def one_point(first: Genes, second: Genes) -> Any:
    return _with_thread_random(tools.cxOnePoint)(first, second)


def two_point(first: Genes, second: Genes) -> Any:
    return _with_thread_random(tools.cxTwoPoint)(first, second)


def uniform_crossover(first: Genes, second: Genes) -> Any:
    return _with_thread_random(tools.cxUniform)(first, second, indpb=0.5)


def blend(first: Genes, second: Genes) -> Any:
    return _with_thread_random(tools.cxBlend)(first, second, alpha=_BLEND_REACH)


def redraw(child: Genes, space: Space, rng: random.Random) -> None:
    """Draw one gene again, uniformly over its whole span."""
    if np.ndim(space.span):
        gene = rng.randrange(space.size)
        low, high = space.lows[gene], space.highs[gene]
        child[gene] = rng.randint(int(low), int(high)) if space.whole else rng.uniform(low, high)
        return
    if space.whole:
        ((value,),) = _with_thread_random(tools.mutUniformInt)([0], int(space.low), int(space.high), indpb=1)
    else:
        value = rng.uniform(space.low, space.high)
    child[rng.randrange(space.size)] = value


def step(child: Genes, space: Space, settings: Any) -> None:
    """Move each gene, with the chance `gene_rate`, by a normal step."""
    sigma = np.multiply(settings.step_size, space.span).tolist()
    _with_thread_random(tools.mutGaussian)(child, mu=0, sigma=sigma, indpb=settings.gene_rate)


def flip(child: Genes, space: Space, settings: Any, rng: random.Random) -> None:
    """Send each gene, with the chance `gene_rate`, to the farther end of its span. It suits pure best responses."""
    for gene, (low, high) in enumerate(zip(space.lows.tolist(), space.highs.tolist(), strict=True)):
        if rng.random() < settings.gene_rate:
            child[gene] = low if 2 * child[gene] > low + high else high


def truncation(population: list[Individual], count: int) -> Any:
    return tools.selBest(population, count)


def tournament(population: list[Individual], count: int, settings: Any) -> Any:
    return _with_thread_random(tools.selTournament)(population, count, settings.selection_size)


def select_fronts(objectives: Array, count: int) -> Array:
    """NSGA-II on (genomes, objectives): whole fronts first, then the least crowded."""
    return np.array([chosen.place for chosen in tools.selNSGA2(individuals(objectives, objectives), count)])


def first_front(objectives: Array) -> Array:
    (front,) = tools.sortNondominated(individuals(objectives, objectives), len(objectives), first_front_only=True)
    return np.array(sorted(member.place for member in front))
