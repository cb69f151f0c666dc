"""Telling whether numba is compiling one of our kernels, without importing numba for a command that needs none."""

import sys
from functools import cache
from typing import Any

_OUR_PACKAGES = (
    "poker.",
    "evolution.",
)  # their kernels are kept on disk. A user's rules may be compiled at every start


def is_compiling() -> bool:
    """It sees only compiling that began after an earlier call, so call it often."""
    is_imported = hasattr(sys.modules.get("numba.core.event"), "register")
    return is_imported and bool(_under_way())


@cache
def _under_way() -> list[object]:
    event: Any = sys.modules["numba.core.event"]
    under_way: list[object] = []

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, started: Any) -> None:
            if started.data["dispatcher"].py_func.__module__.startswith(_OUR_PACKAGES):
                under_way.append(started.data["dispatcher"])

        def on_end(self, ended: Any) -> None:
            if ended.data["dispatcher"] in under_way:
                under_way.remove(ended.data["dispatcher"])

    event.register("numba:compile", Listener())
    return under_way
