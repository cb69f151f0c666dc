"""Sharing a game that is written in Python among processes, since threads cannot share Python's work among the cores.

The game plays in this process until it has taken long enough to be worth more. Processes then start beside it, and take
over once one of them has played a task to the same result. So a game that they cannot serve only stays on one core.
"""

import math
import pickle
import sys
import time
import warnings
import weakref
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from itertools import chain, islice
from threading import Lock
from typing import Any

from evolution.core.arena import Arena
from evolution.core.errors import shorten
from evolution.core.progress import LongWorkWarning
from evolution.play.pools import end_processes, has_processes, on_ready_threads, processes
from evolution.play.workers import Reply, Task, bundled, uses_threads, with_one_blas_thread

_SECONDS_BEFORE_STARTING, _SECONDS_BEFORE_REUSING, _SECONDS_BEFORE_WARNING = 0.25, 0.02, 10  # of play in this process
_SECONDS_A_MESSAGE = 0.0005  # to a process and back, beside the time that pickling takes
_LEAST_PLAY_A_MESSAGE = 2  # times what the message costs
_SECONDS_A_BUNDLE = 0.1  # of play: long enough to outweigh its message, and short enough to share out evenly
_pickling = Lock()


@dataclass
class _Trial:
    """What is known of one arena's play."""

    seconds: float = 0.0  # of play in this process
    games: float = 0.0  # that were played in those seconds
    seconds_to_pickle: float = 0.0
    first_state: int | None = None  # a hash of the game, once its first task had filled any caches
    own_reply: str = ""  # a digest
    other_reply: Future[Any] | None = None  # to the same task, from another process
    has_passed: bool = False
    refusal: str = ""  # why the game stays in this process
    has_warned: bool = False

    @property
    def seconds_a_game(self) -> float:
        return self.seconds / (self.games or 1)


_trials: dict[int, _Trial] = {}  # by the arena's id, since a user's arena need not be hashable


def _trial_of(arena: Arena) -> _Trial:
    if id(arena) not in _trials:
        _trials[id(arena)] = _Trial()
        weakref.finalize(arena, _trials.pop, id(arena), None)
    return _trials[id(arena)]


def useful_processes(arena: Arena, games: int, workers: int) -> int:
    """How many of the workers are worth a message each for so many games. With 1, they are played in this process."""
    trial = _trial_of(arena)
    if not _has_passed(trial):
        return 1
    seconds_each = _LEAST_PLAY_A_MESSAGE * (_SECONDS_A_MESSAGE + trial.seconds_to_pickle)
    return min(max(int(games * trial.seconds_a_game / seconds_each), 1), workers)


def on_this_machine(
    arena: Arena, function: Callable[[Task], Reply], tasks: Iterable[Task], *, count: int, games: int, workers: int
) -> Iterator[Reply]:
    """Yield the replies to `count` tasks in order. Together they play so many `games` of the arena."""
    if workers == 1 or not arena.python_code or uses_threads("processes"):
        yield from on_ready_threads(function, tasks, workers=workers)
        return
    trial, waiting = _trial_of(arena), iter(tasks)
    for done, task in enumerate(waiting):
        games_left = games * (count - done) // count
        if count - done > 1 and useful_processes(arena, games_left, workers) > 1:
            rounds = math.ceil(games_left * trial.seconds_a_game / _SECONDS_A_BUNDLE / workers)
            bundles = bundled(chain([task], waiting), math.ceil((count - done) / rounds / workers))
            yield from _on_processes(arena, trial, function, bundles, workers)
            return
        started = time.perf_counter()
        reply = with_one_blas_thread(function, task)
        trial.seconds, trial.games = trial.seconds + time.perf_counter() - started, trial.games + games / count
        _advance(arena, trial, function, task, reply, workers)
        yield reply


