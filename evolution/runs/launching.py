"""Starting a run in its folder, and going on with a stored one."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from importlib.metadata import version

from evolution.core.errors import InputError, validated
from evolution.core.players import Opposition
from evolution.files.config_file import ConfigFile, Tables
from evolution.files.history import role_suffixes
from evolution.files.kept_files import report_edited_files
from evolution.files.outputs import check_unedited
from evolution.files.run_folder import Run
from evolution.files.run_records import FORMAT, Checkpoint, Display, Manifest
from evolution.files.run_writer import RunWriter, writing
from evolution.players.exports import from_document, to_document
from evolution.runs.config import Config, Plan, overridden, restore
from evolution.runs.digests import (
    changed_since,
    current_digests,
    has_every_input,
    ignoring_changes_by_play,
    in_words,
    users_parts,
)
from evolution.runs.loop import RunLoop, is_over
from evolution.runs.memory_needs import check_fits_in_memory
from evolution.runs.notes import answer_note
from evolution.runs.progress import Listener, Progress

_PACKAGES = ("evopoker", "numpy", "numba", "deap", "scipy", "joblib")
_MOST_GENES_PLOTTED = 48


def build_loop(config: Config, jobs: int | None) -> RunLoop:
    """A run's loop, with a note of the files that its parts open while they are built."""
    with config.file_watch.watching():
        return RunLoop(config, jobs)


def start(loop: RunLoop, run: Run, listener: Listener | None) -> None:
    manifest = manifest_of(loop)
    with writing(run, new=True) as writer, ignoring_changes_by_play([manifest]):
        writer.describe(manifest)
        _carry_out(loop, writer, None, listener)


def _carry_out(loop: RunLoop, writer: RunWriter, reached: Checkpoint | None, listener: Listener | None) -> None:
    """Play, and after each generation add to run.json any file that a user's part has opened."""
    code = {each for part in users_parts(writer.run.manifest) for each in part.digest().code}
    watch = loop.config.file_watch
    if not code:
        loop.carry_out(writer, reached, listener)
        return

    def record_opened_files() -> None:
        manifest = writer.run.manifest
        if (opened := watch.opened_by(code, known=manifest.opened or {})) != (manifest.opened or {}):
            writer.write_manifest(manifest.model_copy(update={"opened": opened}))

    def after_generation(progress: Progress) -> None:
        record_opened_files()
        if listener:
            listener(progress)

    try:
        with watch.watching():
            loop.carry_out(writer, reached, after_generation)
    finally:
        record_opened_files()


def reopen(run: Run, totals: Mapping[str, int], jobs: int | None) -> RunLoop:
    """The loop that goes on with a stored run. `totals` are a new `generations` or `budget`. Nothing is written yet."""
    manifest, config = run.manifest, stored_config(run)
    plan = overridden(config.plan.model_dump(by_alias=True, exclude_none=True), totals)
    config = replace(config, plan=validated(Plan, plan, "The flags"))
    if manifest.rules_version != config.arena.rules_version:
        raise InputError(
            f"{run.path} was played under version {manifest.rules_version} of the rules, and this evopoker has "
            f"version {config.arena.rules_version}. Resume it with evopoker {manifest.versions.get('evopoker')}."
        )
    if manifest.display.gene_labels not in ([], config.arena.labels):
        raise InputError(
            f"The genome {config.arena.genome} has changed since {run.path} began: its genes have other labels. "
            "Restore it, and give the new one a new name."
        )
    if totals or not run.is_finished:
        check_fits_in_memory(config.arena, config.plan, config.recipe)
    return build_loop(with_stored_players(run, config), jobs)


def checked_manifest(run: Run, *, allow_changes: bool) -> Manifest:
    """The run's manifest for going on with today's parts, if those are the ones that it began with."""
    manifest, changes = run.manifest, changed_since(run.manifest) if run.generations else []
    if changes and not allow_changes:
        raise InputError(
            f"Since {run.path} began, {in_words(changes)}. Undo that, or start a new run. To go on anyway, "
            "with a history that mixes the two, add --allow-changes (in Python, allow_changes=True)."
        )
    if run.generations and has_every_input(manifest.digests) and not changes:
        return manifest
    noted = [f"After generation {run.generations}, {in_words(changes)}."] if changes else []
    today = {"digests": current_digests(manifest), "opened": None, "changes": manifest.changes + noted}
    return manifest.model_copy(update=today)


