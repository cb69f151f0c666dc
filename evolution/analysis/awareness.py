"""The global awareness test: how parents do against outside opponents. It never feeds selection."""

from evolution.arrays import Array
from evolution.challenge import challenge_in_every_role, estimate, score
from evolution.dealer import Dealer
from evolution.intervals import Estimate
from evolution.players import Opposition, Player
from evolution.seeds import Seed

_RETEST = 4  # the best parent's second sample, in multiples of its first


def global_fitness(
    dealer: Dealer, parents: Array, opposition: Opposition, *, games: int, seed: Seed
) -> dict[str, Estimate]:
    """The parents' `mean`, and their `best` on fresh deals: its first score was partly the luck that chose it."""
    players = [Player.of_genes("parent", genes) for genes in parents]
    result = challenge_in_every_role(dealer, players, opposition, games=games, seed=seed / "all", same_deals=False)
    best = score(dealer, players[result.fitness.argmax()], opposition, games=_RETEST * games, seed=seed / "best")
    return {"best": best.payoff, "mean": estimate(dealer.arena, result)}
