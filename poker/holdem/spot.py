"""What a player does in one given spot, asked of the kernel that plays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from poker.arrays import Floats, Ints
from poker.chance import Word
from poker.errors import RulesError
from poker.holdem.cards import HANDS
from poker.holdem.decisions import Betting, Lineup, act, is_asked, open_betting, push_chance, seat_genes
from poker.holdem.field import CHROMOSOME, Field, Genomes, Player, RandomGenes, compile_field
from poker.holdem.genes import GENES, GROUP_OF_HAND, GROUPS
from poker.holdem.structure import Structure
from poker.holdem.table import Blinds, Table
from poker.jit import inline, kernel, scratch

MAX_STACK = 10**10


@dataclass(frozen=True)
class Spot:
    level: int  # from 1
    stacks: Sequence[int]  # before posting, in order of action, the big blind last
    after: Sequence[bool] = ()  # the turns so far: true for a push

    def table(self, structure: Structure) -> Table:
        players = len(self.stacks)
        if not 1 <= self.level <= len(structure.levels):
            raise RulesError(f"There is no level {self.level}. Choose 1 to {len(structure.levels)}.")
        if not 2 <= players <= structure.seats:
            raise RulesError(f"Give 2 to {structure.seats} stacks for this structure, not {players}.")
        if not all(1 <= stack <= MAX_STACK for stack in self.stacks):
            raise RulesError(f"Each stack must be from 1 to {MAX_STACK:,} chips. Leave out busted players.")
        if len(self.after) >= players:
            raise RulesError(f"After {len(self.after)} actions none of the {players} players is left. Give fewer.")
        blinds = Blinds(self.level - 1, *structure.levels[self.level - 1])
        nothing = np.zeros(players, np.uint8)
        return Table(players, blinds, np.array(self.stacks, np.int64), nothing, nothing, nothing, Word(0))


def push_chances(player: Player, structure: Structure, spot: Spot) -> Floats:
    """The 169 probabilities of going all-in for the next to act. A mixture gives its members' mean."""
    field = compile_field([player], structure)
    chances = np.zeros((len(field.kinds), HANDS))
    if not _ask(field, spot.table(structure), np.array(spot.after, np.uint8), chances):
        raise RulesError(
            f"Player {len(spot.after) + 1} has no choice here, being all-in already or owing nothing. "
            "Ask about an earlier turn, or put a push among the actions."
        )
    if isinstance(player, RandomGenes):
        return np.asarray(1 - GROUP_OF_HAND / (GROUPS + 1))
    return np.minimum(player.weights @ chances, 1) if isinstance(player, Genomes) else chances[0]


@inline
def betting_after(table: Table, actions: Ints) -> Betting:
    betting = open_betting(table)
    for turn in range(len(actions)):
        betting = act(table, betting, turn, actions[turn] == 1)
    return betting


@kernel
def _ask(field: Field, table: Table, actions: Ints, chances: Floats) -> bool:
    betting, turn = betting_after(table, actions), len(actions)
    for member in range(len(chances)):
        lineup = Lineup(field, field.kinds[member:], field.slots[member:], scratch(GENES, np.uint32))
        if field.kinds[member] == CHROMOSOME:
            seat_genes(lineup, 0, field.genes[field.slots[member]])
        for hand in range(HANDS):
            chances[member, hand] = push_chance(lineup, table, betting, turn, hand)
    return is_asked(table, betting, turn)
