"""Hold'em with play that returns at once, for `scaling.py`. It is a module so that workers can import it by name."""

import numpy as np

from evolution import Batch, Outcome
from evolution.games.holdem.arena import HoldemArena


class Idle(HoldemArena):
    name = "idle"

    def play(self, batch: Batch) -> Outcome:
        nothing = np.zeros(batch.tables.shape)
        counts = {"wins": nothing, "hands": nothing[:, 0], "stalls": nothing[:, 0]}
        return Outcome(payoffs=nothing, squares=nothing, counts=counts)

    def genome_kinds(self) -> dict[str, type["Idle"]]:
        return {"genes": Idle}
