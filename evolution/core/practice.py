"""A genome that learns by practice: it plays, credits each decision with what it gained, and moves its genes that way."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from evolution.core.arrays import Array
from evolution.core.genomes import Genome
from evolution.core.players import Opposition
from evolution.core.seeds import Seed


class PractisingGenome(Genome, ABC):
    """The optimiser `credit` trains one. A network needs only `layer_shapes` and `gradient`.

    Attributes:
        layer_shapes: The joined genes, as matrices one after another. Each is stepped along its gradients' principal
            axes. With none, as for a table, a step adds the gradient as it is.
    """

    layer_shapes: Sequence[tuple[int, int]] = ()

    @abstractmethod
    def gradient(
        self,
        weights: Array,
        anchor: Array,
        *,
        pull: float,
        done: float,
        games: int,
        seed: Seed,
        rivals: Any = None,
        role: int | None = None,
    ) -> Array:
        """The direction in which credit rises, less `pull` times the log of each probability over the anchor's.

        It plays `games` games, replays included: against itself or, in the other seats, the `prepared_rivals`. If only
        one `role` learns, the other roles' part is ignored. `done` is the share of the training that has passed.
        """

    def blank_genes(self) -> Array:
        """Joined genes that have learned nothing, from which a learner starts."""
        genes = self.first_genome()
        assert genes is not None, "a practising genome needs first_genome or blank_genes"
        return genes

    def prepared_rivals(self, rivals: Opposition) -> Any:
        """What `gradient` gets as its rivals. It is made once for many steps."""
        return rivals

    def weights_of(self, genes: Array) -> Array:
        """The numbers that practice steps, for joined genes."""
        return genes.astype(np.float32)

    def mean_form(self, weights: Array) -> Array:
        """The form in which players are averaged over time."""
        return weights

    def genes_of(self, mean_form: Array) -> Array:
        """Joined genes, from a mean of `mean_form`s."""
        return mean_form
