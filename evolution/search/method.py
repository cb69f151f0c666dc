"""A method: a named choice of an optimiser, a matchmaking rule and an answer."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, cast

from evolution.core.arena import Arena
from evolution.core.errors import InputError, plain, validated
from evolution.core.registry import find_part, missing_part, part_names
from evolution.core.settings import Settings, keys_of
from evolution.search.parts import Answer, Matchmaking, Optimiser, Sizes

ROLE_SIZES = ("population", "parent_rate")  # those of the `Sizes` in which roles may differ


@dataclass(frozen=True)
class Method:
    """A name for a combination of parts. Once registered, it can be evolved with and compared like any other.

    A registered matchmaking rule is already a method of its own name, with the other two defaults.

    Attributes:
        name: What `method=` and `compare` call it.
        matchmaking: The name of a matchmaking rule. A game's defaults are those for that name.
        optimiser: The name of an optimiser.
        answer: The name of an answer. By default "archive" for a rule that has one, and otherwise "champion".
        settings: Keys of `[evolution]`. They override the game's defaults, and a file overrides them.

    Example:
        >>> _ = register(Method("cma-league", matchmaking="league", optimiser="cma-es", answer="centre"))
        >>> evolve("kuhn", method="cma-league", generations=2, plots=None).manifest.config["evolution"]["optimiser"]
        'cma-es'
    """

    part_kind: ClassVar[str] = "method"

    name: str
    matchmaking: str
    optimiser: str = "ga"
    answer: str | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)


SAMPLING = Method("sampling", matchmaking="sampling")
FIXED = Method("fixed", matchmaking="fixed")
HALL_OF_FAME = Method("hall-of-fame", matchmaking="hall-of-fame")
LEAGUE = Method("league", matchmaking="league", answer="centre")
NASH_MEMORY = Method("nash-memory", matchmaking="nash-memory", answer="equilibrium", settings={"elitism": True})
PARETO = Method("pareto", matchmaking="pareto", answer="all-rounder")
# Its selection is so weak that it loses what it has found unless most children are exact copies.
PDCOEA = Method("pdcoea", matchmaking="pdcoea", settings={"mutation": 0.3})
# Truncation would give every parent's place to the niche that is rarest now, and so wipe out the others.
FITNESS_SHARING = Method(
    "fitness-sharing",
    matchmaking="fitness-sharing",
    settings={"selection": "tournament", "selection_size": 2, "parent_rate": 0.5},
)
SPATIAL = Method("spatial", matchmaking="spatial", settings={"optimiser": "ga"})  # even where a game prefers another


def method_names() -> list[str]:
    return sorted({*part_names("method"), *part_names("matchmaking")})


def find_method(name: str) -> Method:
    if name not in method_names():
        raise missing_part("method", name, method_names())
    method: Method = find_part("method", name) if name in part_names("method") else Method(name, matchmaking=name)
    return method


class Parts(NamedTuple):
    matchmaking: type[Matchmaking[Any]]
    optimiser: type[Optimiser[Any]]
    answer: type[Answer[Any]]

    @classmethod
    def named(cls, matchmaking: str, optimiser: str, answer: str) -> "Parts":
        return cls(
            find_part("matchmaking", matchmaking), find_part("optimiser", optimiser), find_part("answer", answer)
        )

    @property
    def settings_models(self) -> tuple[type[Settings], ...]:
        return Sizes, self.matchmaking.settings_model, self.optimiser.settings_model, self.answer.settings_model

    def check_keys_apart(self) -> None:
        """Refuse parts that share a key. An answer may share `memory` with a hall, and an optimiser `improve_rate`."""
        owners = dict.fromkeys(keys_of(Sizes), "every run")
        for part in (self.matchmaking, self.answer, self.optimiser):
            for key in keys_of(part.settings_model):
                if key in owners and (key, part) not in (("memory", self.answer), ("improve_rate", self.optimiser)):
                    raise InputError(
                        f"The {part.part_kind} {part.name} has the setting {key!r}, and so has {owners[key]}. Rename it."
                    )
                owners[key] = f"the {part.part_kind} {part.name}"

    @property
    def defaults(self) -> dict[str, Any]:
        """Every key of the parts' settings, with its default."""
        return {
            field.alias or name: field.default
            for model in self.settings_models
            for name, field in model.model_fields.items()
        }


