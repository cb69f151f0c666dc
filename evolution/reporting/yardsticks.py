"""What `compare` ranks its arms by: exploitability, a measure, a score against opponents, or cross-play."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby

import numpy as np

from evolution.analysis.cross_play import cross_play
from evolution.core.arena import Arena
from evolution.core.errors import InputError, shorten
from evolution.core.intervals import Estimate
from evolution.core.players import Opposition, Player
from evolution.core.seeds import Seed
from evolution.core.text import listed
from evolution.play.runner import GameRunner
from evolution.play.scoring import default_games
from evolution.play.seating import lineups
from evolution.play.starts import Evaluator
from evolution.players.exports import from_document
from evolution.players.loading import load_player
from evolution.players.sources import classify
from evolution.reporting.standings import Entry, Yardstick
from evolution.runs.comparisons import Arm, Design
from evolution.runs.config import OPPONENTS
from evolution.runs.launching import stored_config, with_stored_players

EXPLOITABILITY, CROSS_PLAY = "exploitability", "cross-play"

Measuring = Callable[[Sequence[Entry]], Yardstick | None]
"""From a comparison's judged runs to their yardstick. None ranks them by the judge."""


def choose_yardstick(
    rank_by: str | None, design: Design, arena: Arena, *, lower_is_better: bool, jobs: int | None
) -> Measuring:
    """How to rank the arms. A `rank_by` that cannot rank them is refused here, before anything is played."""
    recorded = {name: arm.manifest.display.measure_names for name, arm in design.arms.items()}
    if rank_by and any(rank_by in names for names in recorded.values()):
        if lacking := [name for name, names in recorded.items() if rank_by not in names]:
            raise _not_recorded(rank_by, design, lacking[0])
        return partial(_by_measure, rank_by, lower_is_better)
    if lower_is_better and rank_by != EXPLOITABILITY:
        raise InputError("--lower-is-better is for --rank-by with a measure. Name a measure, or leave it out.")
    if rank_by == EXPLOITABILITY or (rank_by is None and not _train_for_one_thing(design)):
        return lambda _: None
    if rank_by is None:
        return partial(_by_training_opponents, design, jobs)
    if rank_by == CROSS_PLAY:
        if len(design.arms) < 2 or not _share_rules(design):
            raise InputError("Cross-play needs two arms or more, all under the same rules. Choose another --rank-by.")
        return partial(_by_cross_play, jobs)
    try:
        load_player(arena, classify(rank_by))
    except InputError as error:
        refusal = _not_recorded(rank_by, design, next(iter(design.arms)))
        refusal.add_note(f"--rank-by also takes {EXPLOITABILITY}, {CROSS_PLAY} or an opponent. {error}")
        raise refusal from None
    return partial(_by_opponents, rank_by, lambda arena: [load_player(arena, classify(rank_by))], jobs)


def _not_recorded(measure: str, design: Design, arm: str) -> InputError:
    recorded = ", ".join(design.arms[arm].manifest.display.measure_names) or "no measure"
    return InputError(
        f"The arm {arm!r} does not record {shorten(repr(measure))} in {design.game}, so it cannot be ranked by that. "
        f"It records: {recorded}. List the measure under [awareness], as measures = [NAME]."
    )


def _opponents_of(arm: Arm) -> list[object]:
    """The settings that name an arm's opponents, or nothing in self-play. A part's own setting of that name is no list."""
    named = [arm.settings.get(key) for key in OPPONENTS]
    return named if any(isinstance(names, list) and names for names in named) else []


def _share_rules(design: Design) -> bool:
    first, *others = (arm.manifest.config["game"] for arm in design.arms.values())
    return all(rules == first for rules in others)


def _train_for_one_thing(design: Design) -> bool:
    """Whether the arms that meet given opponents all meet the same, and any other arm can be scored against those."""
    trained = [opponents for arm in design.arms.values() if (opponents := _opponents_of(arm))]
    is_shared = bool(trained) and all(opponents == trained[0] for opponents in trained)
    return is_shared and (len(trained) == len(design.arms) or _share_rules(design))


