"""A run's settings, checked and complete. `resolving.py` works them out for a new run."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from evolution.core.arena import Arena
from evolution.core.errors import validated
from evolution.core.players import Opposition
from evolution.core.registry import find_part, is_users_part, make_arena
from evolution.core.settings import Count, Games, SeedNumber, Settings, keys_of
from evolution.files.config_file import ConfigFile, Tables
from evolution.players.tables import checked_weight
from evolution.runs.opened_files import FileWatch
from evolution.search.method import Parts, Recipe

MAX_GENERATIONS = 1_000_000
STOPPING = ("generations", "budget", "patience")
OPPONENTS = ("against", "table")
YIELDING_KEYS = ("table", "roles")  # keys of a Plan that give way to a setting of that name in a user's part
PART_KINDS = ("matchmaking", "optimiser", "answer")

Names = Annotated[
    tuple[str, ...],
    BeforeValidator(lambda value: [value] if isinstance(value, str) else value),
    Field(max_length=64),
]


class Plan(Settings):
    """The keys of [evolution] that no part owns."""

    method: str = "hall-of-fame"
    matchmaking: str | None = None
    optimiser: str | None = None
    answer: str | None = None
    genome: str | None = None
    seed: SeedNumber = 0
    generations: Annotated[Count, Field(le=MAX_GENERATIONS)] | None = None
    budget: Annotated[Count, Field(le=10**13)] | None = None
    patience: Count | None = None
    against: Names = ()
    table: Names | None = None  # each as `table_entry` writes it
    origin: str | None = Field(default=None, alias="from")
    roles: dict[str, dict[str, Any]] | None = Field(default=None, exclude=True)  # the `Recipe` checks and stores them

    @classmethod
    def of(cls, table: Mapping[str, Any], place: str) -> "Plan":
        """Pick the plan's keys out of [evolution], and check them."""
        keys = set(keys_of(cls)) - _yielded_keys(table)
        return validated(cls, {key: value for key, value in table.items() if key in keys}, place)

    @property
    def table_weights(self) -> dict[str, float]:
        """Each table's weight, by name. A table that is named twice gets the sum of its weights."""
        weights: dict[str, float] = {}
        for entry in self.table or ():
            name, weight = entry.rsplit("=", 1) if "=" in entry else (entry, "1")
            weights[name] = weights.get(name, 0) + checked_weight(weight, name)
        return weights

    @property
    def opponent_names(self) -> list[str]:
        return [*self.against, *self.table_weights]

    @property
    def player_names(self) -> list[str]:
        return [*([] if self.origin is None else [self.origin]), *self.opponent_names]


def _yielded_keys(table: Mapping[str, Any]) -> set[str]:
    """The keys of a Plan that mean something else here, since a user's part that the table names has such a setting."""
    method = table.get("method")
    names: dict[str, Any] = {"matchmaking": method}
    if isinstance(method, str) and is_users_part("method", method):
        names = {kind: getattr(find_part("method", method), kind) for kind in PART_KINDS}
    names |= {kind: table[kind] for kind in PART_KINDS if table.get(kind)}
    parts = (find_part(*part) for part in names.items() if isinstance(part[1], str) and is_users_part(*part))
    return {key for part in parts for key in keys_of(part.settings_model) if key in YIELDING_KEYS}


def opponent_keys(table: Mapping[str, Any]) -> list[str]:
    """The keys that say whom to play, in this table of [evolution]."""
    return [key for key in OPPONENTS if key not in _yielded_keys(table)]


def table_entry(name: str, weight: float) -> str:
    """A table as NAME=WEIGHT. The weight is always there, so that a name with an equals sign is never misread."""
    return f"{name}={weight}".removesuffix(".0")


class Awareness(Settings):
    every: Count = 20
    every_games: Count | None = None  # in place of `every`
    tournaments: Games = 1000
    against: Names = ()
    measures: Names = ()  # recorded in every generation
    final: Games | None = None  # the champion's games against each; by default, as many as `evaluate` plays

    def is_due(self, generation: int, games_before: int, games_after: int) -> bool:
        """Whether a global test follows this generation."""
        if generation == 1:
            return True
        if self.every_games:
            return games_after // self.every_games > games_before // self.every_games
        return generation % self.every == 0


@dataclass(frozen=True, kw_only=True)
class Config:
    arena: Arena
    plan: Plan
    recipe: Recipe
    awareness: Awareness
    players: Mapping[str, Opposition] = field(default_factory=dict)  # everyone whom it names
    stated: Tables = field(default_factory=Tables)  # what the user gave
    defaults: Mapping[str, Any] = field(default_factory=dict)  # what the parts' keys would have been without that
    sources: Mapping[str, str] = field(default_factory=dict)  # the layer that gave each setting, for config.toml
    file_watch: FileWatch = field(default_factory=FileWatch)  # what its parts open, from when they are built
    chose_answer: bool = True  # the user named it, in the settings or in a method for this matchmaking

    @property
    def player_names(self) -> list[str]:
        return [*self.plan.player_names, *self.awareness.against]

    @property
    def opponents(self) -> list[Opposition]:
        """Whom selection meets: each of `against`, or the drawn tables as one."""
        if weights := self.plan.table_weights:
            return [Opposition.drawn([self.players[name] for name in weights], list(weights.values()))]
        return [self.players[name] for name in self.plan.against]

    def tables(self) -> dict[str, Any]:
        """Every setting, as a file that `resolve` reads back."""
        evolution = self.plan.model_dump(mode="json", by_alias=True, exclude_none=True)
        return {
            "game": self.arena.settings.model_dump(mode="json"),
            "evolution": evolution | self.recipe.table(),
            "awareness": self.awareness.model_dump(mode="json", exclude_none=True),
        }


def restore(game: str, file: ConfigFile) -> Config:
    """The settings of a stored run, on which today's defaults for the game have no say."""
    stored, place = file.tables.evolution, file.place("evolution")
    plan = Plan.of(stored, place)
    parts = Parts.named(str(plan.matchmaking), str(plan.optimiser), str(plan.answer))
    return Config(
        arena=make_arena(game, file.tables.game, genome=plan.genome, place=file.place("game")),
        plan=plan,
        recipe=Recipe.of(parts, stored, place, plan.roles),
        awareness=validated(Awareness, file.tables.awareness, file.place("awareness")),
    )


def overridden(lower: Mapping[str, Any], upper: Mapping[str, Any]) -> dict[str, Any]:
    """Two layers of [evolution] as one, in which the upper wins.

    If the upper says when to stop, or whom to play, all that the lower says of that is dropped. If it changes the
    method, the lower's matchmaking and answer are dropped. The roles' tables are merged key by key.
    """
    replaced = [key for keys in (STOPPING, opponent_keys({**lower, **upper})) if upper.keys() & keys for key in keys]
    if "method" in lower and upper.get("method", lower["method"]) != lower["method"]:
        replaced += ["matchmaking", "answer"]
    merged = {key: value for key, value in lower.items() if key not in replaced} | dict(upper)
    if "roles" in lower and "roles" in upper:
        merged["roles"] = _merged_tables(lower["roles"], upper["roles"])
    return merged


def _merged_tables(lower: Any, upper: Any) -> Any:
    if not (isinstance(lower, Mapping) and isinstance(upper, Mapping)):
        return upper
    return {**lower} | {key: _merged_tables(lower.get(key), value) for key, value in upper.items()}
