"""The short way to add a game: say how one game goes, and inherit the batches, mixtures and seeds."""

import copy
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from evolution.core.arena import Arena, Batch, Outcome, Score
from evolution.core.arrays import Array
from evolution.core.errors import InputError, shorten
from evolution.core.players import Mixture, Opposition, Player
from evolution.core.presets import GENTLE_STEPS
from evolution.core.seeds import Seed, generators
from evolution.core.settings import Defaults
from evolution.games.lineups import Lineups, count_lineups, draw_lineups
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

    games_per_task = 500
    games_to_score = games_to_score_invader = 5000
    games_to_compare = games_to_exploit = 40_000

    @abstractmethod
    def play_game(
        self, genomes: Sequence[Array], generator: np.random.Generator
    ) -> BySeat | tuple[BySeat, Mapping[str, BySeat]]:
        """Each seat's payoff, from each seat's genes of shape (genes,). A game with `behaviours` returns their counts too.

        All randomness must come from `generator`, and the genomes must not be changed.
        """

    @property
    def python_code(self) -> object:  # type: ignore[override]
        return type(self)

    def play(self, batch: Batch) -> Outcome:
        seeds = (batch.seeds[:, None] + np.arange(batch.games, dtype=np.uint64)).ravel()
        mixtures = [entrant for entrant in batch.entrants if isinstance(entrant, Mixture)]
        seated = batch.tables.repeat(batch.games, axis=0)
        lineups = draw_lineups(mixtures, seated, seeds, most=_MOST_LINEUPS if self.is_exact else 1)
        payoffs, counts = self._play_lineups(lineups, seeds[lineups.games])

        def by_game(by_lineup: Array) -> Array:
            return lineups.expected(by_lineup).reshape(len(batch.tables), batch.games, len(self.seats))

        payoffs, sums = by_game(payoffs), {name: by_game(values).sum(axis=1) for name, values in counts.items()}
        return Outcome(payoffs=payoffs.sum(axis=1), squares=(payoffs**2).sum(axis=1), counts=sums)

    def _play_lineups(self, lineups: Lineups, seeds: Array) -> tuple[Array, dict[str, Array]]:
        """The payoffs and each count, as (line-ups, seats). Whatever can wait is checked after the loop, all at once."""
        payoffs, seats, play_game = np.empty(lineups.members.shape), len(self.seats), self.play_game
        counted = (name for kind in self.behaviours.values() for name in (kind.count, kind.per))
        counts = {name: np.empty(payoffs.shape) for name in counted if name}
        for row, (genomes, generator) in enumerate(zip(lineups.seated(), generators(seeds), strict=True)):
            returned: Any = play_game(genomes, generator)
            if counts:
                returned = self._keep_counts(returned, counts, row)
            try:
                payoffs[row], has_every_seat = returned, len(returned) == seats
            except (TypeError, ValueError):
                has_every_seat = False
            if not has_every_seat:
                raise self._bad_payoffs(returned, genomes)
        if not (is_finite := np.isfinite(payoffs).all(axis=1)).all():
            row = int(is_finite.argmin())
            raise self._bad_payoffs(tuple(payoffs[row].tolist()), lineups.seated()[row])
        return payoffs, counts

    def games_in(self, batch: Batch) -> int:
        if not self.is_exact:
            return super().games_in(batch)
        members = np.array([len(entrant.weights) if isinstance(entrant, Mixture) else 1 for entrant in batch.entrants])
        return int(count_lineups(members[batch.tables], _MOST_LINEUPS).sum()) * batch.games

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

    def _keep_counts(self, returned: Any, counts: dict[str, Array], row: int) -> Any:
        """Write one game's counts into their row, and give back its payoffs."""
        try:
            payoffs, counted = returned
            for name, values in counts.items():
                values[row] = np.reshape(counted[name], len(self.seats))
        except (TypeError, ValueError, LookupError):
            raise InputError(
                f"The game {self.name} has behaviours, and its play_game returned {shorten(repr(returned))}. Return the "
                f"payoffs and then a dictionary, with a number for each seat under {' and '.join(map(repr, counts))}."
            ) from None
        return payoffs

    def _bad_payoffs(self, returned: object, genomes: Sequence[Array]) -> InputError:
        return bad_payoffs(self, returned, [Mixture.even(genes[None]) for genes in genomes])

    def defaults(self) -> Defaults:
        sizes = {"population": 40, "generations": 40, "tournaments": 40, "playoff": 4000}
        return replace(super().defaults(), evolution=sizes | GENTLE_STEPS, awareness={"tournaments": 50})


def _size(player: Player) -> int:
    return len(player.strategy.weights) if isinstance(player.strategy, Mixture) else 1