class RoleSearch(NamedTuple):
    """How one role's genomes are searched."""

    optimiser: type[Optimiser[Any]]
    settings: Settings  # the optimiser's
    sizes: Sizes


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """A method's parts, each with its own checked settings."""

    parts: Parts
    sizes: Sizes
    for_matchmaking: Settings
    for_optimiser: Settings
    for_answer: Settings
    populations: tuple[int, ...] = ()  # by role, if they were given as a list. `sizes` then has the largest
    role_tables: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # [evolution.roles.NAME], completed

    @classmethod
    def of(cls, parts: Parts, table: Mapping[str, Any], place: str, roles: Mapping[str, Any] | None = None) -> "Recipe":
        """Each part takes its own keys from the table. Parts that share a key get one value."""
        parts.check_keys_apart()
        values, checked, populations = dict(table), list[Settings](), tuple[int, ...]()
        if isinstance(given := plain(values.get("population")), list | tuple) and given:
            populations = tuple(validated(Sizes, {"population": size}, place).population for size in given)
            values["population"] = max(populations)
        for model in parts.settings_models:
            checked.append(_own_keys(model, values, place))
            values = _as_table(checked[-1]) | values
        return cls(
            parts=parts,
            sizes=cast(Sizes, checked[0]),
            for_matchmaking=checked[1],
            for_optimiser=checked[2],
            for_answer=checked[3],
            populations=populations,
            role_tables={name: _role_table(keys, role_place(place, name)) for name, keys in (roles or {}).items()},
        )

    def by_role(self, arena: Arena) -> list[RoleSearch]:
        populations = self.populations or (self.sizes.population,) * len(arena.roles)
        if len(populations) != len(arena.roles):
            raise InputError(
                f"population is {list(populations)}. Give one number, or one for each role of {arena.name}: "
                f"{', '.join(role.name for role in arena.roles)}."
            )
        searches = []
        for role, population in zip(arena.roles, populations, strict=True):
            optimiser, settings, own = self.parts.optimiser, self.for_optimiser, self.role_tables.get(role.name, {})
            if own:
                optimiser = find_part("optimiser", own["optimiser"])
                settings = _own_keys(optimiser.settings_model, own, role.name)
            sizes = {"population": population} | {key: own[key] for key in ROLE_SIZES if key in own}
            searches.append(RoleSearch(optimiser, settings, self.sizes.model_copy(update=sizes)))
        return searches

    def table(self) -> dict[str, Any]:
        """Every part's settings, as keys of [evolution]."""
        by_part = (self.sizes, self.for_matchmaking, self.for_optimiser, self.for_answer)
        table = {key: value for settings in by_part for key, value in _as_table(settings).items()}
        table["population"] = list(self.populations) or self.sizes.population
        return table | ({"roles": dict(self.role_tables)} if self.role_tables else {})


def role_place(place: str, role: str) -> str:
    """How a message names a role's table, given how it names [evolution]."""
    return place.replace("[evolution]", f"[evolution.roles.{role}]")


def _role_table(keys: Mapping[str, Any], place: str) -> dict[str, Any]:
    """A role's optimiser with all of its settings, and those of the role's sizes that were given."""
    sizes = _as_table(_own_keys(Sizes, keys, place))
    settings = _as_table(_own_keys(find_part("optimiser", str(keys.get("optimiser"))).settings_model, keys, place))
    return {"optimiser": keys["optimiser"]} | {key: sizes[key] for key in ROLE_SIZES if key in keys} | settings


def _own_keys(model: type[Settings], table: Mapping[str, Any], place: str) -> Settings:
    return validated(model, {key: table[key] for key in keys_of(model) if key in table}, place)


def _as_table(settings: Settings) -> dict[str, Any]:
    return settings.model_dump(mode="json", by_alias=True, exclude_none=True)
