"""A run's settings as one ordered list of layers, in which each layer overrides those before it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from evolution.core.arena import Arena
from evolution.core.registry import find_part
from evolution.core.settings import keys_of
from evolution.runs.config import STOPPING, overridden
from evolution.search.credit_defaults import defaults_for, within_budget
from evolution.search.default_method import hands_in_its_hall
from evolution.search.method import Method
from evolution.search.optimisers.credit import CreditOptimiser
from evolution.search.optimisers.genetic import GeneticAlgorithm

GENERAL_DEFAULT = "the general default"  # the source of a setting that no layer gives


class Layer(NamedTuple):
    source: str  # what config.toml calls the layer
    evolution: Mapping[str, Any] = {}
    awareness: Mapping[str, Any] = {}
    game: Mapping[str, Any] | None = None
    adds: bool = False  # it overrides key by key, so a way to stop in a lower layer still holds


def merged(layers: Sequence[Layer]) -> dict[str, Any]:
    """The keys of [evolution] that the layers amount to."""
    keys: dict[str, Any] = {}
    for layer in layers:
        keys = keys | dict(layer.evolution) if layer.adds else overridden(keys, layer.evolution)
    return keys


def sources(layers: Sequence[Layer], table: str) -> dict[str, str]:
    """For each key that the layers give in this table, the name of the last layer that gives it."""
    return {key: layer.source for layer in layers for key in getattr(layer, table) or ()}


def default_layers(arena: Arena, method: Method, given: Mapping[str, Any]) -> list[Layer]:
    """The layers below the user's. `given` is the user's [evolution], which may swap a part of the method."""
    matchmaking = given.get("matchmaking") or method.matchmaking
    game = defaults_for(arena, given, matchmaking)
    answer = method.answer or find_part("matchmaking", matchmaking).default_answer()
    if matchmaking == method.name and hands_in_its_hall(arena, matchmaking):
        answer = "hall"
    parts = {"matchmaking": method.matchmaking, "optimiser": method.optimiser, "answer": answer}
    # A game may choose another optimiser or answer for a plain method, but not for a combination with its own name.
    is_combination = method.name != method.matchmaking
    insisted = {key: name for key, name in parts.items() if is_combination and (key != "answer" or method.answer)}
    for_method = game.for_method(method.matchmaking)
    optimiser = given.get("optimiser") or (parts | for_method | insisted | dict(method.settings))["optimiser"]

    # The game tuned its settings for its own optimiser, so one that is swapped in keeps its defaults.
    is_swapped = optimiser != for_method.get("optimiser", GeneticAlgorithm.name)
    untuned = keys_of(find_part("optimiser", optimiser).settings_model) if is_swapped else []
    untuned += parts.keys() if is_combination else ()

    def tuned(keys: Mapping[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in keys.items() if key not in untuned}

    for_optimiser = find_part("optimiser", optimiser).run_defaults(arena)
    by_method = game.by_method.get(method.matchmaking, game.other_methods)
    layers = [
        Layer(f"the method {method.name}", parts),
        Layer("the game", tuned(game.evolution), game.awareness, adds=True),
        Layer(f"the game, for {method.matchmaking}", tuned(by_method), adds=True),
        Layer(f"the optimiser {optimiser}", for_optimiser.evolution, for_optimiser.awareness),
        Layer(f"the game, for {optimiser}", game.by_optimiser.get(optimiser, {}), adds=True),
        Layer(f"the method {method.name}", insisted | dict(method.settings), adds=True),
    ]
    if optimiser == CreditOptimiser.name and game.for_method(matchmaking).get("steps"):
        layers.append(Layer("the budget", within_budget(merged(layers), given, len(arena.roles)), adds=True))
    return layers if merged(layers).keys() & STOPPING else [Layer(GENERAL_DEFAULT, {"generations": 100}), *layers]
