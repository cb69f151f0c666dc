"""From what `compare` is asked for to its design: each arm's settings, and one judge for them all."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Annotated, NamedTuple

from pydantic import Field

from evolution.core.errors import InputError, MissingPartError, report_ignored
from evolution.core.settings import MAX_GAMES, Count, Settings
from evolution.files.config_file import COMPARING_TABLES, Tables
from evolution.runs.arms import Flat, as_tables, flattened, list_arms
from evolution.runs.comparisons import Arm, Design, Proposal
from evolution.runs.config import OPPONENTS, STOPPING, Config, opponent_keys
from evolution.runs.launching import manifest_of
from evolution.runs.loop import RunLoop
from evolution.runs.notes import answer_warnings, ignored_settings
from evolution.runs.resolving import Request, resolve, uses_opponents


class Judging(Settings):
    """The keys of [compare] that choose the exploiter, where a game has no exact judge."""

    judge_budget: Annotated[Count, Field(le=MAX_GAMES)] | None = None
    judge_genome: str | None = None

    def under(self, other: "Judging") -> "Judging":
        """These keys, with those that the other states in their place."""
        return self.model_copy(update=other.model_dump(exclude_none=True))


class GameTerms(NamedTuple):
    """What a league table asks of one game."""

    request: Request
    only_arms: Sequence[str] | None  # the others are left out
    judging: Judging


class PlannedComparison(NamedTuple):
    """A comparison in one game, checked and ready to play."""

    proposal: Proposal
    loop: RunLoop  # one of its runs
    skipped: dict[str, str]  # the arms that cannot play this game, with the reasons
    is_used: dict[tuple[str | None, str], bool]  # each key that was set, by the arm that set it, or None for all arms


def propose(
    request: Request, changes: Mapping[str, Flat], judging: Judging, *, may_skip: bool = False
) -> PlannedComparison:
    """The comparison in which each arm makes its changes to the request."""
    _check_flags(request, changes)
    overruled = _overruled_keys(request)
    shared = _without(request, *overruled)
    arms, users_players, genome_sizes = dict[str, Arm](), set[str](), dict[str, int]()
    refusals = dict[str, InputError]()
    is_used: dict[tuple[str | None, str], bool] = {(None, key): False for key in request.file.tables.evolution}
    for name, config in _configs(shared, changes):
        try:
            with _naming_the_arm(name, changes[name]):
                loop = RunLoop(config, jobs=None)
        except InputError as error:
            if not may_skip or isinstance(error, MissingPartError):
                raise
            refusals[name] = error
            continue
        arena, plan = loop.arena, loop.plan
        stated = flattened(config.stated.model_dump(exclude=set(COMPARING_TABLES)))
        stated |= {key: names for key in OPPONENTS if (names := getattr(plan, key))}
        arms[name] = Arm(
            stated=json.loads(json.dumps(stated)),  # as it will be read back
            manifest=manifest_of(loop),
            judge_budget=judging.judge_budget or min(plan.budget or arena.games_to_compare, arena.games_to_exploit),
        )
        users_players |= {name for name in config.players if name not in arena.built_in()}
        genome_sizes[arena.genome] = arena.size
        for warning in answer_warnings(config, loop.scheduler):
            report_ignored(f"In the arm {name!r}: {warning}")
        ignored = ignored_settings(config, loop.scheduler)
        is_used |= {(name, key): key not in ignored for key in changes[name]}
        is_used |= {(None, key): True for key in request.file.tables.evolution if key not in [*overruled, *ignored]}
    if not arms:
        raise next(iter(refusals.values()))
    # One judge for all: an arm would look unbeatable to an exploiter with as poor a genome or budget as its own.
    largest_genome = max(genome_sizes, key=genome_sizes.__getitem__) if len(genome_sizes) > 1 else None
    judge = {
        "judge_genome": arena.with_genome(judging.judge_genome).genome if judging.judge_genome else largest_genome,
        "judge_budget": max(arm.judge_budget for arm in arms.values()),
        "states_judge_budget": judging.judge_budget is not None,
    }
    judged = {name: arms[name].model_copy(update=judge) for name in changes if name in arms}
    design = Design(game=arena.name, arms=judged)
    skipped = {name: str(error) for name, error in refusals.items()}
    return PlannedComparison(Proposal(design, users_players), loop, skipped, is_used)


def propose_for_games(
    games: Mapping[str, GameTerms], methods: Sequence[str], seeds: int, *, in_file: Judging, by_flags: Judging
) -> dict[str, PlannedComparison]:
    """An arm whose parts refuse a game is skipped there. Any other bad setting is still an error."""
    plans = {}
    for name, (request, only_arms, judging) in games.items():
        changes = list_arms(methods, request.file, seeds * len(games), only=only_arms)
        try:
            plans[name] = propose(request, changes, in_file.under(judging).under(by_flags), may_skip=True)
        except InputError as error:
            error.add_note(f"That is in the game {name!r}.")
            raise
    return plans


def report_unused(plans: Iterable[PlannedComparison]) -> None:
    """Warn of the keys that have no effect in any game that they were set for."""
    is_used = defaultdict[tuple[str | None, str], bool](bool)
    for planned in plans:
        for setting, has_effect in planned.is_used.items():
            is_used[setting] |= has_effect
    unused = defaultdict[str | None, list[str]](list)
    for arm, key in (setting for setting, has_effect in is_used.items() if not has_effect):
        unused[arm].append(key)
    for arm, keys in unused.items():
        report_ignored(f"Not used by {'this comparison' if arm is None else f'the arm {arm!r}'}: {', '.join(keys)}.")


def _check_flags(request: Request, changes: Mapping[str, Flat]) -> None:
    """Refuse a flag that would override what an arm sets, since that would compare something other than was asked."""
    flags: dict[str, object] = {"genome": request.flags.genome, "budget": request.flags.budget}
    opponents_flag = "table" if request.tables else "against"
    flags[opponents_flag] = request.tables or request.against
    flag_of_key = {"genome": "genome"} | dict.fromkeys(OPPONENTS, opponents_flag)
    flag_of_key |= dict.fromkeys(("budget", "generations"), "budget")
    for name, changed in changes.items():
        is_own_table = "table" not in opponent_keys(request.file.tables.evolution | changed)
        for key, flag in flag_of_key.items():
            if key in changed and flags[flag] and not (key == "table" and is_own_table):
                raise InputError(
                    f"--{flag} holds for every arm, but the arm {name!r} sets {key}, itself or by the sweep. "
                    f"Leave out --{flag}, or take {key} out of the arms and the sweep."
                )


def _overruled_keys(request: Request) -> list[str]:
    """The keys of the file's [evolution] that the comparison itself decides."""
    tables, flags = request.file.tables, request.flags
    keys = ["seed"] if tables.evolution.get("seed", flags.seed) != flags.seed else []
    if flags.budget:
        keys += STOPPING
    elif not (tables.arms or tables.sweep):  # bare methods always get equal budgets
        keys += ["generations", "patience"]
    return [key for key in keys if key in tables.evolution]


