"""Schedulers drive a method's parts from one generation to the next. When to stop is their caller's choice."""

from collections.abc import Sequence

from evolution.core.arrays import Array
from evolution.core.errors import InputError
from evolution.core.players import Opposition
from evolution.core.seeds import Seed
from evolution.play.runner import GameRunner
from evolution.search.matchmaking.responding import Responding
from evolution.search.method import Recipe
from evolution.search.optimisers.credit import CreditOptimiser
from evolution.search.schedulers.populations import PopulationScheduler
from evolution.search.schedulers.practising import LearnedResponseScheduler, PracticeScheduler
from evolution.search.schedulers.responses import ResponseScheduler
from evolution.search.schedulers.scheduler import Scheduler


def make_scheduler(
    recipe: Recipe, runner: GameRunner, *, seed: Seed, opponents: Sequence[Opposition], origin: Array | None
) -> Scheduler:
    """The one that the recipe's matchmaking and optimiser need."""
    responds = issubclass(recipe.parts.matchmaking, Responding)
    kind: type[Scheduler] = ResponseScheduler if responds else PopulationScheduler
    practising = [issubclass(search.optimiser, CreditOptimiser) for search in recipe.by_role(runner.arena)]
    if any(practising):
        if not all(practising) or recipe.role_tables:
            raise InputError("The optimiser credit trains all roles from the same games. Leave out [evolution.roles].")
        kind = LearnedResponseScheduler if responds else PracticeScheduler
    return kind(recipe, runner, seed=seed, opponents=opponents, origin=origin)
