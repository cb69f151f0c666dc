"""Methods of evolution, one a file. A file `two_words.py` defines the method `two-words` as `METHOD`."""

from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from evolution.errors import choose
from evolution.method import Method


def method_names() -> list[str]:
    return [module.name.replace("_", "-") for module in iter_modules(__path__)]


def method_class(name: str) -> type[Method[Any]]:
    module = choose("method", name, method_names()).replace("-", "_")
    method: type[Method[Any]] = import_module(f"{__name__}.{module}").METHOD
    return method