def _by_measure(measure: str, lower_is_better: bool, entries: Sequence[Entry]) -> Yardstick | None:
    for entry in entries:
        if measure not in entry.measures:
            raise InputError(
                f"{entry.run.path} has no value of {measure} in its last generation, so it cannot be ranked by that. "
                "The runs are kept: rank them by something else, or have the measure always return a number."
            )
    display = entries[0].run.manifest.display
    over_roles = ", as a mean over the roles" if display.roles and measure in display.measures else ""
    figures = {(entry.arm, entry.seed): Estimate.exact(entry.measures[measure]) for entry in entries}
    method = f"Runs are ranked by {measure} in their last generation{over_roles}."
    return Yardstick(measure, method, figures, lower_is_better)


def _by_training_opponents(design: Design, jobs: int | None, entries: Sequence[Entry]) -> Yardstick | None:
    """Rank by the payoff at one table of the training opponents, or at the worst table if the arms trained for that."""
    runs = {entry.arm: entry.run for entry in entries if _opponents_of(design.arms[entry.arm])}
    configs = [with_stored_players(run, stored_config(run)) for run in runs.values()]
    if not configs:
        return None
    is_pareto = all(config.recipe.parts.matchmaking.has_objectives for config in configs)
    is_worst = all(config.recipe.table().get("objective") == "worst" for config in configs)

    def tables_in(arena: Arena) -> list[Opposition]:
        config = next((config for config in configs if config.arena.settings == arena.settings), configs[0])
        together = Opposition.joined(config.opponents)
        if not is_worst:
            return config.opponents if is_pareto else [together]
        seated = [tuple(together.players[index] for index in lineup) for lineup in lineups(arena, together)]
        return [Opposition(together.name, players) for players in seated]

    names = [opposition.name for opposition in configs[0].opponents]
    name = f"the worst of {listed(names)}" if len(tables_in(configs[0].arena)) > 1 else listed(names)
    return _by_opponents(name, tables_in, jobs, entries)


def _by_opponents(
    name: str, tables_in: Callable[[Arena], list[Opposition]], jobs: int | None, entries: Sequence[Entry]
) -> Yardstick:
    """Rank by each result's payoff at the worst of the tables, on deals that all arms share in a seed."""
    figures, tables_by_arm = {}, dict[str, list[Opposition]]()
    for entry in entries:
        arena, result = _result_of(entry)
        tables = tables_by_arm[entry.arm] = tables_by_arm.get(entry.arm) or tables_in(arena)
        evaluator, deals = Evaluator(arena, jobs=jobs), Seed(entry.seed) / "yardstick"
        figures[entry.arm, entry.seed] = min(
            evaluator.payoff(result, table, default_games(arena, table.players), deals / number)
            for number, table in enumerate(tables)
        )
    yardstick = f"the {arena.payoff_name} against {name}"
    basis = "exactly" if arena.is_exact else "on deals that no run was trained on"
    return Yardstick(yardstick, f"Runs are ranked by {yardstick}, {basis}.", figures, is_share=arena.is_share)


def _by_cross_play(jobs: int | None, entries: Sequence[Entry]) -> Yardstick | None:
    """Rank by cross-play. Each result meets only the results of its own seed, so that the seeds stay independent."""
    figures = {}
    for seed, group in groupby(sorted(entries, key=lambda entry: entry.seed), lambda entry: entry.seed):
        arms = list(group)
        arenas, results = zip(*map(_result_of, arms), strict=True)
        figures[arms[0].arm, seed] = Estimate.exact(0.0)  # if the other arms' runs failed
        if len(arms) > 1:
            runner, games = GameRunner(arenas[0], jobs), arenas[0].games_to_score // (len(arms) - 1)
            table = cross_play(runner, results, games=games, seed=Seed(seed) / "yardstick")
            for row, entry in enumerate(arms):
                others = np.delete(np.arange(len(arms)), row)
                figures[entry.arm, seed] = table.mean_edge(np.full_like(others, row), others)
    method = (
        "Runs are ranked by cross-play with the other arms' results of the same seed. An edge is half of how much more "
        "one result gains at a table of the other than the reverse."
    )
    return Yardstick("the mean edge in cross-play", method, figures)


def _result_of(entry: Entry) -> tuple[Arena, Player]:
    return from_document(entry.run.result.player, name="result", place=str(entry.run.path))