def _advance(
    arena: Arena, trial: _Trial, function: Callable[[Task], Any], task: Task, reply: Any, workers: int
) -> None:
    """Take the trial's next step, after a task was played in this process."""
    if trial.refusal and trial.seconds > _SECONDS_BEFORE_WARNING and not trial.has_warned:
        trial.has_warned = True
        warnings.warn(f"The game {arena.name} plays on one core, since {trial.refusal}.", LongWorkWarning, stacklevel=2)
    if trial.refusal or trial.other_reply:
        return
    is_reused = has_processes(workers, arena.python_code)
    try:
        if trial.first_state is None:
            _pickled(arena, arena)  # the first pickling leaves notes on classes, which the next would show
            trial.first_state = hash(_pickled(arena, arena))
        elif trial.seconds > (_SECONDS_BEFORE_REUSING if is_reused else _SECONDS_BEFORE_STARTING):
            started = time.perf_counter()
            if hash(_pickled(arena, arena)) != trial.first_state:
                trial.refusal = "it changes its own data as it plays, and other processes would lose those changes"
                return
            trial.seconds_to_pickle, trial.own_reply = time.perf_counter() - started, _digest(reply)
            trial.other_reply = _send(arena, function, [task], workers)
    except Exception as error:  # a user's object may raise anything as it is pickled
        trial.refusal = _cannot_be_sent(error)


def _has_passed(trial: _Trial) -> bool:
    if not (trial.has_passed or trial.refusal) and trial.other_reply and trial.other_reply.done():
        if error := trial.other_reply.exception():
            trial.refusal = _cannot_be_sent(error)
        elif _digest(trial.other_reply.result()[0]) != trial.own_reply:
            trial.refusal = (
                "another process gets other results from it. Take all its randomness from the seeds that it is given"
            )
        trial.has_passed = not trial.refusal
    return trial.has_passed and not trial.refusal


def _on_processes(
    arena: Arena, trial: _Trial, function: Callable[[Task], Reply], bundles: Iterator[list[Task]], workers: int
) -> Iterator[Reply]:
    """What fails in another process is played again in this one, where a fault of the game shows as its own error."""
    sent = deque[list[Task]]()
    replies = deque[Future[list[Reply]]]()
    try:
        while True:
            for bundle in islice(bundles, 2 * workers - len(sent)):
                sent.append(bundle)
                replies.append(_send(arena, function, bundle, workers))
            if not sent:
                return
            yield from replies.popleft().result()
            sent.popleft()
    except Exception as error:
        trial.refusal = _cannot_be_sent(error)
    finally:
        if sent:  # a process has died, or is deep in work that nobody wants now
            end_processes(workers)
    for task in chain.from_iterable(chain(sent, bundles)):
        yield with_one_blas_thread(function, task)


def _send(arena: Arena, function: Callable[[Task], Reply], bundle: list[Task], workers: int) -> Future[list[Reply]]:
    return processes(workers, arena.python_code).submit(_answer, _pickled(arena, (function, bundle)))


def _answer(message: bytes) -> list[Any]:
    function, bundle = pickle.loads(message)
    return [with_one_blas_thread(function, task) for task in bundle]


def _pickled(arena: Arena, content: object) -> bytes:
    """The module of a user's game goes along as it is now. Importing it afresh would miss what a program has set in it."""
    import cloudpickle

    name = getattr(arena.python_code, "__module__", "")
    is_by_name = name.startswith("evolution.") or name not in sys.modules
    with _pickling:
        if is_by_name or name in cloudpickle.list_registry_pickle_by_value():
            return bytes(cloudpickle.dumps(content))
        cloudpickle.register_pickle_by_value(sys.modules[name])
        try:
            return bytes(cloudpickle.dumps(content))
        finally:
            cloudpickle.unregister_pickle_by_value(sys.modules[name])


def _digest(reply: object) -> str:
    import joblib

    return str(joblib.hash(reply))


def _cannot_be_sent(error: BaseException) -> str:
    return f"it cannot be sent to another process ({shorten(str(error) or type(error).__name__, 200)})"
