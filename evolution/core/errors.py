"""Errors for bad input, worded to name the cause, the place and the cure."""

import re
import warnings
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar, get_args

import numpy as np
from pydantic import BaseModel, ValidationError

from evolution.core.settings import keys_of
from evolution.core.text import quoted

Model = TypeVar("Model", bound=BaseModel)
_MOST_FAULTS = 20


class InputError(ValueError):
    """Something that the user can mend. The message names the cause, the place and the cure.

    What a game's own rules forbid is a `ValueError` too, so catch that to catch both.

    Example:
        >>> try:
        ...     export("setled")
        ... except InputError as error:
        ...     print(str(error)[:59])
        There is no holdem player 'setled'. Did you mean 'settled'?
    """

    is_bad_input = True


class MissingPartError(InputError):
    """A game or another part that is neither registered nor installed."""


class IgnoredSettingWarning(UserWarning):
    """A setting was given that will have no effect."""


def report_ignored(text: str) -> None:
    warnings.warn(text, IgnoredSettingWarning, stacklevel=2)


def shorten(text: str, length: int = 80) -> str:
    text = re.sub(r"\s*\n\s*", " ", text)
    return text if len(text) <= length else text[: length - 3] + "..."


def nearest_word(word: str, options: Iterable[str]) -> str | None:
    known = {option.casefold(): option for option in options}
    nearest = get_close_matches(word[:100].casefold(), known, n=1)
    return known[nearest[0]] if nearest else None


def suggestion(word: str, options: Iterable[str]) -> str:
    options = list(options)
    if nearest := nearest_word(word, options):
        return f"Did you mean {nearest!r}?"
    return f"Choose from: {', '.join(options)}." if options else "There are none to choose from."


def choose(kind: str, word: str, options: Iterable[str]) -> str:
    """`word`, if it is one of the options."""
    options = list(options)
    if word not in options:
        raise InputError(f"There is no {kind} {shorten(word)!r}. {suggestion(word, options)}")
    return word


def plain(value: Any) -> Any:
    """NumPy's numbers and arrays as Python's, also inside lists and mappings."""
    if isinstance(value, Mapping):
        return {key: plain(inner) for key, inner in value.items()}
    if type(value) in (list, tuple):
        return type(value)(map(plain, value))
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else value


def validated(model: type[Model], data: object, place: str, *, is_typed: bool = False) -> Model:
    """Check data against a model. `is_typed` marks what a user has just typed, which may be checked more strictly."""
    try:
        return model.model_validate(plain(data), context={"is_typed": is_typed})
    except ValidationError as error:
        faults = error.errors()
        # A list whose entries all failed is also reported as too short.
        faults = [fault for fault in faults if fault["type"] != "too_short"] or faults
        raise InputError("\n".join(f"{place}: {_explain(model, fault)}" for fault in faults[:_MOST_FAULTS])) from None


def _explain(model: type[BaseModel], fault: Mapping[str, Any]) -> str:
    path = [f"#{part + 1}" if isinstance(part, int) else part for part in fault["loc"]]
    if fault["type"] == "extra_forbidden":
        cure = suggestion(path[-1], _keys(model, fault["loc"][:-1]))
        return f"{' '.join([*path[:-1], ''])}has no setting {shorten(path[-1])!r}. {cure}"
    if fault["type"] == "missing":
        return f"{' '.join(path)} is missing. Add it."
    if fault["type"] == "value_error":
        return ": ".join([*filter(None, [" ".join(path)]), str(fault["ctx"]["error"]).rstrip(".")]) + "."
    wanted = fault["msg"].replace("Input", "It").replace("Tuple", "It").replace("tuple", "list")
    wanted = wanted.replace(" after validation", "").partition(" or instance of")[0]
    if fault["type"] == "string_type" and callable(fault["input"]):
        wanted += ": register it, and give its name"
    if fault["type"] in ("int_type", "float_type", "bool_type") and isinstance(fault["input"], str):
        wanted += ", with no quotes"
    return f"{' '.join(path) or 'the content'} is {shorten(repr(fault['input']))}. {wanted}."


def _keys(model: type[BaseModel], path: tuple[str | int, ...]) -> list[str]:
    for part in path:
        if isinstance(part, str) and part in model.model_fields:
            annotation: Any = model.model_fields[part].annotation
            inner = (kind for kind in (annotation, *get_args(annotation)) if hasattr(kind, "model_fields"))
            model = next(inner, model)
    return keys_of(model)


def resume_command(run: Path) -> str:
    """The command that resumes a run, quoted so that it can be pasted."""
    return "evopoker resume " + quoted(("./" if str(run).startswith("-") else "") + str(run))
