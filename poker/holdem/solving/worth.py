"""What an ending is worth: the one thing that the solver asks about money."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING

from poker.arrays import Floats, Ints
from poker.holdem.solving.icm import icm_values

if TYPE_CHECKING:  # a deal by ICM has no need of the kernels, which are slow to import
    from poker.holdem.solving.hand_tree import HandTree


class Worth(ABC):
    """A model of what stacks are worth. Every figure is a share of the prizes."""

    @abstractmethod
    def of_stacks(self, stacks: Floats | Ints, before: Ints | None = None) -> Floats:
        """(..., players): what each stack is worth. Players with no chips are ranked by what they had `before` the hand."""

    def of_showdowns(self, tree: "HandTree", endings: Ints, strengths: Floats) -> Floats:
        """(showdowns, players): what each player is worth after each showdown. The arguments are `HandTree.stacks_after`'s."""
        return self.of_stacks(tree.stacks_after(endings, strengths), tree.hand.placing_chips)


@dataclass(frozen=True, eq=False)
class Icm(Worth):
    """The independent chip model."""

    prizes: Floats

    def of_stacks(self, stacks: Floats | Ints, before: Ints | None = None) -> Floats:
        return icm_values(stacks, self.prizes, before)
