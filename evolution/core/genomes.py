"""A genome: a named kind of genes that a game offers, with the settings that suit it and the way that it learns."""

import re
from collections.abc import Mapping, Sequence
from typing import ClassVar

from evolution.core.abilities import Learner
from evolution.core.arrays import Array
from evolution.core.errors import InputError, shorten
from evolution.core.settings import Defaults
from evolution.core.spaces import Role

_NETWORK = re.compile(r"network((?:-\d{1,9})+)")


class Genome:
    """What a game's players are made of. A game with several kinds lists them in `Arena.genomes`.

    How genes become a player is between a genome and its game, so each game has a subclass with a method for that.

    Attributes:
        name: What `genome=` calls it, and what a run stores.
        roles: The space of each role's genes.
        learner: What fits the genes to credit for single decisions, if the game gives that.
        counted_situations: How many situations a player's `visits` count.
        es_steps: The `noise` and `learning_rate` with which the exploiter trains it by `es`. If None, the exploiter
            uses the `learner`, or else chooses a search by the number of genes.
    """

    part_kind: ClassVar[str] = "genome"
    name: str = "genes"
    roles: Sequence[Role] = ()
    learner: Learner | None = None
    counted_situations = 0
    es_steps: Mapping[str, float] | None = None

    def defaults(self) -> Defaults | None:
        """The settings that suit this genome, if they are not simply its game's."""
        return None

    def first_genome(self) -> Array | None:
        """Joined genes whose variants make a first population, where random genes would be useless."""
        return None


def hidden_sizes(name: str, *, most_layers: int, most_units: int) -> tuple[int, ...] | None:
    """The sizes of the hidden layers in a name such as network-32-16. None for any other genome's name."""
    if not (match := _NETWORK.fullmatch(name)):
        return None
    sizes = tuple(int(size) for size in match[1].split("-")[1:])
    if len(sizes) > most_layers or not all(1 <= size <= most_units for size in sizes):
        raise InputError(
            f"There is no genome {shorten(name)!r}. A network has 1 to {most_layers} hidden layers, of 1 to "
            f"{most_units} units each, such as network-32-16."
        )
    return sizes


def network_name(hidden: Sequence[int]) -> str:
    """The name lists the hidden sizes, so whatever stores a genome's name stores its shape too."""
    return "-".join(["network", *map(str, hidden)])
