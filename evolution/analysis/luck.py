"""How much of a round's selection is luck."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from evolution.core.arrays import Array
from evolution.core.intervals import Estimate, student
from evolution.core.players import Opposition, Player
from evolution.core.seeds import Seed
from evolution.play.runner import GameRunner
from evolution.play.scoring import Challenge, challenge_in_every_role


class Luck(NamedTuple):
    share: float  # of the variance in one round's fitness
    apparent_lead: Estimate  # of a round's best over its mean, in that round
    real_lead: Estimate  # of the same genome, in other rounds


def selection_luck(
    runner: GameRunner,
    genomes: Array,
    rivals: Opposition,
    *,
    fitness_of: Callable[[Challenge], Array] = lambda result: result.fitness,
    games: int,
    same_deals: bool,
    rounds: int,
    seed: Seed,
) -> Luck:
    """Replay one round many times on fresh deals, each genome playing `games` against the rivals."""
    players = [Player.of_genes("member", genes) for genes in genomes]
    replays = (
        challenge_in_every_role(runner, players, rivals, games=games, seed=seed / number, same_deals=same_deals)
        for number in range(rounds)
    )
    fitness = np.array([fitness_of(result) for result in replays])
    leads = fitness - fitness.mean(axis=1, keepdims=True)
    noise, total = leads.var(axis=0, ddof=1).mean(), (leads**2).mean()
    # A winner's real lead is read from the next round, whose deals did not choose it.
    real = np.roll(leads, -1, axis=0)[np.arange(rounds), leads.argmax(axis=1)]
    return Luck(float(min(noise / total, 1)) if total else 0.0, student(leads.max(axis=1)), student(real))
