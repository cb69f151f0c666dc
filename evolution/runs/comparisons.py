"""A comparison's folder: its design, and a run for each arm and seed. A stored design wins over today's defaults."""

import glob
import hashlib
import itertools
import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel

from evolution.core.errors import InputError, validated
from evolution.core.registry import find_part
from evolution.files import migrations
from evolution.files.config_file import ConfigFile, Tables
from evolution.files.disk import read_versioned, to_json, write_text
from evolution.files.kept_files import KeepsFiles
from evolution.files.outputs import start_record
from evolution.files.run_folder import Run
from evolution.files.run_records import FORMAT as RUN_FORMAT
from evolution.files.run_records import Manifest
from evolution.files.run_writer import check_unused, locked
from evolution.runs.arms import Flat, flattened, shown
from evolution.runs.config import STOPPING, restore
from evolution.runs.digests import changed, has_every_input, in_words, unrecorded, users_parts
from evolution.runs.judgements import Judge

FORMAT = 2
_PLAYING_KEYS = ("genes", "mixture", "script")


class Arm(BaseModel):
    stated: dict[str, Any]  # what the command said, flat
    manifest: Manifest  # of its first seed's run
    judge_budget: int
    states_judge_budget: bool = False
    judge_genome: str | None = None  # the exploiter's, if it is stated or the arms' own genomes differ

    @property
    def settings(self) -> Flat:
        return {key: value for key, value in flattened(self.manifest.config).items() if key != "seed"}

    @property
    def judge(self) -> Judge:
        return Judge(self.judge_budget, self.judge_genome)

    def manifest_for(self, seed: int) -> Manifest:
        config = self.manifest.config | {"evolution": self.manifest.config["evolution"] | {"seed": seed}}
        return self.manifest.model_copy(update={"format": RUN_FORMAT, "config": config})


class Design(BaseModel):
    """What terms.json holds."""

    format: int = FORMAT
    game: str
    arms: dict[str, Arm]


class Proposal(NamedTuple):
    """What a command asks for, under today's defaults."""

    design: Design
    users_players: Collection[str]  # the names that are not built in


class Opened(NamedTuple):
    design: Design
    unchecked: list[str]  # a user's parts and files, of which arms that have runs keep no digest


def run_of(folder: Path, arm: str, seed: int) -> Run:
    return Run(folder / f"{file_stem(arm)}-{seed}")


def file_stem(name: str) -> str:
    """A name that a file system would not keep apart from another gets a hash."""
    readable = re.sub(r"[^a-z0-9=._-]+", "_", name.lower())[:80].lstrip(".")
    is_faithful = readable.replace("_", ", ") == name or (readable == name and "_" not in name)
    return readable if is_faithful else f"{readable}_{digest_of(name)[:6]}"


def digest_of(document: object) -> str:
    return hashlib.sha256(json.dumps(document, sort_keys=True).encode()).hexdigest()


def default_folder(proposal: Proposal) -> Path:
    """An earlier comparison that this one repeats or extends, or else a new folder."""
    game = proposal.design.game
    for marker in sorted(Path("runs").glob(f"compare-{glob.escape(game)}-*/terms.json")):
        with suppress(InputError):
            if is_extended_by(marker.parent, proposal):
                return marker.parent
    return unused_folder(f"compare-{game}", proposal.design.model_dump(mode="json"), "terms.json")


def unused_folder(stem: str, design: object, marker: str) -> Path:
    """A folder under `runs/` with no `marker`, named after the design. An edited file can leave that name the same."""
    return free_folder(f"{stem}-{digest_of(design)[:8]}", marker)


def free_folder(name: str, marker: str = "") -> Path:
    """The first of runs/NAME, runs/NAME-2... that holds no `marker` or, if none is given, that does not exist."""
    names = itertools.chain([name], (f"{name}-{number}" for number in itertools.count(2)))
    return next(folder for name in names if not ((folder := Path("runs", name)) / marker).exists())


