"""From what a command asks for to a run's settings and players. `evolve` and `compare` both come through here.

Resolving goes one way: first the game, then the settings, as the layers of `layers.py`, and last the players.
"""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from evolution.core.arena import Arena
from evolution.core.errors import InputError, choose, suggestion, validated
from evolution.core.players import Opposition
from evolution.core.registry import all_parts, default_game, find_part
from evolution.core.settings import keys_of
from evolution.files.config_file import COMPARING_TABLES, ConfigFile, Tables
from evolution.files.kept_files import arena_for_new_work
from evolution.players.loading import arena_of, built_in_name, load_player, name_apart
from evolution.players.sources import Form, PlayerSource, Source, classify
from evolution.players.tables import BOTH_GIVEN, Weighted, group_members, load_table, weighted_tables
from evolution.runs.config import PART_KINDS, Awareness, Config, Plan, opponent_keys, overridden, table_entry
from evolution.runs.layers import GENERAL_DEFAULT, Layer, default_layers, merged, sources
from evolution.runs.memory_needs import check_fits_in_memory
from evolution.search.default_method import default_method
from evolution.search.matchmaking.responding import Responding
from evolution.search.method import ROLE_SIZES, Method, Parts, Recipe, find_method, role_place
from evolution.search.optimisers.map_elites import MapElites
from evolution.search.parts import Matchmaking, Sizes

_FLAGS = "the flags"
_NO_FILE = ConfigFile(Tables())
Keys = Mapping[str, Any]  # of [evolution]


@dataclass(frozen=True, kw_only=True)
class Flags:
    """The keys of [evolution] that a command or a call can give. They are checked with the rest."""

    method: str | None = None
    optimiser: str | None = None
    matchmaking: str | None = None
    genome: str | None = None
    population: int | Sequence[int] | None = None
    generations: int | None = None
    budget: int | None = None
    seed: int | None = None

    def given(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if value is not None}


@dataclass(frozen=True, kw_only=True)
class Request:
    """What a command asks for."""

    game: str | None = None
    preset: str | None = None
    file: ConfigFile = _NO_FILE
    arm: Tables | None = None  # what it changes in the file, if the run is one of a comparison
    flags: Flags = Flags()
    against: Sequence[PlayerSource] = ()
    tables: Sequence[Weighted] = ()
    start_from: PlayerSource | None = None
    implied_rules: dict[str, Any] | None = None  # the [game] table, if none is stated

    def stated(self) -> Tables:
        """The file, the arm and the flags as one. The arm and the flags are one layer, so both may say when to stop."""
        file, arm = self.file.tables, self.arm or Tables()
        return Tables(
            game=file.game if arm.game is None else (file.game or {}) | arm.game,
            evolution=overridden(file.evolution, arm.evolution | self.flags.given()),
            awareness=file.awareness | arm.awareness,
        )

    def layers(self) -> list[Layer]:
        """The file, the arm and the flags, each apart."""
        named = {"the settings file": self.file.tables, "the comparison's arm": self.arm or Tables()}
        layers = [Layer(name, tables.evolution, tables.awareness, tables.game) for name, tables in named.items()]
        return [*layers, Layer(_FLAGS, self.flags.given())]

    @property
    def place(self) -> str:
        """How a message names the keys of [evolution]."""
        in_file = self.file.place("evolution")
        if self.arm is not None:
            return in_file
        if not self.file.tables.evolution:
            return "The flags"
        has_flags = self.flags.given() or self.against or self.tables or self.start_from is not None
        return f"{in_file} and flags" if has_flags else in_file


class _Players:
    """The players of a run by name. Those of the flags may be objects, and get their names here."""

    def __init__(self, request: Request, arena: Arena | None = None) -> None:
        """Once the `arena` is known, a run or a file is named apart from its built-in players."""
        self.file, self.arena = request.file.path, arena
        self.flagged: dict[str, Source] = {}
        self.keys: dict[str, Any] = {}  # what the flags amount to in [evolution]
        if request.start_from is not None:
            self.keys["from"] = self._add(classify(request.start_from))
        if request.against:
            self.keys["against"] = [self._add(classify(opponent)) for opponent in request.against]
        if request.tables:
            self.keys["table"] = [table_entry(self._add(classify(table)), weight) for table, weight in request.tables]

    def completed(self, stated: Keys, place: str) -> dict[str, Any]:
        """The keys of [evolution] with those of the flags, and with a weight for every table."""
        if "table" in self.keys and "table" not in opponent_keys(stated):
            raise InputError(f"{place}: a part of yours has the setting 'table'. Rename it, or leave out --table.")
        keys = overridden(stated, self.keys)
        plan = Plan.of(keys, place)
        if plan.against and plan.table:
            raise InputError(f"{place}: {BOTH_GIVEN}")
        if plan.table and "table" not in self.keys:
            tables = weighted_tables(plan.table, self.file.parent if self.file else None)
            keys["table"] = [table_entry(str(name), weight) for name, weight in tables]
        if plan.origin in Plan.of(keys, place).table_weights and group_members(source := self.source(plan.origin)):
            keys["from"] = f"{plan.origin} (champion)"  # as a table, the plain name stands for the whole map
            self.flagged[keys["from"]] = source
        return keys

    def _add(self, source: Source) -> str:
        """Keep the source, and return its name, with a number added if another player has that name already."""
        name, number = source.name, 1
        if self.arena and isinstance(source.given, str) and source.typed is None:
            name = name_apart(self.arena, name)
        while not self.flagged.setdefault(name, source).is_same_as(source):
            number += 1
            name = f"{source.name} ({number})"
        return name

    def source(self, name: str) -> Source:
        """A path in a settings file is looked for beside that file first."""
        if name in self.flagged:
            return self.flagged[name]
        if self.file and name:
            beside = classify(self.file.parent / name)
            if beside.form is Form.CELL or os.path.exists(beside.name):  # noqa: PTH110 - any length of name
                return replace(beside, typed=name)
        return classify(name)

    def load(self, arena: Arena, name: str, plan: Plan) -> Opposition:
        load = load_table if name in plan.table_weights else load_player
        return replace(load(arena, self.source(name)), name=name)


