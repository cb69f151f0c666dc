"""What every method of evolution provides, and the parts that they share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Generic, TypeVar

import numpy as np

from evolution.arrays import Array
from evolution.breeding import Breeding, breed, variants
from evolution.challenge import Challenge, among, race
from evolution.content import Figure
from evolution.dealer import Dealer
from evolution.errors import InputError
from evolution.players import Mixture, Opposition, Player, distinct, join_genomes
from evolution.seeds import Seed
from evolution.settings import Games, Rate

State = dict[str, Array]


class MethodSettings(Breeding):
    tournaments: Games = 100  # games at each table
    playoff: Games = 100_000  # games in all, to choose the champion


class LearningSettings(MethodSettings):
    improve_rate: Rate = 0.0  # how far offspring move towards what the arena's credit favours


Own = TypeVar("Own", bound=MethodSettings)


@dataclass(frozen=True, kw_only=True)
class Record:
    """One generation."""

    parents: Array  # (parents, joined genes), the best first
    best: float  # local fitness, averaged over the roles
    mean: float
    answer: Player | None = None  # what the method would hand in now, if not its best parent
    weights: Array | None = None  # the parents' weights, if they are not even
    idle: int = 0  # generations since the method last found anything


@dataclass(frozen=True, kw_only=True)
class Method(ABC, Generic[Own]):
    """A state of plain arrays, and a step from one generation to the next. Stopping is the caller's job."""

    name: ClassVar[str]
    settings_model: ClassVar[type[MethodSettings]]
    uses_opponents: ClassVar[bool] = False

    dealer: Dealer
    settings: Own
    seed: Seed
    opponents: Sequence[Opposition] = field(default=())
    origin: Array | None = None  # joined genes to start from

    def __post_init__(self) -> None:
        if self.uses_opponents and not self.opponents:
            raise InputError(f"The method {self.name} evolves against given opponents. Name them with --against.")
        if self.opponents and not self.uses_opponents:
            raise InputError(
                f"The method {self.name} plays only its own kind, so it cannot use --against. Choose --method "
                "fixed, or list the opponents under [awareness] to be tested against them."
            )
        self.check()

    def check(self) -> None:
        """Refuse, with the reason, an arena or settings that this method cannot work with."""

    def start(self) -> State:
        return {f"population{role}": self.first_population(role) for role in self.roles}

    @abstractmethod
    def step(self, state: State, generation: int) -> tuple[State, Record]: ...

    def conclude(self, state: State) -> Player:
        """The result: by default, the winner of a play-off among the last parents."""
        parents = [state[f"parents{role}"] for role in self.roles]
        rivals = self.playoff_rivals(state, join_genomes(parents))
        winners = []
        for role in self.roles:
            finalists = distinct(parents[role])
            entrants, games, seed = Mixture.each(finalists), self.settings.playoff, self.seed / "play-off" / role
            winner = race(self.dealer, entrants, rivals, role=role, games=games, seed=seed, judge=self.judge)
            winners.append(finalists[winner])
        return Player.of_genes("champion", np.concatenate(winners))

    def judge(self, result: Challenge) -> Array:
        """Each candidate's fitness in the play-off."""
        return result.fitness

    def playoff_rivals(self, state: State, parents: Array) -> Opposition:
        return Opposition.joined(self.opponents) if self.opponents else among(parents)

    def figures(self, state: State) -> list[Figure]:
        """Pictures of the final state that only this method can draw."""
        return []

    @property
    def trial(self) -> tuple[int, bool]:
        """The games behind one genome's fitness, and whether its rivals get the same deals."""
        return self.settings.tournaments, True

    @property
    def roles(self) -> range:
        return range(len(self.dealer.arena.roles))

    def first_population(self, role: int) -> Array:
        arena, count, seed = self.dealer.arena, self.settings.population, self.seed / "start" / role
        if self.origin is None:
            return arena.roles[role].space.sample(count, seed.generator())
        return variants(arena.split(self.origin)[role], arena.roles[role].space, count=count, seed=seed)

    def offspring(self, parents: Array, role: int, seed: Seed, count: int | None = None) -> Array:
        space, count = (
            self.dealer.arena.roles[role].space,
            self.settings.population if count is None else count,
        )
        return breed(parents, space, self.settings, count=count, seed=seed / "breeding" / role)

    def next_generation(self, parents: Sequence[Array], fitness: Sequence[Array], seed: Seed) -> tuple[State, Record]:
        """Replace each role's population by its parents' offspring."""
        state = {f"parents{role}": parents[role] for role in self.roles}
        state |= {f"population{role}": self.offspring(parents[role], role, seed) for role in self.roles}
        best, mean = np.mean([(values.max(), values.mean()) for values in fitness], axis=0).tolist()
        return state, Record(parents=join_genomes(parents), best=best, mean=mean)
