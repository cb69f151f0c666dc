"""What all public functions do with their arguments."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

import numpy as np

from evolution.core.blas import one_blas_thread
from evolution.core.errors import InputError, shorten
from evolution.core.memory import explaining_lack_of_memory
from evolution.files.inputs import guarding_inputs

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")


def public(function: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
    """Wrap a public function: NumPy's numbers pass as numbers, and a `progress` that cannot be called is refused.

    BLAS has one thread for the length of the call, as it has on every worker. No output replaces an input.
    """

    @wraps(function)
    def checked(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Returned:
        numbers = {name: value.item() for name, value in keywords.items() if isinstance(value, np.generic)}
        if (progress := keywords.get("progress")) is not None and not callable(progress):
            raise InputError(f"progress is {shorten(repr(progress))}. Give a function, or leave it out.")
        with one_blas_thread(), guarding_inputs(), explaining_lack_of_memory():
            return function(*arguments, **keywords | numbers)  # type: ignore[arg-type]

    return checked
