"""Launching and resuming runs."""

import itertools
import os
from collections.abc import Mapping, Sequence
from datetime import datetime
from importlib.metadata import version
from pathlib import Path

from evolution.api.session import Listener, Session, is_over
from evolution.errors import InputError, choose, validated
from evolution.players import Opposition
from evolution.registry import MAIN_GAME
from evolution.storage.config import Config, ConfigSource, Plan, Tables, read_config, resolve
from evolution.storage.exports import from_document, to_document
from evolution.storage.roster import PlayerSource, as_text, as_texts, assemble, find
from evolution.storage.run_folder import Display, Manifest, Run

IMAGE_FORMATS = ("png", "svg")
_PACKAGES = ("evopoker", "numpy", "numba", "deap", "scipy", "joblib")
_MOST_GENES_PLOTTED = 48


def evolve(
    game: str | None = None,
    *,
    config: ConfigSource = None,
    preset: str | None = None,
    method: str | None = None,
    genome: str | None = None,
    against: PlayerSource | Sequence[PlayerSource] = (),
    start_from: PlayerSource | None = None,
    population: int | None = None,
    generations: int | None = None,
    budget: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    out: str | Path | None = None,
    plots: str | None = "png",
    progress: Listener | None = None,
) -> Run:
    """Run evolution in a new folder, by default under `runs/`, and return it when finished.

    `config` is a TOML file or a mapping of the same shape. The other arguments override it, and it overrides
    `preset`. `plots` is "png", "svg" or None.
    """
    _check_image_format(plots)
    numbers = {"population": population, "generations": generations, "budget": budget, "seed": seed}
    session = prepare(
        game,
        config=config,
        preset=preset,
        method=method,
        genome=genome,
        against=against,
        start_from=start_from,
        jobs=jobs,
        numbers=numbers,
    )
    run = Run(_new_folder(session.config) if out is None else out)
    start(session, run, progress)
    return _with_plots(run, plots)


def prepare(
    game: str | None,
    *,
    config: ConfigSource,
    method: str | None,
    genome: str | None,
    against: PlayerSource | Sequence[PlayerSource],
    jobs: int | None,
    preset: str | None = None,
    start_from: PlayerSource | None = None,
    numbers: Mapping[str, int | None],
) -> Session:
    """Resolve the settings and find the players, refusing whatever cannot work. Nothing is written yet."""
    tables, place = read_config(config)
    origin = None if start_from is None else as_text(start_from)
    opponents = as_texts(against)
    typed = [*([] if origin is None else [origin]), *opponents]

    def located(text: str) -> str:
        """A path in a settings file is looked for beside that file first."""
        beside = Path(config).parent / text if isinstance(config, str | Path) and text not in typed else None
        return str(beside) if text and beside and os.path.exists(beside) else text  # noqa: PTH110

    in_file = validated(
        Plan,
        {key: tables.evolution[key] for key in ("against", "from") if key in tables.evolution},
        f"{place}[evolution]",
    )
    if players := typed or [*filter(None, [in_file.origin]), *in_file.against]:
        cast = assemble(list(map(located, players)), game=game, config=config)
        game = cast.arena.name
        if tables.game is None and preset is None:
            tables = tables.model_copy(update={"game": cast.arena.settings.model_dump()})
    flags = {"method": method, "genome": genome, "against": opponents, "from": origin, **numbers}
    settings = resolve(game or MAIN_GAME, tables, place=place, preset=preset, flags=flags)

    plan = settings.plan
    named = [*([] if plan.origin is None else [plan.origin]), *plan.against, *settings.awareness.against]
    sides = {text: Opposition(text, find(settings.arena, located(text)).players) for text in named}
    return Session.prepare(settings, sides, jobs)


def start(session: Session, run: Run, progress: Listener | None) -> None:
    with run.writing(new=True) as writer:
        writer.describe(_manifest(session.config, session.sides))
        session.carry_out(writer, None, progress)