def _without(request: Request, *keys: str) -> Request:
    """The request without these keys of the file's [evolution], and without the tables that only a comparison has."""
    tables = request.file.tables
    evolution = {key: value for key, value in tables.evolution.items() if key not in keys}
    shared = Tables(game=tables.game, evolution=evolution, awareness=tables.awareness)
    return replace(request, file=request.file._replace(tables=shared))


def _configs(shared: Request, changes: Mapping[str, Flat]) -> Iterator[tuple[str, Config]]:
    """The settings of each arm's first run. Arms with opponents come first, since those can tell the game and rules."""
    requests = {name: replace(shared, arm=as_tables(changed)) for name, changed in changes.items()}
    with_opponents = [name for name, request in requests.items() if _plays_opponents(request)]
    if (shared.against or shared.tables) and not with_opponents:
        raise InputError(
            "None of these methods uses --against or --table. Add fixed or pareto, or list opponents under [awareness]."
        )
    game, rules = shared.game, None
    for number, name in enumerate(dict.fromkeys([*with_opponents, *requests])):
        request = replace(requests[name], game=game, implied_rules=rules)
        if with_opponents and name not in with_opponents:
            request = replace(_without(request, *opponent_keys(request.stated().evolution)), against=(), tables=())
        with _naming_the_arm(name, changes[name]):
            config = resolve(request)
        game = config.arena.name
        if number == 0 and not config.stated.game:
            rules = config.tables()["game"]
        yield name, config


def _plays_opponents(request: Request) -> bool:
    stated = request.stated().evolution
    method = stated.get("matchmaking") or stated.get("method")
    if isinstance(method, str):
        return uses_opponents(method)
    return bool(request.against or request.tables or any(map(stated.get, opponent_keys(stated))))


@contextmanager
def _naming_the_arm(name: str, changed: Flat) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.add_note(f"That is in the arm {name!r}.")
        for key, value in changed.items():
            if isinstance(value, Mapping):
                error.add_note(f'If the dot is part of its name, put that in quotes: [arms."{name}.{key}"].')
        raise
