"""Spreading a batch over joblib's workers, with a result that does not depend on them."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain
from weakref import WeakKeyDictionary

import numpy as np

from evolution.core.arena import Arena, Batch, Counting, Outcome
from evolution.core.arrays import Array
from evolution.core.blas import without_last_digits
from evolution.core.players import Entrant, Player, Script
from evolution.core.progress import note_work
from evolution.core.seeds import Seed
from evolution.play.behaviour import BehaviourTally
from evolution.play.checks import checked_play
from evolution.play.cluster import check_version, installed_version
from evolution.play.python_games import on_this_machine, useful_processes
from evolution.play.seats import play_in_every_seat, rotations
from evolution.play.workers import bundled, check_jobs, spread, uses_threads, worker_count

MAX_BUNDLE = 64  # tasks: about a second of play, which bounds a reply's size and what a lost worker costs


class OverBudgetError(Exception):
    """A batch was not played, since it would have taken a runner past its `most_games`."""


@dataclass
class GameRunner:
    """Plays batches and counts their games. Threads are the default; `joblib.parallel_config` overrides it."""

    arena: Arena
    jobs: int | None = None  # every core
    games_played: int = 0
    most_games: float = math.inf
    raw: bool = False  # count every game as it fell, even where its luck could be subtracted
    keeps_ties: bool = False  # round exact payoffs, so that their last digits cannot choose between equals
    counts_behaviour: bool = False  # in every seat, unless a batch says which
    tally: BehaviourTally | None = None  # is told of every batch

    def __post_init__(self) -> None:
        check_jobs(self.jobs)

    @cached_property
    def _rotations(self) -> Array:
        return rotations(self.arena)

    @cached_property
    def _entrants(self) -> WeakKeyDictionary[Player, list[Entrant]]:
        return WeakKeyDictionary()

    def entrants(self, player: Player) -> list[Entrant]:
        """The player's entrant for each role. Entrants are cached, since making dozens can outlast a generation."""
        if player not in self._entrants:
            self._entrants[player] = [self.arena.entrant(player, role) for role in range(len(self.arena.roles))]
        return self._entrants[player]

    @property
    def corrects_luck(self) -> bool:
        return self.arena.corrects_luck and not self.raw

    def counting(self, wanted: Counting) -> Counting:
        return wanted if self.corrects_luck else Counting.RAW

    @contextmanager
    def counted(self, *, raw: bool) -> Iterator[None]:
        before, self.raw = self.raw, raw
        try:
            yield
        finally:
            self.raw = before

    def games(self, wanted: int) -> int:
        """The games that a table needs: as many for each way of seating it, and one for each where one is exact."""
        turns = self.fewest_games
        return turns * (1 if self.arena.is_exact else max(math.ceil(wanted / turns), 1))

    @property
    def fewest_games(self) -> int:
        """What a table costs, however few are asked for."""
        return len(self._rotations)

    def count(self, games: int) -> None:
        """Count games that are about to be played."""
        if self.games_played + games > self.most_games:
            raise OverBudgetError
        self.games_played += games

    @contextmanager
    def drawing_members(self) -> Iterator["GameRunner"]:
        """A runner for the game's `drawing_members`, whose games this runner counts too."""
        drawing = replace(self, arena=self.arena.drawing_members())
        yield drawing
        self.games_played = drawing.games_played

    def rate(self, rater: Callable[[Array], Array], genomes: Array, _: Seed) -> Array:
        """One exact game for each genome, without a batch."""
        self.count(len(genomes))
        return self._with_ties(rater(genomes))

    def _with_ties(self, payoffs: Array) -> Array:
        return without_last_digits(payoffs, self.arena.payoff_scale) if self.keeps_ties else payoffs

    def play(self, batch: Batch) -> Outcome:
        if self.counts_behaviour and not batch.counted_seats:
            batch = replace(batch, counted_seats=len(self.arena.seats))
        if self.fewest_games == 1 or batch.wanted.is_for_first_seat:
            outcome = self._play_as_seated(batch)
        else:
            outcome = play_in_every_seat(self._play_as_seated, batch, self._rotations)
        if self.tally:
            self.tally.add(batch, outcome)
        return replace(outcome, payoffs=self._with_ties(outcome.payoffs))

    def _play_as_seated(self, batch: Batch) -> Outcome:
        count, all_games = len(batch.tables), self.arena.games_in(batch)
        self.count(all_games)
        is_python = bool(self.arena.python_code) and uses_threads() and self._processes > 1
        if count * batch.games <= self.arena.games_per_task and not (is_python and count):
            return checked_play(self.arena, batch)
        sharers = useful_processes(self.arena, all_games, self._processes) if is_python else 1
        cuts = _Cuts.of(batch, self.arena.games_per_task, sharers)
        play, tasks = partial(_play, self.arena, installed_version()), (_task(batch, *cut) for cut in cuts)
        if is_python:
            size = {"count": len(cuts), "games": all_games}
            replies = on_this_machine(self.arena, play, bundled(tasks, 1), **size, workers=self._processes)
        else:
            replies = spread(play, bundled(tasks, self._bundle_size(len(cuts))), jobs=self._workers(batch))
        by_table: dict[str, Array] = {}
        totals: dict[str, Array] = {}
        for outcome, (rows, first, games) in zip(chain.from_iterable(replies), cuts, strict=True):
            note_work(f"{self.arena.game_name}s", rows.start * batch.games + first + games, count * batch.games)
            sums = {"payoffs": outcome.payoffs, "squares": outcome.squares, **outcome.counts}
            for name, values in sums.items():
                if name not in by_table:
                    by_table[name] = np.zeros((count, *values.shape[1:]), values.dtype)
                by_table[name][rows] += values
            for name, values in outcome.totals.items():
                totals[name] = totals.get(name, 0) + values
        return Outcome(payoffs=by_table.pop("payoffs"), squares=by_table.pop("squares"), counts=by_table, totals=totals)

    def _workers(self, batch: Batch) -> int:
        calls_python = any(isinstance(entrant, Script) and entrant.is_python for entrant in batch.entrants)
        return 1 if calls_python and uses_threads() else self.jobs or -1

    @cached_property
    def _processes(self) -> int:
        return worker_count(self.jobs, "processes")

    def _bundle_size(self, tasks: int) -> int:
        """A message to another process costs about as much as playing a task, so each worker gets its share in one."""
        return 1 if uses_threads() else min(math.ceil(tasks / worker_count(self.jobs)), MAX_BUNDLE)


