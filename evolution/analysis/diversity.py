"""How far apart a population's genomes lie."""

import math
from collections.abc import Sequence

import numpy as np

from evolution.core.arrays import Array
from evolution.core.spaces import Role


def diversity(populations: Sequence[Array], roles: Sequence[Role]) -> float:
    """Each gene's standard deviation over that of uniformly drawn genes, averaged: 1 at random, and 0 for clones."""
    spreads = []
    for genomes, role in zip(populations, roles, strict=True):
        span = role.space.high - role.space.low
        at_random = math.sqrt((span * (span + 2) if role.space.whole else span**2) / 12)
        spreads.append(genomes[:, : role.space.size - role.space.learned].std(axis=0) / (at_random or 1))
    return float(np.concatenate(spreads).mean())
