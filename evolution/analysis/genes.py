"""How often each gene of a champion decides, and what changing it costs."""

from typing import NamedTuple

import numpy as np

from evolution.arrays import Array
from evolution.challenge import challenge, challenge_in_every_role
from evolution.dealer import Dealer
from evolution.intervals import Estimate, student
from evolution.players import Mixture, Opposition, Player
from evolution.seeds import Seed

STEP = 0.15  # of a gene's span: two groups of hands in Hold'em
_BLOCKS = 20


class Change(NamedTuple):
    to: float
    effect: Estimate  # on the payoff at a table of the champion


def gene_uses(dealer: Dealer, genes: Array, *, games: int, seed: Seed) -> Array | None:
    """Decisions a game, if the arena counts them."""
    if len(dealer.arena.roles) > 1:
        return None
    table = Opposition.of(Player.of_genes("champion", genes))
    result = challenge(dealer, Mixture.each(genes[None]), table, role=0, games=games, seed=seed, wanted="uses")
    return result.totals["uses"] / result.games if "uses" in result.totals else None


def gene_changes(dealer: Dealer, genes: Array, *, games: int, seed: Seed) -> list[list[Change | None]]:
    """For each gene, a step down and a step up, where it has room. Every variant gets the champion's own deals."""
    arena, champion = dealer.arena, Player.of_genes("champion", genes)
    spans = np.concatenate([np.full(role.space.size, role.space.high - role.space.low) for role in arena.roles])
    variants = arena.nearest(genes + np.vstack([-np.diag(STEP * spans), np.diag(STEP * spans)]))
    moved = np.flatnonzero((variants != genes).any(axis=1))
    players = [champion, *(Player.of_genes("variant", variant) for variant in variants[moved])]
    blocks = np.array(
        [
            challenge_in_every_role(
                dealer, players, Opposition.of(champion), games=games // _BLOCKS, seed=seed / block
            ).fitness
            for block in range(1 if arena.is_exact else _BLOCKS)
        ]
    )
    changes: list[list[Change | None]] = [[None, None] for _ in genes]
    for index, effects in zip(moved.tolist(), (blocks[:, 1:] - blocks[:, :1]).T, strict=True):
        direction, gene = divmod(index, len(genes))
        effect = Estimate.exact(float(effects[0])) if arena.is_exact else student(effects)
        changes[gene][direction] = Change(float(variants[index, gene]), effect)
    return changes
