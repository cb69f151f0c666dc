"""The short way to add a game: say how one game goes, and inherit the batches, mixtures and seeds."""

import copy
import math
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from evolution.core.arena import Arena, Batch, Outcome, Score
from evolution.core.arrays import Array
from evolution.core.errors import InputError, shorten
from evolution.core.players import Mixture, Opposition, Player
from evolution.core.presets import GENTLE_STEPS
from evolution.core.seeds import Seed
from evolution.core.settings import Defaults
from evolution.play.checks import bad_payoffs
from evolution.play.runner import GameRunner
from evolution.play.scoring import score

BySeat = Sequence[float]
_MOST_LINEUPS = 2500  # that one exact game plays


class SimpleArena(Arena):
    """The base of a game that says how one game goes. Its defaults suit games played in plain Python.

    A subclass needs `name`, `roles`, `seats` and `play_game`. A payoff that is missing or not finite is an `InputError`.

    Example:
        >>> class Darts(SimpleArena):
        ...     name, seats = "darts", (0, 0)
        ...     roles = (Role("aim", Space(size=1)),)
        ...
        ...     def play_game(self, genomes, generator):
        ...         first, second = (abs(aim[0] + generator.normal(0, 0.1) - 0.3) for aim in genomes)
        ...         return (1, -1) if first < second else (-1, 1)
        >>> _ = register(Darts)
        >>> evaluate([0.3], against=[0.9], game="darts").figures["mean"] > 0.9
        True
    """

    games_per_task = 2000
    games_to_score = games_to_score_invader = 5000
    games_to_compare = games_to_exploit = 40_000

    @abstractmethod
    def play_game(
        self, genomes: Sequence[Array], generator: np.random.Generator
    ) -> BySeat | tuple[BySeat, Mapping[str, BySeat]]:
        """Each seat's payoff, from each seat's genes of shape (genes,). A game with `behaviours` returns their counts too.

        All randomness must come from `generator`, and the genomes must not be changed.
        """

    def play(self, batch: Batch) -> Outcome:
        payoffs, squares = np.zeros(batch.tables.shape), np.zeros(batch.tables.shape)
        counted = (name for kind in self.behaviours.values() for name in (kind.count, kind.per))
        counts = {name: np.zeros(batch.tables.shape) for name in counted if name}
        for row, (table, seed) in enumerate(zip(batch.tables.tolist(), batch.seeds.tolist(), strict=True)):
            seated = [entrant for index in table if isinstance(entrant := batch.entrants[index], Mixture)]
            for game in range(batch.games):
                generator, result = np.random.default_rng((seed + game) % 2**64), np.zeros(len(table))
                for chance, genomes in self._lineups(seated, generator.random(len(table))):
                    returned = self.play_game(genomes, generator)
                    if counts:
                        returned = self._add_counts(returned, counts, row, chance)
                    result += chance * self._checked(returned, genomes)
                payoffs[row] += result
                squares[row] += result**2
        return Outcome(payoffs=payoffs, squares=squares, counts=counts)

    def _lineups(self, seated: Sequence[Mixture], draws: Array) -> Iterator[tuple[float, list[Array]]]:
        """Each with its chance. One drawn member of each mixture plays, but an exact payoff needs them all."""
        if self.is_exact and math.prod(len(mixture.weights) for mixture in seated) <= _MOST_LINEUPS:
            for lineup in product(*(zip(mixture.weights, mixture.genomes, strict=True) for mixture in seated)):
                weights, genomes = zip(*lineup, strict=True)
                yield math.prod(weights), list(genomes)
        else:
            yield 1.0, [_member(mixture, draw) for mixture, draw in zip(seated, draws, strict=True)]

    def games_in(self, batch: Batch) -> int:
        if not self.is_exact:
            return super().games_in(batch)
        members = np.array([len(entrant.weights) if isinstance(entrant, Mixture) else 1 for entrant in batch.entrants])
        lineups = members[batch.tables].prod(axis=1, dtype=float)
        return int(np.where(lineups <= _MOST_LINEUPS, lineups, 1).sum()) * batch.games

    def drawing_members(self) -> Arena:
        if not self.is_exact:
            return self
        sampled = copy.copy(self)
        sampled.is_exact = False
        return sampled

    def whole_score(self, player: Player, opposition: Opposition, *, games: int, seed: Seed) -> Score | None:
        """Where members are drawn, even an exact game's score is a sample's, and needs its interval."""
        if not self.is_exact:
            return None
        lineups = _size(player) * max(map(_size, opposition.players)) ** (len(self.seats) - 1)
        if lineups <= _MOST_LINEUPS:
            return None
        return score(GameRunner(self.drawing_members(), jobs=1), player, opposition, games=max(games, 2), seed=seed)

    def _add_counts(self, returned: Any, counts: dict[str, Array], row: int, chance: float) -> Any:
        """Add one game's to that table's, and give back its payoffs."""
        try:
            payoffs, counted = returned
            for name, sums in counts.items():
                sums[row] += chance * np.reshape(counted[name], len(self.seats))
        except (TypeError, ValueError, LookupError):
            raise InputError(
                f"The game {self.name} has behaviours, and its play_game returned {shorten(repr(returned))}. Return the "
                f"payoffs and then a dictionary, with a number for each seat under {' and '.join(map(repr, counts))}."
            ) from None
        return payoffs

    def _checked(self, returned: Any, genomes: list[Array]) -> Array:
        with suppress(TypeError, ValueError):
            result = np.array(returned, float)
            if result.shape == (len(genomes),) and math.isfinite(result.sum()):
                return result
        raise bad_payoffs(self, returned, [Mixture.even(genes[None]) for genes in genomes])

    def defaults(self) -> Defaults:
        sizes = {"population": 40, "generations": 40, "tournaments": 40, "playoff": 4000}
        return replace(super().defaults(), evolution=sizes | GENTLE_STEPS, awareness={"tournaments": 50})


def _size(player: Player) -> int:
    return len(player.strategy.weights) if isinstance(player.strategy, Mixture) else 1


def _member(mixture: Mixture, draw: float) -> Array:
    return np.asarray(mixture.genomes[np.searchsorted(mixture.weights[:-1].cumsum(), draw, "right")])
