"""How much memory a run will need at its largest, from its settings alone.

The counts of copies were measured with tracemalloc. A user's own part is assumed to keep the fewest.
"""

import math
from collections.abc import Sequence

from evolution.core.arena import Arena
from evolution.core.memory import check_memory, memory_limit
from evolution.files.config_file import ConfigFile, Tables
from evolution.files.run_records import Manifest
from evolution.runs.config import MAX_GENERATIONS, Plan, restore
from evolution.search.answers import Archive, Centre, ParentMixture
from evolution.search.method import Recipe
from evolution.search.optimisers.evolution_strategy import EvolutionStrategy
from evolution.search.optimisers.genetic import GeneticAlgorithm
from evolution.search.practice import PracticeSettings

_BYTES_A_GENE = 8
_COPIES_OF_A_POPULATION, _COPIES_WHILE_BREEDING = 3, 9  # DEAP's operators take lists
_COPIES_OF_A_LEARNER = 20  # its weights, anchor, mean and steps' memory, as they are practised and saved
_COPIES_OF_AN_ARCHIVE, _COPIES_WHILE_WRITING_JSON = 3, 12


def bytes_needed(arena: Arena, plan: Plan, recipe: Recipe) -> float:
    parts, searches = recipe.parts, recipe.by_role(arena)
    by_role = [search.sizes.population * role.space.size for search, role in zip(searches, arena.roles, strict=True)]
    breeds = any(issubclass(search.optimiser, GeneticAlgorithm) for search in searches)
    copies = _COPIES_WHILE_BREEDING if breeds else _COPIES_OF_A_POPULATION
    populations = sum(by_role) + (copies - 1) * max(by_role)  # the roles breed one at a time
    if isinstance(recipe.for_optimiser, PracticeSettings):
        populations = _COPIES_OF_A_LEARNER * recipe.for_optimiser.learners * arena.size

    generations = _fewest_generations(arena, plan, recipe)
    memory = getattr(recipe.for_matchmaking, "memory", 0)
    archived = min(memory, generations) if isinstance(memory, int) else 0
    averaged = 0
    if issubclass(parts.answer, Centre):
        parents = 1 if issubclass(parts.optimiser, EvolutionStrategy) else recipe.sizes.parents
        averaged = parents * min(vars(recipe.for_answer).get("memory", 1), math.ceil(generations / 3))
    handed_in = averaged if issubclass(parts.answer, ParentMixture) else archived * issubclass(parts.answer, Archive)

    in_play = populations + _COPIES_OF_AN_ARCHIVE * (archived + averaged) * arena.size
    return _BYTES_A_GENE * max(in_play, _COPIES_WHILE_WRITING_JSON * handed_in * arena.size)


def _fewest_generations(arena: Arena, plan: Plan, recipe: Recipe) -> int:
    """About how many generations are sure to be played. A rule may play more games in one than its sizes say."""
    games_each = len(arena.roles) * recipe.sizes.population * recipe.sizes.tournaments
    affordable = max(plan.budget // games_each, 1) if plan.budget else MAX_GENERATIONS
    return min(plan.generations or MAX_GENERATIONS, plan.patience or affordable)


def check_fits_in_memory(arena: Arena, plan: Plan, recipe: Recipe) -> None:
    keys = recipe.table()
    key = "learners" if isinstance(recipe.for_optimiser, PracticeSettings) else "population"
    size = f"learners = {keys[key]:,}" if key == "learners" else f"a population of {recipe.sizes.population:,}"
    check_memory(
        bytes_needed(arena, plan, recipe),
        f"A run with {size} and {arena.size:,} genes",
        f"Lower {key}{' or memory' if 'memory' in keys else ''} under [evolution], or choose a genome with fewer genes.",
    )


def runs_that_fit(manifests: Sequence[Manifest], wanted: int) -> int:
    """How many of these runs this machine's memory can hold at once, from 1 up to `wanted`."""
    if wanted == 1:
        return 1
    first_seed = manifests[0].config["evolution"]["seed"]  # the other seeds' runs are no larger
    alike = (manifest for manifest in manifests if manifest.config["evolution"]["seed"] == first_seed)
    configs = (restore(manifest.game, ConfigFile(Tables(**manifest.config))) for manifest in alike)
    largest = max(bytes_needed(config.arena, config.plan, config.recipe) for config in configs)
    return int(max(min(memory_limit() / largest, wanted), 1))