@dataclass(frozen=True)
class _Cuts:
    """Where a batch is cut into tasks."""

    tables: range  # the first of each task
    games: range

    @classmethod
    def of(cls, batch: Batch, games_per_task: int, sharers: int) -> "_Cuts":
        """A game in Python has its tables dealt evenly to its `sharers`. It sums each table apart, so no result changes."""
        count, tables_per_task = len(batch.tables), max(games_per_task // batch.games, 1)
        if sharers > 1:
            tables_per_task = math.ceil(count / sharers / math.ceil(count / tables_per_task / sharers))
        return cls(range(0, count, tables_per_task), range(0, batch.games, games_per_task))

    def __len__(self) -> int:
        return len(self.tables) * len(self.games)

    def __iter__(self) -> Iterator[tuple[slice, int, int]]:
        """Yield each task's tables, first game and number of games."""
        for table in self.tables:
            for first in self.games:
                yield slice(table, table + self.tables.step), first, min(self.games.step, self.games.stop - first)


def _play(arena: Arena, launcher: str, tasks: list[Batch]) -> list[Outcome]:
    check_version(launcher, installed_version())  # a cluster's worker can join at any time
    return [checked_play(arena, task) for task in tasks]


def _task(batch: Batch, rows: slice, first: int, games: int) -> Batch:
    tables = batch.tables[rows]
    is_seated = np.bincount(tables.ravel()) > 0
    return replace(
        batch,
        entrants=[batch.entrants[index] for index in np.flatnonzero(is_seated).tolist()],
        tables=(is_seated.cumsum() - 1)[tables],
        seeds=batch.seeds[rows] + np.uint64(first),
        games=games,
    )
