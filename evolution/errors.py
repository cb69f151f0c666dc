"""Errors for bad input, worded to name the cause, the place and the cure."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

Model = TypeVar("Model", bound=BaseModel)
_MOST_FAULTS = 20


class InputError(ValueError):
    """Something that the user can mend."""


def shorten(text: str, length: int = 80) -> str:
    return text if len(text) <= length else text[: length - 3] + "..."


def suggestion(word: str, options: Iterable[str]) -> str:
    known = {option.casefold(): option for option in options}
    if nearest := get_close_matches(word[:100].casefold(), known, n=1):
        return f"Did you mean {known[nearest[0]]!r}?"
    return f"Choose from: {', '.join(known.values())}." if known else "There are none to choose from."


def choose(kind: str, word: str, options: Iterable[str]) -> str:
    """`word`, if it is one of the options."""
    options = list(options)
    if word not in options:
        raise InputError(f"There is no {kind} {shorten(word)!r}. {suggestion(word, options)}")
    return word


def validated(model: type[Model], data: object, place: str) -> Model:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        faults = error.errors()
        # A list whose entries all failed is also reported as too short.
        faults = [fault for fault in faults if fault["type"] != "too_short"] or faults
        raise InputError("\n".join(f"{place}: {_explain(model, f)}" for f in faults[:_MOST_FAULTS])) from None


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
    if fault["type"] in ("int_type", "float_type", "bool_type") and isinstance(fault["input"], str):
        wanted += ", with no quotes"
    return f"{' '.join(path) or 'the content'} is {shorten(repr(fault['input']))}. {wanted}."


def _keys(model: type[BaseModel], path: tuple[str | int, ...]) -> list[str]:
    for part in path:
        if isinstance(part, str) and part in model.model_fields:
            annotation: Any = model.model_fields[part].annotation
            inner = (kind for kind in (annotation, *get_args(annotation)) if hasattr(kind, "model_fields"))
            model = next(inner, model)
    return [field.alias or name for name, field in model.model_fields.items()]