def resolve(request: Request) -> Config:
    """The settings of a new run, or the reason why there can be none. Nothing is written."""
    file, place = request.file, request.place
    if table := next((table for table in COMPARING_TABLES if getattr(file.tables, table)), None):
        raise InputError(f"{file.place(table)} describes several runs. Use `evopoker compare`.")
    arena, preset = _arena_and_preset(request)

    players, stated = _Players(request, arena), request.stated()
    stated = stated.model_copy(update={"evolution": players.completed(stated.evolution, place)})
    method = _method(request, arena, preset.evolution, stated.evolution)
    equal_budget = {} if request.arm is None else {"budget": arena.games_to_compare}
    users = [Layer("the comparison", equal_budget), preset, Layer("", stated.evolution, stated.awareness)]
    given = overridden(merged(users), {"method": method.name})
    if not issubclass(find_part("matchmaking", given.get("matchmaking") or method.matchmaking), Responding):
        given.pop("patience", None)  # as the only way to stop, it would never be reached
    defaults = default_layers(arena, method, given)
    keys = overridden(merged(defaults), given) | {"genome": arena.genome}

    parts = Parts.named(keys["matchmaking"], keys["optimiser"], keys["answer"])
    _check_keys(stated.evolution, parts, file.place("evolution"))
    _check_keys(method.settings, parts, f"The method {method.name}")
    plan = Plan.of(keys, place)
    roles = {name: _role_layers(arena, method, given, plan, name, place) for name in plan.roles or ()}
    recipe = Recipe.of(parts, keys, place, {name: merged(layers) for name, layers in roles.items()})
    tests = {key: value for layer in (*defaults, *users) for key, value in layer.awareness.items()}
    awareness = validated(Awareness, tests, file.place("awareness"))
    measures = tuple(dict.fromkeys([*arena.measures(), *awareness.measures]))
    check_fits_in_memory(arena, plan, recipe)

    if "against" not in stated.awareness:  # the game's own choice of players is never taken for a path
        built_in = (name for name in awareness.against if built_in_name(arena, name) and name not in plan.player_names)
        players.flagged |= {name: Source(Form.NAME, name, name, typed=name) for name in built_in}
    config = Config(
        arena=arena,
        plan=plan,
        recipe=recipe,
        awareness=awareness.model_copy(update={"measures": measures}),
        players={name: players.load(arena, name, plan) for name in [*plan.player_names, *awareness.against]},
        stated=stated,
        defaults=parts.defaults | merged(defaults),
        chose_answer="answer" in given or (bool(method.answer) and method.matchmaking == keys["matchmaking"]),
    )
    chosen = Layer("the game, or the players named", {"method": "", "genome": ""}, game=arena.settings.model_dump())
    layers = [chosen, *defaults, *users[:-1], *request.layers(), Layer(_FLAGS, players.keys)]
    if stated.evolution.get("method", method.name) != method.name:  # --against or --table replaced it
        layers.append(Layer(_FLAGS, {"method": method.name}))
    return replace(config, sources=_sources(config.tables(), layers, roles))


