"""A digest of a user's code as it stands in memory, with the helpers and values that it reaches.

Source text would not do: it misses a helper or a keyword, and the file may have been edited since it was imported.
"""

import dis
import hashlib
import importlib.util
import os
import random
import re
import sys
import sysconfig
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path, PurePath
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np
from pydantic import BaseModel

_OUR_PACKAGES = ("evolution", "poker")
_STANDARD_LIBRARY = sysconfig.get_path("stdlib")
_ANNOTATORS = ("__annotate__", "__annotate_func__")  # from Python 3.14. Their closure is the class's whole namespace
_ENVIRONMENT_READERS = {"environ", "environb", "getenv", "getenvb", "expandvars"}
_GENERATORS = (random.Random, np.random.Generator, np.random.RandomState)  # their state differs in every process


class CodeDigest:
    """Follows functions, classes and values. Those of a library count by their names alone.

    Attributes:
        value: The digest.
        files: The existing files that the code or its values name.
        code: The user's code that it followed.
    """

    def __init__(self, thing: object, package: str = "") -> None:
        """`package` is followed even if it is installed as a library is."""
        self.files: list[Path] = []
        self.code: set[CodeType] = set()
        self._texts: set[str] = set()
        self._package, self._folder = package, Path()
        self._seen: dict[int, tuple[object, str]] = {}  # holding each object keeps its id from being used again
        self.value = self._of([thing])

    @property
    def variables(self) -> list[str]:
        """If the code reads the environment, the variables there that it names, whole or up to an underscore."""
        names = {name for code in self.code for name in code.co_names}
        if names.isdisjoint(_ENVIRONMENT_READERS) and id(os.environ) not in self._seen:
            return []
        words = {word for text in self._texts for word in re.findall(r"\w+", text) if word.strip("_")}
        starts = tuple(word for word in words if word.endswith("_"))
        ends = tuple(word for word in words if word.startswith("_"))
        return sorted(name for name in os.environ if name in words or name.startswith(starts) or name.endswith(ends))

    def _of(self, thing: Any) -> str:
        if isinstance(thing, str | PurePath):
            return self._text(str(thing))
        if thing is None or type(thing) in (bool, int, float, complex, bytes):
            return repr(thing)
        if id(thing) not in self._seen:
            self._seen[id(thing)] = thing, "itself"
            pieces = [type(thing).__name__, *map(self._of, self._contents(thing))]
            self._seen[id(thing)] = thing, hashlib.sha256(repr(pieces).encode()).hexdigest()
        return self._seen[id(thing)][1]

    def _text(self, text: str) -> str:
        self._texts.add(text)
        if file := next(filter(os.path.isfile, (Path(text), self._folder / text)), None):
            self.files.append(file)
        return repr(text)

    def _contents(self, thing: Any) -> Iterator[Any]:
        if isinstance(thing, FunctionType):
            yield from self._function(thing)
        elif isinstance(thing, type):
            yield from self._class(thing)
        elif isinstance(thing, ModuleType):
            yield thing.__name__
        elif isinstance(thing, partial):
            yield from (thing.func, thing.args, sorted(thing.keywords.items()))
        elif isinstance(thing, MethodType):
            yield from (thing.__func__, thing.__self__)
        elif isinstance(thing, property):
            yield from (thing.fget, thing.fset)
        elif isinstance(thing, cached_property):
            yield thing.func
        elif hasattr(type(thing), "__get__") and hasattr(thing, "__wrapped__"):  # staticmethod, functools.cache, numba
            yield thing.__wrapped__
        elif type(thing) in (list, tuple):
            yield from tuple(thing)
        elif thing is os.environ:  # only its `variables` count
            return
        elif isinstance(thing, Mapping):
            yield from list(thing.items())
        elif isinstance(thing, set | frozenset):
            yield from sorted(map(self._of, list(thing)))
        elif isinstance(thing, np.ndarray) and not thing.dtype.hasobject:
            yield from (thing.dtype.str, thing.shape, hashlib.sha256(thing.tobytes()).digest())
        elif not isinstance(thing, _GENERATORS):
            yield type(thing)
            yield from _state_of(thing)

    def _function(self, function: FunctionType) -> Iterator[Any]:
        scope = function.__globals__
        if self._is_library(scope.get("__name__", ""), scope.get("__file__")):
            yield function.__qualname__
        else:
            outer, self._folder = self._folder, Path(scope.get("__file__") or "").parent
            yield from self._code(function.__code__, scope)
            yield from (function.__defaults__, function.__kwdefaults__, vars(function))
            self._folder = outer
        for cell in function.__closure__ or ():
            with suppress(ValueError):  # a variable that has no value yet
                yield self._as_used(cell.cell_contents, function.__code__.co_names)

    def _code(self, code: CodeType, scope: Mapping[str, Any]) -> Iterator[Any]:
        """Take in a code object's instructions, which hold no comments, docstring or line numbers."""
        self.code.add(code)
        yield code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        for instruction in dis.get_instructions(code):
            name, argument = instruction.opname, instruction.argval
            if isinstance(argument, CodeType):
                yield from self._code(argument, scope)
                continue
            yield f"{name} {'' if 'CONST' in name else argument}"
            if "CONST" in name or name == "KW_NAMES":
                yield code.co_consts[instruction.arg or 0] if instruction.opcode in dis.hasconst else argument
            elif name in ("LOAD_GLOBAL", "LOAD_NAME") and argument in scope and argument != "__file__":
                yield self._as_used(scope[argument], code.co_names)
            elif name == "IMPORT_NAME":
                yield self._imported(argument)

    def _as_used(self, thing: Any, names: Collection[str]) -> Any:
        """A user's module cut down to the names that the code may read from it. Anything else is unchanged."""
        if not isinstance(thing, ModuleType) or self._is_library(thing.__name__, getattr(thing, "__file__", None)):
            return thing
        used = [name for name in names if name in vars(thing)]
        others = [name for name in names if name not in used]
        return {name: self._as_used(vars(thing)[name], others) for name in used}

    def _imported(self, name: str) -> bytes | None:
        """A module that a function imports for itself may not be in memory yet, so its file stands for it."""
        with suppress(ImportError, ValueError, OSError):
            spec = importlib.util.find_spec(name)
            if spec and spec.origin and not self._is_library(name, spec.origin):
                return Path(spec.origin).read_bytes()
        return None

    def _class(self, kind: type) -> Iterator[Any]:
        yield kind.__name__
        if self._is_library(kind.__module__, getattr(sys.modules.get(kind.__module__), "__file__", None)):
            return
        yield kind.__bases__
        for name, member in sorted(vars(kind).items()):
            if name not in _ANNOTATORS and (isinstance(member, FunctionType) or not name.startswith(("__", "_abc_"))):
                yield name, member
        if issubclass(kind, BaseModel):
            yield {name: (field.default, field.default_factory) for name, field in kind.model_fields.items()}

    def _is_library(self, module: str, file: str | None) -> bool:
        package = module.partition(".")[0]
        if package in (*_OUR_PACKAGES, self._package):
            return package in _OUR_PACKAGES
        if file in (None, "built-in", "frozen"):
            return package in sys.stdlib_module_names
        return is_in_a_library(str(file))


def is_in_a_library(path: str) -> bool:
    return path.startswith(_STANDARD_LIBRARY) or bool({"site-packages", "dist-packages"} & {*Path(path).parts})


def _state_of(thing: object) -> list[Any]:
    """What pickle would keep of it. Of a lock or an open file, nothing."""
    try:
        state = thing.__reduce_ex__(4)
        if isinstance(state, str):
            return [state]
        return [list(part) if isinstance(part, Iterator) else part for part in state]
    except Exception:
        return []
