"""The searches that train an invader. Each starts from the target, and gives a few candidates to choose among."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from evolution.analysis.slope_search import SlopeSearch
from evolution.core.arena import Arena
from evolution.core.arrays import Array
from evolution.core.players import Mixture, Opposition, Player, distinct
from evolution.core.presets import UNIFORM_STEPS
from evolution.core.progress import OnProgress
from evolution.core.seeds import Seed
from evolution.play.runner import GameRunner
from evolution.play.scoring import race
from evolution.search.answers import Champion
from evolution.search.credit import learned_genes
from evolution.search.credit_defaults import within_budget
from evolution.search.matchmaking.fixed import Fixed
from evolution.search.method import Parts, Recipe
from evolution.search.optimisers.credit import CreditOptimiser
from evolution.search.optimisers.evolution_strategy import EvolutionStrategy
from evolution.search.optimisers.genetic import GeneticAlgorithm, Population
from evolution.search.schedulers.populations import PopulationScheduler
from evolution.search.schedulers.practising import PracticeScheduler

_TRAINING = 0.76  # of the exploiter's budget
_CHOOSING_THE_START = 0.1  # of a slope search's games, if there is a choice
_MOST_GENES_BRED = 16  # in a role. With more, following the slope finds more of a leak
_CENTRES, _FINALISTS = (1, 4, 10, 20), 3  # the candidates: centres over so many generations, and the best parents
MOST_CANDIDATES = len(_CENTRES) + _FINALISTS + 1
_PRACTICE_GENERATIONS = 10
_FEWEST_GENERATIONS = 6  # a small budget shortens a stage to this, and then shrinks its population


class Stage(NamedTuple):
    share: float  # of the budget
    generations: int
    settings: dict[str, Any]

    def within(self, runner: GameRunner, budget: int) -> "Stage":
        """The stage, shortened to fit its share of the budget, and with the `tournaments` that each genome then gets."""
        fewest = runner.fewest_games
        trials = int(self.share * budget / len(runner.arena.roles) / fewest)  # of one genome, as short as can be
        population = max(min(self.settings["population"], trials // _FEWEST_GENERATIONS), 2)
        generations = max(min(self.generations, trials // population), 1)
        games = fewest * max(trials // population // generations, 1)
        return Stage(self.share, generations, self.settings | {"population": population, "tournaments": games})


# Wide and cheap first, then narrow and precise.
_SEARCH = (
    Stage(0.25, 30, {**UNIFORM_STEPS, "population": 60, "parent_rate": 0.25, "gene_rate": 0.25, "step_size": 0.2}),
    Stage(0.51, 30, {**UNIFORM_STEPS, "population": 40, "parent_rate": 0.3, "gene_rate": 0.35, "step_size": 0.08}),
)
# Where the game gives credit, that does the work. Learned genes leave a few others to be bred.
_CREDIT_ALONE = (
    Stage(_TRAINING, 30, {"population": 2, "parent_rate": 1.0, "crossover": 0.0, "mutation": 0.0, "improve_rate": 0.7}),
)
_CREDIT_AND_BREEDING = (
    Stage(
        _TRAINING,
        24,
        {
            **UNIFORM_STEPS,
            "population": 8,
            "parent_rate": 0.4,
            "gene_rate": 0.5,
            "step_size": 0.03,
            "improve_rate": 1.0,
        },
    ),
)
# For a genome that has `es_steps`.
_CLIMB = Stage(_TRAINING, 200, {"population": 500})


def search_for(arena: Arena) -> str:
    """The name of the search that suits the invader's genome. The slope search then fits itself to the game's luck."""
    if arena.defaults().with_credit:
        return "credit"
    if arena.evolved.es_steps is not None:
        return "es"
    if arena.evolved.learner is not None:
        return "ga"
    if max(role.space.size for role in arena.roles) > _MOST_GENES_BRED:
        return "slope"
    # Breeding finds a far-off reply, and the slope then settles on the best one near it.
    return "ga" if any(role.space.whole for role in arena.roles) else "ga, then slope"


def train(runner: GameRunner, target: Player, budget: int, seed: Seed, progress: OnProgress) -> Array:
    """(candidates, joined genes), from most of the exploiter's budget."""
    arena, before = runner.arena, runner.games_played

    def report() -> None:
        progress("Training the invader", min((runner.games_played - before) / max(budget, 1), 1))

    match search_for(arena):
        case "credit":
            return _practise(runner, target, int(_TRAINING * budget), seed, report)
        case "es":
            return _climb(runner, target, budget, seed, report)
        case "ga":
            return _breed(runner, target, _stages(arena), budget, seed, report)
        case "slope":
            starts = _starts(arena, target, seed)
            return _follow_slope(runner, target, starts, int(_TRAINING * budget), seed, report)
    bred = _breed(runner, target, _SEARCH[:1], budget, seed, report)
    games_left = int((_TRAINING - _SEARCH[0].share) * budget)
    return _follow_slope(runner, target, bred, games_left, seed / "slope", report)


