"""What lies behind a run that its settings do not show: a user's parts, and the files and variables they read."""

import hashlib
import os
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from evolution.core.registry import find_part, is_users_part, make_arena
from evolution.core.settings import Settings, keys_of
from evolution.files.run_records import Manifest
from evolution.runs.code_digest import CodeDigest
from evolution.runs.opened_files import WRITTEN, digest_of_path

Digests = dict[str, str]  # by what a message calls the thing, such as "the mutation creep"
Openings = Collection[tuple[str, str]]  # each path that the parts opened in play, with its digest then
_KIND_OF_SETTING = {
    "method": "method",
    "matchmaking": "matchmaking",
    "optimiser": "optimiser",
    "answer": "answer",
    "meta_solver": "meta-solver",
    "genome": "genome",
    "crossover_operator": "crossover",
    "mutation_operator": "mutation",
    "selection": "selection",
}
_FILE, _VARIABLE, _PYTHON = "the file ", "the environment variable ", "the version of Python"
_HAS_EVERY_INPUT = "the record of inputs"  # up to release 0.3, only a game's files were recorded
_before_playing: dict[str, str] = {}  # a part's digest after it has played, and what that was before


class UsersPart(NamedTuple):
    kind: str
    name: str

    def __str__(self) -> str:
        return f"the {self.kind} {self.name}"

    @property
    def package(self) -> str:
        part = find_part(*self)
        module = getattr(part.func if isinstance(part, partial) else part, "__module__", None) or ""
        return module.partition(".")[0]

    def digest(self) -> CodeDigest:
        return CodeDigest(find_part(*self), self.package)


def users_parts(manifest: Manifest) -> list[UsersPart]:
    """The parts that the run names, and that are registered here but are not evopoker's."""
    named: list[tuple[str, object]] = [("game", manifest.game)]
    named += [(kind, table.get(key)) for table in manifest.evolution_tables for key, kind in _KIND_OF_SETTING.items()]
    named += [("environment", manifest.config["game"].get("name"))]
    named += [("measure", name) for name in manifest.display.measures]
    for documents in manifest.players.values():
        for document in documents:
            named += [("genome", document.get("genome")), ("opponent", document.get("script", {}).get("opponent"))]
    parts = (UsersPart(kind, name) for kind, name in named if isinstance(name, str))
    return [part for part in dict.fromkeys(parts) if is_users_part(*part)]


def current_digests(manifest: Manifest) -> Digests:
    """The digests of the user's parts, files and variables that the run would play with now."""
    digests: Digests = {}
    for part in users_parts(manifest):
        code = part.digest()
        digests[str(part)] = _before_playing.get(code.value, code.value)
        if part.kind == "game":
            loaded = CodeDigest(vars(make_arena(part.name, manifest.config["game"])), part.package)
            digests |= _file_digests([*code.files, *loaded.files], "") | {f"what {part} loads": loaded.value}
        else:
            digests |= _file_digests([*code.files, *_files_in_settings(part, manifest)], f" of {part}")
        for name in code.variables:
            digests[_VARIABLE + name] = hashlib.sha256(os.fsencode(os.environ[name])).hexdigest()
    if digests:  # each version compiles the same code to other instructions
        digests[_PYTHON] = f"{sys.version_info.major}.{sys.version_info.minor}"
        digests[_HAS_EVERY_INPUT] = "whole"
    return digests


def _file_digests(files: Iterable[Path], owner: str) -> Digests:
    """Each file's digest, under its name without its folder, so that a project can be moved."""
    digests: Digests = {}
    for file in dict.fromkeys(files):
        name = _FILE + file.name + owner
        digests[name] = digests.get(name, "") + digest_of_path(file)  # two may share a name
    return digests


def _files_in_settings(part: UsersPart, manifest: Manifest) -> list[Path]:
    model = getattr(find_part(*part), "settings_model", Settings)
    return CodeDigest([table.get(key) for table in manifest.evolution_tables for key in keys_of(model)]).files


def changed(stored: Mapping[str, str], current: Mapping[str, str], opened: Openings = ()) -> list[str]:
    """What differs, in words. A file that a part writes, such as a log, does not count."""
    if stored and current and stored.get(_PYTHON) != current.get(_PYTHON):
        return [_PYTHON]
    ignored = {_PYTHON, _HAS_EVERY_INPUT, *unrecorded(stored, current)}
    names = [name for name in {**stored, **current} if name not in ignored]
    differing = [name for name in names if stored.get(name) != current.get(name)]
    named = set(map(_without_owner, differing))
    for path, digest in sorted(opened):
        if _FILE + Path(path).name not in named and digest != WRITTEN and digest_of_path(Path(path)) != digest:
            differing.append(f"the folder {path}" if Path(path).is_dir() else _FILE + path)
    return _not_written(dict.fromkeys(differing), opened)


def _without_owner(name: str) -> str:
    return name.partition(" of the ")[0]


def _not_written(names: Iterable[str], opened: Openings) -> list[str]:
    written = {_FILE + name for path, digest in opened if digest == WRITTEN for name in (path, Path(path).name)}
    return [name for name in names if _without_owner(name) not in written]


def inputs_of(manifest: Manifest) -> Digests:
    """The digests of everything that a stored run played with."""
    opened = manifest.opened or {}
    digests = (manifest.digests or {}) | {_FILE + path: digest for path, digest in opened.items()}
    return {name: digests[name] for name in _not_written(digests, opened.items()) if name != _HAS_EVERY_INPUT}


def unrecorded(stored: Mapping[str, str], current: Mapping[str, str]) -> list[str]:
    """The files and variables that an earlier release took no digest of."""
    if has_every_input(stored):
        return []
    return [name for name in current if name.startswith((_FILE, _VARIABLE)) and name not in stored]


def has_every_input(digests: Mapping[str, str] | None) -> bool:
    """Whether these digests were recorded with the files and environment variables of every part."""
    return digests is not None and (not digests or _HAS_EVERY_INPUT in digests)


def changed_since(manifest: Manifest) -> list[str]:
    """What has changed since a stored run began. Its method does not count, since the run stores all its settings."""
    if manifest.digests is None:
        return []
    differing = changed(manifest.digests, current_digests(manifest), (manifest.opened or {}).items())
    return [name for name in differing if not name.startswith("the method ")]


def in_words(names: Sequence[str]) -> str:
    return f"{' and '.join(names)} {'has' if len(names) == 1 else 'have'} changed"


@contextmanager
def ignoring_changes_by_play(manifests: Iterable[Manifest]) -> Iterator[None]:
    """What parts change by playing, such as a cache or a count of calls, is not taken for an edit afterwards."""
    before = {part: part.digest().value for part in {part for each in manifests for part in users_parts(each)}}
    try:
        yield
    finally:
        for part, digest in before.items():
            _before_playing.setdefault(part.digest().value, _before_playing.get(digest, digest))
