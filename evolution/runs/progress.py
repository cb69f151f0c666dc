"""What a run tells its caller after each generation."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from evolution.core.arrays import Array
from evolution.files.run_folder import Run


@dataclass(frozen=True, kw_only=True)
class Progress:
    """Where a run stands. `evolve` and `resume` pass one to `progress` before the first generation and after each.

    What the callback returns is ignored. If it raises, the run stops with no result, and can be resumed.

    Attributes:
        run: The run. Its `history()` and `parents(n)` can be read at any time.
        generation: How many generations have been played.
        games: How many games have fed selection.
        done: From 0 to 1, if the run knows when it will end.
        notes: Sentences about the run, in the first call.
        fitness: (genomes,): what selection saw in this generation, one role after another. Empty in the first call.
        global_fitness: The parents' mean payoff in the latest global test, by opponent.
        measures: This generation's measures, by their columns in the history.

    Example:
        >>> def enough(progress):
        ...     if progress.generation == 3:
        ...         print(progress.fitness.shape)
        ...         progress.stop()
        >>> evolve("kuhn", method="league", progress=enough, plots=None).result.generations
        (80,)
        3
    """

    run: Run
    generation: int
    games: int
    done: float | None
    notes: tuple[str, ...] = ()
    fitness: Array = field(default_factory=lambda: np.zeros(0), compare=False)
    global_fitness: Mapping[str, float] = field(default_factory=dict, compare=False)
    measures: Mapping[str, float] = field(default_factory=dict, compare=False)
    _stopping: threading.Event = field(default_factory=threading.Event, compare=False, repr=False)

    def stop(self) -> None:
        """End the run after this generation, or after its first, with a result. `resume` can take it further."""
        self._stopping.set()


Listener = Callable[[Progress], object]
