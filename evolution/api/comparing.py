"""Methods or settings side by side: the same seeds, the same budget, and a judge from outside the populations."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from evolution.api.arguments import public
from evolution.api.comparison_running import Running, compare_in_one_game, compare_over_games
from evolution.core.errors import validated
from evolution.core.findings import Finding
from evolution.core.progress import OnProgress, silent
from evolution.core.settings import MAX_GAMES, Count
from evolution.files.config_file import ConfigFile, ConfigSource, Tables, read_config
from evolution.players.sources import PlayerSources, as_list
from evolution.players.tables import TableSources, weighted_tables
from evolution.runs.arms import Sweep, list_arms
from evolution.runs.comparisons import default_folder
from evolution.runs.league_tables import default_league_table_folder, list_games
from evolution.runs.planning import Judging, propose, propose_for_games, report_unused
from evolution.runs.resolving import Flags, Request


class _CompareTable(Judging):
    seeds: int = Field(default=5, strict=True, ge=2, le=1000)


class _Arguments(_CompareTable):
    seed: int = Field(strict=True, ge=0, lt=2**62)
    budget: Annotated[Count, Field(le=MAX_GAMES)] | None = None
    game: list[str]


@public
def compare(
    methods: Sequence[str] = (),
    *,
    arms: Mapping[str, Mapping[str, Any]] | None = None,
    sweep: Mapping[str, Any] | None = None,
    games: Mapping[str, Mapping[str, Any]] | None = None,
    game: str | Sequence[str] | None = None,
    config: ConfigSource = None,
    genome: str | None = None,
    against: PlayerSources = (),
    table: TableSources = (),
    seeds: int | None = None,
    seed: int = 0,
    budget: int | None = None,
    judge_budget: int | None = None,
    rank_by: str | None = None,
    lower_is_better: bool = False,
    jobs: int | None = None,
    out: str | Path | None = None,
    progress: OnProgress = silent,
    force: bool = False,
) -> Finding:
    """Run each arm on the same seeds, rank the results, and write a page and a CSV file.

    Arms that train against given opponents are ranked by their payoff against those, and others by how exploitable they are.

    The same call again goes on from where it stopped, and may add seeds, arms or games. If a part of your own has
    changed, it starts a new folder, and refuses the old one as `out`.

    With several games, the result is a league table. It ranks the arms within each game and overall, and skips an
    arm in a game that its method refuses.

    Args:
        methods: Methods, each of which is an arm of its own name.
        arms: What each named arm changes in the settings. They join those of `config`.
        sweep: A list of values for each of some settings. Every arm is run at every combination.
        games: The settings of each named game, as under `[games.NAME]`. They join those of `config`.
        game: One game, or a list. Where there are `games`, it picks from them. By default, all of those, or else that
            of the opponents, or Hold'em.
        config: The settings that all arms share, as a file or a mapping. It may have `[arms.NAME]`, `[sweep]`,
            `[games.NAME]` and `[compare]`.
        genome: As for `evolve`.
        against: Opponents, for the arms whose method needs them.
        table: In place of `against`, whole tables that share the games, as for `evolve`.
        seeds: Runs of each arm, from 2 to 1,000. By default, those under `[compare]`, or 5.
        seed: The first of them.
        budget: The most games that each run may play, its play-off included.
        judge_budget: Games for the exploiter that judges each run, where the game is not solved.
        rank_by: "exploitability"; "cross-play" between the arms' results; any opponent; or a measure of each run's last
            generation, which every arm must record.
        lower_is_better: With a measure as `rank_by`, put the lowest first.
        jobs: Workers, each of which takes whole runs. By default, one a core.
        out: The folder. By default, one under `runs/`.
        progress: Called with a description and the share done.
        force: Replace a file even if it was edited, or evopoker did not write it.

    Returns:
        A finding with `methods` (the arms, each with its `settings` and `by_seed`), `pairs`, any `failed` runs,
        and the lines of each setting in the `sweep`. With several games, `methods` (each with its `rank` and `score`)
        and `pairs` are over all of them, `payoffs` has the same apart for the `exact` games, the `sampled` ones
        and those learned from `credit`, `games` has each game's own figures, and `skipped` has the reasons.

    Raises:
        InputError: A setting is bad, there are over 200 arms, 40 games or 5,000 runs, or `out` holds another comparison.

    Example:
        >>> finding = compare(["sampling"], sweep={"mutation": [0.1, 0.9]}, game="kuhn", seeds=2, budget=2000, jobs=1)
        >>> [arm["method"] for arm in finding.figures["methods"]]
        ['sampling, mutation=0.1', 'sampling, mutation=0.9']
    """
    file = _with_tables(read_config(config), arms=arms, sweep=sweep, games=games)
    given = {"seeds": seeds, "judge_budget": judge_budget, "budget": budget}
    stated = validated(_CompareTable, file.tables.compare, file.place("compare")).model_dump()
    stated |= {key: value for key, value in given.items() if value is not None}
    named_games = [game] if isinstance(game, str) else game or []
    asked = validated(_Arguments, stated | {"seed": seed, "game": named_games}, "The flags")
    flags, first_game = Flags(genome=genome, budget=asked.budget, seed=asked.seed), next(iter(asked.game), None)
    request = Request(game=first_game, file=file, flags=flags, against=as_list(against), tables=weighted_tables(table))

    judging = Judging(judge_budget=asked.judge_budget, judge_genome=asked.judge_genome)
    is_league = len(asked.game) > 1 or bool(file.tables.games)
    if is_league:
        terms, by_flags = list_games(asked.game, request), Judging(judge_budget=judge_budget)
        plans = propose_for_games(terms, methods, asked.seeds, in_file=judging, by_flags=by_flags)
    else:
        plans = {"": propose(request, list_arms(methods, file, asked.seeds), judging)}
    report_unused(plans.values())
    proposals = {name: planned.proposal for name, planned in plans.items()}
    running = Running(
        seeds=range(asked.seed, asked.seed + asked.seeds),
        sweep=Sweep.of(methods, file),
        rank_by=rank_by,
        lower_is_better=lower_is_better,
        workers=jobs,
        progress=progress,
        force=force,
    )
    for planned in plans.values():
        running.measuring(planned)  # refuses a bad `rank_by` before anything is played
    if is_league:
        return compare_over_games(plans, default_league_table_folder(proposals) if out is None else Path(out), running)
    return compare_in_one_game(plans[""], default_folder(proposals[""]) if out is None else Path(out), running)


def _with_tables(file: ConfigFile, **tables: Mapping[str, Any] | None) -> ConfigFile:
    """The file, with the entries of these tables added to its own."""
    given = validated(Tables, {name: table or {} for name, table in tables.items()}, "The arguments")
    joined = {name: getattr(file.tables, name) | getattr(given, name) for name in tables}
    return file._replace(tables=file.tables.model_copy(update=joined))
