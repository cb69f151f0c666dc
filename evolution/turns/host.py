"""What the genomes of a game of turns, and their credit, need to know of the arena."""

from typing import Any, NamedTuple, Protocol

from evolution.core.players import Mixture, Player
from evolution.turns.listing import Tree
from evolution.turns.rules import Rules


class RandomPlay(NamedTuple):
    """What some games between random players showed. Steps, pulls and openings are scaled by it."""

    spread: float  # the standard deviation of a payoff
    decisions: float  # in a game
    squared_inputs: float  # the mean sum of an observation's squares


class Host(Protocol):
    """What a genome needs of its arena."""

    @property
    def rules(self) -> Rules: ...

    @property
    def tree(self) -> Tree | None: ...

    @property
    def random_play(self) -> RandomPlay: ...

    @property
    def most_openings(self) -> int: ...

    def table_of(self, player: Player, seat: int) -> Mixture: ...

    def occupant_of(self, player: Player, seat: int) -> Any: ...