def is_extended_by(folder: Path, proposal: Proposal) -> bool:
    """Whether the comparison in this folder is a part of the one asked for."""
    return not _conflict(folder, _read_design(folder, proposal), proposal)


@contextmanager
def opened(folder: Path, proposal: Proposal) -> Iterator[Opened]:
    """The design to play under: the stored arms as they were stored, and any new ones."""
    marker, asked = folder / "terms.json", proposal.design
    if not marker.exists():
        check_unused(folder)
    with locked(folder):
        stored = _read_design(folder, proposal) if marker.exists() else Design(game=asked.game, arms={})
        if conflict := _conflict(folder, stored, proposal):
            raise InputError(
                f"{folder} holds a comparison on other terms: {conflict}. Its runs are kept. "
                "Choose another --out, or go back to its terms."
            )
        played = _played(folder, stored)
        for name, runs in played.items():
            _check_runs(runs, stored.arms[name], name)
        design = _joined(stored, asked, played)
        unchecked = [each for name in played for each in _unchecked(stored.arms[name], asked.arms[name])]
        if design != stored:
            write_text(marker, to_json(design.model_dump(mode="json")))
        start_record(folder)
        yield Opened(design, list(dict.fromkeys(unchecked)))


def _unchecked(old: Arm, new: Arm) -> list[str]:
    if old.manifest.digests is None:
        return list(map(str, users_parts(old.manifest)))
    return unrecorded(old.manifest.digests, new.manifest.digests or {})


def _joined(stored: Design, asked: Design, played: Collection[str]) -> Design:
    """The stored and the new arms. An arm that lacks digests, or has played nothing, takes today's digests.

    A new arm takes the judge of the stored ones.
    """
    arms = {}
    for name, new in asked.arms.items():
        old = stored.arms.get(name)
        if old is None:
            arms[name] = new.model_copy(update={"judge_budget": next(iter(stored.arms.values()), new).judge_budget})
        elif name not in played and _changed_parts(old, new):
            arms[name] = old.model_copy(update={"manifest": new.manifest})
        elif not has_every_input(old.manifest.digests):
            config = old.manifest.config | {"game": new.manifest.config["game"] | old.manifest.config["game"]}
            manifest = old.manifest.model_copy(update={"digests": new.manifest.digests, "config": config})
            arms[name] = old.model_copy(update={"manifest": manifest})
        else:
            arms[name] = old
    return Design(game=asked.game, arms=arms)


def _check_runs(runs: Sequence[Run], arm: Arm, name: str) -> None:
    """A run that was resumed by itself may no longer be what its arm says."""
    for run in runs:
        manifest, wanted = Run(run).manifest, arm.settings  # by a copy, or thousands would stay in memory
        found = flattened(manifest.config)
        keys = [key for key in dict.fromkeys([*STOPPING, *wanted]) if key in STOPPING or key in found]
        differing = [key for key in keys if found.get(key) != wanted.get(key)]
        faults = [f"its {key} is {shown(found.get(key))}, and not {shown(wanted.get(key))}" for key in differing]
        if manifest.changes:
            faults.append("it went on with changed parts")
        if faults:
            raise InputError(
                f"{run.path} is no longer a run of the arm {name!r}, since it was resumed on other terms: {faults[0]}. "
                f"Move it out of {run.path.parent} and repeat this command, which then plays that seed again."
            )


def _played(folder: Path, stored: Design) -> dict[str, list[Run]]:
    """The runs that have a generation, of the arms that have any."""
    begun = _runs_by_arm(folder, stored.arms)
    runs_of = {name: [run for run in runs if run.is_finished or run.generations] for name, runs in begun.items()}
    return {name: runs for name, runs in runs_of.items() if runs}


def read_arms(folder: Path) -> dict[str, list[Run]]:
    """Each arm's runs that have begun, by seed."""
    return _runs_by_arm(folder, migrations.arm_names(read_versioned(folder / "terms.json", FORMAT)))


