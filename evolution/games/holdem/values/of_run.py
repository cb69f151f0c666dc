"""A run's values: fitted once, and kept in its folder for as long as nothing behind them changes."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel

from evolution.core.arena import Arena
from evolution.core.blas import one_blas_thread
from evolution.core.errors import InputError, validated
from evolution.core.players import Opposition, Player, Script
from evolution.core.progress import OnProgress
from evolution.core.seeds import Seed
from evolution.files.disk import MAX_BYTES, read_bytes, to_json, write_text
from evolution.files.run_folder import Run
from evolution.games.holdem.genomes.genome import engine_player
from evolution.games.holdem.text.structure_sheet import TypedStructure
from evolution.games.holdem.values.accuracy import Accuracy, measure_accuracy
from evolution.games.holdem.values.contest import Contest
from evolution.games.holdem.values.fitting import fit_values
from evolution.games.holdem.values.model import StackValues
from evolution.games.holdem.values.soundness import loss_a_hand
from evolution.play.seating import lineups_to_draw
from evolution.players.loading import load_players
from evolution.runs.config import Plan
from evolution.runs.digests import current_digests
from evolution.runs.launching import stored_opposition
from poker import holdem
from poker.holdem.engine.structure import Structure

FILE, _LOCK = "fitted-values.json", ".values-lock"
METHOD = 1  # raise it with any change to the features, the network or the fit, so that stored values are fitted again
EFFORT = 1.0
_PLAYING_PARTS = "the genome ", "the opponent "
_FITTING_SHARE = 0.88  # of the time. The rest measures the error
_SECONDS_BETWEEN_TRIES = 0.5


class _Document(BaseModel):
    format: int = 1
    digest: str
    accuracy: Accuracy
    scale: float
    layers: list[list[list[float]]]


class RunValues(NamedTuple):
    fitted: StackValues
    accuracy: Accuracy
    is_stored: bool


class ValuedRun:
    """A finished run of Hold'em, as a source of values. Making one is quick, but `values` may have to fit them."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.run = run = Run(path)
        manifest, place = run.manifest, str(run.path / "run.json")
        if manifest.game != "holdem":
            raise InputError(f"{run.path} is a run of {manifest.game}. --values needs a run of Hold'em.")
        if not run.is_finished:
            _ = run.result  # which says how to finish it
        self.structure = validated(TypedStructure, manifest.config["game"], place)
        self._plan = Plan.of(manifest.config["evolution"], place)

    @property
    def field(self) -> list[str]:
        """Whom it was trained against. Empty, if it played its own kind."""
        return self._plan.opponent_names

    @property
    def seed(self) -> Seed:
        return Seed(self._plan.seed) / "values"

    def values(self, progress: OnProgress) -> RunValues:
        digest = self._digest()
        if found := self._stored(digest) or _unstored.get(digest):
            return found
        with _only_fitter(self.run.path / _LOCK, progress), one_blas_thread():
            return self._stored(digest) or self._fit(digest, progress)

    def loss_a_hand(self) -> float:
        """What its player gives up among its own copies, as `soundness` measures it."""
        if (digest := self._digest()) not in _losses:
            _losses[digest] = loss_a_hand(self.contest(), self.seed / "soundness").mean
        return _losses[digest]

    def _digest(self) -> str:
        """A digest of the player, the structure, the field, any user's code among them, and the method of fitting."""
        files = [read_bytes(self.run.path / name, MAX_BYTES[".json"]) for name in ("run.json", "result.json")]
        digests = current_digests(self.run.manifest)
        code = [digest for name, digest in digests.items() if name.startswith(_PLAYING_PARTS)]
        behind = [METHOD, EFFORT, holdem.RULES_VERSION, code]
        return hashlib.sha256(b"".join([*files, json.dumps(behind).encode()])).hexdigest()

    def _stored(self, digest: str) -> RunValues | None:
        """The values in the run's folder, or None if their file is missing, damaged or outdated."""
        with suppress(ValueError):
            return _parsed(read_bytes(self.run.path / FILE, MAX_BYTES[".json"]), self.structure, digest)
        return None

    def _fit(self, digest: str, progress: OnProgress) -> RunValues:
        what = f"Fitting the values of {self.run.path}, once"
        progress(what, None)
        contest, seed = self.contest(), self.seed
        if self._digest() != digest:
            raise InputError(f"{self.run.path} changed while it was being read. Repeat the command.")
        jobs = 1 if contest.calls_python else None
        fitted = fit_values(contest, seed, lambda done: progress(what, done * _FITTING_SHARE), effort=EFFORT, jobs=jobs)
        progress("Measuring their error on fresh tournaments", _FITTING_SHARE)
        accuracy = measure_accuracy(contest, fitted, seed / "fresh", effort=EFFORT, jobs=jobs)
        layers = [[[float(str(weight)) for weight in row] for row in layer] for layer in fitted.layers]  # few digits
        document = _Document(digest=_sealed(digest, fitted), accuracy=accuracy, scale=fitted.scale, layers=layers)
        try:
            write_text(self.run.path / FILE, to_json(document.model_dump(mode="json")))
        except OSError:
            return _unstored.setdefault(digest, RunValues(fitted, accuracy, is_stored=False))
        return RunValues(fitted, accuracy, is_stored=True)

    def contest(self) -> Contest:
        loaded = load_players([self.run.path.absolute()])
        return self.contest_in(loaded.arena, loaded.hero)

    def contest_in(self, arena: Arena, hero: Player) -> Contest:
        """The run's player, as loaded in this arena, among its field or its own copies."""
        strategies, lineups, chances = [hero.strategy], np.zeros((1, arena.settings.seats), int), np.ones(1)
        if self.field:
            field, home = self._opposition(), type(arena)(self.structure)
            others, chances = lineups_to_draw(arena, field)
            is_at_home = arena.settings == self.structure
            strategies += [(player if is_at_home else arena.receive(player, home)).strategy for player in field.players]
            lineups = np.insert(others + 1, 0, 0, axis=1)
        calls_python = any(isinstance(strategy, Script) and strategy.is_python for strategy in strategies)
        players = [engine_player(arena, strategy) for strategy in strategies]
        return Contest(arena.settings, players, lineups, chances, calls_python)

    def _opposition(self) -> Opposition:
        """The run's field, seated as it was in training."""
        parts = [stored_opposition(self.run, name) for name in self.field]
        if weights := self._plan.table_weights:
            return Opposition.drawn(parts, list(weights.values()))
        tables = parts if self._plan.matchmaking == "pareto" else [Opposition.joined(parts)]
        return Opposition.drawn(tables, [1.0] * len(tables))


