"""A user's genome that is any function of its genes and the situation."""

from abc import abstractmethod
from typing import Any

from evolution.core.arrays import Array
from evolution.core.errors import InputError
from evolution.core.players import Mixture
from evolution.core.spaces import Role, Space
from evolution.games.holdem.genomes.genome import TournamentGenome
from poker.holdem.engine.structure import Structure
from poker.holdem.strategies import forms
from poker.holdem.strategies.function import FunctionOfGenes, Situation


class FunctionGenome(TournamentGenome):
    """A genome whose every decision is a function that numba compiles, so that it plays in the compiled engine.

    A subclass needs a `name`, a `space` and `decide`. A function that does not compile, reads past its genes or answers
    with no probability is a `ValueError`.

    Attributes:
        name: What `genome=` calls it.
        space: The genes.

    Example:
        >>> class TwoShares(FunctionGenome):
        ...     name, space = "two-shares", Space(size=2)
        ...
        ...     @staticmethod
        ...     def decide(genes, situation):
        ...         return situation.top_share <= genes[1 if situation.all_ins else 0]
        >>> register(TwoShares).name
        'two-shares'
    """

    space: Space

    def __init__(self, structure: Structure) -> None:
        super().__init__(structure)
        if not isinstance(getattr(self, "space", None), Space):
            raise InputError(f"The genome {self.name} needs a space, such as space = Space(size=10, low=-5, high=5).")

    @staticmethod
    @abstractmethod
    def decide(genes: Array, situation: Situation) -> Any:
        """True, false, or a probability of going all-in. `genes` is one genome, and cannot be changed."""

    @property
    def role(self) -> Role:
        return Role("player", self.space)

    def player(self, mixture: Mixture) -> forms.Compilable:
        return FunctionOfGenes(self.name, type(self).decide, mixture.genomes, mixture.weights)
