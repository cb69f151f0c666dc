"""Which member of each seat's mixture plays, in a game that takes one genome a seat."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evolution.core.arrays import Array
from evolution.core.players import Mixture
from evolution.core.seeds import GENERATOR_WORDS, random_words


class Lineups(NamedTuple):
    """A *line-up* is one member in each seat. A sampled game has one, and an exact game has them all."""

    genomes: list[Array]  # the members of all the mixtures, one mixture after another
    members: Array  # (line-ups, seats) of indices into `genomes`
    games: Array  # (line-ups,): the game of each, in rising order
    chances: Array  # (line-ups,), which add up to 1 in each game

    def seated(self) -> list[list[Array]]:
        """Each line-up's genomes."""
        seated: list[list[Array]] = np.fromiter(self.genomes, object)[self.members].tolist()
        return seated

    def expected(self, values: Array) -> Array:
        """(games, seats): the mean of each game's line-ups, from their values as (line-ups, seats)."""
        return np.column_stack([np.bincount(self.games, self.chances * column) for column in values.T])


def count_lineups(sizes: Array, most: int) -> Array:
    """(games,), from the sizes of the mixtures as (games, seats). A game with more than `most` has just one drawn."""
    counts = sizes.prod(axis=1, dtype=float)
    return np.where(counts <= most, counts, 1).astype(np.int64)


def draw_lineups(mixtures: Sequence[Mixture], seated: Array, seeds: Array, *, most: int) -> Lineups:
    """The line-ups of the games that `seated` gives, as (games, seats) of indices into `mixtures`."""
    genomes = [genes for each in mixtures for genes in each.genomes]
    sizes, games = np.array([len(each.weights) for each in mixtures]), np.arange(len(seated))
    firsts, counts = sizes.cumsum() - sizes, count_lineups(sizes[seated], most)
    members = firsts[seated] + _drawn_members(mixtures, seated, seeds)
    if (counts == 1).all():
        return Lineups(genomes, members, games, np.ones(len(games)))
    games = games.repeat(counts)
    members, chances, is_listed = members[games], np.ones(len(games)), counts[games] > 1
    # The number of a listed line-up within its game has a digit for each seat.
    numbers, listed = (np.arange(len(games)) - (counts.cumsum() - counts)[games])[is_listed], seated[games[is_listed]]
    for seat, mixture in enumerate(listed.T):
        numbers, digits = np.divmod(numbers, sizes[mixture])
        members[is_listed, seat] = firsts[mixture] + digits
    chances[is_listed] = np.concatenate([each.weights for each in mixtures])[members[is_listed]].prod(axis=1)
    return Lineups(genomes, members, games, chances)


def _drawn_members(mixtures: Sequence[Mixture], seated: Array, seeds: Array) -> Array:
    """(games, seats): the place of a drawn member within each seat's mixture."""
    drawn = np.zeros(seated.shape, np.int64)
    if with_choice := {place: each for place, each in enumerate(mixtures) if len(each.weights) > 1}:
        words = random_words(seeds, range(GENERATOR_WORDS, GENERATOR_WORDS + seated.shape[1]))
        draws = (words >> np.uint64(11)) * 2.0**-53
        for place, mixture in with_choice.items():
            is_seated = seated == place
            drawn[is_seated] = np.searchsorted(mixture.weights[:-1].cumsum(), draws[is_seated], "right")
    return drawn