_losses: dict[str, float] = {}  # by digest, for a program that asks about many spots
_unstored: dict[str, RunValues] = {}  # by digest: those whose folder could not be written to


@lru_cache(maxsize=8)  # reading the weights takes as long as solving a small table
def _parsed(content: bytes, structure: Structure, digest: str) -> RunValues | None:
    document = _Document.model_validate_json(content)
    fitted = StackValues(structure, [np.array(layer, np.float32) for layer in document.layers], document.scale)
    return RunValues(fitted, document.accuracy, is_stored=True) if document.digest == _sealed(digest, fitted) else None


def _sealed(digest: str, fitted: StackValues) -> str:
    """A digest that also covers the fitted weights, so that damage to them shows."""
    weights = [repr((fitted.scale, layer.shape)).encode() + layer.tobytes() for layer in fitted.layers]
    return hashlib.sha256(b"".join([digest.encode(), *weights])).hexdigest()


@contextmanager
def _only_fitter(path: Path, progress: OnProgress) -> Iterator[None]:
    """Wait for any other command that is fitting. Where no lock can be made, each fits for itself, to the same result."""
    from filelock import FileLock, Timeout  # slow to import

    with ExitStack() as held:
        while True:
            try:
                held.enter_context(FileLock(path).acquire(timeout=_SECONDS_BETWEEN_TRIES))
            except Timeout:
                progress("Waiting for another command that is fitting these values", None)
                continue
            except (OSError, NotImplementedError):
                pass
            break
        yield
