"""Prioritised fictitious self-play, with exploiters (Vinyals and others, 2019).

The population is the paper's main agent. It meets itself, and members of the hall, mostly those that it fails to beat.
Each generation's best joins the hall. So does an exploiter, bred afresh against the newest champion alone.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from pydantic import Field

from evolution.core.arrays import Array
from evolution.core.players import Mixture, Opposition, Player
from evolution.core.seeds import Seed
from evolution.core.settings import Count, Rate, Settings
from evolution.search.breeding import Breeder, Breeding
from evolution.search.parts import Matchmaking, Scored, Scores, best_first

_UNMET = 0.5  # the win rate against a member that has not been played yet
_LEAST_PRIORITY = 0.01  # a beaten member is still met now and then, or nobody would see that it wins again
_EXPLOITERS_BREEDING = Breeding(
    crossover_operator="uniform", mutation=1.0, mutation_operator="step", gene_rate=0.3, step_size=0.3
)


class PfspSettings(Settings):
    opponents: Count = Field(default=8, le=1000)  # in each generation
    self_play_rate: Rate = 0.35  # the chance that an opponent is from the population, and not from the hall
    priority_power: float = Field(default=2.0, ge=0, le=100)  # 0 draws evenly
    exploiter_generations: int = Field(default=4, strict=True, ge=0, le=1000)  # 0 breeds none
    memory: Count = Field(default=1000, ge=2, le=10_000)  # members of the hall


class Hall(NamedTuple):
    hall: Array  # (members, joined genes). The last is the newest champion
    win_rates: Array  # (members, roles): the share of each population that beat the member, when they last met
    is_champion: Array  # (members,): the others are exploiters


class Pfsp(Matchmaking[Hall]):
    name = "pfsp"
    settings_model = PfspSettings
    serves_practice = True
    settings: PfspSettings

    def start(self) -> Hall:
        return Hall(np.zeros((0, self.arena.size)), np.zeros((0, len(self.arena.roles))), np.zeros(0, bool))

    @property
    def games_a_generation(self) -> int:
        rounds = self.settings.exploiter_generations
        return super().games_a_generation * ((self.settings.opponents if self.arena.is_exact else 1) + rounds)

    def score(self, state: Hall, populations: Sequence[Array], seed: Seed) -> list[Scores]:
        """`remember` gets the new win rates and the exploiter, as totals."""
        generator, players, opponents = (seed / "peers").generator(), self.joined(populations), self.settings.opponents
        self_play_rate = self.settings.self_play_rate if len(state.hall) else 1
        peers = generator.choice(players, generator.binomial(opponents, self_play_rate))
        return [self._score_role(state, genomes, peers, role, seed / role) for role, genomes in enumerate(populations)]

    def _score_role(self, state: Hall, genomes: Array, peers: Array, role: int, seed: Seed) -> Scores:
        """A genome beats a member if it does better at the member's table than the member's own genes do."""
        win_rates = state.win_rates[:, role].copy()
        drawn = self._draw_members(win_rates, self.settings.opponents - len(peers), seed / "opponents")
        members, draws = np.unique(drawn, return_counts=True)
        entrants = np.vstack([genomes, self.arena.split(state.hall[members])[role]])
        payoffs = self.payoffs(entrants, np.vstack([state.hall[members], peers]), role=role, seed=seed)
        earned, among_copies = payoffs[: len(genomes)], payoffs[len(genomes) :].diagonal()
        win_rates[members] = (1 + np.sign(earned[:, : len(members)] - among_copies).mean(axis=0)) / 2
        totals = {"win_rates": win_rates}
        if self.settings.exploiter_generations and len(state.hall):
            totals["exploiter"] = self._exploiter(state.hall[-1:], role, len(genomes), seed / "exploiter")
        return Scores(np.average(earned, axis=1, weights=np.append(draws, np.ones(len(peers)))), totals=totals)

    def _draw_members(self, win_rates: Array, count: int, seed: Seed) -> Array:
        """Their places in the hall, by the paper's weighting for hard opponents."""
        if not count:
            return np.zeros(0, int)
        return seed.generator().choice(len(win_rates), count, p=self._priorities(win_rates))

    def _priorities(self, win_rates: Array) -> Array:
        weights = np.maximum((1 - win_rates) ** self.settings.priority_power, _LEAST_PRIORITY)
        return np.asarray(weights / weights.sum())

    def practice_rivals(self, state: Hall) -> tuple[Opposition | None, float]:
        if not len(state.hall):
            return None, 0.0
        hall = Mixture(state.hall, self._priorities(state.win_rates.mean(axis=1)))
        return Opposition.of(Player("the hall", hall)), 1 - self.settings.self_play_rate

    @property
    def learns_responses(self) -> bool:
        return bool(self.settings.exploiter_generations)

    def _exploiter(self, champion: Array, role: int, population: int, seed: Seed) -> Array:
        """(genes,): learned from credit if the run does that, and otherwise the best of a short evolution from random genomes."""
        if self.problem.respond:
            return self.problem.respond(Opposition.of(Player.of_genes("champion", champion[0])), role, seed)
        space = self.arena.roles[role].space
        breeder, genomes = Breeder(space, _EXPLOITERS_BREEDING), space.sample(population, seed.generator())
        parents = genomes
        for number in range(self.settings.exploiter_generations):
            if number:
                children = breeder.offspring(parents, population - 1, seed / number / "breeding")
                genomes = np.vstack([parents[:1], children])
            fitness = self.payoffs(genomes, champion, role=role, seed=seed / number)[:, 0]
            parents = genomes[best_first(fitness)[: self.problem.role_sizes[role].parents]]
        return np.asarray(parents[0])

    def remember(self, state: Hall, scored: Sequence[Scored], generation: int) -> Hall:
        """A full hall forgets those that are beaten most often."""
        newcomers = [np.concatenate([of_role.parents[0] for of_role in scored])]
        if "exploiter" in scored[0].totals:
            newcomers.insert(0, np.concatenate([of_role.totals["exploiter"] for of_role in scored]))
        win_rates = np.column_stack([of_role.totals["win_rates"] for of_role in scored])
        kept = np.sort(best_first(-win_rates.mean(axis=1))[: self.settings.memory - len(newcomers)])
        return Hall(
            hall=np.vstack([state.hall[kept], *newcomers]),
            win_rates=np.vstack([win_rates[kept], np.full((len(newcomers), len(scored)), _UNMET)]),
            is_champion=np.append(state.is_champion[kept], np.arange(len(newcomers)) == len(newcomers) - 1),
        )

    def archive(self, state: Hall) -> Mixture:
        """Exploiters are there to be played against, and are no part of the result."""
        return Mixture.even(state.hall[state.is_champion])
