"""Making a user's own part known by name."""

import inspect
import re
from functools import partial
from typing import Any, TypeVar, cast

from pydantic import BaseModel

from evolution.analysis import measures
from evolution.core.errors import InputError, shorten
from evolution.core.registry import add_part
from evolution.core.settings import Settings, keys_of
from evolution.runs.config import YIELDING_KEYS, Plan
from evolution.search import meta_solvers, operators
from evolution.search.method import Method
from evolution.search.parts import Answer, Matchmaking, Optimiser, Part

Thing = TypeVar("Thing")
_ARGUMENTS = {
    "crossover": ("first", "second"),
    "mutation": ("child",),
    "selection": ("population", "count"),
    "opponent": ("situation",),
    "meta-solver": ("game",),
    "measure": ("genomes",),
    "environment": (),
}
_EXTRAS = {"opponent": (), "environment": (), "meta-solver": meta_solvers.EXTRAS, "measure": measures.EXTRAS}
_NAME = re.compile(r"\w[\w .+-]*")


def register(arena: Thing = None, kind: str | None = None, *, name: str | None = None, **options: Any) -> Thing:  # type: ignore[assignment]
    """Make a part known by its name in this process, with no installing. It also works as a decorator.

    Args:
        arena: The part: a `Method`, a function, or a subclass of `Arena`, `Optimiser`, `Matchmaking`, `Answer`,
            `HoldemGenome` or `FunctionGenome`.
        kind: For a function, "crossover", "mutation", "selection", "opponent", "meta-solver", "measure" or, for one
            that makes a PettingZoo environment, "environment".
        name: For a function, a name other than its own.
        **options: Keyword arguments that the function is always given, as in DEAP's toolbox.

    Returns:
        The part, unchanged.

    Raises:
        InputError: It is no part, lacks a name or a method, or cannot be called as its kind is.

    Example:
        >>> from deap import tools
        >>> _ = register(tools.mutShuffleIndexes, kind="mutation", name="shuffle", indpb=0.1)
        >>> config = {"evolution": {"mutation_operator": "shuffle"}}
        >>> evolve("kuhn", config=config, generations=2, plots=None).result.generations
        2
    """
    if arena is None and kind is not None:
        return cast(Thing, partial(register, kind=kind, name=name, **options))
    declared_kind = getattr(arena, "part_kind", None)
    if declared_kind is None:
        _register_function(arena, kind, name or getattr(arena, "__name__", None), options)
    elif name or options or kind not in (None, declared_kind):
        raise InputError(
            f"{_called(arena)} is a {declared_kind} and carries its own name. Register it with no other argument."
        )
    else:
        add_part(declared_kind, _checked_name(arena, getattr(arena, "name", None)), _checked_part(arena, declared_kind))
    return arena


def _called(thing: object) -> str:
    return shorten(getattr(thing, "__name__", None) or repr(thing))


def _checked_name(thing: object, name: object) -> str:
    if not (isinstance(name, str) and name):
        raise InputError(f'{_called(thing)} has no name. Give it one, such as name = "my-idea".')
    return name


def _checked_part(part: Any, kind: str) -> Any:
    if isinstance(part, Method):
        return part
    if not isinstance(part, type):
        raise InputError(f"Register the {kind}'s class, {type(part).__name__}, and not an instance of it.")
    if missing := sorted(getattr(part, "__abstractmethods__", ())):
        raise InputError(f"The {kind} {part.__name__} has no {' or '.join(missing)}. Add that method.")
    for base in (Optimiser, Matchmaking, Answer):
        for method in base.__abstractmethods__ if issubclass(part, base) else ():
            wanted = list(inspect.signature(getattr(base, method)).parameters)
            try:
                inspect.signature(getattr(part, method)).bind(*wanted)
            except TypeError:
                raise InputError(
                    f"{part.__name__}.{method} is called with ({', '.join(wanted)}). Give it those parameters."
                ) from None
    model = getattr(part, "settings_model", Settings)
    if not (isinstance(model, type) and issubclass(model, BaseModel)):
        raise InputError(
            f"The settings_model of {part.__name__} is {shorten(repr(model))}. Make it a subclass of Settings."
        )
    if issubclass(part, Part) and (taken := sorted(set(keys_of(model)) & set(keys_of(Plan)) - set(YIELDING_KEYS))):
        raise InputError(f"The {kind} {part.__name__} has the setting {taken[0]!r}, which is the run's own. Rename it.")
    return part


def _register_function(function: Any, kind: str | None, name: str | None, options: dict[str, Any]) -> None:
    if not callable(function) or (kind is None and isinstance(function, type)):
        raise InputError(
            f"{_called(function)} is not a part. Register a Method, a function with its kind, or a subclass of "
            "Arena, SimpleArena, Optimiser, Matchmaking, Answer, HoldemGenome or FunctionGenome."
        )
    if kind not in _ARGUMENTS:
        raise InputError(
            f"Say what the function {_called(function)} is, with kind= and one of: {', '.join(_ARGUMENTS)}."
        )
    if not _NAME.fullmatch(name or ""):
        raise InputError(f'The {kind} {_called(function)} needs a name. Give one, such as name="my-idea".')
    signature = inspect.signature(function)
    later = list(signature.parameters)[len(_ARGUMENTS[kind]) :]
    extras = {extra: None for extra in _EXTRAS.get(kind, operators.EXTRAS) if extra in later}
    try:
        signature.bind(*_ARGUMENTS[kind], **extras | options)
    except TypeError as error:
        raise InputError(
            f"A {kind} is called with ({', '.join(_ARGUMENTS[kind])}), and {_called(function)} cannot be: {error}. "
            "Give any other arguments to register, by keyword."
        ) from None
    add_part(kind, str(name), partial(function, **options) if options else function)
