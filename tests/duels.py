"""Small exact games given by a function, and a way to step a matchmaking rule through them."""

import numpy as np

from evolution import Arena, Outcome, Role
from evolution.core.seeds import Seed
from evolution.play.runner import GameRunner
from evolution.search.method import Parts, Recipe
from evolution.search.schedulers import make_scheduler


def duel(payoff, space, seats=(0, 0)):
    class Duel(Arena):
        name, is_exact = "duel", True
        roles = tuple(Role(f"role {role}", space) for role in set(seats))

        def play(self, batch):
            genes = np.array([entrant.centre for entrant in batch.entrants])[batch.tables]
            return Outcome.of_exact_duels(payoff(genes[:, 0], genes[:, 1]), batch.games)

    Duel.seats = seats
    return Duel()


def scheduler_for(arena, matchmaking, seed=0, **settings):
    recipe = Recipe.of(Parts.named(matchmaking, "ga", "mixture"), settings, "")
    return make_scheduler(recipe, GameRunner(arena, 1), seed=Seed(seed), opponents=(), origin=None)


def states_of(scheduler, generations):
    state = scheduler.start()
    for number in range(1, generations + 1):
        state, _ = scheduler.step(state, number)
        yield state
