"""What a user gave as a PLAYER, sorted once into its form."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from numbers import Real
from pathlib import Path
from typing import Any, cast

import numpy as np

from evolution.core.arrays import Array
from evolution.core.errors import InputError, plain, shorten
from evolution.core.players import Mixture, Player
from evolution.files.disk import parse_json, read_json
from evolution.files.run_folder import Run
from evolution.files.sheets import SHEET_SUFFIXES, read_rows
from evolution.players.cells import CELL_MARK, cell_document
from evolution.players.export_sheets import sheet_document
from evolution.players.user_classes import CLASS_IN_FILE

PlayerSource = str | os.PathLike[str] | Sequence[float] | Array | Player | Mixture | Mapping[str, Any]
PlayerSources = PlayerSource | Sequence[PlayerSource]

_TYPED_GENES = re.compile(r"[\[(]?\s*[-+.\d][^,]*(,.*)?", re.DOTALL)


class Form(Enum):
    OBJECT = auto()  # a Player or a Mixture
    POLICY = auto()  # one of OpenSpiel's
    EXPORT = auto()  # as a mapping, or as JSON text
    EXPORT_FILE = auto()
    RUN = auto()
    CELL = auto()  # of a run's map
    RULE_FILE = auto()
    CLASS = auto()  # FILE.py:Class
    GENES = auto()
    NAME = auto()  # none of those, so it had better be built in


@dataclass(frozen=True, eq=False)
class Source:
    form: Form
    name: str  # what to call the player. For text or a path, it is that text
    given: Any  # a path is kept as text
    typed: str | None = None  # the text as the user gave it, which may be a built-in name. None for a Path or a Run

    @property
    def place(self) -> str:
        """How a message names its document."""
        if self.form is Form.RUN:
            return str(Path(self.name, "result.json"))
        return self.name.capitalize() if self.form in (Form.POLICY, Form.EXPORT) else self.name

    @property
    def is_on_disk(self) -> bool:
        """Whether it names a player that is there: a file, a run or a cell of a run's map."""
        if self.form is Form.CLASS:
            return os.path.isfile(self.name)  # noqa: PTH113
        if self.form is Form.RUN:
            return Path(self.name, "run.json").is_file()
        return self.form in (Form.EXPORT_FILE, Form.RULE_FILE, Form.CELL)

    @cached_property
    def document(self) -> dict[str, Any] | None:
        """The player as JSON, for the forms that have that."""
        match self.form:
            case Form.POLICY:  # OpenSpiel's C++ policies have no `to_dict`
                table = self.given.to_dict() if hasattr(self.given, "to_dict") else self.given.policy_table()
                return cast(dict[str, Any], table)
            case Form.EXPORT:
                return parse_json(self.given, self.place) if isinstance(self.given, str) else plain(self.given)
            case Form.EXPORT_FILE:
                return _read_export(self.name)
            case Form.RUN:
                run = Run(self.name)
                _ = run.manifest  # reading it refuses a run of a newer format
                return run.result.player
            case Form.CELL:
                return cell_document(self.name)
        return None

    @property
    def bare_policy(self) -> dict[str, Any] | None:
        """Probabilities by information state, with nothing that says which game they are for."""
        if self.document is None or "format" in self.document:
            return None
        policy = self.document.get("policy", self.document)
        is_policy = isinstance(policy, dict) and all(isinstance(actions, dict | list) for actions in policy.values())
        return policy if is_policy and policy else None

    def is_same_as(self, other: "Source") -> bool:
        if isinstance(self.given, str) and isinstance(other.given, str):
            return self.given == other.given
        return self.given is other.given


def classify(given: PlayerSource | Source) -> Source:
    match given:
        case Source():
            return given
        case Player():
            return Source(Form.OBJECT, given.name, given)
        case Mixture():
            return Source(Form.OBJECT, "the mixture", given)
    if hasattr(given, "to_dict") or hasattr(given, "policy_table"):
        return Source(Form.POLICY, "the policy", given)
    if isinstance(given, Mapping) or (isinstance(given, str) and given.lstrip().startswith("{")):
        return Source(Form.EXPORT, "the export", given)
    if isinstance(given, str | os.PathLike):
        text = os.fspath(given)
        return Source(_form_of_text(text), text, text, typed=given if isinstance(given, str) else None)
    if isinstance(given, Iterable):
        text = ",".join(map(str, given))
        return Source(Form.GENES if is_typed_genes(text) else Form.NAME, text, given)
    cure = "Give a name, a run, a file, genes, a Player or a Mixture."
    if callable(given):
        cure = "Pass a function to evolution.register as an opponent, and give its name."
    raise InputError(f"{shorten(repr(given))} is not a player. {cure}")


def _form_of_text(text: str) -> Form:
    # Path's own tests raise on overlong names.
    if not text.strip():
        return Form.NAME
    if CLASS_IN_FILE.fullmatch(text):
        return Form.CLASS
    if os.path.isfile(Path(text, "run.json")) or (os.path.isdir(text) and os.sep in text):  # noqa: PTH112, PTH113
        return Form.RUN
    if os.path.isfile(Path(text)):  # noqa: PTH113
        return Form.RULE_FILE if Path(text).suffix.lower() == ".toml" else Form.EXPORT_FILE
    folder = text.rpartition(CELL_MARK)[0]
    if folder and os.path.isfile(Path(folder, "run.json")):  # noqa: PTH113
        return Form.CELL
    return Form.GENES if is_typed_genes(text) else Form.NAME


def is_typed_genes(text: str) -> bool:
    return bool(_TYPED_GENES.fullmatch(text.strip())) and not Path(text).suffix[1:].isalpha()


def _read_export(name: str) -> dict[str, Any]:
    path, suffix = Path(name), Path(name).suffix.lower()
    if path.name == "result.json":
        raise InputError(f"{path} is a run's result. Name its folder, or the champion.json beside it.")
    if suffix in (".txt", ".phhs", ".ranges"):
        raise InputError(f"{path} cannot be a player. Use an export ending in .json or .csv, or a rule file in .toml.")
    return sheet_document(read_rows(path), name) if suffix in SHEET_SUFFIXES else read_json(path)


def as_list(sources: PlayerSources) -> list[PlayerSource]:
    """One player or several, as a list. A list of numbers is one player's genes."""
    sources = plain(sources) if isinstance(sources, np.ndarray) else sources
    is_one = isinstance(sources, str | Mapping) or not isinstance(sources, Iterable)
    listed = [sources] if is_one else list(cast(Iterable[Any], sources))
    return [listed] if any(isinstance(each, Real) for each in listed) else listed  # type: ignore[list-item,return-value]