def go_on(
    run: Run,
    loop: RunLoop,
    manifest: Manifest,
    totals: Mapping[str, int],
    listener: Listener | None,
    *,
    pictures: Sequence[str] = (),
    force: bool = False,
) -> None:
    """Play on from the run's checkpoint. `pictures` are files in its folder that the caller will replace afterwards."""
    config = loop.config
    with writing(run) as writer:
        if checkpoint := run.checkpoint():
            _check_can_go_on(run, loop, checkpoint, totals)
        has_more = checkpoint is None or not is_over(loop.plan, checkpoint)
        to_replace = ["config.toml", *pictures] if totals else [*pictures]
        if has_more or not run.is_finished:
            to_replace += ["champion.json", "report.html"]
        if not force:
            for name in to_replace:
                check_unedited(run.path / name)
        if checkpoint and has_more:
            writer.rewind(checkpoint.generation)  # first, so that no kill leaves an old result under a new plan
        if totals:
            loop.announce(checkpoint)
        if totals or not (run.path / "config.toml").exists():
            sources = manifest.sources | {f"evolution.{key}": "the flags of resume" for key in totals}
            today = {"format": FORMAT, "config": config.tables(), "sources": sources}
            writer.describe(manifest.model_copy(update=today))
        elif has_more and manifest != run.manifest:
            writer.write_manifest(manifest)
        _carry_out(loop, writer, checkpoint, listener)


def _check_can_go_on(run: Run, loop: RunLoop, checkpoint: Checkpoint, totals: Mapping[str, int]) -> None:
    if totals.get("generations", math.inf) < checkpoint.generation:
        raise InputError(
            f"{run.path} already has {checkpoint.generation} generations. "
            "--generations is the new total, so give a larger number."
        )
    if totals.get("budget", math.inf) < checkpoint.games:
        raise InputError(
            f"{run.path} has already played {checkpoint.games:,} games. --budget is the new total, so give more."
        )
    if not loop.fits(checkpoint):
        raise InputError(
            f"The checkpoint in {run.path} does not fit its run.json. Restore both from one copy of the run."
        )


def stored_config(run: Run) -> Config:
    path = run.path / "run.json"
    config = restore(run.manifest.game, ConfigFile(validated(Tables, run.manifest.config, str(path)), path))
    report_edited_files(config.arena, str(run.path))
    return config


def with_stored_players(run: Run, config: Config) -> Config:
    return replace(config, players={name: stored_opposition(run, name) for name in config.player_names})


def stored_opposition(run: Run, name: str) -> Opposition:
    place, documents = str(run.path / "run.json"), run.manifest.players.get(name)
    if not documents:
        raise InputError(f"{place} has lost its copy of the player {name}. Restore it from a copy of the run.")
    players = tuple(from_document(document, name=name, place=place)[1] for document in documents)
    return Opposition(name, players, is_group=name in run.manifest.groups)


@cache
def _versions() -> dict[str, str]:
    return {package: version(package) for package in _PACKAGES}


def manifest_of(loop: RunLoop) -> Manifest:
    arena, players = loop.arena, loop.config.players
    is_plotted = arena.size <= _MOST_GENES_PLOTTED
    spaces = [role.space for role in arena.roles if is_plotted]
    manifest = Manifest(
        game=arena.name,
        rules_version=arena.rules_version,
        versions=_versions(),
        config=loop.config.tables(),
        sources=dict(loop.config.sources),
        players={name: [to_document(arena, player) for player in table.players] for name, table in players.items()},
        groups=[name for name, table in players.items() if table.is_group],
        display=Display(
            payoff_name=arena.payoff_name,
            game_name=arena.game_name,
            is_share=arena.is_share,
            par=arena.par,
            has_par=arena.has_par,
            gene_labels=arena.labels if is_plotted else [],
            gene_lows=[low for space in spaces for low in space.lows.tolist()],
            gene_highs=[high for space in spaces for high in space.highs.tolist()],
            awareness=list(loop.config.awareness.against),
            roles=role_suffixes(arena.roles),
            measures=loop.rows.measure_names,
            answer_note=answer_note(loop.scheduler),
            settings=str(arena),
            about={name: about for name, about in arena.built_in().items() if name in loop.config.players},
        ),
    )
    return manifest.model_copy(update={"digests": current_digests(manifest)})
