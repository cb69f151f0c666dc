"""How far apart a population's genomes lie."""

import numpy as np

from evolution.core.arena import Arena
from evolution.core.arrays import Array
from evolution.search.credit import bred_space


def gene_spreads(genomes: Array, arena: Arena, role: int) -> Array:
    """Each bred gene's standard deviation over that of uniformly drawn genes. Their mean is 1 at random, and 0 for clones."""
    space = bred_space(arena, role)
    at_random = np.sqrt(space.span * (space.span + 2 * space.whole) / 12)
    return np.asarray(genomes[:, : space.size].std(axis=0) / np.where(at_random, at_random, 1))
