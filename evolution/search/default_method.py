"""The method for a run that names none. docs/own-game.md has the evidence."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from evolution.core.arena import Arena
from evolution.core.settings import keys_of
from evolution.search.breeding import Breeding
from evolution.search.credit_defaults import defaults_for
from evolution.search.matchmaking.archive_payoffs import has_exact_plans
from evolution.search.method import Method, find_method

_MOST_SEATS_FOR_ARCHIVES = 3  # the tables among the archives grow as their members to the power of the seats
_MOST_GENES_BRED = 16  # in a role. With more, an evolution strategy gets further than breeding
_NOTHING: Mapping[str, Any] = {}
_KEYS_OF_BREEDING = {"optimiser", "roles", "parent_rate", *keys_of(Breeding)}


def default_method(arena: Arena, given: Mapping[str, Any] = _NOTHING) -> Method:
    """The game's own choice, or else one by its seats, payoffs and genes. Settings for breeding keep it to breeding."""
    if named := defaults_for(arena, given).method:
        return find_method(named)
    method = find_method(matchmaking_by_seats(arena))
    if max(role.space.size for role in arena.roles) <= _MOST_GENES_BRED or _KEYS_OF_BREEDING & given.keys():
        return method
    return replace(method, optimiser="es", settings=_for_many_genes(arena, method.matchmaking))


def matchmaking_by_seats(arena: Arena) -> str:
    """Where it is affordable, one that hands in a mixture, since a single genome may lose every game to its counter."""
    if len(arena.seats) <= _MOST_SEATS_FOR_ARCHIVES or has_exact_plans(arena):
        return "nash-memory"
    plays_every_lineup = arena.drawing_members() is not arena  # and a hall would make too many
    return "league" if plays_every_lineup else "hall-of-fame"


def _for_many_genes(arena: Arena, matchmaking: str) -> dict[str, Any]:
    """Many pairs with few games each: a pair shares its deals, and the slope averages what luck is left."""
    settings: dict[str, Any] = {"population": 100, "tournaments": 4, "generations": 400}
    if not any(role.space.whole for role in arena.roles):  # wide probes and short steps are the least upset by luck
        settings |= {"noise_share": 0.2, "learning_rate_share": 0.03}
    if matchmaking == "nash-memory":
        settings |= {"tournaments": 2, "archive_tournaments": 200, "response_generations": 30}
        settings["generations"] = 20 if len(arena.seats) == 2 else 10
    elif matchmaking == "hall-of-fame":  # its first champions are far from the best, and must fade
        settings["recency"] = 2
    return settings


def hands_in_its_hall(arena: Arena, matchmaking: str) -> bool:
    """Whether this is `hall-of-fame` as the rule above chooses it, whatever other defaults the game has."""
    return matchmaking == "hall-of-fame" == matchmaking_by_seats(arena) and arena.defaults().method is None