def _runs_by_arm(folder: Path, arms: Iterable[str]) -> dict[str, list[Run]]:
    seeds = defaultdict[str, list[int]](list)
    for marker in folder.glob("*/run.json"):
        stem, _, seed = marker.parent.name.rpartition("-")
        if seed.isdecimal():
            seeds[stem].append(int(seed))
    return {arm: [run_of(folder, arm, seed) for seed in sorted(seeds[file_stem(arm)])] for arm in arms}


def _read_design(folder: Path, proposal: Proposal) -> Design:
    path = folder / "terms.json"

    def manifest_of(arm: str) -> dict[str, Any]:
        """The manifest of the arm's first run or, if no run has begun, the one that it would get today."""
        runs, asked = _runs_by_arm(folder, [arm])[arm], proposal.design.arms
        source = runs[0] if runs else asked.get(arm) or next(iter(asked.values()))
        return source.manifest.model_dump()

    return validated(Design, migrations.terms(read_versioned(path, FORMAT), manifest_of), str(path))


def _conflict(folder: Path, stored: Design, proposal: Proposal) -> str | None:
    """Why the stored comparison is not a part of the one asked for, if it is not."""
    if stored.game != proposal.design.game:
        return f"its game is {stored.game}"
    for name, old in stored.arms.items():
        if (new := proposal.design.arms.get(name)) is None:
            return f"it also has the arm {name!r}"
        if keys := _changed_settings(old, new, stored.game):
            return f"{keys[0]} differs in the arm {name!r}"
        if _kept_contents(old) != _kept_contents(new):
            return "its game's file has changed"
        if old.manifest.rules_version != new.manifest.rules_version:
            return f"it was played under version {old.manifest.rules_version} of the rules"
        if (old.states_judge_budget or new.states_judge_budget) and old.judge_budget != new.judge_budget:
            return f"its judge's budget is {old.judge_budget:,}"
        if old.judge_genome != new.judge_genome:
            return "another judge_genome, or an arm with another genome, would change its judge"
        for player in old.manifest.players.keys() & new.manifest.players.keys() & set(proposal.users_players):
            if _playing(old.manifest.players[player]) != _playing(new.manifest.players[player]):
                return f"the player {player} has changed since"
    has_own_parts = any(arm.manifest.digests for design in (stored, proposal.design) for arm in design.arms.values())
    for name, runs in _played(folder, stored).items() if has_own_parts else ():
        if changes := _changed_parts(stored.arms[name], proposal.design.arms[name], runs):
            return f"in the arm {name!r}, {in_words(changes)}"
    return None


def _changed_parts(old: Arm, new: Arm, runs: Sequence[Run] = ()) -> list[str]:
    if old.manifest.digests is None:
        return []
    opened = {entry for run in runs for entry in (Run(run).manifest.opened or {}).items()}
    return changed(old.manifest.digests, new.manifest.digests or {}, opened)


def _kept_contents(arm: Arm) -> object:
    """What the arm's game read from its files, if it keeps that."""
    model = find_part("game", arm.manifest.game).settings_model
    if not issubclass(model, KeepsFiles):
        return None
    return validated(model, arm.manifest.config["game"], "The comparison's game").contents


def _changed_settings(old: Arm, new: Arm, game: str) -> list[str]:
    """A key counts if either command stated it. The rest were defaults then, and are now."""
    before, now = flattened(old.manifest.config), flattened(new.manifest.config)
    copy_key = getattr(find_part("game", game).settings_model, "copy_key", "")  # compared by its contents instead
    stated = {*old.stated, *new.stated} - {f"game.{copy_key}"}
    if old.stated.get("genome") == new.stated.get("genome") is not None:
        stated.remove("genome")  # though the name that both gave may now ask for another
    if any(before.get(key) != now.get(key) for key in stated):
        with suppress(InputError):  # a setting that is newer than the stored arm has its part's default there
            before |= flattened(restore(game, ConfigFile(Tables(**old.manifest.config))).tables())
    return [key for key in before | now if key in stated and before.get(key) != now.get(key)]


def _playing(documents: list[dict[str, Any]]) -> list[list[Any]]:
    return [[document.get(key) for key in _PLAYING_KEYS] for document in documents]
