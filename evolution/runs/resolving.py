"""From what a command asks for to a run's settings and players. `evolve` and `compare` both come through here.

Each layer overrides those before it: the parts' defaults, the game's, a preset, a file, a comparison's arm, the flags.
"""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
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
from evolution.runs.config import Awareness, Config, Plan, opponent_keys, overridden, table_entry
from evolution.runs.memory_needs import check_fits_in_memory
from evolution.search.default_method import default_method, hands_in_its_hall
from evolution.search.matchmaking.responding import Responding
from evolution.search.method import Method, Parts, Recipe, find_method
from evolution.search.optimisers.genetic import GeneticAlgorithm

_DEFAULT_GENERATIONS = 100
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
        """Its name, with a number if another player has it already."""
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
    given = _layered(equal_budget, preset.evolution, stated.evolution, {"method": method.name})
    if not issubclass(find_part("matchmaking", given.get("matchmaking") or method.matchmaking), Responding):
        given.pop("patience", None)  # as the only way to stop, it would never be reached
    defaults = _defaults(arena, method, given)
    keys = overridden(defaults, given) | {"genome": arena.genome}

    parts = Parts.named(keys["matchmaking"], keys["optimiser"], keys["answer"])
    _check_keys(stated.evolution, parts, file.place("evolution"))
    _check_keys(method.settings, parts, f"The method {method.name}")
    plan, recipe = Plan.of(keys, place), Recipe.of(parts, keys, place)
    usual_tests = {**arena.defaults().awareness, **parts.optimiser.run_defaults(arena).awareness}
    tests = {**usual_tests, **preset.awareness, **stated.awareness}
    awareness = validated(Awareness, tests, file.place("awareness"))
    measures = tuple(dict.fromkeys([*arena.measures(), *awareness.measures]))
    check_fits_in_memory(arena, plan, recipe)
    if "against" not in stated.awareness:  # the game's own choice of players is never taken for a path
        built_in = (name for name in awareness.against if built_in_name(arena, name) and name not in plan.player_names)
        players.flagged |= {name: Source(Form.NAME, name, name, typed=name) for name in built_in}
    return Config(
        arena=arena,
        plan=plan,
        recipe=recipe,
        awareness=awareness.model_copy(update={"measures": measures}),
        players={name: players.load(arena, name, plan) for name in [*plan.player_names, *awareness.against]},
        stated=stated,
        defaults=parts.defaults | defaults,
        chose_answer="answer" in given or (bool(method.answer) and method.matchmaking == keys["matchmaking"]),
    )


def _arena_and_preset(request: Request) -> tuple[Arena, Tables]:
    """Where the game or its rules are not stated, the players tell them."""
    players, stated, place = _Players(request), request.stated(), request.file.place("game")
    plan = Plan.of(players.completed(stated.evolution, request.place), request.place)
    game, rules = request.game, request.implied_rules if stated.game is None else stated.game
    if names := list(players.flagged) or plan.player_names:
        file = ConfigFile(Tables(game=rules), request.file.path)
        sources = [
            (group_members(source) if name in plan.table_weights else []) or [source]
            for name, source in zip(names, map(players.source, names), strict=True)
        ]
        home = arena_of([members[0] for members in sources], game=game, file=file, genome=plan.genome)
        game = home.name
        if rules is None and request.preset is None:
            rules = home.settings.model_dump()
    game = game or default_game()
    presets, preset = find_part("game", game).presets, Tables()
    if request.preset is not None:
        preset = Tables(**presets[choose(f"{game} preset", request.preset, presets)])
    rules = (preset.game or {}) | (rules or {})
    arena = arena_for_new_work(game, rules, place=place)
    return arena.with_genome(plan.genome or preset.evolution.get("genome") or arena.genome), preset


def _method(request: Request, arena: Arena, preset: Keys, stated: Keys) -> Method:
    name: str | None = stated.get("method") or stated.get("matchmaking") or preset.get("method")
    if name is None:
        if any(layer.get(key) for layer in (stated, preset) for key in opponent_keys(layer)):
            return find_method("fixed")
        implied = next((method for key, method in arena.defaults().implied_methods.items() if key in stated), None)
        return find_method(implied) if implied else default_method(arena, [*preset, *stated])
    is_flagged = request.flags.method or request.flags.matchmaking
    if (request.against or request.tables) and not is_flagged and not uses_opponents(name):
        return find_method("fixed")  # the flag overrides a method that could not use it
    return find_method(name)


def uses_opponents(method: str) -> bool:
    return bool(find_part("matchmaking", find_method(method).matchmaking).uses_opponents)


def _layered(*layers: Keys) -> dict[str, Any]:
    return reduce(overridden, layers, dict[str, Any]())


def _defaults(arena: Arena, method: Method, given: Keys) -> dict[str, Any]:
    """A game's defaults are for the method as it stands, so an optimiser that is swapped in keeps its own."""
    for_game = arena.defaults().for_method(method.matchmaking)
    matchmaking = given.get("matchmaking") or method.matchmaking
    answer = method.answer or find_part("matchmaking", matchmaking).default_answer()
    if matchmaking == method.name and hands_in_its_hall(arena, matchmaking):
        answer = "hall"
    choices = {"matchmaking": method.matchmaking, "optimiser": method.optimiser, "answer": answer}
    is_plain = method.name == method.matchmaking  # a combination with a name of its own means what it says
    defaults = (choices | for_game if is_plain else for_game | choices) | dict(method.settings)
    optimiser = given.get("optimiser") or defaults["optimiser"]
    if optimiser != for_game.get("optimiser", GeneticAlgorithm.name):
        left_to_it = set(keys_of(find_part("optimiser", optimiser).settings_model)) - method.settings.keys()
        defaults = {key: value for key, value in defaults.items() if key not in left_to_it}
    defaults = overridden(defaults, find_part("optimiser", optimiser).run_defaults(arena).evolution)
    if method.answer and not is_plain:
        defaults["answer"] = method.answer
    for_optimiser = {**arena.defaults().by_optimiser.get(optimiser, {}), **method.settings}
    return overridden({"generations": _DEFAULT_GENERATIONS}, defaults | for_optimiser)


def _check_keys(table: Keys, parts: Parts, place: str) -> None:
    """One file may serve several methods, so a key is wrong only if no part has it."""
    known = [*keys_of(Plan), *parts.defaults]
    if not table.keys() <= set(known):
        for kind in ("matchmaking", "optimiser", "answer"):
            known += [key for _, part in all_parts(kind) for key in keys_of(part.settings_model)]
    if unknown := [key for key in table if key not in known]:
        faults = (f"{place}: has no setting {key!r}. {suggestion(key, dict.fromkeys(known))}" for key in unknown)
        raise InputError("\n".join(faults))
