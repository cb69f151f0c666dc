"""How often each gene of a champion decides, and what changing it costs."""

from typing import NamedTuple

import numpy as np

from evolution.core.arena import Wanted
from evolution.core.arrays import Array
from evolution.core.intervals import Estimate
from evolution.core.players import Mixture, Opposition, Player
from evolution.core.seeds import Seed
from evolution.play.runner import GameRunner
from evolution.play.scoring import challenge, challenge_in_every_role, paired_gap

STEP = 0.15  # of a gene's span: two groups of hands in Hold'em
_BLOCKS = 20


class Change(NamedTuple):
    to: float
    effect: Estimate  # on the payoff at a table of the champion


def gene_uses(runner: GameRunner, genes: Array, *, games: int, seed: Seed) -> Array | None:
    """Decisions a game, if the arena counts them."""
    if len(runner.arena.roles) > 1:
        return None
    table = Opposition.of(Player.of_genes("champion", genes))
    result = challenge(runner, Mixture.each(genes[None]), table, role=0, games=games, seed=seed, wanted=Wanted.USES)
    return result.totals["uses"] / result.games if "uses" in result.totals else None


def gene_changes(runner: GameRunner, genes: Array, *, games: int, seed: Seed) -> list[list[Change | None]]:
    """What a step down and a step up in each gene change, where it has room. All play the champion's own deals."""
    arena, champion = runner.arena, Player.of_genes("champion", genes)
    spans = np.concatenate([role.space.highs - role.space.lows for role in arena.roles])
    variants = arena.nearest(genes + np.vstack([-np.diag(STEP * spans), np.diag(STEP * spans)]))
    moved = np.flatnonzero((variants != genes).any(axis=1))
    players = [champion, *(Player.of_genes("variant", variant) for variant in variants[moved])]
    blocks = 1 if arena.is_exact else _BLOCKS
    result = challenge_in_every_role(runner, players, Opposition.of(champion), games=games, seed=seed, blocks=blocks)
    by_block = result.means.reshape(len(players), -1, blocks).mean(axis=1)
    changes: list[list[Change | None]] = [[None, None] for _ in genes]
    for index, gaps in zip(moved.tolist(), by_block[1:] - by_block[0], strict=True):
        direction, gene = divmod(index, len(genes))
        changes[gene][direction] = Change(float(variants[index, gene]), paired_gap(arena, gaps, result))
    return changes
