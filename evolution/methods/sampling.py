"""Population sampling (Thompson, Levine and Wotherspoon, 2008).

A round draws two disjoint samples. The hosts fill tables but for one seat, each visitor plays at every
table, and the best visitor and the best host become parents.
"""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import numpy as np
from pydantic import Field

from evolution.arena import Batch
from evolution.arrays import Array
from evolution.breeding import select_best
from evolution.errors import InputError
from evolution.method import Method, MethodSettings, Record, State
from evolution.players import Mixture
from evolution.seeds import Seed
from evolution.settings import MAX_GAMES, Rate

MAX_TABLES = 200_000  # held in memory at once


class SamplingSettings(MethodSettings):
    sampling_rate: Rate = Field(default=0.2, gt=0)


class Sampling(Method[SamplingSettings]):
    name = "sampling"
    settings_model = SamplingSettings

    @property
    def host_tables(self) -> int:
        wanted = self.settings.population * self.settings.sampling_rate
        return math.floor(wanted / (len(self.dealer.arena.seats) - 1) + 0.5)

    @property
    def sample_size(self) -> int:
        return self.host_tables * (len(self.dealer.arena.seats) - 1)

    @property
    def rounds(self) -> int:
        return math.ceil(self.settings.parents / 2) if len(self.roles) == 1 else self.settings.parents

    @property
    def trial(self) -> tuple[int, bool]:
        return self.host_tables * self.settings.tournaments, False

    def check(self) -> None:
        seats, population, rate = (
            self.dealer.arena.seats,
            self.settings.population,
            self.settings.sampling_rate,
        )
        hosts = len(seats) - 1
        needed = self.sample_size + self.host_tables * seats[1:].count(seats[0])
        if not self.host_tables:
            raise InputError(
                f"A population of {population} is too small to sample: at a sampling_rate of {rate:g} it does not "
                f"fill a table of {hosts}. Raise population to {max(math.ceil(hosts / 2 / rate), 2 * hosts)} or more."
            )
        if needed > population:
            raise InputError(
                f"A population of {population} is too small to sample: a round needs {needed} different players. "
                "Raise population or lower sampling_rate."
            )
        tables = self.sample_size * self.host_tables
        games = self.rounds * tables * self.dealer.games(self.settings.tournaments)
        if tables > MAX_TABLES or games > MAX_GAMES:
            raise InputError(
                f"These settings ask for {tables:,} tables a round and {games:,} games a generation; the limits "
                f"are {MAX_TABLES:,} and {MAX_GAMES:,}. Lower population, sampling_rate or tournaments."
            )

    def step(self, state: State, generation: int) -> tuple[State, Record]:
        seed, size = self.seed / generation, self.settings.population
        populations = [state[f"population{role}"] for role in self.roles]
        chosen: list[list[int]] = [[] for _ in self.roles]
        fitness: list[list[float]] = [[] for _ in self.roles]
        for sample, means in self.samples(populations, seed):
            role = sample[0] // size
            chosen[role].append(sample[select_best(means, 1)[0]] % size)
            fitness[role] += means.tolist()
        parents = [populations[role][chosen[role]] for role in self.roles]
        return self.next_generation(parents, [np.array(values) for values in fitness], seed)

    def samples(self, populations: list[Array], seed: Seed) -> Iterator[tuple[Array, Array]]:
        """Each sample of each round, as indices into the populations end to end, and its mean payoffs."""
        entrants = [entrant for population in populations for entrant in Mixture.each(population)]
        seats, games = np.array(self.dealer.arena.seats), self.dealer.games(self.settings.tournaments)
        draws = ((self._draw(seed / "samples" / number), seed / "deals" / number) for number in range(self.rounds))
        per_round = self.sample_size * self.host_tables
        # Many rounds go in one batch, which keeps the workers busy.
        while rounds := list(islice(draws, MAX_TABLES // per_round)):
            tables = np.concatenate([seating for seating, _ in rounds])
            seeds = np.concatenate([deals.tables(per_round) for _, deals in rounds])
            outcome = self.dealer.play(Batch(entrants=entrants, tables=tables, seeds=seeds, games=games))
            shape = (len(rounds), self.sample_size, self.host_tables, len(seats))
            for seating, means in zip(tables.reshape(shape), outcome.payoffs.reshape(shape) / games, strict=True):
                yield seating[:, 0, 0], means[:, :, 0].mean(axis=1)
                for role in np.unique(seats[1:]):
                    own = 1 + np.flatnonzero(seats[1:] == role)
                    yield seating[0][:, own].ravel(), means.mean(axis=0)[:, own].ravel()

    def _draw(self, seed: Seed) -> Array:
        """(visitors x host tables, seats)"""
        seats, size, generator = self.dealer.arena.seats, self.settings.population, seed.generator()
        shuffled = [role * size + generator.permutation(size) for role in self.roles]
        taken = Counter({seats[0]: self.sample_size})
        columns = [np.repeat(shuffled[seats[0]][: self.sample_size], self.host_tables)]
        for role in seats[1:]:
            columns.append(np.tile(shuffled[role][taken[role] : taken[role] + self.host_tables], self.sample_size))
            taken[role] += self.host_tables
        return np.column_stack(columns)


METHOD = Sampling