def _role_layers(arena: Arena, method: Method, given: Keys, plan: Plan, role: str, place: str) -> list[Layer]:
    """The layers of one [evolution.roles.NAME]: its optimiser's defaults, the run's keys for it, and the table."""
    own, place = (plan.roles or {})[role], role_place(place, role)
    if role not in (names := [each.name for each in arena.roles]):
        raise InputError(f"{place}: {arena.name} has no role {role!r}. {suggestion(role, names)}")
    name = str(own.get("optimiser") or plan.optimiser)
    if name != plan.optimiser and MapElites.name in (name, plan.optimiser):
        raise InputError(f"{place}: map-elites maps every role or none. Set the optimiser only under [evolution].")
    optimisers_keys = keys_of(find_part("optimiser", name).settings_model)
    known = ["optimiser", *ROLE_SIZES, *optimisers_keys]
    for key in (key for key in own if key not in known):
        raise InputError(f"{place}: a role with the optimiser {name} has no setting {key!r}. {suggestion(key, known)}")
    inherited = [*default_layers(arena, method, {**given, "optimiser": name}), Layer("as for the whole run", given)]
    layers = [
        Layer(layer.source, {key: layer.evolution[key] for key in optimisers_keys if key in layer.evolution})
        for layer in inherited
    ]
    return [*layers, Layer("as for the whole run", {"optimiser": name}), Layer("the role's table", own)]


def _sources(tables: Keys, layers: Sequence[Layer], roles: Mapping[str, Sequence[Layer]]) -> dict[str, str]:
    """The name of the layer that gave each setting, by a path such as "evolution.seed"."""
    found = {table: (keys, sources(layers, table)) for table, keys in tables.items()}
    for role, for_role in roles.items():
        found[f"evolution.roles.{role}"] = tables["evolution"]["roles"][role], sources(for_role, "evolution")
    return {f"{path}.{key}": by.get(key, GENERAL_DEFAULT) for path, (keys, by) in found.items() for key in keys}


def _arena_and_preset(request: Request) -> tuple[Arena, Layer]:
    """The game, and the preset's layer. If the game or its rules are not stated, they are those of the named players."""
    players, stated, place = _Players(request), request.stated(), request.file.place("game")
    plan = Plan.of(players.completed(stated.evolution, request.place), request.place)
    game, rules = request.game, request.implied_rules if stated.game is None else stated.game
    if names := list(players.flagged) or plan.player_names:
        file = ConfigFile(Tables(game=rules), request.file.path)
        groups = (group_members(players.source(name)) if name in plan.table_weights else [] for name in names)
        firsts = [members[0] if members else players.source(name) for name, members in zip(names, groups, strict=True)]
        home = arena_of(firsts, game=game, file=file, genome=plan.genome)
        game = home.name
        if rules is None and request.preset is None:
            rules = home.settings.model_dump()
    game = game or default_game()
    presets, preset = find_part("game", game).presets, Tables()
    if request.preset is not None:
        preset = Tables(**presets[choose(f"{game} preset", request.preset, presets)])
    arena = arena_for_new_work(game, (preset.game or {}) | (rules or {}), place=place)
    layer = Layer(f"the preset {request.preset}", preset.evolution, preset.awareness, preset.game)
    return arena.with_genome(plan.genome or preset.evolution.get("genome") or arena.genome), layer


def _method(request: Request, arena: Arena, preset: Keys, stated: Keys) -> Method:
    name: str | None = stated.get("method") or stated.get("matchmaking") or preset.get("method")
    if name is None:
        if any(layer.get(key) for layer in (stated, preset) for key in opponent_keys(layer)):
            return find_method("fixed")
        method = default_method(arena, {**preset, **stated})
        _check_no_method_is_implied(stated, method, request.place)
        return method
    is_flagged = request.flags.method or request.flags.matchmaking
    if (request.against or request.tables) and not is_flagged and not uses_opponents(name):
        return find_method("fixed")  # the flag overrides a method that could not use it
    return find_method(name)


def uses_opponents(method: str) -> bool:
    return bool(find_part("matchmaking", find_method(method).matchmaking).uses_opponents)


def _check_no_method_is_implied(stated: Keys, default: Method, place: str) -> None:
    """Refuse a key that only one other method has: whoever set it, and named no method, did not mean the default."""
    used = [*keys_of(Plan), *keys_of(Sizes), *keys_of(find_part("matchmaking", default.matchmaking).settings_model)]
    for key in (key for key in stated if key not in used):
        owners = [part for kind in PART_KINDS for _, part in all_parts(kind) if key in keys_of(part.settings_model)]
        if len(owners) == 1 and issubclass(owners[0], Matchmaking):
            raise InputError(
                f"{place}: {key} is a setting of the method {owners[0].name}, but no method is named, and the default "
                f'is {default.name}. Add method = "{owners[0].name}", or remove {key}.'
            )


def _check_keys(table: Keys, parts: Parts, place: str) -> None:
    """One file may serve several methods, so a key is wrong only if no part has it."""
    known = [*keys_of(Plan), *parts.defaults]
    if not table.keys() <= set(known):
        for kind in PART_KINDS:
            known += [key for _, part in all_parts(kind) for key in keys_of(part.settings_model)]
    if unknown := [key for key in table if key not in known]:
        faults = (f"{place}: has no setting {key!r}. {suggestion(key, dict.fromkeys(known))}" for key in unknown)
        raise InputError("\n".join(faults))