def resume(
    run: str | Path | Run,
    *,
    generations: int | None = None,
    budget: int | None = None,
    jobs: int | None = None,
    plots: str | None = "png",
    progress: Listener | None = None,
) -> Run:
    """Finish a stopped run, or extend one to a new total of `generations` or `budget`."""
    _check_image_format(plots)
    run = Run(Path(run))
    manifest = run.manifest
    tables, _ = read_config(manifest.config)
    flags = {"generations": generations, "budget": budget}
    settings = resolve(manifest.game, tables, place=f"{run.path / 'run.json'}, ", flags=flags)
    if manifest.rules_version != settings.arena.rules_version:
        raise InputError(
            f"{run.path} was played under version {manifest.rules_version} of the rules, and this evopoker has "
            f"version {settings.arena.rules_version}. Resume it with evopoker {manifest.versions.get('evopoker')}."
        )
    session = Session.prepare(settings, stored_sides(run), jobs)
    with run.writing() as writer:
        checkpoint = run.checkpoint()
        if checkpoint and generations is not None and generations < checkpoint.generation:
            raise InputError(
                f"{run.path} already has {checkpoint.generation} generations. "
                "--generations is the new total, so give a larger number."
            )
        if checkpoint and budget is not None and budget < checkpoint.games:
            raise InputError(
                f"{run.path} has already played {checkpoint.games:,} games. --budget is the new total, so give more."
            )
        if checkpoint and not session.fits(checkpoint):
            raise InputError(
                f"The checkpoint in {run.path} does not fit its run.json. Restore both from one copy of the run."
            )
        if checkpoint and not is_over(settings.plan, checkpoint):
            writer.rewind(checkpoint.generation)  # first, so that no kill leaves an old result under a new plan
        writer.describe(manifest.model_copy(update={"config": settings.tables()}))
        session.carry_out(writer, checkpoint, progress)
        return _with_plots(run, plots)


def stored_config(run: Run) -> Config:
    return resolve(run.manifest.game, Tables(**run.manifest.config), place=f"{run.path / 'run.json'}, ")


def stored_sides(run: Run) -> dict[str, Opposition]:
    place, config = str(run.path / "run.json"), stored_config(run)
    named = [*filter(None, [config.plan.origin]), *config.plan.against, *config.awareness.against]
    if missing := [text for text in named if not run.manifest.players.get(text)]:
        raise InputError(f"{place} has lost its copy of the player {missing[0]}. Restore it from a copy of the run.")
    return {
        text: Opposition(text, tuple(from_document(each, name=text, place=place)[1] for each in documents))
        for text, documents in run.manifest.players.items()
    }


def plot(run: str | Path | Run, *, image_format: str = "png") -> list[Path]:
    """Draw a run's figures into its `plots` folder, finished or not, and return their paths."""
    from evolution.plots import drawing, run_figures  # matplotlib is slow to import

    _check_image_format(image_format)
    run = Run(Path(run))
    return drawing.save(run_figures.run_figures(run), run.path / "plots", image_format)


def _check_image_format(image_format: str | None) -> None:
    if image_format is not None:
        choose("image format", image_format, IMAGE_FORMATS)


def _with_plots(run: Run, image_format: str | None) -> Run:
    if image_format is not None:
        plot(run, image_format=image_format)
    return run


def _new_folder(settings: Config) -> Path:
    stem = f"{datetime.now():%Y%m%d-%H%M%S}-{settings.arena.name}-{settings.plan.method}"
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    return next(path for name in names if not (path := Path("runs", name)).exists())


def _manifest(settings: Config, sides: Mapping[str, Opposition]) -> Manifest:
    arena = settings.arena
    spaces = [role.space for role in arena.roles for _ in range(role.space.size)]
    plotted = slice(None if arena.size <= _MOST_GENES_PLOTTED else 0)
    return Manifest(
        game=arena.name,
        rules_version=arena.rules_version,
        versions={package: version(package) for package in _PACKAGES},
        config=settings.tables(),
        players={text: [to_document(arena, player) for player in side.players] for text, side in sides.items()},
        display=Display(
            payoff_name=arena.payoff_name,
            game_name=arena.game_name,
            is_share=arena.is_share,
            par=arena.par,
            gene_labels=arena.labels[plotted],
            gene_lows=[space.low for space in spaces[plotted]],
            gene_highs=[space.high for space in spaces[plotted]],
            awareness=list(settings.awareness.against),
        ),
    )
