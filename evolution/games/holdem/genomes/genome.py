"""What every Hold'em genome has."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Self, cast

from evolution.core.arena import Arena, Wanted
from evolution.core.arrays import Array
from evolution.core.findings import Section
from evolution.core.genomes import Genome
from evolution.core.players import Entrant, Mixture, Player, Script
from evolution.core.presets import UNIFORM_STEPS
from evolution.core.settings import Defaults
from evolution.core.spaces import Role
from evolution.games.holdem.genomes.by_position import range_pictures, short_ranges_text
from poker.holdem.engine.structure import Structure
from poker.holdem.strategies import forms
from poker.holdem.strategies.spot import Spot

RARELY = 1000  # visits in training, below which a situation leans on its neighbours


class Recorder(NamedTuple):
    """What the engine is to record while it plays a batch."""

    watcher: tuple[Any, ...] | None = None  # the arrays that it fills in
    totals: Mapping[str, Array] = {}  # views of those, by their names in the `Outcome`
    practice: int = 0  # hands to play for the record alone


class TournamentGenome(Genome, ABC):
    """A genome for one tournament structure, which says how its genes become a player of the engine's."""

    gives_advice: ClassVar[bool] = False  # its ranges are right only for the prizes and antes that it was trained for
    games_per_task: ClassVar[int] = 5000  # these four are the arena's, and follow from what a tournament costs
    games_to_compare: ClassVar[int] = 5_000_000
    games_to_exploit: ClassVar[int] = 24_000_000
    games_to_score_invader: ClassVar[int] = 1_000_000

    def __init__(self, structure: Structure) -> None:
        self.structure = structure

    def for_structure(self, structure: Structure) -> Self:
        return type(self)(structure)

    @property
    @abstractmethod
    def role(self) -> Role: ...

    @property
    def roles(self) -> Sequence[Role]:  # type: ignore[override]
        return (self.role,)

    @abstractmethod
    def player(self, mixture: Mixture) -> forms.Compilable:
        """What the engine plays."""

    def portrait(self, player: Player) -> Section:
        assert player.genes is not None
        return Section(pictures=range_pictures(self.player(Mixture.even(player.genes[None])), self.structure))

    def ranges_text(self, player: Player) -> str:
        """Two lines for each situation: a comment that names it, and its range."""
        assert isinstance(player.strategy, Mixture)
        return short_ranges_text(self.player(player.strategy), self.structure)

    def viewer_data(self, player: Player) -> dict[str, Any] | None:
        """What the viewer's scripts need to answer as the engine does, if they can."""
        return None

    def defaults(self) -> Defaults:
        bred = UNIFORM_STEPS | {"generations": 60, "population": 100, "tournaments": 2000}
        return Defaults(
            method="league",
            evolution={"playoff": 1_000_000},
            by_method={
                "sampling": {"generations": 80},
                "fixed": {"generations": 60, "tournaments": 1000, "correct_luck": True},
                "hall-of-fame": bred | {"generations": 100},
                "league": UNIFORM_STEPS | {"budget": 16_000_000, "population": 100, "tournaments": 4000},
                "nash-memory": {},
                "pareto": bred | {"population": 60, "tournaments": 1500, "correct_luck": True},
            },
            other_methods=bred,
            awareness={"every": 5, "tournaments": 250, "against": ["mixed", "settled"]},
        )

    def recorder(self, wanted: Wanted, tournaments: int) -> Recorder:
        """What the engine must record in a batch of so many tournaments, to give the wanted totals."""
        return Recorder()

    def receive(self, player: Player, home: Structure) -> Player:
        """A player that was evolved for another structure, made fit to play this one."""
        return player

    @property
    def definition(self) -> dict[str, Any] | None:
        """What its genes mean, for a genome that its author may edit."""
        return None

    def training_at(self, player: Player, spot: Spot) -> "Training | None":
        """How well training knew this spot, for a genome that counts."""
        return None

    def is_rarely_seen(self, player: Player, spot: Spot) -> bool:
        training = self.training_at(player, spot)
        return training is not None and training.visits < RARELY

    def reads_genes_of(self, other: "TournamentGenome") -> bool:
        return isinstance(self, type(other)) and self.role.space.size == other.role.space.size

    def imitate(self, player: forms.Compilable) -> Array | None:
        """Genes that play like a player of another kind, if this genome can find some."""
        return None


def genome_of(arena: Arena, mixture: Mixture) -> TournamentGenome:
    """The genome that a mixture was made with, in this arena's structure."""
    return cast(TournamentGenome, (arena.with_genome(mixture.kind.genome) if mixture.kind else arena).evolved)


def engine_player(arena: Arena, entrant: Entrant) -> forms.Compilable:
    """What the engine plays for a script or a mixture."""
    if isinstance(entrant, Script):
        return cast(forms.Compilable, entrant.body)
    return genome_of(arena, entrant).player(entrant)


class Training(NamedTuple):
    situation: str  # without the depth, which a genome measures in its own way
    visits: int

    @property
    def warning(self) -> str:
        rare = f"Training saw this spot only {self.visits:,} times, so the range leans on its neighbours."
        return rare if self.visits < RARELY else ""
