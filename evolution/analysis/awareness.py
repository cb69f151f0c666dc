"""The global awareness test: how parents do against outside opponents. It never feeds selection."""

from evolution.core.arrays import Array
from evolution.core.intervals import Estimate
from evolution.core.players import Opposition, Player
from evolution.core.seeds import Seed
from evolution.play.runner import GameRunner
from evolution.play.scoring import challenge_in_every_role, counting_for, estimate, score

_RETEST = 4  # the best parent's second sample, in multiples of its first


def global_fitness(
    runner: GameRunner, parents: Array, opposition: Opposition, *, games: int, seed: Seed
) -> dict[str, Estimate]:
    """The parents' `mean`, and their `best` on fresh deals: its first score was partly the luck that chose it."""
    players = [Player.of_genes("parent", genes) for genes in parents]
    with counting_for(runner, games * len(players)):
        result = challenge_in_every_role(runner, players, opposition, games=games, seed=seed / "all", same_deals=False)
    best = score(runner, players[result.fitness.argmax()], opposition, games=_RETEST * games, seed=seed / "best")
    return {"best": best.payoff, "mean": estimate(runner.arena, result)}
