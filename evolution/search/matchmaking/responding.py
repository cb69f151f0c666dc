"""The base of the rules that keep archives, and have responses bred to them."""

from abc import abstractmethod
from collections.abc import Callable, Sequence

from evolution.core.arrays import Array
from evolution.core.players import Mixture, Opposition
from evolution.core.seeds import Seed
from evolution.search.parts import Matchmaking, State


class Responding(Matchmaking[State]):
    """Matchmaking whose every generation is a short search for responses to what it remembers. `ResponseScheduler` drives it."""

    @property
    @abstractmethod
    def rounds(self) -> int:
        """How many populations each search scores."""

    @property
    def searches(self) -> int:
        """How many there are in a generation, for each role."""
        return 1

    @property
    def games_a_generation(self) -> int:
        return self.searches * self.rounds * super().games_a_generation

    @abstractmethod
    def games_among_archives(self, generations: int) -> int:
        """How many games the archives' members play among themselves, if every search adds its responses."""

    @abstractmethod
    def start_with(self, genomes: Sequence[Array]) -> State:
        """The first state, from each role's (members, genes)."""

    @abstractmethod
    def solve(self, state: State, generation: int, seed: Seed) -> State:
        """Work out what to respond to, from what is remembered."""

    @abstractmethod
    def first_genomes(self, state: State, role: int, seed: Seed) -> Array:
        """(population, genes): what a search starts from."""

    @abstractmethod
    def responded_to(self, state: State) -> Opposition:
        """Whom a response meets."""

    @abstractmethod
    def fitness_against(self, state: State, role: int) -> Callable[[Array, Seed], Array]:
        """The fitness of one role's genomes as responses."""

    @abstractmethod
    def archive(self, state: State) -> Mixture:
        """What is responded to, as joined genomes."""

    @abstractmethod
    def idle_generations(self, state: State) -> int:
        """How many have passed since a response was worth remembering."""

    def score(self, state: State, populations: Sequence[Array], seed: Seed) -> list[Array]:
        return [self.fitness_against(state, role)(genomes, seed / role) for role, genomes in enumerate(populations)]
