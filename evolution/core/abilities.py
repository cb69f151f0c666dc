"""What only some games can do. A game has an ability if it has the method; a hook with a default is on `Arena`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple, Protocol, runtime_checkable

from evolution.core.arrays import Array
from evolution.core.findings import Finding, Section
from evolution.core.players import Mixture, Player
from evolution.core.progress import OnProgress
from evolution.core.seeds import Seed


class _Ability(type(Protocol)):  # type: ignore[misc]
    def __instancecheck__(cls, arena: object) -> bool:
        return cls not in getattr(arena, "lacked_abilities", ()) and super().__instancecheck__(arena)


@runtime_checkable
class Solvable(Protocol, metaclass=_Ability):
    def exploitability(self, player: Player) -> float:
        """What an exact best response gains over the player itself, as a mean over the seats."""


@runtime_checkable
class SolvableByRole(Protocol, metaclass=_Ability):
    def role_gains(self, player: Player) -> Sequence[float]:
        """For each role, what an exact best response in that role alone gains over the player."""


@runtime_checkable
class HasJudges(Protocol):
    def judge(self, player: Player, *, budget: int, seed: Seed, progress: OnProgress) -> list[Finding]:
        """The findings of judges that share nothing with training, which `exploit` adds. `budget` is the exploiter's."""


@runtime_checkable
class JudgesRuns(Protocol):
    def run_judges(self) -> Mapping[str, Callable[[str, OnProgress], Finding]]:
        """Judges of a run's folder that take the exploiter's place, each by the flag of `exploit` that asks for it."""


@runtime_checkable
class HasExporters(Protocol):
    def exporters(self) -> Mapping[str, Callable[[Player], str]]:
        """The game's own formats for `export`, each by name with a function that writes a player in it."""


@runtime_checkable
class HasExplorer(Protocol):
    def explorer(self, player: Player) -> list[Section]:
        """Sections about a player that are too large to store with a run, and that only its report shows."""


class Start(NamedTuple):
    """One of the unequal positions from which the scored player may begin."""

    par: float  # what a player gets from there among equals
    figures: Mapping[str, float]  # its keys in JSON
    row: Callable[[str], Mapping[str, str]]  # its cells in a table by heading, given the player's score in words


@runtime_checkable
class HasStarts(Protocol):
    def starts(self, seat: int | None) -> Sequence[Any]:
        """An arena for each position from which the scored player may begin, or for the one that `seat` chooses."""

    def start(self) -> Start | None:
        """The scored player's position, if this arena fixes one."""


@runtime_checkable
class HasLinkedGames(Protocol):
    def variance_effects(self, counts: Mapping[str, Array]) -> Array:
        """For each table's counts, the factor by which a share's variance exceeds that of independent games."""


@runtime_checkable
class Mergeable(Protocol, metaclass=_Ability):
    def merge(self, mixture: Mixture) -> Array:
        """One joined genome that plays exactly as the mixture does."""


@runtime_checkable
class RatesQuickly(Protocol, metaclass=_Ability):
    """An exact game of two seats, in which much of the work against one opponent is the same for every genome."""

    def rater(self, role: int, opponent: Mixture) -> Callable[[Array], Array]:
        """A function from this role's (genomes, genes) to their payoffs against a mixture in the other seat."""


@runtime_checkable
class HasPlans(Protocol, metaclass=_Ability):
    """An exact game with a role for each seat, whose payoffs are linear in each seat's plan, as in sequence form."""

    @property
    def payoff_spread(self) -> float:
        """The highest payoff less the lowest."""

    def plans(self, role: int, genomes: Array) -> Array:
        """(genomes, entries)"""

    def plan_earnings(self, role: int, plans: Sequence[Array]) -> Array:
        """(entries,): what each entry of this role's plan earns, given one plan for every role."""


@runtime_checkable
class ReadsClasses(Protocol):
    def read_class(self, player_class: type, name: str) -> Player:
        """A player from a user's class."""


@runtime_checkable
class ReadsPolicies(Protocol, metaclass=_Ability):
    def read_policy(self, policy: Mapping[str, Any], place: str) -> Array:
        """Joined genes, from each information state's probabilities."""


class Learner(Protocol):
    """A genome that learns from the credit that its game gives single decisions.

    The credit is one array for all the roles, laid out as the game likes. It is only ever added up and scaled.
    """

    def learned_genes(self, role: int) -> int:
        """How many of the role's last genes only credit fits. Crossover and mutation leave them alone."""

    def improve(self, genomes: Array, credit: Array, rate: float, role: int) -> Array:
        """The role's (genomes, genes), moved by the share `rate` of the way to what the credit favours."""


@runtime_checkable
class CompilesAhead(Protocol):
    """A game whose kernels take long to compile, and which other processes can compile for it."""

    def compiling_ahead(
        self, rehearsals: Callable[[], Iterable[Callable[[], object]]], *, helpers: Callable[[], int]
    ) -> AbstractContextManager[None]:
        """If the block has to compile, `helpers()` processes meanwhile compile what these tiny pieces of work need."""
