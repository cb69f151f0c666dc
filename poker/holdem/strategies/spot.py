"""What a player does in one given spot, asked of the kernel that plays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from poker.arrays import Floats, Ints
from poker.chance import Word
from poker.errors import RulesError
from poker.holdem.cards.deck import HANDS
from poker.holdem.cards.groups import GROUP_OF_HAND, GROUPS
from poker.holdem.engine.betting import betting_after, is_asked
from poker.holdem.engine.structure import MAX_STACK, Structure
from poker.holdem.engine.table import Table
from poker.holdem.strategies.banded_lookup import situation
from poker.holdem.strategies.chart_situations import covers_of
from poker.holdem.strategies.field import CHROMOSOME, Field, compile_field
from poker.holdem.strategies.forms import Compilable, RandomGenes, ValuedWeights, compiled
from poker.holdem.strategies.gene_lookup import GENES
from poker.holdem.strategies.lineup import Lineup, ask_anyone, seat_genes
from poker.jit import kernel, scratch


@dataclass(frozen=True)
class Spot:
    level: int  # from 1
    stacks: Sequence[int]  # before posting, in order of action, the big blind last
    after: Sequence[bool] = ()  # the turns so far: true for a push

    def table(self, structure: Structure) -> Table:
        players = len(self.stacks)
        if not 2 <= players <= structure.seats:
            raise RulesError(f"Give 2 to {structure.seats} stacks for this structure, not {players}.")
        if not all(1 <= stack <= MAX_STACK for stack in self.stacks):
            raise RulesError(f"Each stack must be from 1 to {MAX_STACK:,} chips. Leave out busted players.")
        if len(self.after) >= players:
            raise RulesError(f"After {len(self.after)} actions none of the {players} players is left. Give fewer.")
        blinds = structure.blinds_at(self.level)
        nothing = np.zeros(players, np.uint8)
        return Table(players, blinds, np.array(self.stacks, np.int64), nothing, nothing, nothing, Word(0))


def push_chances_at(player: Compilable, structure: Structure, spots: Sequence[Spot]) -> tuple[Floats, np.ndarray]:
    """For each spot: the 169 probabilities that the next player goes all-in, and whether that player has a choice.

    A mixture gives its members' mean.
    """
    chances, asked = np.zeros((len(spots), HANDS)), np.zeros(len(spots), bool)
    with compiled([player], structure) as (form,):
        field, by_member = compile_field([form], structure), np.zeros((len(form.weights), HANDS))
        for number, spot in enumerate(spots):
            table = spot.table(structure)
            if isinstance(form, ValuedWeights):
                table = _at_level_as_deep(table, structure)
            asked[number] = _ask(field, table, np.array(spot.after, np.uint8), np.arange(HANDS), by_member)
            chances[number] = form.weights @ by_member
    if isinstance(form, RandomGenes):
        chances[:] = 1 - GROUP_OF_HAND / (GROUPS + 1)
    return np.minimum(chances, 1), asked


def _at_level_as_deep(table: Table, structure: Structure) -> Table:
    """Give the table the level at which its stacks are usual, since a valuation reads the depth from the level."""
    level = structure.level_as_deep(table.players, table.stacks.mean() / table.blinds.big)
    return table._replace(blinds=table.blinds._replace(level=level - 1))


def push_chances(player: Compilable, structure: Structure, spot: Spot) -> Floats:
    chances, asked = push_chances_at(player, structure, [spot])
    if not asked[0]:
        raise RulesError(
            f"Player {len(spot.after) + 1} has no choice here, being all-in already or owing nothing. "
            "Ask about an earlier turn, or put a push among the actions."
        )
    return np.asarray(chances[0])


def banded_situation(structure: Structure, spot: Spot) -> int:
    return _situation(spot.table(structure), np.array(spot.after, np.uint8), covers_of(structure))


@kernel
def _ask(field: Field, table: Table, actions: Ints, hands: Ints, chances: Floats) -> bool:
    betting, turn = betting_after(table, actions), len(actions)
    for member in range(len(chances)):
        lineup = Lineup(
            field, field.kinds[member:], field.slots[member:], scratch(1, np.int64), scratch(GENES, np.uint32)
        )
        if field.kinds[member] == CHROMOSOME:
            seat_genes(lineup, 0, field.genes[field.slots[member]])
        ask_anyone(lineup, table, betting, turn, hands, chances[member])
    return is_asked(table, betting, turn)


@kernel
def _situation(table: Table, actions: Ints, covers: int) -> int:
    return situation(table, covers, betting_after(table, actions), len(actions))
