"""Launching and resuming runs."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from evolution.api.arguments import public
from evolution.api.plotting import check_image_format, plot
from evolution.core.errors import report_ignored
from evolution.files.config_file import ConfigSource, read_config
from evolution.files.run_folder import Run
from evolution.files.run_writer import check_unused
from evolution.play.rehearsals import compiling_ahead
from evolution.players.sources import PlayerSource, PlayerSources, as_list
from evolution.players.tables import TableSources, weighted_tables
from evolution.reporting.run_pictures import pictures_to_replace
from evolution.runs.comparisons import free_folder
from evolution.runs.digests import ignoring_changes_by_play
from evolution.runs.launching import build_loop, checked_manifest, go_on, reopen, start
from evolution.runs.notes import warnings
from evolution.runs.progress import Listener
from evolution.runs.resolving import Flags, Request, resolve


@public
def evolve(
    game: str | None = None,
    *,
    config: ConfigSource = None,
    preset: str | None = None,
    method: str | None = None,
    optimiser: str | None = None,
    matchmaking: str | None = None,
    genome: str | None = None,
    against: PlayerSources = (),
    table: TableSources = (),
    start_from: PlayerSource | None = None,
    population: int | Sequence[int] | None = None,
    generations: int | None = None,
    budget: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    out: str | Path | None = None,
    plots: str | None = "png",
    progress: Listener | None = None,
) -> Run:
    """Run evolution in a new folder. The arguments override `config`, which overrides `preset` and the game's defaults.

    Args:
        game: "holdem", "kuhn", "newman", "sum" or another registered game. By default, that of the players named, or Hold'em.
        config: A TOML file, or a mapping of the same shape.
        preset: Settings by name, such as "paper".
        method: Such as "sampling" or "league".
        optimiser: "ga", "cma-es", "es" or "map-elites", in place of the method's own.
        matchmaking: A matchmaking rule in place of the method's own. With no method, it is the method.
        genome: For Hold'em, "genes", "chart", "network", or a network with its hidden sizes, such as "network-32-16".
        against: One player or several to evolve against.
        table: In place of `against`, whole tables as for `evaluate`, of which one is drawn for each game.
        start_from: A player whose members, and their variants, are the first population.
        population: Genomes in each role: one number, or a list with one for each.
        generations: Stop after so many.
        budget: The most games that the run may play, its play-off included. The first generation is played even if it takes more.
        seed: One seed gives one result, on any workers. 0 by default.
        jobs: Workers. By default, one a core.
        out: The new folder. By default, one under `runs/`.
        plots: "png", "svg", "pdf", "jpg", or None for no pictures.
        progress: Called with a `Progress` before the first generation and after each.

    Returns:
        The finished run.

    Raises:
        InputError: A setting or a player is bad, the parts do not go together, or `out` holds something.

    Warns:
        UserWarning: A setting will have no effect, or the result will pass over what a rule of your own remembers.

    Example:
        >>> run = evolve("kuhn", against="Max", generations=20, plots=None)
        >>> run.result.generations, len(run.result.player["genes"])
        (20, 12)
    """
    check_image_format(plots)
    flags = Flags(
        method=method,
        optimiser=optimiser,
        matchmaking=matchmaking,
        genome=genome,
        population=population,
        generations=generations,
        budget=budget,
        seed=seed,
    )
    request = Request(
        game=game,
        preset=preset,
        file=read_config(config),
        flags=flags,
        against=as_list(against),
        tables=weighted_tables(table),
        start_from=start_from,
    )
    loop = build_loop(resolve(request), jobs)
    for warning in warnings(loop.config, loop.scheduler):
        report_ignored(warning)
    name = f"{datetime.now():%Y%m%d-%H%M%S}-{loop.arena.name}-{loop.plan.method}"
    run = Run(free_folder(name) if out is None else out)
    check_unused(run.path)
    with compiling_ahead(loop.test_runner, loop.rehearsals):
        loop.announce()
        start(loop, run, progress)
    return _with_plots(run, plots)


@public
def resume(
    run: str | Path | Run,
    *,
    generations: int | None = None,
    budget: int | None = None,
    jobs: int | None = None,
    plots: str | None = "png",
    progress: Listener | None = None,
    allow_changes: bool = False,
    force: bool = False,
) -> Run:
    """Finish a stopped run or extend a finished one, with the result that an unbroken run would have had.

    The exception is a new total under `es`, whose learning rate fell towards the old one.

    Args:
        run: A run, or its folder.
        generations: A new total.
        budget: A new total of games.
        jobs: Workers. By default, one a core.
        plots: "png", "svg", "pdf", "jpg", or None for no pictures.
        progress: As for `evolve`.
        allow_changes: Go on even if a part or game of your own has changed since the run began. The run records that.
        force: Replace the run's champion, config.toml, report and pictures even if they were edited.

    Returns:
        The finished run.

    Raises:
        InputError: The total is already passed, a part of the run is not registered or has changed, or the folder is damaged or in use.

    Example:
        >>> run = evolve("kuhn", generations=2, plots=None)
        >>> resume(run, generations=3, plots=None).result.generations
        3
    """
    check_image_format(plots)
    run, given = Run(run), {"generations": generations, "budget": budget}
    totals = {key: total for key, total in given.items() if total is not None}
    loop = reopen(run, totals, jobs)
    manifest = checked_manifest(run, allow_changes=allow_changes)
    pictures = [] if plots is None else pictures_to_replace(run, plots)
    with ignoring_changes_by_play([manifest]), compiling_ahead(loop.test_runner, loop.rehearsals):
        go_on(run, loop, manifest, totals, progress, pictures=pictures, force=force)
    return _with_plots(run, plots, force)


def _with_plots(run: Run, image_format: str | None, force: bool = False) -> Run:
    if image_format is not None:
        plot(run, image_format=image_format, force=force)
    return run