def _practise(runner: GameRunner, target: Player, games: int, seed: Seed, report: Callable[[], None]) -> Array:
    """Candidates: where learners stand after practice against the target, and the target itself if it has this genome.

    One learner starts blank, since credit could hardly raise an action that the target has all but given up. Another
    starts as the target, since in a large game a blank one would spend the budget on learning to play at all.
    """
    origin = runner.arena.adopt(target)
    if origin is None:
        return _practise_from(None, runner, target, games, seed, report)
    learned = [
        _practise_from(start, runner, target, games // 2, seed / number, report)
        for number, start in enumerate((None, origin))
    ]
    return np.vstack([*learned, origin])


def _practise_from(
    start: Array | None, runner: GameRunner, target: Player, games: int, seed: Seed, report: Callable[[], None]
) -> Array:
    arena, table = runner.arena, [Opposition.of(target)]
    defaults = arena.defaults().with_credit
    assert defaults is not None
    keys = {"matchmaking": Fixed.name, **defaults.for_method(Fixed.name), "generations": _PRACTICE_GENERATIONS}
    keys |= within_budget(keys, {"budget": max(games, 1)}, len(arena.roles))
    recipe = Recipe.of(Parts(Fixed, CreditOptimiser, Champion), keys, "The exploiter")
    scheduler = PracticeScheduler(recipe, runner, seed=seed, opponents=table, origin=_alone(start))
    state, generations = scheduler.start(), max(min(games // scheduler.games_for(1), _PRACTICE_GENERATIONS), 1)
    for done in range(generations):
        state, played = scheduler.step(state, done + 1, done / generations)
        report()
    return played.parents.genomes


def _starts(arena: Arena, target: Player, seed: Seed) -> Array:
    """(starts, joined genes): the target's champion and its members' centre or, if it has no such genes, any genome."""
    champion = arena.adopt(target)
    if champion is None:
        champion = arena.first_genome()
    if champion is None:
        champion = np.concatenate([role.space.sample(1, seed.generator())[0] for role in arena.roles])
    if isinstance(target.strategy, Mixture) and target.strategy.genomes.shape[1] == arena.size:
        return np.array([champion, arena.nearest(target.strategy.centre)])
    return champion[None]


def _follow_slope(
    runner: GameRunner, target: Player, starts: Array, games: int, seed: Seed, report: Callable[[], None]
) -> Array:
    """Candidates: where each role's search ended, stood halfway and began, which is at the best of the `starts`."""
    arena, table, by_role = runner.arena, Opposition.of(target), []
    for role, genomes in enumerate(map(distinct, arena.split(starts))):
        before, for_role = runner.games_played, games // len(arena.roles)
        heats = int(_CHOOSING_THE_START * for_role)
        start = genomes[race(runner, Mixture.each(genomes), table, role=role, games=heats, seed=seed / role / "start")]
        games_left = for_role - (runner.games_played - before)
        path = SlopeSearch(runner, table, role).climb(start, games_left, seed / role, report)
        by_role.append([path[-1], path[len(path) // 2 - 1], start])
    return np.hstack(by_role)


def _breed(
    runner: GameRunner, target: Player, stages: Sequence[Stage], budget: int, seed: Seed, report: Callable[[], None]
) -> Array:
    """Candidates: the best parents, and the parents' centre over several spans, which averages their luck away."""
    arena, origin = runner.arena, runner.arena.adopt(target)
    parts, table = Parts(Fixed, GeneticAlgorithm, Champion), [Opposition.of(target)]
    populations: Sequence[Array] = []
    history = []
    for number, stage in enumerate(stages):
        _, generations, settings = stage.within(runner, budget)
        size = settings["population"]
        recipe = Recipe.of(parts, settings | {"correct_luck": True}, "The exploiter")
        scheduler = PopulationScheduler(recipe, runner, seed=seed / number, opponents=table, origin=_alone(origin))
        populations = populations or _first_populations(scheduler)
        state = replace(
            scheduler.start(),
            optimisers=tuple(Population(np.resize(genomes, (size, genomes.shape[1]))) for genomes in populations),
        )
        for generation in range(1, generations + 1):
            state, played = scheduler.step(state, generation)
            history.append(played.parents.genomes)
            report()
        populations = scheduler.populations(state, generations + 1)
    centres = [arena.nearest(np.vstack(history[-span:]).mean(axis=0)) for span in _CENTRES]
    return np.vstack([*centres, history[-1][:_FINALISTS], *([] if origin is None else [origin])])


def _climb(runner: GameRunner, target: Player, budget: int, seed: Seed, report: Callable[[], None]) -> Array:
    """Candidates: the last centre, and the target itself if it has this genome."""
    arena, origin = runner.arena, runner.arena.adopt(target)
    _, generations, settings = _CLIMB.within(runner, budget)
    settings |= {"population": settings["population"] // 2 * 2, "correct_luck": True}
    steps = arena.evolved.es_steps or {}
    recipe = Recipe.of(Parts(Fixed, EvolutionStrategy, Champion), {**steps, **settings}, "The exploiter")
    scheduler = PopulationScheduler(recipe, runner, seed=seed, opponents=[Opposition.of(target)], origin=_alone(origin))
    state = scheduler.start()
    for done in range(generations):
        state, played = scheduler.step(state, done + 1, done / generations)
        report()
    return np.vstack([played.parents.genomes, *([] if origin is None else [origin])])


def _alone(genes: Array | None) -> Array | None:
    return None if genes is None else genes[None]


def _stages(arena: Arena) -> tuple[Stage, ...]:
    if any(learned_genes(arena, role) for role in range(len(arena.roles))):
        return _CREDIT_AND_BREEDING
    return _CREDIT_ALONE if arena.evolved.learner else _SEARCH


def _first_populations(scheduler: PopulationScheduler) -> list[Array]:
    """Half variants of the target, half anything: a leak may lie near it or far away."""
    arena, populations = scheduler.arena, [scheduler.first_genomes(role) for role in scheduler.roles]
    for role, genomes in enumerate(populations):
        if len(genomes) > 2 and not learned_genes(arena, role):
            strangers = len(genomes) // 2
            genomes[-strangers:] = arena.roles[role].space.sample(strangers, (scheduler.seed / role).generator())
    return populations
