"""Fitted values, as the solver asks for them."""

from dataclasses import dataclass

import numpy as np

from evolution.core.arrays import Array
from evolution.games.holdem.values.model import StackValues
from poker.holdem.solving.icm import icm_values
from poker.holdem.solving.worth import Worth
from poker.holdem.values.features import NO_HERO
from poker.holdem.values.tables import Tables


@dataclass(frozen=True, eq=False)
class FittedWorth(Worth):
    fitted: StackValues
    prizes: Array  # the structure's, or the top ones of them, as shares of their sum
    played: int = 0  # hands, before this one
    hero: int = NO_HERO  # the turn of the player with the run's edge
    scale: float = 1  # so many of the hand's chips are one of the structure's

    def of_stacks(self, stacks: Array, before: Array | None = None) -> Array:
        """What each stack is worth. If `before` is given, the hand is over, so the blinds and the clock move on."""
        chips = stacks.reshape(-1, stacks.shape[-1])
        players, is_in, is_over = chips.shape[1], chips > 0, before is not None
        whole = self.in_whole_chips(chips)
        first = (is_in.argmax(axis=1) + is_over) % players
        values, icm = self.fitted.of(Tables(whole, first, np.full(len(chips), self.played + is_over)), self.hero)
        beyond_icm = self.pool(players) * (values - icm).reshape(stacks.shape)
        return np.asarray(icm_values(stacks, self.prizes, before) + beyond_icm)

    def in_whole_chips(self, stacks: Array) -> Array:
        """The stacks in whole chips of the structure. A player who is still in keeps at least one."""
        return np.asarray(np.maximum(np.rint(stacks / self.scale), stacks > 0).astype(np.int64, order="C"))

    def pool(self, players: int) -> float:
        """The structure's whole prize pool, as a share of `prizes`."""
        return float(self.prizes[:players].sum() / self.fitted.structure.prize_shares[:players].sum())

    def is_in_doubt(self, stacks: Array) -> Array:
        """For each row of (tables, players), whether those who are left still have different prizes to play for."""
        prizes = self.fitted.structure.prize_shares
        return np.asarray(prizes[np.count_nonzero(stacks, axis=1) - 1] < prizes[0])
