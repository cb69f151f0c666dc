"""The play-off that finds a mixture's champion."""

from collections.abc import Sequence

import numpy as np

from evolution.core.arrays import Array
from evolution.core.players import Mixture, Opposition, Player, heaviest_first
from evolution.core.seeds import Seed
from evolution.play.runner import GameRunner
from evolution.play.scoring import race
from evolution.search.handing_in import by_role

_MOST_FINALISTS = 64
_FEWEST_GAMES_EACH = 50  # a finalist's share of the play-off


def best_member(runner: GameRunner, player: Player, opponents: Sequence[Opposition], games: int, seed: Seed) -> Array:
    """Joined genes: each role's member that does best against the run's opponents or, with none, the mixture itself."""
    rivals, winners = Opposition.joined(opponents) if opponents else Opposition.of(player), []
    mixtures = by_role(player, runner.arena, "The result")
    games //= len(mixtures)
    with runner.drawing_members() as drawing:
        for role, mixture in enumerate(mixtures):
            finalists = heaviest_first(mixture)[: min(max(games // _FEWEST_GAMES_EACH, 1), _MOST_FINALISTS)]
            winner = race(drawing, Mixture.each(finalists), rivals, role=role, games=games, seed=seed / role)
            winners.append(finalists[winner])
    return np.concatenate(winners)
